"""The time limit on all our work once a try has ended."""

import time
from typing import Any

from urnproof_emitters.airflow import versions

# Of the time that Airflow allows. The rest is for the process to exit in, and for other listeners.
_OUR_SHARE = 0.7
# Seconds. A process whose callbacks have used up all its time may still live, and a healthy GMS needs little.
_SHORTEST = 1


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
