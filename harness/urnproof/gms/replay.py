"""MCP files: read in any of their forms, and replayed as a GMS would take them."""

import gc
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.gms import wire
from urnproof.gms.store import Memo, Store
from urnproof.metadata.snapshot import Snapshot

_START = re.compile(r"\s*(\S)")
_BYTE = re.compile(r" \(byte (\d+)\)")


def read_writes(path: Path) -> Iterator[wire.Write]:
    """The writes in a JSON list, or in JSON Lines, of MCPs and MCEs."""
    for number, record in enumerate(_records(path), 1):
        try:
            if record.proposed_snapshot is None:
                yield wire.proposal_write(record, restli=False)
            else:
                yield from wire.snapshot_writes(record.proposed_snapshot)
        except wire.Malformed as error:
            raise InputError(f"{path}: record {number}: {error}") from None


def _records(path: Path) -> list[wire.Proposal]:
    text = read_text(path)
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
    if not records:
        raise InputError(f"{path}: line 1: the list holds no MCP, so there is nothing to compare")
    return records


def read_snapshots(*paths: Path) -> list[Snapshot]:
    """What a GMS would hold after each file. An aspect that the files share is validated and held once."""
    memo: Memo = {}
    snapshots = []
    # Replaying allocates millions of objects and no cycles; the collector would double the time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        for path in paths:
            store = Store(memo)
            store.apply(read_writes(path))
            snapshots.append(store.snapshot())
    finally:
        if collecting:
            gc.enable()
    return snapshots
