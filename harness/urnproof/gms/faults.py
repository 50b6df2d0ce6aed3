"""Ways in which the mock can misbehave on request."""

from typing import Annotated, Literal

import msgspec


class Fault(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What happens to the requests that `only` selects, once `after` of them have passed, `times` times.

    latency: seconds to wait first. status: answer with it and store nothing. connection: `hang` never
    answers, `reset` breaks the connection, and `refuse` closes the port to everyone until `heal()`.
    """

    latency: Annotated[float, msgspec.Meta(ge=0)] = 0
    status: Annotated[int, msgspec.Meta(ge=300, le=599)] | None = None
    connection: Literal["refuse", "hang", "reset"] | None = None
    only: Literal["writes", "reads"] | None = None
    after: Annotated[int, msgspec.Meta(ge=0)] = 0
    times: Annotated[int, msgspec.Meta(ge=1)] | None = None


class Schedule:
    """Counts requests to tell when a fault strikes."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault
        self._seen = 0

    def strikes(self, *, write: bool) -> bool:
        if self.fault.only == ("reads" if write else "writes"):
            return False
        self._seen += 1
        nth = self._seen - self.fault.after
        return nth > 0 and (self.fault.times is None or nth <= self.fault.times)
