"""The difference between two graphs, as data and as findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from urnproof.diff import graph
from urnproof.diff.causes import cause
from urnproof.diff.findings import Finding, Place, count
from urnproof.diff.graph import Edge, Graph, Source
from urnproof.diff.renames import Pairing
from urnproof.metadata import urns
from urnproof.metadata.snapshot import Entities


@dataclass(frozen=True)
class Delta:
    """The entities and edges that differ.

    Edges have the renames applied, except `renamed_edges`, which keep the golden's names.
    """

    renames: dict[str, str]
    missing: set[str]
    added: set[str]
    missing_edges: dict[Edge, Source]
    added_edges: dict[Edge, Source]
    renamed_edges: list[Edge]


def delta(golden: Graph, actual: Graph, shared: set[str], written: tuple[Entities, Entities]) -> Delta:
    """Compare two graphs, which may be partial.

    `shared` are further URNs that are known to be on both sides.
    """
    gone, new = golden.entities - actual.entities - shared, actual.entities - golden.entities - shared
    # A flow or a dataset may be named only inside its children's URNs, and they can still follow it.
    old_parents, new_parents = _parents(gone) - actual.entities, _parents(new) - golden.entities
    pairing = Pairing(gone | (old_parents - new_parents), new | (new_parents - old_parents))
    pairing.by_name()
    pairing.by_neighbours(golden.edges, actual.edges)
    pairing.by_likeness(golden.edges, actual.edges)
    pairing.by_neighbours(golden.edges, actual.edges)
    pairing.by_content(*written)
    renames = {old: now for old, now in pairing.pairs.items() if old in gone and now in new}
    expected = golden.renamed(lambda urn: renames.get(urn, urn)).edges if renames else golden.edges
    return Delta(
        renames,
        gone - renames.keys(),
        new - set(renames.values()),
        {edge: source for edge, source in expected.items() if edge not in actual.edges},
        {edge: source for edge, source in actual.edges.items() if edge not in expected},
        [edge for edge in golden.edges if not renames.keys().isdisjoint(edge)] if renames else [],
    )


def _parents(children: set[str]) -> set[str]:
    return set(filter(None, map(urns.parent, children)))


def findings(change: Delta, golden: Entities, actual: Entities, instances: set[str]) -> list[Finding]:
    moved = dict(moves(change))
    # A URN that some edges left and others kept is a split, and that finding speaks for it.
    missing = change.missing - {edge.to for edge in moved}
    added = change.added - {edge.to for edge in moved.values()}
    missing_edges = change.missing_edges.keys() - moved.keys()
    added_edges = change.added_edges.keys() - set(moved.values())
    return [
        *_rename_findings(change, golden, instances),
        *_entity_findings(missing, missing_edges, golden, is_missing=True),
        *_entity_findings(added, added_edges, actual, is_missing=False),
        *_move_findings(moved, change.added_edges, instances),
        *_edge_findings({e: change.missing_edges[e] for e in missing_edges if missing.isdisjoint(e)}, True),
        *_edge_findings({e: change.added_edges[e] for e in added_edges if added.isdisjoint(e)}, False),
    ]


def _edge_counts(edges: Iterable[Edge], group_of: dict[str, tuple[str, ...]]) -> dict[tuple[str, ...], int]:
    counts: dict[tuple[str, ...], int] = defaultdict(int)
    for edge in edges:
        for group in {group_of[end] for end in edge if end in group_of}:
            counts[group] += 1
    return counts


def _rename_findings(change: Delta, golden: Entities, instances: set[str]) -> Iterator[Finding]:
    roots: dict[tuple[str, ...], dict[str, tuple[str, str]]] = defaultdict(dict)
    group_of: dict[str, tuple[str, ...]] = {}
    for old in sorted(change.renames):
        root = cause(old, change.renames[old], instances)
        group: tuple[str, ...] = (urns.entity_type(root.old), root.change)
        group_of[old] = group
        if root.old == old or root.old not in roots[group]:
            roots[group][root.old] = (root.new, old)
    edges = _edge_counts(change.renamed_edges, group_of)
    where = graph.sources(golden, {seen for group in roots.values() for _, seen in group.values()})
    for group, renamed in sorted(roots.items()):
        places = [
            Place(*where.get(seen, (old, "", "")), old, new) for old, (new, seen) in sorted(renamed.items())
        ]
        yield Finding(
            "renamed", f"{count(len(places), group[0])} changed URN: {group[1]}", places, edges[group]
        )


def _entity_findings(
    entities: set[str], edges: Iterable[Edge], side: Entities, *, is_missing: bool
) -> Iterator[Finding]:
    members: dict[tuple[str, ...], list[str]] = defaultdict(list)
    group_of: dict[str, tuple[str, ...]] = {}
    for urn in sorted(entities):
        parent = urns.parent(urn)
        root = parent if parent and parent in entities else urn
        group_of[urn] = (urns.entity_type(root),)
        if root == urn:
            members[group_of[urn]].append(urn)
    counts, where = _edge_counts(edges, group_of), graph.sources(side, entities)
    for group, listed in sorted(members.items()):
        places = [_place(where.get(urn, Source(urn, "", "")), urn, is_missing) for urn in listed]
        summary = f"{count(len(listed), group[0])} {'missing' if is_missing else 'added'}"
        yield Finding("entity", summary, places, counts[group])


def _place(source: Source, value: str, is_missing: bool) -> Place:
    return Place(*source, value, None) if is_missing else Place(*source, None, value)


def moves(change: Delta) -> Iterator[tuple[Edge, Edge]]:
    """Edges that kept their start and their kind, and now lead somewhere else."""
    slots: dict[Edge, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for side, edges in enumerate((change.missing_edges, change.added_edges)):
        for edge in edges:
            if edge.to:
                slots[edge._replace(to="")][side].add(edge.to)
    for slot, (was, now) in slots.items():
        if len(was) == len(now) == 1:
            pairs = dict(zip(was, now, strict=True))
        else:
            pairing = Pairing(was, now)
            pairing.by_name()
            pairs = pairing.pairs
        yield from ((slot._replace(to=old), slot._replace(to=new)) for old, new in pairs.items())


def _target(edge: Edge) -> str:
    if edge.kind == "column":
        return f"{edge.to or '(no upstream)'} -> {edge.note}"
    return f"{edge.to} as {edge.note}" if edge.note else edge.to


def _noun(kind: str) -> str:
    return {"outcome": "run outcome", "removed": "soft deletion", "after": "job edge"}.get(
        kind, f"{kind} edge"
    )


def _move_findings(
    moves: dict[Edge, Edge], sources: dict[Edge, Source], instances: set[str]
) -> Iterator[Finding]:
    groups: dict[tuple[str, str], list[Place]] = defaultdict(list)
    for old, new in sorted(moves.items()):
        how = "" if old.kind == "outcome" else f": {cause(old.to, new.to, instances).change}"
        groups[old.kind, how].append(Place(*sources[new], _target(old), _target(new)))
    for (kind, how), places in sorted(groups.items()):
        yield Finding("edge", f"{count(len(places), _noun(kind))} changed{how}", places, len(places))


def _edge_findings(edges: dict[Edge, Source], is_missing: bool) -> Iterator[Finding]:
    groups: dict[str, list[Place]] = defaultdict(list)
    for edge, source in sorted(edges.items()):
        groups[edge.kind].append(_place(source, _target(edge), is_missing))
    for kind, places in sorted(groups.items()):
        summary = f"{count(len(places), _noun(kind))} {'missing' if is_missing else 'added'}"
        yield Finding("edge", summary, places, len(places))
