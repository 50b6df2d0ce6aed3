"""The edges that lead to given entities, as a server's graph index has them from the schemas."""

from collections.abc import Iterator, Mapping
from functools import cache

import msgspec

from urnproof.gms import search, wire
from urnproof.gms.store import Store
from urnproof.metadata import urns
from urnproof.metadata.schema import Field, Record, Step, Value, map_urns, registry, transformer


class _Criteria(msgspec.Struct):
    criteria: list[search.Rule]


class _Filter(msgspec.Struct):
    alternatives: list[_Criteria] = msgspec.field(name="and")


def scroll(store: Store, query: Mapping[str, str], body: bytes) -> Value:
    filters = wire.decode(body, dict[str, _Filter])
    rules = [rule for given in filters.values() for group in given.alternatives for rule in group.criteria]
    is_plain = [(rule.field, rule.condition, rule.negated) for rule in rules] == [("urn", "EQUAL", False)]
    if (
        not is_plain
        or list(filters) != ["destinationFilter"]
        or query.keys() - {"count", "scrollId", "includeSoftDelete"}
    ):
        raise search.Unsupported("a scroll of relationships by more than the URNs that they lead to")
    wanted, with_removed = set(rules[0].values), query.get("includeSoftDelete") == "true"
    edges = sorted(
        {
            (of, name, to)
            for of in store.urns()
            for name, to in _edges(store, of, with_removed)
            if to in wanted
        }
    )
    start = wire.decode(query.get("scrollId", "0").encode(), int)
    end = start + wire.decode(query.get("count", "10").encode(), int)
    results = [
        {"relationshipType": name, "source": _end(of), "destination": _end(to)}
        for of, name, to in edges[start:end]
    ]
    return {"results": results, "scrollId": str(end) if end < len(edges) else None}


def _end(urn: str) -> Value:
    return {"urn": urn, "entityType": urns.entity_type(urn)}


def _edges(store: Store, urn: str, with_removed: bool) -> Iterator[tuple[str, str]]:
    held = {aspect: version.value for aspect, version in store.read(urn).items()}
    for aspect, value in held.items() if with_removed or not held.get("status", {}).get("removed") else ():
        for field, name in _relationships(aspect).items():
            found: list[str] = []
            map_urns(aspect, {field: value[field]} if field in value else {}, found.append)
            yield from ((name, to) for to in found)


@cache
def _relationships(aspect: str) -> dict[str, str]:
    """The fields of an aspect that make edges, each with the first kind of edge that is declared in it."""
    declared: list[Value] = []

    def note(record: Record | None, field: Field, inner: Step | None) -> None:
        declared.extend(filter(None, [field.get("Relationship")]))

    found = {}
    for field in registry().aspects[aspect].record["fields"]:
        declared.clear()
        note(None, field, None)
        transformer(field["type"], note)
        if declared:
            # It stands by itself, or under the path of the values that it is for.
            found[field["name"]] = declared[0].get("name") or next(iter(declared[0].values()))["name"]
    return found
