"""Adds writes to a JSON file that `datahub ingest` reads. Processes of one machine may share it."""

import codecs
import fcntl
import json
import os
import time
from collections.abc import Sequence

from urnproof_emitters.proposals import Proposal
from urnproof_emitters.transport import Passing, Unavailable

# So much of each end of the file is read to find the list's brackets.
_END_BYTES = 4096
_POLL_SECONDS = 0.005


class File:
    def __init__(self, path: str) -> None:
        self._path = path

    def write(self, batch: Sequence[Proposal], timeout: float) -> None:
        lines = ",\n".join(json.dumps(proposal.record()) for proposal in batch).encode()
        try:
            descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
            try:
                self._lock(descriptor, time.monotonic() + timeout)
                self._append(descriptor, lines)
            finally:
                # Closing would not release it while a process that was forked meanwhile lives.
                fcntl.flock(descriptor, fcntl.LOCK_UN)
                os.close(descriptor)
        except OSError as error:
            raise Unavailable(f"{self._path} cannot be written: {error.strerror}") from None

    def abort(self) -> None:
        """A write that has begun is finished, so that the file stays whole."""

    def _lock(self, descriptor: int, deadline: float) -> None:
        while time.monotonic() < deadline:
            try:
                return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(_POLL_SECONDS)
        raise Passing(f"{self._path} is locked by another process")

    def _append(self, descriptor: int, lines: bytes) -> None:
        """Write over the list's closing bracket, so that the time does not grow with the file."""
        size = os.fstat(descriptor).st_size
        head = os.pread(descriptor, _END_BYTES, 0).removeprefix(codecs.BOM_UTF8).lstrip()
        tail = os.pread(descriptor, _END_BYTES, max(size - _END_BYTES, 0))
        before = tail.rstrip().removesuffix(b"]").rstrip()
        if not head and size <= _END_BYTES:
            replaced, opening = tail, b"["
        elif head.startswith(b"[") and tail.rstrip().endswith(b"]") and before.endswith((b"[", b"}")):
            replaced, opening = tail[len(before) :], b"," if before.endswith(b"}") else b""
        else:
            raise Unavailable(f"{self._path} is not a whole JSON list of MCPs, so nothing is added to it")
        start = size - len(replaced)
        added = (b"%s\n%s\n]\n" % (opening, lines)).ljust(len(replaced))
        is_whole = False
        try:
            is_whole = os.pwrite(descriptor, added, start) == len(added)
        finally:
            if not is_whole:
                os.pwrite(descriptor, replaced, start)
                os.ftruncate(descriptor, size)
        if not is_whole:
            raise Unavailable(f"{self._path} cannot be written: there is no room left")
