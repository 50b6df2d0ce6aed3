"""The interface by which writes reach DataHub.

A transport makes one attempt, and `delivery` decides about retries.
"""

from collections.abc import Sequence
from typing import Protocol

from urnproof_emitters.proposals import Proposal, Value

# URN -> name of an aspect -> its value. What is not stored is absent.
Stored = dict[str, dict[str, Value]]


class Unavailable(Exception):
    """The server accepts nothing now, and no single write is to blame. They may all succeed later."""


class Passing(Unavailable):
    """A failure that may pass in a moment. `is_down` is set if nothing listens at the address."""

    def __init__(self, reason: str, *, retry_after: float = 0, is_down: bool = False) -> None:
        super().__init__(reason)
        self.retry_after, self.is_down = retry_after, is_down


class Refused(Exception):
    """The whole request is refused because of some part of it. Sending it again would not help."""


class Invalid(Refused):
    pass


class Forbidden(Refused):
    pass


class Transport(Protocol):
    """A way to reach DataHub.

    Its calls raise Unavailable or Refused. Only `abort` may be called from a second thread.
    """

    def write(self, batch: Sequence[Proposal], timeout: float) -> None: ...

    def read(self, urns: Sequence[str], aspects: Sequence[str], timeout: float) -> Stored:
        """Read aspects of entities that are all of one type."""

    def query(self, graphql: str, variables: Value, timeout: float) -> Value:
        """The data that a GraphQL query gives."""

    def version(self, timeout: float) -> str | None:
        """The server's release, as `v1.6.0`, if it says."""

    def abort(self) -> None:
        """Make a call that is under way in another thread fail at once."""

    def close(self) -> None: ...
