"""Resolving the lock of each cell."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial

from urnproof.errors import RunError
from urnproof.files import read_text
from urnproof.run.installer import Installer
from urnproof.run.processes import Processes
from urnproof.suite.matrix import OFFICIAL, REPORTERS, Cell, Locked, Matrix


def resolve(matrix: Matrix, wanted: Sequence[Locked], *, upgrade: bool) -> Iterator[tuple[Locked, str]]:
    """The lock that each should have. Without `upgrade`, pins that still fit stay as they are."""
    done: dict[str, str] = {}
    with Processes() as processes, tempfile.NamedTemporaryFile() as log:
        installer = Installer(processes, log)
        for each in sorted(
            wanted, key=lambda each: not (isinstance(each, Cell) and each.emitter == OFFICIAL)
        ):
            prefer, keep = "" if upgrade else current(each), ""
            official = matrix.official(each.stack) if isinstance(each, Cell) else None
            try:
                if official and official != each:
                    # Then only the emitter differs between the cells of a stack.
                    keep = done.get(official.name) or read_text(official.lock)
                elif isinstance(each, Cell) and each.spec.as_of and not prefer:
                    # The orchestrator's neighbours are those of its day; the plugin may be newer.
                    dated = ["--universal", "--exclude-newer", each.spec.as_of.isoformat()]
                    prefer = installer.resolve(each.spec.packages, each.spec, options=dated)
                requirements, options = each.requirements, ["--universal"]
                if isinstance(each, Cell) and each.source not in (None, REPORTERS):
                    assert each.source
                    requirements = [*requirements, f"{each.distribution} @ {each.source.resolve().as_uri()}"]
                    options.append(f"--no-emit-package={each.distribution}")
                solve = partial(installer.resolve, requirements, each.spec, prefer=prefer, options=options)
                try:
                    # uv may move a preferred pin if another Python needs a newer one, so insist first.
                    done[each.name] = solve(keep=keep or prefer)
                except RunError:
                    done[each.name] = solve(keep=keep)
            except RunError as error:
                raise RunError(f"{each.name}: {error}") from None
            yield each, done[each.name]


def current(locked: Locked) -> str:
    return read_text(locked.lock) if locked.lock.exists() else ""
