"""A snapshot as a catalog's users see it: which entities there are, and what connects them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from urnproof.metadata.schema import Value, map_urns, registry
from urnproof.metadata.snapshot import Entities, values


class Level(str, Enum):
    URNS = "urns"
    GRAPH = "graph"
    ASPECTS = "aspects"


class Edge(NamedTuple):
    """A link from the entity `of` to `to`.

    `note` is an owner's type, or a column edge's downstream column.
    """

    of: str
    kind: str
    to: str
    note: str = ""


class Source(NamedTuple):
    urn: str
    aspect: str
    field: str


RUN_EVENTS = "dataProcessInstanceRunEvent"
COLUMN_KINDS = frozenset(["column", "input-column", "output-column"])

_EDGE = "destinationUrn"
# Aspect -> field -> (kind of edge, where an item holds its URN). Both spellings of an edge give one kind.
EDGE_FIELDS: dict[str, dict[str, tuple[str, str | None]]] = {
    "chartInfo": {"inputs": ("input", "string"), "inputEdges": ("input", _EDGE)},
    "container": {"container": ("parent", None)},
    "dashboardInfo": {
        "charts": ("input", None),
        "chartEdges": ("input", _EDGE),
        "datasets": ("input", None),
        "datasetEdges": ("input", _EDGE),
        "dashboards": ("input", _EDGE),
    },
    "dataJobInputOutput": {
        "inputDatasets": ("input", None),
        "inputDatasetEdges": ("input", _EDGE),
        "outputDatasets": ("output", None),
        "outputDatasetEdges": ("output", _EDGE),
        "inputDatajobs": ("after", None),
        "inputDatajobEdges": ("after", _EDGE),
        "inputDatasetFields": ("input-column", None),
        "outputDatasetFields": ("output-column", None),
        "fineGrainedLineages": ("column", None),
    },
    "dataPlatformInstance": {"instance": ("parent", None)},
    "dataProcessInstanceInput": {"inputs": ("input", None), "inputEdges": ("input", _EDGE)},
    "dataProcessInstanceOutput": {"outputs": ("output", None), "outputEdges": ("output", _EDGE)},
    "dataProcessInstanceRelationships": {
        "parentTemplate": ("parent", None),
        "parentInstance": ("parent", None),
        "upstreamInstances": ("after", None),
    },
    "globalTags": {"tags": ("tag", "tag")},
    "glossaryTerms": {"terms": ("term", "urn")},
    "ownership": {"owners": ("owner", "owner")},
    "querySubjects": {"subjects": ("subject", "entity")},
    "status": {"removed": ("removed", None)},
    "upstreamLineage": {"upstreams": ("upstream", "dataset"), "fineGrainedLineages": ("column", None)},
}
KINDS = frozenset(["outcome", *(kind for fields in EDGE_FIELDS.values() for kind, _ in fields.values())])


def item_edges(urn: str, kind: str, key: str | None, item: Any) -> list[Edge]:
    if kind == "column":
        upstreams, downstreams = item.get("upstreams") or [""], item.get("downstreams") or [""]
        return [Edge(urn, kind, up, down) for down in downstreams for up in upstreams]
    if kind == "owner":
        return [Edge(urn, kind, item["owner"], item.get("typeUrn", item["type"]))]
    if kind == "removed":
        return [Edge(urn, kind, "soft-deleted")] if item else []
    return [Edge(urn, kind, item[key] if key else item)]


def outcome(urn: str, events: list[Value]) -> Edge:
    return Edge(urn, "outcome", ", ".join(_event_name(event) for event in events))


def _event_name(event: Value) -> str:
    if "result" not in event:
        return str(event["status"])
    result = event["result"]["type"]
    return str(result) if event["status"] == "COMPLETE" else f"{event['status']} {result}"


def _edges(urn: str, aspect: str, held: Any) -> Iterator[tuple[Edge, Source]]:
    if aspect == RUN_EVENTS:
        yield outcome(urn, held), Source(urn, aspect, "status")
    for field, (kind, key) in EDGE_FIELDS.get(aspect, {}).items():
        if field in held:
            source = Source(urn, aspect, field)
            for item in values(held[field]):
                for edge in item_edges(urn, kind, key, item):
                    yield edge, source


def mentioned(entities: Entities) -> set[str]:
    """Every URN that is written or referred to.

    Key aspects are skipped, as they only repeat their entity's URN.
    """
    found = set(entities)
    add, keys = found.add, {entity.key.name for entity in registry().entities.values()}
    for aspects in entities.values():
        for aspect, held in aspects.items():
            for value in () if aspect in keys else values(held):
                map_urns(aspect, value, add)
    return found


def sources(entities: Entities, wanted: set[str]) -> dict[str, Source]:
    """Where each wanted URN occurs: in its own first aspect, or else in the first field that refers to it."""
    found = {urn: Source(urn, min(entities[urn], default=""), "") for urn in wanted if urn in entities}
    for urn in sorted(entities):
        if len(found) == len(wanted):
            break
        for aspect, held in sorted(entities[urn].items()):
            for field, part in (entry for value in values(held) for entry in value.items()):
                referred: list[str] = []
                map_urns(aspect, {field: part}, referred.append)
                for referred_urn in wanted.intersection(referred):
                    found.setdefault(referred_urn, Source(urn, aspect, field))
    return found


@dataclass
class Graph:
    entities: set[str]
    edges: dict[Edge, Source]

    @classmethod
    def of(cls, entities: Entities, level: Level) -> "Graph":
        edges = {
            edge: source
            for urn, aspects in entities.items()
            for aspect in sorted(aspects)
            if level is not Level.URNS or aspect == "status"
            for edge, source in _edges(urn, aspect, aspects[aspect])
        }
        return cls(mentioned(entities), edges)

    def renamed(self, rename: Callable[[str], str]) -> "Graph":
        return Graph(
            set(map(rename, self.entities)),
            {Edge(rename(e.of), e.kind, rename(e.to), rename(e.note)): at for e, at in self.edges.items()},
        )
