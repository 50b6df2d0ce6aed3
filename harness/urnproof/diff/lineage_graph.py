"""The lineage graph that the pages draw: datasets, jobs and edges, each marked as the same,
added or removed.
"""

from typing import Literal

import msgspec

from urnproof.diff.graph import Edge, Graph, Level, Source
from urnproof.metadata import urns
from urnproof.metadata.snapshot import Snapshot

State = Literal["same", "added", "removed"]

NAMED = ("dataset", "dataFlow", "dataJob")


class LineageGraph(msgspec.Struct, frozen=True):
    """A graph for drawing. An edge holds the indexes of two nodes, upstream first."""

    nodes: list[tuple[str, State]]
    edges: list[tuple[int, int, State]]

    def graph(self) -> Graph:
        """The graph of the later side: everything that was not removed."""
        names = [urn for urn, _ in self.nodes]
        edges = (Edge(names[to], "upstream", names[of]) for of, to, state in self.edges if state != "removed")
        return Graph(
            {urn for urn, state in self.nodes if state != "removed"},
            {edge: Source(edge.of, "", "") for edge in edges},
        )


def lineage(graph: Graph) -> set[tuple[str, str]]:
    """Edges between datasets and jobs, upstream first."""
    return {
        (edge.of, edge.to) if edge.kind == "output" else (edge.to, edge.of)
        for edge in graph.edges
        if edge.kind in ("input", "output", "after", "upstream")
        if urns.entity_type(edge.of) in NAMED and urns.entity_type(edge.to) in NAMED
    }


def draw(before: Snapshot | None, after: Snapshot) -> LineageGraph:
    now = Graph.of(after.entities, Level.GRAPH)
    was = Graph.of(before.entities, Level.GRAPH) if before else now
    names = sorted(urn for urn in was.entities | now.entities if urns.entity_type(urn) in NAMED)
    place, old, new = {urn: at for at, urn in enumerate(names)}, lineage(was), lineage(now)
    return LineageGraph(
        [(urn, _state(urn in was.entities, urn in now.entities)) for urn in names],
        [(place[a], place[b], _state((a, b) in old, (a, b) in new)) for a, b in sorted(old | new)],
    )


def _state(was: bool, now: bool) -> State:
    return "same" if was == now else "added" if now else "removed"
