"""The files that a user's own pipelines read as they ran. A result counts only while those are unchanged."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache as memo
from pathlib import Path

from urnproof.files import digest, file_digest
from urnproof.results.model import Result


class FilesRead:
    """Digests of files and folder listings, by their path from `root`.

    A listing's path ends in `/`.
    """

    def __init__(self, root: Path, *written: Path) -> None:
        """`written` are further folders that runs write to, which no listing counts."""
        self._root = root.resolve()
        self._written = {self._root / "reports", self._root / "golden", *written}
        self._digest = memo(self._digest_now)

    def digests(self, paths: Iterable[str], started: float) -> tuple[dict[str, str], str | None]:
        """The digests of what a run read. If a file changed after the run started, none, and the reason."""
        found = {}
        for path in sorted(paths):
            is_near = os.path.commonpath([path, self._root]) != os.sep
            name = os.path.relpath(path, self._root) + "/" * path.endswith("/") if is_near else path
            found[name] = self._digest_now(name)
            with suppress(OSError):
                if Path(path).is_file() and Path(path).stat().st_mtime > started:
                    return {}, f"{name} was written while it ran"
        return found, None

    def outdated(self, result: Result) -> str | None:
        if result.untraced:
            return f"what its pipelines read cannot be known, as {result.untraced}"
        return next(
            (f"its pipelines read {name}, which has changed" for name in self.changed(result.reads)), None
        )

    def changed(self, reads: Mapping[str, str]) -> list[str]:
        return [name for name, was in reads.items() if self._digest(name) != was]

    def _digest_now(self, name: str) -> str:
        path = Path(os.path.normpath(self._root / name))
        if not name.endswith("/"):
            return file_digest(path)
        try:
            entries = [entry.name for entry in path.iterdir() if entry not in self._written]
        except (OSError, ValueError):
            return "absent"
        return digest(
            *sorted(ascii(entry) for entry in entries if not entry.startswith((".", "__pycache__")))
        )
