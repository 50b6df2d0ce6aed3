"""The services of one run, and the datasets that DataHub's own ingestion finds in them.

Cases run at the same time and share most services, so their statements must be safe to repeat.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from urnproof.environments import cache
from urnproof.environments.virtualenv import Say
from urnproof.errors import InputError, RunError
from urnproof.files import digest, read_text
from urnproof.gms.replay import read_snapshots
from urnproof.metadata import urns
from urnproof.metadata.urns import short_name
from urnproof.processes import Processes
from urnproof.services.athena import Athena
from urnproof.services.aws import Aws
from urnproof.services.interface import Service
from urnproof.services.postgres import Postgres
from urnproof.services.tools import DEADLINE, Tools
from urnproof.suite.suite import Suite

SERVICES: dict[str, type[Service]] = {service.name: service for service in (Athena, Aws, Postgres)}


class Services(ExitStack):
    """Starts each service when it is first asked for, and stops them all on leaving the context."""

    def __init__(self, suite: Suite, processes: Processes, log: Path, say: Say, status: Say) -> None:
        super().__init__()
        self._fixtures = (suite.root / "fixtures" / "services").absolute()
        self._processes, self._status = processes, status
        self._tools = self.enter_context(Tools(suite.matrix, processes, log, say))

    def _started(self, name: str) -> Service:
        def start() -> Service:
            self._status(f"{name}: starting")
            service = SERVICES[name](self._fixtures / name, self._tools)
            self.enter_context(service.running())
            return service

        return self._tools.once(name, start)

    def start_early(self, name: str) -> None:
        """Start a service while the first cell is starting. If that fails, its cases get the error."""
        with suppress(RunError, InputError):
            self._started(name)

    @contextmanager
    def ports(self, names: Sequence[str]) -> Iterator[dict[str, int]]:
        """The port of each of these services, for the length of one case."""
        with ExitStack() as case:
            yield {name: case.enter_context(self._started(name).for_case()) for name in names}

    def catalog(self, names: Sequence[str]) -> set[str]:
        """The short names of the datasets that `datahub ingest` creates from these services."""
        recipes = [
            recipe for name in names for recipe in sorted(self._fixtures.glob(f"{name}/*.recipe.yaml"))
        ]
        return {
            name
            for recipe in recipes
            for name in self._tools.once(str(recipe), partial(self._datasets, recipe))
        }

    def ingest(self, recipe: Path, output: Path | str, held: Sequence[int] = ()) -> None:
        """Run a recipe on the service of its folder's name. `output` is a file or a mock's address."""
        self._status(f"{recipe.parent.name}: datahub ingest -c {recipe.name}")
        with self._started(recipe.parent.name).for_case() as port:
            arguments, env, home = self._tools.command("ingest", recipe, port, output)
            what, log = f"ingest {recipe.name}", self._tools.installer().log
            self._processes.call(what, arguments, env, log, DEADLINE, cwd=home, pass_fds=held)

    def _datasets(self, recipe: Path) -> list[str]:
        def ingest(folder: Path, held: int) -> None:
            self.ingest(recipe, folder / "mcps.json", [held])

        fixture = [read_text(path) for path in sorted(recipe.parent.iterdir()) if path.is_file()]
        key = digest(self._tools.environment().key, recipe.name, *fixture)
        [snapshot] = read_snapshots(cache.folder(f"catalogs/{key}", ingest, self._processes) / "mcps.json")
        return [short_name(urn) for urn in snapshot.entities if urns.entity_type(urn) == "dataset"]
