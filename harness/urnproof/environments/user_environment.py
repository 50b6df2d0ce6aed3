"""Where a user's own pipelines run: a cell, perhaps with their packages, or their own Python."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from urnproof.environments import interpreters, user_packages
from urnproof.environments.interpreters import Interpreter
from urnproof.errors import InputError
from urnproof.producers import USER_TITLES
from urnproof.suite import locks
from urnproof.suite.matrix import Cell
from urnproof.suite.requirement_files import Say
from urnproof.suite.suite import Suite


class Side(NamedTuple):
    cell: Cell
    interpreter: Interpreter | None = None


def resolve(
    suite: Suite,
    name: str,
    pins: Sequence[str],
    listed: Sequence[Path],
    constraints: Path | None,
    say: Say,
    imported: Sequence[str] = (),
) -> Side:
    """The side that `name` stands for: a cell, `python:PATH` or `image:NAME`.

    The last two are used as they are.
    """
    kind, _, place = name.partition(":")
    if place and kind in ("python", "image"):
        return _own(
            suite,
            name,
            interpreters.at(Path(place).expanduser()) if kind == "python" else interpreters.in_image(place),
        )
    cell = suite.cell(name)
    if cell.requirement is None or not cell.spec.producer.runs_user_pipelines:
        raise InputError(f"{cell.name} has no plugin for {USER_TITLES}, so there is nothing to capture")
    locked = locks.read(cell)
    imported = [name for name in imported if name not in locked]
    if pins or listed or imported:
        # The user's packages may bring what another stack leaves out, as it is huge or needs a compiler.
        without = sorted({name for stack in suite.matrix.stacks.values() for name in stack.without})
        cell = dataclasses.replace(cell, spec=msgspec.structs.replace(cell.spec, without=without))
    return Side(user_packages.customised(cell, pins, listed, constraints, say, imported))


def _own(suite: Suite, name: str, found: Interpreter) -> Side:
    """The side for a user's own Python. It is driven like the matrix's emitter that it has installed."""
    fitting = {
        (cell.spec.orchestrator, cell.distribution): cell
        for cell in suite.matrix.cells.values()
        if cell.distribution in found.packages and found.has(cell.spec.producer) and not cell.spec.latest
    }
    if len(fitting) != 1:
        had = ", ".join(sorted(f"{plugin} for {orchestrator}" for orchestrator, plugin in fitting)) or "none"
        raise InputError(f"{found.name}: it must have {USER_TITLES} with one DataHub plugin, and has {had}")
    [cell] = fitting.values()
    spec = msgspec.structs.replace(cell.spec, python=found.version)
    return Side(
        dataclasses.replace(cell, name=name, spec=spec, requirement=cell.distribution, source=None), found
    )
