"""The verdict on one case: its output held to the golden, to the approved output and to the invariants."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

import msgspec

from urnproof.checks.invariants import Violation
from urnproof.diff.divergence import Divergence, stale
from urnproof.diff.findings import Finding, Place
from urnproof.diff.graph import Level
from urnproof.diff.snapshots import Diff, diff
from urnproof.metadata.snapshot import Snapshot


class Verdict(str, Enum):
    MATCH = "match"
    KNOWN = "known"
    DIFFERS = "differs"
    ERROR = "error"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Assessment:
    # Every reason to fail the case.
    findings: list[Finding]
    # The differences from the golden that are left after known divergences are removed. None with no golden.
    compared: Diff | None
    # The violations that no divergence lists.
    unlisted: list[Violation]
    # Whether the output equals the golden without the help of a divergence.
    has_parity: bool
    is_as_approved: bool


def assess(
    actual: Snapshot,
    golden: Snapshot | None,
    approved: Snapshot | None,
    level: Level,
    violations: Sequence[Violation],
    divergences: Sequence[Divergence],
) -> Assessment:
    """Find every reason to fail a case.

    A divergence excuses exactly what it lists. If some of that does not occur, the divergence is reported as
    stale.
    """
    listed = {text for divergence in divergences for text in divergence.excuses.violations}
    occurred = {violation.text for violation in violations}
    unlisted = [violation for violation in violations if violation.text not in listed]
    findings = list(_findings(unlisted))
    for divergence in divergences:
        if absent := [text for text in divergence.excuses.violations if text not in occurred]:
            findings.append(stale(divergence, absent))
    from_golden = [divergence for divergence in divergences if divergence.excuses.concern_golden]
    compared = diff(golden, actual, level, from_golden) if golden else None
    if compared:
        findings = compared.findings + findings
    else:
        why = "a difference from a golden, but this case has no golden"
        findings += [stale(divergence, [why]) for divergence in from_golden]
    regressions = diff(approved, actual).findings if approved else []
    # Where the golden differs too, these would only say the same again.
    findings = findings or [
        msgspec.structs.replace(finding, summary=f"unlike the approved output, {finding.summary}")
        for finding in regressions
    ]
    has_parity = not (from_golden or (compared and compared.findings))
    return Assessment(findings, compared, unlisted, has_parity, not regressions)


def _findings(violations: Sequence[Violation]) -> Iterator[Finding]:
    by_text: dict[tuple[str, str], list[Place]] = defaultdict(list)
    for violation in violations:
        by_text[violation.check, violation.text] += (
            [Place(violation.urn, violation.aspect, violation.field, None, None)] if violation.urn else []
        )
    for (check, text), places in by_text.items():
        yield Finding("truth" if check == "truth" else "invariant", text, places)
