"""Applies a user's `--with`, `--requirements` and `--constraints` to a cell."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from packaging.requirements import Requirement

from urnproof.errors import InputError
from urnproof.suite import requirement_files
from urnproof.suite.matrix import Cell, distribution
from urnproof.suite.requirement_files import Line, Say, checked


def unpinned(text: str) -> str:
    parsed = Requirement(text)
    return parsed.name + (f"[{','.join(sorted(parsed.extras))}]" if parsed.extras else "")


def customised(
    cell: Cell,
    pins: Sequence[str],
    requirements: Sequence[Path],
    constraints: Path | None,
    say: Say = lambda line: None,
    imported: Sequence[str] = (),
) -> Cell:
    """A copy of the cell with the user's packages.

    `pins` win over the cell's own, which win over the user's files. `imported` are packages that the code
    needs, whether or not a file names them.
    """
    if not (pins or requirements or constraints or imported):
        return cell
    chosen = {
        distribution(requirement): requirement for requirement in (checked(pin, "--with") for pin in pins)
    }
    python = (
        str(Requirement(chosen.pop("python")).specifier).lstrip("=")
        if "python" in chosen
        else cell.spec.python
    )
    if not re.fullmatch(r"3\.\d+", python):
        raise InputError("--with: give Python as python==3.12")
    emitter = chosen.pop(cell.distribution or "", None)
    packages = {distribution(package): package for package in cell.spec.packages} | chosen
    fixed = {name for name, requirement in packages.items() if Requirement(requirement).specifier} | {
        cell.distribution
    }
    lines = requirement_files.merged(requirements, say)
    lines += requirement_files.read(constraints, say, constrains=True) if constraints else []
    named = {distribution(line.text) for line in lines if not line.constrains} | packages.keys()
    lines += [Line(name) for name in imported if name not in named]
    rivals = cell.rivals if cell.spec.producer.loads_installed_plugins else frozenset()
    added, kept, overruled = [], [], {}
    for line, constrains in lines:
        name = distribution(line)
        # The orchestrator's own parts, and DataHub's client, come with the release that the cell has chosen.
        follows = name in (*fixed, "acryl-datahub") or cell.spec.producer.is_released_together(name)
        if follows and Requirement(line).specifier and not Requirement(line).url:
            overruled[name] = str(Requirement(line).specifier)
        if constrains:
            kept += [] if follows else [line]
        elif name not in rivals | cell.spec.producer.superseded and name != cell.distribution:
            added.append(unpinned(line) if follows and not Requirement(line).url else line)
    without = [name for name in cell.spec.without if name not in chosen]
    spec = msgspec.structs.replace(
        cell.spec, python=python, packages=[*packages.values(), *added], without=without
    )
    cell = cell.with_build(emitter) if emitter else cell
    return dataclasses.replace(
        cell, spec=spec, replaced=True, constraints="\n".join(kept), overruled=overruled, wishes=tuple(added)
    )
