"""`golden/<provider>/<case>/`: a file for each distinct snapshot, and an index of which stacks share which.

An emitter's approved output has the same layout under `golden/approved/<emitter>/`, and so have proposals,
elsewhere, until they are accepted.
"""

import dataclasses
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from urnproof.errors import InputError
from urnproof.files import read_text, write_atomically
from urnproof.gms.replay import read_snapshots
from urnproof.metadata.canonical import encode
from urnproof.metadata.snapshot import Snapshot
from urnproof.suite.secrets import Secrets

FORMAT = 1
INDEX = "index.json"

_APPROVED = "approved"
# No other file is ever taken for an unused golden, and removed.
_OUR_FILE = re.compile(r"(index|[0-9a-f]+)\.json")


class Entry(msgspec.Struct, frozen=True):
    file: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]+\.json$")]
    recorded_by: dict[str, str]


class _Index(msgspec.Struct):
    format: int
    stacks: dict[str, Entry] = {}


def _file_name(content: str | bytes) -> str:
    """A golden's file name: the digest of its content, ignoring layout and line ends.

    An edit by hand then shows.
    """
    return hashlib.sha256(encode(msgspec.json.decode(content))).hexdigest()[:12] + ".json"


@dataclass(frozen=True)
class Golden:
    path: Path
    recorded_by: dict[str, str]

    def snapshot(self, secrets: Secrets | None = None) -> Snapshot:
        """Read the golden.

        A garbled URN that official stored counts as part of it, and not as a lost write.
        """
        [read] = read_snapshots(self.path)
        losses = frozenset(loss for loss in read.losses if loss.kind != "damaged")
        kept = dataclasses.replace(read, losses=losses)
        if read.kinds is not None:
            return kept
        # A golden that does not say how it was written may hold a secret, or another mark for one.
        return (secrets or Secrets()).mask_snapshot(kept, "<removed>")

    def holds(self, snapshot: Snapshot) -> bool:
        return self.path.name == _file_name(snapshot.to_json()) and self.path.exists() and not self.edited

    @property
    def edited(self) -> bool:
        try:
            return _file_name(read_text(self.path)) != self.path.name
        except msgspec.DecodeError:
            return True


@dataclass(frozen=True)
class Goldens:
    root: Path

    def cases(self) -> list[str]:
        folders = {path.parent for path in self.root.glob("*/*/*.json") if _OUR_FILE.fullmatch(path.name)}
        return sorted(folder.relative_to(self.root).as_posix() for folder in folders)

    def approved(self, emitter: str) -> "Goldens":
        return Goldens(self.root / _APPROVED / emitter)

    def approved_emitters(self) -> list[str]:
        return sorted(path.name for path in (self.root / _APPROVED).glob("*") if path.is_dir())

    def index(self, case: str) -> dict[str, Entry]:
        path = self.root / case / INDEX
        if not path.exists():
            return {}
        try:
            index = msgspec.json.decode(read_text(path), type=_Index)
        except msgspec.DecodeError as error:
            raise InputError(f"{path}: {error}") from None
        if index.format != FORMAT:
            raise InputError(f"{path}: it has format {index.format}, and this release reads format {FORMAT}")
        return index.stacks

    def find(self, case: str, stack: str) -> Golden | None:
        entry = self.index(case).get(stack)
        return Golden(self.root / case / entry.file, entry.recorded_by) if entry else None

    def unlisted(self, case: str) -> Iterator[Path]:
        listed = {INDEX, *(entry.file for entry in self.index(case).values())}
        files = sorted((self.root / case).glob("*.json"))
        return (path for path in files if path.name not in listed and _OUR_FILE.fullmatch(path.name))

    def put(self, case: str, stack: str, content: bytes, recorded_by: dict[str, str]) -> None:
        """Store a stack's golden.

        The index changes last and in one step, so an interruption leaves the old golden intact.
        """
        name = _file_name(content)
        write_atomically(self.root / case / name, content)
        self._write_index(case, self.index(case) | {stack: Entry(name, recorded_by)})

    def remove(self, case: str, *stacks: str) -> None:
        """Forget these stacks' goldens, and delete the files that no stack uses."""
        self._write_index(
            case, {name: entry for name, entry in self.index(case).items() if name not in stacks}
        )

    def _write_index(self, case: str, stacks: dict[str, Entry]) -> None:
        folder = self.root / case
        if stacks:
            write_atomically(folder / INDEX, msgspec.json.format(encode(_Index(FORMAT, stacks))) + b"\n")
        else:
            (folder / INDEX).unlink(missing_ok=True)
        for path in self.unlisted(case):
            path.unlink()
        for level in (folder, folder.parent):
            if level.is_dir() and not any(level.iterdir()):
                level.rmdir()
