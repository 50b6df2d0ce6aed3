"""The datasets that a catalog has, and the nearest of them to one that it lacks."""

import bisect
import difflib
from collections.abc import Callable, Iterable
from functools import cached_property

from urnproof.diff.graph import Edge
from urnproof.diff.migration import TABLE_KINDS
from urnproof.metadata import urns, validation
from urnproof.metadata.urns import short_name

# How many neighbours on each side, in each order, are compared letter by letter.
_NEIGHBOURS = 12
# Between names that do not end in the same word, a lesser likeness is chance.
_LEAST_LIKENESS = 0.6
_PUNCTUATION = bytes.maketrans(b"/_-@:", b".....")
_NAME_START = len("urn:li:dataset:(urn:li:dataPlatform:")


def _plain(urn: str) -> bytes:
    """The dataset's name in lower case, with each punctuation mark replaced by a dot."""
    name = urn[urn.find(",", _NAME_START) + 1 : urn.rfind(",")]
    return name.casefold().encode().translate(_PUNCTUATION).strip(b".")


def _last_word(name: bytes) -> bytes:
    return name.rpartition(b".")[2]


# Sorted by one of these, a name lies next to those with the same start, end, or last word and start.
_ORDERS: list[Callable[[bytes], bytes]] = [
    lambda name: name,
    lambda name: name[::-1],
    lambda name: name[name.rfind(b".") + 1 :] + b" " + name,
]


class Catalog:
    def __init__(self, datasets: set[str]) -> None:
        self.datasets = datasets

    def dangling(self, edges: Iterable[Edge]) -> list[tuple[Edge, str]]:
        """Each edge to a dataset that the catalog lacks, with the nearest dataset that it has, or "" if none
        is near.
        """
        lacking = [edge for edge in edges if edge.kind in TABLE_KINDS and edge.to not in self.datasets]
        nearest = {urn: self._nearest(urn) for urn in {edge.to for edge in lacking}}
        return [(edge, nearest[edge.to]) for edge in lacking]

    @cached_property
    def _by_name(self) -> dict[bytes, list[str]]:
        by_name: dict[bytes, list[str]] = {}
        for urn in self.datasets:
            by_name.setdefault(_plain(urn), []).append(urn)
        return by_name

    @cached_property
    def _sorted_names(self) -> list[list[bytes]]:
        names = sorted(self._by_name)
        return [sorted(names, key=order) for order in _ORDERS]

    def _candidates(self, name: bytes) -> set[bytes]:
        if name in self._by_name:
            return {name}
        found = set()
        for order, names in zip(_ORDERS, self._sorted_names, strict=True):
            at = bisect.bisect(names, order(name), key=order)
            found.update(names[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS])
        return found

    def _nearest(self, urn: str) -> str:
        name, platform = _plain(urn), urns.parse(urn).parts[0]
        matcher = difflib.SequenceMatcher(None, b=short_name(urn).casefold(), autojunk=False)
        best = (False, False, 0.0, "")
        for other in self._candidates(name):
            same_word = _last_word(other) == _last_word(name)
            # One name may be the other with a bucket, a catalog or an instance in front.
            same_end = (b"." + other).endswith(b"." + name) or (b"." + name).endswith(b"." + other)
            for candidate in self._by_name[other]:
                if validation.entity_urn_problem(candidate):
                    continue
                matcher.set_seq1(short_name(candidate).casefold())
                likeness = matcher.ratio()
                if same_word or (likeness >= _LEAST_LIKENESS and urns.parse(candidate).parts[0] == platform):
                    best = max(
                        best, (same_end, same_word and likeness >= _LEAST_LIKENESS, likeness, candidate)
                    )
        return best[-1]
