"""`--emitter`: a user's plugin in the place of a cell's own."""

import dataclasses
import shutil
import tempfile
import zipfile
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from urnproof.environments import cache
from urnproof.environments.installer import Installer
from urnproof.errors import InputError
from urnproof.files import digest
from urnproof.processes import Processes
from urnproof.suite.matrix import Cell, Matrix, distribution


def requirement(given: str, processes: Processes) -> str:
    """Turn a wheel, a project folder or a requirement into a requirement.

    A new build gives a different one.
    """
    path = Path(given)
    if path.is_dir():
        with tempfile.TemporaryDirectory(prefix="urnproof-") as scratch, tempfile.NamedTemporaryFile() as log:
            return _cached_wheel(Installer(processes, log).build(path, Path(scratch)), processes)
    if path.suffix == ".whl" and "://" not in given:
        return _cached_wheel(path, processes)
    try:
        return str(Requirement(given))
    except InvalidRequirement:
        raise InputError(
            f"--emitter: '{given}' is not a wheel, a folder or a requirement. Give a URL as 'name @ URL'."
        ) from None


def _cached_wheel(wheel: Path, processes: Processes) -> str:
    try:
        name = parse_wheel_filename(wheel.name)[0]
        with zipfile.ZipFile(wheel) as archive:
            # By content, since two builds of the same source differ in their file times.
            content = digest(
                *(f"{member} {archive.read(member).hex()}" for member in sorted(archive.namelist()))
            )
    except (InvalidWheelFilename, zipfile.BadZipFile, OSError) as error:
        raise InputError(f"{wheel}: it is not a wheel that can be read: {error}") from None

    def copy(folder: Path, _: int) -> None:
        shutil.copy(wheel, folder)

    kept = cache.folder(f"wheels/{digest(wheel.name, content)}", copy, processes) / wheel.name
    return f"{name} @ {kept.as_uri()}"


def replace(matrix: Matrix, cell: Cell, wanted: str) -> Cell:
    """The cell with the user's plugin in it.

    A build of an emitter that the stack has keeps that emitter's API, level and divergences.
    """
    name = distribution(wanted)
    for sibling in matrix.cells.values():
        if sibling.stack == cell.stack and sibling.distribution == name:
            return dataclasses.replace(sibling, requirement=wanted, replaced=True, source=None)
    # The control has no API of its own.
    api = (cell if cell.requirement else matrix.official(cell.golden_stack) or cell).api
    return dataclasses.replace(
        cell,
        name=f"{cell.stack}-{name}",
        emitter=name,
        requirement=wanted,
        api=api,
        replaced=True,
        source=None,
    )


def build(wanted: str) -> str:
    """Text that identifies the build on any machine.

    Empty for a range or a URL, whose contents may change.
    """
    parsed, wheels = Requirement(wanted), (cache.root() / "wheels").as_uri()
    if parsed.url:
        return parsed.url.removeprefix(wheels) if parsed.url.startswith(wheels) else ""
    return (
        wanted
        if any(clause.operator == "==" and "*" not in clause.version for clause in parsed.specifier)
        else ""
    )
