"""What a catalog holds, as far as that tells whether it is split. It is small enough for millions of
datasets.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec

from urnproof.diff.graph import EDGE_FIELDS, Edge, item_edges
from urnproof.diff.migration import TABLE_KINDS
from urnproof.gms import wire
from urnproof.gms.store import Problem, Store
from urnproof.gms.wire import Write
from urnproof.metadata.schema import Value

DATASET = "urn:li:dataset:"
PIPELINES = ("urn:li:dataFlow:", "urn:li:dataJob:")
# Entity type -> the aspect that has its lineage. A run's only repeats that of its job.
LINEAGE = {
    "dataset": "upstreamLineage",
    "dataJob": "dataJobInputOutput",
    "chart": "chartInfo",
    "dashboard": "dashboardInfo",
}
# A run of ingestion writes at least one of these. A plugin that only names a dataset writes none.
OF_INGESTION = ("datasetProperties", "subTypes", "container", "schemaMetadata")
# What people have added to a dataset.
CURATED = (
    "ownership",
    "globalTags",
    "glossaryTerms",
    "domains",
    "editableDatasetProperties",
    "editableSchemaMetadata",
    "institutionalMemory",
    "datasetProperties",
)

_LINEAGE_ASPECTS = frozenset(LINEAGE.values())
_KEPT = frozenset([*_LINEAGE_ASPECTS, *CURATED, "status", "siblings"])
_DROPPED_IF_INGESTED = (*CURATED, "siblings")
_COLUMNS = "fineGrainedLineages"
_Fields = dict[str, msgspec.Raw]
_INSTANCE = re.compile(r"urn:li:dataPlatformInstance:\(urn:li:dataPlatform:([^,]+),(.+)\)")


class Inventory:
    """`datasets`, `ingested` and `pipelines` include the soft-deleted, which are also in `removed`.

    `instances` are those of each platform's datasets. `unread` says what is missing from all this.
    `version` is the server's, if it was one.
    """

    def __init__(self) -> None:
        self.datasets: set[str] = set()
        self.ingested: set[str] = set()
        self.pipelines: set[str] = set()
        self.instances: dict[str, set[str]] = defaultdict(set)
        self.unread: list[str] = []
        self.version: str | None = None
        self._bodies: dict[str, dict[str, bytes]] = defaultdict(dict)
        self._notes = [self._bodies[name] for name in _DROPPED_IF_INGESTED]
        # The aspects that were patched, which only a store can apply.
        self._patched: dict[str, set[str]] = defaultdict(set)
        self._store = Store()
        self._described: dict[str, set[str]] = defaultdict(set)

    def take(self, writes: Iterable[Write]) -> None:
        """Raises wire.Malformed."""
        for write in writes:
            urn, aspect = write.urn, write.aspect
            if write.change == "DELETE":
                self._delete(write)
                continue
            if urn.startswith(DATASET):
                self._note_dataset(write)
            elif urn.startswith(PIPELINES):
                self.pipelines.add(urn)
            elif aspect not in _LINEAGE_ASPECTS and aspect != "status":
                continue
            if aspect in _KEPT and not (aspect in _DROPPED_IF_INGESTED and self._needs_no_notes(urn)):
                self._keep(write)

    def _needs_no_notes(self, urn: str) -> bool:
        return urn in self.ingested or urn not in self.datasets

    def _note_dataset(self, write: Write) -> None:
        urn, aspect = write.urn, write.aspect
        self.datasets.add(urn)
        if aspect in OF_INGESTION and urn not in self.ingested:
            # A file may have no system metadata at all.
            if write.run_id != wire.NO_RUN_ID if write.run_id else aspect == "datasetProperties":
                self.ingested.add(urn)
                for bodies in self._notes:
                    bodies.pop(urn, None)
                self._described.pop(urn, None)
            else:
                self._described[urn].add(aspect)
        elif aspect == "dataPlatformInstance" and write.change != "PATCH":
            instance = wire.decode(write.body, _Placed).instance
            if found := _INSTANCE.fullmatch(instance or ""):
                self.instances[found[1].lower()].add(found[2])

    def is_described(self, urn: str) -> bool:
        """Whether it has its properties and more of what ingestion writes, though with no run id."""
        return {"datasetProperties"} < self._described.get(urn, set())

    def _keep(self, write: Write) -> None:
        urn, bodies, patched = write.urn, self._bodies[write.aspect], self._patched[write.aspect]
        if write.change != "UPSERT" or urn in patched:
            earlier = bodies.pop(urn, None)
            first = [Write(write.entity_type, urn, write.aspect, earlier)] if earlier else []
            self._store.apply([*first, write])
            patched.add(urn)
            lost = [refusal for refusal in self._store.dropped if refusal.problem is not Problem.EXISTS]
            if lost and write.aspect not in CURATED:
                self.unread.append(f"a write of {write.aspect} to {urn}: {lost[-1]}")
        elif write.aspect == "status" and b"true" not in write.body:
            bodies.pop(urn, None)
        elif write.aspect not in _LINEAGE_ASPECTS:
            bodies[urn] = write.body
        else:
            fields = wire.decode(write.body, _Fields)
            fields.pop(_COLUMNS, None)
            bodies[urn] = msgspec.json.format(msgspec.json.encode(fields), indent=-1)

    def _delete(self, write: Write) -> None:
        is_whole = not write.aspect or write.aspect.endswith("Key")
        for aspect in _KEPT if is_whole else [write.aspect]:
            self._bodies[aspect].pop(write.urn, None)
            self._patched[aspect].discard(write.urn)
        for held in (self.datasets, self.ingested, self.pipelines) if is_whole else ():
            held.discard(write.urn)

    def aspect(self, urn: str, name: str) -> Value:
        if urn in self._patched[name]:
            version = self._store.read(urn).get(name)
            return version.value if version else {}
        return dict(wire.decode(self._bodies[name].get(urn, b"{}"), Value))

    def _holders(self, aspect: str) -> list[str]:
        return [*self._bodies[aspect], *self._patched[aspect]]

    def removed(self) -> set[str]:
        return {urn for urn in self._holders("status") if self.aspect(urn, "status").get("removed")}

    def edges(self) -> Iterator[Edge]:
        """The lineage to datasets, of all that is not soft-deleted. Raises wire.Malformed."""
        removed = self.removed()
        for aspect in LINEAGE.values():
            fields = [
                (name, kind, key) for name, (kind, key) in EDGE_FIELDS[aspect].items() if kind in TABLE_KINDS
            ]
            for urn in self._holders(aspect):
                held = {} if urn in removed else self.aspect(urn, aspect)
                try:
                    edges = [
                        edge
                        for name, kind, key in fields
                        for item in held.get(name) or ()
                        for edge in item_edges(urn, kind, key if isinstance(item, dict) else None, item)
                        if edge.to.startswith(DATASET)
                    ]
                except (KeyError, TypeError, AttributeError):
                    raise wire.Malformed(f"{aspect} of {urn} does not follow its schema") from None
                yield from edges


class _Placed(msgspec.Struct):
    instance: str | None = None
