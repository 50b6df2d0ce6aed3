"""What a GMS holds, in canonical form, and what it lost on the way."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import msgspec

from urnproof.metadata import urns
from urnproof.metadata.canonical import encode
from urnproof.metadata.schema import Value

# Aspect name -> its value, or the list of its events if it is a time series.
Aspects = dict[str, Any]
Entities = dict[str, Aspects]

# How an aspect can have been written, from the kind that erases least of what others wrote to the one that
# erases all: only by a case's seed, only if it was absent, by a PATCH, by an UPSERT.
SEEDED, REPLACED = "seeded", "replaced"
WRITE_KINDS = (SEEDED, "created", "patched", REPLACED)
# (URN, aspect) -> the kind of write.
WriteKinds = dict[tuple[str, str], str]
# Where a snapshot's file keeps the kind, among the properties of `systemMetadata`.
KIND_KEY = "urnproofWrite"


class Loss(msgspec.Struct, frozen=True, order=True):
    """A write that a GMS does not keep as it was meant.

    dropped: not stored, though the sender is told that it was. rejected: not stored, and the sender is told.
    trimmed: stored without a field. damaged: stored under a URN that the client garbled.
    fragile: kept by a default server, and lost by the quickstart's. unindexed: stored, and not searchable.
    """

    kind: Literal["dropped", "rejected", "trimmed", "damaged", "fragile", "unindexed"]
    reason: str
    urn: str
    aspect: str
    content: str = ""


def values(held: Value | list[Value]) -> list[Value]:
    return held if isinstance(held, list) else [held]


class Clock(NamedTuple):
    """A time or a duration as it was sent, before a snapshot masks it."""

    urn: str
    aspect: str
    field: str
    milliseconds: int


@dataclass(frozen=True)
class Snapshot:
    """The aspects of each entity.

    `kinds` says how each aspect was written, if that was not by replacing it. It is None if the source does
    not say.
    """

    entities: Entities
    losses: frozenset[Loss] = frozenset()
    kinds: WriteKinds | None = None

    def kind(self, urn: str, aspect: str) -> str:
        return (self.kinds or {}).get((urn, aspect), REPLACED)

    def mcps(self) -> Iterator[dict[str, Any]]:
        for urn in sorted(self.entities):
            for aspect, held in sorted(self.entities[urn].items()):
                said = self.kinds is not None and not isinstance(held, list)
                kind = {"systemMetadata": {"properties": {KIND_KEY: self.kind(urn, aspect)}}} if said else {}
                for value in values(held):
                    yield {
                        "entityType": urns.entity_type(urn),
                        "entityUrn": urn,
                        "changeType": "UPSERT",
                        "aspectName": aspect,
                        "aspect": {"json": msgspec.Raw(encode(value))},
                        **kind,
                    }

    def to_json(self) -> bytes:
        """A DataHub MCP file. Equal snapshots give equal bytes."""
        return msgspec.json.format(msgspec.json.encode(list(self.mcps())), indent=2) + b"\n"
