"""An Airflow plugin that times the other listeners and sees them raise, in whichever process they run."""

import os
import threading
import time
from collections.abc import Generator
from typing import Any

from airflow.listeners import hookimpl
from airflow.plugins_manager import AirflowPlugin

from urnproof_driver import doubts, journal


def _timer(held: str) -> Any:
    def timed(self: object) -> Generator[None, Any, None]:
        if held == "tasks":
            journal.note(worker=os.getpid())
        started = time.monotonic()
        called = yield
        if called.excinfo:
            doubts.plugin_fails(f"raises {doubts.cause(called.excinfo[1])}")
        journal.note(held=held, seconds=time.monotonic() - started, threads=threading.active_count())

    return hookimpl(hookwrapper=True)(timed)


class Probe:
    on_dag_run_running = _timer("scheduler")
    on_dag_run_success = _timer("scheduler")
    on_dag_run_failed = _timer("scheduler")
    on_task_instance_running = _timer("tasks")
    on_task_instance_success = _timer("tasks")
    on_task_instance_failed = _timer("tasks")
    before_stopping = _timer("stopping")


class UrnproofProbe(AirflowPlugin):  # type: ignore[misc]
    name = "urnproof_probe"
    listeners = [Probe()]
