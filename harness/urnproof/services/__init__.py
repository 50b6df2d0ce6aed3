"""Servers that cases need beside the GMS, each on a free loopback port.

Postgres and moto start once for a run, filled from `fixtures/services/<name>/`, and all its cases share
them. So a case's statements must be safe to repeat and to run beside each other.
"""

import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from urnproof.checks.truth import short_name
from urnproof.environments import cache, virtualenv
from urnproof.environments.installer import Installer
from urnproof.environments.virtualenv import Environment, Say
from urnproof.errors import InputError, RunError
from urnproof.files import read_text
from urnproof.gms.replay import read_snapshots
from urnproof.metadata import urns
from urnproof.processes import Processes
from urnproof.services import athena, postgres
from urnproof.suite import locks
from urnproof.suite.suite import Suite

T = TypeVar("T")

# moto starts, and each ingestion ends, in about 5 s on an idle machine.
_DEADLINE = 300


class Services(ExitStack):
    """Starts each service when it is first asked for, and stops them all on leaving."""

    def __init__(self, suite: Suite, processes: Processes, log: Path, say: Say) -> None:
        super().__init__()
        self._suite, self._processes, self._log, self._say = suite, processes, log, say
        self._made: dict[str, Any] = {}
        self._locks: dict[str, threading.Lock] = {}

    def _once(self, name: str, make: Callable[[], T]) -> T:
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

    @contextmanager
    def ports(self, names: Sequence[str]) -> Iterator[dict[str, int]]:
        with ExitStack() as own:
            yield {
                name: own.enter_context(athena.serve()) if name == "athena" else self._port(name)
                for name in names
            }

    def start_early(self, name: str) -> None:
        """Start a shared service while the first cell is starting. A failure is kept for its cases."""
        with suppress(RunError, InputError):
            if name != "athena":
                self._port(name)

    def _port(self, name: str) -> int:
        def start() -> int:
            self._say(f"{name}: starting")
            if name == "postgres":
                server = postgres.serve(self._fixture(name) / "schema.sql", self._installer())
                return self.enter_context(server)
            return self._start_moto()

        return self._once(name, start)

    def _fixture(self, name: str) -> Path:
        return (self._suite.root / "fixtures" / "services" / name).absolute()

    def _installer(self) -> Installer:
        def make() -> Installer:
            self._log.parent.mkdir(parents=True, exist_ok=True)
            self._log.write_bytes(b"")
            return Installer(self._processes, self.enter_context(self._log.open("ab", buffering=0)))

        return self._once("installer", make)

    def _tools(self) -> Environment:
        tools = self._suite.matrix.tools
        if tools is None:
            raise InputError(
                f"{self._suite.matrix.path}: tools: it is missing, and moto and ingestion need it"
            )
        locks.read(tools)
        return self._once("tools", lambda: virtualenv.prepare(tools, self._installer(), self._say))

    def _tool(self, *arguments: object) -> tuple[list[str], dict[str, str], str]:
        python = self._tools().python
        home = self.enter_context(tempfile.TemporaryDirectory(prefix="urnproof-"))
        command = [str(python), "-m", "urnproof_driver.tools", *map(str, arguments)]
        return command, virtualenv.variables(python, Path(home)), home

    def _start_moto(self) -> int:
        command, env, home = self._tool("moto", self._fixture("aws") / "fill.py")
        return int(
            self._processes.first_line("start moto", command, env, self._installer().log, _DEADLINE, cwd=home)
        )

    def catalog(self, names: Sequence[str]) -> set[str]:
        """The short names of the datasets that DataHub's own ingestion creates from these services."""
        recipes = [recipe for name in names for recipe in sorted(self._fixture(name).glob("*.recipe.yaml"))]
        return {name for recipe in recipes for name in self._once(str(recipe), partial(self._ingest, recipe))}

    def _ingest(self, recipe: Path) -> list[str]:
        def ingest(folder: Path, held: int) -> None:
            self._say(f"{recipe.parent.name}: datahub ingest -c {recipe.name}")
            command, env, home = self._tool(
                "ingest", recipe, self._port(recipe.parent.name), folder / "mcps.json"
            )
            what, log = f"ingest {recipe.name}", self._installer().log
            self._processes.call(what, command, env, log, _DEADLINE, cwd=home, pass_fds=[held])

        fixture = [read_text(path) for path in sorted(recipe.parent.iterdir()) if path.is_file()]
        key = cache.digest(self._tools().key, recipe.name, *fixture)
        [snapshot] = read_snapshots(cache.folder(f"catalogs/{key}", ingest, self._processes) / "mcps.json")
        return [short_name(urn) for urn in snapshot.entities if urns.entity_type(urn) == "dataset"]
