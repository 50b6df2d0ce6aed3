"""Child processes: each in a group of its own, with a deadline, and none left behind."""

import contextlib
import importlib
import os
import select
import signal
import subprocess
import threading
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import psutil

from urnproof.errors import RunError

_MARK = "URNPROOF_OWNER"

# It lives with the drivers, which cannot import the harness. mypy knows their modules under other names.
free_port: Callable[[], int] = importlib.import_module("urnproof.in_cell.urnproof_driver.ports").free_port


class Cancelled(Exception):
    """The run is being stopped, so nothing new may start."""


class Processes:
    """All the processes of one run. Leaving the context kills what remains of them."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self._mark = uuid.uuid4().hex
        self._lock = threading.Lock()
        self._started: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> "Processes":
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()

    def start(
        self, command: Sequence[str | Path], env: Mapping[str, str], **options: Any
    ) -> subprocess.Popen[bytes]:
        with self._lock:
            if self.cancelled.is_set():
                raise Cancelled
            options.setdefault("stdin", subprocess.DEVNULL)
            try:
                process = subprocess.Popen(
                    command, env={**env, _MARK: self._mark}, start_new_session=True, **options
                )
            except OSError as error:
                raise RunError(f"cannot start {command[0]}: {error.strerror}") from None
            self._started.append(process)
            return process

    def call(
        self,
        what: str,
        command: Sequence[str | Path],
        env: Mapping[str, str],
        log: IO[bytes],
        deadline: float,
        **options: Any,
    ) -> None:
        """Run to the end, with the output added to `log`. `what` completes "cannot ..." in the error."""
        start = log.tell()
        process = self.start(command, env, stdout=log, stderr=log, **options)
        try:
            code = process.wait(deadline)
        except subprocess.TimeoutExpired:
            stop(process)
            raise RunError(f"cannot {what}: it did not end within {deadline:g} s") from None
        if code and self.cancelled.is_set():
            raise Cancelled
        if code:
            raise RunError(f"cannot {what}: {tail(Path(log.name), start) or f'exit code {code}'}")

    def first_line(
        self,
        what: str,
        command: Sequence[str | Path],
        env: Mapping[str, str],
        log: IO[bytes],
        deadline: float,
        **options: Any,
    ) -> str:
        """Start a server that prints one line when it is ready, and stops when its input closes."""
        process = self.start(
            command, env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, **options
        )
        assert process.stdout
        with process.stdout as output:
            line = output.readline() if select.select([output], [], [], deadline)[0] else b""
        if self.cancelled.is_set():
            raise Cancelled
        if not line:
            stop(process)
            raise RunError(f"cannot {what}: {tail(Path(log.name)) or f'no answer within {deadline:g} s'}")
        return line.decode()

    def cancel(self) -> None:
        with self._lock:
            self.cancelled.set()
            started, self._started = self._started, []
        for process in started:
            stop(process)
            if process.stdin:
                with contextlib.suppress(OSError):
                    process.stdin.close()
        # A task can leave its group and outlive its parent, as BashOperator's does, but it keeps the mark.
        for stray in psutil.process_iter() if started else ():
            with contextlib.suppress(psutil.Error):
                if stray.environ().get(_MARK) == self._mark:
                    kill_tree(stray.pid)


def kill_tree(pid: int) -> None:
    """Kill a process, its group, and its descendants in other groups."""
    with contextlib.suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                process.kill()
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        kill_tree(process.pid)
        process.wait()


def tail(log: Path, start: int = 0, lines: int = 8) -> str:
    return "\n".join(log.read_bytes()[start:].decode(errors="replace").strip().splitlines()[-lines:])
