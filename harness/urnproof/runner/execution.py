"""Executes one case: runs its DAGs or jobs in a fork, against a mock GMS of its own."""

import dataclasses
import string
import tempfile
import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from urnproof.checks import invariants
from urnproof.checks.attribution import Attribution, Defined, Doubt
from urnproof.checks.coverage import Coverage, Unread
from urnproof.checks.invariants import Violation
from urnproof.errors import InputErrorInCell, RunError, nearest
from urnproof.gms.server import REMOVED, MockGms, Request
from urnproof.metadata.snapshot import Snapshot
from urnproof.runner import phases
from urnproof.runner.forkserver import ForkServer
from urnproof.runner.task_notes import TaskNote
from urnproof.suite import connections
from urnproof.suite.cases import LoadedPipelines, Spec
from urnproof.suite.matrix import Cell
from urnproof.suite.secrets import LEAKED, Secrets, masked

_A_DAY = 86_400


class Ended(msgspec.Struct, frozen=True):
    """How one run of a pipeline ended. `tries` has only the tasks that were tried more than once."""

    pipeline: str
    ends: str
    tasks: dict[str, str]
    tries: dict[str, int] = {}
    file: str = ""


class Note(msgspec.Struct, frozen=True):
    """A line of the driver's journal."""

    refused: str | None = None
    count: str | None = None
    violation: str | None = None
    held: str | None = None
    seconds: float = 0
    threads: int = 0
    doubt: Doubt | None = None
    of_task: TaskNote | None = None
    dialled: int | None = None
    read: str | None = None
    shared: bool = False
    untraced: str | None = None
    reached: dict[str, list[int]] = {}


class _Outcome(msgspec.Struct):
    journal: list[Note]
    paths: dict[str, str] = {}
    runs: list[Ended] = []
    failed: dict[str, str] = {}
    tasks: list[Defined] = []
    settings: list[str] = []
    reused: list[str] = []
    unknown_setting: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class Work:
    """What to execute.

    For a user's own pipelines, `workers` of them run at once, `only` narrows them by name, and with `traced`
    the journal names each file that they read. Those in `reused` are not run if they are still in that file.
    """

    source: Path
    spec: Spec
    ports: Mapping[str, int]
    workers: int = 1
    only: Sequence[str] = ()
    traced: bool = False
    reused: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Execution:
    """Everything that was observed while a case ran.

    `states` are what the GMS held before each run. `failed` are the files that could not be loaded.
    `instance` is the platform instance that was set, and `settings` are the names of all that the emitter
    reads. `dialled` is whether anything tried to connect to the GMS. `healthy` is what the same case stores
    with no fault. `reused` are the pipelines that were not run for `Work.reused`.
    """

    snapshot: Snapshot
    states: list[Snapshot]
    runs: list[Ended]
    requests: list[Request]
    journal: list[Note]
    failed: dict[str, str]
    tasks: Sequence[Defined]
    instance: object = None
    settings: Sequence[str] = ()
    wrong_clocks: Sequence[Violation] = ()
    dialled: bool = False
    started: float = 0
    healthy: Snapshot | None = None
    reused: Sequence[str] = ()

    @cached_property
    def attribution(self) -> Attribution:
        silent = {note.key for note in self.task_notes if note.gives_none}
        tasks = [
            msgspec.structs.replace(task, declares=False) if (task.pipeline, task.task) in silent else task
            for task in self.tasks
        ]
        return Attribution(self.snapshot, tasks, self.instance)

    @cached_property
    def task_notes(self) -> list[TaskNote]:
        return [note.of_task for note in self.journal if note.of_task]

    @cached_property
    def coverage(self) -> Coverage:
        doubts = [note.doubt for note in self.journal if note.doubt]
        # A request that the GMS could not even read leaves no loss that would name its task.
        refused = next((sent for sent in self.requests if sent.write and sent.status in (400, 413)), None)
        if refused and not any(loss.kind == "rejected" for loss in self.snapshot.losses):
            doubts.append(Doubt("", "", f"a GMS answers a write with {refused.status}", "lost"))
        unread = [Unread(name, why) for name, why in sorted(self.failed.items())]
        return Coverage(sorted(self.attribution.tasks(doubts), key=lambda task: task.key), unread)

    @cached_property
    def leaks(self) -> list[str]:
        """The aspects in which a secret was sent, whether or not a later write replaced it."""

        def has_secret(text: str) -> bool:
            return LEAKED in text or REMOVED in text

        found = []
        for sent in (sent for sent in self.requests if has_secret(sent.body) or has_secret(sent.target)):
            found += [name for name, text in sent.aspects() if has_secret(text)] or [sent.target]
        return list(dict.fromkeys(found))

    @property
    def wrote(self) -> bool:
        return any(request.write for request in self.requests)

    @property
    def refused(self) -> list[str]:
        """The addresses that the cell tried to connect to and was refused."""
        return list(dict.fromkeys(note.refused for note in self.journal if note.refused))


