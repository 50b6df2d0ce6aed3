"""Results as plain text."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator

from urnproof.compare import findings
from urnproof.compare.findings import count, printable
from urnproof.report.results import Known, Result, Results, Verdict

_WIDTH = 110


def progress(result: Result, done: int, total: int) -> str:
    position = f"[{done:>{len(str(total))}}/{total}]"
    return f"{position} {result.verdict.value:<7} {result.cell}  {result.case}  ({result.seconds:.1f} s)"


def failure(result: Result, cases: str | None = None) -> str:
    lines = [printable(line) for line in (result.reason or "").splitlines()]
    lines += findings.render(result.findings).splitlines()
    lines += [f"{name}: {path}" for name in ("golden", "snapshot", "log") if (path := getattr(result, name))]
    lines += [f"next: {command}" for command in result.next]
    heading = f"{result.verdict.value.upper()}  {result.cell}  {cases or result.case}"
    return "\n".join([heading, *(f"  {line}" for line in lines)])


def failures(results: list[Result]) -> Iterator[str]:
    """A cell that cannot start is reported once, not for each of its cases."""
    alike: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        if not result.passed:
            alike[
                result.cell, result.reason if result.reason and not result.findings else result.case
            ].append(result)
    for first, *rest in alike.values():
        yield failure(first, f"{first.case} and {count(len(rest), 'more case')}" if rest else None)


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


def _grid(results: list[Result]) -> str:
    by_cell: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        by_cell[result.cell].append(result)

    def share(answers: list[str | None], good: str) -> str:
        return f"{answers.count(good)}/{sum(map(bool, answers))}" if any(answers) else "-"

    rows = [("cell", [*(verdict.value for verdict in Verdict), "parity", "truth"])]
    for cell, own in by_cell.items():
        counts = Counter(result.verdict for result in own)
        shares = [share([each.parity for each in own], "same"), share([each.truth for each in own], "right")]
        rows.append((cell, [*(str(counts[verdict] or "-") for verdict in Verdict), *shares]))
    width = max(len(name) for name, _ in rows)
    lines = [f"{name:<{width}}" + "".join(f"{each:>9}" for each in columns) for name, columns in rows]
    lines.append(
        "parity: cases equal to the golden with no divergence. truth: cases whose edges are all right."
    )
    notes = {result.note: result.cell.rpartition("-")[0] for result in results if result.note}
    return "\n".join([*lines, *(printable(f"{stack}: {note}") for note, stack in notes.items())])


def summary(run: Results) -> str:
    tally = Counter(result.verdict for result in run.results)
    totals = [f"{tally[verdict]} {verdict.value}" for verdict in Verdict if tally[verdict]]
    totals += [f"{count(len(run.problems), 'problem')} in the suite"] if run.problems else []
    closing = f"{'FAILED' if run.exit_code else 'OK'}: {', '.join(totals)} in {run.seconds:.1f} s"
    problems = [f"PROBLEM  {printable(problem)}" for problem in run.problems]
    return "\n\n".join([*_known(run.results), *failures(run.results), *problems, _grid(run.results), closing])
