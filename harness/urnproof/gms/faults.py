"""Ways in which the mock can misbehave on request."""

import random
import time
from typing import Annotated, Literal

import msgspec


class Fault(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What happens to the requests that `only` selects, once `after` of them have passed.

    It ends when it has struck `times` times, or `seconds` after it first struck.

    latency: seconds to wait first. status: answer with it and store nothing. connection: `hang` never
    answers, `reset` breaks the connection, `unanswered` does so after storing the write, and `refuse` closes
    the port to everyone. flapping: the seed by which each request passes or meets a fault of some kind.
    """

    latency: Annotated[float, msgspec.Meta(ge=0)] = 0
    status: Annotated[int, msgspec.Meta(ge=300, le=599)] | None = None
    connection: Literal["refuse", "hang", "reset", "unanswered"] | None = None
    flapping: int | None = None
    only: Literal["writes", "reads"] | None = None
    after: Annotated[int, msgspec.Meta(ge=0)] = 0
    times: Annotated[int, msgspec.Meta(ge=1)] | None = None
    seconds: Annotated[float, msgspec.Meta(gt=0)] | None = None


_FLAPS = [
    *(Fault(status=status) for status in (500, 503, 429)),
    Fault(connection="reset"),
    Fault(connection="unanswered"),
    Fault(connection="hang"),
]
_SHARE_THAT_FAILS = 0.6


class Schedule:
    """Counts requests and time to tell when a fault strikes."""

    def __init__(self, fault: Fault) -> None:
        self.fault, self._random = fault, random.Random(fault.flapping)
        self._seen = 0
        self._began: float | None = None

    def strike(self, *, write: bool) -> Fault | None:
        """The fault that the next request meets, if any."""
        fault = self.fault
        if fault.only == ("reads" if write else "writes"):
            return None
        self._seen += 1
        nth = self._seen - fault.after
        if nth <= 0 or (fault.times and nth > fault.times):
            return None
        self._began = self._began or time.monotonic()
        if fault.seconds and time.monotonic() - self._began > fault.seconds:
            return None
        if fault.flapping is None:
            return fault
        return self._random.choice(_FLAPS) if self._random.random() < _SHARE_THAT_FAILS else None
