"""How proposals travel. A transport makes one attempt; `delivery` decides what follows a failure."""

from collections.abc import Sequence
from typing import Protocol

from urnproof_emitters.proposals import Proposal, Value

# URN -> name of an aspect -> its value. What is not stored is absent.
Stored = dict[str, dict[str, Value]]


class Unavailable(Exception):
    """Nothing is taken now, and no proposal is to blame. They may all succeed later."""


class Passing(Unavailable):
    """The same request may succeed in a moment. `is_down`: nothing listens at the address."""

    def __init__(self, reason: str, *, retry_after: float = 0, is_down: bool = False) -> None:
        super().__init__(reason)
        self.retry_after, self.is_down = retry_after, is_down


class Refused(Exception):
    """The request is refused as a whole for some part of it, and would be again."""


class Invalid(Refused):
    pass


class Forbidden(Refused):
    pass


class Transport(Protocol):
    """Its calls raise Unavailable or Refused. All but `abort` belong to one thread at a time."""

    def write(self, batch: Sequence[Proposal], timeout: float) -> None: ...

    def read(self, urns: Sequence[str], aspects: Sequence[str], timeout: float) -> Stored:
        """The URNs are of one entity type."""

    def version(self, timeout: float) -> str | None:
        """The server's release, as `v1.6.0`, if it says."""

    def abort(self) -> None:
        """Make a call that is under way in another thread fail at once."""

    def close(self) -> None: ...
