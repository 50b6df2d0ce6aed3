"""How much was compared, as the lines and the table with which every answer opens."""

from collections.abc import Iterable, Sequence
from typing import Any

from urnproof.checks.coverage import Coverage
from urnproof.checks.verdict import Verdict
from urnproof.diff.findings import count, printable
from urnproof.results.model import Result, coverage_of

COLUMNS = ["operator", "compared", "declares none", "not checked"]


def headline(coverage: Coverage, results: Sequence[Result] = ()) -> str:
    totals = coverage.totals()
    line = (
        f"{count(len(coverage.tasks), 'task')}: {totals.compared:,} compared, "
        f"{totals.declares_none:,} {'declares' if totals.declares_none == 1 else 'declare'} none, "
        f"{totals.not_checked:,} not checked"
    )
    line = line if coverage.tasks else "No task is counted"
    line += f" ({totals.accepted:,} accepted)" if totals.accepted else ""
    if totals.columns_not_checked:
        line += f"; the columns of {totals.columns_not_checked:,} not checked"
    line += f"; {count(totals.not_loaded, 'file')} not loaded" if totals.not_loaded else ""
    unrun = sum(
        not result.coverage and result.verdict in (Verdict.ERROR, Verdict.SKIPPED) for result in results
    )
    return line + (f"; {count(unrun, 'case')} did not run" if unrun else "")


def rows(coverage: Coverage) -> list[list[str]]:
    return [
        [operator, *(f"{number:,}" for number in (counts.compared, counts.declares_none, counts.not_checked))]
        for operator, counts in coverage.totals().by_operator.items()
    ]


def to_text(coverage: Coverage, results: Sequence[Result] = ()) -> str:
    table = [[printable(name), *numbers] for name, *numbers in [COLUMNS, *rows(coverage)]]
    width = max(len(row[0]) for row in table)
    lines = [f"  {name:<{width}}" + "".join(f"{text:>15}" for text in numbers) for name, *numbers in table]
    return "\n".join([headline(coverage, results), *(lines if coverage.tasks else ())])


def of_results(results: Sequence[Result]) -> str:
    return to_text(coverage_of(results), results)


def for_page(coverage: Coverage, results: Sequence[Result] = ()) -> dict[str, Any]:
    return {"headline": headline(coverage, results), "columns": COLUMNS, "rows": rows(coverage)}


def leak_lines(aspects: Iterable[str]) -> list[str]:
    return [printable(f"warning: the plugin sent a secret in {aspect}") for aspect in aspects]
