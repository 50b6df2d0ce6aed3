"""Proposing goldens and divergences. Nothing here writes to `golden/`."""

import threading
from collections import defaultdict
from pathlib import Path

import msgspec

from urnproof.compare.diff import Diff, diff
from urnproof.compare.divergence import Excuses, as_link, as_violation
from urnproof.errors import InputError
from urnproof.files import write_atomically
from urnproof.report.results import Result, Verdict
from urnproof.run import runner
from urnproof.run.check import Check, command
from urnproof.run.runner import Options, Session
from urnproof.suite import divergences
from urnproof.suite.cases import Case
from urnproof.suite.goldens import Goldens
from urnproof.suite.matrix import OFFICIAL, distribution
from urnproof.suite.suite import Plan, Suite


def proposals(out: Path) -> Goldens:
    return Goldens(out / "proposed")


def goldens(suite: Suite, plan: Plan, options: Options) -> tuple[list[Result], int]:
    """Run official cells twice. Gives the results (`match` is two equal runs) and the number proposed."""
    suite.check_writable()
    plan = [
        (cell, [case for case in cases if case.has_golden])
        for cell, cases in plan
        if cell.emitter == OFFICIAL
    ]
    plan = [(cell, cases) for cell, cases in plan if cases]
    if not plan:
        raise InputError(f"only `{OFFICIAL}` cells record, and no case of one is selected")
    proposed, lock, fresh = proposals(options.out), threading.Lock(), []
    for cell, cases in plan:
        for case in cases:
            proposed.remove(case.name, cell.stack_name)

    def record(session: Session, case: Case) -> Result:
        cell = session.cell
        first, second = session.execute(case).snapshot, session.execute(case).snapshot
        if unstable := diff(first, second).findings:
            reason = "two runs differ, so nothing is proposed; fix what varies at its source"
            return Result(cell.name, case.name, Verdict.DIFFERS, 0, reason=reason, findings=unstable)
        names = map(distribution, cell.requirements)
        recorded_by = {name: session.environment.versions[name] for name in names}
        current = suite.goldens.find(case.name, cell.stack_name)
        if not current or current.recorded_by != recorded_by or not current.holds(first):
            with lock:
                proposed.put(case.name, cell.stack_name, first.to_json(), recorded_by)
                fresh.append(case)
        return Result(cell.name, case.name, Verdict.MATCH, 0)

    results = runner.run(plan, record, options, lambda cell, case: command(suite, "record", cell.name, case))
    return results, len(fresh)


def divergence_drafts(check: Check, plan: Plan, options: Options) -> tuple[list[Result], list[Path]]:
    """Write, for each emitter, exactly what would make its differing cases `known`, less cause and reason."""
    check.suite.check_writable()
    found: dict[str, dict[tuple[str, bytes], set[str]]] = defaultdict(lambda: defaultdict(set))

    def observe(session: Session, case: Case) -> Result:
        result, compared = check.judge(session, case)
        if compared and (excuses := _excuses(compared)) != Excuses():
            found[session.cell.emitter][case.name, msgspec.json.encode(excuses)].add(session.cell.stack_name)
        return result

    results = runner.run(plan, observe, options, check.rerun)
    paths = []
    for emitter, drafts in sorted(found.items()):
        entries = [
            divergences.Entry(
                cause="",
                reason="",
                where=[msgspec.convert(msgspec.json.decode(excuses) | scope, divergences.Scope)],
            )
            for (case, excuses), stacks in sorted(drafts.items())
            for scope in [{"stacks": sorted(stacks), "cases": [case]}]
        ]
        paths.append(proposals(options.out).root / "divergences" / f"{emitter}.yaml")
        write_atomically(paths[-1], divergences.dump(entries))
    return results, paths


def _excuses(compared: Diff) -> Excuses:
    delta = compared.delta
    missing_edges = [edge for edge in delta.missing_edges if delta.missing.isdisjoint(edge)]
    return Excuses(
        rewritten=dict(sorted(delta.renames.items())),
        added=[*sorted(delta.added), *map(as_link, sorted(delta.added_edges))],
        missing=[*sorted(delta.missing), *map(as_link, sorted(missing_edges))],
        violations=list(dict.fromkeys(map(as_violation, sorted(compared.losses)))),
    )
