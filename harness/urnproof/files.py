"""Reading the user's files, and writing ours whole or not at all."""

import hashlib
import os
import uuid
from pathlib import Path

from urnproof.errors import InputError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from None


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None


def folder_digest(folder: Path, *without: Path) -> str:
    """Of the names and contents of its files, less hidden ones, what tools leave behind, and line ends."""
    found = hashlib.sha256()
    for parent, folders, names in os.walk(folder, followlinks=True):
        below = [Path(parent, name) for name in sorted(folders)]
        folders[:] = [each.name for each in below if not (each in without or _is_left_behind(each, folder))]
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            content = hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
            found.update(f"{path.relative_to(folder).as_posix()} {content}\n".encode())
    return found.hexdigest()[:16]


def _is_left_behind(path: Path, root: Path) -> bool:
    built = path.parent == root and path.name in ("build", "dist")
    return built or path.name.startswith((".", "__pycache__")) or path.name.endswith(".egg-info")
