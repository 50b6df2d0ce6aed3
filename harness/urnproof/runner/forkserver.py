"""The harness's end of a driver's fork server."""

import contextlib
import queue
import signal
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from urnproof import processes
from urnproof.environments.container import Access
from urnproof.environments.virtualenv import Environment
from urnproof.errors import RunError
from urnproof.processes import Cancelled, Processes
from urnproof.suite.matrix import Cell

# Importing Airflow 3 and building its API takes about 8 s on an idle machine.
_START_DEADLINE = 300
# Time for a hung case to write its threads' stacks to the log before it is killed.
_GRACE = 0.5

Message = dict[str, Any]


class ForkServer:
    """A process that has imported the orchestrator, and forks for each case.

    `run` may be called from several threads.
    """

    def __init__(
        self,
        cell: Cell,
        environment: Environment,
        setup: Message,
        env: Mapping[str, str],
        owner: Processes,
        log: Path,
        sources: Sequence[Path],
    ) -> None:
        self._owner, self._log, self.contained = owner, log, environment.image is not None
        self._scratch = tempfile.TemporaryDirectory(prefix="urnproof-", ignore_cleanup_errors=True)
        # Each job has a folder in it. It is all that a container can write to.
        self.scratch = Path(self._scratch.name).resolve()
        (home := self.scratch / "home").mkdir()
        self._inboxes: dict[str | None, queue.SimpleQueue[Message]] = {None: queue.SimpleQueue()}
        self._lock = threading.Lock()
        self._ended = False
        arguments = [
            "serve",
            cell.spec.orchestrator,
            msgspec.json.encode(setup | {"home": str(home)}).decode(),
        ]
        access = Access(
            [self.scratch], [*map(Path.resolve, sources), Path(setup["template"])], setup["ports"]
        )
        with log.open("ab") as output:
            self._process = owner.start(
                *environment.driver(arguments, home, env, access),
                cwd=home,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
            )
        threading.Thread(target=self._deliver, daemon=True).start()
        try:
            self._receive(None, _START_DEADLINE)
        except queue.Empty:
            self.close()
            raise RunError(f"the orchestrator did not start within {_START_DEADLINE} s") from None
        except BaseException:
            self.close()
            raise

    def _deliver(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies:
            for message in map(msgspec.json.decode, replies):
                self._inboxes[message.get("id")].put(message)
        with self._lock:
            self._ended = True
            for inbox in self._inboxes.values():
                inbox.put({})

    def _receive(self, job: str | None, deadline: float) -> Message:
        message = self._inboxes[job].get(timeout=deadline)
        if self._owner.cancelled.is_set():
            raise Cancelled
        if not message:
            raise RunError(f"the driver stopped: {processes.tail(self._log) or 'it was killed'}")
        if "error" in message:
            raise RunError(message["error"])
        return message

    def _tell(self, message: Message) -> None:
        assert self._process.stdin
        # If the driver has stopped, the reply says so.
        with contextlib.suppress(OSError):
            self._process.stdin.write(msgspec.json.encode(message) + b"\n")
            self._process.stdin.flush()

    def run(self, job: Message) -> None:
        """Run a job in a fork and wait for its end."""
        with self._lock:
            inbox = self._inboxes.setdefault(job["id"], queue.SimpleQueue())
            if self._ended:
                inbox.put({})
            self._tell(job)
        pid = None
        try:
            pid = self._receive(job["id"], _START_DEADLINE)["pid"]
            code = self._receive(job["id"], job["deadline"] + _GRACE)["exit"]
        except queue.Empty:
            if pid and self.contained:
                # The number means something only in there.
                with self._lock:
                    self._tell({"kill": pid})
            elif pid:
                processes.kill_tree(pid)
            raise RunError(f"it hung: no end within {job['deadline']:g} s; the log shows where") from None
        if code:
            how = f"the signal {signal.Signals(-code).name}" if code < 0 else f"exit code {code}"
            raise RunError(f"its process died with {how}")

    def close(self) -> None:
        processes.stop(self._process)
        with contextlib.suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()
        self._scratch.cleanup()
