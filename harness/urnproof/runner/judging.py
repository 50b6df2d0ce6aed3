"""Turns what a case did into its result."""

import dataclasses
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from urnproof.checks import truth
from urnproof.checks.coverage import DECLARES_NONE, NOT_CHECKED, Coverage, Task
from urnproof.checks.gaps import gap_lines
from urnproof.checks.invariants import Violation
from urnproof.checks.verdict import Verdict, assess
from urnproof.diff import lineage_graph
from urnproof.diff.divergence import Divergence
from urnproof.diff.findings import Finding
from urnproof.diff.graph import Level
from urnproof.diff.snapshots import Diff
from urnproof.errors import RunError, nearest
from urnproof.metadata.snapshot import Snapshot
from urnproof.results.model import Known, Result
from urnproof.runner import observations
from urnproof.runner.execution import Execution
from urnproof.suite.cases import Spec
from urnproof.suite.suite import Pair

_RECORD_AGAIN = (
    "If these tasks were not checked when the golden was recorded, they are seen now. "
    "Run `urnproof record` again, and `urnproof accept`."
)


@dataclass(frozen=True)
class Judgement:
    """A result, with the differences and violations that are left after known divergences are removed."""

    result: Result
    compared: Diff | None = None
    unlisted: Sequence[Violation] = ()


def of_control(pair: Pair, executed: Execution) -> Judgement:
    """The result of a case with no emitter.

    It must end as its `case.yaml` says, and nothing may reach the GMS.
    """
    for violation in observations.unlike_control(pair.case.spec, executed):
        raise RunError(f"with no emitter, {violation.text} as case.yaml says")
    if executed.requests:
        raise RunError(f"with no emitter, something calls the GMS: {executed.requests[0].target}")
    return Judgement(
        Result(pair.cell.name, pair.case.name, Verdict.MATCH, 0, measures=observations.measures(executed))
    )


def of_emitter(
    pair: Pair,
    executed: Execution,
    golden: Snapshot | None,
    level: Level,
    listed: Sequence[Divergence],
    catalog: set[str] | None,
    approved: Snapshot | None,
) -> Judgement:
    spec = pair.case.spec
    seen, stale_names = _coverage(pair, executed)
    wrong = list(truth.violations(spec.truth.edges, executed.snapshot, catalog)) if spec.truth else []
    violations = [*wrong, *observations.violations(spec, pair.cell.api, executed)]
    counted = _beyond_coverage(violations, executed, seen, listed) if spec.own else violations
    # Lost writes are among the violations already.
    actual = dataclasses.replace(executed.snapshot, losses=frozenset())
    left_out = spec.producer.real_mode_properties if pair.mode == "real" else frozenset()
    references = [stored and _without_run_properties(stored, left_out) for stored in (golden, approved)]
    assessed = assess(
        _without_run_properties(actual, left_out), references[0], references[1], level, counted, listed
    )
    compared, findings = assessed.compared, assessed.findings + stale_acceptances(stale_names)
    verdict = Verdict.DIFFERS if findings else Verdict.KNOWN if listed else Verdict.MATCH
    reason = unproved(seen) if spec.own else None
    if reason and (not findings or _may_be_unloaded(findings, compared, seen, executed)):
        verdict = Verdict.ERROR
    if spec.own and (stale_names or (compared and compared.delta.added_edges)):
        reason = "\n".join(filter(None, [reason, _RECORD_AGAIN]))
    is_wrong = bool(wrong) or any(violation.check == "truth" for violation in violations)
    drawn = lineage_graph.draw(golden, executed.snapshot)
    result = Result(
        pair.cell.name,
        pair.case.name,
        verdict,
        0,
        level=level.value if golden else None,
        parity=None if compared is None else "same" if assessed.has_parity else "differs",
        truth="wrong" if is_wrong else None if spec.truth is None else "right",
        violations=[violation.text for violation in violations],
        findings=findings,
        known=list(dict.fromkeys(Known(divergence.cause, divergence.reason) for divergence in listed)),
        measures=observations.measures(executed),
        picture=lineage_graph.explained(drawn, compared.delta, listed) if compared else drawn,
        reason=reason,
        approved=None if approved is None else "same" if assessed.is_as_approved else "differs",
        coverage=seen,
        leaks=executed.leaks if spec.own else [],
    )
    return Judgement(result, compared, assessed.unlisted)


