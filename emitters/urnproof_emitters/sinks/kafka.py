"""Produces writes to DataHub's Kafka topic. This needs the extra `kafka`."""

import io
import logging
import pkgutil
import struct
import time
from collections.abc import Sequence
from typing import Any

from urnproof_emitters.proposals import Proposal
from urnproof_emitters.sinks.kafka_settings import KafkaSettings
from urnproof_emitters.sinks.schema_registry import SchemaRegistry
from urnproof_emitters.transport import Invalid, Passing, Unavailable

try:
    import fastavro
    from confluent_kafka import KafkaError, KafkaException, Producer
except ImportError as error:
    raise ValueError(f"Kafka needs the extra `kafka` of urnproof-emitters: {error}") from None

_POLL_SECONDS = 0.02
_DEFAULTS = {
    "client.id": "urnproof-emitters",
    # A URN's writes stay in order. An idempotent producer would keep them so too, but is slow to start.
    "max.in.flight": 1,
    # As in Java, so that a URN has the partition that the GMS gives it.
    "partitioner": "murmur2_random",
    # Each error is reported once, as an exception.
    "log_level": 2,
    "logger": logging.getLogger(__name__),
}
_INVALID = {KafkaError.MSG_SIZE_TOO_LARGE, KafkaError.RECORD_LIST_TOO_LARGE}
_LASTING = {
    KafkaError._AUTHENTICATION,
    KafkaError._SSL,
    KafkaError._UNKNOWN_TOPIC,
    KafkaError.CLUSTER_AUTHORIZATION_FAILED,
    KafkaError.TOPIC_AUTHORIZATION_FAILED,
    KafkaError.UNKNOWN_TOPIC_OR_PART,
}


class Kafka:
    """Each write has a producer of its own.

    So none of its threads is there when the process forks, and nothing of a failed attempt arrives after a
    later one.
    """

    def __init__(self, settings: KafkaSettings) -> None:
        self._topic, self._name = settings.topic, f"the Kafka broker at {settings.bootstrap}"
        self._config = {**_DEFAULTS, "bootstrap.servers": settings.bootstrap, **settings.producer_config}
        if isinstance(callback := self._config.get("oauth_cb"), str):
            self._config["oauth_cb"] = pkgutil.resolve_name(callback)
        self._registry = SchemaRegistry(settings)
        self._schema: Any = None
        self._prefix, self._aborted = b"", False

    def write(self, batch: Sequence[Proposal], timeout: float) -> None:
        deadline, self._aborted = time.monotonic() + timeout, False
        if self._schema is None:
            number, schema = self._registry.latest(timeout)
            self._prefix, self._schema = struct.pack(">BI", 0, number), fastavro.parse_schema(schema)
        messages = [(proposal.urn, self._encoded(proposal)) for proposal in batch]
        troubles: list[Any] = []
        reports: list[Any] = []
        try:
            producer = Producer({**self._config, "error_cb": troubles.append})
        except KafkaException as error:
            raise Unavailable(f"producer_config: {error.args[0].str()}") from None
        try:
            for key, value in messages:
                producer.produce(self._topic, value, key, on_delivery=lambda error, _: reports.append(error))
            while producer.flush(_POLL_SECONDS):
                self._check(troubles, is_late=self._aborted or time.monotonic() > deadline)
        except KafkaException as error:
            raise self._failure(error.args[0]) from None
        except BufferError:
            raise Invalid("the queue of the Kafka producer is too small") from None
        finally:
            producer.purge()
            del producer
        if refusal := next(filter(None, reports), None):
            raise self._failure(refusal)

    def abort(self) -> None:
        self._aborted = True
        self._registry.abort()

    def _encoded(self, proposal: Proposal) -> bytes:
        record, message = proposal.record(), io.BytesIO()
        record["aspect"]["value"] = proposal.body.encode()
        message.write(self._prefix)
        try:
            fastavro.schemaless_writer(message, self._schema, record)
        except UnicodeEncodeError as error:
            raise Invalid(f"it is not valid Unicode: {error.reason}") from None
        return message.getvalue()

    def _check(self, troubles: list[Any], *, is_late: bool) -> None:
        """Raise if waiting longer is of no use. One broker that is down is no trouble while another is up."""
        for trouble in troubles:
            if trouble.code() in _LASTING:
                raise self._failure(trouble)
        if any(trouble.code() == KafkaError._ALL_BROKERS_DOWN for trouble in troubles):
            raise Passing(f"{self._name} cannot be reached: {troubles[0].str()}", is_down=True)
        if is_late:
            raise Passing(f"{self._name} has not answered in time")

    def _failure(self, error: Any) -> Exception:
        kind = Invalid if error.code() in _INVALID else Unavailable if error.code() in _LASTING else Passing
        return kind(f"{self._name} does not take the message: {error.str()}")
