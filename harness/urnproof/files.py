"""Reading the user's files, and writing ours whole or not at all."""

import codecs
import hashlib
import io
import os
import uuid
from collections.abc import Iterator
from pathlib import Path

import msgspec

from urnproof.errors import InputError

_CHUNK = 1 << 20


def read_text(path: Path) -> str:
    return "".join(read_blocks(path, -1))


def read_blocks(path: Path, size: int) -> Iterator[str]:
    """The text of each `size` bytes, with every kind of line end as a line feed."""
    decoder, read = (
        io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), translate=True),
        0,
    )
    try:
        with path.open("rb") as file:
            while block := file.read(size):
                read += len(block)
                yield decoder.decode(block)
            yield decoder.decode(b"", final=True)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    except UnicodeDecodeError as error:
        place = read - len(error.object) + error.start
        raise InputError(f"{path}: byte {place} is not UTF-8; save the file as UTF-8") from None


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


def file_digest(path: Path) -> str:
    """The digest of a file, ignoring line ends.

    A folder, a broken link or the like gives a word in its place.
    """
    try:
        if not path.is_file():
            return "folder" if path.is_dir() else "special" if path.exists() else "absent"
        found = hashlib.sha256()
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                chunk += file.read(1) if chunk.endswith(b"\r") else b""
                found.update(chunk.replace(b"\r\n", b"\n"))
        return found.hexdigest()[:16]
    except (OSError, ValueError):
        return "unreadable"


def folder_digest(folder: Path, *without: Path) -> str:
    """The digest of a folder's file names and contents.

    Hidden files, build leftovers and line ends are ignored.
    """
    found, visited = hashlib.sha256(), {os.path.realpath(folder)}

    def is_new(path: Path) -> bool:
        """Whether this folder has not been visited yet. A link may lead back to a folder above it."""
        real = os.path.realpath(path)
        seen = path.is_symlink() and real in visited
        visited.add(real)
        return not seen

    for parent, folders, names in os.walk(folder, followlinks=True):
        below = [Path(parent, name) for name in sorted(folders)]
        kept = [path for path in below if not (path in without or is_left_behind(path, folder))]
        folders[:] = [path.name for path in kept if is_new(path)]
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            found.update(os.fsencode(f"{path.relative_to(folder).as_posix()} {file_digest(path)}\n"))
    return found.hexdigest()[:16]


def is_left_behind(path: Path, root: Path) -> bool:
    """Whether a folder under a project's root is hidden, or was made by a build."""
    built = path.parent == root and path.name in ("build", "dist")
    return built or path.name.startswith((".", "__pycache__")) or path.name.endswith(".egg-info")


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def value_digest(*values: object) -> str:
    """The digest of anything that JSON can hold, whatever the order of its keys."""
    return digest(msgspec.json.encode(values, order="sorted").decode())
