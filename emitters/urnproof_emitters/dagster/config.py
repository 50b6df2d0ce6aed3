"""The sensor's settings. A bad value raises at once, and the GMS is not contacted until a tick."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from urnproof_emitters import datahub_client, path_specs, sinks, urns
from urnproof_emitters.connection import Tls
from urnproof_emitters.delivery import Delivery
from urnproof_emitters.gms import EMIT_MODES, Gms
from urnproof_emitters.sinks import kafka_settings
from urnproof_emitters.transport import Transport


@dataclass(kw_only=True)
class DatahubClientConfig:
    """How to reach the GMS. `server` and `token` may be Dagster's `EnvVar`."""

    server: str
    token: str | None = field(default=None, repr=False)
    timeout_sec: float | None = None
    retry_max_times: int | None = None
    extra_headers: Mapping[str, str] | None = field(default=None, repr=False)
    ca_certificate_path: str | None = None
    client_certificate_path: str | None = None
    client_key_path: str | None = None
    disable_ssl_verification: bool = False
    auth: Any = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.token is not None and self.auth is not None:
            raise ValueError("give either `token` or `auth`")
        _check_flags(self)

    @cached_property
    def _tokens(self) -> Any:
        return datahub_client.token_provider(self.auth)

    def current_token(self) -> str | None:
        return str(self._tokens.get_token().token) if self.auth else _resolved(self.token)

    def gms(self, *, asynchronous: bool) -> Gms:
        certificates = self.ca_certificate_path, self.client_certificate_path, self.client_key_path
        return Gms(
            _resolved(self.server) or "",
            self.current_token(),
            tls=Tls(not self.disable_ssl_verification, *certificates),
            headers=self.extra_headers,
            asynchronous=asynchronous,
        )

    def graph(self, purpose: str) -> Any:
        """DataHub's own client for this GMS."""
        given = {declared.name: _resolved(getattr(self, declared.name)) for declared in fields(self)}
        return datahub_client.graph(purpose, **given)


@dataclass(kw_only=True)
class DatahubDagsterSourceConfig:
    """The sensor's settings. `datahub_client_config` may also be a dict, or DataHub's class of that name.

    With `kafka` or `file` the writes go there, and the GMS is optional and only read.
    """

    datahub_client_config: Any = None
    kafka: Mapping[str, Any] | None = field(default=None, repr=False)
    file: Any = None
    dagster_url: str | None = None
    env: str = urns.DEFAULT_ENV
    platform_instance: str | None = None
    capture_asset_materialization: bool = True
    capture_input_output: bool = False
    capture_dataset_from_asset_key: bool = True
    enable_asset_query_metadata_parsing: bool = True
    connect_ops_to_ops: bool = False
    materialize_dependencies: bool = False
    emit_queries: bool = False
    emit_assets: bool = True
    emit_mode: Any = "ASYNC"
    debug_mode: bool = False
    path_specs: Any = ()
    asset_lineage_extractor: Callable[[Any, Any, Any], Mapping[str, Any]] | None = None
    asset_keys_to_dataset_urn_converter: Callable[[Sequence[str]], Any] | None = None

    def __post_init__(self) -> None:
        client = self.datahub_client_config
        if self.kafka is not None and self.file is not None:
            raise ValueError("give either `kafka` or `file`")
        if client is None and self.kafka is None and self.file is None:
            raise ValueError("give `datahub_client_config`, `kafka` or `file`")
        if client is not None and not isinstance(client, Mapping):
            names = [declared.name for declared in fields(DatahubClientConfig)]
            client = {name: getattr(client, name) for name in names if hasattr(client, name)}
        self.datahub_client_config = None if client is None else DatahubClientConfig(**client)
        if self.kafka is not None:
            _kafka_settings(self.kafka)
        if not isinstance(self.path_specs, path_specs.PathSpecs):
            try:
                self.path_specs = path_specs.read(self.path_specs)
            except ValueError as error:
                raise ValueError(f"path_specs: {error}") from None
        self.env, self.emit_mode = (
            self.env.upper(),
            str(getattr(self.emit_mode, "name", self.emit_mode)).upper(),
        )
        for name, valid in (("env", urns.ENVS), ("emit_mode", EMIT_MODES)):
            if getattr(self, name) not in valid:
                raise ValueError(f"{name}: '{getattr(self, name)}' is none of {', '.join(sorted(valid))}")
        _check_flags(self)

    def connect(self, deadline: float) -> Delivery:
        client: DatahubClientConfig | None = self.datahub_client_config
        transport: Transport | None = client.gms(asynchronous=EMIT_MODES[self.emit_mode]) if client else None
        if self.kafka is not None:
            transport = sinks.SinkTransport(
                sinks.opened(_kafka_settings(_all_resolved(self.kafka))), transport
            )
        elif self.file is not None:
            transport = sinks.SinkTransport(sinks.opened(os.fspath(_resolved(self.file) or "")), transport)
        assert transport
        timeout, retries = (client.timeout_sec, client.retry_max_times) if client else (None, None)
        return Delivery(transport, timeout or 30, 2 if retries is None else max(retries, 0), deadline)


def _check_flags(config: Any) -> None:
    for declared in fields(config):
        value = getattr(config, declared.name)
        if isinstance(declared.default, bool) and not isinstance(value, bool):
            # The text "false" would count as true.
            raise TypeError(f"{declared.name}: {value!r} is neither True nor False")


def _kafka_settings(given: object) -> kafka_settings.KafkaSettings:
    try:
        return kafka_settings.read(given)
    except ValueError as error:
        raise ValueError(f"kafka: {error}") from None


def _all_resolved(given: Any) -> Any:
    is_nested = isinstance(given, Mapping)
    return {key: _all_resolved(value) for key, value in given.items()} if is_nested else _resolved(given)


def _resolved(text: Any) -> str | None:
    value: str | None = text.get_value() if hasattr(text, "get_value") else text
    return value
