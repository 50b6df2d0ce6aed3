"""Pairs URNs that are gone with URNs that are new, to report them as renames.

Every step is a hash join, so the time is linear.

A wrong pair only makes a report less clear: whatever it leaves unexplained is still reported.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise

from urnproof.diff.causes import decoded
from urnproof.diff.graph import Edge
from urnproof.metadata import urns
from urnproof.metadata.canonical import encode
from urnproof.metadata.snapshot import Entities

Key = Callable[[str], Hashable]
Words = tuple[str, ...]
Clues = Callable[[str], Iterable[Hashable]]

_WORD = re.compile(r"[^\W_]+")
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
                self._pair(old, news[key])

    def by_name(self) -> None:
        """Pair by name, from the strictest likeness to the loosest.

        The jobs and columns of a pair follow it.
        """
        self._children()
        for parts in ((0, 2), (0,), (2,), ()):
            paired = len(self.pairs)
            for old_cut, new_cut in ((0, 0), (1, 0), (0, 1), (2, 0), (0, 2)):
                if parts == (0, 2) and old_cut == new_cut:
                    self.join(_name_key(parts, 0, str), _name_key(parts, 0, str))
                self.join(_name_key(parts, old_cut, _fold), _name_key(parts, new_cut, _fold))
            if parts == (0, 2):
                self.join(_flow_key, _flow_key)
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

    def by_likeness(self, golden: Iterable[Edge], actual: Iterable[Edge]) -> None:
        """Pair the datasets whose names share most words: first among those of one job, then anywhere."""
        if not (self.gone and self.new):
            return
        old_slots, new_slots = _slots(golden, self.gone, self.pairs), _slots(actual, self.new, {})
        # The end of a name says most: two files may share a long account and bucket.
        for phrases in (_endings, *[_phrases] * _ROUNDS):
            self._vote(_clues(old_slots, phrases), _clues(new_slots, phrases))
        self.join(_words_key, _words_key)
        self._children()

    def _vote(self, old_clues: Clues, new_clues: Clues) -> None:
        """Pair by clues.

        A clue that exactly one URN has on each side is a vote, and each URN must be the other's favourite.
        """
        olds, news = _unique_clues(self.gone, old_clues), _unique_clues(self.new, new_clues)
        votes = Counter((old, news[clue]) for clue, old in olds.items() if clue in news)
        best: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for (old, new), number in votes.items():
            best[old].append((number, new))
            best[new].append((number, old))
        winner = {urn: _sole_best(candidates) for urn, candidates in best.items()}
        for old, new in votes:
            if (winner[old], winner[new]) == (new, old) and _are_alike(old, new):
                self._pair(old, new)

    def _pair(self, old: str, new: str) -> None:
        self.pairs[old] = new
        self.gone.remove(old)
        self.new.remove(new)

    def by_content(self, golden: Entities, actual: Entities) -> None:
        def key(entities: Entities) -> Key:
            return lambda urn: (urns.entity_type(urn), encode(entities[urn])) if urn in entities else None

        self.join(key(golden), key(actual))


def _unique(candidates: set[str], key: Key) -> dict[Hashable, str]:
    found = _unique_clues(candidates, lambda urn: [key(urn)])
    found.pop(None, None)
    return found


def _fold(name: str) -> str:
    return decoded(name).casefold()


def _name_key(kept: tuple[int, ...], cut: int, fold: Callable[[str], str]) -> Key:
    """A key made of the name without `cut` leading segments, and of the `kept` parts: 0 is the platform and 2
    the env.
    """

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


def _flow_key(urn: str) -> Hashable:
    """A key for a flow without its platform instance, to pair flows whose instance has changed."""
    entity_type, parts = urns.parse(urn)
    rest = parts[1].partition(".")[2] if entity_type == "dataFlow" else ""
    return (parts[0], rest, parts[2]) if rest else None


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


def _words(urn: str) -> Words:
    """The words of a dataset's name, ignoring punctuation and letter case. Other URNs have none."""
    entity_type, parts = urns.parse(urn)
    return tuple(_WORD.findall(_fold(parts[1]))) if entity_type == "dataset" else ()


def _words_key(urn: str) -> Hashable:
    return _words(urn) or None


def _slots(edges: Iterable[Edge], wanted: set[str], pairs: dict[str, str]) -> dict[str, set[tuple[str, str]]]:
    """For each wanted URN, its slots: which entities have an edge to it, and of which kind."""
    slots = defaultdict(set)
    for edge in edges:
        if edge.to in wanted:
            slots[edge.to].add((pairs.get(edge.of, edge.of), edge.kind))
    return slots


def _endings(words: Words) -> set[Hashable]:
    return {words[-2:], words[-3:], words[-4:]}


def _phrases(words: Words) -> set[Hashable]:
    return {*words, *pairwise(words)}


def _clues(slots: dict[str, set[tuple[str, str]]], phrases: Callable[[Words], set[Hashable]]) -> Clues:
    """A URN's clues: each phrase of its name, combined with each of its slots."""

    def clues(urn: str) -> Iterable[Hashable]:
        words = _words(urn) if urn in slots else ()
        return [(slot, phrase) for phrase in phrases(words) for slot in slots[urn]] if words else ()

    return clues


def _unique_clues(candidates: set[str], clues: Clues) -> dict[Hashable, str]:
    holders: dict[Hashable, str] = {}
    for urn in candidates:
        for clue in clues(urn):
            holders[clue] = "" if clue in holders else urn
    return {clue: urn for clue, urn in holders.items() if urn}


def _sole_best(candidates: list[tuple[int, str]]) -> str | None:
    first, *second = sorted(candidates, reverse=True)[:2]
    return None if second and second[0][0] == first[0] else first[1]


def _are_alike(old: str, new: str) -> bool:
    was, now = set(_words(old)), set(_words(new))
    return 2 * len(was & now) > min(len(was), len(now))
