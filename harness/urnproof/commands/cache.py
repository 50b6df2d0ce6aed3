"""`urnproof cache`: show what is kept between runs, and remove what has not been used lately."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from urnproof.diff.findings import count
from urnproof.environments import cache

_A_DAY = 86_400


def show() -> Iterator[str]:
    yield str(cache.root())
    counted: set[int] = set()
    total = 0
    for kind, contents in cache.KINDS.items():
        if found := list(cache.entries(kind)):
            size = _size((entry.path for entry in found), counted)
            total += size
            idle = int((time.time() - min(entry.last_used for entry in found)) // _A_DAY)
            age = f"; the oldest was last used {count(idle, 'day')} ago" if idle else ""
            yield f"  {kind:<10}{len(found):>5}{_megabytes(size):>11}  {contents}{age}"
    yield f"{_megabytes(total)} in all." if counted else "It is empty."


def prune(days: float) -> str:
    """Remove the folders that no run has asked for in so many days."""
    limit = time.time() - days * _A_DAY
    old = [entry.path for kind in cache.KINDS for entry in cache.entries(kind) if entry.last_used <= limit]
    removed = sum(map(cache.remove, old))
    busy = f" {len(old) - removed:,} more are in use by a run, and stay." if removed < len(old) else ""
    return f"Removed {count(removed, 'folder')} not used for {days:g} days.{busy}"


def _size(folders: Iterable[Path], counted: set[int]) -> int:
    """The bytes on disk. Environments share files through hard links, and each file counts once."""
    size, pending = 0, list(map(str, folders))
    while pending:
        # A run may remove a folder meanwhile.
        with suppress(OSError), os.scandir(pending.pop()) as listing:
            for entry in listing:
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                # The listing has the inode, so a file that is shared costs no further call.
                elif (inode := entry.inode()) not in counted:
                    counted.add(inode)
                    size += entry.stat(follow_symlinks=False).st_blocks * 512
    return size


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size < 1e7 else f"{size / 1e6:,.0f} MB"
