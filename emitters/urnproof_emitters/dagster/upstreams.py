"""The edges between an asset, what it is made from, and the tables that it fills."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from urnproof_emitters import edges
from urnproof_emitters.proposals import Proposal, Value

# In an asset's properties. The edges to these tables are stored on the tables, where we could not find them.
TABLES = "datahub.tables"
STORED_ASPECTS = ("datasetProperties", edges.DATASET_ASPECT)

# The roles of our upstreams: of an asset, of a table that an asset fills, and from a user's extractor.
_SOURCE, _WRITER, _EXTRACTED = "source", "writer", "extracted"


@dataclass
class Made:
    """What one run showed of an asset's edges.

    If it is `complete`, our earlier edges that it lacks are removed.
    """

    complete: bool
    sources: set[str] = field(default_factory=set)
    tables: set[str] = field(default_factory=set)
    columns: set[edges.ColumnEdge] = field(default_factory=set)
    has_all_columns: bool = True

    def proposals(self, urn: str, stored: Mapping[str, Value] | None) -> Iterator[Proposal]:
        """The writes for these edges. `stored` has the asset's aspects, or is None if they cannot be read.

        Send these before the asset's properties, which record the tables that it used to fill.
        """
        properties, lineage = (None if stored is None else stored.get(name, {}) for name in STORED_ASPECTS)
        filled = (properties or {}).get("customProperties", {}).get(TABLES, "").splitlines()
        for table in sorted(set(filled) - self.tables) if self.complete else ():
            yield from edges.of_dataset(table, _WRITER, (), [urn])
        for table in sorted(self.tables - {urn}):
            yield from edges.of_dataset(table, _WRITER, [urn])
        # An asset that has no upstream, and had none, gets no empty aspect.
        replaces = self.complete and (bool(self.sources) or lineage != {})
        yield from edges.of_dataset(urn, _SOURCE, self.sources - {urn}, complete=replaces)
        is_all = self.complete and self.has_all_columns
        yield from edges.of_columns(urn, edges.DATASET_ASPECT, self.columns, lineage, complete=is_all)


def extracted(urn: str, upstreams: Iterable[str], downstreams: Iterable[str]) -> Iterator[Proposal]:
    """The writes for edges from a user's extractor.

    They are never removed, as it may not name all of them in each run.
    """
    yield from edges.of_dataset(urn, _EXTRACTED, set(upstreams) - {urn})
    for downstream in sorted(set(downstreams) - {urn}):
        yield from edges.of_dataset(downstream, _EXTRACTED, [urn])
