"""The journal: notes for the harness that any process of a case can add to.

Also tells the harness how far a case has come.
"""

import json
import os
import socket
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from urnproof_driver import Failure, Message

T = TypeVar("T")


def path() -> Path:
    return Path(os.environ["URNPROOF_JOURNAL"])


def note(**entry: object) -> None:
    with path().open("ab", buffering=0) as journal:
        journal.write(json.dumps(entry).encode() + b"\n")


def note_of(task: Any, **facts: object) -> None:
    """Note facts about one of Airflow's tasks, in the form of `urnproof.runner.task_notes.TaskNote`."""
    note(of_task={"pipeline": task.dag_id, "task": task.task_id, **facts})


def read() -> list[Message]:
    return [json.loads(line) for line in path().read_text().splitlines()]


def announce(job: Message, phase: str) -> None:
    """Tell the harness that a phase is reached, and wait until it has dealt with that."""
    ask(job["phase_port"], phase=phase)


def ask(port: int, **question: object) -> Message:
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(json.dumps(question).encode() + b"\n")
        if not (answer := connection.makefile("rb").read()):
            raise Failure("the harness gave no answer")
    return dict(json.loads(answer))


def wait_for(condition: Callable[[], T | None]) -> T:
    """Wait until the condition holds.

    There is no timeout here, as the harness kills a case at its deadline.
    """
    while not (found := condition()):
        time.sleep(0.05)
    return found
