"""From an execution to its result: parity with the golden, truth of the edges, and invariants."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from urnproof.compare import picture, truth
from urnproof.compare.diff import Diff, diff
from urnproof.compare.divergence import Divergence, stale
from urnproof.compare.findings import Finding, Place
from urnproof.compare.graph import Level
from urnproof.compare.invariants import Violation
from urnproof.errors import RunError, nearest
from urnproof.metadata.snapshot import Snapshot
from urnproof.report.results import Known, Result, Verdict
from urnproof.run import evidence
from urnproof.run.execution import Execution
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
    for violation in evidence.unlike_control(pair.case.spec, executed):
        raise RunError(f"with no emitter, {violation.text} as case.yaml says")
    if executed.requests:
        raise RunError(f"with no emitter, something calls the GMS: {executed.requests[0].target}")
    return Judgement(
        Result(pair.cell.name, pair.case.name, Verdict.MATCH, 0, measures=evidence.measures(executed))
    )


def of_emitter(
    pair: Pair,
    executed: Execution,
    golden: Snapshot | None,
    level: Level,
    listed: Sequence[Divergence],
    catalog: set[str] | None,
) -> Judgement:
    spec = pair.case.spec
    violations = evidence.violations(spec, pair.cell.api, executed)
    wrong = list(truth.violations(spec.truth.edges, executed.snapshot, catalog)) if spec.truth else []
    known = {text for each in listed for text in each.excuses.violations}
    unlisted = [each for each in (*wrong, *violations) if each.text not in known]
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
        actual = Snapshot(executed.snapshot.entities)
        if pair.mode == "real" and pair.cell.spec.orchestrator == "dagster":
            golden, actual = _without_daemon_properties(golden), _without_daemon_properties(actual)
        compared = diff(golden, actual, level, parity)
        findings = compared.findings + findings
    else:
        findings += [stale(each, ["a difference from a golden, which this case has not"]) for each in parity]
    verdict = Verdict.DIFFERS if findings else Verdict.KNOWN if listed else Verdict.MATCH
    result = Result(
        pair.cell.name,
        pair.case.name,
        verdict,
        0,
        level=level.value if golden else None,
        parity=None if compared is None else "differs" if compared.findings or parity else "same",
        truth=None if spec.truth is None else "wrong" if wrong else "right",
        violations=[each.text for each in (*wrong, *violations)],
        findings=findings,
        known=list(dict.fromkeys(Known(each.cause, each.reason) for each in listed)),
        measures=evidence.measures(executed),
        picture=picture.draw(golden, executed.snapshot),
    )
    return Judgement(result, compared, unlisted)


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
    return Snapshot(entities, snapshot.losses)
