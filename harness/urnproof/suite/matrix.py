"""`matrix.yaml`: the stacks, the emitters that run on each, and the tiers."""

import datetime
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from urnproof import documents
from urnproof.diff.graph import Level
from urnproof.documents import Document, check_name, check_patterns, mistake
from urnproof.files import read_text
from urnproof.producers import PRODUCERS
from urnproof.producers.interface import Api, Producer

OFFICIAL = "official"
# The control: the stack with no emitter at all.
CONTROL = "none"
# As a requirement, it stands for the reporters of the harness that is running.
HARNESS, REPORTERS = "urnproof", Path(__file__).parent.parent / "reporters"

if TYPE_CHECKING:
    Orchestrator = str
else:
    Orchestrator = Literal[tuple(PRODUCERS)]
Mode = Literal["fast", "real"]
# Names become file names and tox environments.
Name = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")]
Python = Annotated[str, msgspec.Meta(pattern=r"^3\.\d+$")]
Some = Annotated[list[str], msgspec.Meta(min_length=1)]


if TYPE_CHECKING:

    class Emitter(Document, frozen=True):
        source: str | None = None

else:
    # An entry under `emitters`. It has a section for each producer, and may name a `source` folder to build.
    Emitter = msgspec.defstruct(
        "Emitter",
        [("source", str | None, None), *((name, kind.api | None, None) for name, kind in PRODUCERS.items())],
        bases=(Document,),
        frozen=True,
    )


class Packages(Document, frozen=True, kw_only=True):
    """A Python version and its packages. `without` are dependencies to leave out."""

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
    latest: bool = False
    upgrades: list[str] = []
    note: str | None = None

    @property
    def producer(self) -> Producer:
        return PRODUCERS[self.orchestrator]


class Tier(Document, frozen=True):
    cells: Some
    cases: list[str] = []
    mode: Mode | None = None


class Reporter(Document, frozen=True):
    type: str
    config: dict[str, Any] = {}
    required: bool = False


class ReportingSettings(Document, frozen=True, kw_only=True):
    """The settings for reporting a run.

    They may hold `${VAR}` and `${VAR:-default}`, which are expanded only when a run reports.
    """

    pipeline_name: str | None = None
    platform_instance: str | None = None
    datahub_api: dict[str, Any] | None = None
    reporting: list[Reporter] = []


class _File(ReportingSettings, frozen=True, kw_only=True):
    format: Literal[1]
    tiers: dict[str, Tier]
    emitters: dict[Name, Emitter]
    stacks: dict[Name, Stack]
    tools: Packages | None = None
    level: Level | None = None


def distribution(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)


@dataclass(frozen=True)
class Locked:
    """The packages and the lock file that an environment is made from."""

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
    # The emitter or other packages are the user's, so the lock says only which versions to prefer.
    replaced: bool = False
    # The user's builds of other packages, such as a library that is released together with the plugin.
    companions: tuple[str, ...] = ()
    # The emitter is built from here. The lock then holds what it needs, and not the emitter itself.
    source: Path | None = None
    # The distributions of the stack's other emitters.
    rivals: frozenset[str] = frozenset()
    # The user's, for a cell that is `replaced`.
    constraints: str = ""
    # Those of its packages that come from the user's files. Their versions give way where they conflict.
    wishes: tuple[str, ...] = ()
    # The lock of a cell that is `replaced`, once it has been resolved.
    resolved: str = ""
    # Package -> the versions that the user's files ask for, where the cell's own pin wins.
    overruled: dict[str, str] = field(default_factory=dict)

    @property
    def distribution(self) -> str | None:
        return distribution(self.requirement) if self.requirement else None

    @property
    def requirements(self) -> list[str]:
        emitter = [self.requirement] if self.requirement and not self.source else self.source_needs
        return [*self.spec.packages, *emitter, *self.companions]

    @property
    def source_needs(self) -> list[str]:
        """What the extras of an emitter that is built from its source need."""
        extras = sorted(Requirement(self.requirement).extras) if self.requirement and self.source else []
        if not (extras and self.source):
            return []
        path = self.source / "pyproject.toml"
        optional = msgspec.toml.decode(read_text(path)).get("project", {}).get("optional-dependencies", {})
        for extra in extras:
            check_name(extra, optional, "extra", path, "project.optional-dependencies")
        return [line for extra in extras for line in optional[extra]]

    def with_build(self, requirement: str) -> "Cell":
        """The cell with another build of its emitter, with the cell's extras unless it names its own."""
        wanted = Requirement(requirement)
        wanted.extras = wanted.extras or Requirement(self.requirement or requirement).extras
        return replace(self, requirement=str(wanted) if wanted.extras else requirement, source=None)

    @property
    def selector(self) -> str:
        """The cell's name for `--cell`.

        With a user's emitter, that is the name of the cell which it replaces.
        """
        return self.lock.stem

    @property
    def golden_stack(self) -> str:
        return self.spec.borrows or self.stack