def _coverage(pair: Pair, executed: Execution) -> tuple[Coverage, list[str]]:
    spec, seen = pair.case.spec, executed.coverage
    if spec.outage or spec.silent:
        why = f"its case is about {'an outage' if spec.outage else 'silence'}, and compares no lineage"
        seen = seen.doubting({task.key: why for task in seen.tasks if task.outcome != DECLARES_NONE})
    return seen.accept(spec.acceptances(pair.cell.stack))


def unproved(seen: Coverage) -> str | None:
    """Why a run of a user's own pipelines proves too little, with each task that was not checked."""
    return seen.shortfall and "\n".join([seen.shortfall, *gap_lines(seen.open_gaps)])


def stale_acceptances(names: Sequence[str]) -> list[Finding]:
    summary = "is accepted as not checked, but it was seen or is gone; remove its entry"
    return [Finding("stale", f"{name} {summary}", []) for name in names]


def _beyond_coverage(
    violations: list[Violation], executed: Execution, seen: Coverage, listed: Sequence[Divergence]
) -> list[Violation]:
    """The violations that count on a user's own pipelines.

    There, a plugin's failure makes a task not checked, and a leak is a warning. Neither is a change, and the
    user could not mend it. The same holds for a write that only some servers lose.
    """
    unchecked = {task.key for task in seen.tasks if task.outcome == NOT_CHECKED}
    unchecked |= {(pipeline, "") for pipeline, _ in unchecked}

    def is_told(violation: Violation) -> bool:
        if violation.check in ("ending", "flow"):
            return executed.attribution.owner(violation.urn) in unchecked
        kinds = ("dropped", "rejected", "fragile", "unindexed")
        return violation.check == "secret" or (violation.check == "loss" and violation.text.startswith(kinds))

    # One that is listed stays, or its divergence would count as stale.
    known = {text for divergence in listed for text in divergence.excuses.violations}
    return [violation for violation in violations if violation.text in known or not is_told(violation)]


def _may_be_unloaded(
    findings: list[Finding], compared: Diff | None, seen: Coverage, executed: Execution
) -> bool:
    """Whether the only differences are missing things, which a file or a pipeline that did not run would
    explain.
    """
    ran = {run.pipeline for run in executed.runs}
    did_not_run = any(not isinstance(gap, Task) or gap.pipeline not in ran for gap in seen.open_gaps)
    if not (did_not_run and compared and findings == compared.findings):
        return False
    delta = compared.delta
    kept = [edge for edge in delta.missing_edges if edge.of not in delta.missing]
    return not (delta.renames or delta.added or delta.added_edges or kept)


def check_against_ingestion(spec: Spec, catalog: set[str]) -> None:
    """Raise if the case's `truth` expects an edge to a dataset that ingestion does not create."""
    assert spec.truth
    for edges in spec.truth.edges.values():
        for name in (*edges.reads, *edges.writes):
            if name not in catalog:
                raise RunError(
                    f"case.yaml expects {name}, which ingestion does not create. {nearest(name, catalog)}"
                )


def _without_run_properties(snapshot: Snapshot, names: Collection[str]) -> Snapshot:
    if not names:
        return snapshot
    entities = {urn: dict(aspects) for urn, aspects in snapshot.entities.items()}
    for aspects in entities.values():
        if held := aspects.get("dataProcessInstanceProperties"):
            kept = {key: text for key, text in held["customProperties"].items() if key not in names}
            aspects["dataProcessInstanceProperties"] = {**held, "customProperties": kept}
    return dataclasses.replace(snapshot, entities=entities)
