"""Finds the way to DataHub, in the settings or else in Airflow connections."""

from typing import Any
from urllib.parse import urlsplit

from urnproof_emitters import time_limit
from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.settings import Settings, flag
from urnproof_emitters.connection import Tls
from urnproof_emitters.delivery import Delivery
from urnproof_emitters.gms import EMIT_MODES, Gms
from urnproof_emitters.outbox import Outbox
from urnproof_emitters.transport import Transport

# For a secrets backend that does not answer.
_LOOKUP_SECONDS = 30
_CERTIFICATES = ("ca_certificate_path", "client_certificate_path", "client_key_path")
_KAFKA = "datahub-kafka"
_SINKS = (_KAFKA, "datahub-file")
# In the extras of a sink's connection: the GMS to read from, and how to reach it.
_READER = "gms_url"
_REST_KEYS = (_READER, "timeout_sec", "disable_ssl_verification", "extra_headers", *_CERTIFICATES)


class Destination:
    def __init__(self, settings: Settings, conn_id: str | None) -> None:
        self._settings, self._conn_id = settings, conn_id
        self._found: Any = None
        self.outbox = Outbox(self.connect)

    def ask_supervisor(self) -> None:
        """Look the connection up now.

        A worker of Airflow 3 can do that only while its task is not running.
        """
        if self._conn_id and (self._found is None or isinstance(self._found, ValueError)):
            try:
                self._found = versions.connection(self._conn_id, supervised=True)
            except ValueError as error:
                self._found = error

    def connect(self) -> Delivery:
        found, conn_id = self._found, self._conn_id
        if conn_id and not found:
            found = time_limit.within(_LOOKUP_SECONDS, lambda: versions.connection(conn_id, supervised=False))
        if isinstance(found, ValueError):
            raise found
        return delivery_to(self._settings, found)


def client_settings(settings: Settings, connection: Any) -> dict[str, Any]:
    """How to reach the GMS of a connection, or else of the settings, under the names of DataHub's client."""
    extra = connection.extra_dejson if connection else {}
    return {
        "server": _address(connection) if connection else settings.gms_url or "",
        "token": settings.token or (connection.password if connection else None),
        "timeout_sec": _timeout(settings, extra),
        "disable_ssl_verification": not settings.ssl_verify
        or flag(extra.get("disable_ssl_verification") or False),
        **{name: extra.get(name) for name in (*_CERTIFICATES, "extra_headers")},
    }


def _timeout(settings: Settings, extra: dict[str, Any]) -> float:
    return float(extra.get("timeout_sec") or settings.timeout_sec)


def delivery_to(settings: Settings, connection: Any) -> Delivery:
    extra = connection.extra_dejson if connection else {}
    transport: Transport
    if connection and _kind(connection) in _SINKS:
        transport = _sink_transport(connection, _gms(settings, connection) if extra.get(_READER) else None)
    else:
        transport = _gms(settings, connection)
    return Delivery(transport, _timeout(settings, extra), settings.retries)


def _gms(settings: Settings, connection: Any) -> Gms:
    given = client_settings(settings, connection)
    return Gms(
        given["server"],
        given["token"],
        tls=Tls(not given["disable_ssl_verification"], *(given[name] for name in _CERTIFICATES)),
        headers=given["extra_headers"],
        asynchronous=EMIT_MODES[settings.emit_mode],
    )


def _sink_transport(connection: Any, reader: Gms | None) -> Transport:
    from urnproof_emitters import sinks
    from urnproof_emitters.sinks import kafka_settings

    target = connection.host
    try:
        if _kind(connection) == _KAFKA:
            own = {key: value for key, value in connection.extra_dejson.items() if key not in _REST_KEYS}
            port = f":{connection.port}" if connection.port else ""
            target = kafka_settings.read(own, target and f"{target}{port}")
        elif not target:
            raise ValueError("its host must be the path of a file")
        return sinks.SinkTransport(sinks.opened(target), reader)
    except ValueError as error:
        raise ValueError(f"the connection '{connection.conn_id}': {error}") from None


def destinations(settings: Settings) -> list[Destination]:
    if settings.gms_url:
        return [Destination(settings, None)]
    return [Destination(settings, name.strip()) for name in settings.conn_id.split(",") if name.strip()]


def _kind(connection: Any) -> str:
    kind: str = (connection.conn_type or "").replace("_", "-")
    # DataHub's plugin goes by the id where the type says nothing.
    is_named_kafka = "kafka" in connection.conn_id and "rest" not in connection.conn_id
    return _KAFKA if is_named_kafka and kind in ("", "generic", "kafka") else kind


def _address(connection: Any) -> str:
    conn_id, kind = connection.conn_id, _kind(connection)
    if kind in _SINKS:
        if reader := connection.extra_dejson.get(_READER):
            return str(reader)
        raise ValueError(f"the connection '{conn_id}' carries only writes, unless it has the extra {_READER}")
    if not connection.host:
        raise ValueError(f"the connection '{conn_id}' must have the address of a GMS's REST API as its host")
    # Airflow reads the URI https://gms/path as the type `https` and the schema `path`.
    web = kind in ("http", "https")
    parts = urlsplit(
        connection.host if "://" in connection.host else f"{kind if web else 'http'}://{connection.host}"
    )
    port = f":{connection.port}" if connection.port and not parts.port else ""
    schema = connection.schema if web else None
    if schema in ("http", "https"):
        # In a connection of the type `http`, that is where the form keeps the protocol.
        parts, schema = parts._replace(scheme=parts.scheme if "://" in connection.host else schema), None
    return f"{parts.scheme}://{parts.netloc}{port}/{parts.path.lstrip('/') or schema or ''}"
