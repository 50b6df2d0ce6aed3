"""From an execution to its result: parity with the golden, truth of the edges, and invariants."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from urnproof.checks import truth
from urnproof.checks.coverage import DECLARES_NONE, NOT_CHECKED, Coverage, Task
from urnproof.checks.invariants import Violation
from urnproof.diff import lineage_graph
from urnproof.diff.divergence import Divergence, stale
from urnproof.diff.findings import Finding, Place
from urnproof.diff.graph import Level
from urnproof.diff.snapshots import Diff, diff
from urnproof.errors import RunError, nearest
from urnproof.metadata.snapshot import Snapshot
from urnproof.render import coverage
from urnproof.results.model import Known, Result, Verdict
from urnproof.runner import observations
from urnproof.runner.execution import Execution
from urnproof.suite.cases import Spec
from urnproof.suite.suite import Pair

# Run properties that only Dagster's daemon sets: when it queued and launched the run, and tags that hold
# the address of its code server. Where goldens from fast mode meet a real run, they are left out.
DAEMON_PROPERTIES = frozenset(["enqueued_time", "launch_time", "tags"])


@dataclass(frozen=True)
class Judgement:
    """`compared` and `unlisted` are what no divergence covers."""

    result: Result
    compared: Diff | None = None
    unlisted: Sequence[Violation] = ()


def of_control(pair: Pair, executed: Execution) -> Judgement:
    """With no emitter, the case itself must end as its `case.yaml` says, and nothing may be sent."""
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
    violations = observations.violations(spec, pair.cell.api, executed)
    wrong = list(truth.violations(spec.truth.edges, executed.snapshot, catalog)) if spec.truth else []
    known = {text for each in listed for text in each.excuses.violations}
    unlisted = [each for each in (*wrong, *violations) if each.text not in known]
    if spec.own:
        unlisted = _beyond_coverage(unlisted, executed, seen)
    occurred = {each.text for each in (*wrong, *violations)}
    findings = list(_findings(unlisted))
    findings += [
        stale(each, gone)
        for each in listed
        if (gone := [t for t in each.excuses.violations if t not in occurred])
    ]
    parity = [each for each in listed if each.excuses.concern_golden]
    compared = None
    if golden:
        compared = diff(*_comparable(pair, golden, executed), level, parity)
        findings = compared.findings + findings
    else:
        findings += [stale(each, ["a difference from a golden, which this case has not"]) for each in parity]
    regressions = diff(*_comparable(pair, approved, executed)).findings if approved else []
    # Where the golden differs too, these would only say the same again.
    findings = findings or [
        msgspec.structs.replace(finding, summary=f"unlike the approved output, {finding.summary}")
        for finding in regressions
    ]
    findings += stale_acceptances(stale_names)
    verdict = Verdict.DIFFERS if findings else Verdict.KNOWN if listed else Verdict.MATCH
    reason = unproved(seen) if spec.own else None
    if reason and (not findings or _may_be_unloaded(findings, compared, seen, executed)):
        verdict = Verdict.ERROR
    is_wrong = bool(wrong) or any(violation.check == "truth" for violation in violations)
    result = Result(
        pair.cell.name,
        pair.case.name,
        verdict,
        0,
        level=level.value if golden else None,
        parity=None if compared is None else "differs" if compared.findings or parity else "same",
        truth="wrong" if is_wrong else None if spec.truth is None else "right",
        violations=[each.text for each in (*wrong, *violations)],
        findings=findings,
        known=list(dict.fromkeys(Known(each.cause, each.reason) for each in listed)),
        measures=observations.measures(executed),
        picture=lineage_graph.draw(golden, executed.snapshot),
        reason=reason,
        approved=None if approved is None else "differs" if regressions else "same",
        coverage=seen,
        leaks=executed.leaks if spec.own else [],
    )
    return Judgement(result, compared, unlisted)


def _coverage(pair: Pair, executed: Execution) -> tuple[Coverage, list[str]]:
    spec, seen = pair.case.spec, executed.coverage
    if spec.outage or spec.silent:
        why = f"its case is about {'an outage' if spec.outage else 'silence'}, and compares no lineage"
        seen = seen.doubting({task.key: why for task in seen.tasks if task.outcome != DECLARES_NONE})
    return seen.accept(spec.acceptances(pair.cell.stack))


def unproved(seen: Coverage) -> str | None:
    """Why a run of a user's own pipelines proves too little, with each task that was not checked."""
    return seen.shortfall and "\n".join([seen.shortfall, *coverage.gap_lines(seen.open_gaps)])


