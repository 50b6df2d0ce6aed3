"""`urnproof lock`: bring the cells' locks in line with `matrix.yaml`."""

from collections.abc import Iterator, Sequence

from urnproof.environments import locking
from urnproof.files import write_atomically
from urnproof.suite.suite import Selection, Suite


def refresh(
    suite: Suite, tier: str | None, cells: Sequence[str], *, write: bool, upgrade: bool
) -> Iterator[tuple[str, bool]]:
    """Resolve the selected locks, and yield each one's name with whether it was out of date.

    With no selection, `tools` is included.
    """
    if write:
        suite.check_writable()
    selected = [cell for cell in suite.select_cells(Selection(tier, cells or ["*"])) if not cell.spec.latest]
    tools = [suite.matrix.tools] if suite.matrix.tools and not (tier or cells) else []
    for locked, text in locking.resolve(suite.matrix, [*selected, *tools], upgrade=upgrade):
        is_outdated = text != locking.current(locked)
        if is_outdated and write:
            write_atomically(locked.lock, text.encode())
        yield locked.name, is_outdated
