"""MCP files: read in any of their forms, and replayed as a GMS would take them."""

import dataclasses
import gc
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from urnproof.errors import InputError
from urnproof.files import read_blocks
from urnproof.gms import wire
from urnproof.gms.store import Memo, Store
from urnproof.metadata.patch_files import is_patch, whole_text
from urnproof.metadata.snapshot import Snapshot

_BLOCK_BYTES, _SEARCHED_CHARACTERS = 1_000_000, 50_000
_LIST = re.compile(r"\s*\[")
# Where a record may end. Only the decoder can tell that it does.
_BETWEEN_RECORDS = re.compile(
    r'\}\s*,?\s*(?=\{\s*"(?:entity(?:Type|Urn|KeyAspect)|aspect(?:Name)?|changeType|auditHeader|proposedSnapshot)")'
)
_BYTE = re.compile(r" \(byte (\d+)\)")


def read_writes(path: Path) -> Iterator[wire.Write]:
    """The writes in a JSON list, or in JSON Lines, of MCPs and MCEs."""
    return _writes(_records(path), path)


def _writes(records: Iterable[wire.Proposal], path: Path) -> Iterator[wire.Write]:
    for number, record in enumerate(records, 1):
        try:
            if record.proposed_snapshot is None:
                yield wire.proposal_write(record, restli=False)
            else:
                yield from wire.snapshot_writes(record.proposed_snapshot, record.system_metadata)
        except wire.Malformed as error:
            raise InputError(f"{path}: record {number}: {error}") from None


def _records(path: Path) -> Iterator[wire.Proposal]:
    """The file is decoded a piece at a time, so that a large one needs little memory."""
    blocks = iter([whole_text(path)]) if is_patch(path) else read_blocks(path, _BLOCK_BYTES)
    text, lines = next(blocks, ""), 0
    for block in filter(None, blocks):
        is_list = bool(_LIST.match(text))
        for gap in reversed(list(_BETWEEN_RECORDS.finditer(text, max(len(text) - _SEARCHED_CHARACTERS, 0)))):
            piece = text[: gap.start() + 1] + "]" * is_list
            if (records := _decoded(piece, path, lines, may_be_cut=True)) is not None:
                yield from records
                lines += text.count("\n", 0, gap.end())
                text = "[" * is_list + text[gap.end() :]
                break
        text += block
    if not text.strip():
        raise InputError(f"{path}: line 1: the file is empty")
    yield from _decoded(text, path, lines, may_be_cut=False) or ()


def _decoded(text: str, path: Path, lines_before: int, *, may_be_cut: bool) -> list[wire.Proposal] | None:
    """None if the text `may_be_cut` inside a record, and is."""
    try:
        if _LIST.match(text):
            return msgspec.json.decode(text, type=list[wire.Proposal])
        return msgspec.json.Decoder(wire.Proposal).decode_lines(text)
    except msgspec.ValidationError as error:
        after = f" (counted from line {lines_before + 1:,})" if lines_before else ""
        raise InputError(f"{path}: it is not an MCP file: {error}{after}") from None
    except msgspec.DecodeError as error:
        byte, content = _BYTE.search(str(error)), text.rstrip().encode()
        if may_be_cut and (not byte or int(byte[1]) >= len(content) - 1):
            return None
        line = lines_before + content.count(b"\n", 0, int(byte[1]) if byte else None) + 1
        raise InputError(f"{path}: line {line}: {_BYTE.sub('', str(error))}") from None
    except RecursionError:
        raise InputError(f"{path}: JSON is nested more than {wire.MAX_DEPTH} levels deep") from None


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
    records = list(_records(path))
    store.apply(_writes(records, path))
    # A file of bare UPSERTs may be a snapshot that left out how each aspect was really written.
    says_kinds = any(record.system_metadata or record.change_type != "UPSERT" for record in records)
    del records
    snapshot = store.snapshot()
    return snapshot if says_kinds else dataclasses.replace(snapshot, kinds=None)
