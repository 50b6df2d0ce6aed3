"""A started cell. Cases share it when they need the same start-up settings."""

import ssl
import tempfile
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex

import msgspec

from urnproof.checks.gaps import gap_lines
from urnproof.environments import database, virtualenv
from urnproof.environments.installer import Installer
from urnproof.environments.virtualenv import Environment
from urnproof.errors import InputErrorInCell, RunError
from urnproof.files import write_atomically
from urnproof.gms.live import LiveGms
from urnproof.gms.relay import Relay
from urnproof.gms.server import MockGms
from urnproof.processes import Processes
from urnproof.results.reach import Reach
from urnproof.runner import execution, measuring
from urnproof.runner.execution import Execution, Work
from urnproof.runner.forkserver import ForkServer
from urnproof.runner.options import Options
from urnproof.services.pool import Services
from urnproof.suite.cases import Case, Spec
from urnproof.suite.matrix import Cell, Mode
from urnproof.suite.secrets import Secrets


def _read_at_start(cell: Cell, mode: Mode, spec: Spec) -> dict[str, str]:
    late = () if _boots_emitter(cell, mode) else cell.spec.producer.read_after_fork
    return {name: value for name, value in spec.env.items() if not name.startswith(late)}


def _boots_emitter(cell: Cell, mode: Mode) -> bool:
    return mode == "real" and cell.spec.producer.real_process_loads_emitter


def kind(cell: Cell, mode: Mode, spec: Spec) -> Hashable:
    """The start-up settings of a case. Cases for which they are equal can share a session."""
    fixed: list[object] = [cell.name, mode, _read_at_start(cell, mode, spec)]
    if _boots_emitter(cell, mode):
        # After an outage the scheduler may still be sending, so nothing else runs under it.
        fixed += [
            spec.settings,
            execution.emitter_connections(spec),
            spec.gms,
            spec.tls,
            spec if spec.outage else None,
        ]
    return msgspec.json.encode(fixed, order="sorted")


def _mock_gms(spec: Spec, live: LiveGms | None) -> MockGms:
    tls = None
    if spec.tls:
        import trustme

        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    if spec.gms == "kafka":
        from urnproof.services.kafka import KafkaGms

        return KafkaGms(token=token_hex(16), tls=tls)
    return Relay(live, token_hex(16), tls) if live else MockGms(token=token_hex(16), tls=tls)


def _release(cell: Cell, environment: Environment) -> str:
    return f"{cell.distribution}=={environment.versions[cell.distribution or '']}"


@dataclass(frozen=True)
class Session:
    """A started cell.

    `gms` is set if the orchestrator was booted with its address. Otherwise each case gets a mock of its own.
    With a `live` server, that mock is a relay to it.
    """

    cell: Cell
    environment: Environment
    server: ForkServer
    gms: MockGms | None
    folder: Path
    reach: Reach | None = None
    live: LiveGms | None = None

    def log(self, case: Case) -> Path:
        return self.folder / case.name / "run.log"

    def snapshot_path(self, case: Case) -> Path:
        return self.folder / case.name / "snapshot.json"

    @property
    def emitter(self) -> str | None:
        return _release(self.cell, self.environment) if self.cell.distribution else None

    def perform(self, work: Work, log: Path) -> Execution:
        with nullcontext(self.gms) if self.gms else _mock_gms(work.spec, self.live) as gms:
            try:
                return execution.execute(self.server, self.cell, gms, work, log)
            finally:
                if isinstance(gms, Relay):
                    gms.end_case()

    def execute(self, case: Case, services: Services) -> Execution:
        """Run a case, keep what it sent, and raise if it can prove nothing."""
        spec = case.spec
        snapshot, requests = self.snapshot_path(case), self.folder / case.name / "requests.jsonl"
        snapshot.unlink(missing_ok=True)
        requests.unlink(missing_ok=True)
        with services.ports(spec.services) as ports:
            executed = self.perform(Work(case.source, spec, ports, traced=True), self.log(case))
        if self.reach and self.emitter:
            self.reach.add(
                self.emitter, self.cell.name, case.name, (note.reached for note in executed.journal)
            )
        write_atomically(snapshot, executed.snapshot.to_json())
        write_atomically(requests, msgspec.json.Encoder().encode_lines(executed.requests))
        if spec.own:
            require_pipelines(executed, case.source)
            if not executed.runs:
                raise RunError("\n".join(gap_lines(executed.coverage.gaps)))
        # A user's own lineage methods are expected to try.
        elif executed.refused:
            raise RunError(f"it tried to reach {executed.refused[0]}, which is not a server of this case")
        if self.emitter and not (spec.silent or executed.wrote):
            _require_attempt(spec, executed)
        return executed


