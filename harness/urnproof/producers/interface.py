"""What the rest of the harness may ask about a producer. The defaults fit a tool with no special needs."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from urnproof.checks.invariants import Violation
from urnproof.documents import Document
from urnproof.metadata.snapshot import Snapshot
from urnproof.producers.project import Project

Setting = str | bool | int | float


def as_options(settings: Mapping[str, Setting]) -> list[str]:
    """Settings as the lines of a configuration file."""
    return [
        f"{key} = {str(value).lower() if isinstance(value, bool) else value}"
        for key, value in settings.items()
    ]


class Api(Document, frozen=True, kw_only=True):
    """An emitter's section in `matrix.yaml`. It tells the driver how to use that emitter."""

    # Settings that lift the emitter's own time limits, so that a slow machine does not cut its output short.
    raised_limits: dict[str, Setting] = {}
    # Settings that the emitter does not have, and cases that it cannot run. Those are not planned for it.
    lacks: list[str] = []
    # Settings that `compare` tries, to see whether they keep a URN from moving.
    remedies: list[dict[str, Setting]] = []

    @property
    def package(self) -> str | None:
        """The emitter's top-level package, if this section tells."""
        return None


class Sent(NamedTuple):
    """What an emitter sent in one case."""

    # The name and the JSON text of each aspect that the GMS accepted, in order.
    aspects: Iterable[tuple[str, str]]
    snapshot: Snapshot
    # How each run of the case ended: success, failed or canceled.
    endings: Sequence[str]


class Producer:
    # The value of `orchestrator` in YAML files, and the name of the driver's module.
    name: str
    # How messages spell it.
    title: str
    api: type[Api] = Api
    # The distribution whose presence shows that a user's own Python or image has this producer.
    distribution: str | None = None
    # Distribution -> the prefix of its version in the name of a stack, as `-ol` in `airflow2.11-ol2.11`.
    stack_name_parts: Mapping[str, str] = {}
    # Whether a plugin runs as soon as it is installed. Two of them must then never share an environment.
    loads_installed_plugins = False
    # Packages that a user's files may name, and whose job the cell's own packages do.
    superseded: frozenset[str] = frozenset()
    # Globs of the files in a plugin that are examples, and so not measured by `--coverage`.
    example_files: tuple[str, ...] = ()

    # A pattern for the cause of a split that its jobs write -> the setting that stops them.
    preventions: Mapping[str, str] = {}

    # Environment variables that turn its telemetry off.
    telemetry_off: Mapping[str, str] = {}
    # Environment variables that the harness sets itself, so a user's values are ignored.
    reserved_variables: tuple[str, ...] = ()
    # Prefixes of variables that are read only after the fork. Cases that differ in these share a process.
    read_after_fork: tuple[str, ...] = ()

    # Whether its long-lived process in real mode loads the emitter, and so fixes the emitter's settings.
    real_process_loads_emitter = False
    # Whether real mode takes so long that it should be started before other work.
    is_slow_in_real_mode = False
    # Custom properties of a run that exist only in real mode. They are left out of the comparison there.
    real_mode_properties: frozenset[str] = frozenset()

    # Whether `compare`, `capture` and `init` can run a user's own pipelines on it.
    runs_user_pipelines = False
    # Whether its driver applies the deadline to each of those pipelines, and not to all of them together.
    has_deadline_per_pipeline = False
    # Settings that are no mistake though the cell's plugin does not read them, because another plugin does.
    tolerated_settings: frozenset[str] = frozenset()
    # The source of the pipeline that `init` writes into an empty folder.
    example: str | None = None

    def place_of(self, settings: Mapping[str, Setting]) -> tuple[str, str]:
        """Where a user puts these settings of an emitter, and the text to put there."""
        return "in the emitter's config", "\n".join(f"{key}={value!r}," for key, value in settings.items())

    def shapes_database(self, distribution: str) -> bool:
        """Whether the version of this distribution decides the tables of the producer's own database."""
        return distribution == self.distribution

    def is_released_together(self, distribution: str) -> bool:
        """Whether this distribution is a part of the producer, whose version must follow the cell's."""
        return False

    def is_used_by(self, source_code: bytes) -> bool:
        return self.name.encode() in source_code

    def definitions(self, given: Path) -> Path:
        """The file or folder that the driver loads, for a path that a user gave."""
        return given

    def is_tied_to_major_release(self, distribution: str) -> bool:
        """Whether a version that was pinned for one major release may install on another, and fail there."""
        return False

    def discover(self, root: Path) -> Project | None:
        """The project in this folder, if it is one of this producer's."""
        return None

    def plugins_beside(self, source: Path) -> Path | None:
        """The folder of the user's plugins that goes with these pipelines, if there is one."""
        return None

    def import_root(self, definitions: Path) -> Path:
        """The folder that holds all the code which those definitions can import from their own project."""
        return definitions if definitions.is_dir() else definitions.parent

    def violations(self, sent: Sent, api: Api) -> Iterable[Violation]:
        """Checks that apply only to this producer's emitters."""
        return ()
