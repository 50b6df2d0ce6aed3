"""Results as Markdown, for a job summary or a pull request. Every name is in a code span or block."""

import re
from collections.abc import Iterable

from urnproof.diff.findings import count, printable
from urnproof.render import coverage, terminal
from urnproof.results.history import Changes
from urnproof.results.model import Results, coverage_of

# GitHub takes at most 65,536 characters in a comment.
MAX_LENGTH = 60_000
_MAX_FAILURE, _MAX_LISTED = 4_000, 40


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    line = printable(" ".join(text.split()))
    fence, pad = _fence(line, 1), " " * ("`" in line)
    return f"{fence}{pad}{line}{pad}{fence}"


def table(heading: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = ([text.replace("|", "\\|") for text in row] for row in [heading, ["---"] * len(heading), *rows])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _listed(lines: list[str]) -> str:
    more = [f"and {len(lines) - _MAX_LISTED:,} more"] * (len(lines) > _MAX_LISTED)
    return "\n".join(f"- {line}" for line in [*lines[:_MAX_LISTED], *more])


def render(run: Results, changes: Changes | None) -> str:
    seen = coverage_of(run.results)
    parts = [f"## urnproof: {terminal.headline(run, changes)}", coverage.headline(seen, run.results)]
    if operators := coverage.rows(seen)[:_MAX_LISTED]:
        parts.append(table(coverage.COLUMNS, ([code(name[:200]), *counts] for name, *counts in operators)))
    if leaks := [(result.cell, aspect) for result in run.results for aspect in result.leaks]:
        parts += [
            "### Secrets sent",
            _listed([f"{code(cell)} {code(aspect[:500])}" for cell, aspect in leaks]),
        ]
    for title, results in changes.titled() if changes else ():
        parts += [f"### {title}", _listed([f"{code(result.cell)} {code(result.case)}" for result in results])]
    if run.problems:
        parts += ["### Problems in the suite", _listed([code(problem[:500]) for problem in run.problems])]
    (name, heading), *rows = terminal.rows(run.results)
    grid = table([name, *heading], ([code(cell), *columns] for cell, columns in rows))
    title = f"<details><summary>All {count(len(rows), 'cell')}</summary>"
    closing = "\n\n".join([title, grid, terminal.LEGEND, "</details>"])
    room = MAX_LENGTH - len(closing) - sum(map(len, parts))
    newly = {result.key for result in changes.broken} if changes else set()
    failures = list(terminal.failures(sorted(run.results, key=lambda result: result.key not in newly)))
    for shown, failure in enumerate(failures):
        text = failure if len(failure) <= _MAX_FAILURE else f"{failure[:_MAX_FAILURE]}\n  ..."
        block = f"{_fence(text, 3)}text\n{text}\n{_fence(text, 3)}"
        if (room := room - len(block) - 2) < 200:
            parts.append(f"The HTML report has {len(failures) - shown:,} more.")
            break
        parts.append(block)
    return "\n\n".join([*parts, closing]) + "\n"
