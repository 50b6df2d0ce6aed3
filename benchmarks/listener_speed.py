"""Our listener beside official, lite and no plugin, each under a real scheduler with its own time limits.

A task is a PythonOperator with an inlet and an outlet, in a chain. `In hooks` is the time that its process
spends in the listeners' hooks. `By the clock` is the whole DAG run, less the control's, over its tasks: the
best of several rounds, which take turns because a shared machine drifts. Their spread is in brackets.

    python benchmarks/listener_speed.py [STACK]...
    python benchmarks/listener_speed.py --sql [STACK]...    # each task fills a SQLite table from another
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from urnproof.checks.invariants import finished_runs
from urnproof.environments import virtualenv
from urnproof.gms.faults import Fault
from urnproof.processes import Processes
from urnproof.runner import session
from urnproof.runner.execution import Work
from urnproof.runner.options import Options
from urnproof.suite.cases import Outage, Run, Spec
from urnproof.suite.matrix import Cell
from urnproof.suite.suite import Suite

STACKS = ["airflow2.11-ol2.11", "airflow3.4-ol2.20"]
EMITTERS = ["none", "official", "lite", "urnproof"]
ROUNDS = 3
# The fault, and how many tasks meet it.
TRIALS = {
    "20 ms": (Fault(latency=0.02), 20),
    "0.5 s": (Fault(latency=0.5), 2),
    "refusing": (Fault(connection="refuse"), 1),
    "hanging": (Fault(connection="hang"), 1),
}
COLUMNS = ["Emitter", "Load", "Requests a task", "In hooks, 20 ms", "By the clock, 20 ms"]
COLUMNS += ["Refusing", "Hanging", "Scheduler held, hanging", "Stored at 0.5 s"]
DAG = """
from urnproof_case.airflow import Dataset, dag, step

with dag("chain{0}"):
    tasks = [
        step(f"t{{n}}", inlets=[Dataset("hive", f"db.t{{n}}")], outlets=[Dataset("hive", f"db.t{{n + 1}}")])
        for n in range({0})
    ]
    for earlier, later in zip(tasks, tasks[1:]):
        earlier >> later
"""
SQL_DAG = """
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator as Sql
from urnproof_case.airflow import dag

with dag("chain{0}"):
    queries = ["SELECT 1 AS id", *(f"SELECT max(id) + 1 AS id FROM t{0}_{{n}}" for n in range({0} - 1))]
    tasks = [
        Sql(task_id=f"t{{n}}", conn_id="shop", sql=f"CREATE TABLE t{0}_{{n}} AS {{query}}")
        for n, query in enumerate(queries)
    ]
    for earlier, later in zip(tasks, tasks[1:]):
        earlier >> later
