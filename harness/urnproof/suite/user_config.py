"""A user's own configuration, connections and variables, without anything that would let a cell reach their
systems.
"""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from urnproof.producers import PRODUCERS, airflow_config
from urnproof.producers.airflow_config import CONNECTION_PREFIX, PLUGIN_SECTION, Options
from urnproof.suite import connections, exports
from urnproof.suite.connections import Connection
from urnproof.suite.secrets import HIDDEN, Secrets

# Settings that say where DataHub is, how long to wait for it, or would keep a plugin's failure out of sight.
_OWN_SETTINGS = {
    "datahub_client_config",
    "kafka",
    "file",
    "conn_id",
    "gms_url",
    "log_level",
    "token",
    "ssl_verify",
    "openlineage_timeout_sec",
    "timeout_sec",
}
_OWN_VARIABLES = re.compile(
    "|".join(
        [
            "DATAHUB_(GMS|TELEMETRY)_.*",
            "OPENLINEAGE_.*",
            "URNPROOF_.*",
            *(name for producer in PRODUCERS.values() for name in producer.reserved_variables),
        ]
    )
)


class UserConfig(NamedTuple):
    """What a cell gets of a user's configuration.

    `settings` are those of `[datahub]`, and `ignored` the variables that were not passed on.

    `for_hooks` has the restricted form of each connection that a provider's hook may not get in full.
    """

    settings: dict[str, Any]
    env: dict[str, str]
    connections: dict[str, Connection]
    for_hooks: dict[str, Connection]
    variables: dict[str, str]
    ignored: list[str]
    secrets: Secrets


def load(
    config: Path | None,
    connection_file: Path | None,
    variable_file: Path | None,
    env: Mapping[str, str],
    allowed: Iterable[str],
    not_secret: Collection[str] = (),
) -> UserConfig:
    hosts = [connections.allowed_host(text) for text in allowed]
    if hosts:
        # `init` writes no secret into a case, so the real one comes from the caller's environment.
        env = {name: os.environ.get(name, text) if HIDDEN in text else text for name, text in env.items()}
    options = _options(config, env)
    secrets = _secrets(options, not_secret)
    replace = secrets.reveal if hosts else secrets.withhold
    loaded = UserConfig({}, {}, {}, {}, {}, [], secrets)
    found = {
        name: connections.parse(name, given, connection_file)
        for name, given in (exports.connections(connection_file) if connection_file else {}).items()
    }
    for name, value in (exports.variables(variable_file) if variable_file else {}).items():
        loaded.variables[name] = secrets.screen(name, value, replace)
    for name, value in env.items():
        if name.startswith(CONNECTION_PREFIX):
            found[name.removeprefix(CONNECTION_PREFIX).lower()] = connections.parse(name, value, "--env")
        elif option := airflow_config.option_of(name):
            loaded.ignored.extend([name] * (not _is_taken(*option)))
        elif _OWN_VARIABLES.fullmatch(name):
            secrets.screen(name, value, secrets.withhold)
            loaded.ignored.append(name)
        else:
            loaded.env[name] = secrets.screen(name, value, replace)
    for (section, key), value in options.items():
        if not _is_taken(section, key):
            secrets.screen(key, value, secrets.withhold)
        elif section == PLUGIN_SECTION:
            loaded.settings[key] = value
        else:
            name = airflow_config.variable_for(section, key)
            loaded.env[name] = secrets.screen(key, value, replace)
    for name, connection in found.items():
        loaded.connections[name], for_hooks = connections.views(connection, secrets, hosts)
        loaded.for_hooks.update({name: for_hooks} if for_hooks else {})
    return loaded


def without_secrets(
    config: Path | None, env: Mapping[str, str], not_secret: Collection[str]
) -> dict[str, str]:
    """Environment variables as they may be written to a file."""
    secrets = _secrets(_options(config, env), not_secret)

    def hidden(name: str, value: str) -> str:
        if not name.startswith(CONNECTION_PREFIX):
            return str(secrets.screen(name, value, lambda _: HIDDEN))
        connection = connections.parse(name, value, "--env")
        screened = connections.screened(connection, secrets, lambda _: HIDDEN)
        return value if screened == connection else msgspec.json.encode(screened).decode()

    return {name: hidden(name, value) for name, value in env.items()}


def passed_on(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in _OWN_SETTINGS}


def _secrets(options: Options, not_secret: Collection[str]) -> Secrets:
    return Secrets(options.get(airflow_config.SECRET_NAMES, "").split(","), not_secret, in_urls=True)


def _is_taken(section: str, key: str) -> bool:
    is_ours = section == PLUGIN_SECTION and key in _OWN_SETTINGS
    return airflow_config.is_passed_on(section, key) and not is_ours


def _options(path: Path | None, env: Mapping[str, str]) -> Options:
    return airflow_config.options(exports.filled_text(path) if path else "", path, env)
