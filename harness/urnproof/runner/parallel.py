"""Starts the cells of a plan and runs their cases in parallel.

The caller says what is done with each case.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path

import msgspec

from urnproof.checks.verdict import Verdict
from urnproof.errors import InputError, InputErrorInCell, RunError, Unavailable
from urnproof.files import write_atomically
from urnproof.processes import Processes
from urnproof.results.model import Result
from urnproof.runner import session
from urnproof.runner.options import Options
from urnproof.runner.session import Session
from urnproof.services.pool import Services
from urnproof.suite.cases import source_folders
from urnproof.suite.suite import Pair, Plan, Suite

Judge = Callable[[Session, Services, Pair], Result]

# Sessions open at once, for each job. Outage cases spend most of their time waiting.
_SESSIONS_PER_JOB = 3
_MAX_WAITING_CASES = 16


def run(
    suite: Suite, plan: Plan, judge: Judge, options: Options, rerun: Callable[[Pair], str]
) -> list[Result]:
    """One result for each pair, in the plan's order. An interruption stops every process."""
    cells = {pair.cell.name: pair.cell for pair in plan}
    if options.python and len(cells) != 1:
        raise InputError(f"--python is the environment of one cell, and {len(cells)} are selected")
    for cell in cells.values():
        write_atomically(options.setup_log(cell), b"")
    groups: dict[Hashable, Plan] = defaultdict(list)
    for pair in plan:
        groups[session.kind(pair.cell, pair.mode, pair.case.spec)].append(pair)
    processes = Processes()
    services = Services(suite, processes, options.out / "services.log", options.say, options.status)
    runner = _Runner(len(plan), judge, options, rerun, processes, services)
    with processes, services, ThreadPoolExecutor(options.jobs * _SESSIONS_PER_JOB) as pool:
        try:
            for name in sorted({name for pair in plan for name in pair.case.spec.services}):
                pool.submit(services.start_early, name)
            # The daemon takes longest, and should not be left running alone at the end.
            list(pool.map(runner.run_group, sorted(groups.values(), key=_slow_first)))
        except BaseException:
            # That releases every thread, which the pool then waits for.
            processes.cancel()
            raise
    return [runner.results[pair.cell.name, pair.case.name] for pair in plan]


def _slow_first(pairs: Plan) -> int:
    return -len(pairs) if pairs[0].mode == "real" and pairs[0].cell.spec.producer.is_slow_in_real_mode else 0


class _Runner:
    def __init__(
        self,
        total: int,
        judge: Judge,
        options: Options,
        rerun: Callable[[Pair], str],
        processes: Processes,
        services: Services,
    ) -> None:
        self.results: dict[tuple[str, str], Result] = {}
        self._total, self._judge, self._options, self._rerun = total, judge, options, rerun
        self._processes, self._services = processes, services
        self._slots, self._telling = threading.Semaphore(options.jobs), threading.Lock()

    def run_group(self, pairs: Plan) -> None:
        first = pairs[0]
        sources = [
            folder
            for pair in pairs
            for folder in (source_folders(pair.case.spec) if pair.case.spec.own else [pair.case.source])
        ]
        # A real orchestrator polls all the time, so it keeps one slot for as long as it is up.
        with self._slots if first.mode == "real" else nullcontext(), ExitStack() as stack:
            started = time.monotonic()
            try:
                with self._slots if first.mode == "fast" else nullcontext():
                    starting = session.start(
                        first.cell,
                        first.mode,
                        first.case.spec,
                        self._options,
                        self._processes,
                        sources,
                    )
                    ready = stack.enter_context(starting)
            except (RunError, InputError) as error:
                for pair in pairs:
                    self._finish(pair, _failed(pair, error), self._options.setup_log(pair.cell), started)
                return
            # A real orchestrator has one database and one folder of code, so it takes one case at a time.
            waiting = min(sum(bool(pair.case.spec.outage) for pair in pairs), _MAX_WAITING_CASES)
            with ThreadPoolExecutor(1 if first.mode == "real" else self._options.jobs + waiting) as pool:
                outages_first = sorted(pairs, key=lambda pair: not pair.case.spec.outage)
                list(pool.map(lambda pair: self._run_case(ready, pair), outages_first))

    def _slot(self, pair: Pair) -> AbstractContextManager[object]:
        return nullcontext() if pair.case.spec.outage or pair.mode == "real" else self._slots

    def _run_case(self, ready: Session, pair: Pair) -> None:
        with self._slot(pair):
            started = time.monotonic()
            try:
                result = self._judge(ready, self._services, pair)
            except InputErrorInCell:
                raise
            except (RunError, InputError) as error:
                result = _failed(pair, error)
        self._finish(pair, result, ready.log(pair.case), started)

    def _finish(self, pair: Pair, result: Result, log: Path, started: float) -> None:
        result = msgspec.structs.replace(
            result,
            seconds=round(time.monotonic() - started, 3),
            mode=pair.mode,
            note=pair.cell.spec.note,
            stack=pair.cell.stack,
            advisory=pair.cell.spec.latest,
            command=self._rerun(pair),
            log=str(log) if log.exists() else None,
            next=[] if result.passed else [self._rerun(pair), *result.next],
        )
        with self._telling:
            self.results[pair.cell.name, pair.case.name] = result
            self._options.finished(result, len(self.results), self._total)


def _failed(pair: Pair, error: Exception) -> Result:
    verdict = Verdict.SKIPPED if isinstance(error, Unavailable) else Verdict.ERROR
    return Result(pair.cell.name, pair.case.name, verdict, 0, reason=pair.case.spec.secrets.mask(str(error)))
