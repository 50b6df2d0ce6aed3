"""Time limits: on calls that may never return, and on all our work once a try has ended."""

import contextvars
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from urnproof_emitters.airflow import versions

T = TypeVar("T")

_NAME = "urnproof-call"
_MAX_STUCK = 4
# Of the time that Airflow allows. The rest is for the process to exit in, and for other listeners.
_OUR_SHARE = 0.7
# Seconds. A process whose callbacks have used up all its time may still live, and a healthy GMS needs little.
_SHORTEST = 1


def within(seconds: float, call: Callable[[], T]) -> T:
    """Raises TimeoutError, and leaves the call running, when the time is up."""
    if sum(thread.name == _NAME for thread in threading.enumerate()) >= _MAX_STUCK:
        raise TimeoutError(f"{_MAX_STUCK} earlier calls have not returned")
    results: list[T] = []
    errors: list[BaseException] = []

    def work() -> None:
        try:
            results.append(call())
        except BaseException as error:  # noqa: BLE001
            errors.append(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[work], name=_NAME, daemon=True)
    thread.start()
    thread.join(seconds)
    if results:
        return results[0]
    if not errors:
        raise TimeoutError(f"it takes more than {seconds:g} s")
    # Airflow's own timeouts, and SystemExit, are no Exceptions and would end the task.
    raise errors[0] if isinstance(errors[0], Exception) else RuntimeError(repr(errors[0]))


def deadline(instance: Any, outcome: str | None) -> float:
    """When our work must end, by the monotonic clock. If the process stays longer, Airflow calls `on_kill()`.

    `outcome` is None if no hook reported one, as for a deferral.
    """
    overtime = float(versions.option("core", "task_success_overtime") or 20)
    # Airflow 2 ends the process at the second heartbeat that finds the task no longer running.
    heartbeat = float(versions.option("scheduler", "job_heartbeat_sec") or 5)
    # The task's callbacks have used some of the time.
    ended = getattr(instance, "end_date", None)
    used = max(time.time() - ended.timestamp(), 0) if ended else 0
    if versions.AIRFLOW_3:
        seconds = overtime - used
    elif outcome == "FAILURE":
        # The hook is called before the state is stored, so nothing is counting yet.
        seconds = max(overtime, heartbeat)
    elif outcome == "SUCCESS" and versions.VERSION >= (2, 10):
        seconds = max(overtime, heartbeat) - used
    else:
        seconds = heartbeat - used
    return time.monotonic() + _OUR_SHARE * max(seconds, _SHORTEST)
