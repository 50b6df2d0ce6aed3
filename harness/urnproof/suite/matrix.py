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
# The control: the stack with no emitter at all.
CONTROL = "none"

Orchestrator = Literal["airflow", "dagster"]
Mode = Literal["fast", "real"]
Setting = str | bool | int | float
# Names become file names and tox environments.
Name = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")]
Python = Annotated[str, msgspec.Meta(pattern=r"^3\.\d+$")]
Some = Annotated[list[str], msgspec.Meta(min_length=1)]


class Api(Document, frozen=True, kw_only=True):
    """raised_limits: settings that lift the emitter's own time limits. lacks: settings that it has not."""

    raised_limits: dict[str, Setting] = {}
    lacks: list[str] = []


class AirflowApi(Api, frozen=True, kw_only=True):
    """entities: the module with `Dataset` and `Urn`. preload: libraries to import once, before forking."""

    entities: str | None = None
    preload: list[str] = []


class DagsterApi(Api, frozen=True, kw_only=True):
    """Each name is `module:attribute`."""

    sensor: str
    config: str
    lineage: str
    dataset_urn: str
    snowflake_io_manager: str | None = None


class Emitter(Document, frozen=True):
    """source: a project folder, beside the matrix, to build it from. Otherwise it comes from the index."""

    source: str | None = None
    airflow: AirflowApi | None = None
    dagster: DagsterApi | None = None


class Packages(Document, frozen=True, kw_only=True):
    """without: dependencies to leave out."""

    python: Python
    packages: Some
    without: list[str] = []


class Stack(Packages, frozen=True, kw_only=True):
    orchestrator: Orchestrator
    as_of: datetime.date | None = None
    emitters: dict[str, str | None]
    cases: list[str] = []
    mode: Mode = "fast"
    borrows: str | None = None
    upgrades: list[str] = []
    note: str | None = None


class Tier(Document, frozen=True):
    cells: Some
    cases: list[str] = []
    mode: Mode | None = None


class _File(Document, frozen=True):
    format: Literal[1]
    tiers: dict[str, Tier]
    emitters: dict[Name, Emitter]
    stacks: dict[Name, Stack]
    tools: Packages | None = None


def distribution(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)


@dataclass(frozen=True)
class Locked:
    """What an environment is made from."""

    name: str
    spec: Packages
    lock: Path

    @property
    def requirements(self) -> list[str]:
        return self.spec.packages


@dataclass(frozen=True)
class Cell(Locked):
    spec: Stack
    stack: str
    emitter: str
    requirement: str | None
    api: Api
    # The emitter is the user's, so the lock says only which versions to prefer.
    replaced: bool = False
    # The emitter is built from here. The lock then holds what it needs, and not the emitter itself.
    source: Path | None = None

    @property
    def distribution(self) -> str | None:
        return distribution(self.requirement) if self.requirement else None

    @property
    def requirements(self) -> list[str]:
        return [*self.spec.packages, *filter(None, [None if self.source else self.requirement])]

    @property
    def golden_stack(self) -> str:
        return self.spec.borrows or self.stack


@dataclass(frozen=True)
class Matrix:
    """`tools` is the environment of moto and `datahub ingest`."""

    path: Path
    stacks: dict[str, Stack]
    cells: dict[str, Cell]
    tiers: dict[str, Tier]
    tools: Locked | None

    def official(self, stack: str) -> Cell | None:
        return self.cells.get(f"{stack}-{OFFICIAL}")

    def tiers_of(self, cell: str) -> list[str]:
        return [name for name, tier in self.tiers.items() if documents.matches(cell, tier.cells)]


def load(path: Path) -> Matrix:
    content = documents.load(path, _File)
    locks = path.parent / "fixtures" / "locks"
    sources = {name: path.parent / each.source for name, each in content.emitters.items() if each.source}
    for name, folder in sources.items():
        if not (folder / "pyproject.toml").exists():
            raise mistake(path, f"emitters.{name}.source", f"{folder} has no pyproject.toml")
    cells = {}
    for name, stack in content.stacks.items():
        _check_stack(content, name, path)
        for emitter, requirement in stack.emitters.items():
            key, cell = f"stacks.{name}.emitters.{emitter}", f"{name}-{emitter}"
            check_name(emitter, [*content.emitters, CONTROL], "emitter", path, key)
            if (emitter == CONTROL) != (requirement is None):
                raise mistake(
                    path, key, f"every emitter but `{CONTROL}` needs a requirement, and it takes none"
                )
            api = Api() if emitter == CONTROL else getattr(content.emitters[emitter], stack.orchestrator)
            if api is None:
                raise mistake(path, key, f"emitters.{emitter} has no `{stack.orchestrator}` section")
            if requirement:
                _check_requirement(requirement, path, key)
            if cell in cells:
                raise mistake(path, key, f"another cell is also named '{cell}'")
            lock, source = locks / f"{cell}.txt", sources.get(emitter)
            cells[cell] = Cell(cell, stack, lock, name, emitter, requirement, api, source=source)
    for name, tier in content.tiers.items():
        check_patterns(tier.cells, cells, "cell", f"{path}: tiers.{name}.cells")
    for index, requirement in enumerate(content.tools.packages if content.tools else ()):
        _check_requirement(requirement, path, f"tools.packages[{index}]")
    tools = Locked("tools", content.tools, locks / "tools.txt") if content.tools else None
    return Matrix(path, content.stacks, cells, content.tiers, tools)


def _check_stack(content: _File, name: str, path: Path) -> None:
    stack, key = content.stacks[name], f"stacks.{name}"
    for index, requirement in enumerate(stack.packages):
        _check_requirement(requirement, path, f"{key}.packages[{index}]")
    recording = [
        each
        for each, other in content.stacks.items()
        if OFFICIAL in other.emitters and other.orchestrator == stack.orchestrator
    ]
    for earlier in stack.upgrades:
        check_name(earlier, recording, "stack", path, f"{key}.upgrades")
    if stack.borrows:
        check_name(stack.borrows, recording, "stack", path, f"{key}.borrows")
    if (OFFICIAL in stack.emitters) == bool(stack.borrows):
        raise mistake(path, key, f"it needs either the emitter `{OFFICIAL}` or `borrows`, for its goldens")


def _check_requirement(text: str, path: Path, key: str) -> None:
    try:
        Requirement(text)
    except InvalidRequirement as error:
        raise mistake(path, key, f"'{text}' is no requirement: {str(error).splitlines()[0]}") from None
