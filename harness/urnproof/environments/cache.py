"""The cache: folders that are built once and then shared, safely even if runs start together or
are killed.
"""

import fcntl
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs

from urnproof.errors import RunError
from urnproof.processes import Cancelled, Processes


def root() -> Path:
    return Path(os.environ.get("URNPROOF_CACHE") or platformdirs.user_cache_dir("urnproof")).absolute()


def folder(
    name: str,
    build: Callable[[Path, int], None],
    processes: Processes,
    usable: Callable[[Path], bool] = Path.exists,
) -> Path:
    """The cached folder `name`, built first if need be. It counts as built only once a marker file says so.

    `build` gets the lock's file descriptor to pass to its processes. One that outlives a killed harness then
    still keeps other runs out.
    """
    path = root() / name
    mark = path.with_name(f"{path.name}.built")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.with_name(f"{path.name}.lock").open("w") as lock:
            while not _try_lock(lock.fileno()):
                # A blocking flock could not be interrupted from another thread.
                if processes.cancelled.wait(0.1):
                    raise Cancelled
            if not (mark.exists() and usable(path)):
                mark.unlink(missing_ok=True)
                shutil.rmtree(path, ignore_errors=True)
                path.mkdir()
                build(path, lock.fileno())
                mark.touch()
    except OSError as error:
        raise RunError(f"cannot build {path}: {error}. URNPROOF_CACHE moves the cache.") from None
    return path


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