@dataclass(frozen=True)
class Matrix:
    """The contents of `matrix.yaml`. `tools` is the environment of moto and `datahub ingest`."""

    path: Path
    stacks: dict[str, Stack]
    cells: dict[str, Cell]
    tiers: dict[str, Tier]
    tools: Locked | None
    reporting: ReportingSettings
    level: Level | None

    def official(self, stack: str) -> Cell | None:
        return self.cells.get(f"{stack}-{OFFICIAL}")

    def tiers_of(self, cell: str) -> list[str]:
        return [name for name, tier in self.tiers.items() if documents.matches(cell, tier.cells)]


def load(path: Path) -> Matrix:
    return parse(read_text(path), path)


def parse(text: str, path: Path) -> Matrix:
    content = documents.convert(documents.parse(text, path), _File, path)
    locks = path.parent / "fixtures" / "locks"
    sources = {
        name: path.parent / emitter.source for name, emitter in content.emitters.items() if emitter.source
    }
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
            if cell in cells:
                raise mistake(path, key, f"another cell is also named '{cell}'")
            rivals = frozenset(
                distribution(emitter)
                for emitter in stack.emitters.values()
                if emitter and emitter != requirement
            )
            lock, source = locks / f"{cell}.txt", sources.get(emitter)
            source = REPORTERS if requirement == HARNESS else source
            cells[cell] = Cell(
                cell, stack, lock, name, emitter, requirement, api, source=source, rivals=rivals
            )
    for name, tier in content.tiers.items():
        check_patterns(tier.cells, cells, "cell", f"{path}: tiers.{name}.cells")
    for index, requirement in enumerate(content.tools.packages if content.tools else ()):
        _check_requirement(requirement, path, f"tools.packages[{index}]")
    tools = Locked("tools", content.tools, locks / "tools.txt") if content.tools else None
    reporting = ReportingSettings(
        **{name: getattr(content, name) for name in ReportingSettings.__struct_fields__}
    )
    return Matrix(path, content.stacks, cells, content.tiers, tools, reporting, content.level)


def _check_stack(content: _File, name: str, path: Path) -> None:
    stack, key = content.stacks[name], f"stacks.{name}"
    for index, requirement in enumerate(stack.packages):
        _check_requirement(requirement, path, f"{key}.packages[{index}]")
    for emitter, wanted in stack.emitters.items():
        if wanted:
            _check_requirement(wanted, path, f"{key}.emitters.{emitter}")
    recording = [
        other_name
        for other_name, other in content.stacks.items()
        if OFFICIAL in other.emitters and not other.latest and other.orchestrator == stack.orchestrator
    ]
    for earlier in stack.upgrades:
        check_name(earlier, recording, "stack", path, f"{key}.upgrades")
    if stack.borrows:
        check_name(stack.borrows, recording, "stack", path, f"{key}.borrows")
    if stack.latest and not stack.borrows:
        raise mistake(path, key, "a `latest` stack records nothing, so it needs `borrows`")
    if not stack.latest and (OFFICIAL in stack.emitters) == bool(stack.borrows):
        raise mistake(path, key, f"it needs either the emitter `{OFFICIAL}` or `borrows`, for its goldens")


def _check_requirement(text: str, path: Path, key: str) -> None:
    try:
        Requirement(text)
    except InvalidRequirement as error:
        raise mistake(path, key, f"'{text}' is not a requirement: {str(error).splitlines()[0]}") from None
