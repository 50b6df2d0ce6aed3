"""MCP files: read in any of their forms, and replayed as a GMS would take them."""

import dataclasses
import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from urnproof.errors import InputError
from urnproof.gms import wire
from urnproof.gms.store import Memo, Store
from urnproof.metadata.patch_files import whole_text
from urnproof.metadata.snapshot import Snapshot

_START = re.compile(r"\s*(\S)")
_BYTE = re.compile(r" \(byte (\d+)\)")


def read_writes(path: Path) -> Iterator[wire.Write]:
    """The writes in a JSON list, or in JSON Lines, of MCPs and MCEs."""
    return _writes(_records(path), path)


def _writes(records: list[wire.Proposal], path: Path) -> Iterator[wire.Write]:
    for number, record in enumerate(records, 1):
        try:
            if record.proposed_snapshot is None:
                yield wire.proposal_write(record, restli=False)
            else:
                yield from wire.snapshot_writes(record.proposed_snapshot)
        except wire.Malformed as error:
            raise InputError(f"{path}: record {number}: {error}") from None


def _records(path: Path) -> list[wire.Proposal]:
    text = whole_text(path)
    start = _START.match(text)
    if not start:
        raise InputError(f"{path}: line 1: the file is empty")
    try:
        if start[1] == "[":
            records = msgspec.json.decode(text, type=list[wire.Proposal])
        else:
            records = msgspec.json.Decoder(wire.Proposal).decode_lines(text)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: it is not an MCP file: {error}") from None
    except msgspec.DecodeError as error:
        byte = _BYTE.search(str(error))
        line = text.rstrip().encode().count(b"\n", 0, int(byte[1]) if byte else None) + 1
        raise InputError(f"{path}: line {line}: {_BYTE.sub('', str(error))}") from None
    except RecursionError:
        raise InputError(f"{path}: JSON is nested more than {wire.MAX_DEPTH} levels deep") from None
    return records


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector.

    Reading a file allocates millions of objects and no cycles, so it would only double the time.
    """
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def read_snapshots(*paths: Path) -> list[Snapshot]:
    """What a GMS would hold after each file. An aspect that the files share is validated and held once."""
    memo: Memo = {}
    with collector_paused():
        return [_replay(path, Store(memo)) for path in paths]


def _replay(path: Path, store: Store) -> Snapshot:
    records = _records(path)
    store.apply(_writes(records, path))
    # A file of bare UPSERTs may be a snapshot that left out how each aspect was really written.
    says_kinds = any(record.system_metadata or record.change_type != "UPSERT" for record in records)
    del records
    snapshot = store.snapshot()
    return snapshot if says_kinds else dataclasses.replace(snapshot, kinds=None)


def read_datasets(path: Path) -> set[str]:
    """The datasets that a file leaves in a catalog. Only their `status` is replayed, to save the time."""
    datasets, store = set(), Store({})
    with collector_paused():
        if not (records := _records(path)):
            raise InputError(f"{path}: line 1: the list holds no MCP, so it is no catalog")
        statuses = []
        for write in _writes(records, path):
            if write.urn.startswith("urn:li:dataset:") and write.change != "DELETE":
                datasets.add(write.urn)
                if write.aspect == "status":
                    statuses.append(write)
        doubtful = {write.urn for write in statuses if b"true" in write.body}
        store.apply(write for write in statuses if write.urn in doubtful)
    removed = {urn for urn, held in store.snapshot().entities.items() if held["status"]["removed"]}
    return datasets - removed
