"""The main job: run each case and hold it to its golden."""

import shlex
import time
from dataclasses import dataclass

from urnproof.compare.diff import Diff, diff
from urnproof.compare.findings import Finding, Place, count
from urnproof.compare.graph import Level
from urnproof.errors import InputError
from urnproof.report import results
from urnproof.report.results import Known, Result, Results, Verdict
from urnproof.run import replacement, runner
from urnproof.run.execution import Execution
from urnproof.run.processes import Processes
from urnproof.run.runner import Options, Session
from urnproof.suite import divergences
from urnproof.suite.cases import Case
from urnproof.suite.matrix import OFFICIAL, Cell
from urnproof.suite.suite import Plan, Selection, Suite


def command(suite: Suite, verb: str, cell: str, case: Case, *more: str) -> str:
    where = ["--suite", str(suite.named)] if suite.named else []
    return shlex.join(["urnproof", verb, *where, "--cell", cell, "--case", case.name, *more])


@dataclass(frozen=True)
class Check:
    """level: overrides each emitter's own. emitter: a wheel, folder or requirement to run instead."""

    suite: Suite
    level: Level | None = None
    emitter: str | None = None

    def run(self, plan: Plan, options: Options) -> Results:
        started = time.monotonic()
        # A run that is cut short must not leave an earlier run's verdicts to be read as its own.
        if options.out.is_dir():
            (options.out / results.FILE).unlink(missing_ok=True)
        problems = self.suite.leftovers()
        found = runner.run(plan, lambda session, case: self.judge(session, case)[0], options, self.rerun)
        outcome = Results(results=found, problems=problems, seconds=round(time.monotonic() - started, 3))
        outcome.write(options.out)
        return outcome

    def plan(self, selection: Selection) -> Plan:
        """With the user's emitter, the cells of a stack become one."""
        plan = self.suite.plan(selection)
        if not self.emitter:
            return plan
        with Processes() as processes:
            wanted = replacement.requirement(self.emitter, processes)
        by_stack: dict[str, tuple[Cell, list[Case]]] = {}
        for cell, cases in plan:
            by_stack.setdefault(
                cell.stack_name, (replacement.replace(self.suite.matrix, cell, wanted), cases)
            )
        return list(by_stack.values())

    def rerun(self, cell: Cell, case: Case) -> str:
        more = ["--emitter", self.emitter] if self.emitter else []
        more += ["--level", self.level.value] if self.level else []
        return command(self.suite, "run", cell.lock.stem, case, *more)

    def judge(self, session: Session, case: Case) -> tuple[Result, Diff | None]:
        cell = session.cell
        executed = session.execute(case)
        level = self.level or (Level.ASPECTS if cell.emitter == OFFICIAL else Level.GRAPH)
        facts = {
            "cell": cell.name,
            "case": case.name,
            "seconds": 0,
            "emitter": session.emitter,
            "level": level.value,
            "snapshot": str(session.snapshot_path(case)),
        }

        def result(verdict: Verdict, **more: object) -> Result:
            return Result(verdict=verdict, **facts, **more)  # type: ignore[arg-type]

        if case.spec.silent:
            noise = _noise(executed)
            return result(Verdict.DIFFERS if noise else Verdict.MATCH, findings=noise), None
        golden = self.suite.goldens.find(case.name, cell.stack_name)
        record = command(self.suite, "record", f"{cell.stack_name}-{OFFICIAL}", case)
        if golden is None:
            return result(
                Verdict.ERROR, reason=f"there is no golden for {cell.stack_name}", next=[record]
            ), None
        facts["golden"] = str(golden.path)
        listed = divergences.select(self.suite.divergences(cell.emitter), cell.stack_name, case.name)
        try:
            compared = diff(golden.snapshot(), executed.snapshot, level, listed)
        except InputError as error:
            return result(Verdict.ERROR, reason=str(error), next=[record]), None
        edited = "the golden has been edited since it was recorded" if golden.edited else None
        if compared.findings:
            propose = command(self.suite, "record", cell.lock.stem, case, "--divergences")
            propose += f" --emitter {shlex.quote(self.emitter)}" if self.emitter else ""
            only_losses = all(finding.kind == "loss" for finding in compared.findings)
            moved = edited or (cell.emitter == OFFICIAL and not self.emitter and not only_losses)
            hint = f"{record if moved else propose}   # if the difference is right"
            return result(Verdict.DIFFERS, reason=edited, findings=compared.findings, next=[hint]), compared
        if edited:
            return result(Verdict.ERROR, reason=edited, next=[record]), compared
        known = list(dict.fromkeys(Known(each.cause, each.reason) for each in listed))
        return result(Verdict.KNOWN if known else Verdict.MATCH, known=known), compared


def _noise(executed: Execution) -> list[Finding]:
    writes = [Place(each.target, "", "", None, each.body) for each in executed.requests if each.write]
    return (
        [Finding("entity", f"{count(len(writes), 'write')} where the case expects none", writes)]
        if writes
        else []
    )
