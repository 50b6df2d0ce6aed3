"""Reads the settings for Kafka, which have the form of those of DataHub's own Kafka sink."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

_TOPIC_KEY, _TOPIC = "MetadataChangeProposal", "MetadataChangeProposal_v1"
_REGISTRY_KEYS = (
    "basic.auth.credentials.source",
    "basic.auth.user.info",
    "bearer.auth.token",
    "ssl.ca.location",
    "ssl.certificate.location",
    "ssl.key.location",
)
# DataHub's sink takes these too. They concern MCEs and its own time limits, so they change nothing here.
_IDLE_KEYS, _IDLE_CONNECTION_KEYS = ("topic", "max_queue_full_block_seconds"), ("client_timeout_seconds",)


@dataclass(frozen=True)
class KafkaSettings:
    bootstrap: str
    topic: str
    registry_url: str = field(repr=False)
    registry_config: Mapping[str, Any] = field(repr=False)
    producer_config: Mapping[str, Any] = field(repr=False)


def read(given: object, host: str | None = None) -> KafkaSettings:
    """`host` is the broker's address, if it is given apart. Raises ValueError."""
    top = _section(given, "the settings", ("connection", "topic_routes", *_IDLE_KEYS))
    known = ("bootstrap", "schema_registry_url", "schema_registry_config", "producer_config")
    connection = _section(top.get("connection", {}), "connection", (*known, *_IDLE_CONNECTION_KEYS))
    if bool(host) == bool(connection.get("bootstrap")):
        raise ValueError(
            "the broker is given twice" if host else "the broker's address, connection.bootstrap, is missing"
        )
    if not (registry := connection.get("schema_registry_url") or os.environ.get("KAFKA_SCHEMAREGISTRY_URL")):
        raise ValueError("connection.schema_registry_url is missing")
    routes = _section(top.get("topic_routes", {}), "topic_routes", (_TOPIC_KEY, "MetadataChangeEvent"))
    return KafkaSettings(
        host or connection["bootstrap"],
        routes.get(_TOPIC_KEY, _TOPIC),
        registry,
        _section(connection.get("schema_registry_config", {}), "schema_registry_config", _REGISTRY_KEYS),
        _section(connection.get("producer_config", {}), "producer_config"),
    )


def _section(given: object, name: str, keys: Collection[str] | None = None) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        raise ValueError(f"{name} must be a mapping")
    if keys and (unknown := [key for key in given if key not in keys]):
        raise ValueError(f"the key '{unknown[0]}' of {name} is none of {', '.join(keys)}")
    return given
