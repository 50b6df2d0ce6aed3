"""Which upgrade changes which URN, from the results of one emitter on two stacks."""

from collections.abc import Iterator
from typing import NamedTuple

from urnproof.checks.verdict import Verdict
from urnproof.diff.delta import delta
from urnproof.diff.lineage_graph import LineageGraph
from urnproof.results.model import Result, Results
from urnproof.suite.matrix import Matrix


class Move(NamedTuple):
    """A URN that changes with an upgrade. `old` or `new` is empty if only one side has it."""

    case: str
    old: str
    new: str


class Upgrade(NamedTuple):
    """One emitter on two stacks.

    `cases` is the number compared, and `failed` the number that did not run on one of the stacks.
    """

    emitter: str
    earlier: str
    later: str
    cases: int
    failed: int
    moves: list[Move]


def upgrades(matrix: Matrix, run: Results) -> Iterator[Upgrade]:
    """Compare each stack with those that it `upgrades` or borrows from, over the cases that both have."""
    results: dict[tuple[str, str], dict[str, Result]] = {}
    for result in run.results:
        cases = results.setdefault(result.place, {})
        # Of a case's results in two modes, one that can be compared.
        if _picture(result) or result.case not in cases:
            cases[result.case] = result
    for (later, emitter), now in results.items():
        stack = matrix.stacks.get(later)
        for earlier in [*stack.upgrades, *filter(None, [stack.borrows])] if stack else ():
            was = results.get((earlier, emitter), {})
            compared, failed, moves = 0, 0, list[Move]()
            for case in (case for case in now if case in was):
                if (before := _picture(was[case])) and (after := _picture(now[case])):
                    compared += 1
                    moves += _moves(case, before, after)
                elif {was[case].verdict, now[case].verdict} & {Verdict.ERROR, Verdict.SKIPPED}:
                    failed += 1
            if compared or failed:
                yield Upgrade(emitter, earlier, later, compared, failed, moves)


def _picture(result: Result) -> LineageGraph | None:
    return result.picture if result.golden else None


def _moves(case: str, earlier: LineageGraph, later: LineageGraph) -> list[Move]:
    if earlier == later:
        return []
    change = delta(earlier.graph(), later.graph(), set(), ({}, {}))
    return [
        *(Move(case, old, new) for old, new in sorted(change.renames.items())),
        *(Move(case, old, "") for old in sorted(change.missing)),
        *(Move(case, "", new) for new in sorted(change.added)),
    ]
