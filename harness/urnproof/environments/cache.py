"""The cache: folders that are built once and then shared, safely even if runs start together or
are killed.
"""

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import platformdirs

from urnproof.errors import RunError
from urnproof.processes import Cancelled, Processes

# The cache's own subfolders, each with what it holds. Nothing else under the root is ever removed.
KINDS = {
    "envs": "environments of cells and tools",
    "subsets": "links to an environment, without the plugin that yours replaces",
    "contained": "links to an environment, for containers",
    "wheels": "wheels of your plugins",
    "resolved": "the versions that your plugins need",
    "emitters": "installed builds of plugins",
    "templates": "empty databases of orchestrators",
    "catalogs": "what ingestion found in the services",
}

# A shared lock on each folder that this process has been given. It keeps `remove` away until we exit.
_in_use: dict[Path, int] = {}


class Entry(NamedTuple):
    """A cached folder, and the time at which a run last asked for it."""

    path: Path
    last_used: float


def root() -> Path:
    return Path(os.environ.get("URNPROOF_CACHE") or platformdirs.user_cache_dir("urnproof")).absolute()


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.name}.{suffix}")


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
    mark = _beside(path, "built")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _beside(path, "lock").open("w") as lock:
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
            if path not in _in_use:
                _in_use[path] = os.open(_beside(path, "used"), os.O_WRONLY | os.O_CREAT, 0o666)
                fcntl.flock(_in_use[path], fcntl.LOCK_SH)
    except OSError as error:
        raise RunError(f"cannot build {path}: {error}. URNPROOF_CACHE moves the cache.") from None
    return path


def entries(kind: str) -> Iterator[Entry]:
    for lock in sorted((root() / kind).glob("*.lock")):
        if (path := lock.with_suffix("")).is_dir():
            mark = _beside(path, "built")
            yield Entry(path, (mark if mark.exists() else lock).stat().st_mtime)


def remove(path: Path) -> bool:
    """Delete a cached folder, unless a run is building or using it.

    Its lock files stay, since another run may be waiting on them.
    """
    with _beside(path, "lock").open("w") as building, _beside(path, "used").open("w") as using:
        if not (_try_lock(building.fileno()) and _try_lock(using.fileno())):
            return False
        _beside(path, "built").unlink(missing_ok=True)
        shutil.rmtree(path)
    return True


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
