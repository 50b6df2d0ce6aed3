"""S3 and Glue, served by moto."""

from collections.abc import Iterator
from contextlib import contextmanager

from urnproof.services.interface import Service
from urnproof.services.tools import DEADLINE


class Aws(Service):
    name = "aws"

    @contextmanager
    def running(self) -> Iterator[None]:
        """Start moto and fill it. It is stopped with the other processes of the run."""
        arguments, env, folder = self.tools.command("moto", self.fixture / "fill.py")
        installer = self.tools.installer()
        self.port = int(
            installer.processes.first_line("start moto", arguments, env, installer.log, DEADLINE, cwd=folder)
        )
        yield
