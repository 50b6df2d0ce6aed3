"""A user's own configuration, connections and variables, less all that could reach their systems."""

import configparser
import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

import msgspec

from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.suite import documents

# Nothing listens there, and only root could.
NOWHERE = {"host": "127.0.0.1", "port": 1}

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
_ADDRESSES = {
    "datahub_client_config",
    "conn_id",
    "gms_url",
    "token",
    "ssl_verify",
    "openlineage_timeout_sec",
    "timeout_sec",
}
_OWN_VARIABLES = re.compile(
    r"AIRFLOW_(HOME|CONFIG)|DAGSTER_HOME|DATAHUB_(GMS|TELEMETRY)_.*|OPENLINEAGE_.*|URNPROOF_.*"
)
_NAMING_EXTRAS = frozenset(
    "account catalog client cluster-identifier cluster_identifier database dbname location "  # noqa: SIM905
    "project project_id redshift region region_name role schema use_legacy_sql warehouse work_group".split()
)
_ALLOWED = re.compile(r"([\w.-]+|\[[0-9a-fA-F:]+\])(?::(\d{1,5}))?")


class World(NamedTuple):
    """`settings` are those of `[datahub]`. `ignored` are the variables that were not passed on."""

    settings: dict[str, Any]
    env: dict[str, str]
    connections: dict[str, dict[str, Any]]
    variables: dict[str, str]
    ignored: list[str]


def address(text: str) -> tuple[str, int | None]:
    if not (found := _ALLOWED.fullmatch(text.strip())) or int(found[2] or 1) not in range(1, 65536):
        raise InputError(f"--allow-host: '{text}' is not HOST or HOST:PORT")
    return found[1].strip("[]").lower(), int(found[2]) if found[2] else None


def load(
    config: Path | None,
    connections: Path | None,
    variables: Path | None,
    env: Mapping[str, str],
    allowed: Iterable[str],
) -> World:
    options = _options(config) if config else {}
    found = {str(name): _connection(name, each, connections) for name, each in _entries(connections).items()}
    values = {str(name): _variable(each) for name, each in _entries(variables).items()}
    world = World({}, {}, {}, values, [])
    for name, value in env.items():
        if name.startswith("AIRFLOW_CONN_"):
            found[name.removeprefix("AIRFLOW_CONN_").lower()] = _connection(name, value, "--env")
        elif name.startswith("AIRFLOW__") and name.count("__") > 1:
            section, key = name.lower().split("__", 2)[1:]
            options[section, key] = value
            world.ignored.extend([name] * (not _is_taken(section, key)))
        elif _OWN_VARIABLES.fullmatch(name):
            world.ignored.append(name)
        else:
            world.env[name] = value
    for (section, key), value in options.items():
        if _is_taken(section, key) and section == "datahub":
            world.settings[key] = value
        elif _is_taken(section, key):
            world.env[f"AIRFLOW__{section.replace('.', '_')}__{key}".upper()] = value
    hosts = [address(each) for each in allowed]
    world.connections.update({name: _disarmed(each, hosts) for name, each in found.items()})
    _keep_naming(world.settings, found)
    return world


def without_addresses(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in _ADDRESSES}


def _is_taken(section: str, key: str) -> bool:
    if _OURS.fullmatch(section) or key.endswith(("_cmd", "_secret")):
        return False
    return key not in _ADDRESSES if section == "datahub" else key in _TAKEN.get(section, [key])


def _text(path: Path) -> str:
    """An empty one is what a failed export leaves, and would compare the pipelines under other settings."""
    if not (text := read_text(path)).strip():
        raise InputError(f"{path}: the file is empty")
    return text


def _options(path: Path) -> dict[tuple[str, str], str]:
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(_text(path), str(path))
    except configparser.Error as error:
        # Its own message would quote the line, which may hold a password.
        line = getattr(error, "lineno", None) or getattr(error, "errors", [("?",)])[0][0]
        raise InputError(f"{path}: line {line} is neither a [section] nor a key = value") from None
    return {
        (section.strip().lower(), key): value.replace("%%", "%")
        for section in parser.sections()
        for key, value in parser.items(section)
    }


