"""`urnproof record`: propose goldens, approved output and divergences. Nothing here writes to `golden/`."""

import threading
from collections import defaultdict
from pathlib import Path

import msgspec

from urnproof.checks.verdict import Verdict
from urnproof.commands.run import Check, accept_advice, command
from urnproof.diff.divergence import Excuses, drafted
from urnproof.diff.graph import Level
from urnproof.diff.snapshots import diff
from urnproof.errors import InputError, RunError
from urnproof.files import write_atomically
from urnproof.results.model import Result
from urnproof.runner import observations, parallel
from urnproof.runner.execution import Execution
from urnproof.runner.judging import Judgement, stale_acceptances, unproved
from urnproof.runner.options import Options
from urnproof.runner.session import Session
from urnproof.services.pool import Services
from urnproof.suite import divergences
from urnproof.suite.goldens import Goldens
from urnproof.suite.matrix import CONTROL, OFFICIAL, distribution
from urnproof.suite.suite import Pair, Plan, Suite, store_of


def proposals(out: Path) -> Goldens:
    return Goldens(out / "proposed")


def goldens(suite: Suite, plan: Plan, options: Options) -> tuple[list[Result], int]:
    """Run the official cells twice, and propose their output.

    Returns the results, where `match` means two equal runs, and the number proposed.
    """
    if not (plan := _recorded(suite, [pair for pair in plan if pair.cell.emitter == OFFICIAL])):
        raise InputError(f"only `{OFFICIAL}` cells record, and no case of one is selected")
    return _propose(suite, plan, options, [])


def approved_output(suite: Suite, plan: Plan, options: Options, emitter: str) -> tuple[list[Result], int]:
    """Like `goldens`, for another emitter's approved output. `emitter` is its name as the user gave it."""
    if any(pair.cell.emitter in (OFFICIAL, CONTROL) for pair in plan):
        raise InputError(
            f"--emitter: {emitter} has no approved output. The official plugin is held to its goldens, "
            "which `urnproof record` proposes without --emitter"
        )
    if not (plan := _recorded(suite, plan)):
        raise InputError(f"--emitter: the selection holds no case in which {emitter} has output to approve")
    return _propose(suite, plan, options, ["--emitter", emitter])


def _recorded(suite: Suite, plan: Plan) -> Plan:
    return [pair for pair in plan if suite.records(pair.cell.emitter, pair.cell.stack, pair.case.name)]


def _propose(suite: Suite, plan: Plan, options: Options, words: list[str]) -> tuple[list[Result], int]:
    suite.check_writable()
    lock, fresh = threading.Lock(), []
    for pair in plan:
        store_of(proposals(options.out), pair.cell.emitter).remove(pair.case.name, pair.cell.stack)

    def record(session: Session, services: Services, pair: Pair) -> Result:
        cell, case = pair.cell, pair.case
        first = session.execute(case, services)
        for violation in observations.unlike_control(case.spec, first):
            listed = suite.excused(cell, case)
            if not any(violation.text in divergence.excuses.violations for divergence in listed):
                raise RunError(f"{violation.text} as case.yaml says")
        if not first.snapshot.entities:
            raise RunError("nothing was stored, and an empty golden would prove nothing")
        level = (cell.emitter == OFFICIAL and suite.matrix.level) or Level.ASPECTS
        if unstable := diff(first.snapshot, session.execute(case, services).snapshot, level).findings:
            reason = "two runs differ, so nothing is proposed; fix what varies at its source"
            return Result(cell.name, case.name, Verdict.DIFFERS, 0, reason=reason, findings=unstable)
        names = [*map(distribution, cell.requirements), cell.distribution or ""]
        recorded_by = {name: session.environment.versions[name] for name in names}
        current = store_of(suite.goldens, cell.emitter).find(case.name, cell.stack)
        if not current or current.recorded_by != recorded_by or not current.holds(first.snapshot):
            with lock:
                proposed = store_of(proposals(options.out), cell.emitter)
                proposed.put(case.name, cell.stack, first.snapshot.to_json(), recorded_by)
                fresh.append(case)
        return _recorded_result(session, pair, first)

    def again(pair: Pair) -> str:
        return command(suite, "record", pair.cell.selector, pair, *words)

    return parallel.run(suite, plan, record, options, again), len(fresh)


def _recorded_result(session: Session, pair: Pair, executed: Execution) -> Result:
    """The result of recording one case.

    For a user's own pipelines it is an error if a task was not checked, though the rest is proposed.
    """
    result = Result(pair.cell.name, pair.case.name, Verdict.MATCH, 0, coverage=executed.coverage)
    if not pair.case.spec.own:
        return result
    seen, stale = executed.coverage.accept(pair.case.spec.acceptances(pair.cell.stack))
    result = msgspec.structs.replace(
        result,
        verdict=Verdict.DIFFERS if stale else Verdict.ERROR if seen.open_gaps else Verdict.MATCH,
        reason=unproved(seen) if seen.open_gaps else None,
        findings=stale_acceptances(stale),
        coverage=seen,
        leaks=executed.leaks,
    )
    return msgspec.structs.replace(result, next=accept_advice(session, pair.case, result))


def divergence_drafts(check: Check, plan: Plan, options: Options) -> tuple[list[Result], list[Path]]:
    """Draft, for each emitter, the divergences that would make its differing cases `known`.

    The user adds each cause and reason.
    """
    check.suite.check_writable()
    plan = [pair for pair in plan if not (pair.cell.spec.latest or pair.case.twin_of)]
    found: dict[str, dict[tuple[str, bytes], set[str]]] = defaultdict(lambda: defaultdict(set))

    def observe(session: Session, services: Services, pair: Pair) -> Result:
        judged = check.judge(session, services, pair)
        if (excuses := _excuses(judged)) != Excuses():
            found[pair.cell.emitter][pair.case.name, msgspec.json.encode(excuses)].add(pair.cell.stack)
        return judged.result

    results = parallel.run(check.suite, plan, observe, options, check.rerun)
    paths = []
    for emitter, drafts in sorted(found.items()):
        scopes = [
            msgspec.json.decode(excuses) | {"stacks": sorted(stacks), "cases": [case]}
            for (case, excuses), stacks in sorted(drafts.items())
        ]
        entries = [divergences.Entry("", "", [msgspec.convert(scope, divergences.Scope)]) for scope in scopes]
        paths.append(proposals(options.out).root / "divergences" / f"{emitter}.yaml")
        write_atomically(paths[-1], divergences.dump(divergences.File(format=1, divergences=entries)))
    return results, paths


def _excuses(judged: Judgement) -> Excuses:
    violations = list(dict.fromkeys(violation.text for violation in judged.unlisted))
    if judged.compared is None:
        return Excuses(violations=violations)
    return msgspec.structs.replace(drafted(judged.compared.delta), violations=violations)
