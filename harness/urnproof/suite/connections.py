"""A user's Airflow connection: read from any of its forms, and made safe to hand to a cell."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

import msgspec

from urnproof.checks.coverage import NO_HOST, UNKNOWN
from urnproof.errors import InputError, nearest
from urnproof.suite.secrets import Mask, Secrets

# Airflow's JSON form, with `extra` as a dict and without the fields that are not set.
Connection = dict[str, Any]
Host = tuple[str, int | None]

# Nothing listens there, and only root could.
NOWHERE = {"host": NO_HOST, "port": 1}

_TEXT_FIELDS = ("conn_type", "host", "schema", "login", "password")
_KEYS = (*_TEXT_FIELDS, "port", "extra", "extra_dejson", "uri", "conn_id", "description")
# What Airflow's commands print beside a connection's own fields.
_IGNORED_KEYS = ("id", "is_encrypted", "is_extra_encrypted", "get_uri", "team_name")
# Their clients dial from C, Go or Java, past the guard on Python's sockets.
_NATIVE_CLIENTS = re.compile(
    r"db2|exasol|gcpcloudsql.*|grpc|hive_cli|jdbc|kafka|mariadb|mssql|mysql|odbc|oracle|pgvector|postgres"
    r"|redshift|spark.*|sqoop|teradata|ydb"
)
_NAMING_EXTRAS = frozenset(
    "account catalog client cluster-identifier cluster_identifier database dbname location "  # noqa: SIM905
    "project project_id redshift region region_name role schema use_legacy_sql warehouse work_group".split()
)
_HOST = re.compile(r"([\w.-]+|\[[0-9a-fA-F:]+\])(?::(\d{1,5}))?")


class Views(NamedTuple):
    """Two views of a connection: the one for a DAG's own code and templates, and a restricted one for
    providers' hooks, if needed.
    """

    read: Connection
    for_hooks: Connection | None


def allowed_host(text: str) -> Host:
    if not (found := _HOST.fullmatch(text.strip())) or int(found[2] or 1) not in range(1, 65536):
        raise InputError(f"--allow-host: '{text}' is not HOST or HOST:PORT")
    return found[1].strip("[]").lower(), int(found[2]) if found[2] else None


def parse(name: str, given: Any, where: object) -> Connection:
    fault = "is neither a URI nor Airflow's JSON form"
    try:
        if isinstance(given, str):
            given = msgspec.json.decode(given) if given.lstrip().startswith("{") else {"uri": given}
        for key in sorted(map(str, given.keys() - {*_KEYS, *_IGNORED_KEYS})):
            hint = nearest(key, _KEYS)
            raise InputError(f"{where}: the connection '{name}' has the unknown key '{key}'. {hint}")
        if given.get("uri"):
            if beside := [key for key in (*_TEXT_FIELDS, "port", "extra", "extra_dejson") if given.get(key)]:
                raise InputError(f"{where}: the connection '{name}' has both `uri` and `{beside[0]}`")
            given = _from_uri(given["uri"].strip())
        fields: Connection = {key: str(given[key]) for key in _TEXT_FIELDS if given.get(key) is not None}
        fault = "has a port that is not a number"
        fields |= {"port": int(given["port"])} if given.get("port") else {}
        fault = "has an extra that is not a JSON object"
        extra = given.get("extra_dejson") or given.get("extra") or {}
        text = extra if isinstance(extra, str) else msgspec.json.encode(extra)
        return fields | {"extra": msgspec.json.decode(text, type=dict)}
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{where}: the connection '{name}' {fault}") from None


def _from_uri(uri: str) -> dict[str, Any]:
    kind, separator, rest = uri.partition("://")
    if not (separator and re.fullmatch(r"[\w+.-]*", kind)):
        raise ValueError(uri)
    protocol, _, rest = rest.rpartition("://") if "://" in rest.partition("?")[0] else ("", "", rest)
    parts = urlsplit(f"//{rest}")
    query = dict(parse_qsl(parts.query, keep_blank_values=True))
    host = unquote(re.sub(r":\d*$", "", parts.netloc.rpartition("@")[2]))
    # As in Airflow, only a host that is a path keeps its letter case.
    host = host if "/" in host else host.lower()
    return {
        "conn_type": "postgres" if kind == "postgresql" else kind.replace("-", "_"),
        "host": f"{protocol}://{host}" if protocol else host,
        "port": parts.port,
        "schema": unquote(parts.path[1:]) or None,
        "login": parts.username and unquote(parts.username),
        "password": parts.password and unquote(parts.password),
        "extra": query.get("__extra__", query),
    }


def screened(connection: Connection, secrets: Secrets, replace: Mask) -> Connection:
    """A copy of the connection with `replace` applied to its password and to every other secret in it."""
    fields = {
        key: secrets.screen("", value, replace, extra=True)
        for key, value in connection.items()
        if key != "password"
    }
    return fields | ({"password": replace(connection["password"])} if connection.get("password") else {})


def views(connection: Connection, secrets: Secrets, hosts: Sequence[Host]) -> Views:
    kind = connection.get("conn_type", "generic")
    if _is_allowed(connection, hosts) and not kind.startswith("datahub"):
        return Views(screened(connection, secrets, secrets.reveal), None)
    read = screened(connection, secrets, secrets.withhold) | {"conn_type": kind}
    harmless = {key: value for key, value in read["extra"].items() if value == connection["extra"][key]}
    for_hooks = {key: value for key, value in read.items() if key != "password"} | {"extra": harmless}
    if kind == "sqlite":
        # The file's own name is part of official's URNs. It now stands for a file in the scratch folder.
        scratch = for_hooks | {"host": f"{UNKNOWN}/{Path(read.get('host', '')).name}"}
        return Views(scratch, None)
    if kind.startswith("datahub"):
        return Views(_without_address(for_hooks), None)
    if _NATIVE_CLIENTS.fullmatch(kind):
        # With a host allowed, the kernel lets any other be dialled on its port.
        return Views(_without_address(for_hooks) if hosts else read, _without_address(for_hooks))
    return Views(read, for_hooks)


def _is_allowed(connection: Connection, hosts: Sequence[Host]) -> bool:
    given, port = connection.get("host", "").lower(), connection.get("port")
    names = (given.strip("[]"), re.sub(r"^\w+://|[:/].*$", "", given))
    return any(name in names and (None in (only, port) or only == port) for name, only in hosts)


def _without_address(connection: Connection) -> Connection:
    """A copy that no client can dial: it has no address, and only the extras that name things."""
    extra = connection["extra"]
    kept = {key: value for key, value in extra.items() if key.rpartition("__")[2] in _NAMING_EXTRAS}
    if path := re.search(r"search_path\s*=\s*\S+", str(extra.get("options", ""))):
        kept["options"] = f"-c {path[0]}"
    return connection | NOWHERE | {"extra": kept}
