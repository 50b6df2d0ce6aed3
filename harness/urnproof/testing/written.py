"""The writes of an MCP file, each reduced to what DataHub's golden tests compare."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from urnproof.diff import findings
from urnproof.diff.snapshots import diff
from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.gms import wire
from urnproof.gms.store import Store
from urnproof.metadata import validation
from urnproof.metadata.canonical import encode
from urnproof.metadata.schema import registry

# The clock values that DataHub's helpers ignore in every test.
_ALWAYS_IGNORED = [
    r"^root\[\d+\]\['aspect'\]\['json'\]\['(timestampMillis|lastUpdatedTimestamp|created|lastModified)'\]",
    r"\['upstreams'\]\[\d+\]\['(created|lastModified)'\]\['time'\]$",
    r"\['(source'\]\['created|auditStamp)'\]\['time'\]$",
]
# In a pattern that starts like this, DataHub takes any record's number, and `value` for `json`.
_ASPECT_PREFIX = re.compile(r"^root\\?\[(?:\d+|\\d\+)\\?]\\?\['aspect'\\?](?:\\?\['(?:json|value)'\\?])?")
# Lists that say something else in another order, and so keep it even under `ignore_order`.
_ORDERED_ASPECTS = {"browsePathsV2"}
_SHOWN = 5


class Ignored:
    """What a comparison leaves out."""

    def __init__(self, paths: Sequence[str], patch_paths: Sequence[str], order: bool) -> None:
        general = (
            _ASPECT_PREFIX.sub(lambda _: r"^root\[\d+\]\['aspect'\]\['json'\]", path) for path in paths
        )
        self._patterns = [re.compile(path) for path in dict.fromkeys([*paths, *general, *_ALWAYS_IGNORED])]
        self._patch_paths, self.order = patch_paths, order

    def left_of(self, value: Any, path: str, *, any_order: bool) -> Any:
        """The value without its ignored parts and its nulls. None if it is ignored as a whole."""
        if any(pattern.search(path) for pattern in self._patterns):
            return None
        if isinstance(value, dict):
            if "op" in value and value.get("path") in self._patch_paths:
                value = value | {"value": None}
            parts = (
                (key, self.left_of(part, f"{path}[{key!r}]", any_order=any_order))
                for key, part in value.items()
            )
            return {key: part for key, part in parts if part is not None}
        if isinstance(value, list):
            items = (
                self.left_of(item, f"{path}[{at}]", any_order=any_order) for at, item in enumerate(value)
            )
            kept = [item for item in items if item is not None]
            return sorted(kept, key=encode) if any_order else kept
        return value


class Item(NamedTuple):
    """What is compared of one write. `write` is None for a record that is no MCP or MCE."""

    compared: bytes
    write: wire.Write | None


class Written(NamedTuple):
    items: list[Item]
    mces: int

    @classmethod
    def read(cls, path: Path, ignored: Ignored, *, as_mcps: bool) -> "Written":
        try:
            content = wire.decode(read_text(path).encode())
        except wire.Malformed as error:
            raise InputError(f"{path}: {error}") from None
        records = content if isinstance(content, list) else [content]
        items = [item for at, record in enumerate(records) for item in _items(record, at, ignored, as_mcps)]
        return cls(
            items, sum(isinstance(record, dict) and "proposedSnapshot" in record for record in records)
        )


def _items(record: Any, number: int, ignored: Ignored, as_mcps: bool) -> Iterator[Item]:
    root = f"root[{number}]"
    try:
        proposal = wire.decode(encode(record), wire.Proposal)
        snapshot = proposal.proposed_snapshot
        writes = (
            [*wire.snapshot_writes(snapshot)] if snapshot else [wire.proposal_write(proposal, restli=False)]
        )
        values = list(map(_with_defaults, writes))
    except wire.Malformed:
        yield Item(encode(ignored.left_of(record, root, any_order=ignored.order)), None)
        return
    paths = [f"{root}['aspect']['json']"] * len(writes)
    if snapshot and not as_mcps:
        paths = [
            f"{root}['proposedSnapshot'][{kind!r}]['aspects'][{at}][{name!r}]"
            for kind, held in snapshot.items()
            for at, aspect in enumerate(held.aspects)
            for name in aspect
        ]
    for write, value, path in zip(writes, values, paths, strict=True):
        any_order = ignored.order and write.aspect not in _ORDERED_ASPECTS
        envelope = {"entityUrn": write.urn, "aspectName": write.aspect, "changeType": write.change}
        envelope |= {"entityType": write.entity_type.lower()}
        left = ignored.left_of(envelope | {"headers": write.headers}, root, any_order=False)
        yield Item(encode([left, ignored.left_of(value, path, any_order=any_order)]), write)


def _with_defaults(write: wire.Write) -> Any:
    """A write's aspect, with the defaults of its schema filled in if it fits that schema."""
    value = wire.decode(write.body) if write.body else None
    if write.change != "PATCH" and write.aspect in registry().aspects:
        unknown: validation.Unknown = []
        with suppress(validation.Invalid):
            cleaned = validation.clean(write.aspect, value, unknown)
            return value if unknown else cleaned
    return value


def difference(golden: Written, actual: Written, ignored: Ignored) -> str | None:
    """How the writes differ, by cause. None if they do not."""
    was, now = ({item.compared for item in side.items} for side in (golden, actual))
    if was == now:
        is_in_order = [item.compared for item in golden.items] == [item.compared for item in actual.items]
        return None if ignored.order or is_in_order else "the writes are the same, in another order or number"
    shared = [item for item in golden.items if item.compared in now]
    missing = [item for item in golden.items if item.compared not in now]
    added = [item for item in actual.items if item.compared not in was]
    stores = [Store(), Store()]
    for store, own in zip(stores, (missing, added), strict=True):
        # Both sides get the golden's copy of what they share, so that what is ignored there does not show.
        store.apply(item.write for item in (*shared, *own) if item.write)
    if causes := diff(stores[0].snapshot(), stores[1].snapshot()).findings:
        return findings.render(causes)
    # Clock values differ, which a snapshot masks, or the records are no MCPs.
    return "\n".join(
        f"only in the {side}: {findings.printable(item.compared.decode())}"
        for side, items in (("golden", missing), ("output", added))
        for item in items[:_SHOWN]
    )
