"""Resolving the lock of each cell."""

import tempfile
from collections.abc import Iterator, Sequence

from urnproof.errors import RunError
from urnproof.files import read_text
from urnproof.run.installer import Installer
from urnproof.run.processes import Processes
from urnproof.suite.matrix import OFFICIAL, Cell, Matrix


def resolve(matrix: Matrix, cells: Sequence[Cell], *, upgrade: bool) -> Iterator[tuple[Cell, str]]:
    """The lock that each cell should have. Without `upgrade`, pins that still fit stay as they are."""
    official: dict[str, str] = {}
    with Processes() as processes, tempfile.NamedTemporaryFile() as log:
        installer = Installer(processes, log)
        for cell in sorted(cells, key=lambda cell: cell.emitter != OFFICIAL):
            python, prefer, keep = cell.stack.python, "" if upgrade else current(cell), ""
            try:
                if cell.emitter != OFFICIAL:
                    # Then only the emitter differs between the cells of a stack.
                    keep = official.get(cell.stack_name) or read_text(matrix.official(cell.stack_name).lock)
                elif cell.stack.as_of and not prefer:
                    # The orchestrator's neighbours are those of its day; the plugin may be newer.
                    dated = ["--universal", "--exclude-newer", cell.stack.as_of.isoformat()]
                    prefer = installer.resolve(cell.stack.packages, python, options=dated)
                lock = installer.resolve(
                    cell.requirements, python, prefer=prefer, keep=keep, options=["--universal"]
                )
            except RunError as error:
                raise RunError(f"{cell.name}: {error}") from None
            if cell.emitter == OFFICIAL:
                official[cell.stack_name] = lock
            yield cell, lock


def current(cell: Cell) -> str:
    return read_text(cell.lock) if cell.lock.exists() else ""