def emitter_connections(spec: Spec) -> dict[str, dict[str, Any]]:
    """The connections of a reference case that its `conn_id` names. They are the emitter's, not a task's."""
    named = [] if spec.own else str(spec.settings.get("conn_id", "")).replace(",", " ").split()
    return {name: spec.connections[name] for name in named if name in spec.connections}


def emitter_setup(cell: Cell, spec: Spec, gms: MockGms) -> dict[str, Any]:
    """The address, token and settings that an emitter reads when it loads."""
    address = _gms_address(spec, gms)
    return {
        "url": gms.url,
        "token": gms.token,
        "where": spec.gms,
        "kafka": getattr(gms, "kafka", None),
        "patient": not spec.outage,
        "settings": _filled(({} if spec.outage else cell.api.raised_limits) | spec.settings, address),
        "connections": _filled(emitter_connections(spec), address),
    }


def _gms_address(spec: Spec, gms: MockGms) -> dict[str, object]:
    return {} if spec.own else {"gms_token": gms.token, **_placeholders(gms.ports)}


def _placeholders(ports: Mapping[str, int]) -> dict[str, object]:
    return {f"{name}_port": port for name, port in ports.items()}


def _filled(content: Any, values: Mapping[str, object]) -> Any:
    """A copy with each `${name}` replaced."""
    if not values:
        return content
    return msgspec.json.decode(string.Template(msgspec.json.encode(content).decode()).safe_substitute(values))


def execute(server: ForkServer, cell: Cell, gms: MockGms, work: Work, log: Path) -> Execution:
    spec = work.spec
    states: list[Snapshot] = []
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_bytes(b"")
    gms.reset(spec.server)
    if spec.seed:
        gms.seed(work.source / spec.seed)
    seeded, started, secrets = gms.clocks(), time.time(), spec.secrets

    def reached(phase: str) -> None:
        if phase == "end":
            gms.heal()
            return
        # The last state is taken below, when all has been sent.
        if len(states) < max(len(spec.all_runs), 1):
            states.append(gms.snapshot())
        for fault in spec.outage.faults if spec.outage and phase == "begin" else ():
            gms.inject(fault)

    with (
        tempfile.TemporaryDirectory(
            prefix="urnproof-", dir=server.scratch, ignore_cleanup_errors=True
        ) as scratch,
        phases.listen(reached) as phase_port,
    ):
        folder = Path(scratch).resolve()
        # Only a masked copy reaches the log.
        written = folder.with_suffix(".output")
        emitters_own = emitter_connections(spec)
        for_tasks = {name: held for name, held in spec.connections.items() if name not in emitters_own}
        job = {
            "id": uuid.uuid4().hex,
            "work": str(folder),
            "outcome": str(folder / "outcome.json"),
            "log": str(written),
            "deadline": _A_DAY if spec.own and spec.producer.has_deadline_per_pipeline else spec.deadline,
            "own": _own_job(work),
            "hosts": list(map(connections.allowed_host, spec.own.allow_hosts if spec.own else ())),
            "source": str(work.source.resolve()),
            "runs": [msgspec.structs.asdict(run) for run in spec.all_runs],
            "emitter": emitter_setup(cell, spec, gms),
            "phase_port": phase_port,
            "ports": [*gms.ports.values(), phase_port, *work.ports.values()],
            "env": spec.env,
            "connections": _filled(for_tasks, _placeholders(work.ports) | _gms_address(spec, gms)),
            "variables": spec.variables,
            "location": spec.location,
            "refusal": spec.refusal,
            "cold_sensor": spec.cold_sensor,
        }
        try:
            server.run(job)
        finally:
            if written.is_file() and not written.is_symlink():
                log.write_text(secrets.mask(written.read_text(errors="replace")))
        if not (folder / "outcome.json").exists():
            raise RunError("its process exited before the run had ended")
        outcome = _read_outcome((folder / "outcome.json").read_text(), secrets)
    ended = time.time()
    states.append(gms.snapshot())
    gms.check()
    if outcome.error:
        raise RunError(secrets.mask(outcome.error))
    if outcome.unknown_setting:
        raise unknown_setting(outcome.unknown_setting, outcome.settings, f"the plugin of {cell.selector}")
    *states, snapshot = (
        secrets.mask_snapshot(_with_fixed_paths(state, outcome.paths), *filter(None, [gms.token]))
        for state in states
    )
    mask = secrets.masker("\n".join(sent.target + sent.body for sent in gms.requests), LEAKED)
    clocks = [clock._replace(urn=mask(clock.urn)) for clock in gms.clocks() - seeded]
    return Execution(
        snapshot,
        states,
        outcome.runs,
        [
            msgspec.structs.replace(sent, target=mask(sent.target), body=mask(sent.body))
            for sent in gms.requests
        ],
        outcome.journal,
        outcome.failed,
        outcome.tasks,
        spec.settings.get("platform_instance"),
        outcome.settings,
        list(invariants.clocks_are_true(clocks, started, ended)),
        gms.was_tried or any(note.dialled == gms.port for note in outcome.journal),
        started,
        reused=outcome.reused,
    )


