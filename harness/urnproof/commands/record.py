"""`urnproof record`: propose goldens, approved output and divergences. Nothing here writes to `golden/`."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import msgspec

from urnproof.checks.verdict import Verdict
from urnproof.commands.run import Check, accept_advice, command
from urnproof.diff.divergence import Excuses, drafted
from urnproof.diff.graph import Level
from urnproof.diff.snapshots import diff
from urnproof.errors import InputError, RunError
from urnproof.files import read_text, write_atomically
from urnproof.results.model import Result
from urnproof.runner import observations, parallel
from urnproof.runner.execution import Execution
from urnproof.runner.judging import Judgement, stale_acceptances, unproved
from urnproof.runner.options import Options
from urnproof.runner.session import Session
from urnproof.services.pool import Services
from urnproof.suite import divergences, locks
from urnproof.suite.goldens import Goldens
from urnproof.suite.matrix import CONTROL, OFFICIAL, Cell, distribution
from urnproof.suite.suite import Pair, Plan, Suite, store_of


def proposals(out: Path) -> Goldens:
    return Goldens(out / "proposed")


class Proposed(NamedTuple):
    """A proposal, and how it relates to what is stored: new, changed, or the same but for its record."""

    case: str
    change: str
    stack: str


def goldens(check: Check, plan: Plan, options: Options) -> tuple[list[Result], list[Proposed]]:
    """Run the official cells twice, and propose their output. A result of `match` means two equal runs."""
    if check.emitters:
        built = {distribution(build.requirement) for build in check.built}
        if not (plan := [pair for pair in plan if _runs_official_build(pair.cell, built)]):
            raise InputError(
                f"--goldens: {' and '.join(sorted(built))} is not the official plugin of a selected cell, "
                "and goldens come from no other"
            )
    if not (plan := _recorded(check.suite, [pair for pair in plan if pair.cell.emitter == OFFICIAL])):
        raise InputError(f"only `{OFFICIAL}` cells record, and no case of one is selected")
    words = ["--goldens", *check.emitter_options] if check.emitters else []
    return _propose(check.suite, plan, options, words, [build.origin for build in check.built])


def _runs_official_build(cell: Cell, built: set[str]) -> bool:
    """Whether the cell is official's, and every build is its plugin or a library that it has locked."""
    return cell.emitter == OFFICIAL and built <= locks.pins(read_text(cell.lock), cell.spec.python).keys()


def approved_output(
    check: Check, plan: Plan, options: Options, given: Sequence[str]
) -> tuple[list[Result], list[Proposed]]:
    """Like `goldens`, for another emitter's approved output. `given` is what the user gave as `--emitter`."""
    if any(pair.cell.emitter in (OFFICIAL, CONTROL) for pair in plan):
        raise InputError(
            f"--emitter: {given[0]} has no approved output. The official plugin is held to its goldens; "
            "to propose them from this build, add --goldens"
        )
    if not (plan := _recorded(check.suite, plan)):
        raise InputError(f"--emitter: the selection holds no case in which {given[0]} has output to approve")
    return _propose(check.suite, plan, options, check.emitter_options or ["--emitter", given[0]], [])


def proposal_lines(proposed: list[Proposed]) -> Iterator[str]:
    for (case, change), group in groupby(sorted(proposed), key=lambda proposal: proposal[:2]):
        yield f"{change:<8} {case} on {', '.join(proposal.stack for proposal in group)}"


def _recorded(suite: Suite, plan: Plan) -> Plan:
    return [pair for pair in plan if suite.records(pair.cell.emitter, pair.cell.stack, pair.case.name)]


def _propose(
    suite: Suite, plan: Plan, options: Options, words: list[str], built_from: list[str]
) -> tuple[list[Result], list[Proposed]]:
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
        is_same = bool(current and current.holds(first.snapshot))
        # A golden that a release recorded keeps that record while a local build stores the same.
        is_current = built_from or (
            current and (current.recorded_by, current.built_from) == (recorded_by, [])
        )
        if not (is_same and is_current):
            with lock:
                proposed = store_of(proposals(options.out), cell.emitter)
                proposed.put(case.name, cell.stack, first.snapshot.to_json(), recorded_by, built_from)
                change = "same" if is_same else "changed" if current else "new"
                fresh.append(Proposed(case.name, change, cell.stack))
        return _recorded_result(session, pair, first)

    def again(pair: Pair) -> str:
        return command(suite, "record", pair.cell.selector, pair, *words)

    return parallel.run(suite, plan, record, options, again), fresh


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
