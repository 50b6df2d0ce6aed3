"""Applies a user's `--with`, `--requirements` and `--constraints` to a cell."""

import dataclasses
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec
from packaging.requirements import InvalidRequirement, Requirement

from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.suite.matrix import Cell, distribution

_OPTION = re.compile(r"(-r|--requirement|-c|--constraint)[ =]*(.+)")
_MAX_NESTING = 20

Say = Callable[[str], None]


def _lines(path: Path, constraints: bool, say: Say, depth: int = 0) -> Iterator[tuple[str, bool]]:
    """Each requirement of a file in pip's form, and whether it only constrains."""
    if depth > _MAX_NESTING:
        raise InputError(f"{path}: files include each other more than {_MAX_NESTING} deep")
    for line in read_text(path).replace("\\\n", " ").splitlines():
        line = re.sub(r"(^|\s)#.*|\s--hash[= ]\S+", "", line).strip()
        if option := _OPTION.fullmatch(line):
            target, constrains = option[2].strip("\"'"), "c" in option[1][:3]
            if "://" not in target:
                yield from _lines(path.parent / target, constraints or constrains, say, depth + 1)
            elif constrains:
                # As a rule it is Airflow's own constraints for one release.
                say(f"{path}: the constraints at {target} are not read, as the cell's lock plays their part")
            else:
                raise InputError(
                    f"{path}: {option[1]} {target}: urnproof reads no URL. Save that file, and name its path"
                )
        elif line.startswith("-"):
            name = re.split("[ =]", line)[0]
            raise InputError(
                f"{path}: {name} is not supported. For an index, set UV_INDEX or UV_DEFAULT_INDEX"
            )
        elif line:
            yield checked(line, path), constraints


def checked(text: str, where: object) -> str:
    try:
        return str(Requirement(text))
    except InvalidRequirement:
        raise InputError(
            f"{where}: '{text}' is not a requirement. Give a folder or a URL as 'name @ URL'"
        ) from None


def _unpinned(text: str) -> str:
    parsed = Requirement(text)
    return parsed.name + (f"[{','.join(sorted(parsed.extras))}]" if parsed.extras else "")


def customised(
    cell: Cell,
    pins: Sequence[str],
    requirements: Path | None,
    constraints: Path | None,
    say: Say = lambda line: None,
) -> Cell:
    """A copy of the cell with the user's packages.

    `pins` win over the cell's own, which win over the user's files.
    """
    if not (pins or requirements or constraints):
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
    lines = [
        line
        for path, kind in ((requirements, False), (constraints, True))
        if path
        for line in _lines(path, kind, say)
    ]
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
        elif name not in rivals and name != cell.distribution:
            added.append(_unpinned(line) if follows and not Requirement(line).url else line)
    spec = msgspec.structs.replace(cell.spec, python=python, packages=[*packages.values(), *added])
    changes: dict[str, object] = {"requirement": emitter, "source": None} if emitter else {}
    changes["overruled"] = overruled
    return dataclasses.replace(cell, spec=spec, replaced=True, constraints="\n".join(kept), **changes)  # type: ignore[arg-type]
