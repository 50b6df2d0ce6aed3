"""A cell's lock: one `name==version` for each package, with markers and without URLs."""

from collections.abc import Collection, Mapping
from functools import cache

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.suite.matrix import Cell, Locked

# The cells of a matrix share most of their lines.
_parsed = cache(Requirement)


@cache
def pins(text: str, python: str) -> Mapping[str, str]:
    """Name -> version, for this platform and the given Python. `3.11` stands for its latest release."""
    major, minor, patch = f"{python}.99".split(".")[:3]
    environment = {"python_version": f"{major}.{minor}", "python_full_version": f"{major}.{minor}.{patch}"}
    found = {}
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            pin = _parsed(line)
            versions = [clause.version for clause in pin.specifier if clause.operator == "=="]
            if not versions and not pin.url:
                raise InvalidRequirement(f"'{line}' pins no version")
            if pin.marker is None or pin.marker.evaluate(environment):
                found[str(canonicalize_name(pin.name))] = pin.url or versions[0]
    return found


def without(text: str, names: Collection[str]) -> str:
    """A lock without the pins of these distributions."""
    lines = (line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#"))
    return "".join(f"{line}\n" for line in lines if canonicalize_name(_parsed(line).name) not in names)


def read(cell: Locked) -> Mapping[str, str]:
    """The cell's pins.

    Raises if the lock does not hold what the matrix asks for, as it would test the wrong versions.
    """
    if isinstance(cell, Cell) and cell.spec.latest:
        return {}
    relock = "Run: urnproof lock"
    if not cell.lock.exists():
        raise InputError(f"{cell.lock}: the cell has no lock. {relock}")
    try:
        locked = pins(read_text(cell.lock), cell.spec.python)
    except InvalidRequirement as error:
        raise InputError(f"{cell.lock}: {str(error).splitlines()[0]}. {relock}") from None
    for wanted in map(_parsed, cell.requirements):
        version = locked.get(canonicalize_name(wanted.name))
        if version is None or not (wanted.url or wanted.specifier.contains(version, prereleases=True)):
            raise InputError(
                f"{cell.lock}: matrix.yaml asks for {wanted} and the lock has {version or 'none'}. {relock}"
            )
    return locked
