"""A user's own configuration, connections and variables, less all that could reach their systems."""

import configparser
import os
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from urnproof.errors import InputError
from urnproof.suite import connections, exports
from urnproof.suite.connections import Connection
from urnproof.suite.secrets import HIDDEN, Secrets

# Sections that name a server, a backend or a place. Ours stand instead, or they are off.
_OURS = re.compile(
    r"api.*|celery.*|common.io|dag_processor|database|elasticsearch|email|execution_api|fab|kerberos|kubernetes.*"
    r"|lineage|logging|metrics|opensearch|scheduler|secrets|sentry|smtp|state_store|traces|triggerer|usage_.*"
    r"|webserver|workers"
)
# Of these sections, only the keys that bear on names are taken.
_TAKEN = {
    "core": {
        "allowed_deserialization_classes",
        "dag_discovery_safe_mode",
        "dag_ignore_file_syntax",
        "default_timezone",
    },
    "openlineage": {"disabled_for_operators", "extractors", "namespace", "selective_enable"},
}
# Settings that say where the GMS is, how long to wait for it, or would keep a plugin's failure out of sight.
_OWN_SETTINGS = {
    "datahub_client_config",
    "conn_id",
    "gms_url",
    "log_level",
    "token",
    "ssl_verify",
    "openlineage_timeout_sec",
    "timeout_sec",
}
# Keys of `[datahub]` that some release of some plugin reads. One configuration may serve several of them.
KNOWN_SETTINGS = frozenset(
    """
    athena_include_result_location bigquery_temp_table_dataset_prefix capture_airflow_assets
    capture_bigquery_temp_datasets capture_executions capture_ol_file_datasets capture_ownership_as_group
    capture_ownership_info capture_tags_info cluster connection_naming dag_filter_str datajob_url_link
    dataset_env dataset_naming dataset_pattern debug_emitter disable_openlineage_plugin emit_mode
    emitted_by_tag enable_datajob_lineage enable_extractors enable_multi_statement_sql_parsing
    enable_openlineage_facets enabled extract_athena_operator extract_bigquery_insert_job_operator
    extract_teradata_operator graceful_exceptions materialize_iolets normalize_object_storage_urns
    patch_snowflake_schema patch_sql_parser platform_instance render_templates retries s3_extension
    supplement_with_sql_parser urnproof_enabled
    """.split()  # noqa: SIM905
)
_OWN_VARIABLES = re.compile(
    r"AIRFLOW_(HOME|CONFIG)|DAGSTER_HOME|DATAHUB_(GMS|TELEMETRY)_.*|OPENLINEAGE_.*|URNPROOF_.*"
)
_CONNECTION = "AIRFLOW_CONN_"
_MORE_SECRET_NAMES = ("core", "sensitive_var_conn_names")

Options = dict[tuple[str, str], str]


class World(NamedTuple):
    """`settings` are those of `[datahub]`. `ignored` are the variables that were not passed on.

    `for_hooks` are the connections of which a provider's hook gets less than the DAG's own code.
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
) -> World:
    hosts = [connections.allowed_host(text) for text in allowed]
    if hosts:
        # `init` writes no secret into a case, so the real one comes from the caller's environment.
        env = {name: os.environ.get(name, text) if HIDDEN in text else text for name, text in env.items()}
    options = _options(config, env)
    secrets = _secrets(options, not_secret)
    replace = secrets.reveal if hosts else secrets.withhold
    world = World({}, {}, {}, {}, {}, [], secrets)
    found = {
        name: connections.parse(name, given, connection_file)
        for name, given in (exports.connections(connection_file) if connection_file else {}).items()
    }
    for name, value in (exports.variables(variable_file) if variable_file else {}).items():
        world.variables[name] = secrets.screen(name, value, replace)
    for name, value in env.items():
        if name.startswith(_CONNECTION):
            found[name.removeprefix(_CONNECTION).lower()] = connections.parse(name, value, "--env")
        elif option := _option_of(name):
            world.ignored.extend([name] * (not _is_taken(*option)))
        elif _OWN_VARIABLES.fullmatch(name):
            secrets.screen(name, value, secrets.withhold)
            world.ignored.append(name)
        else:
            world.env[name] = secrets.screen(name, value, replace)
    for (section, key), value in options.items():
        if not _is_taken(section, key):
            secrets.screen(key, value, secrets.withhold)
        elif section == "datahub":
            world.settings[key] = value
        else:
            name = f"AIRFLOW__{section.replace('.', '_')}__{key}".upper()
            world.env[name] = secrets.screen(key, value, replace)
    for name, connection in found.items():
        world.connections[name], for_hooks = connections.views(connection, secrets, hosts)
        world.for_hooks.update({name: for_hooks} if for_hooks else {})
    return world


def without_secrets(
    config: Path | None, env: Mapping[str, str], not_secret: Collection[str]
) -> dict[str, str]:
    """Environment variables as they may be written to a file."""
    secrets = _secrets(_options(config, env), not_secret)

    def hidden(name: str, value: str) -> str:
        if not name.startswith(_CONNECTION):
            return str(secrets.screen(name, value, lambda _: HIDDEN))
        connection = connections.parse(name, value, "--env")
        screened = connections.screened(connection, secrets, lambda _: HIDDEN)
        return value if screened == connection else msgspec.json.encode(screened).decode()

    return {name: hidden(name, value) for name, value in env.items()}


def passed_on(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in _OWN_SETTINGS}


def _secrets(options: Options, not_secret: Collection[str]) -> Secrets:
    return Secrets(options.get(_MORE_SECRET_NAMES, "").split(","), not_secret, in_urls=True)


def _is_taken(section: str, key: str) -> bool:
    if _OURS.fullmatch(section) or key.endswith(("_cmd", "_secret")):
        return False
    return key not in _OWN_SETTINGS if section == "datahub" else key in _TAKEN.get(section, [key])


def _option_of(variable: str) -> tuple[str, str] | None:
    if not (variable.startswith("AIRFLOW__") and variable.count("__") > 1):
        return None
    _, section, key = variable.lower().split("__", 2)
    return section, key


def _options(path: Path | None, env: Mapping[str, str]) -> Options:
    """Those of `airflow.cfg`, and those of the environment over them."""
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(exports.filled_text(path) if path else "", str(path))
    except configparser.Error as error:
        # Its own message would quote the line, which may hold a password.
        line = getattr(error, "lineno", None) or getattr(error, "errors", [("?",)])[0][0]
        raise InputError(f"{path}: line {line} is neither a [section] nor a key = value") from None
    return {
        (section.strip().lower(), key): value.replace("%%", "%")
        for section in parser.sections()
        for key, value in parser.items(section)
    } | {option: value for name, value in env.items() if (option := _option_of(name))}
