"""Options for how a run is carried out, apart from which cells and cases it has."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from urnproof.environments.interpreters import Interpreter
from urnproof.gms.live import LiveGms
from urnproof.results.model import Result
from urnproof.results.reach import Reach
from urnproof.suite.matrix import Cell


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Options:
    out: Path = Path("reports")
    jobs: int = field(default_factory=cores)
    # The interpreter of a ready environment for the one selected cell, as tox makes it.
    python: Path | None = None
    # Gets lines that the user should see, such as what is being installed.
    say: Callable[[str], None] = lambda line: None
    # Gets lines that say what is going on now. Each replaces the one before.
    status: Callable[[str], None] = lambda line: None
    # Gets each result, with the number of cases that have ended and the number of all.
    finished: Callable[[Result, int, int], None] = lambda result, done, total: None
    # Cells run in containers of this image. For `compare` it may also be a Python of this machine.
    image: Interpreter | None = None
    # Results are reused where all their inputs are the same.
    changed: bool = False
    # Collects the lines of each emitter that the cases reach.
    reach: Reach | None = None
    # Cases write to this server, through a relay, and are judged by what it then holds.
    server: LiveGms | None = None

    def folder(self, cell: Cell) -> Path:
        return self.out / "cells" / cell.name

    def setup_log(self, cell: Cell) -> Path:
        return self.folder(cell) / "setup.log"
