"""Taking a plan through its cells, in parallel. What is done with each case is the caller's."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from urnproof.errors import InputError, RunError
from urnproof.files import write_atomically
from urnproof.report import terminal
from urnproof.report.results import Result, Verdict
from urnproof.run import environments, execution
from urnproof.run.environments import Environment
from urnproof.run.execution import Execution, Work
from urnproof.run.forkserver import ForkServer
from urnproof.run.installer import Installer
from urnproof.run.processes import Processes
from urnproof.suite.cases import Case
from urnproof.suite.matrix import Cell
from urnproof.suite.suite import Plan


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Options:
    """python: a ready environment for the one selected cell, as tox makes. say: takes lines of progress."""

    out: Path = Path("reports")
    jobs: int = field(default_factory=cores)
    python: Path | None = None
    say: Callable[[str], None] = lambda line: None

    def folder(self, cell: Cell) -> Path:
        return self.out / "cells" / cell.name

    def setup_log(self, cell: Cell) -> Path:
        return self.folder(cell) / "setup.log"


@dataclass(frozen=True)
class Session:
    """A cell that is ready to run things."""

    cell: Cell
    environment: Environment
    server: ForkServer
    folder: Path

    def log(self, case: Case) -> Path:
        return self.folder / case.name / "run.log"

    def snapshot_path(self, case: Case) -> Path:
        return self.folder / case.name / "snapshot.json"

    @property
    def emitter(self) -> str:
        return f"{self.cell.distribution}=={self.environment.versions[self.cell.distribution]}"

    def execute(self, case: Case) -> Execution:
        """Run a case, keep what it sent, and raise unless it ran as `case.yaml` says."""
        snapshot, requests = self.snapshot_path(case), self.folder / case.name / "requests.jsonl"
        snapshot.unlink(missing_ok=True)
        requests.unlink(missing_ok=True)
        executed = execution.execute(self.server, self.cell, Work.of(case), self.log(case))
        write_atomically(snapshot, executed.snapshot.to_json())
        write_atomically(requests, msgspec.json.Encoder().encode_lines(executed.requests))
        execution.check(case, executed)
        return executed


@contextmanager
def session(cell: Cell, env: Mapping[str, str], options: Options, processes: Processes) -> Iterator[Session]:
    log = options.setup_log(cell)
    with log.open("ab", buffering=0) as output:
        environment = environments.prepare(cell, Installer(processes, output), options.say, options.python)
    options.say(f"{cell.name}: starting")
    with closing(ForkServer(cell, environment, env, processes, log)) as server:
        yield Session(cell, environment, server, options.folder(cell))


Judge = Callable[[Session, Case], Result]


def run(plan: Plan, judge: Judge, options: Options, rerun: Callable[[Cell, Case], str]) -> list[Result]:
    """One result for each cell and case, in the plan's order. An interruption stops every process."""
    if options.python and len(plan) != 1:
        raise InputError(f"--python is the environment of one cell, and {len(plan)} are selected")
    # Variables can be read at import, so cases share a warm process only if they have the same.
    groups: dict[tuple[int, frozenset[tuple[str, str]]], list[Case]] = defaultdict(list)
    for index, (cell, cases) in enumerate(plan):
        write_atomically(options.setup_log(cell), b"")
        for case in cases:
            groups[index, frozenset(case.spec.env.items())].append(case)
    results: dict[tuple[str, str], Result] = {}
    total, slots, telling = (
        sum(map(len, groups.values())),
        threading.Semaphore(options.jobs),
        threading.Lock(),
    )

    def finish(cell: Cell, case: Case, result: Result, log: Path, started: float) -> None:
        result = msgspec.structs.replace(
            result,
            seconds=round(time.monotonic() - started, 3),
            log=str(log),
            next=[] if result.passed else [rerun(cell, case), *result.next],
        )
        with telling:
            results[cell.name, case.name] = result
            options.say(terminal.progress(result, len(results), total))

    def run_case(ready: Session, case: Case) -> None:
        with slots:
            started = time.monotonic()
            try:
                result = judge(ready, case)
            except (RunError, InputError) as error:
                result = _error(ready.cell, case, error)
        finish(ready.cell, case, result, ready.log(case), started)

    def run_group(cell: Cell, cases: list[Case]) -> None:
        started = time.monotonic()
        with ExitStack() as stack:
            try:
                with slots:
                    ready = stack.enter_context(session(cell, cases[0].spec.env, options, processes))
            except RunError as error:
                for case in cases:
                    finish(cell, case, _error(cell, case, error), options.setup_log(cell), started)
                return
            with ThreadPoolExecutor(options.jobs) as pool:
                list(pool.map(lambda case: run_case(ready, case), cases))

    # The processes are left first, which releases every thread that the pool then waits for.
    with ThreadPoolExecutor(options.jobs) as cells, Processes() as processes:
        list(cells.map(lambda group: run_group(plan[group[0][0]][0], group[1]), groups.items()))
    return [results[cell.name, case.name] for cell, cases in plan for case in cases]


def _error(cell: Cell, case: Case, error: Exception) -> Result:
    return Result(cell.name, case.name, Verdict.ERROR, 0, reason=str(error))
