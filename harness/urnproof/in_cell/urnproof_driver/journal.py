"""Notes that any process of a case can add to, and the way to tell the harness how far a case has come."""

import json
import os
import socket
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from urnproof_driver import Message

T = TypeVar("T")


def path() -> Path:
    return Path(os.environ["URNPROOF_JOURNAL"])


def note(**entry: object) -> None:
    with path().open("ab", buffering=0) as journal:
        journal.write(json.dumps(entry).encode() + b"\n")


def read() -> list[Message]:
    return [json.loads(line) for line in path().read_text().splitlines()]


def announce(job: Message, phase: str) -> None:
    """Returns once the harness has dealt with it."""
    with socket.create_connection(("127.0.0.1", job["phase_port"])) as connection:
        connection.sendall(phase.encode())
        connection.recv(1)


def wait_for(condition: Callable[[], T | None]) -> T:
    """The harness holds the deadline."""
    while not (found := condition()):
        time.sleep(0.05)
    return found
