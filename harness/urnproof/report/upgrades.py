"""Which upgrade changes which URN, from the snapshots of one emitter on two stacks."""

from collections.abc import Iterator
from typing import NamedTuple

from urnproof.compare.diff import diff
from urnproof.compare.graph import Level
from urnproof.compare.picture import NAMED
from urnproof.gms.replay import read_snapshots
from urnproof.metadata import urns
from urnproof.report.merge import Merged
from urnproof.report.results import Result
from urnproof.suite.matrix import Matrix


class Move(NamedTuple):
    """A URN is empty on the side that lacks it."""

    case: str
    old: str
    new: str


class Upgrade(NamedTuple):
    emitter: str
    earlier: str
    later: str
    cases: int
    moves: list[Move]


def upgrades(matrix: Matrix, merged: Merged) -> Iterator[Upgrade]:
    """For each stack that `upgrades` or borrows from another, over the cases that ran on both."""
    results: dict[tuple[str, str], dict[str, Result]] = {}
    for result in merged.run.results:
        if result.picture and result.golden:
            results.setdefault(result.place, {})[result.case] = result
    for (later, emitter), now in results.items():
        stack = matrix.stacks.get(later)
        for earlier in [*stack.upgrades, *filter(None, [stack.borrows])] if stack else ():
            was = results.get((earlier, emitter), {})
            pairs = [(was[case], now[case]) for case in now if case in was]
            pairs = [pair for pair in pairs if all(merged.kept(each, "snapshot.json") for each in pair)]
            if pairs:
                moves = [move for pair in pairs for move in _moves(merged, *pair)]
                yield Upgrade(emitter, earlier, later, len(pairs), moves)


def _names(result: Result) -> list[str]:
    return [urn for urn, state in result.picture.nodes if state != "removed"] if result.picture else []


def _moves(merged: Merged, earlier: Result, later: Result) -> Iterator[Move]:
    if _names(earlier) == _names(later):
        return
    before, after = read_snapshots(
        *filter(None, (merged.kept(each, "snapshot.json") for each in (earlier, later)))
    )
    delta = diff(before, after, Level.URNS).delta
    changes = [*sorted(delta.renames.items()), *((urn, "") for urn in sorted(delta.missing))]
    for old, new in [*changes, *(("", urn) for urn in sorted(delta.added))]:
        if urns.entity_type(old or new) in NAMED:
            yield Move(later.case, old, new)
