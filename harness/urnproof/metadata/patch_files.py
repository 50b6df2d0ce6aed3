"""A snapshot file that is stored as a JSON Patch on another one, so that a small change is a small file.

The patch applies to the other file's MCPs grouped by URN and aspect, which makes its paths readable.
"""

from pathlib import Path
from typing import Annotated, Any

import msgspec

from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.metadata.canonical import encode

SUFFIX = ".patch.json"

Grouped = dict[str, dict[str, list[dict[str, Any]]]]


class _File(msgspec.Struct, forbid_unknown_fields=True):
    base: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]+\.json$")]
    patch: list[dict[str, Any]]


def is_patch(path: Path) -> bool:
    return path.name.endswith(SUFFIX)


def _load(path: Path) -> _File:
    try:
        return msgspec.json.decode(read_text(path), type=_File)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}") from None


def base_of(path: Path) -> Path:
    """The whole file that a patch applies to. A whole file is its own base."""
    return path.with_name(_load(path).base) if is_patch(path) else path


def whole_text(path: Path) -> str:
    """The text of an MCP file, with the patch applied if it is one."""
    if not is_patch(path):
        return read_text(path)
    file = _load(path)
    return _applied(file.patch, path.with_name(file.base), path)


def _applied(operations: list[dict[str, Any]], base: Path, path: Path) -> str:
    import jsonpatch
    import jsonpointer

    try:
        grouped = msgspec.convert(jsonpatch.apply_patch(_grouped(read_text(base)), operations), Grouped)
    except (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException, ValueError, KeyError) as error:
        raise InputError(f"{path}: it does not apply to {base.name}: {error}") from None
    mcps = [
        # In the order of a snapshot's own keys.
        {"entityType": None, "entityUrn": urn, "changeType": None, "aspectName": aspect}
        | {key: msgspec.Raw(encode(value)) for key, value in rest.items()}
        for urn, aspects in sorted(grouped.items())
        for aspect, series in sorted(aspects.items())
        for rest in series
    ]
    return msgspec.json.format(msgspec.json.encode(mcps)).decode() + "\n"


def _grouped(text: str) -> Grouped:
    grouped: Grouped = {}
    for mcp in msgspec.json.decode(text, type=list[dict[str, Any]]):
        grouped.setdefault(mcp.pop("entityUrn"), {}).setdefault(mcp.pop("aspectName"), []).append(mcp)
    return grouped


def between(base: Path, text: str) -> bytes | None:
    """The patch file that turns `base` into `text`. None if it would not be much smaller than `text`."""
    import jsonpatch

    operations = jsonpatch.make_patch(_grouped(read_text(base)), _grouped(text)).patch
    lines = b",\n".join(b"  " + msgspec.json.encode(operation) for operation in operations)
    content = b'{"base": "%s", "patch": [\n%s\n]}\n' % (base.name.encode(), lines)
    if len(content) > len(text) / 3:
        return None
    # The library takes 1 for true, and has been known to misplace an item that moves.
    is_exact = encode(_grouped(_applied(operations, base, base))) == encode(_grouped(text))
    return content if is_exact else None