"""
SQL_TASKS = 10
LOAD = """
import importlib.metadata, sys, time
import airflow.configuration, airflow.listeners.listener, airflow.models.taskinstance, airflow.plugins_manager
points = importlib.metadata.distribution(sys.argv[1]).entry_points.select(group="airflow.plugins")
started = time.perf_counter()
[point.load() for point in points]
print(time.perf_counter() - started)
"""


class Cost(NamedTuple):
    hooks: float
    clock: float
    scheduler: float
    requests: float
    stored: int


def spec_for(fault: Fault, tasks: int) -> Spec:
    run = Run(pipeline=f"chain{tasks}", tasks={f"t{number}": "success" for number in range(tasks)})
    shop = {"shop": {"conn_type": "sqlite", "host": "shop.db"}}
    return Spec(
        guards="speed",
        orchestrator="airflow",
        runs=[run],
        outage=Outage([fault]),
        deadline=900,
        connections=shop,
    )


def trial(ready: session.Session, folder: Path, fault: Fault, tasks: int, source: str = DAG) -> Cost:
    (folder / "dags").mkdir(exist_ok=True)
    (folder / "dags/chain.py").write_text(source.format(tasks))
    started = time.perf_counter()
    done = ready.perform(Work(folder / "dags", spec_for(fault, tasks), {}), folder / "run.log")
    clock = time.perf_counter() - started
    assert list(done.runs[0].tasks.values()) == ["success"] * tasks
    hooks = sum(note.seconds for note in done.journal if note.held in ("tasks", "stopping"))
    scheduler = sum(note.seconds for note in done.journal if note.held == "scheduler")
    whole = sum("dataJobInputOutput" in aspects for aspects in done.snapshot.entities.values())
    stored = min(whole, finished_runs(done.snapshot))
    return Cost(hooks / tasks, clock / tasks, scheduler, len(done.requests) / tasks, stored)


def load_time(ready: session.Session, home: Path) -> float:
    python, overlays = ready.environment.python, ready.environment.overlays
    assert ready.gms
    env = virtualenv.variables(python, home, *overlays) | {
        "AIRFLOW_CONN_DATAHUB_REST_DEFAULT": f"datahub-rest://{ready.gms.url[7:]}"
    }
    (home / "journal.ports").write_text(str(ready.gms.port))
    command = [str(python), "-c", LOAD, ready.cell.distribution or ""]
    runs = [subprocess.run(command, env=env, capture_output=True, text=True, check=True) for _ in range(3)]
    return statistics.median(float(run.stdout.split()[-1]) for run in runs)


@contextmanager
def booted(cell: Cell) -> Iterator[tuple[session.Session, Path]]:
    with tempfile.TemporaryDirectory() as scratch, Processes() as processes:
        folder = Path(scratch)
        options = Options(out=folder, jobs=1, say=lambda _: None)
        options.setup_log(cell).parent.mkdir(parents=True)
        with session.start(cell, "real", spec_for(Fault(), 1), options, processes, [folder]) as ready:
            # The first task under a scheduler pays for what that imports late.
            trial(ready, folder, Fault(), 1)
            yield ready, folder


def with_sql(suite: Suite, stacks: list[str]) -> None:
    print("| Stack | Official | Ours | Share |\n| --- | --- | --- | --- |")
    for stack in stacks:
        seconds = []
        for emitter in ("official", "urnproof"):
            with booted(suite.cell(f"{stack}-{emitter}")) as (ready, folder):
                seconds.append(trial(ready, folder, TRIALS["20 ms"][0], SQL_TASKS, SQL_DAG).hooks)
        official, ours = seconds
        print(
            f"| {stack} | {official * 1000:.0f} ms | {ours * 1000:.0f} ms | {ours / official:.2f} |",
            flush=True,
        )


def main() -> None:
    suite = Suite(Path(__file__).parent.parent)
    if sys.argv[1:2] == ["--sql"]:
        with_sql(suite, sys.argv[2:] or STACKS)
        return
    for stack in sys.argv[1:] or STACKS:
        print(f"\n{stack}\n\n| {' | '.join(COLUMNS)} |\n{'| --- ' * len(COLUMNS)}|")
        cells = [suite.cell(f"{stack}-{emitter}") for emitter in EMITTERS]
        clocks: dict[str, list[float]] = {emitter: [] for emitter in EMITTERS}
        for cell in cells * (ROUNDS - 1):
            with booted(cell) as (ready, folder):
                clocks[cell.emitter].append(trial(ready, folder, *TRIALS["20 ms"]).clock)
        for cell in cells:
            with booted(cell) as (ready, folder):
                fast, slow, refusing, hanging = (
                    trial(ready, folder, *arguments) for arguments in TRIALS.values()
                )
                load = load_time(ready, folder) if cell.requirement else 0
            clocks[cell.emitter].append(fast.clock)
            best, *_, worst = sorted(clocks[cell.emitter])
            clock = f"{(best - min(clocks['none'])) * 1000:+.0f} ms ({(worst - best) * 1000:.0f})"
            print(
                f"| {cell.emitter} | {load * 1000:.0f} ms | {fast.requests:.1f} | {fast.hooks * 1000:.0f} ms "
                f"| {clock} | {refusing.hooks:.2f} s | {hanging.hooks:.2f} s "
                f"| {hanging.scheduler:.3f} s | {slow.stored} of {TRIALS['0.5 s'][1]} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
