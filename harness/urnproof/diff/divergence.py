"""Applies divergences: removes the accepted differences from a comparison, and reports those that no longer
occur.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec

from urnproof.diff.delta import Delta
from urnproof.diff.findings import Finding, Place
from urnproof.diff.graph import COLUMN_KINDS, Edge, Graph, Level, Source
from urnproof.metadata import urns


class Link(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """An edge as a divergence lists it.

    A tag may leave out `of`, for an emitter that tags everything it writes.
    """

    of: str | None = None
    edge: str
    to: str
    note: str = ""


class Excuses(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """What a divergence excuses: exact differences from the golden, and the texts of known `violations`.

    Listing a URN as missing also excuses its missing edges.
    """

    rewritten: dict[str, str] = {}
    added: list[str | Link] = []
    missing: list[str | Link] = []
    lacks: Literal["column-lineage"] | None = None
    violations: list[str] = []

    @property
    def concern_golden(self) -> bool:
        return bool(self.rewritten or self.added or self.missing or self.lacks)


class Divergence(NamedTuple):
    cause: str
    reason: str
    excuses: Excuses


def rewriter(divergences: Sequence[Divergence]) -> Callable[[str], str]:
    """A function that applies the listed rewrites to a URN. Rewriting a flow rewrites its jobs, and a dataset
    its columns.
    """
    rewritten = {old: new for divergence in divergences for old, new in divergence.excuses.rewritten.items()}

    def rewrite(urn: str) -> str:
        if urn in rewritten or not rewritten:
            return rewritten.get(urn, urn)
        parent = urns.parent(urn)
        return urn.replace(parent, rewrite(parent), 1) if parent else urn

    return rewrite


class Excused(NamedTuple):
    golden: Graph
    actual: Graph
    stale: list[Finding]


def excuse(golden: Graph, actual: Graph, divergences: Sequence[Divergence], level: Level) -> Excused:
    """Take what the divergences list out of both sides."""
    named, sent = golden.entities, actual.entities
    golden = golden.renamed(rewriter(divergences))
    actual = Graph(set(actual.entities), dict(actual.edges))
    # Each is judged against the whole difference, so the order of the list does not matter.
    only_golden = Graph(golden.entities - actual.entities, _less(golden, actual))
    only_actual = Graph(actual.entities - golden.entities, _less(actual, golden))
    has_columns = _columns(actual)

    def unused(excuses: Excuses) -> Iterator[object]:
        for old, new in excuses.rewritten.items():
            if old not in named or old in sent or new not in sent:
                yield {old: new}
        for entries, side, only in (
            (excuses.missing, golden, only_golden),
            (excuses.added, actual, only_actual),
        ):
            for entry in entries:
                if isinstance(entry, Link) and level is Level.URNS and entry.edge != "removed":
                    continue
                if not _remove(side, _listed(entry, only, with_edges=side is golden)):
                    yield entry
        if excuses.lacks:
            columns = _columns(only_golden)
            if has_columns.entities or has_columns.edges or not _remove(golden, columns):
                yield {"lacks": excuses.lacks}

    findings = [
        stale(divergence, entries)
        for divergence in divergences
        if (entries := list(unused(divergence.excuses)))
    ]
    return Excused(golden, actual, findings)


def stale(divergence: Divergence, entries: Sequence[object]) -> Finding:
    return Finding(
        "stale",
        f"the divergence '{divergence.cause}' lists something that does not occur here",
        [Place(divergence.cause, "", "", msgspec.to_builtins(entry), None) for entry in entries],
    )


def drafted(delta: Delta) -> Excuses:
    """The excuses that would cover exactly this difference.

    Missing URNs are named as they are after the rewrites.
    """
    rewritten = dict(sorted(delta.renames.items()))
    rewrite = rewriter([Divergence("", "", Excuses(rewritten=rewritten))])
    edges = {edge: source for edge, source in delta.missing_edges.items() if delta.missing.isdisjoint(edge)}
    missing = Graph(delta.missing, edges).renamed(rewrite)
    return Excuses(
        rewritten=rewritten,
        added=[*sorted(delta.added), *map(_as_link, sorted(delta.added_edges))],
        missing=[*sorted(missing.entities), *map(_as_link, sorted(missing.edges))],
    )


def _as_link(edge: Edge) -> Link:
    return Link(of=edge.of, edge=edge.kind, to=edge.to, note=edge.note)


def _less(side: Graph, other: Graph) -> dict[Edge, Source]:
    return {edge: source for edge, source in side.edges.items() if edge not in other.edges}


def _columns(side: Graph) -> Graph:
    return Graph(
        {urn for urn in side.entities if urn.startswith("urn:li:schemaField:")},
        {edge: source for edge, source in side.edges.items() if edge.kind in COLUMN_KINDS},
    )


def _listed(entry: str | Link, only: Graph, *, with_edges: bool) -> Graph:
    if isinstance(entry, Link):
        wanted = {
            edge for edge in only.edges if edge == (entry.of or edge.of, entry.edge, entry.to, entry.note)
        }
        return Graph(set(), {edge: only.edges[edge] for edge in wanted})
    if entry not in only.entities:
        return Graph(set(), {})
    return Graph(
        {entry}, {edge: source for edge, source in only.edges.items() if with_edges and entry in edge}
    )


def _remove(side: Graph, part: Graph) -> bool:
    side.entities -= part.entities
    for edge in part.edges:
        side.edges.pop(edge, None)
    return bool(part.entities or part.edges)
