"""What a GMS holds, in canonical form, and what it lost on the way."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from urnproof.metadata import urns
from urnproof.metadata.canonical import encode
from urnproof.metadata.schema import Value

# Aspect name -> its value, or the list of its events if it is a time series.
Aspects = dict[str, Any]
Entities = dict[str, Aspects]


class Loss(msgspec.Struct, frozen=True, order=True):
    """A write that a GMS does not keep as it was meant.

    dropped: not stored, though the sender is told that it was. rejected: not stored, and the sender is told.
    trimmed: stored without a field. damaged: stored under a URN that the client garbled.
    """

    kind: Literal["dropped", "rejected", "trimmed", "damaged"]
    reason: str
    urn: str
    aspect: str
    content: str = ""


def values(held: Value | list[Value]) -> list[Value]:
    return held if isinstance(held, list) else [held]


@dataclass(frozen=True)
class Snapshot:
    entities: Entities
    losses: frozenset[Loss] = frozenset()

    def mcps(self) -> Iterator[dict[str, Any]]:
        for urn in sorted(self.entities):
            for aspect, held in sorted(self.entities[urn].items()):
                for value in values(held):
                    yield {
                        "entityType": urns.entity_type(urn),
                        "entityUrn": urn,
                        "changeType": "UPSERT",
                        "aspectName": aspect,
                        "aspect": {"json": msgspec.Raw(encode(value))},
                    }

    def to_json(self) -> bytes:
        """A DataHub MCP file. Equal snapshots give equal bytes."""
        return msgspec.json.format(msgspec.json.encode(list(self.mcps())), indent=2) + b"\n"