def _entries(path: Path | None) -> dict[Any, Any]:
    """As `airflow connections export` and `airflow variables export` write them."""
    if path is None:
        return {}
    text, kind = _text(path), path.name.lower().rpartition(".")[2]
    if kind == "env":
        from dotenv import dotenv_values

        content: Any = dotenv_values(stream=io.StringIO(text), interpolate=False)
        if bare := [name for name, value in content.items() if value is None]:
            raise InputError(f"{path}: {len(bare)} of its lines are not NAME=VALUE")
        return {
            re.sub(r"^AIRFLOW_(?:CONN|VAR)_(.*)", lambda name: name[1].lower(), key): each
            for key, each in content.items()
        }
    try:
        content = msgspec.json.decode(text) if kind == "json" else documents.parse(text, path)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: it must map each name to its value, as Airflow's export does")
    return content


def _variable(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == {"value", "description"}:
        value = value["value"]
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _connection(name: object, given: Any, where: object) -> dict[str, Any]:
    """Airflow's JSON form, from that or from a URI."""
    fault = "is neither a URI nor Airflow's JSON form"
    try:
        if isinstance(given, str):
            given = msgspec.json.decode(given) if given.lstrip().startswith("{") else _from_uri(given.strip())
        extra = given.get("extra_dejson") or given.get("extra") or {}
        fields = {key: given.get(key) for key in ("conn_type", "host", "schema", "login", "password", "port")}
        fault = "has a port that is no number"
        fields["port"] = int(fields["port"]) if fields["port"] else None
        fault = "has an extra that is no JSON object"
        fields["extra"] = dict(msgspec.json.decode(extra) if isinstance(extra, str) else extra)
    except (ValueError, TypeError, AttributeError):
        raise InputError(f"{where}: the connection '{name}' {fault}") from None
    return {key: value for key, value in fields.items() if value is not None}


def _from_uri(uri: str) -> dict[str, Any]:
    kind, separator, rest = uri.partition("://")
    if not separator:
        raise ValueError(uri)
    protocol, _, rest = rest.rpartition("://") if "://" in rest.partition("?")[0] else ("", "", rest)
    parts = urlsplit(f"//{rest}")
    query = dict(parse_qsl(parts.query, keep_blank_values=True))
    # `hostname` would lower-case the path of a SQLite file.
    host = unquote(re.sub(r":\d*$", "", parts.netloc.rpartition("@")[2]))
    return {
        "conn_type": "postgres" if kind == "postgresql" else kind.replace("-", "_"),
        "host": f"{protocol}://{host}" if protocol else host,
        "port": parts.port,
        "schema": unquote(parts.path[1:]) or None,
        "login": parts.username and unquote(parts.username),
        "password": parts.password and unquote(parts.password),
        "extra": query.get("__extra__", query),
    }


def _is_allowed(connection: dict[str, Any], hosts: list[tuple[str, int | None]]) -> bool:
    given, port = str(connection.get("host", "")).lower(), connection.get("port")
    names = (given.strip("[]"), re.sub(r"^\w+://|[:/].*$", "", given))
    return any(name in names and (None in (only, port) or only == port) for name, only in hosts)


def _disarmed(connection: dict[str, Any], hosts: list[tuple[str, int | None]]) -> dict[str, Any]:
    """With no address, no credential and only the extras that name things, no driver can dial it."""
    kind = str(connection.get("conn_type", "generic"))
    if _is_allowed(connection, hosts) and not kind.startswith("datahub"):
        return connection
    extra = connection["extra"]
    kept = {key: value for key, value in extra.items() if str(key).rpartition("__")[2] in _NAMING_EXTRAS}
    if path := re.search(r"search_path\s*=\s*\S+", str(extra.get("options", ""))):
        kept["options"] = f"-c {path[0]}"
    # The name of a SQLite file is part of official's URNs. It now stands for a file in the scratch folder.
    place = {"host": Path(str(connection.get("host", ""))).name} if kind == "sqlite" else NOWHERE
    return {"conn_type": kind, "schema": connection.get("schema"), "extra": kept, **place}


def _keep_naming(settings: dict[str, Any], connections: dict[str, dict[str, Any]]) -> None:
    """Our listener finds a connection's Assets and facets by its host, which is gone. So say it here."""
    try:
        naming = msgspec.json.decode(settings.get("connection_naming") or "{}", type=dict)
    except msgspec.DecodeError:
        # The listener reports it.
        return
    for name in naming.keys() & connections.keys():
        if (each := connections[name]).get("host"):
            port = f":{each['port']}" if "port" in each else ""
            naming.setdefault(f"{each.get('conn_type')}://{each['host']}{port}", naming[name])
            settings["connection_naming"] = msgspec.json.encode(naming).decode()
