"""Results as plain text."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator

from urnproof.diff import findings
from urnproof.diff.findings import count, printable
from urnproof.render import coverage
from urnproof.results.merge import Changes
from urnproof.results.model import Known, Result, Results, Verdict

_WIDTH = 110
LEGEND = (
    "parity: cases equal to the golden with no divergence. truth: cases whose edges are all right.\n"
    "approved: cases equal, in every aspect, to the emitter's own approved output."
)


def progress(result: Result, done: int, total: int) -> str:
    position = f"[{done:>{len(str(total))}}/{total}]"
    return f"{position} {result.verdict.value:<7} {result.cell}  {result.case}  ({result.seconds:.1f} s)"


def label(result: Result) -> str:
    return f"WARNING ({result.verdict.value})" if result.advisory else result.verdict.value.upper()


def failure(result: Result, cases: str | None = None) -> str:
    lines = (result.reason or "").splitlines()
    lines += findings.render(result.findings).splitlines()
    lines += [f"{name}: {path}" for name in ("golden", "snapshot", "log") if (path := getattr(result, name))]
    lines += [f"next: {command}" for command in result.next]
    heading = f"{label(result)}  {result.cell}  {cases or result.case}"
    return "\n".join(map(printable, [heading, *(f"  {line}" for line in lines)]))


def grouped(results: list[Result]) -> Iterator[tuple[Result, str]]:
    """Those that did not pass, with their cases' names. A cell that cannot start counts once."""
    alike: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in sorted(results, key=lambda each: each.advisory):
        if not result.passed:
            cause = result.reason if result.reason and not result.findings else f"{result.case} {result.mode}"
            alike[result.cell, cause].append(result)
    for first, *rest in alike.values():
        yield first, f"{first.case} and {count(len(rest), 'more case')}" if rest else first.case


def failures(results: list[Result]) -> Iterator[str]:
    return (failure(*each) for each in grouped(results))


def _known(results: list[Result]) -> Iterator[str]:
    uses: dict[str, Counter[Known]] = defaultdict(Counter)
    for result in results:
        if result.known and result.passed:
            uses[(result.emitter or "").partition("==")[0]].update(result.known)
    for emitter, causes in sorted(uses.items()):
        lines = [f"Known for {emitter}, and accepted in golden/divergences:"]
        for known, number in sorted(causes.items(), key=lambda each: each[0].cause):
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
        shares = [share([each.parity for each in own], "same"), share([each.truth for each in own], "right")]
        shares.append(share([result.approved for result in own], "same"))
        table.append((printable(cell), [*(str(counts[verdict] or "-") for verdict in Verdict), *shares]))
    return table


def _grid(results: list[Result]) -> str:
    table = rows(results)
    width = max(len(name) for name, _ in table)
    lines = [f"{name:<{width}}" + "".join(f"{each:>9}" for each in columns) for name, columns in table]
    lines.append(LEGEND)
    notes = {result.note: result.place[0] for result in results if result.note}
    return "\n".join([*lines, *(printable(f"{stack}: {note}") for note, stack in notes.items())])


def headline(run: Results) -> str:
    tally = Counter(result.verdict for result in run.results if result.passed or not result.advisory)
    totals = [f"{tally[verdict]} {verdict.value}" for verdict in Verdict if tally[verdict]]
    if warnings := len(run.results) - tally.total():
        totals.append(f"{count(warnings, 'warning')} from unlocked cells")
    totals += [f"{count(len(run.problems), 'problem')} in the suite"] if run.problems else []
    reused = sum(result.reused for result in run.results)
    closing = f"{'FAILED' if run.exit_code else 'OK'}: {', '.join(totals)} in {run.seconds:.1f} s"
    return f"{closing} ({reused} reused)" if reused else closing


def _news(changes: Changes) -> Iterator[str]:
    for title, results in changes.titled():
        lines = [printable(f"  {each.verdict.value:<7} {each.cell}  {each.case}") for each in results]
        yield "\n".join([f"{title}:", *lines])


def summary(run: Results, changes: Changes | None = None) -> str:
    problems = [f"PROBLEM  {printable(problem)}" for problem in run.problems]
    parts = [*_known(run.results), *leaks(run.results), *failures(run.results), *problems]
    opening = [coverage.of_results(run.results), *(_news(changes) if changes else ())]
    return "\n\n".join([*opening, *parts, _grid(run.results), headline(run)])
