"""Groups of rows about URNs, which `compare` and `audit` show on the terminal and on their pages."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from urnproof.catalog.mapping import Plan
from urnproof.checks.coverage import TaskKey
from urnproof.diff.findings import printable
from urnproof.render import page

_SHOWN = 8
# The headings of two columns that hold two spellings of one thing.
MOVED, SPLIT, TWICE = ("before", "after"), ("named", "ingested"), ("one", "other")
_PAIRS = (MOVED, SPLIT, TWICE)


class Row(NamedTuple):
    """Two names, or a name and a remark, and the tasks concerned. A whole pipeline's task is empty."""

    first: str
    second: str = ""
    tasks: Sequence[TaskKey] = ()
    note: str = ""


class Group(NamedTuple):
    """A section of the output. `lines` are those that its advice says to add."""

    title: str
    advice: str
    columns: tuple[str, str]
    rows: list[Row]
    lines: str = ""


def unread(parts: Sequence[str]) -> Iterator[Group]:
    if parts:
        yield Group("Not read from the catalog", "", ("part", ""), list(map(Row, parts)))


def to_text(group: Group, files: Mapping[str, str]) -> str:
    """`files` has the file of each pipeline, where that is known."""
    lines = [group.title, *([f"  {group.advice}"] if group.advice else [])]
    width = max(8, *(len(name) + 1 for name in group.columns))
    for first, second, tasks, note in group.rows[:_SHOWN]:
        labelled = [("in", _place(tasks, files) if tasks and group.columns in _PAIRS else ""), ("", note)]
        if group.columns[0] == "from" or not (first and second):
            lines.append(f"  {f'{first} {second}'.strip()}")
        else:
            labelled[:0] = zip(group.columns, (first, second), strict=True)
        lines += [f"  {name:<{width}}{text}" for name, text in labelled if text]
    lines += [f"  and {len(group.rows) - _SHOWN:,} more"] * (len(group.rows) > _SHOWN)
    return "\n".join(map(printable, lines))


def _place(tasks: Sequence[TaskKey], files: Mapping[str, str]) -> str:
    file = files.get(tasks[0][0])
    more = f" and {len(tasks) - 1:,} more" if tasks[1:] else ""
    return f"{'.'.join(filter(None, tasks[0]))}{f' ({file})' if file else ''}{more}"


def plan_to_text(plan: Plan) -> str:
    heading = ["To mend the catalog, run these in their order:"] * bool(plan.commands)
    return "\n".join(map(printable, [*heading, *(f"  {command}" for command in plan.commands), *plan.notes]))


def to_csv(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode()


def _inert(text: str) -> str:
    """Put an apostrophe in front of text that a spreadsheet would run as a formula."""
    return f"'{printable(text)}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else printable(text)  # noqa: RUF001


def to_page(script: str, parts: Mapping[str, Iterable[Group]], plan: Plan, **content: Any) -> bytes:
    """`parts` has the groups under each heading."""
    groups = [
        group._asdict() | {"part": part, "isPair": group.columns in _PAIRS}
        for part, listed in parts.items()
        for group in listed
    ]
    return page.render(["listing.js", script], content | {"groups": groups, "mending": plan._asdict()})
