"""Whether the stored edges are those that the case knows to be right, whatever the official plugin says."""

from collections.abc import Collection, Container, Iterator

import msgspec

from urnproof.checks.invariants import Violation
from urnproof.diff.graph import Graph, Level
from urnproof.metadata import urns
from urnproof.metadata.snapshot import Snapshot
from urnproof.metadata.urns import short_name

_VERBS = {"input": "reads", "output": "writes", "after": "runs after", "upstream": "comes from"}
_DANGLING = ", which ingestion does not create"


class Edges(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A job's `reads`, `writes` and `after`, or a dataset's `upstream`, by their short names."""

    reads: list[str] = []
    writes: list[str] = []
    after: list[str] = []
    upstream: list[str] = []


def violations(
    expected: dict[str, Edges], snapshot: Snapshot, catalog: Container[str] | None
) -> Iterator[Violation]:
    """The edges that are missing or wrong.

    `catalog` has the short names of the datasets that ingestion creates.

    Edges between jobs are checked only if the case lists any.
    """
    wanted = {
        (holder, kind, target)
        for holder, edges in expected.items()
        for kind, targets in zip(_VERBS, msgspec.structs.astuple(edges), strict=True)
        for target in targets
    }
    kinds = _VERBS.keys() - (set() if any(edges.after for edges in expected.values()) else {"after"})
    found = {
        (short_name(edge.of), edge.kind, short_name(edge.to)): source
        for edge, source in Graph.of(snapshot.entities, Level.GRAPH).edges.items()
        if edge.kind in kinds and urns.entity_type(edge.of) in ("dataJob", "dataset")
    }
    for holder, kind, target in sorted(wanted - found.keys()):
        yield Violation("truth", f"missing: {holder} {_VERBS[kind]} {target}")
    for (holder, kind, target), source in sorted(found.items()):
        if (holder, kind, target) not in wanted:
            dangling = catalog is not None and kind != "after" and target not in catalog
            note = _DANGLING if dangling else ""
            yield Violation("truth", f"{_wrong(holder, kind, target)}{note}", *source)


def _wrong(holder: str, kind: str, target: str) -> str:
    return f"wrong: {holder} {_VERBS[kind]} {target}"


def is_called_wrong(upstream: str, downstream: str, texts: Collection[str]) -> bool:
    """Whether the text of one of these violations is about the edge between these URNs."""
    up, down = short_name(upstream), short_name(downstream)
    forms = [_wrong(up, kind, down) if kind == "output" else _wrong(down, kind, up) for kind in _VERBS]
    return any(form in texts or form + _DANGLING in texts for form in forms)
