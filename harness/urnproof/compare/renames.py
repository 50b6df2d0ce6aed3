"""Pairing URNs that are gone with URNs that are new. Every step is a hash join, so the time is linear.

A wrong pair only words a difference badly: whatever it leaves unexplained is still reported.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from urnproof.compare.causes import decoded
from urnproof.compare.graph import Edge
from urnproof.metadata import urns
from urnproof.metadata.canonical import encode
from urnproof.metadata.snapshot import Entities

Key = Callable[[str], Hashable]

_FIRST_SEGMENT = re.compile(r"[^./]*[./]")
# Each round can identify the neighbours of what the last one paired: a flow, its jobs, their runs.
_ROUNDS = 3


class Pairing:
    def __init__(self, gone: Iterable[str], new: Iterable[str]) -> None:
        self.gone, self.new = set(gone), set(new)
        self.pairs: dict[str, str] = {}

    def join(self, old_key: Key, new_key: Key) -> None:
        """Pair the URNs that share a key which nothing else has."""
        if not (self.gone and self.new):
            return
        news = _unique(self.new, new_key)
        for key, old in _unique(self.gone, old_key).items() if news else ():
            if key in news:
                self.pairs[old] = news[key]
                self.gone.remove(old)
                self.new.remove(news[key])

    def by_name(self) -> None:
        """From the strictest likeness to the loosest, with the children of each pair following it."""
        self._children()
        for parts in ((0, 2), (0,), (2,), ()):
            paired = len(self.pairs)
            for old_cut, new_cut in ((0, 0), (1, 0), (0, 1), (2, 0), (0, 2)):
                if parts == (0, 2) and old_cut == new_cut:
                    self.join(_name_key(parts, 0, str), _name_key(parts, 0, str))
                self.join(_name_key(parts, old_cut, _fold), _name_key(parts, new_cut, _fold))
            if len(self.pairs) > paired:
                self._children()

    def _children(self) -> None:
        for fold in (str, _fold):
            self.join(_child_key(self.pairs, fold), _child_key({}, fold))

    def by_neighbours(self, golden: Iterable[Edge], actual: Iterable[Edge]) -> None:
        if not (self.gone and self.new):
            return
        old_edges, new_edges = _touching(golden, self.gone), _touching(actual, self.new)
        for _ in range(_ROUNDS):
            paired = len(self.pairs)
            self.join(_edge_key(old_edges, self.pairs, self.gone), _edge_key(new_edges, {}, self.new))
            if len(self.pairs) == paired:
                return
            self._children()

    def by_content(self, golden: Entities, actual: Entities) -> None:
        def key(entities: Entities) -> Key:
            return lambda urn: (urns.entity_type(urn), encode(entities[urn])) if urn in entities else None

        self.join(key(golden), key(actual))


def _unique(candidates: set[str], key: Key) -> dict[Hashable, str]:
    found: dict[Hashable, str | None] = {}
    for urn in candidates:
        each = key(urn)
        found[each] = None if each in found else urn
    return {each: urn for each, urn in found.items() if urn and each is not None}


def _fold(name: str) -> str:
    return decoded(name).casefold()


def _name_key(kept: tuple[int, ...], cut: int, fold: Callable[[str], str]) -> Key:
    """The name, less `cut` leading segments, with the `kept` parts: 0 is the platform and 2 the env."""

    def key(urn: str) -> Hashable:
        entity_type, parts = urns.parse(urn)
        if urns.parent(urn):
            return None
        name = parts[1] if len(parts) > 1 else parts[0]
        for _ in range(cut):
            if not (segment := _FIRST_SEGMENT.match(name)):
                return None
            name = name[segment.end() :]
        return entity_type, fold(name), *(parts[at] for at in kept if at < len(parts) > 1)

    return key


def _child_key(pairs: dict[str, str], fold: Callable[[str], str]) -> Key:
    def key(urn: str) -> Hashable:
        parent = urns.parent(urn)
        return (
            (urns.entity_type(urn), pairs.get(parent, parent), fold(urns.parse(urn).parts[1]))
            if parent
            else None
        )

    return key


def _touching(edges: Iterable[Edge], wanted: set[str]) -> dict[str, list[Edge]]:
    found = defaultdict(list)
    for edge in edges:
        for end in wanted.intersection(edge):
            found[end].append(edge)
    return found


def _edge_key(edges: dict[str, list[Edge]], pairs: dict[str, str], unpaired: set[str]) -> Key:
    def key(urn: str) -> Hashable:
        shape = frozenset(
            tuple("self" if end == urn else "?" if end in unpaired else pairs.get(end, end) for end in edge)
            for edge in edges.get(urn, ())
        )
        return (urns.entity_type(urn), shape) if shape else None

    return key
