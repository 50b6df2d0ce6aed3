"""Resolves cells that hold a user's packages: their pins win where they can, and both sides get the same."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from packaging.requirements import Requirement

from urnproof.environments import cache
from urnproof.environments.installer import Installer
from urnproof.environments.user_packages import unpinned
from urnproof.errors import RunError
from urnproof.files import digest, read_text
from urnproof.suite import locks
from urnproof.suite.matrix import Cell, distribution

Pins = Mapping[str, str]
Say = Callable[[str], None]

# Each pin that is tried by itself costs a resolution.
_MAX_TRIED = 12
_MAX_SHOWN = 8


def settled_pair(before: Cell, after: Cell, installer: Installer, say: Say) -> tuple[Cell, Cell]:
    """Both cells with their locks. An error names its side."""

    def side(name: str, cell: Cell, other: Cell, *, follows: bool) -> Cell:
        theirs = _pins(other)
        shared = {package: theirs[package] for package in _third_party(cell) if follows and package in theirs}
        try:
            return _settled(cell, installer, theirs, shared)
        except RunError as error:
            raise RunError(f"{name}: {error}") from None

    def differing() -> list[str]:
        was, now = _pins(earlier), _pins(later)
        names = sorted(_third_party(before) & _third_party(after) & was.keys() & now.keys())
        return [f"{name} {was[name]} and {now[name]}" for name in names if was[name] != now[name]]

    earlier = side("before", before, after, follows=False)
    later = side("after", after, earlier, follows=True)
    if differing():
        earlier = side("before", before, later, follows=True)
    for name, given, cell in (("before", before, earlier), ("after", after, later)):
        _tell(name, given, cell, say)
    if still := differing():
        say(f"The two sides cannot have the same {_some(still)}")
    return earlier, later


def settled(cell: Cell, installer: Installer, say: Say) -> Cell:
    done = _settled(cell, installer, {}, {})
    _tell(cell.name, cell, done, say)
    return done


def _tell(name: str, given: Cell, cell: Cell, say: Say) -> None:
    if given.constraints and not cell.constraints:
        say(f"{name}: the constraints do not fit these releases, so they are only preferred")
    pins = _pins(cell)
    if moved := [
        f"{line} ({pins.get(distribution(line), 'none')})" for line in given.wishes if line not in cell.wishes
    ]:
        winner = f"the cell's {cell.spec.producer.title} or plugin"
        say(f"{name}: these of your pins give way to {winner}: {_some(moved)}")


def _some(texts: Sequence[str]) -> str:
    return ", ".join(texts[:_MAX_SHOWN]) + f" and {len(texts) - _MAX_SHOWN} more" * (len(texts) > _MAX_SHOWN)


def _pins(cell: Cell) -> Pins:
    lock = cell.resolved or ("" if cell.spec.latest else read_text(cell.lock))
    return {name: pin for name, pin in locks.pins(lock, cell.spec.python).items() if "://" not in pin}


def _third_party(cell: Cell) -> set[str]:
    producer = cell.spec.producer
    names = map(distribution, cell.wishes)
    return {
        name for name in names if not (producer.shapes_database(name) or producer.is_released_together(name))
    }


def _exact(lines: Sequence[str]) -> Pins:
    return {
        distribution(line): found[1] for line in lines if (found := re.search(r"==([\w.+!]+)(?:;|$)", line))
    }


def _text(pins: Pins) -> str:
    return "".join(f"{name}=={version}\n" for name, version in pins.items())


def _is_for_another_major_release(cell: Cell) -> bool:
    name = cell.spec.producer.distribution or ""
    asked = re.search(r"(?:==|~=)(\d+)\.", cell.overruled.get(name, ""))
    has = _exact(cell.spec.packages).get(name)
    return bool(asked and has and asked[1] != has.partition(".")[0])


def _settled(cell: Cell, installer: Installer, preferred: Pins, shared: Pins) -> Cell:
    """The cell with its lock, and without those of the user's versions that it cannot have."""
    if not cell.replaced:
        return cell
    own, wished = _pins(cell), _exact([*cell.constraints.splitlines(), *cell.wishes])
    is_foreign, is_tied = _is_for_another_major_release(cell), cell.spec.producer.is_tied_to_major_release
    if is_foreign:
        wished = {name: version for name, version in wished.items() if not is_tied(name)}
        preferred = {name: version for name, version in preferred.items() if not is_tied(name)}
    fixed = [line for line in cell.spec.packages if line not in cell.wishes]

    def solved(kept: Sequence[str], constraints: str, prefer: Pins, insist: Pins) -> Cell:
        wishes = tuple(
            line if line in kept or Requirement(line).url else unpinned(line) for line in cell.wishes
        )
        spec = msgspec.structs.replace(cell.spec, packages=[*fixed, *wishes])
        changed = dataclasses.replace(cell, spec=spec, wishes=wishes, constraints=constraints)
        return dataclasses.replace(changed, resolved=_lock(changed, installer, _text(prefer), _text(insist)))

    everything = {**preferred, **own, **wished}
    for constraints in () if is_foreign else dict.fromkeys([cell.constraints, ""]):
        with suppress(RunError):
            return solved(cell.wishes, constraints, everything, shared)
    # With only the user's versions preferred, one of them moves only for a conflict.
    loose = _pins(solved((), "", wished, {}))
    fits = [
        line
        for line in cell.wishes
        if Requirement(line).specifier.contains(loose.get(distribution(line), "0"), True)
    ]
    kept = [line for line in fits if not (is_foreign and is_tied(distribution(line)))]
    for line in [] if is_foreign else [line for line in cell.wishes if line not in kept][:_MAX_TRIED]:
        with suppress(RunError):
            solved([*kept, line], "", wished, {})
            kept.append(line)
    return solved(kept, "", everything | {name: loose[name] for name in wished.keys() & loose.keys()}, shared)


def _lock(cell: Cell, installer: Installer, prefer: str, insist: str) -> str:
    """A lock is kept for the next run, unless a URL could hold a password or name what changes."""

    def resolve() -> str:
        return installer.resolve(
            cell.requirements, cell.spec, prefer=prefer, insist=insist, keep=cell.constraints
        )

    def keep(folder: Path, _: int) -> None:
        (folder / "lock.txt").write_text(resolve())

    asked = [*cell.requirements, cell.constraints]
    if cell.spec.latest or any("://" in line or " @ " in line for line in asked):
        return resolve()
    key = digest(*asked, cell.spec.python, *cell.spec.without, prefer, insist)
    return read_text(cache.folder(f"resolved/{key}", keep, installer.processes) / "lock.txt")
