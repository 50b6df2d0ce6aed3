"""`golden/<provider>/<case>/`: a file for each distinct snapshot, and an index of which stacks share which.

An emitter's approved output has the same layout under `golden/approved/<emitter>/`, and so have proposals,
elsewhere, until they are accepted.
"""

import dataclasses
import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from urnproof.errors import InputError
from urnproof.files import read_text, write_atomically
from urnproof.gms.replay import read_snapshots
from urnproof.metadata import patch_files
from urnproof.metadata.canonical import encode
from urnproof.metadata.snapshot import Snapshot
from urnproof.suite.secrets import Secrets

# An index has format 2 only if it lists a patch, which a reader of format 1 could not follow.
FORMAT = 2
INDEX = "index.json"

_APPROVED = "approved"
# No other file is ever taken for an unused golden, and removed.
_OUR_FILE = re.compile(r"(index|[0-9a-f]+(\.patch)?)\.json")


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    file: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]+(\.patch)?\.json$")]
    recorded_by: dict[str, str]
    # Where the builds came from, if it was not recorded from the stack's locked release.
    built_from: list[str] = []


class _Index(msgspec.Struct):
    format: int
    stacks: dict[str, Entry] = {}


def _digest(content: str | bytes) -> str:
    """The digest of a golden's content, ignoring layout and line ends.

    Its file is named after this, so an edit by hand shows.
    """
    return hashlib.sha256(encode(msgspec.json.decode(content))).hexdigest()[:12]


@dataclass(frozen=True)
class Golden:
    path: Path
    recorded_by: dict[str, str]
    built_from: list[str]

    @property
    def named_digest(self) -> str:
        return self.path.name.partition(".")[0]

    def text(self) -> str:
        return patch_files.whole_text(self.path)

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
        return self.named_digest == _digest(snapshot.to_json()) and self.path.exists() and not self.edited

    @property
    def edited(self) -> bool:
        try:
            return _digest(self.text()) != self.named_digest
        except (msgspec.DecodeError, InputError):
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
        if not 1 <= index.format <= FORMAT:
            raise InputError(f"{path}: it has format {index.format}, and this release reads up to {FORMAT}")
        return index.stacks

    def find(self, case: str, stack: str) -> Golden | None:
        entry = self.index(case).get(stack)
        return Golden(self.root / case / entry.file, entry.recorded_by, entry.built_from) if entry else None

    def unlisted(self, case: str) -> Iterator[Path]:
        listed = {INDEX, *(entry.file for entry in self.index(case).values()), *self._patches(case)}
        files = sorted((self.root / case).glob("*.json"))
        return (path for path in files if path.name not in listed and _OUR_FILE.fullmatch(path.name))

    def _patches(self, case: str) -> dict[str, set[str]]:
        """For each whole file, the listed patches that apply to it."""
        found: dict[str, set[str]] = {}
        for path in (self.root / case / entry.file for entry in self.index(case).values()):
            # One that cannot be read is reported when its case runs.
            with suppress(InputError):
                if patch_files.is_patch(path):
                    found.setdefault(patch_files.base_of(path).name, set()).add(path.name)
        return found

    def put(
        self,
        case: str,
        stack: str,
        content: bytes,
        recorded_by: dict[str, str],
        built_from: Sequence[str] = (),
    ) -> None:
        """Store a stack's golden.

        The index changes last and in one step, so an interruption leaves the old golden intact.
        """
        name, stored = self._smallest_form(case, stack, content)
        write_atomically(self.root / case / name, stored)
        self._write_index(case, self.index(case) | {stack: Entry(name, recorded_by, list(built_from))})
        self._fold_last_patches(case)

    def _smallest_form(self, case: str, stack: str, content: bytes) -> tuple[str, bytes]:
        """The file for this content: one that a stack already has, a patch on this stack's, or a new one."""
        digest = _digest(content)
        whole = f"{digest}.json", content
        for other in filter(None, (self.find(case, name) for name in self.index(case))):
            if other.named_digest == digest:
                return whole if other.edited else (other.path.name, other.path.read_bytes())
        old = self.find(case, stack)
        if not old or old.edited or whole[0] in self._patches(case):
            return whole
        patch = patch_files.between(patch_files.base_of(old.path), content.decode())
        return (digest + patch_files.SUFFIX, patch) if patch else whole

    def _fold_last_patches(self, case: str) -> None:
        """Make a patch a whole file once nothing else needs its base. Git shows that as a renamed file."""
        for base, patches in self._patches(case).items():
            index = self.index(case)
            if len(patches) == 1 and all(entry.file != base for entry in index.values()):
                [patch] = patches
                whole = patch.replace(patch_files.SUFFIX, ".json")
                text = patch_files.whole_text(self.root / case / patch)
                write_atomically(self.root / case / whole, text.encode())
                for stack, entry in index.items():
                    if entry.file == patch:
                        index[stack] = msgspec.structs.replace(entry, file=whole)
                self._write_index(case, index)

    def remove(self, case: str, *stacks: str) -> None:
        """Forget these stacks' goldens, and delete the files that no stack uses."""
        self._write_index(
            case, {name: entry for name, entry in self.index(case).items() if name not in stacks}
        )

    def _write_index(self, case: str, stacks: dict[str, Entry]) -> None:
        folder = self.root / case
        if stacks:
            has_patch = any(entry.file.endswith(patch_files.SUFFIX) for entry in stacks.values())
            index = _Index(FORMAT if has_patch else 1, stacks)
            write_atomically(folder / INDEX, msgspec.json.format(encode(index)) + b"\n")
        else:
            (folder / INDEX).unlink(missing_ok=True)
        for path in self.unlisted(case):
            path.unlink()
        for level in (folder, folder.parent):
            if level.is_dir() and not any(level.iterdir()):
                level.rmdir()
