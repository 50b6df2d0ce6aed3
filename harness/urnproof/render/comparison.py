"""The outcome of `urnproof compare`, as text, as JSON and as CSV."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from urnproof.catalog.mapping import Plan
from urnproof.checks.coverage import Coverage, Task, TaskKey
from urnproof.checks.gaps import gap_lines, label
from urnproof.checks.stated_lineage import Stated
from urnproof.diff.catalog import Catalog
from urnproof.diff.findings import count, printable
from urnproof.diff.graph import Edge
from urnproof.diff.migration import Change, Migration
from urnproof.errors import Exit
from urnproof.metadata import urns
from urnproof.metadata.urns import short_name
from urnproof.render import coverage, listing
from urnproof.render.listing import Group, Row

_FAMILY = "A name with {date} stands for a family: each run date has a dataset of its own"
_VERBS = {"input": "reads", "output": "writes", "after": "runs after", "upstream": "comes from"}


class Remedy(NamedTuple):
    """Settings that keep a URN from moving: in `words`, `where` they go, and the `lines` to put there."""

    words: str = ""
    where: str = ""
    lines: str = ""


class Sources(NamedTuple):
    """Where URNs come from: the tasks that each stands for or is named by, and the file of each pipeline."""

    tasks: Mapping[str, Sequence[TaskKey]] = {}
    files: Mapping[str, str] = {}

    def of(self, *names: str) -> list[TaskKey]:
        return sorted({task for name in names for task in self.tasks.get(name, ())})


class Beside(NamedTuple):
    """What was found beside the plugins' own lineage. None of it changes the exit code.

    `missing` are stated edges that the later plugin does not send. `families` maps a name that holds the
    run's date to its pattern. `assets` are the old and the new URIs of Airflow's Assets.
    """

    missing: Sequence[Stated] = ()
    families: Mapping[str, str] = {}
    assets: Sequence[tuple[str, str]] = ()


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
    """What `compare` found.

    `remedies` maps an old URN to the setting that keeps it. `stale` are accepted names that were checked
    after all, or are gone. `leaks` are the aspects in which a plugin sent a secret. `mending` moves the
    catalog along, but for the `unmapped` changes. `catalog_gaps` are the parts of it that could not be read.
    """

    before: str
    after: str
    pipelines: int
    migration: Migration
    remedies: dict[str, Remedy]
    coverage: Coverage
    stale: list[str]
    leaks: list[str]
    catalog: Catalog | None
    beside: Beside = field(default_factory=Beside)
    sources: Sources = field(default_factory=Sources)
    mending: Plan = field(default_factory=Plan)
    unmapped: Sequence[tuple[Change, str]] = ()
    catalog_gaps: Sequence[str] = ()

    @property
    def exit_code(self) -> Exit:
        if self.catalog_gaps:
            return Exit.COULD_NOT_RUN
        if self.migration.entities or self.migration.lost or self.migration.gained or self.stale:
            return Exit.DIFFERS
        return Exit.COULD_NOT_RUN if self.coverage.shortfall else Exit.OK

    @property
    def headline(self) -> str:
        found = self.migration
        moved, gone = (
            sum(bool(change.old) and bool(change.new) is kept for change in found.entities)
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
        shortfall = self.coverage.shortfall
        if said:
            verdict = f"{said}, in {scope}" + (f"; {shortfall}" if shortfall else "")
        elif shortfall:
            verdict = f"Not proved: {shortfall}. No move was seen in the rest, {scope}"
        else:
            verdict = f"Nothing moves in the {scope} that were compared"
        verdict += "; the catalog was read only in part" * bool(self.catalog_gaps)
        return verdict + (f"; {count(len(self.stale), 'stale acceptance')}" if self.stale else "")

    def groups(self) -> Iterator[Group]:
        """Every section, with a dated name shown as its family."""
        families = self.beside.families
        for group in (*self._moves(), *self._findings_beside()):
            rows = [
                row._replace(
                    first=families.get(row.first, row.first), second=families.get(row.second, row.second)
                )
                for row in group.rows
            ]
            advice = ". ".join(filter(None, [group.advice, _FAMILY * (rows != group.rows)]))
            yield group._replace(advice=advice, rows=rows)

    def _findings_beside(self) -> Iterator[Group]:
        if rows := [Row(*uris) for uris in self.beside.assets]:
            title = (
                f"{count(len(rows), 'Asset URI')} renamed: dots and slashes change places between its parts"
            )
            advice = "Cosmos writes dots on Airflow 2 and slashes on 3. Change any schedule on the old URI"
            yield Group(title, advice, ("before", "after"), rows)
        if rows := [
            Row(f"{edge.pipeline}.{edge.task} {edge.verb}", edge.dataset, [(edge.pipeline, edge.task)])
            for edge in self.beside.missing
        ]:
            advice = "The plugin does not send them. Declare them as inlets and outlets"
            yield Group(
                f"{count(len(rows), 'edge')} that the catalog is missing", advice, ("from", "to"), rows
            )

    def _moves(self) -> Iterator[Group]:
        by_cause: dict[tuple[int, str, str, Remedy], list[Change]] = defaultdict(list)
        for change in self.migration.entities:
            order = 0 if change.old and change.new else 1 if change.old else 2
            by_cause[
                order,
                urns.entity_type(change.old or change.new),
                change.cause,
                self.remedies.get(change.old, Remedy()),
            ].append(change)
        for (order, kind, cause, remedy), found in sorted(by_cause.items()):
            title = [f"duplicated: {cause}", "orphaned: no longer written", "new"][order]
            advice = remedy.words and f"To prevent it, set {remedy.words} {remedy.where}"
            yield Group(
                f"{count(len(found), kind)} {title}",
                advice,
                ("before", "after"),
                [Row(old, new, self.sources.of(old, new)) for _, old, new in found],
                remedy.lines,
            )
        for verb, edges in (("lost", self.migration.lost), ("gained", self.migration.gained)):
            for noun, kinds in (
                ("table edge", ("input", "output", "upstream")),
                ("job edge", ("after",)),
                ("column edge", ("column",)),
            ):
                if rows := [
                    Row(*_edge(edge), self.sources.of(edge.of)) for edge in edges if edge.kind in kinds
                ]:
                    yield Group(f"{count(len(rows), noun)} {verb}", "", ("from", "to"), rows)
        if self.catalog and (dangling := self.catalog.dangling(self.migration.kept)):
            rows = [
                Row(" ".join(_edge(edge)), nearest or "none is near", self.sources.of(edge.of))
                for edge, nearest in dangling
            ]
            yield Group(
                f"{count(len(rows), 'edge')} to a dataset that the catalog lacks",
                "",
                ("edge", "nearest"),
                rows,
            )
        if rows := [Row(old, new, self.sources.of(old), why) for (_, old, new), why in self.unmapped]:
            yield Group(f"{count(len(rows), 'move')} left out of the mapping", "", ("before", "after"), rows)
        yield from listing.unread(self.catalog_gaps)
        if self.stale:
            title = f"{len(self.stale):,} accepted as not checked, but seen or gone"
            yield Group(title, "Remove them from your file", ("name", ""), list(map(Row, self.stale)))

    def to_text(self) -> str:
        blocks = [coverage.to_text(self.coverage)]
        blocks += [listing.to_text(group, self.sources.files) for group in self.groups()]
        blocks += [
            "\n".join(gap_lines(self.coverage.gaps, with_options=True)),
            "\n".join(coverage.leak_lines(self.leaks)),
            listing.plan_to_text(self.mending),
        ]
        blocks.append(printable(f"{self.before} -> {self.after}: {self.headline}"))
        return "\n\n".join(filter(None, blocks))

    def to_json(self) -> bytes:
        content = {
            "format": 1,
            "coverage": self.coverage.totals(),
            "before": self.before,
            "after": self.after,
            "exit_code": self.exit_code,
            "tasks": self.coverage.tasks,
            "not_loaded": self.coverage.unread,
            "stale": self.stale,
            "leaks": self.leaks,
            "changes": [
                change._asdict() | {"tasks": self.sources.of(change.old, change.new)}
                for change in self.migration.entities
            ],
            "files": self.sources.files,
            "edges_lost": [edge._asdict() for edge in self.migration.lost],
            "edges_gained": [edge._asdict() for edge in self.migration.gained],
            "missing_lineage": [edge._asdict() for edge in self.beside.missing],
            "families": self.beside.families,
            "assets_renamed": [{"old": old, "new": new} for old, new in self.beside.assets],
        }
        return msgspec.json.format(msgspec.json.encode(content)) + b"\n"

    def to_csv(self) -> bytes:
        rows = [["change", "type", "cause", "old_urn", "new_urn", "setting"]]
        for cause, old, new in self.migration.entities:
            change = "duplicated" if old and new else "orphaned" if old else "new"
            setting = self.remedies.get(old, Remedy()).words
            rows.append([change, urns.entity_type(old or new), cause, old, new, setting])
        for edge in self.migration.lost:
            rows.append(["edge lost", edge.kind, " ".join(_edge(edge)), edge.to, "", ""])
        for edge in self.migration.gained:
            rows.append(["edge gained", edge.kind, " ".join(_edge(edge)), "", edge.to, ""])
        for pipeline, task, verb, name in self.beside.missing:
            rows.append(["missing", "dataset", f"{pipeline}.{task} {verb} {name}", "", "", ""])
        for gap in self.coverage.gaps:
            change, kind = (label(gap), "task") if isinstance(gap, Task) else ("not compared", "pipeline")
            rows.append([change, kind, f"{gap.name}: {gap.why}", "", "", ""])
        return listing.to_csv(rows)
