"""An official cell's whole suite, beside booting a fresh orchestrator for each case as DataHub's tests do.

Ours is the wall time of `urnproof run`, start-up included, over its number of cases. The other side is the
mean over a random sample of the same cases, one after another, each with a fresh home: migrate, boot,
trigger and wait. It polls where DataHub's tests sleep, and leaves the orchestrator's own intervals alone.
Both sides have their environment installed. Cases with an outage or a real scheduler are timed apart.
"""

import json
import os
import random
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from fresh import DEADLINE, Fresh
from measure import BIN
from urnproof.checks.invariants import finished_runs
from urnproof.environments import virtualenv
from urnproof.environments.installer import Installer
from urnproof.gms.server import MockGms
from urnproof.processes import Processes, free_port
from urnproof.suite.cases import Case
from urnproof.suite.matrix import Cell
from urnproof.suite.suite import Selection, Suite

CELLS = ["airflow2.11-ol2.11-official", "airflow3.4-ol2.20-official", "dagster1.13-official"]
SAMPLE = 3


def ours(cell: Cell, cases: list[Case]) -> float:
    with tempfile.TemporaryDirectory() as out:
        chosen = [f"--case={case.name}" for case in cases]
        started = time.perf_counter()
        run = subprocess.run(
            [BIN / "urnproof", "run", f"--cell={cell.name}", f"--out={out}", *chosen], capture_output=True
        )
        assert run.returncode == 0, run.stdout.decode()
        return time.perf_counter() - started


def wait_for(condition: Callable[[], object]) -> None:
    end = time.monotonic() + DEADLINE
    while not condition():
        assert time.monotonic() < end, "the orchestrator never got there"
        time.sleep(0.1)


def query(database: Path, sql: str) -> int:
    with (
        suppress(sqlite3.OperationalError),
        closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as db,
    ):
        return int(db.execute(sql).fetchone()[0])
    return 0


def airflow(fresh: Fresh, cell: Cell, case: Case, gms: MockGms, port: int) -> None:
    connections = case.spec.connections | {
        "datahub_rest_default": {"conn_type": "datahub-rest", "host": gms.url}
    }
    fresh.env |= {
        "AIRFLOW_HOME": str(fresh.home),
        "AIRFLOW__CORE__DAGS_FOLDER": str(case.folder.absolute()),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "False",
        "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"http://127.0.0.1:{port}/execution/",
        "AIRFLOW__CORE__PARALLELISM": "2",
        "AIRFLOW__API_AUTH__JWT_SECRET": "benchmark" * 8,
        "AIRFLOW__USAGE_DATA_COLLECTION__ENABLED": "False",
        "URNPROOF_ENTITIES": "datahub_airflow_plugin.entities",
        **{f"AIRFLOW_CONN_{name.upper()}": json.dumps(fields) for name, fields in connections.items()},
        **{f"AIRFLOW__DATAHUB__{key.upper()}": str(value) for key, value in case.spec.settings.items()},
        **case.spec.env,
    }
    fresh.call("airflow", "db", "migrate")
    fresh.start("airflow", "scheduler", "--skip-serve-logs")
    if cell.stack.startswith("airflow3"):
        fresh.start("airflow", "dag-processor")
        fresh.start(
            "airflow", "api-server", "--apps=execution", "--host=127.0.0.1", f"--port={port}", "--workers=1"
        )

        def answers() -> bool:
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        wait_for(answers)
    database = fresh.home / "airflow.db"
    wait_for(lambda: query(database, "SELECT count(*) FROM serialized_dag"))
    [run] = case.spec.runs
    fresh.call("airflow", "dags", "trigger", run.pipeline)
    wait_for(lambda: query(database, f"SELECT count(*) FROM dag_run WHERE state = '{run.ends}'"))


def dagster(fresh: Fresh, cell: Cell, case: Case, gms: MockGms, port: int) -> None:
    sensor = case.spec.settings | {"datahub_client_config": {"server": gms.url}}
    fresh.env |= case.spec.env | {
        "DAGSTER_HOME": str(fresh.home),
        "URNPROOF_API": msgspec.json.encode(cell.api).decode(),
        "URNPROOF_SENSOR": json.dumps(sensor),
        "URNPROOF_SENSOR_NAME": "datahub",
    }
    (fresh.home / "dagster.yaml").write_text("telemetry: {enabled: false}\n")
    code = ("--module-name=definitions", f"--working-directory={case.folder.absolute()}")
    fresh.start("dagster-daemon", "run", *code)
    ticks = fresh.home / "schedules" / "schedules.db"
    wait_for(lambda: query(ticks, "SELECT count(*) FROM job_ticks WHERE status = 'SKIPPED'"))
    fresh.call("dagster", "job", "launch", f"--job={case.spec.runs[0].pipeline}", *code)
    wait_for(lambda: finished_runs(gms.snapshot()))


_BOOTS = {boot.__name__: boot for boot in (airflow, dagster)}


def one_boot(cell: Cell, case: Case) -> float:
    with tempfile.TemporaryDirectory() as home, MockGms() as gms, Processes() as processes:
        with Path(home, "log").open("ab") as log:
            python = virtualenv.prepare(cell, Installer(processes, log), print).python
        port = free_port()
        started = time.perf_counter()
        boot = _BOOTS[cell.spec.orchestrator]
        boot(Fresh(python, Path(home), processes, [gms.port, port]), cell, case, gms, port)
        seconds = time.perf_counter() - started
        assert gms.snapshot().entities, f"{case.name} sent nothing"
        return seconds


def main() -> None:
    suite = Suite(Path(__file__).parent.parent)
    os.chdir(suite.root)
    print(
        "| Cell | Cases | Whole suite | Each | Fresh boot, each | Ratio | Timed apart |\n"
        + "| --- " * 7
        + "|"
    )
    for name in sys.argv[1:] or CELLS:
        cell, plan = suite.cell(name), suite.plan(Selection(cells=[name]))
        apart = [pair.case for pair in plan if pair.case.spec.outage or pair.mode == "real"]
        cases = [pair.case for pair in plan if pair.case not in apart]
        # The fresh boot has no services and no triggerer, and triggers once.
        simple = [
            case
            for case in cases
            if not (
                case.spec.services or case.spec.silent or case.spec.seed or "conn_id" in case.spec.settings
            )
            if len(case.spec.runs) == 1 and case.name != "airflow/deferrable"
        ]
        ours(cell, cases[:1])
        whole = ours(cell, cases)
        boot = statistics.mean(one_boot(cell, case) for case in random.Random(name).sample(simple, SAMPLE))
        per_case = whole / len(cases)
        row = f"{len(cases)} | {whole:.1f} s | {per_case:.2f} s | {boot:.1f} s | {boot / per_case:.0f}x"
        print(f"| {name} | {row} | {len(apart)} cases, {ours(cell, apart):.0f} s |", flush=True)


if __name__ == "__main__":
    main()
