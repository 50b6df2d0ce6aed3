"""Runs all of a user's own DAGs once, in workers, so that one which crashes or hangs costs no other."""

import contextlib
import copy
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from urnproof_driver import Failure, Message, doubts, journal
from urnproof_driver.airflow import (
    config,
    empty_tasks,
    idle_runs,
    offline,
    rules,
    runs,
    task_lineage,
    user_plugins,
    user_project,
)
from urnproof_driver.airflow.runs import version

Scheduler = Callable[[], AbstractContextManager[runs.Schedule]]

# Starting a worker costs about as much as this many tasks.
_TASKS_PER_WORKER = 20


def run(setup: Message, job: Message, use_database: Callable[[Path], None], scheduler: Scheduler) -> Message:
    own, source = job["own"], Path(job["source"])
    job["connections"].pop(config.GMS_CONNECTION, None)
    os.environ.update(AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT=str(own["deadline"]), AWS_MAX_ATTEMPTS="1")
    user_project.export(job)
    user_project.restrict_hooks(own["for_hooks"])
    settings = user_project.watch_settings()
    user_project.lend_entities()
    failed = user_plugins.load(Path(own["plugins"])) if own["plugins"] else {}
    runs.load_plugins(setup, job)
    # The DAGs may keep settings of their own there, so they are parsed before one is called unknown.
    bag = runs.parse(job, source)
    for name in own["must_read"]:
        if name.lower() not in settings:
            return {"unknown_setting": name, "settings": sorted(settings)}
    folder = source if source.is_dir() else source.parent

    def relative(path: str) -> str:
        return str(path).removeprefix(f"{folder}/")

    failed |= {
        relative(path): f"it {runs.import_failure(trace)}" for path, trace in bag.import_errors.items()
    }
    reused = {name for name, dag in bag.dags.items() if own["reused"].get(name) == relative(dag.fileloc)}
    names = sorted(set(own["only"] or bag.dags) & bag.dags.keys() - reused)
    tasks = task_lineage.tasks(bag, names)
    if not own["execute"]:
        empty_tasks.skip_map_functions()
        offline.install(job, setup["api"], (task for name in names for task in bag.dags[name].tasks))
    user_project.isolate_extractors()
    rules.use(own["rules"])
    journal.announce(job, "begin")
    # Task bodies may depend on each other's order.
    count = 1 if own["execute"] else min(own["workers"], 1 + len(tasks) // _TASKS_PER_WORKER)
    shares = [names[at::count] for at in range(count)]
    messages = _supervise(
        shares, lambda share, out: _work(job, bag, share, out, use_database, scheduler), own["deadline"]
    )
    ended = []
    for message in messages:
        if "ran" in message:
            ended.append({**message["ran"], "file": relative(bag.dags[message["dag"]].fileloc)})
        else:
            doubts.doubt(message["dag"], "", message["failed"], "pipeline")
    failed |= user_project.unloaded_policies(folder, own["python_path"])
    return {
        "runs": ended,
        "failed": failed,
        "tasks": tasks,
        "settings": sorted(settings),
        "reused": sorted(reused),
    }


def _supervise(
    shares: list[list[str]], work: Callable[[list[str], Any], None], deadline: float
) -> list[Message]:
    """One message for each DAG. Where a worker dies, another takes the rest of its share."""
    fork, messages = multiprocessing.get_context("fork"), []
    workers: dict[Any, tuple[Any, deque[str]]] = {}

    def start(share: list[str]) -> None:
        if share:
            receiver, sender = fork.Pipe(duplex=False)
            (process := fork.Process(target=work, args=[share, sender])).start()
            sender.close()
            workers[receiver] = process, deque(share)

    for share in shares:
        start(share)
    while workers:
        receiver: Any
        for receiver in wait(list(workers)):
            process, left = workers[receiver]
            try:
                messages.append({"dag": left[0] if left else "", **receiver.recv()})
                left.popleft()
            except EOFError:
                del workers[receiver]
                process.join()
                if left:
                    hung = process.exitcode == -signal.SIGVTALRM
                    why = (
                        f"its DAG does not end within {deadline:g} s"
                        if hung
                        else f"its DAG's process dies with code {process.exitcode}"
                    )
                    messages.append({"dag": left.popleft(), "failed": why})
                    start(list(left))
    return sorted(messages, key=lambda planned: planned["dag"])


def _work(
    job: Message,
    bag: Any,
    share: list[str],
    out: Any,
    use_database: Callable[[Path], None],
    scheduler: Scheduler,
) -> None:
    (folder := Path(job["work"], f".worker{os.getpid()}")).mkdir()
    use_database(folder)
    execute = job["own"]["execute"]
    problems: dict[str, str] = {}

    def attempt(name: str, step: Callable[[], Any]) -> Any:
        try:
            return step()
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            cause = str(error) if isinstance(error, Failure) else doubts.cause(error)
            problems[name] = f"its DAG cannot be run: {cause}"
            return None

    for name in () if execute else share:
        attempt(name, partial(task_lineage.doubt_before_running, bag.dags[name]))
    for name in share:
        attempt(
            name,
            partial(
                empty_tasks.adapt, bag.dags[name], runs.FIRST_DATE, version.NO_CALLBACKS, execute=execute
            ),
        )
    sound = [name for name in share if name not in problems]
    attempt("", partial(_store, bag, sound))
    for name in sound if problems.pop("", None) else ():
        attempt(name, partial(_store, bag, [name]))
    runs.fix_region_ids()
    version.take_any_asset()
    with scheduler() as schedule:
        for name in share:
            dag, ran = bag.dags[name], None
            if name not in problems:
                way = schedule if execute or not idle_runs.suits(dag) else idle_runs.schedule
                with _limit(job["own"]["deadline"]):
                    ran = attempt(name, partial(runs.run_one, dag, runs.FIRST_DATE, "running", {}, way))
            for key, state in ran["tasks"].items() if ran else ():
                if state != "success":
                    task, why = key.partition("[")[0], f"it ends as {state}"
                    doubts.doubt(name, task, why, "state", if_declared=state == "skipped")
            out.send({"ran": ran} if ran else {"failed": problems[name]})
    # A listener's stuck thread must not keep the process.
    sys.stdout.flush()
    os._exit(0)


def _store(bag: Any, names: list[str]) -> None:
    part = copy.copy(bag)
    part.dags, part.import_errors = {name: bag.dags[name] for name in names}, {}
    version.store(part)


@contextlib.contextmanager
def _limit(seconds: float) -> Any:
    """Kill this process after so many seconds, by a signal that nobody handles and that Airflow's own
    timeouts do not use.
    """
    timer = threading.Timer(seconds, os.kill, [os.getpid(), signal.SIGVTALRM])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
