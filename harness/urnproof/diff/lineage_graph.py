"""The lineage graph that the pages draw: datasets, jobs and edges, each marked as the same,
added or removed.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec

from urnproof.diff.delta import Delta
from urnproof.diff.divergence import Divergence, rewriter
from urnproof.diff.graph import Edge, Graph, Level, Source
from urnproof.metadata import urns
from urnproof.metadata.snapshot import Snapshot

State = Literal["same", "added", "removed"]

NAMED = ("dataset", "dataFlow", "dataJob")


class LineageGraph(msgspec.Struct, frozen=True, omit_defaults=True):
    """A graph for drawing. An edge holds the indexes of two nodes, upstream first.

    `renames` pair a removed node with the added one that it has become. `accepted_nodes` and `accepted_edges`
    are the indexes of those that differ only as a divergence lists.
    """

    nodes: list[tuple[str, State]]
    edges: list[tuple[int, int, State]]
    renames: list[tuple[int, int]] = []
    accepted_nodes: list[int] = []
    accepted_edges: list[int] = []

    def graph(self) -> Graph:
        """The graph of the later side: everything that was not removed."""
        names = [urn for urn, _ in self.nodes]
        edges = (Edge(names[to], "upstream", names[of]) for of, to, state in self.edges if state != "removed")
        return Graph(
            {urn for urn, state in self.nodes if state != "removed"},
            {edge: Source(edge.of, "", "") for edge in edges},
        )


def lineage(edges: Iterable[Edge]) -> set[tuple[str, str]]:
    """Edges between datasets and jobs, upstream first."""
    return {
        (edge.of, edge.to) if edge.kind == "output" else (edge.to, edge.of)
        for edge in edges
        if edge.kind in ("input", "output", "after", "upstream")
        if urns.entity_type(edge.of) in NAMED and urns.entity_type(edge.to) in NAMED
    }


def draw(before: Snapshot | None, after: Snapshot) -> LineageGraph:
    now = Graph.of(after.entities, Level.GRAPH)
    was = Graph.of(before.entities, Level.GRAPH) if before else now
    names = sorted(urn for urn in was.entities | now.entities if urns.entity_type(urn) in NAMED)
    place, old, new = {urn: at for at, urn in enumerate(names)}, lineage(was.edges), lineage(now.edges)
    return LineageGraph(
        [(urn, _state(urn in was.entities, urn in now.entities)) for urn in names],
        [(place[a], place[b], _state((a, b) in old, (a, b) in new)) for a, b in sorted(old | new)],
    )


def explained(drawn: LineageGraph, left: Delta, listed: Sequence[Divergence]) -> LineageGraph:
    """Add the renames, and what is accepted. `left` is what differs beyond the `listed` divergences."""
    rewrite, names = rewriter(listed), [urn for urn, _ in drawn.nodes]
    later = [left.renames.get(rewrite(urn), rewrite(urn)) for urn in names]
    gone, come = left.missing | left.renames.keys(), left.added | set(left.renames.values())
    lost, gained = lineage(left.missing_edges), lineage(left.added_edges)
    removed, added = (
        {urn: at for at, (urn, state) in enumerate(drawn.nodes) if state == wanted}
        for wanted in ("removed", "added")
    )
    unlisted = {at for urn, at in removed.items() if rewrite(urn) in gone}
    unlisted |= {at for urn, at in added.items() if urn in come}

    def is_listed(of: int, to: int, state: State) -> bool:
        is_left = (later[of], later[to]) in lost if state == "removed" else (names[of], names[to]) in gained
        return state != "same" and not is_left and unlisted.isdisjoint([of, to])

    return msgspec.structs.replace(
        drawn,
        renames=[(at, added.pop(later[at])) for at in removed.values() if later[at] in added],
        accepted_nodes=[
            at for at, (_, state) in enumerate(drawn.nodes) if state != "same" and at not in unlisted
        ],
        accepted_edges=[at for at, edge in enumerate(drawn.edges) if is_listed(*edge)],
    )


def _state(was: bool, now: bool) -> State:
    return "same" if was == now else "added" if now else "removed"
