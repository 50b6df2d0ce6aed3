"""The programs behind the services: their log, and the environment that has moto and `datahub ingest`."""

import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from urnproof.environments import virtualenv
from urnproof.environments.installer import Installer
from urnproof.environments.virtualenv import Environment, Say
from urnproof.errors import InputError, RunError
from urnproof.processes import Processes
from urnproof.suite import locks
from urnproof.suite.matrix import Matrix

T = TypeVar("T")

# moto starts, and each ingestion ends, in about 5 s on an idle machine.
DEADLINE = 300


class Command(NamedTuple):
    arguments: list[str]
    env: dict[str, str]
    folder: str


class Tools(ExitStack):
    """What the services share.

    Each thing is made when it is first needed, and removed on leaving the context.
    """

    def __init__(self, matrix: Matrix, processes: Processes, log: Path, say: Say) -> None:
        super().__init__()
        self._matrix, self._processes, self._log, self._say = matrix, processes, log, say
        self._made: dict[str, Any] = {}
        self._locks: dict[str, threading.Lock] = {}

    def once(self, name: str, make: Callable[[], T]) -> T:
        """Call `make` for the first thread that asks. All get its result, or its RunError."""
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._made:
                try:
                    self._made[name] = make()
                except RunError as error:
                    self._made[name] = error
            made: T = self._made[name]
        if isinstance(made, RunError):
            raise made
        return made

    def installer(self) -> Installer:
        def make() -> Installer:
            self._log.parent.mkdir(parents=True, exist_ok=True)
            self._log.write_bytes(b"")
            return Installer(self._processes, self.enter_context(self._log.open("ab", buffering=0)))

        return self.once("installer", make)

    def environment(self) -> Environment:
        if (wanted := self._matrix.tools) is None:
            raise InputError(f"{self._matrix.path}: tools: it is missing, and moto and ingestion need it")
        locks.read(wanted)
        return self.once("tools", lambda: virtualenv.prepare(wanted, self.installer(), self._say))

    def command(self, *arguments: object) -> Command:
        """How to run `urnproof_driver.tools` with these arguments, in a scratch folder."""
        python = self.environment().python
        home = self.enter_context(tempfile.TemporaryDirectory(prefix="urnproof-"))
        line = [str(python), "-m", "urnproof_driver.tools", *map(str, arguments)]
        return Command(line, virtualenv.variables(python, Path(home)), home)
