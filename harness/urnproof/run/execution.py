"""One execution: DAGs or jobs in a fork, against a mock GMS of their own."""

import secrets
import tempfile
import uuid
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from urnproof.errors import RunError
from urnproof.gms.server import MockGms, Request
from urnproof.metadata.snapshot import Snapshot
from urnproof.run import services
from urnproof.run.forkserver import ForkServer
from urnproof.suite.cases import Case, Run
from urnproof.suite.matrix import Cell, Setting


class Ended(msgspec.Struct, frozen=True):
    pipeline: str
    ends: str
    tasks: dict[str, str]


class _Outcome(msgspec.Struct):
    refused: list[str]
    runs: list[Ended] = []
    error: str | None = None


@dataclass(frozen=True)
class Work:
    """What to run. With no `runs`, every pipeline in `source` runs once."""

    source: Path
    deadline: float
    runs: list[Run] | None = None
    execute: bool = True
    settings: dict[str, Setting] = field(default_factory=dict)
    connections: dict[str, dict[str, Any]] = field(default_factory=dict)
    services: tuple[str, ...] = ()
    seed: Path | None = None

    @classmethod
    def of(cls, case: Case) -> "Work":
        spec = case.spec
        seed = case.folder / spec.seed if spec.seed else None
        return cls(
            case.folder,
            spec.deadline,
            spec.runs,
            True,
            spec.settings,
            spec.connections,
            tuple(spec.services),
            seed,
        )


@dataclass(frozen=True)
class Execution:
    """`refused` are the addresses that the cell tried to dial and was not let."""

    snapshot: Snapshot
    runs: list[Ended]
    requests: list[Request]
    refused: list[str]

    @property
    def wrote(self) -> bool:
        return any(request.write for request in self.requests)


def execute(server: ForkServer, cell: Cell, work: Work, log: Path) -> Execution:
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_bytes(b"")
    source = work.source.resolve()
    with ExitStack() as stack:
        scratch = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="urnproof-", ignore_cleanup_errors=True)
        )
        folder = Path(scratch).resolve()
        gms = stack.enter_context(MockGms(token=secrets.token_hex(16)))
        if work.seed:
            gms.seed(work.seed)
        started = [stack.enter_context(services.start(name)) for name in work.services]
        job = {
            "id": uuid.uuid4().hex,
            "work": str(folder),
            "outcome": str(folder / "outcome.json"),
            "log": str(log.absolute()),
            "deadline": work.deadline,
            "source": str(source),
            "runs": None if work.runs is None else [msgspec.structs.asdict(run) for run in work.runs],
            "execute": work.execute,
            "gms": gms.url,
            "token": gms.token,
            "ports": [gms.port, *(service.port for service in started)],
            "env": {name: value for service in started for name, value in service.env.items()},
            "settings": cell.api.settings | work.settings,
            "connections": work.connections,
        }
        server.run(job)
        if not (folder / "outcome.json").exists():
            raise RunError("its process exited before the run had ended")
        outcome = msgspec.json.decode((folder / "outcome.json").read_bytes(), type=_Outcome)
    if gms.unknown_routes:
        raise RunError(f"the emitter called what the mock GMS does not implement: {gms.unknown_routes[0]}")
    if outcome.error:
        raise RunError(outcome.error)
    paths = {
        str(folder): "/urnproof/work",
        str(source if source.is_dir() else source.parent): "/urnproof/source",
    }
    return Execution(_relocated(gms.snapshot(), paths), outcome.runs, gms.requests, outcome.refused)


def _relocated(snapshot: Snapshot, paths: dict[str, str]) -> Snapshot:
    """Give our own two folders fixed names in custom properties, such as `fileloc`. URNs are left alone."""

    def fixed(text: str) -> str:
        for actual, name in paths.items():
            text = text.replace(f"{actual}/", f"{name}/")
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
    return Snapshot(entities, snapshot.losses)


def check(case: Case, execution: Execution) -> None:
    """Raise unless the execution is one that a comparison could prove something about."""
    if execution.refused:
        raise RunError(f"it tried to reach {execution.refused[0]}, which is no server of this case")
    for expected, ended in zip(case.spec.runs, execution.runs, strict=True):
        for name in sorted(expected.tasks.keys() | ended.tasks.keys()):
            wanted, state = expected.tasks.get(name), ended.tasks.get(name)
            if wanted != state:
                raise RunError(
                    f"the task {ended.pipeline}.{name} {f'ended as {state}' if state else 'does not exist'}, "
                    f"and case.yaml {f'expects {wanted}' if wanted else 'does not list it'}"
                )
        if expected.ends != ended.ends:
            raise RunError(f"{ended.pipeline} ended as {ended.ends}, and case.yaml expects {expected.ends}")
    if not (case.spec.silent or execution.wrote):
        raise RunError("the emitter loaded but wrote nothing, and the case expects writes")
