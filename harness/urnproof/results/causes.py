"""Groups the results that did not pass, so that each cause is told once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from urnproof.diff.findings import Finding
from urnproof.results.model import Result

# The numbers and plurals in a finding's summary, which differ between the cases that one cause hits.
_AMOUNT = re.compile(r"(?<!\S)\d[\d,]*(?!\S)|(?:ies|s|y)\b")


class Cause(NamedTuple):
    """Causes that hit exactly the same results. `findings` show them in the first of those."""

    findings: list[Finding]
    results: list[Result]


def _without_symptoms(findings: list[Finding]) -> list[Finding]:
    """Where a URN or an edge differs from the golden, the wrong edges only say so again, for each task."""
    differs = any(finding.kind in ("renamed", "entity", "edge") for finding in findings)
    return [finding for finding in findings if not (differs and finding.kind == "truth")]


def _key(result: Result, finding: Finding | None) -> tuple[object, ...]:
    text = result.reason or ""
    if finding:
        names_things = finding.kind in ("truth", "invariant", "stale")
        text = finding.kind + (finding.summary if names_things else _AMOUNT.sub("", finding.summary))
    return result.verdict, result.advisory, result.place[1], text


def of(results: Sequence[Result]) -> Iterator[Cause]:
    """The causes, with those of unlocked cells last."""
    failed = sorted((result for result in results if not result.passed), key=lambda result: result.advisory)
    findings = [_without_symptoms(result.findings) for result in failed]
    # Cause -> the places in `failed` of the results that it hits.
    hits: dict[tuple[object, ...], dict[int, None]] = defaultdict(dict)
    for place, result in enumerate(failed):
        for key in [_key(result, finding) for finding in findings[place]] or [_key(result, None)]:
            hits[key][place] = None
    together = defaultdict(set)
    for key, places in hits.items():
        together[tuple(places)].add(key)
    for hit, keys in together.items():
        shown = [finding for finding in findings[hit[0]] if _key(failed[hit[0]], finding) in keys]
        yield Cause(shown, [failed[place] for place in hit])
