"""The orchestrator's empty database. It is made once and cached, and each case gets a copy."""

import tempfile
from pathlib import Path

from urnproof.environments import cache
from urnproof.environments.container import Access
from urnproof.environments.installer import Installer
from urnproof.environments.virtualenv import DRIVERS, Environment, Say
from urnproof.files import digest
from urnproof.suite.matrix import Cell

# Migrating Airflow's database takes about 10 s on an idle machine.
_PREPARE_DEADLINE = 600


def template(cell: Cell, environment: Environment, installer: Installer, say: Say) -> Path:
    """A folder with the orchestrator's empty database, which each case copies."""

    def make(folder: Path, held: int) -> None:
        say(f"{cell.name}: creating the orchestrator's database")
        with tempfile.TemporaryDirectory(prefix="urnproof-") as home:
            arguments, access = ["prepare", cell.spec.orchestrator, str(folder)], Access([folder, Path(home)])
            command, env = environment.driver(arguments, Path(home), {}, access)
            what = "create the orchestrator's database"
            installer.processes.call(
                what, command, env, installer.log, _PREPARE_DEADLINE, cwd=home, pass_fds=[held]
            )

    # The schema depends on the orchestrator and its providers alone, so the cells of a stack share it.
    parts = sorted(
        f"{name}=={version}"
        for name, version in environment.versions.items()
        if cell.spec.producer.shapes_database(name)
    )
    # A driver's `prepare` is there, with the settings that it writes.
    parts += [file.read_text() for file in DRIVERS.glob(f"*/{cell.spec.orchestrator}/__init__.py")]
    return cache.folder(f"templates/{digest(*parts)}", make, installer.processes)
