"""How often each emitter is right, and at parity, on the cases that it shares with the others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from urnproof.results.model import Result
from urnproof.suite.matrix import CONTROL


class Score(NamedTuple):
    """One emitter's counts in one family of stacks. Each is a number, and the number that it could be."""

    family: str
    emitter: str
    right: tuple[int, int]
    parity: tuple[int, int]
    passed: tuple[int, int]


def of(results: Sequence[Result]) -> Iterator[Score]:
    """A case counts once for each locked stack on which every emitter has a result of it.

    If it has a truth or a golden for one emitter, one that could not run it is not right, nor at parity.
    """
    families: dict[str, dict[str, dict[tuple[str, ...], Result]]] = defaultdict(lambda: defaultdict(dict))
    for result in results:
        stack, emitter = result.place
        if emitter != CONTROL and not result.advisory:
            families[result.family][emitter][(stack, *result.key[1:])] = result
    for family, emitters in families.items():
        shared = set.intersection(*map(set, emitters.values()))
        with_truth = sum(any(own[key].truth for own in emitters.values()) for key in shared)
        with_golden = sum(any(own[key].parity for own in emitters.values()) for key in shared)
        for emitter, own in emitters.items():
            yield Score(
                family,
                emitter,
                (sum(own[key].truth == "right" for key in shared), with_truth),
                (sum(own[key].parity == "same" for key in shared), with_golden),
                (sum(own[key].passed for key in shared), len(shared)),
            )