def unknown_setting(name: str, valid: Sequence[str], plugin: str) -> InputErrorInCell:
    return InputErrorInCell(f"unknown setting '{name}': it is not read by {plugin}. {nearest(name, valid)}")


def _own_job(work: Work) -> dict[str, Any] | None:
    spec, own = work.spec, work.spec.own
    if not isinstance(own, LoadedPipelines):
        return None
    return {
        "python_path": own.python_path,
        "execute": own.execute,
        "for_hooks": own.for_hooks,
        "reachable": sorted(spec.connections.keys() - own.for_hooks.keys()),
        "plugins": own.plugins,
        "rules": [
            {"operator": rule.operator, "tasks": rule.tasks, "keys": rule.keys} for rule in own.listed_rules
        ],
        "must_read": sorted(spec.settings.keys() - spec.producer.tolerated_settings),
        "deadline": spec.deadline,
        "workers": work.workers,
        "only": work.only,
        "traced": work.traced,
        "reused": work.reused,
    }


def _read_outcome(text: str, secrets: Secrets) -> _Outcome:
    """Read the driver's report.

    Names are masked as in the snapshot, so that each task can still be found there.
    """
    plain = msgspec.json.decode(text)
    whole, mask = msgspec.convert(plain, _Outcome), secrets.masker(text, LEAKED)
    whole.failed = {mask(name): secrets.mask(why) for name, why in whole.failed.items()}
    whole.runs = [
        msgspec.structs.replace(
            run, pipeline=mask(run.pipeline), tasks={mask(name): state for name, state in run.tasks.items()}
        )
        for run in whole.runs
    ]
    whole.tasks = msgspec.convert(masked(plain.get("tasks", []), mask), list[Defined])
    for at, note in enumerate(whole.journal):
        if doubt := note.doubt:
            names = {
                "pipeline": mask(doubt.pipeline),
                "task": mask(doubt.task),
                "why": secrets.mask(doubt.why),
            }
            whole.journal[at] = Note(doubt=msgspec.structs.replace(doubt, **names))
        elif note.of_task:
            whole.journal[at] = msgspec.convert(masked(plain["journal"][at], mask), Note)
        elif note.refused:
            whole.journal[at] = Note(refused=secrets.mask(note.refused))
    return whole


def _with_fixed_paths(snapshot: Snapshot, paths: dict[str, str]) -> Snapshot:
    """Replace the paths of scratch folders in custom properties with fixed names, so that they are the same
    in every run.
    """

    def fixed(text: str) -> str:
        for actual, name in paths.items():
            text = text.replace(actual, name)
        return text

    def aspect(held: Any) -> Any:
        if not isinstance(held, dict) or not held.get("customProperties"):
            return held
        return {
            **held,
            "customProperties": {key: fixed(text) for key, text in held["customProperties"].items()},
        }

    entities = {
        urn: {name: aspect(held) for name, held in aspects.items()}
        for urn, aspects in snapshot.entities.items()
    }
    return dataclasses.replace(snapshot, entities=entities)
