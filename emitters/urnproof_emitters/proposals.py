"""Builds the writes (DataHub's change proposals) that the listener and the sensor share.

Where others write to the same aspect, we send a patch that names the keys of the lists which it changes. The
server's own patch templates would merge items that differ only outside their keys, and rebuild all column
lineage.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from urnproof_emitters import masking, urns

Value = dict[str, Any]
# The steps of a path -> the value to put there, or None to remove it. They are applied in order.
Changes = dict[tuple[str, ...], Any]

UPSERT, PATCH, IF_ABSENT = "UPSERT", "PATCH", "CREATE"
EVENTS = frozenset(["dataProcessInstanceRunEvent", "operation"])
SYSTEM_USER = "urn:li:corpuser:datahub"
OWNER_TYPE = "DEVELOPER"
# By this our upstreams and our column lineage are told from those of others.
MARK = "urnproof"
# A GMS stores a description of more than 32,766 bytes, but then fails to index the entity.
MAX_DESCRIPTION_BYTES = 32_000
# Far below what a GMS or its Kafka would refuse.
MAX_PROPERTY_BYTES = 100_000

_CUT = "... (cut)"
# A secret that begins before the cut ends within so many bytes after it.
_LONGEST_SECRET = 20_000
_SOURCE = "attribution\u241fsource"


class Proposal(NamedTuple):
    """One write. `body` is the aspect, or a patch, as JSON."""

    urn: str
    aspect: str
    body: str
    change: str = UPSERT

    def if_absent(self) -> "Proposal":
        return self._replace(change=IF_ABSENT)

    def record(self) -> Value:
        """The fields of DataHub's `MetadataChangeProposal`."""
        content = "application/json-patch+json" if self.change == PATCH else "application/json"
        return {
            "entityType": urns.kind(self.urn),
            "entityUrn": self.urn,
            "changeType": self.change,
            "aspectName": self.aspect,
            "aspect": {"value": self.body, "contentType": content},
            **({"headers": {"If-None-Match": "*"}} if self.change == IF_ABSENT else {}),
        }


def upsert(urn: str, aspect: str, **fields: Any) -> Proposal:
    """A write that replaces an aspect. Fields that are None are left out."""
    return Proposal(urn, aspect, _json({key: value for key, value in fields.items() if value is not None}))


def patch(
    urn: str, aspect: str, changes: Changes, keys: Mapping[str, Sequence[str]] | None = None
) -> Iterator[Proposal]:
    """A patch, if there are any changes.

    `keys` gives, for each list, the fields that identify an item. Without them the server's template applies.
    """
    operations = [
        {"op": "remove", "path": _pointer(path)}
        if value is None
        else {"op": "add", "path": _pointer(path), "value": value}
        for path, value in changes.items()
    ]
    if operations:
        body = {"arrayPrimaryKeys": keys, "patch": operations} if keys else operations
        yield Proposal(urn, aspect, _json(body), PATCH)


def _pointer(path: tuple[str, ...]) -> str:
    return "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in path)


_json = json.JSONEncoder(separators=(",", ":")).encode


def shown(text: str, limit: int = MAX_PROPERTY_BYTES) -> str:
    """A user's text as it may be sent: with secrets masked, and cut to `limit` bytes of UTF-8."""
    head = text[: limit + _LONGEST_SECRET]
    encoded = masking.text(head).encode(errors="replace")
    if len(encoded) <= limit and len(head) == len(text):
        return encoded.decode()
    room = min(limit, len(encoded) - (_LONGEST_SECRET if len(head) < len(text) else 0)) - len(_CUT)
    return encoded[: max(room, 0)].decode(errors="ignore") + _CUT


def description(text: str | None) -> str | None:
    return shown(text, MAX_DESCRIPTION_BYTES) if text else None


def present(urn: str) -> Proposal:
    return upsert(urn, "status", removed=False)


def removed(urn: str) -> Proposal:
    return upsert(urn, "status", removed=True)


def dataset_key(urn: str) -> Proposal:
    platform, name, env = urns.dataset_parts(urn)
    return upsert(urn, "datasetKey", platform=urns.platform(platform), name=name, origin=env)


def in_instance(urn: str, platform: str, instance: str | None) -> Iterator[Proposal]:
    if instance:
        named = urns.instance(platform, instance)
        yield upsert(urn, "dataPlatformInstance", platform=urns.platform(platform), instance=named)


def tags(urn: str, added: Iterable[str], removed: Iterable[str] = ()) -> Iterator[Proposal]:
    changes: Changes = {("tags", "", tag): None for tag in sorted(removed)}
    changes |= {("tags", "", tag, "tag"): tag for tag in sorted(added)}
    return patch(urn, "globalTags", changes, {"tags": [_SOURCE, "tag"]})


def attributed_tags(urn: str, source: str, current: Iterable[str], *, complete: bool) -> Iterator[Proposal]:
    """Patch in tags that are attributed to `source`.

    If they are `complete`, they replace its earlier ones.
    """
    changes: Changes = {("tags", source): None} if complete else {}
    for tag in sorted(current):
        # Or else the entity would have it twice.
        changes["tags", "", tag] = None
        changes["tags", source, tag] = {
            "tag": tag,
            "attribution": {"time": 0, "actor": source, "source": source},
        }
    return patch(urn, "globalTags", changes, {"tags": [_SOURCE, "tag"]})


def owners(urn: str, actor: str, added: Iterable[str], removed: Iterable[str] = ()) -> Iterator[Proposal]:
    changes: Changes = {("owners", owner, "", "", OWNER_TYPE): None for owner in sorted(removed)}
    for owner in sorted(added):
        changes["owners", owner, "", "", OWNER_TYPE] = {
            "owner": owner,
            "type": OWNER_TYPE,
            "source": {"type": "SERVICE"},
        }
    if changes:
        changes["lastModified",] = {"time": 0, "actor": actor}
    # Before 1.6 a server drops the empty steps at the end of a path, so `type` comes last.
    return patch(urn, "ownership", changes, {"owners": ["owner", "typeUrn", _SOURCE, "type"]})


def run_event(run: str, millis: int, result: Value | None = None, **more: Any) -> Proposal:
    status = "COMPLETE" if result else "STARTED"
    return upsert(
        run, "dataProcessInstanceRunEvent", timestampMillis=millis, status=status, result=result, **more
    )
