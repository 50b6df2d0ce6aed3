"""What `compare` needs and was not told: a project's files, and the cell that is most like what it runs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.version import Version

from urnproof.errors import InputError
from urnproof.producers import FOR_USERS
from urnproof.producers.interface import Producer
from urnproof.producers.project import Project
from urnproof.suite import locks, requirement_files, rules
from urnproof.suite.matrix import OFFICIAL, Cell, distribution
from urnproof.suite.suite import Suite


class Earlier(NamedTuple):
    """The earlier side: a cell, the pins that replace its own, and how they were chosen."""

    cell: str
    pins: list[str]
    why: str


def project(root: Path, path: Path | None, producer: Producer | None) -> tuple[Producer, Project]:
    """The project in `root`. `path`, if the user gave one, is that project or its pipelines."""
    for candidate in [producer] if producer else FOR_USERS:
        for folder in [path, root] if path and path.is_dir() else [root]:
            if found := candidate.discover(folder):
                if (file := folder / rules.FILE).is_file() or (file := root / rules.FILE).is_file():
                    found.files["rules"] = file
                return candidate, found._replace(path=path) if path and folder != path else found
    if path and producer:
        return producer, Project(path, {}, [])
    raise InputError(
        f"{root.resolve()}: there is no folder `dags` and no Dagster project here. Give the PATH"
    )


def earlier(suite: Suite, producer: Producer, requirements: Sequence[Path], release: str | None) -> Earlier:
    lines = requirement_files.merged(requirements, lambda _: None)
    named = {distribution(line.text) for line in lines}
    pinned = {
        distribution(line.text): clause.version
        for line in lines
        for clause in Requirement(line.text).specifier
        if clause.operator == "==" and "*" not in clause.version
    }
    name = producer.distribution or ""
    if not (release := pinned.get(name, release)):
        raise InputError(
            f"nothing here pins {producer.title}'s version. Give --before; `urnproof cells` lists them"
        )
    cells = [
        cell
        for cell in suite.matrix.cells.values()
        if cell.spec.producer is producer and not cell.spec.latest
    ]
    in_use = [cell for cell in cells if cell.distribution in named]
    cell = min(
        in_use or (cell for cell in cells if cell.emitter == OFFICIAL),
        key=lambda cell: _distance(cell, pinned | {name: release}),
    )
    has = locks.read(cell)[name]
    why = f"for {producer.title} {release}" + (
        "" if in_use else "; no DataHub plugin is named, so it is the official one"
    )
    if _minor(has) != _minor(release):
        return Earlier(cell.name, [], f"{why}. No cell has that release, and this is the nearest")
    pinned |= {name: release} if release.count(".") == 2 else {}
    return Earlier(cell.name, list(_differing(cell, pinned)), why)


def _minor(version: str) -> tuple[int, ...]:
    return Version(version).release[:2]


def _distance(cell: Cell, pinned: Mapping[str, str]) -> list[object]:
    """How far its versions are from the pinned ones. Of equals, a stack that runs every case comes first."""
    has, producer = locks.read(cell), cell.spec.producer
    names = [producer.distribution or "", cell.distribution or "", *producer.stack_name_parts]
    gaps = [
        [abs(ours - theirs) for ours, theirs in zip(_minor(has[name]), _minor(pinned[name]), strict=False)]
        if name in has and name in pinned
        else []
        for name in names
    ]
    return [*gaps, any(not glob.startswith("!") for glob in cell.spec.cases)]


def _differing(cell: Cell, pinned: Mapping[str, str]) -> Iterator[str]:
    """The user's pins for the packages whose versions the cell fixes."""
    for line in cell.requirements:
        wanted = Requirement(line)
        if (version := pinned.get(distribution(line))) and "==" in line and version not in wanted.specifier:
            yield re.sub("==.*", f"=={version}", line)
