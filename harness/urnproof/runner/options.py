"""How a run is carried out, whatever is selected."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from urnproof.environments.interpreters import Interpreter
from urnproof.suite.matrix import Cell


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Options:
    """python: a ready environment for the one selected cell, as tox makes. say: takes lines of progress."""

    out: Path = Path("reports")
    jobs: int = field(default_factory=cores)
    python: Path | None = None
    say: Callable[[str], None] = lambda line: None
    # Cells run in containers of this image. For `compare` it may also be a Python of this machine.
    image: Interpreter | None = None
    # Results are reused where all their inputs are the same.
    changed: bool = False

    def folder(self, cell: Cell) -> Path:
        return self.out / "cells" / cell.name

    def setup_log(self, cell: Cell) -> Path:
        return self.folder(cell) / "setup.log"
