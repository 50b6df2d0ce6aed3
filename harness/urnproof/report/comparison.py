"""The outcome of `urnproof compare`, as text, as CSV and as a page."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from urnproof.compare.findings import count, printable
from urnproof.compare.graph import Edge
from urnproof.compare.migration import Catalog, Change, Migration
from urnproof.compare.truth import short_name
from urnproof.errors import Exit
from urnproof.metadata import urns
from urnproof.report import page

_SHOWN = 8
_VERBS = {"input": "reads", "output": "writes", "after": "runs after", "upstream": "comes from"}


class Gap(NamedTuple):
    """A file, a pipeline or `pipeline.task` that was not compared, or not wholly."""

    why: str
    name: str


class Group(NamedTuple):
    """Each row is two texts: the old and the new, or a thing and what is said of it."""

    title: str
    advice: str
    columns: tuple[str, str]
    rows: list[tuple[str, str]]


def _name(urn: str) -> str:
    kind, parts = urns.parse(urn)
    if kind == "schemaField":
        return f"{_name(parts[0])}#{parts[1]}"
    return f"{urns.parse(parts[0]).parts[1]}.{parts[1]}" if kind == "dataJob" else short_name(urn)


def _edge(edge: Edge) -> tuple[str, str]:
    if edge.kind == "column":
        return _name(edge.of), " -> ".join(_name(end) if end else "nothing" for end in (edge.to, edge.note))
    return f"{_name(edge.of)} {_VERBS[edge.kind]}", _name(edge.to) if edge.kind == "after" else edge.to


@dataclass(frozen=True)
class Comparison:
    """`remedies` are by old URN. `failed` were not compared at all, and `unchecked` are tasks."""

    before: str
    after: str
    pipelines: int
    migration: Migration
    remedies: dict[str, str]
    failed: list[Gap]
    unchecked: list[Gap]
    catalog: Catalog | None

    @property
    def differs(self) -> bool:
        return bool(self.migration.entities or self.migration.lost or self.migration.gained)

    def exit_code(self, *, strict: bool) -> Exit:
        if self.differs:
            return Exit.DIFFERS
        return (
            Exit.COULD_NOT_RUN
            if self.failed or not self.pipelines or (strict and self.unchecked)
            else Exit.OK
        )

    @property
    def headline(self) -> str:
        found = self.migration
        moved, gone = (
            sum(bool(each.old) and bool(each.new) is kept for each in found.entities)
            for kept in (True, False)
        )
        parts = [
            (moved, f"{count(moved, 'URN')} would be duplicated"),
            (gone, f"{gone:,} orphaned"),
            (len(found.entities) - moved - gone, f"{len(found.entities) - moved - gone:,} new"),
            (len(found.lost), f"{count(len(found.lost), 'edge')} lost"),
            (len(found.gained), f"{count(len(found.gained), 'edge')} gained"),
        ]
        said = ", ".join(text for number, text in parts if number)
        scope = f"{count(self.pipelines, 'pipeline')} and {count(found.compared, 'URN')}"
        gaps = [
            f"{count(number, noun)} {verb}"
            for gap, noun, verb in (
                (self.failed, "pipeline or file", "not compared"),
                (self.unchecked, "task", "not checked"),
            )
            if (number := len({each.name for each in gap}))
        ]
        verdict = f"{said}, in {scope}" if said else f"Nothing moves in the {scope} that were compared"
        return "; ".join([verdict, *gaps]).replace("pipeline or files", "pipelines or files")

    def groups(self) -> Iterator[Group]:
        by_cause: dict[tuple[int, str, str, str], list[Change]] = defaultdict(list)
        for each in self.migration.entities:
            order = 0 if each.old and each.new else 1 if each.old else 2
            by_cause[
                order, urns.entity_type(each.old or each.new), each.cause, self.remedies.get(each.old, "")
            ].append(each)
        for (order, kind, cause, remedy), found in sorted(by_cause.items()):
            title = [f"duplicated: {cause}", "orphaned: no longer written", "new"][order]
            advice = remedy and f"To prevent it, set {remedy}"
            yield Group(
                f"{count(len(found), kind)} {title}",
                advice,
                ("before", "after"),
                [each[1:] for each in found],
            )
        for verb, edges in (("lost", self.migration.lost), ("gained", self.migration.gained)):
            for noun, kinds in (
                ("table edge", ("input", "output", "upstream")),
                ("job edge", ("after",)),
                ("column edge", ("column",)),
            ):
                if rows := [_edge(each) for each in edges if each.kind in kinds]:
                    yield Group(f"{count(len(rows), noun)} {verb}", "", ("from", "to"), rows)
        if self.catalog and (dangling := self.catalog.dangling(self.migration.kept)):
            rows = [(" ".join(_edge(edge)), nearest or "none is near") for edge, nearest in dangling]
            yield Group(
                f"{count(len(rows), 'edge')} to a dataset that the catalog lacks",
                "",
                ("edge", "nearest"),
                rows,
            )
        yield from _gaps("not compared", self.failed)
        yield from _gaps("not checked", self.unchecked)

    def to_text(self) -> str:
        blocks = []
        for title, advice, columns, rows in self.groups():
            lines = [title, *([f"  {advice}"] if advice else [])]
            for row in rows[:_SHOWN]:
                if columns[0] == "from" or not all(row):
                    lines.append(f"  {' '.join(row).strip()}")
                else:
                    lines += [f"  {name:<8}{text}" for name, text in zip(columns, row, strict=True)]
            lines += [f"  and {len(rows) - _SHOWN:,} more"] * (len(rows) > _SHOWN)
            blocks.append("\n".join(map(printable, lines)))
        return "\n\n".join([*blocks, printable(f"{self.before} -> {self.after}: {self.headline}")])

    def to_csv(self) -> bytes:
        rows = [["change", "type", "cause", "old_urn", "new_urn", "setting"]]
        for cause, old, new in self.migration.entities:
            change = "duplicated" if old and new else "orphaned" if old else "new"
            rows.append([change, urns.entity_type(old or new), cause, old, new, self.remedies.get(old, "")])
        rows += [["not compared", "pipeline", f"{name}: {why}", "", "", ""] for why, name in self.failed]
        rows += [["not checked", "task", f"{name}: {why}", "", "", ""] for why, name in self.unchecked]
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_inert, row) for row in rows)
        # Without the mark, Excel reads UTF-8 as the system's code page.
        return text.getvalue().encode("utf-8-sig")

    def to_html(self) -> bytes:
        def cells(columns: tuple[str, str], row: tuple[str, str]) -> Iterable[page.Marked | None]:
            if columns[0] == "before":
                return page.marked(row[0] or None, row[1] or None)
            return [[(text, False)] for text in row]

        groups = [
            each._asdict() | {"rows": [cells(each.columns, row) for row in each.rows]}
            for each in self.groups()
        ]
        state = "bad" if self.differs else "warn" if self.failed or self.unchecked else "good"
        sides = [self.before, self.after]
        return page.render(
            "comparison.js", {"headline": self.headline, "state": state, "sides": sides, "groups": groups}
        )


def _gaps(verb: str, gaps: list[Gap]) -> Iterator[Group]:
    by_reason: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for why, name in sorted(gaps):
        by_reason[why].append((name, ""))
    return (Group(f"{len(rows):,} {verb}: {why}", "", ("name", ""), rows) for why, rows in by_reason.items())


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts so."""
    return f"'{printable(text)}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else printable(text)  # noqa: RUF001
