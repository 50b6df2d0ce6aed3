"""Runs uv to resolve and install packages.

Only uv gets the user's environment variables, for their index and proxy.
"""

import os
import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

import uv

from urnproof.environments import project_copy
from urnproof.errors import RunError
from urnproof.files import file_digest, folder_digest
from urnproof.processes import Processes
from urnproof.suite.matrix import Packages

# A cell takes seconds from uv's cache. This allows for a few hundred megabytes over a slow line.
_DEADLINE = 1800
# Found at import, because sysconfig, which finds it, fails when two threads first use it at once.
_UV = uv.find_uv_bin()
_LOCAL = re.compile(r"^([\w.-]+)\S* @ (?:file://)?(/[^\s#]*)", re.MULTILINE)


@dataclass(frozen=True)
class Installer:
    processes: Processes
    log: IO[bytes]

    def uv(self, what: str, *arguments: str | Path, **options: Any) -> None:
        # Away from the user's folder, so that the uv settings of their own project do not apply.
        with tempfile.TemporaryDirectory(prefix="urnproof-") as neutral:
            command = [_UV, "--quiet", "--color=never", *arguments]
            self.processes.call(what, command, os.environ, self.log, _DEADLINE, cwd=neutral, **options)

    def resolve(
        self,
        requirements: Sequence[str],
        spec: Packages,
        *,
        prefer: str = "",
        insist: str = "",
        keep: str = "",
        options: Sequence[str] = (),
    ) -> str:
        """Resolve a lock in which the pins in `keep` never move.

        uv may move a pin in `prefer` that could stay, as when another Python needs a newer release. Those in
        `insist` move only if they cannot all stay.
        """
        if insist:
            with suppress(RunError):
                both = f"{keep}\n{insist}"
                return self.resolve(requirements, spec, prefer=prefer, keep=both, options=options)
        with tempfile.TemporaryDirectory(prefix="urnproof-") as scratch:
            wanted, kept, lock = (Path(scratch, name) for name in ("in.txt", "keep.txt", "lock.txt"))
            wanted.write_text("\n".join(requirements))
            kept.write_text(keep)
            lock.write_text(prefer)
            (left_out := Path(scratch, "without.txt")).write_text("\n".join(spec.without))
            files = (f"--constraints={kept}", f"--excludes={left_out}", f"--output-file={lock}")
            form = (f"--python-version={spec.python}", "--no-header", "--no-annotate")
            self.uv("resolve the packages", "pip", "compile", wanted, *files, *form, *options)
            return lock.read_text()

    def build(self, project: Path, out: Path) -> Path:
        with tempfile.TemporaryDirectory(prefix="urnproof-") as scratch:
            copy = project_copy.make(project, Path(scratch).resolve())
            self.uv(f"build {project}", "build", "--wheel", "--out-dir", out, copy)
        return next(out.glob("*.whl"))

    def install(self, lock: str, python: str, folder: Path, held: int, *, compiled: bool = True) -> None:
        self.uv(f"get Python {python}", "venv", "--no-project", "--python", python, folder, pass_fds=[held])
        # uv's own cache would not notice that a local package's code has changed.
        fresh = [f"--refresh-package={name}" for name in local_builds(lock)]
        # A URL in it may hold a password, so the lock is not left in the cache.
        with tempfile.NamedTemporaryFile("w", prefix="urnproof-", suffix=".txt") as file:
            print(lock, file=file, flush=True)
            # With bytecode, Airflow imports in half the time.
            options = (f"--python={folder / 'bin' / 'python'}", *["--compile-bytecode"] * compiled, *fresh)
            self.uv("install the cell", "pip", "sync", *options, file.name, pass_fds=[held])


def local_builds(lock: str) -> dict[str, str]:
    """The digest of each package that a lock takes from a local folder or file, since its content can change
    under one name.
    """
    paths = {name: Path(unquote(path)) for name, path in _LOCAL.findall(lock)}
    return {name: folder_digest(path) if path.is_dir() else file_digest(path) for name, path in paths.items()}
