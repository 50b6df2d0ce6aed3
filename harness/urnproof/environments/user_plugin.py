"""`--emitter`: a user's plugin in the place of a cell's own, with any other builds that it needs."""

import dataclasses
from collections import Counter
from collections.abc import Sequence

from urnproof.errors import InputError
from urnproof.suite import locks
from urnproof.suite.matrix import Cell, Matrix, distribution


def replace(matrix: Matrix, cell: Cell, wanted: Sequence[str]) -> Cell:
    """The cell with the user's builds in it.

    The plugin among them is the build of an emitter that the stack has, which keeps that emitter's API, level
    and divergences. Failing that, it is the first one that is no library of the cell.
    """
    given = {distribution(requirement): requirement for requirement in wanted}
    if len(given) < len(wanted):
        [(twice, _)] = Counter(map(distribution, wanted)).most_common(1)
        raise InputError(f"--emitter: {twice} is given twice, and a cell holds one build of it")
    known = [
        sibling
        for sibling in matrix.cells.values()
        if sibling.stack == cell.stack and sibling.distribution in given
    ]
    if len({sibling.distribution for sibling in known}) > 1:
        names = " and ".join(sibling.distribution or "" for sibling in known)
        raise InputError(f"--emitter: {names} are both plugins, and a cell runs one. Give them to two runs.")
    locked = locks.read(cell)
    unknown = [name for name in given if name not in locked]
    if known:
        cell = next((sibling for sibling in known if sibling == cell), known[0])
        # The plugin for another orchestrator goes into the cells of that one.
        plugins = {other.distribution for other in matrix.cells.values()} - {cell.distribution}
        given = {name: given[name] for name in given if name not in plugins.intersection(unknown)}
    elif unknown or not cell.requirement:
        # The control has no API of its own.
        api = (cell if cell.requirement else matrix.official(cell.golden_stack) or cell).api
        name = [*unknown, *given][0]
        cell = dataclasses.replace(cell, name=f"{cell.stack}-{name}", emitter=name, requirement=name, api=api)
    if plugin := given.pop(cell.distribution or "", None):
        cell = cell.with_build(plugin)
    return dataclasses.replace(cell, replaced=True, companions=tuple(given.values()))
