"""Runs all of a user's own DAGs once, in workers, so that one which crashes or hangs costs no other."""

import contextlib
import copy
import importlib
import importlib.util
import json
import multiprocessing
import os
import signal
import sys
import threading
import traceback
import types
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from urnproof_driver import Failure, Message, journal
from urnproof_driver.airflow import config, idle, runs
from urnproof_driver.airflow.runs import version

Scheduler = Callable[[], AbstractContextManager[runs.Schedule]]

_PLUGINS = ("datahub_airflow_plugin", "datahub_airflow_plugin_lite", "urnproof_emitters.airflow")
# Starting a worker costs about as much as this many tasks.
_TASKS_PER_WORKER = 20


def _lend_entities() -> None:
    """DAGs that import another plugin's `Dataset` and `Urn` get this one's, as they would after a switch."""
    own = os.environ["URNPROOF_ENTITIES"]
    for package in _PLUGINS if own else ():
        if not importlib.util.find_spec(root := package.partition(".")[0]):
            for name in {root, package}:
                sys.modules[name] = types.ModuleType(name)
                sys.modules[name].__path__ = []
            sys.modules[f"{package}.entities"] = entities = importlib.import_module(own)
            vars(sys.modules[package])["entities"] = entities


def run(setup: Message, job: Message, use_database: Callable[[Path], None], scheduler: Scheduler) -> Message:
    own, source = job["own"], Path(job["source"])
    job["connections"].pop(config.GMS_CONNECTION, None)
    # On Airflow 3 the top-level code of a DAG file finds them only here.
    os.environ.update({f"AIRFLOW_VAR_{name.upper()}": value for name, value in job["variables"].items()})
    os.environ.update(
        {f"AIRFLOW_CONN_{name.upper()}": json.dumps(each) for name, each in job["connections"].items()}
    )
    os.environ.update(AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT=str(own["deadline"]), AWS_MAX_ATTEMPTS="1")
    _lend_entities()
    bag = runs.load(setup, job, source)
    folder = source if source.is_dir() else source.parent

    def relative(path: str) -> str:
        return str(path).removeprefix(f"{folder}/")

    failed = {relative(path): f"it {runs.import_failure(trace)}" for path, trace in bag.import_errors.items()}
    names = sorted(set(own["only"] or bag.dags) & bag.dags.keys())
    journal.announce(job, "begin")
    tasks = sum(len(bag.dags[name].tasks) for name in names)
    # Task bodies may depend on each other's order.
    count = 1 if own["execute"] else min(own["workers"], 1 + tasks // _TASKS_PER_WORKER)
    shares = [names[at::count] for at in range(count)]
    messages = _supervise(
        shares, lambda share, out: _work(job, bag, share, out, use_database, scheduler), own["deadline"]
    )
    ended = [
        {**each["ran"], "file": relative(bag.dags[each["dag"]].fileloc)} for each in messages if "ran" in each
    ]
    return {
        "runs": ended,
        "failed": failed | {each["dag"]: each["failed"] for each in messages if "failed" in each},
        "unchecked": [doubt for each in messages for doubt in each.get("unchecked", ())],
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
                        f"it does not end within {deadline:g} s"
                        if hung
                        else f"its process dies with code {process.exitcode}"
                    )
                    messages.append({"dag": left.popleft(), "failed": why})
                    start(list(left))
    return sorted(messages, key=lambda each: each["dag"])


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
    doubts: dict[str, Message] = {}
    problems: dict[str, str] = {}

    def doubt(pipeline: str, task: str, why: str, wholly: bool) -> None:
        doubts.setdefault(task, {"pipeline": pipeline, "task": task, "why": why, "wholly": wholly})

    def attempt(name: str, step: Callable[[], Any]) -> Any:
        try:
            return step()
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            cause = str(error) if isinstance(error, Failure) else f"{type(error).__name__}: {error}"
            problems[name] = f"it cannot be run: {cause.strip().splitlines()[0][:300]}"
            return None

    for name in share:
        attempt(
            name,
            partial(
                idle.adapt, bag.dags[name], runs.FIRST_DATE, version.NO_CALLBACKS, doubt, execute=execute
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
            doubts.clear()
            dag, ran = bag.dags[name], None
            if name not in problems:
                with _limit(job["own"]["deadline"]):
                    ran = attempt(name, partial(runs.run_one, dag, runs.FIRST_DATE, "running", {}, schedule))
            for key, state in ran["tasks"].items() if ran else ():
                if state != "success":
                    doubt(name, key.partition("[")[0], f"it ends as {state}", True)
            out.send({"ran": ran, "unchecked": list(doubts.values())} if ran else {"failed": problems[name]})
    # A listener's stuck thread must not keep the process.
    sys.stdout.flush()
    os._exit(0)


def _store(bag: Any, names: list[str]) -> None:
    part = copy.copy(bag)
    part.dags, part.import_errors = {name: bag.dags[name] for name in names}, {}
    version.store(part)


@contextlib.contextmanager
def _limit(seconds: float) -> Any:
    """By a signal that nobody handles, and that Airflow's own timeouts leave alone."""
    timer = threading.Timer(seconds, os.kill, [os.getpid(), signal.SIGVTALRM])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
