"""A case: a folder of DAGs or jobs, and a `case.yaml` that says how to run them and what must come of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from urnproof import documents
from urnproof.checks.coverage import Acceptance
from urnproof.checks.truth import Edges
from urnproof.documents import Document, matches, mistake
from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.gms.deployment import Deployment
from urnproof.gms.faults import Fault
from urnproof.metadata.schema import registry
from urnproof.producers import PRODUCERS
from urnproof.producers.interface import Api, Producer, Setting
from urnproof.suite import rules, unchecked, user_config
from urnproof.suite.connections import Connection
from urnproof.suite.matrix import CONTROL, OFFICIAL, Cell, Orchestrator
from urnproof.suite.rules import Rule
from urnproof.suite.secrets import Secrets
from urnproof.suite.unchecked import Entry

TaskState = Literal["success", "failed", "skipped", "upstream_failed", "canceled", "not_run"]
Service = Literal["athena", "aws", "postgres"]
Text = Annotated[str, msgspec.Meta(min_length=1)]
Count = Annotated[int, msgspec.Meta(ge=1, le=1000)]

INGESTION = "ingestion"
# A value of `gms` -> the names under which an emitter `lacks` that way to the GMS.
_NEEDS_OF_GMS = {"settings": ("gms_url", "token"), "file": ("datahub-file",), "kafka": ("datahub-kafka",)}


class Run(Document, frozen=True, kw_only=True):
    """One run of a DAG or job, with the state in which it and every one of its tasks must end."""

    pipeline: str
    config: dict[str, Any] = {}
    ends: Literal["success", "failed", "canceled"] = "success"
    tasks: dict[str, TaskState]
    tries: dict[str, Count] = {}
    repeat: Count = 1
    scheduled: bool = False
    tick: bool = True
    steps: list[str] = []


class Truth(Document, frozen=True):
    """The edges that are right.

    `source` is `ingestion`, to check them against a real `datahub ingest`, or says where they come from.
    """

    source: Text
    edges: dict[str, Edges]


class Outage(Document, frozen=True):
    """Faults of the GMS, and what must hold despite them.

    Such a case has no golden, and runs with the emitter's own time limits.
    """

    faults: list[Fault] = []
    held_at_most: float | None = None
    threads_at_most: int | None = None
    finished_runs: int | None = None
    loses_nothing: bool = False


class UserPipelines(Document, frozen=True, kw_only=True):
    """A user's own pipelines, which all run once. In a `case.yaml` the paths are from its folder."""

    path: Text
    airflow_cfg: str | None = None
    connections: str | None = None
    variables: str | None = None
    python_path: list[str] = []
    plugins: str | None = None
    rules: str | None = None
    execute: bool = False
    allow_hosts: list[str] = []
    not_secret: list[str] = []
    unchecked: str | None = None


class LoadedPipelines(UserPipelines, frozen=True, kw_only=True):
    """A user's own pipelines, with the secrets, restricted connections, acceptances and rules that were read
    from their files.
    """

    secrets: Secrets
    for_hooks: dict[str, Connection]
    accepted: list[Entry]
    listed_rules: list[Rule]


class Spec(Document, frozen=True, kw_only=True):
    guards: Text
    orchestrator: Orchestrator
    requires: list[str] = []
    imports: str | None = None
    stacks: list[str] = []
    mode: Literal["real"] | None = None
    real_on: list[str] = []
    settings: dict[str, Any] = {}
    env: dict[str, str] = {}
    gms: Literal["variable", "stored", "settings", "file", "kafka"] = "variable"
    tls: bool = False
    server: Deployment = Deployment()
    connections: dict[str, dict[str, Any]] = {}
    variables: dict[str, Setting] = {}
    services: list[Service] = []
    seed: str | None = None
    location: Literal["module", "file"] = "module"
    cold_sensor: bool = False
    silent: bool = False
    refusal: Text | None = None
    # Outside outages the slowest case takes about 15 s on an idle machine, so only a hang comes near this.
    deadline: Annotated[float, msgspec.Meta(gt=0, le=3000)] = 180
    runs: list[Run] = []
    own: UserPipelines | None = None
    truth: Truth | None = None
    outage: Outage | None = None
    counts: dict[str, int] = {}
    writes: Literal["sync", "async"] | None = None

    @property
    def producer(self) -> Producer:
        return PRODUCERS[self.orchestrator]

    @property
    def secrets(self) -> Secrets:
        return self.own.secrets if isinstance(self.own, LoadedPipelines) else Secrets()

    def acceptances(self, *stacks: str) -> list[Acceptance]:
        return unchecked.select(self.own.accepted, *stacks) if isinstance(self.own, LoadedPipelines) else []

    @property
    def all_runs(self) -> list[Run]:
        return [run for run in self.runs for _ in range(run.repeat)]


