"""Changes to a user's own DAG for `capture`."""

import datetime
from typing import Any

from urnproof_driver import Message

_CALLBACKS = ("execute", "success", "failure", "retry", "skipped")


def adapt(dag: Any, date: datetime.datetime, no_callbacks: Any, *, execute: bool) -> None:
    """The DAG runs once, at `date`: it waits for no retry and no earlier run, and sends no mail."""
    for each in (dag, *dag.tasks):
        each.start_date, each.end_date = min(each.start_date or date, date), None
    for task in dag.tasks:
        mapped = hasattr(task, "partial_kwargs")
        changes: Message = {"retries": 0, "depends_on_past": False, "email_on_failure": False}
        if not execute:
            changes |= {f"on_{event}_callback": no_callbacks for event in _CALLBACKS}
            changes |= dict.fromkeys(
                ("pre_execute", "post_execute") if mapped else ("_pre_execute_hook", "_post_execute_hook")
            )
            task.start_from_trigger = False
            for method in ("pre_execute", "execute", "post_execute"):
                setattr(task.operator_class if mapped else type(task), method, lambda *_, **__: None)
        for name, value in changes.items():
            if not mapped:
                setattr(task, name, value)
            elif name in task.partial_kwargs:
                task.partial_kwargs[name] = value
