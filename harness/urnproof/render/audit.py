"""The outcome of `urnproof audit`, as text, as CSV and as a page."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from urnproof.catalog.mapping import Plan
from urnproof.catalog.reading import Read
from urnproof.catalog.splits import Split
from urnproof.catalog.twins import Twins
from urnproof.checks.coverage import TaskKey
from urnproof.diff.findings import count, printable
from urnproof.errors import Exit
from urnproof.metadata import urns, validation
from urnproof.producers import PRODUCERS
from urnproof.render import listing
from urnproof.render.listing import Group, Row

# Aspect -> the field that is set if it holds something, what to call that, and the key of its items' names.
_STRANDED = {
    "ownership": ("owners", "owners", "owner"),
    "globalTags": ("tags", "tags", "tag"),
    "glossaryTerms": ("terms", "terms", "urn"),
    "domains": ("domains", "a domain", None),
    "editableDatasetProperties": ("description", "a description", None),
    "datasetProperties": ("description", "a description", None),
    "editableSchemaMetadata": ("editableSchemaFieldInfo", "notes on columns", None),
    "institutionalMemory": ("elements", "links", None),
}
_MAX_GROUPS = 30


def _writer(urn: str) -> TaskKey:
    """The pipeline and the task of a job. Anything else that holds lineage stands for itself."""
    if validation.key_problem(urn):
        return urn, ""
    kind, parts = urns.parse(urn)
    return (urns.parse(parts[0]).parts[1], parts[1]) if kind == "dataJob" else (urns.short_name(urn), "")


@dataclass(frozen=True)
class Audit:
    source: str
    read: Read
    splits: Sequence[Split]
    twins: Sequence[Twins]
    mending: Plan

    @cached_property
    def gaps(self) -> list[str]:
        """Why finding no split would prove nothing."""
        inventory = self.read.inventory
        if inventory.unread or (inventory.ingested and self.read.edges):
            return inventory.unread
        if not inventory.datasets and not self.read.edges:
            return ["it holds no dataset and no lineage"]
        return ["it holds no lineage" if inventory.ingested else "it holds no dataset that ingestion created"]

    @property
    def exit_code(self) -> Exit:
        if not self.read.inventory.unread and (self.twins or any(split.candidates for split in self.splits)):
            return Exit.DIFFERS
        return Exit.COULD_NOT_RUN if self.gaps else Exit.OK

    @property
    def scope(self) -> str:
        inventory = self.read.inventory
        return (
            f"{count(len(inventory.datasets), 'dataset')}, {len(inventory.ingested):,} of them ingested; "
            f"{count(self.read.edges, 'edge')}; flows and jobs: {len(inventory.pipelines):,}"
        )

    @property
    def headline(self) -> str:
        mapped = sum(bool(split.target) for split in self.splits)
        found = sum(bool(split.candidates) for split in self.splits)
        parts = [f"{count(found, 'split')}: {mapped:,} mapped, {found - mapped:,} ambiguous"] * bool(found)
        parts += [f"{len(self.twins):,} of its flows and jobs twice"] * bool(self.twins)
        if self.exit_code is Exit.COULD_NOT_RUN:
            why = "the catalog was read only in part" if self.read.inventory.unread else self.gaps[0]
            parts.insert(0, f"Not proved: {why}")
        alone = [f"{count(len(self.splits) - found, 'dataset')} with no candidate"] * (
            len(self.splits) > found
        )
        return "; ".join([*(parts or ["No split"]), *alone])

    def _writers(self, urn: str) -> list[str]:
        return sorted({edge.of for edge in self.read.orphans[urn]})

    def _stranded(self, urn: str) -> str:
        found = []
        for aspect, (field, name, key) in _STRANDED.items():
            if held := self.read.inventory.aspect(urn, aspect).get(field):
                names = sorted({str(item.get(key)).split(":", 3)[-1] for item in held}) if key else []
                found.append(f"{name} {', '.join(names)}".strip())
        return "; ".join(dict.fromkeys(found))

    def _prevention(self, split: Split) -> str:
        jobs = (
            urn
            for urn in self._writers(split.urn)
            if urn.startswith("urn:li:dataJob:") and not validation.key_problem(urn)
        )
        names = sorted(
            {urns.parse(urns.parse(job).parts[0]).parts[0].lower() for job in jobs} & PRODUCERS.keys()
        )
        known = (entry for name in names for entry in PRODUCERS[name].preventions.items())
        return "; ".join(
            advice for pattern, advice in known if split.target and re.search(pattern, split.cause)
        )

    def _row(self, split: Split) -> Row:
        stranded, others = self._stranded(split.urn), split.candidates[1:]
        notes = [f"or {' or '.join(others)}" * bool(others), f"stranded on it: {stranded}" * bool(stranded)]
        writers = list(map(_writer, self._writers(split.urn)))
        return Row(split.urn, "".join(split.candidates[:1]), writers, "; ".join(filter(None, notes)))

    @cached_property
    def parts(self) -> dict[str, list[Group]]:
        by_kind: dict[tuple[int, str, str], list[Row]] = defaultdict(list)
        for split in self.splits:
            order = 0 if split.target else 1 if split.candidates else 2
            by_kind[order, split.doubt or split.cause, self._prevention(split)].append(self._row(split))
        groups: list[list[Group]] = [[], [], []]
        for (order, why, prevention), rows in sorted(
            by_kind.items(), key=lambda entry: (-len(entry[1]), entry[0])
        ):
            title = [
                f"split: {why}",
                f"ambiguous, and not mapped: {why}",
                "named by lineage, with no candidate",
            ][order]
            advice = prevention and f"To keep it from coming back: {prevention}"
            columns = ("named", "") if order == 2 else listing.SPLIT
            groups[order].append(Group(f"{count(len(rows), 'dataset')} {title}", advice, columns, rows))
        twins: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for cause, one, other in self.twins:
            twins[urns.entity_type(one), cause].append(Row(one, other))
        return {
            "Not read": list(listing.unread(self.read.inventory.unread)),
            "Splits": [*groups[0], *groups[1]],
            "Flows and jobs that exist twice": [
                Group(f"{count(len(rows), kind)} twice: {cause}", "", listing.TWICE, rows)
                for (kind, cause), rows in sorted(twins.items())
            ],
            "No split": groups[2],
        }

    def to_text(self) -> str:
        blocks = [printable(f"{self.source}: {self.scope}")]
        for groups in self.parts.values():
            blocks += [listing.to_text(group, {}) for group in groups[:_MAX_GROUPS]]
            blocks += [f"and {count(len(groups) - _MAX_GROUPS, 'more cause')}"] * (len(groups) > _MAX_GROUPS)
        return "\n\n".join(filter(None, [*blocks, listing.plan_to_text(self.mending), self.headline]))

    def to_csv(self) -> bytes:
        rows = [["finding", "type", "cause", "old_urn", "new_urn", "setting", "written_by", "stranded"]]
        for split in self.splits:
            finding = "mapped" if split.target else "ambiguous" if split.candidates else "no candidate"
            more = self._prevention(split), " ".join(self._writers(split.urn)), self._stranded(split.urn)
            for candidate in split.candidates or [""]:
                rows.append([finding, "dataset", split.doubt or split.cause, split.urn, candidate, *more])
        rows += [
            ["twice", urns.entity_type(one), cause, one, other, "", "", ""]
            for cause, one, other in self.twins
        ]
        rows += [["not read", "", part, "", "", "", "", ""] for part in self.read.inventory.unread]
        return listing.to_csv(rows)

    def to_html(self) -> bytes:
        state = {Exit.OK: "good", Exit.DIFFERS: "bad"}.get(self.exit_code, "warn")
        content = {"banner": [state, self.headline], "source": self.source, "scope": self.scope}
        return listing.to_page("audit.js", self.parts, self.mending, **content)
