"""`matrix.yaml`: the stacks, the emitters that run on each, and the tiers."""

import datetime
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from urnproof.suite import documents
from urnproof.suite.documents import Document, check_name, check_patterns, mistake

OFFICIAL = "official"

Orchestrator = Literal["airflow", "dagster"]
Setting = str | bool | int | float
# Names become file names and tox environments.
Name = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")]


class AirflowApi(Document, frozen=True):
    """entities: the module with `Dataset` and `Urn`. preload: libraries to import once, before forking."""

    entities: str | None = None
    preload: list[str] = []
    settings: dict[str, Setting] = {}


class DagsterApi(Document, frozen=True):
    """Each name is `module:attribute`."""

    sensor: str
    config: str
    lineage: str
    dataset_urn: str
    settings: dict[str, Setting] = {}


class Emitter(Document, frozen=True):
    airflow: AirflowApi | None = None
    dagster: DagsterApi | None = None


class Stack(Document, frozen=True, kw_only=True):
    orchestrator: Orchestrator
    python: Annotated[str, msgspec.Meta(pattern=r"^3\.\d+$")]
    as_of: datetime.date | None = None
    packages: Annotated[list[str], msgspec.Meta(min_length=1)]
    emitters: dict[str, str]


class _File(Document, frozen=True):
    format: Literal[1]
    tiers: dict[str, Annotated[list[str], msgspec.Meta(min_length=1)]]
    emitters: dict[Name, Emitter]
    stacks: dict[Name, Stack]


def distribution(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)


@dataclass(frozen=True)
class Cell:
    stack_name: str
    stack: Stack
    emitter: str
    requirement: str
    api: AirflowApi | DagsterApi
    lock: Path
    # The emitter is the user's, so the lock says only which versions to prefer.
    replaced: bool = False

    @property
    def name(self) -> str:
        return f"{self.stack_name}-{self.emitter}"

    @property
    def distribution(self) -> str:
        return distribution(self.requirement)

    @property
    def requirements(self) -> list[str]:
        return [*self.stack.packages, self.requirement]


@dataclass(frozen=True)
class Matrix:
    path: Path
    cells: dict[str, Cell]
    tiers: dict[str, list[str]]

    def official(self, stack: str) -> Cell:
        return self.cells[f"{stack}-{OFFICIAL}"]

    @property
    def stacks(self) -> list[str]:
        return [cell.stack_name for cell in self.cells.values() if cell.emitter == OFFICIAL]


def load(path: Path) -> Matrix:
    content = documents.load(path, _File)
    cells = {}
    for name, stack in content.stacks.items():
        for emitter, requirement in stack.emitters.items():
            key = f"stacks.{name}.emitters.{emitter}"
            check_name(emitter, content.emitters, "emitter", path, key)
            api = getattr(content.emitters[emitter], stack.orchestrator)
            if api is None:
                raise mistake(path, key, f"emitters.{emitter} has no `{stack.orchestrator}` section")
            _check_requirement(requirement, path, key)
            lock = path.parent / "fixtures" / "locks" / f"{name}-{emitter}.txt"
            cell = Cell(name, stack, emitter, requirement, api, lock)
            if cell.name in cells:
                raise mistake(path, key, f"another cell is also named '{cell.name}'")
            cells[cell.name] = cell
        for index, requirement in enumerate(stack.packages):
            _check_requirement(requirement, path, f"stacks.{name}.packages[{index}]")
        if OFFICIAL not in stack.emitters:
            raise mistake(
                path, f"stacks.{name}.emitters", f"`{OFFICIAL}` is missing, and goldens come from it"
            )
    for tier, patterns in content.tiers.items():
        check_patterns(patterns, cells, "cell", f"{path}: tiers.{tier}")
    tiers = {
        tier: [name for name in cells if documents.matches(name, patterns)]
        for tier, patterns in content.tiers.items()
    }
    return Matrix(path, cells, tiers)


def _check_requirement(text: str, path: Path, key: str) -> None:
    try:
        Requirement(text)
    except InvalidRequirement as error:
        raise mistake(path, key, f"'{text}' is no requirement: {str(error).splitlines()[0]}") from None
