"""Proposing goldens and divergences. Nothing here writes to `golden/`."""

import threading
from collections import defaultdict
from pathlib import Path

import msgspec

from urnproof.compare.diff import diff
from urnproof.compare.divergence import Excuses, drafted
from urnproof.compare.graph import Level
from urnproof.errors import InputError, RunError
from urnproof.files import write_atomically
from urnproof.report.results import Result, Verdict
from urnproof.run import evidence, runner
from urnproof.run.check import Check, command
from urnproof.run.options import Options
from urnproof.run.services import Services
from urnproof.run.session import Session
from urnproof.run.verdict import Judgement
from urnproof.suite import divergences
from urnproof.suite.goldens import Goldens
from urnproof.suite.matrix import OFFICIAL, distribution
from urnproof.suite.suite import Pair, Plan, Suite


def proposals(out: Path) -> Goldens:
    return Goldens(out / "proposed")


def goldens(suite: Suite, plan: Plan, options: Options) -> tuple[list[Result], int]:
    """Run official cells twice. Gives the results (`match` is two equal runs) and the number proposed."""
    suite.check_writable()
    plan = [
        each
        for each in plan
        if each.cell.emitter == OFFICIAL and suite.has_golden(each.case, each.cell.stack)
    ]
    if not plan:
        raise InputError(f"only `{OFFICIAL}` cells record, and no case of one is selected")
    proposed, lock, fresh = proposals(options.out), threading.Lock(), []
    for pair in plan:
        proposed.remove(pair.case.name, pair.cell.stack)

    def record(session: Session, services: Services, pair: Pair) -> Result:
        cell, case = pair.cell, pair.case
        first = session.execute(case, services)
        for violation in evidence.unlike_control(case.spec, first):
            listed = suite.excused(cell, case)
            if not any(violation.text in each.excuses.violations for each in listed):
                raise RunError(f"{violation.text} as case.yaml says")
        if not first.snapshot.entities:
            raise RunError("nothing was stored, and an empty golden would prove nothing")
        if unstable := diff(
            first.snapshot, session.execute(case, services).snapshot, suite.matrix.level or Level.ASPECTS
        ).findings:
            reason = "two runs differ, so nothing is proposed; fix what varies at its source"
            return Result(cell.name, case.name, Verdict.DIFFERS, 0, reason=reason, findings=unstable)
        recorded_by = {
            name: session.environment.versions[name] for name in map(distribution, cell.requirements)
        }
        current = suite.goldens.find(case.name, cell.stack)
        if not current or current.recorded_by != recorded_by or not current.holds(first.snapshot):
            with lock:
                proposed.put(case.name, cell.stack, first.snapshot.to_json(), recorded_by)
                fresh.append(case)
        return Result(cell.name, case.name, Verdict.MATCH, 0)

    results = runner.run(
        suite, plan, record, options, lambda pair: command(suite, "record", pair.cell.name, pair)
    )
    return results, len(fresh)


def divergence_drafts(check: Check, plan: Plan, options: Options) -> tuple[list[Result], list[Path]]:
    """Write, for each emitter, exactly what would make its differing cases `known`, less cause and reason."""
    check.suite.check_writable()
    plan = [pair for pair in plan if not (pair.cell.spec.latest or pair.case.twin_of)]
    found: dict[str, dict[tuple[str, bytes], set[str]]] = defaultdict(lambda: defaultdict(set))

    def observe(session: Session, services: Services, pair: Pair) -> Result:
        judged = check.judge(session, services, pair)
        if (excuses := _excuses(judged)) != Excuses():
            found[pair.cell.emitter][pair.case.name, msgspec.json.encode(excuses)].add(pair.cell.stack)
        return judged.result

    results = runner.run(check.suite, plan, observe, options, check.rerun)
    paths = []
    for emitter, drafts in sorted(found.items()):
        scopes = [
            msgspec.json.decode(excuses) | {"stacks": sorted(stacks), "cases": [case]}
            for (case, excuses), stacks in sorted(drafts.items())
        ]
        entries = [divergences.Entry("", "", [msgspec.convert(scope, divergences.Scope)]) for scope in scopes]
        paths.append(proposals(options.out).root / "divergences" / f"{emitter}.yaml")
        write_atomically(paths[-1], divergences.dump(entries))
    return results, paths


def _excuses(judged: Judgement) -> Excuses:
    violations = list(dict.fromkeys(each.text for each in judged.unlisted))
    if judged.compared is None:
        return Excuses(violations=violations)
    return msgspec.structs.replace(drafted(judged.compared.delta), violations=violations)
