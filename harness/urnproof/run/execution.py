"""One execution: DAGs or jobs in a fork, against a mock GMS that holds nothing else."""

import re
import string
import tempfile
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from urnproof.errors import RunError
from urnproof.gms.server import REMOVED, MockGms, Request
from urnproof.metadata.snapshot import Snapshot
from urnproof.run import phases
from urnproof.run.forkserver import ForkServer
from urnproof.suite import world
from urnproof.suite.cases import Spec
from urnproof.suite.matrix import Cell

# A case plants this in passwords, extras and variables. It is taken out of all that is kept.
PLANTED = re.compile(r"planted-secret(?:-\w+)?")
_A_DAY = 86_400


class Ended(msgspec.Struct, frozen=True):
    """`tries` has only the tasks that were tried more than once."""

    pipeline: str
    ends: str
    tasks: dict[str, str]
    tries: dict[str, int] = {}
    file: str = ""


class Unchecked(msgspec.Struct, frozen=True):
    """A task of the user's own whose lineage may be more than was captured, or is `wholly` unknown."""

    pipeline: str
    task: str
    why: str
    wholly: bool


class Note(msgspec.Struct, frozen=True):
    """A line of the driver's journal."""

    refused: str | None = None
    count: str | None = None
    violation: str | None = None
    held: str | None = None
    seconds: float = 0
    threads: int = 0


class _Outcome(msgspec.Struct):
    journal: list[Note]
    paths: dict[str, str] = {}
    runs: list[Ended] = []
    failed: dict[str, str] = {}
    unchecked: list[Unchecked] = []
    error: str | None = None


@dataclass(frozen=True)
class Work:
    """What to run. Of a user's own pipelines, `workers` run at once, and `only` these if any are named."""

    source: Path
    spec: Spec
    ports: Mapping[str, int]
    workers: int = 1
    only: Sequence[str] = ()


@dataclass(frozen=True)
class Execution:
    """`states` are what the GMS held before each run. `failed` are files and pipelines that could not run."""

    snapshot: Snapshot
    states: list[Snapshot]
    runs: list[Ended]
    requests: list[Request]
    journal: list[Note]
    failed: dict[str, str]
    unchecked: list[Unchecked]

    @property
    def wrote(self) -> bool:
        return any(request.write for request in self.requests)

    @property
    def refused(self) -> list[str]:
        """The addresses that the cell tried to dial and was not let."""
        return list(dict.fromkeys(note.refused for note in self.journal if note.refused))


def emitter_setup(cell: Cell, spec: Spec, gms: MockGms) -> dict[str, Any]:
    """All that an emitter reads when it loads."""
    return {
        "url": gms.url,
        "token": gms.token,
        "where": spec.gms,
        "patient": not spec.outage,
        "settings": ({} if spec.outage else cell.api.raised_limits) | spec.settings,
    }


def execute(server: ForkServer, cell: Cell, gms: MockGms, work: Work, log: Path) -> Execution:
    spec = work.spec
    states: list[Snapshot] = []
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_bytes(b"")
    gms.reset()
    if spec.seed:
        gms.seed(work.source / spec.seed)

    def reached(phase: str) -> None:
        if phase == "end":
            gms.heal()
            return
        # The last state is taken below, when all has been sent.
        if len(states) < max(len(spec.each_run), 1):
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
        written = folder.with_suffix(".output") if server.contained else log.absolute()
        ports = {f"{name}_port": port for name, port in work.ports.items()}
        connections = string.Template(msgspec.json.encode(spec.connections).decode()).safe_substitute(ports)
        job = {
            "id": uuid.uuid4().hex,
            "work": str(folder),
            "outcome": str(folder / "outcome.json"),
            "log": str(written),
            # That of a user's own DAGs holds for each of them.
            "deadline": _A_DAY if spec.own and spec.orchestrator == "airflow" else spec.deadline,
            "own": spec.own
            and {
                **msgspec.structs.asdict(spec.own),
                "deadline": spec.deadline,
                "workers": work.workers,
                "only": work.only,
            },
            "hosts": list(map(world.address, spec.own.allow_hosts if spec.own else ())),
            "source": str(work.source.resolve()),
            "runs": [msgspec.structs.asdict(run) for run in spec.each_run],
            "emitter": emitter_setup(cell, spec, gms),
            "phase_port": phase_port,
            "ports": [gms.port, phase_port, *ports.values()],
            "env": spec.env,
            "connections": msgspec.json.decode(connections),
            "variables": spec.variables,
            "location": spec.location,
            "cold_sensor": spec.cold_sensor,
        }
        try:
            server.run(job)
        finally:
            if written.is_file() and not written.is_symlink():
                log.write_text(PLANTED.sub(REMOVED, written.read_text(errors="replace")))
        if not (folder / "outcome.json").exists():
            raise RunError("its process exited before the run had ended")
        outcome = msgspec.json.decode((folder / "outcome.json").read_bytes(), type=_Outcome)
    if gms.unknown_routes:
        raise RunError(f"the emitter called what the mock GMS does not implement: {gms.unknown_routes[0]}")
    if outcome.error:
        raise RunError(PLANTED.sub(REMOVED, outcome.error))
    *states, snapshot = (_kept(each, outcome.paths, gms.token or "") for each in [*states, gms.snapshot()])
    requests = [
        msgspec.structs.replace(
            each, target=PLANTED.sub(REMOVED, each.target), body=PLANTED.sub(REMOVED, each.body)
        )
        for each in gms.requests
    ]
    return Execution(
        snapshot, states, outcome.runs, requests, outcome.journal, outcome.failed, outcome.unchecked
    )


def _kept(snapshot: Snapshot, paths: dict[str, str], token: str) -> Snapshot:
    """Remove secrets, and in custom properties put the driver's fixed names for our own folders."""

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
        urn: {name: aspect(held) for name, held in each.items()} for urn, each in snapshot.entities.items()
    }
    text = msgspec.json.encode(Snapshot(entities, snapshot.losses)).decode()
    return msgspec.json.decode(PLANTED.sub(REMOVED, text).replace(token, REMOVED), type=Snapshot)
