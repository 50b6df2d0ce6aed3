"""A divergence excuses exactly what it lists, and fails when that no longer happens."""

import pytest

from helpers import column, column_edge, dataset, job, lineage, stored, summaries, tags
from urnproof.diff.divergence import Divergence, Excuses, Link, drafted
from urnproof.diff.graph import Level
from urnproof.diff.snapshots import diff

A, UPPER, B, T, U = dataset("a"), dataset("A"), dataset("b"), job("t"), job("u")
COLUMNS = [column_edge(column(A, "x"), column(B, "y"))]
PLAIN = [lineage(T, [A], [B]), lineage(U, [A])]

# excuses, the golden, an output that they excuse, and one that they must not.
EXAMPLES = {
    "rewritten": (
        Excuses(rewritten={A: UPPER}),
        [lineage(T, [A], [B], fineGrainedLineages=COLUMNS)],
        [lineage(T, [UPPER], [B], fineGrainedLineages=[column_edge(column(UPPER, "x"), column(B, "y"))])],
        [lineage(T, [UPPER], [B], fineGrainedLineages=COLUMNS)],
    ),
    "two names merged": (
        Excuses(rewritten={UPPER: A}),
        [lineage(T, [A, UPPER], [B]), lineage(U, [UPPER])],
        PLAIN,
        [lineage(T, [A], [B]), lineage(U)],
    ),
    "missing entity": (
        Excuses(missing=[B]),
        PLAIN,
        [lineage(T, [A]), lineage(U, [A])],
        [lineage(T, [A]), lineage(U)],
    ),
    "missing edge": (
        Excuses(missing=[Link(of=U, edge="input", to=A)]),
        PLAIN,
        [lineage(T, [A], [B]), lineage(U)],
        [lineage(T, [], [B]), lineage(U, [A])],
    ),
    "added entity": (
        Excuses(added=[UPPER, Link(of=U, edge="output", to=UPPER)]),
        PLAIN,
        [lineage(T, [A], [B]), lineage(U, [A], [UPPER])],
        [lineage(T, [A, UPPER], [B]), lineage(U, [A], [UPPER])],
    ),
    "tag on everything": (
        Excuses(added=["urn:li:tag:mine", Link(edge="tag", to="urn:li:tag:mine")]),
        PLAIN,
        [*PLAIN, tags(T, "mine"), tags(U, "mine")],
        [*PLAIN, tags(T, "mine", "other")],
    ),
    "no column lineage": (
        Excuses(lacks="column-lineage"),
        [lineage(T, [A], [B], fineGrainedLineages=COLUMNS)],
        [lineage(T, [A], [B])],
        [lineage(T, [A])],
    ),
}


@pytest.mark.parametrize(("excuses", "golden", "excused", "worse"), EXAMPLES.values(), ids=EXAMPLES)
def test_a_divergence_is_exact(excuses, golden, excused, worse):
    listed = [Divergence("cause", "reason", excuses)]
    assert summaries(golden, excused, "graph")
    assert summaries(golden, excused, "graph", listed) == []
    assert summaries(golden, worse, "graph", listed)
    assert any(
        line.startswith("stale: the divergence 'cause'")
        for line in summaries(golden, golden, "graph", listed)
    )


def test_an_emitter_with_some_column_lineage_does_not_lack_it():
    more = [*COLUMNS, column_edge(column(A, "p"), column(B, "q"))]
    listed = [Divergence("cause", "reason", Excuses(lacks="column-lineage"))]
    assert summaries(
        [lineage(T, fineGrainedLineages=more)], [lineage(T, fineGrainedLineages=COLUMNS)], "graph", listed
    )


def test_a_draft_excuses_the_lost_columns_of_a_renamed_dataset():
    golden, actual = [lineage(T, [A], [B], fineGrainedLineages=COLUMNS)], [lineage(T, [UPPER], [B])]
    draft = drafted(diff(stored(*golden), stored(*actual), Level.GRAPH).delta)
    assert draft == Excuses(rewritten={A: UPPER}, missing=[column(UPPER, "x"), column(B, "y")])
    assert summaries(golden, actual, "graph", [Divergence("cause", "reason", draft)]) == []
