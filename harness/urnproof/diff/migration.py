"""What happens to a catalog that one emitter filled when another takes over."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from urnproof.diff import delta
from urnproof.diff.causes import cause, decoded
from urnproof.diff.graph import Edge, Graph
from urnproof.diff.lineage_graph import NAMED
from urnproof.diff.renames import Pairing
from urnproof.metadata import urns
from urnproof.metadata.snapshot import Snapshot

TABLE_KINDS = ("input", "output", "upstream")
_NAMED_BY_USERS = ("dataFlow", "dataJob")
_LABELS = ("corpuser", "corpGroup", "tag", "glossaryTerm", "domain", "dataPlatformInstance")


class Change(NamedTuple):
    """An entity that changes: `old` is left behind and `new` appears.

    If both are set, the catalog gets a duplicate.
    """

    cause: str
    old: str
    new: str


class Migration(NamedTuple):
    """The changes to entities and edges.

    Edges have their new names, and `kept` are all the edges of the later side.
    """

    entities: list[Change]
    lost: list[Edge]
    gained: list[Edge]
    kept: list[Edge]
    compared: int


def lasting(
    whole: Graph, left_out: Callable[[str], bool], is_made_up: Callable[[str], bool] = lambda urn: False
) -> Graph:
    """The part of a graph that lasts between runs: flows, jobs, datasets and their lineage.

    `left_out` says of a flow, a job or a run whether to drop it, and `is_made_up` says so of a column.
    """
    edges, hidden, linked, removed = {}, set(), set[str](), set()
    for edge, source in whole.edges.items():
        if edge.kind == "removed":
            removed.add(edge.of)
        elif edge.kind in (*TABLE_KINDS, "after", "column"):
            if is_made_up(edge.to) or left_out(edge.of):
                hidden.add(edge.to)
            elif urns.entity_type(edge.of) in NAMED:
                edges[edge] = source
                linked.update(filter(None, (edge.of, edge.to, edge.note)))
            elif urns.entity_type(edge.to) == "dataset":
                # The copies of a mapped task overwrite one job's lineage, and only their runs keep it all.
                linked.add(edge.to)
    named = {urn for urn in whole.entities if urns.entity_type(urn) in NAMED and not left_out(urn)}
    return Graph(((named - hidden) | linked) - removed, edges)


def respelled(before: Graph, after: Graph, instances: Collection[str]) -> list[Change]:
    """Owners, tags and the like that keep their name but get another URN. Those that are only new or lost are
    left out.
    """
    was, now = (
        {urn for urn in side.entities if urns.entity_type(urn) in _LABELS} for side in (before, after)
    )

    def name(urn: str) -> str:
        return "".join(filter(str.isalnum, decoded(urns.parse(urn).parts[-1]).casefold()))

    pairing = Pairing(was - now, now - was)
    pairing.join(name, name)
    return [Change(cause(old, new, instances).change, old, new) for old, new in sorted(pairing.pairs.items())]


def migration(
    before: Graph, after: Graph, snapshots: tuple[Snapshot, Snapshot], instances: Collection[str]
) -> Migration:
    change = delta.delta(before, after, set(), (snapshots[0].entities, snapshots[1].entities))
    # Where the new URN is in use already, the edges show that the old one has become it.
    merged = {
        old.to: new.to
        for old, new in delta.moves(change)
        if old.to in change.missing and old.kind in TABLE_KINDS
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
        sorted(change for change in entities if urns.entity_type(change.old or change.new) in NAMED),
        sorted(expected.edges.keys() - after.edges.keys()),
        sorted(after.edges.keys() - expected.edges.keys()),
        sorted(after.edges),
        sum(urns.entity_type(urn) in NAMED for urn in before.entities),
    )
