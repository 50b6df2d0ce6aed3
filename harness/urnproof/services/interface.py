"""What the runner may ask of a service: start, give a port to each case, and stop."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from urnproof.services.tools import Tools


class Service:
    """A server on a free loopback port. By default one server is shared by all the cases of a run."""

    # As `services` in a `case.yaml` names it.
    name: str

    def __init__(self, fixture: Path, tools: Tools) -> None:
        """`fixture` is the folder with the data to fill it with, and with its ingestion recipes."""
        self.fixture, self.tools = fixture, tools
        self.port = 0

    @contextmanager
    def running(self) -> Iterator[None]:
        """Start what all cases share and set `port`. Leaving the context stops it."""
        yield

    @contextmanager
    def for_case(self) -> Iterator[int]:
        """The port for one case. A service that cannot be shared gives each case a fresh state here."""
        yield self.port
