"""Compare two snapshots: identity first, then edges, then fields."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import get_args

import msgspec

from urnproof.diff import aspects, delta, graph
from urnproof.diff.divergence import Divergence, excuse, rewriter
from urnproof.diff.findings import Finding, Kind, Place, count, render
from urnproof.diff.graph import Graph, Level
from urnproof.metadata import urns
from urnproof.metadata.canonical import encode
from urnproof.metadata.snapshot import Loss, Snapshot
from urnproof.reporters.masking import replace_url_secrets

_LOSS_WORDS = {
    "dropped": "a GMS drops {} and reports success",
    "rejected": "a GMS rejects {}",
    "trimmed": "a GMS removes a field from {}",
    "damaged": "the client garbles the URN of {}",
    "fragile": "the quickstart's GMS would lose {}",
    "unindexed": "a GMS stores {} but cannot index it",
}
_WRITE_WORDS = {
    "seeded": "not written",
    "created": "created only if absent",
    "patched": "patched (PATCH)",
    "replaced": "replaced (UPSERT)",
}


@dataclass(frozen=True)
class Diff:
    """The result of a comparison.

    With no `findings`, the snapshots are equal at that level, apart from the divergences.

    `notes` are writes that a GMS loses on both sides alike. `delta` has the differing entities and edges as
    data.
    """

    findings: list[Finding]
    notes: list[Finding]
    delta: delta.Delta
    level: Level
    # Whether neither side holds anything.
    is_empty: bool = False

    def to_text(self) -> str:
        notes = f"The same on both sides, so no difference:\n{render(self.notes)}" if self.notes else ""
        verdict = f"{count(len(self.findings), 'finding')}" if self.findings else "No difference"
        closing = (
            f"{verdict} at the {self.level.value} level{': neither side stores anything' * self.is_empty}."
        )
        return "\n\n".join(filter(None, [render(self.findings), notes, closing]))

    def to_json(self) -> str:
        report = {
            "format": 1,
            "level": self.level,
            "equal": not self.findings,
            "findings": self.findings,
            "notes": self.notes,
        }
        return replace_url_secrets(msgspec.json.format(encode(report)).decode())


def diff(
    golden: Snapshot, actual: Snapshot, level: Level = Level.ASPECTS, divergences: Sequence[Divergence] = ()
) -> Diff:
    # An entity that is the same on both sides only matters for the URNs that it mentions, unless a
    # divergence says that it should have differed.
    same = (
        {}
        if divergences
        else {u: held for u, held in golden.entities.items() if actual.entities.get(u) == held}
    )
    was = {urn: held for urn, held in golden.entities.items() if urn not in same}
    now = {urn: held for urn, held in actual.entities.items() if urn not in same}
    before, after = Graph.of(was, level), Graph.of(now, level)
    stale: list[Finding] = []
    if divergences:
        before, after, stale = excuse(before, after, divergences, level)
    one_sided = before.entities ^ after.entities
    shared = set(same) if one_sided <= same.keys() else graph.mentioned(same)
    change = delta.delta(before, after, shared, (was, now))
    instances = {
        urns.parse(urn).parts[1]
        for urn in (*before.entities, *after.entities, *shared)
        if urn.startswith("urn:li:dataPlatformInstance:")
    }
    findings = [
        *delta.findings(change, was, now, instances),
        *loss_findings(actual.losses - golden.losses),
        # A garbled URN is stored, so where only the golden has one, the entities differ too.
        *loss_findings(
            (loss for loss in golden.losses - actual.losses if loss.kind != "damaged"), " of the golden"
        ),
        *stale,
    ]
    if level is Level.ASPECTS:
        rewrite = rewriter(divergences)

        def rename(urn: str) -> str:
            urn = rewrite(urn)
            return change.renames.get(urn, urn)

        reported_edges = [*change.missing_edges, *change.added_edges]
        findings += aspects.findings(
            was, now, rename, change.renames, change.missing | change.added, reported_edges
        )
        findings += _write_findings(golden, actual, rename)
    findings.sort(key=lambda finding: get_args(Kind).index(finding.kind))
    is_empty = not (golden.entities or actual.entities)
    return Diff(findings, loss_findings(golden.losses & actual.losses), change, level, is_empty)


def _write_findings(golden: Snapshot, actual: Snapshot, rename: Callable[[str], str]) -> list[Finding]:
    """Aspects that both sides hold but wrote differently, as by UPSERT and by PATCH. An older golden does not
    say, and matches any.
    """
    if golden.kinds is None or not (golden.kinds or actual.kinds):
        return []
    groups: dict[tuple[str, str, str], list[Place]] = defaultdict(list)
    for old, held in golden.entities.items():
        urn = rename(old)
        for aspect in held.keys() & actual.entities.get(urn, {}).keys():
            if (was := golden.kind(old, aspect)) != (now := actual.kind(urn, aspect)):
                groups[aspect, was, now].append(Place(urn, aspect, "", was, now))
    return [
        Finding(
            "write",
            f"{aspect} is {_WRITE_WORDS[now]} on {count(len(places), 'entity')}, and was {_WRITE_WORDS[was]}",
            sorted(places, key=lambda place: place.urn),
        )
        for (aspect, was, now), places in sorted(groups.items())
    ]


def loss_findings(losses: Iterable[Loss], whose: str = "") -> list[Finding]:
    groups: dict[tuple[str, str], list[Place]] = defaultdict(list)
    for loss in sorted(losses):
        content = loss.content or None
        values = (content, None) if whose else (None, content)
        groups[loss.kind, loss.reason].append(Place(loss.urn, loss.aspect, "", *values))
    return [
        Finding("loss", f"{_LOSS_WORDS[kind].format(count(len(places), 'write') + whose)}: {reason}", places)
        for (kind, reason), places in groups.items()
    ]