def stale_acceptances(names: Sequence[str]) -> list[Finding]:
    summary = "is accepted as not checked, but it was seen or is gone; remove its entry"
    return [Finding("stale", f"{name} {summary}", []) for name in names]


def _beyond_coverage(violations: list[Violation], executed: Execution, seen: Coverage) -> list[Violation]:
    """On a user's own pipelines, a plugin's failure makes a task not checked and a leak is a warning.

    Neither is a change, and the user could not mend it. Nor is a write that only some servers lose.
    """
    unchecked = {task.key for task in seen.tasks if task.outcome == NOT_CHECKED}
    unchecked |= {(pipeline, "") for pipeline, _ in unchecked}

    def is_told(violation: Violation) -> bool:
        if violation.check in ("ending", "flow"):
            return executed.attribution.owner(violation.urn) in unchecked
        kinds = ("dropped", "rejected", "fragile", "unindexed")
        return violation.check == "secret" or (violation.check == "loss" and violation.text.startswith(kinds))

    return [violation for violation in violations if not is_told(violation)]


def _may_be_unloaded(
    findings: list[Finding], compared: Diff | None, seen: Coverage, executed: Execution
) -> bool:
    """Whether all that differs is missing, as it would be from a file or a pipeline that did not run."""
    ran = {run.pipeline for run in executed.runs}
    did_not_run = any(not isinstance(gap, Task) or gap.pipeline not in ran for gap in seen.open_gaps)
    if not (did_not_run and compared and findings == compared.findings):
        return False
    delta = compared.delta
    kept = [edge for edge in delta.missing_edges if edge.of not in delta.missing]
    return not (delta.renames or delta.added or delta.added_edges or kept)


def _comparable(pair: Pair, expected: Snapshot, executed: Execution) -> tuple[Snapshot, Snapshot]:
    """Lost writes are left to the invariants."""
    actual = dataclasses.replace(executed.snapshot, losses=frozenset())
    if pair.mode == "real" and pair.cell.spec.orchestrator == "dagster":
        return _without_daemon_properties(expected), _without_daemon_properties(actual)
    return expected, actual


def check_against_ingestion(spec: Spec, catalog: set[str]) -> None:
    """A case cannot call an edge right if it leads to a dataset that ingestion does not create."""
    assert spec.truth
    for edges in spec.truth.edges.values():
        for name in (*edges.reads, *edges.writes):
            if name not in catalog:
                raise RunError(
                    f"case.yaml expects {name}, which ingestion does not create. {nearest(name, catalog)}"
                )


def _findings(violations: Sequence[Violation]) -> Iterator[Finding]:
    by_text: dict[tuple[str, str], list[Place]] = defaultdict(list)
    for each in violations:
        by_text[each.check, each.text] += (
            [Place(each.urn, each.aspect, each.field, None, None)] if each.urn else []
        )
    for (check, text), places in by_text.items():
        yield Finding("truth" if check == "truth" else "invariant", text, places)


def _without_daemon_properties(snapshot: Snapshot) -> Snapshot:
    entities = {urn: dict(aspects) for urn, aspects in snapshot.entities.items()}
    for aspects in entities.values():
        if held := aspects.get("dataProcessInstanceProperties"):
            kept = {
                key: text for key, text in held["customProperties"].items() if key not in DAEMON_PROPERTIES
            }
            aspects["dataProcessInstanceProperties"] = {**held, "customProperties": kept}
    return dataclasses.replace(snapshot, entities=entities)
