"""Resolving the lock of each cell."""

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from urnproof.environments.installer import Installer
from urnproof.errors import RunError
from urnproof.files import read_text
from urnproof.processes import Processes
from urnproof.suite.matrix import OFFICIAL, REPORTERS, Cell, Locked, Matrix

# Most of the time goes to waiting for the index.
_AT_ONCE = 6


def resolve(matrix: Matrix, wanted: Sequence[Locked], *, upgrade: bool) -> Iterator[tuple[Locked, str]]:
    """Resolve these locks. Without `upgrade`, pins that still fit stay as they are."""
    started: dict[str, Future[str]] = {}

    def solve(locked: Locked) -> str:
        keep = ""
        if isinstance(locked, Cell) and (official := matrix.official(locked.stack)) and official != locked:
            # Then only the emitter differs between the cells of a stack.
            keep = started[official.name].result() if official.name in started else read_text(official.lock)
        with tempfile.NamedTemporaryFile() as log:
            try:
                return _lock(locked, Installer(processes, log), "" if upgrade else current(locked), keep)
            except RunError as error:
                raise RunError(f"{locked.name}: {error}") from None

    # Official cells come first, as the others wait for them.
    ordered = sorted(wanted, key=lambda locked: not (isinstance(locked, Cell) and locked.emitter == OFFICIAL))
    with ThreadPoolExecutor(_AT_ONCE) as pool, Processes() as processes:
        for locked in ordered:
            started[locked.name] = pool.submit(solve, locked)
        yield from ((locked, started[locked.name].result()) for locked in ordered)


def _lock(wanted: Locked, installer: Installer, prefer: str, keep: str) -> str:
    requirements, options = wanted.requirements, ["--universal"]
    if isinstance(wanted, Cell) and wanted.spec.as_of and not (prefer or keep):
        # The orchestrator's neighbours are those of its day; the plugin may be newer.
        dated = [*options, "--exclude-newer", wanted.spec.as_of.isoformat()]
        prefer = installer.resolve(wanted.spec.packages, wanted.spec, options=dated)
    if isinstance(wanted, Cell) and wanted.source and wanted.source != REPORTERS:
        requirements = [*requirements, f"{wanted.distribution} @ {wanted.source.resolve().as_uri()}"]
        options.append(f"--no-emit-package={wanted.distribution}")
    insist = "" if keep else prefer
    return installer.resolve(
        requirements, wanted.spec, prefer=prefer, insist=insist, keep=keep, options=options
    )


def current(locked: Locked) -> str:
    return read_text(locked.lock) if locked.lock.exists() else ""
