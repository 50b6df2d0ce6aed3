"""What happens to a catalog that one emitter filled when another takes over."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from urnproof.compare import delta
from urnproof.compare.causes import cause
from urnproof.compare.graph import Edge, Graph, Level
from urnproof.compare.picture import NAMED
from urnproof.compare.truth import short_name
from urnproof.metadata import urns
from urnproof.metadata.snapshot import Snapshot

_TABLE_KINDS = ("input", "output", "upstream")
_NAMED_BY_USERS = ("dataFlow", "dataJob")
_MAX_CANDIDATES = 2_000


class Change(NamedTuple):
    """`old` is left behind and `new` appears. With both, the catalog gets one entity twice."""

    cause: str
    old: str
    new: str


class Migration(NamedTuple):
    """Edges have their new names. `kept` are all edges of the later side."""

    entities: list[Change]
    lost: list[Edge]
    gained: list[Edge]
    kept: list[Edge]
    compared: int


def lasting(snapshot: Snapshot, left_out: Callable[[str], bool], unknown: Callable[[str], bool]) -> Graph:
    """Flows, jobs, datasets and their lineage. Runs are new each time, so they cannot move.

    Both functions take a flow or a job. One that is `unknown` is kept, without its datasets.
    """
    whole = Graph.of(snapshot.entities, Level.GRAPH)
    edges, hidden = {}, set()
    for edge, source in whole.edges.items():
        kind = urns.entity_type(edge.of)
        if kind in NAMED and edge.kind in (*_TABLE_KINDS, "after", "column"):
            if kind == "dataJob" and (left_out(edge.of) or (unknown(edge.of) and edge.kind != "after")):
                hidden.add(edge.to)
            else:
                edges[edge] = source
    linked = {end for edge in edges for end in (edge.of, edge.to, edge.note) if end}
    named = {urn for urn in whole.entities if urns.entity_type(urn) in NAMED}
    datasets = {urn for urn in named if urns.entity_type(urn) == "dataset" and urn in snapshot.entities}
    own = {urn for urn in named if urns.entity_type(urn) != "dataset" and not left_out(urn)}
    return Graph(own | (datasets - hidden) | linked, edges)


def migration(
    before: Graph, after: Graph, snapshots: tuple[Snapshot, Snapshot], instances: Collection[str]
) -> Migration:
    change = delta.delta(before, after, set(), (snapshots[0].entities, snapshots[1].entities))
    # Where the new URN is in use already, the edges show that the old one has become it.
    merged = {
        old.to: new.to
        for old, new in delta.moves(change)
        if old.to in change.missing and old.kind in _TABLE_KINDS
    }
    causes = {old: (new, cause(old, new, instances).change) for old, new in (change.renames | merged).items()}
    # A task that has another name is another task: nothing but a guess pairs the two.
    renames = {
        old: new
        for old, (new, why) in causes.items()
        if why != "name" or urns.entity_type(old) not in _NAMED_BY_USERS
    }
    expected = before.renamed(lambda urn: renames.get(urn, urn))
    entities = [Change(causes[old][1], old, new) for old, new in renames.items()]
    entities += [Change("no longer written", urn, "") for urn in expected.entities - after.entities]
    entities += [Change("new", "", urn) for urn in after.entities - expected.entities]
    return Migration(
        sorted(each for each in entities if urns.entity_type(each.old or each.new) in NAMED),
        sorted(expected.edges.keys() - after.edges.keys()),
        sorted(after.edges.keys() - expected.edges.keys()),
        sorted(after.edges),
        sum(urns.entity_type(urn) in NAMED for urn in before.entities),
    )


class Catalog:
    """The datasets that a catalog has."""

    def __init__(self, datasets: Iterable[str]) -> None:
        self.datasets = set(datasets)
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        self._by_platform: dict[str, list[str]] = defaultdict(list)
        for urn in sorted(self.datasets):
            self._by_ending[_ending(urn)].append(urn)
            self._by_platform[urns.parse(urn).parts[0]].append(urn)

    def dangling(self, edges: Iterable[Edge]) -> list[tuple[Edge, str]]:
        """Each edge to a dataset that it lacks, with the nearest that it has, or "" if none is near."""
        lacking = [edge for edge in edges if edge.kind in _TABLE_KINDS and edge.to not in self.datasets]
        nearest = {urn: self._nearest(urn) for urn in {edge.to for edge in lacking}}
        return [(edge, nearest[edge.to]) for edge in lacking]

    def _nearest(self, urn: str) -> str:
        namesakes = self._by_ending.get(_ending(urn))
        pool = (namesakes or self._by_platform.get(urns.parse(urn).parts[0], []))[:_MAX_CANDIDATES]
        names = {short_name(each).casefold(): each for each in pool}
        found = difflib.get_close_matches(short_name(urn).casefold(), names, 1, 0 if namesakes else 0.6)
        return names[found[0]] if found else ""


def _ending(urn: str) -> str:
    """The last step of a path or the table's own name, whatever stands for a dot in it."""
    name = urns.parse(urn).parts[1].casefold()
    return name.rstrip("/").rpartition("/")[2].replace("_", ".") if "/" in name else name.rpartition(".")[2]