class _Twin(Document, frozen=True):
    guards: Text
    twin_of: str
    settings: Annotated[dict[str, Any], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Case:
    """A case and its folder.

    A twin reruns the case `twin_of` with more settings, and must match the newest official plugin.
    """

    name: str
    folder: Path
    spec: Spec
    twin_of: "Case | None" = None
    # The folder of the case that this one extends, whose pipelines it runs.
    inherited: Path | None = None

    @property
    def source(self) -> Path:
        if self.spec.own:
            return Path(self.spec.own.path)
        return self.twin_of.source if self.twin_of else self.inherited or self.folder

    def applies(self, cell: Cell, pins: Mapping[str, str]) -> bool:
        """Whether the case runs in this cell.

        `pins` are those of the stack's official cell, so that all its cells agree.
        """
        return (
            cell.spec.orchestrator == self.spec.orchestrator
            and not (self.twin_of and cell.emitter in (OFFICIAL, CONTROL))
            and matches(self.name, cell.spec.cases)
            and matches(cell.stack, self.spec.stacks)
            and self.suits(cell.api)
            and all(
                (version := pins.get(canonicalize_name(bound.name)))
                and bound.specifier.contains(version, True)
                for bound in map(Requirement, self.spec.requires)
            )
        )

    def suits(self, api: Api) -> bool:
        """Whether an emitter has all that the case uses, and the package that it imports."""
        names = {self.name, *self.spec.settings, *_NEEDS_OF_GMS.get(self.spec.gms, ())}
        return names.isdisjoint(api.lacks) and self.spec.imports in (None, api.package)


def load_all(providers: Path) -> dict[str, Case]:
    cases, twins, contents = {}, {}, {}
    for folder in sorted(path for path in providers.glob("[!._]*/[!._]*") if path.is_dir()):
        path = folder / "case.yaml"
        if not path.exists():
            raise InputError(f"{path}: it is missing, and every folder at this depth must be a case")
        contents[f"{folder.parent.name}/{folder.name}"] = documents.parse(read_text(path), path)
    for name, content in contents.items():
        folder, inherited = providers / name, None
        path = folder / "case.yaml"
        if _has(content, "twin_of"):
            twins[name] = documents.convert(content, _Twin, path)
            continue
        if _has(content, "extends"):
            content, inherited = _extended(content, contents, path), providers / content["extends"]
        spec = documents.convert(content, Spec, path)
        _check(spec, path, inherited or folder)
        cases[name] = Case(name, folder, with_user_config(spec, folder, lambda _: None), inherited=inherited)
    originals = list(cases)
    for name, twin in twins.items():
        documents.check_name(twin.twin_of, originals, "case", providers / name / "case.yaml", "twin_of")
        original = cases[twin.twin_of]
        settings = original.spec.settings | twin.settings
        spec = msgspec.structs.replace(original.spec, guards=twin.guards, settings=settings, truth=None)
        cases[name] = Case(name, providers / name, spec, original)
    return dict(sorted(cases.items()))


def _has(content: Any, key: str) -> bool:
    return isinstance(content, dict) and key in content


def _extended(content: dict[str, Any], contents: Mapping[str, Any], path: Path) -> dict[str, Any]:
    """The keys of the case that this one extends, with its own in their place. Settings add up."""
    bases = [name for name, other in contents.items() if _has(other, "runs") and not _has(other, "extends")]
    documents.check_name(str(content["extends"]), bases, "case with pipelines of its own", path, "extends")
    # What is right depends on the settings, so `truth` is never inherited.
    base = {
        key: value for key, value in contents[content["extends"]].items() if key not in ("guards", "truth")
    }
    merged = base | {key: value for key, value in content.items() if key != "extends"}
    if all(isinstance(side.get("settings"), dict) for side in (base, content)):
        merged["settings"] = base["settings"] | content["settings"]
    return merged


def with_user_config(spec: Spec, base: Path, say: Callable[[str], None]) -> Spec:
    """A copy of the spec with the user's configuration, connections and variables read in and made safe, and
    with absolute paths.
    """
    if not (own := spec.own):
        return spec
    config, connections, variables = (
        base / name if name else None for name in (own.airflow_cfg, own.connections, own.variables)
    )
    found = user_config.load(config, connections, variables, spec.env, own.allow_hosts, own.not_secret)
    for name in found.ignored:
        say(f"{name} is ignored: a cell uses only the harness's servers")
    source, *paths = (base / name for name in (own.path, *own.python_path))
    plugins = base / own.plugins if own.plugins else spec.producer.plugins_beside(source)
    for path in filter(None, (source, plugins, *paths)):
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder")
    source = spec.producer.definitions(source)
    whole_paths: dict[str, Any] = {
        "path": str(source.resolve()),
        "python_path": [str(path.resolve()) for path in paths],
        "plugins": plugins and str(plugins.resolve()),
    }
    own = LoadedPipelines(
        **msgspec.structs.asdict(own) | whole_paths,
        secrets=found.secrets,
        for_hooks=found.for_hooks,
        accepted=unchecked.load(base / own.unchecked) if own.unchecked else [],
        listed_rules=rules.load(base / own.rules) if own.rules else [],
    )
    for name, value in spec.settings.items():
        found.secrets.screen(name, value, found.secrets.withhold)
    settings = found.settings | user_config.passed_on(spec.settings)
    return msgspec.structs.replace(
        spec,
        own=own,
        env=found.env,
        settings=settings,
        connections=found.connections,
        variables=dict(found.variables),
    )


def source_folders(spec: Spec) -> list[Path]:
    """The folders that a user's own pipelines are imported from."""
    assert spec.own
    others = filter(None, [*spec.own.python_path, spec.own.plugins])
    return [spec.producer.import_root(Path(spec.own.path)), *map(Path, others)]


def _check(spec: Spec, path: Path, source: Path) -> None:
    for index, bound in enumerate(spec.requires):
        try:
            Requirement(bound)
        except InvalidRequirement:
            raise mistake(path, f"requires[{index}]", f"'{bound}' is not a requirement") from None
    if spec.seed:
        documents.check_name(spec.seed, [file.name for file in source.iterdir()], "file", path, "seed")
    if spec.truth and spec.truth.source == INGESTION and not {"aws", "postgres"}.intersection(spec.services):
        raise mistake(path, "truth.source", "ingestion needs the service `aws` or `postgres`")
    for name in spec.server.forbidden:
        documents.check_name(name, registry().entities, "entity type", path, "server.forbidden")
    if spec.outage and spec.outage == Outage(spec.outage.faults) and not spec.counts:
        raise mistake(path, "outage", "it has no golden, so it needs an assertion")
    for index, fault in enumerate(spec.outage.faults if spec.outage and spec.gms == "kafka" else ()):
        if fault not in (
            Fault(connection=kind, seconds=fault.seconds) for kind in ("refuse", "reset", "hang")
        ):
            raise mistake(
                path,
                f"outage.faults[{index}]",
                "a broker can only `refuse`, `reset` or `hang`, for some `seconds`",
            )
    if spec.refusal and not spec.silent:
        raise mistake(path, "refusal", "a plugin that does not load writes nothing, so it needs `silent`")
    if bool(spec.runs) == bool(spec.own):
        raise mistake(path, "runs", "a case needs either some `runs` or `own`")
    if spec.runs and spec.runs[0].steps:
        raise mistake(path, "runs[0].steps", "there is no earlier run to execute again")
