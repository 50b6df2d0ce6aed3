"""Findings at the `aspects` level: what still differs once renames and edges have been accounted for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from urnproof.diff import fields, graph
from urnproof.diff.findings import Finding, Place, count
from urnproof.diff.graph import Edge
from urnproof.metadata import urns
from urnproof.metadata.canonical import canonical
from urnproof.metadata.schema import Value, map_urns, registry
from urnproof.metadata.snapshot import Aspects, Entities, values

_INDEX = re.compile(r'\[(?:\d*:?|".*?"|\[.*?\])\]')
_SEGMENT = re.compile(r"[./]")


def _subject(edge: Edge) -> Edge:
    """The edge by which an item is identified.

    One item of column lineage holds all the edges into a column.
    """
    return edge._replace(to="") if edge.kind == "column" else edge


def findings(
    golden: Entities,
    actual: Entities,
    rename: Callable[[str], str],
    pairs: dict[str, str],
    reported_entities: set[str],
    reported_edges: Iterable[Edge],
) -> list[Finding]:
    """The differences within aspects.

    `rename` maps every golden URN to the actual one, and `pairs` are the renames that are already reported.
    """
    explained = set(map(_subject, reported_edges))
    groups: dict[tuple[str, str], list[Place]] = defaultdict(list)
    compared = sorted((rename(old), old) for old in golden)
    compared += [(urn, "") for urn in sorted(actual.keys() - {urn for urn, _ in compared})]
    for urn, old in compared:
        if urn in reported_entities:
            continue
        was, now = golden.get(old, {}), actual.get(urn, {})
        echoes: set[tuple[str, str]] | None = None
        for place in _places(
            urn, {name: _renamed(name, held, rename) for name, held in was.items()}, now, explained
        ):
            if pairs and isinstance(place.expected, str) and isinstance(place.actual, str):
                echoes = _changed_names(old, was, pairs) if echoes is None else echoes
                if _is_echo(place.expected, place.actual, echoes):
                    continue
            if place.field:
                groups[
                    "field", f"{place.aspect}.{_INDEX.sub('[]', place.field)} differs".replace(".[", "[")
                ].append(place)
            else:
                groups[
                    "aspect", f"{place.aspect} is {'missing' if place.actual is None else 'added'}"
                ].append(place)
    return [
        Finding(
            "aspect" if kind == "aspect" else "field",
            f"{summary} on {count(len({place.urn for place in places}), 'entity')}",
            places,
        )
        for (kind, summary), places in sorted(groups.items())
    ]


def _renamed(aspect: str, held: Any, rename: Callable[[str], str]) -> Any:
    def one(value: Value) -> Value:
        mapped = map_urns(aspect, value, rename)
        return value if mapped == value else canonical(aspect, mapped)

    return [one(event) for event in held] if isinstance(held, list) else one(held)


def _places(urn: str, golden: Aspects, actual: Aspects, explained: set[Edge]) -> Iterator[Place]:
    for aspect in sorted(golden.keys() | actual.keys()):
        was, now = golden.get(aspect), actual.get(aspect)
        if was == now:
            continue
        if aspect == graph.RUN_EVENTS and graph.outcome(urn, was or now or []) in explained:
            continue
        if was is None or now is None:
            if not _without_explained(urn, aspect, [was or now], explained)[1]:
                yield Place(urn, aspect, "", was, now)
        elif isinstance(was, list):
            yield from (
                Place(urn, aspect, *difference) for difference in fields.list_differences(was, now, "")
            )
        else:
            (was, now), _ = _without_explained(urn, aspect, [was, now], explained)
            record = registry().aspects[aspect].record
            yield from (
                Place(urn, aspect, *difference) for difference in fields.differences(record, was, now)
            )


def _without_explained(
    urn: str, aspect: str, sides: list[Any], explained: set[Edge]
) -> tuple[list[Any], bool]:
    """Each side without the items that carry a reported edge, and whether there were any."""
    any_removed = False
    for field, (kind, key) in graph.EDGE_FIELDS.get(aspect, {}).items() if explained else ():
        held = [values(side.get(field, [])) for side in sides]
        kept = [
            [
                item
                for item in items
                if explained.isdisjoint(map(_subject, graph.item_edges(urn, kind, key, item)))
            ]
            for items in held
        ]
        if kept != held:
            any_removed = True
            is_list = any(isinstance(side.get(field), list) for side in sides)
            sides = [
                {**side, field: items if is_list else None} for side, items in zip(sides, kept, strict=True)
            ]
    return sides, any_removed


def _changed_names(urn: str, aspects: Aspects, pairs: dict[str, str]) -> set[tuple[str, str]]:
    """(old, new) for each part and segment that changed in this entity's URN or in one that it refers to."""
    changed = set()
    for old in pairs.keys() & graph.mentioned({urn: aspects}):
        for was, now in zip(urns.parse(old).parts, urns.parse(pairs[old]).parts, strict=False):
            changed.add((was, now))
            changed.update(zip(_SEGMENT.split(was)[::-1], _SEGMENT.split(now)[::-1], strict=False))
    return {(was, now) for was, now in changed if was and was != now}


def _is_echo(expected: str, actual: str, changed: set[tuple[str, str]]) -> bool:
    """Whether a text differs only because it repeats a name that is already reported as changed."""
    if (expected, actual) in changed:
        return True
    # Longest first: a whole name before its segments. The limit keeps the time per text constant.
    for was, now in sorted(changed, key=lambda pair: (-len(pair[0]), pair)) if len(changed) <= 100 else ():
        expected = expected.replace(was, now)
        if expected == actual:
            return True
    return False
