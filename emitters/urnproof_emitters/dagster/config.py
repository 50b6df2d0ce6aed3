"""The sensor's settings. A bad value raises at once, and the GMS is not contacted until a tick."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from urnproof_emitters import datahub_client, path_specs, urns
from urnproof_emitters.connection import Tls
from urnproof_emitters.delivery import Delivery
from urnproof_emitters.gms import EMIT_MODES, Gms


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

    @cached_property
    def _tokens(self) -> Any:
        return datahub_client.token_provider(self.auth)

    def current_token(self) -> str | None:
        return str(self._tokens.get_token().token) if self.auth else _resolved(self.token)

    def graph(self, purpose: str) -> Any:
        """DataHub's own client for this GMS."""
        given = {declared.name: _resolved(getattr(self, declared.name)) for declared in fields(self)}
        return datahub_client.graph(purpose, **given)


@dataclass(kw_only=True)
class DatahubDagsterSourceConfig:
    """The sensor's settings. `datahub_client_config` may also be a dict, or DataHub's class of that name."""

    datahub_client_config: Any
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
        if not isinstance(client, Mapping):
            names = [declared.name for declared in fields(DatahubClientConfig)]
            client = {name: getattr(client, name) for name in names if hasattr(client, name)}
        self.datahub_client_config = DatahubClientConfig(**client)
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
        for declared in (*fields(self), *fields(DatahubClientConfig)):
            value = getattr(
                self if hasattr(self, declared.name) else self.datahub_client_config, declared.name
            )
            if isinstance(declared.default, bool) and not isinstance(value, bool):
                # The text "false" would count as true.
                raise TypeError(f"{declared.name}: {value!r} is neither True nor False")

    def connect(self, deadline: float) -> Delivery:
        client: DatahubClientConfig = self.datahub_client_config
        gms = Gms(
            _resolved(client.server) or "",
            client.current_token(),
            tls=Tls(
                not client.disable_ssl_verification,
                client.ca_certificate_path,
                client.client_certificate_path,
                client.client_key_path,
            ),
            headers=client.extra_headers,
            asynchronous=EMIT_MODES[self.emit_mode],
        )
        retries = 2 if client.retry_max_times is None else max(client.retry_max_times, 0)
        return Delivery(gms, client.timeout_sec or 30, retries, deadline)


def _resolved(text: Any) -> str | None:
    value: str | None = text.get_value() if hasattr(text, "get_value") else text
    return value
