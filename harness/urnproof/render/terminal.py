"""Results as plain text."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from urnproof.checks.verdict import Verdict
from urnproof.diff import findings
from urnproof.diff.findings import count, printable
from urnproof.render import coverage
from urnproof.results import causes
from urnproof.results.history import Changes
from urnproof.results.model import Known, Result, Results

_WIDTH = 110
_MAX_CELLS, _MAX_CASES, _MAX_NEWS = 8, 6, 40
LEGEND = (
    "known: it differs only in ways that are listed, with reasons, in golden/divergences.\n"
    "parity: the same as the official plugin. truth: its lineage is right. approved: as last accepted."
)


def label(result: Result) -> str:
    return f"WARNING ({result.verdict.value})" if result.advisory else result.verdict.value.upper()


def failure(result: Result, others: Sequence[Result] = ()) -> str:
    """One failed result in full. `others` are only named, as they have failed for the same cause."""
    lines = (result.reason or "").splitlines()
    lines += findings.render(result.findings).splitlines()
    lines += [f"{name}: {path}" for name in ("golden", "snapshot", "log") if (path := getattr(result, name))]
    lines += [f"next: {result.command}"] if result.command else []
    lines += _also_hit(others)
    if ways := result.ways_to_accept:
        lines += ["To accept it instead, which writes files:", *(f"  {line}" for line in ways)]
    heading = f"{label(result)}  {result.cell}  {_with_more(result, len(others))}"
    return "\n".join(map(printable, [heading, *(f"  {line}" for line in lines)]))


def _with_more(result: Result, more: int) -> str:
    return f"{result.case} and {count(more, 'more case')}" if more else result.case


def _also_hit(results: Sequence[Result]) -> Iterator[str]:
    by_cell = defaultdict(list)
    for result in results:
        by_cell[result.cell].append(result.case)
    for cell, cases in list(by_cell.items())[:_MAX_CELLS]:
        more = f" and {len(cases) - _MAX_CASES:,} more" if len(cases) > _MAX_CASES else ""
        yield f"also in {cell}: {', '.join(cases[:_MAX_CASES])}{more}"
    if len(by_cell) > _MAX_CELLS:
        yield f"also in {count(len(by_cell) - _MAX_CELLS, 'more cell')}"


def failures(results: list[Result], *, verbose: bool = False) -> Iterator[str]:
    """Each cause once, shown on the first result that it hits. With `verbose`, each result in full."""
    if verbose:
        failed = (result for result in results if not result.passed)
        yield from map(failure, sorted(failed, key=lambda result: result.advisory))
        return
    for shown, (first, *others) in causes.of(results):
        yield failure(msgspec.structs.replace(first, findings=shown), others)


def _known(results: list[Result]) -> Iterator[str]:
    uses: dict[str, Counter[Known]] = defaultdict(Counter)
    for result in results:
        if result.known and result.passed:
            uses[(result.emitter or "").partition("==")[0]].update(result.known)
    for emitter, numbers in sorted(uses.items()):
        lines = [f"Known for {emitter}, and accepted in golden/divergences:"]
        for known, number in sorted(numbers.items(), key=lambda entry: entry[0].cause):
            text = printable(" ".join(f"{known.cause} ({count(number, 'result')}): {known.reason}".split()))
            lines.append(textwrap.fill(text, _WIDTH, initial_indent="  ", subsequent_indent="      "))
        yield "\n".join(lines)


def leaks(results: list[Result]) -> Iterator[str]:
    for result in (result for result in results if result.leaks):
        yield "\n".join(f"{line} ({printable(result.cell)})" for line in coverage.leak_lines(result.leaks))


def rows(results: list[Result]) -> list[tuple[str, list[str]]]:
    """A heading, and for each cell how many of its cases have each verdict."""
    by_cell: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        by_cell[result.cell].append(result)

    def share(answers: list[str | None], good: str) -> str:
        return f"{answers.count(good)}/{sum(map(bool, answers))}" if any(answers) else "-"

    table = [("cell", [*(verdict.value for verdict in Verdict), "parity", "truth", "approved"])]
    for cell, own in by_cell.items():
        counts = Counter(result.verdict for result in own)
        shares = [
            share([result.parity for result in own], "same"),
            share([result.truth for result in own], "right"),
        ]
        shares.append(share([result.approved for result in own], "same"))
        table.append((printable(cell), [*(str(counts[verdict] or "-") for verdict in Verdict), *shares]))
    return table


def _grid(results: list[Result]) -> str:
    table = rows(results)
    width = max(len(name) for name, _ in table)
    lines = [f"{name:<{width}}" + "".join(f"{column:>9}" for column in columns) for name, columns in table]
    lines.append(LEGEND)
    notes = {result.note: result.place[0] for result in results if result.note}
    return "\n".join([*lines, *(printable(f"{stack}: {note}") for note, stack in notes.items())])


def totals(run: Results) -> str:
    tally = Counter(result.verdict for result in run.results if result.passed or not result.advisory)
    parts = [f"{tally[verdict]} {verdict.value}" for verdict in Verdict if tally[verdict]]
    if warnings := len(run.results) - tally.total():
        parts.append(f"{count(warnings, 'warning')} from unlocked cells")
    parts += [f"{count(len(run.problems), 'problem')} in the suite"] if run.problems else []
    return ", ".join(parts)


def headline(run: Results, changes: Changes | None = None) -> str:
    reused = sum(result.reused for result in run.results)
    closing = f"{'FAILED' if run.exit_code else 'OK'}: {totals(run)} in {run.seconds:.1f} s"
    closing += f" ({reused} reused)" if reused else ""
    return "; ".join([closing, *left_out(changes)])


def left_out(changes: Changes | None) -> Iterator[str]:
    if changes and changes.left_out:
        yield f"{count(len(changes.left_out), 'earlier failure')} not run again"


def _news(changes: Changes) -> Iterator[str]:
    for title, results in changes.titled():
        lines = [printable(f"  {result.verdict.value:<7} {result.cell}  {result.case}") for result in results]
        more = [f"  and {len(lines) - _MAX_NEWS:,} more"] * (len(lines) > _MAX_NEWS)
        yield "\n".join([f"{title}:", *lines[:_MAX_NEWS], *more])


def summary(run: Results, changes: Changes | None = None, *, verbose: bool = False) -> str:
    problems = [f"PROBLEM  {printable(problem)}" for problem in run.problems]
    parts = [
        *(_known(run.results) if verbose else ()),
        *leaks(run.results),
        *failures(run.results, verbose=verbose),
        *problems,
    ]
    opening = [coverage.of_results(run.results), *(_news(changes) if changes else ())]
    return "\n\n".join([*opening, *parts, _grid(run.results), headline(run, changes)])
