"""The envelopes in which an aspect travels, each turned into the same record: a Write."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Any

import msgspec

from urnproof.metadata import urns
from urnproof.metadata.schema import registry, wire_name
from urnproof.metadata.snapshot import KIND_KEY

JSON = "application/json"
JSON_PATCH = "application/json-patch+json"
# What a server stores for a write that names no run of ingestion.
NO_RUN_ID = "no-run-id-provided"
# The deepest aspect in DataHub's schemas has about 15 levels.
MAX_DEPTH = 100

_STRING = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?\Z)', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_BRACKET_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


class Malformed(ValueError):
    """JSON that is broken, too deep, or not the envelope that was expected."""


class Write(msgspec.Struct, gc=False):
    """One write of one aspect.

    `kind` is set when a snapshot is read back, and says how the aspect was first written. `run_id` is that of
    its system metadata.
    """

    entity_type: str
    urn: str
    aspect: str
    body: bytes
    change: str = "UPSERT"
    content_type: str = JSON
    headers: dict[str, str] | None = None
    kind: str | None = None
    run_id: str | None = None


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape)


def decode(text: bytes, shape: Any = Any) -> Any:
    if len(text) > 2 * MAX_DEPTH and text.count(b"{") + text.count(b"[") > MAX_DEPTH:
        steps = _STRING.sub(b"", text).translate(_BRACKET_STEPS, _NOT_BRACKETS)
        if max(accumulate(memoryview(steps).cast("b")), default=0) > MAX_DEPTH:
            raise Malformed(f"JSON is nested more than {MAX_DEPTH} levels deep")
    try:
        return _decoder(shape).decode(text)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Malformed(str(error)) from None


class _Payload(msgspec.Struct, rename="camel", gc=False):
    json: msgspec.Raw = msgspec.Raw()
    value: str | None = None
    content_type: str = JSON


class SystemMetadata(msgspec.Struct, rename="camel", gc=False):
    run_id: str | None = None
    properties: dict[str, Any] | None = None


class _Snapshot(msgspec.Struct, gc=False):
    urn: str
    aspects: list[dict[str, msgspec.Raw]]


Snapshots = dict[str, _Snapshot]


class Proposal(msgspec.Struct, rename="camel", gc=False):
    """An MCP in wire or file form or, in a file, a legacy MCE."""

    entity_type: str | None = None
    entity_urn: str | None = None
    entity_key_aspect: _Payload | None = None
    change_type: str | None = None
    aspect_name: str | None = None
    aspect: _Payload | None = None
    headers: dict[str, str] | None = None
    proposed_snapshot: Snapshots | None = None
    system_metadata: SystemMetadata | None = None


def proposal_write(proposal: Proposal, *, restli: bool) -> Write:
    if proposal.entity_type is None or proposal.change_type is None:
        raise Malformed("it has no entityType and changeType, so it is not an MCP")
    payload = proposal.aspect
    if payload is None and proposal.change_type != "DELETE":
        raise Malformed("the MCP has no aspect")
    return Write(
        proposal.entity_type,
        proposal.entity_urn or _urn_from_key(proposal, restli),
        proposal.aspect_name or "",
        _body(payload, restli) if payload else b"",
        proposal.change_type,
        payload.content_type if payload else JSON,
        proposal.headers,
        None if restli else _kind(proposal.system_metadata),
        proposal.system_metadata.run_id if proposal.system_metadata else None,
    )


def _kind(system: SystemMetadata | None) -> str | None:
    kind = system and system.properties and system.properties.get(KIND_KEY)
    return sys.intern(str(kind)) if kind else None


def _body(payload: _Payload, restli: bool) -> bytes:
    if payload.value is None:
        if restli or not payload.json:
            raise Malformed("the aspect has no `value`" if restli else "the aspect has no `json` or `value`")
        return bytes(payload.json)
    try:
        # Rest.li spells a field of bytes with one character for each byte.
        return payload.value.encode("latin-1" if restli else "utf-8")
    except UnicodeEncodeError:
        raise Malformed("aspect.value is not a string of bytes; escape what is not ASCII in it") from None


def _urn_from_key(proposal: Proposal, restli: bool) -> str:
    entity = registry().entities.get(proposal.entity_type or "")
    if proposal.entity_key_aspect is None or entity is None:
        raise Malformed("the MCP has no entityUrn, and no entityKeyAspect of a known entity type")
    key = decode(_body(proposal.entity_key_aspect, restli), dict[str, str])
    return str(urns.Urn(entity.name, tuple(key.get(f["name"], "") for f in entity.key.record["fields"])))


def snapshot_writes(snapshots: Snapshots, system: SystemMetadata | None = None) -> Iterator[Write]:
    """The writes of legacy MCEs. Each upserts its aspects, which it names by their record types."""
    run_id = system.run_id if system else None
    for kind, snapshot in snapshots.items():
        entity_type = kind.rpartition(".")[2].removesuffix("Snapshot")
        for tagged in snapshot.aspects:
            for record, body in tagged.items():
                aspect = registry().by_record.get(wire_name(record))
                yield Write(
                    entity_type, snapshot.urn, aspect.name if aspect else record, bytes(body), run_id=run_id
                )


class _OpenApiAspect(msgspec.Struct, rename="camel"):
    value: msgspec.Raw
    headers: dict[str, str] | None = None
    system_metadata: SystemMetadata | None = None


def openapi_writes(entity_type: str, body: bytes, change: str) -> Iterator[Write]:
    for entity in decode(body, list[dict[str, msgspec.Raw]]):
        if "urn" not in entity:
            raise Malformed("an element has no `urn`")
        urn = decode(bytes(entity.pop("urn")), str)
        for name, raw in entity.items():
            aspect = decode(bytes(raw), _OpenApiAspect)
            run_id = aspect.system_metadata.run_id if aspect.system_metadata else None
            yield Write(
                entity_type, urn, name, bytes(aspect.value), change, headers=aspect.headers, run_id=run_id
            )
