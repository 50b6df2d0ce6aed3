"""Resolves cells that hold a user's packages: their pins win where they can, and both sides get the same."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from packaging.requirements import Requirement
from packaging.version import Version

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
# A version of these that has no wheel for the cell's Python would need a compiler, so it counts as a
# conflict.
_COMPILED = (
    "cryptography",
    "grpcio",
    "lxml",
    "matplotlib",
    "numpy",
    "pandas",
    "pillow",
    "pyarrow",
    "pyyaml",
    "scikit-learn",
    "scipy",
)
# Earlier releases were built for NumPy 1 and do not say so. With NumPy 2 they fail at import.
_SOUND_WITH_NUMPY_2 = {"pandas": "2.1.2", "pyarrow": "15", "scikit-learn": "1.3.1", "shapely": "2.0.3"}
# From this release on, pyarrow needs NumPy 2 and does not say so.
_PYARROW_FOR_NUMPY_2 = 26


class _Outcome(msgspec.Struct):
    """The user's requirements and constraints that hold as they are written, and the lock."""

    kept: list[str]
    constraints: str
    lock: str = ""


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
    """The cell with its lock, and without those of the user's versions that it cannot have.

    That is kept for the next run, unless a URL could hold a password or name something that changes.
    """
    if not cell.replaced:
        return cell
    search = partial(_search, cell, installer, preferred, shared)

    def keep(folder: Path, _: int) -> None:
        (folder / "settled.json").write_bytes(msgspec.json.encode(search()))

    asked = [*cell.requirements, cell.constraints]
    if cell.spec.latest or any("@" in line for line in asked):
        return _with(cell, search())
    given = (cell.spec.python, cell.spec.without, cell.wishes, cell.overruled, _pins(cell), preferred, shared)
    folder = cache.folder(
        f"resolved/{digest(*asked, repr(given), str(_PYARROW_FOR_NUMPY_2))}", keep, installer.processes
    )
    return _with(cell, msgspec.json.decode((folder / "settled.json").read_bytes(), type=_Outcome))


def _with(cell: Cell, outcome: _Outcome) -> Cell:
    wishes = [
        line if line in outcome.kept or Requirement(line).url else unpinned(line) for line in cell.wishes
    ]
    fixed = [line for line in cell.spec.packages if line not in cell.wishes]
    spec = msgspec.structs.replace(cell.spec, packages=[*fixed, *wishes])
    return dataclasses.replace(
        cell, spec=spec, wishes=tuple(wishes), constraints=outcome.constraints, resolved=outcome.lock
    )


def _has_wrong_numpy(pins: Pins) -> bool:
    old = (
        Version(pins[name]) < Version(sound)
        for name, sound in _SOUND_WITH_NUMPY_2.items()
        if pins.get(name, " ")[0].isdigit()
    )
    return pins.get("numpy", "").startswith("2.") and any(old)


def _has_wrong_pyarrow(pins: Pins) -> bool:
    major = pins.get("pyarrow", "").partition(".")[0]
    return pins.get("numpy", "").startswith("1.") and major.isdigit() and int(major) >= _PYARROW_FOR_NUMPY_2


def _search(cell: Cell, installer: Installer, preferred: Pins, shared: Pins) -> _Outcome:
    wished = _exact([*cell.constraints.splitlines(), *cell.wishes])
    is_foreign, is_tied = _is_for_another_major_release(cell), cell.spec.producer.is_tied_to_major_release
    if is_foreign:
        wished = {name: version for name, version in wished.items() if not is_tied(name)}
        preferred = {name: version for name, version in preferred.items() if not is_tied(name)}

    def solved(kept: Sequence[str], prefer: Pins, insist: Pins, constraints: str = "") -> _Outcome:
        asked = _with(cell, _Outcome(list(kept), constraints))
        resolve = partial(
            installer.resolve,
            asked.requirements,
            asked.spec,
            prefer=_text(prefer),
            insist=_text(insist),
            options=[f"--only-binary={name}" for name in _COMPILED],
        )
        keep = constraints
        if _has_wrong_numpy(locks.pins(lock := resolve(keep=keep), cell.spec.python)):
            lock = resolve(keep=(keep := f"{keep}\nnumpy<2"))
        if _has_wrong_pyarrow(locks.pins(lock, cell.spec.python)):
            lock = resolve(keep=f"{keep}\npyarrow<{_PYARROW_FOR_NUMPY_2}")
        return _Outcome(list(kept), constraints, lock)

    locked = {**preferred, **_pins(cell)}
    for constraints in () if is_foreign else dict.fromkeys([cell.constraints, ""]):
        with suppress(RunError):
            return solved(cell.wishes, {**locked, **wished}, shared, constraints)
    # With only the user's versions preferred, an exact one moves only for a conflict.
    loose = locks.pins(solved((), wished, {}).lock, cell.spec.python)
    wishes = [line for line in cell.wishes if not (is_foreign and is_tied(distribution(line)))]
    kept = [
        line
        for line in wishes
        if Requirement(line).specifier.contains(loose.get(distribution(line), "0"), True)
    ]
    # A range cannot be preferred, and a provider may have moved for the sake of a mere library.
    doubtful = [
        line for line in wishes if line not in kept and (not _exact([line]) or is_tied(distribution(line)))
    ]
    for line in doubtful[:_MAX_TRIED]:
        with suppress(RunError):
            kept = solved([*kept, line], wished, {}).kept
    staying = {name: version for name, version in wished.items() if loose.get(name) == version}
    return solved(kept, locked | staying, shared)