def require_pipelines(executed: Execution, source: Path) -> None:
    if not (executed.runs or executed.failed or executed.coverage.tasks):
        raise InputErrorInCell(f"{source}: it defines no DAG or job")


def _require_attempt(spec: Spec, executed: Execution) -> None:
    """Raise unless an outage explains why the emitter wrote nothing, by having stopped it before its first
    write.
    """
    if not (spec.outage and spec.outage.faults):
        causes = gap_lines(executed.coverage.gaps) if spec.own else ()
        raise RunError(
            "\n".join(["the emitter loaded but wrote nothing, and the case expects writes", *causes])
        )
    stops_reads = any(fault.only != "writes" for fault in spec.outage.faults)
    if not (stops_reads and executed.dialled):
        raise RunError("the emitter never tried to write, so the outage proves nothing about it")


@contextmanager
def start(
    cell: Cell, mode: Mode, spec: Spec, options: Options, processes: Processes, sources: Sequence[Path]
) -> Iterator[Session]:
    """Install a cell if need be, and start it.

    `sources` hold all the pipelines that it will run, and are all that a container sees.
    """
    with _masked_into(options.setup_log(cell), spec.secrets) as log:
        yield from _start(cell, mode, spec, options, processes, sources, log)


def installed(cell: Cell, spec: Spec, options: Options, processes: Processes) -> Environment:
    """Install a cell if need be, without starting it."""
    with _masked_into(options.setup_log(cell), spec.secrets) as log, log.open("ab", buffering=0) as output:
        return virtualenv.prepare(
            cell, Installer(processes, output), options.say, options.python, options.image
        )


@contextmanager
def _masked_into(log: Path, secrets: Secrets) -> Iterator[Path]:
    """A scratch file for processes to write to. Only a masked copy reaches the log."""
    with tempfile.NamedTemporaryFile(prefix="urnproof-") as raw:
        try:
            yield Path(raw.name)
        except RunError as error:
            raise type(error)(secrets.mask(str(error))) from None
        finally:
            with log.open("a", encoding="utf-8") as kept:
                kept.write(secrets.mask(raw.read().decode(errors="replace")))


def _start(
    cell: Cell,
    mode: Mode,
    spec: Spec,
    options: Options,
    processes: Processes,
    sources: Sequence[Path],
    log: Path,
) -> Iterator[Session]:
    with log.open("ab", buffering=0) as output:
        installer = Installer(processes, output)
        environment = virtualenv.prepare(cell, installer, options.say, options.python, options.image)
        template = database.template(cell, environment, installer, options.say)
        env = _read_at_start(cell, mode, spec)
        if options.reach and cell.distribution:
            measured = measuring.sources(cell, environment)
            options.reach.expect(_release(cell, environment), measured)
            environment = measuring.with_coverage(cell, environment, installer)
            env |= measuring.variables(measured)
    options.status(f"{cell.name}: starting{' in real mode' if mode == 'real' else ''}")
    with ExitStack() as stack:
        gms = stack.enter_context(_mock_gms(spec, options.server)) if _boots_emitter(cell, mode) else None
        setup = {
            "mode": mode,
            "template": str(template),
            "distribution": cell.distribution,
            "api": cell.api,
            "ports": [*gms.ports.values()] if gms else [],
            "emitter": gms and execution.emitter_setup(cell, spec, gms),
        }
        server = ForkServer(cell, environment, setup, env, processes, log, sources)
        with closing(server):
            yield Session(cell, environment, server, gms, options.folder(cell), options.reach, options.server)
