"""The ways to DataHub that carry only writes: Kafka and a file."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from urnproof_emitters.proposals import Proposal, Value
from urnproof_emitters.sinks.kafka_settings import KafkaSettings
from urnproof_emitters.transport import Passing, Stored, Transport, Unavailable

T = TypeVar("T")


class Sink(Protocol):
    """The half of a `Transport` that writes."""

    def write(self, batch: Sequence[Proposal], timeout: float) -> None: ...

    def abort(self) -> None: ...


def opened(target: KafkaSettings | str) -> Sink:
    """The sink for these settings of Kafka, or for the file at this path. Raises ValueError."""
    if isinstance(target, str):
        from urnproof_emitters.sinks.file import File

        return File(target)
    from urnproof_emitters.sinks.kafka import Kafka

    return Kafka(target)


class SinkTransport:
    """Writes to a sink, and reads from the GMS behind it if there is a `reader`.

    A read that fails is not tried again, as a sink is chosen so that writes do not wait for the GMS.
    """

    def __init__(self, sink: Sink, reader: Transport | None) -> None:
        self._sink, self._reader = sink, reader
        self.write = sink.write

    def read(self, urns: Sequence[str], aspects: Sequence[str], timeout: float) -> Stored:
        return self._ask(lambda reader: reader.read(urns, aspects, timeout))

    def query(self, graphql: str, variables: Value, timeout: float) -> Value:
        return self._ask(lambda reader: reader.query(graphql, variables, timeout))

    def version(self, timeout: float) -> str | None:
        return self._reader.version(timeout) if self._reader else None

    def abort(self) -> None:
        self._sink.abort()
        if self._reader:
            self._reader.abort()

    def close(self) -> None:
        if self._reader:
            self._reader.close()

    def _ask(self, question: Callable[[Transport], T]) -> T:
        if not self._reader:
            raise Unavailable("this needs the address of a GMS, as Kafka and a file carry only writes")
        try:
            return question(self._reader)
        except Passing as failure:
            raise Unavailable(str(failure)) from None
