"""Finds an operator's SQL and the server that runs it, without asking that server."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from urnproof_emitters import platforms
from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.settings import Settings

_CONNECTION_TYPES = {
    "gcpbigquery": "bigquery",
    "hiveserver2": "hive",
    "hive_cli": "hive",
    "spark_sql": "hive",
}
_TEXTS = ("sql", "hql", "query", "statement")
# Elsewhere an operator's `schema` may be a database as well as a schema.
_TAKE_OPERATORS_SCHEMA = ("databricks", "hive", "presto", "snowflake", "teradata", "trino")
# Many servers speak the protocols of these.
_PROTOCOLS = ("mysql", "postgres")
_SEARCH_PATH = re.compile(r"search_path\s*=\s*(\S+)")


class Server(NamedTuple):
    """A database server.

    `defaults` are the database and schema of an unqualified table, None where unknown.
    """

    platform: str
    defaults: tuple[str | None, ...]
    host: str = ""


class Script(NamedTuple):
    """An operator's SQL. `destination` is a table that it writes although the SQL does not name it."""

    sql: str | Sequence[str]
    server: Server
    conn_id: str | None = None
    destination: tuple[str, ...] | None = None
    legacy: bool = False


def may_have_sql(settings: Settings, task: Any) -> bool:
    if not settings.enable_extractors:
        return False
    switches = {
        "AthenaOperator": settings.extract_athena_operator,
        "BigQueryInsertJobOperator": settings.extract_bigquery_insert_job_operator,
        "TeradataOperator": settings.extract_teradata_operator,
    }
    for name, is_on in switches.items():
        if versions.is_a(task, name):
            return is_on
    # Not `hasattr` on the task, as a property may raise.
    return any(name in vars(task) or hasattr(type(task), name) for name in _TEXTS)


def script_of(task: Any, lookup: Callable[[str], Any]) -> Script | None:
    if versions.is_a(task, "AthenaOperator"):
        context = getattr(task, "query_execution_context", None) or {}
        return Script(
            task.query, Server("athena", (task.database or context.get("Database"),)), task.aws_conn_id
        )
    if versions.is_a(task, "BigQueryInsertJobOperator"):
        return _bigquery(task)
    sql = next(filter(None, (getattr(task, name, None) for name in _TEXTS)), None)
    if not isinstance(sql, str | list | tuple):
        return None
    if versions.is_a(task, "RedshiftDataOperator"):
        return Script(sql, Server("redshift", (task.database, "public")), task.aws_conn_id)
    if hasattr(task, "use_legacy_sql") and hasattr(task, "gcp_conn_id"):
        project = Server("bigquery", (getattr(task, "project_id", None), None))
        target = getattr(task, "destination_dataset_table", None)
        destination = tuple(re.split("[:.]", target)) if target else None
        return Script(sql, project, task.gcp_conn_id, destination, legacy=bool(task.use_legacy_sql))
    if not (conn_id := _conn_id(task)):
        return None
    given = {"database": getattr(task, "database", None), **(getattr(task, "hook_params", None) or {})}
    server = server_of(lookup(conn_id), given, task)
    return server and Script(sql, server, conn_id)


def _conn_id(task: Any) -> str | None:
    """The connection that gets the SQL. With several, it could be a source's as well as a target's."""
    own = {name: value for name, value in vars(task).items() if name.endswith("conn_id") and value}
    is_plain = getattr(task, "sql", None) is not None
    found = (getattr(task, "conn_id", None) or own.get("sql_conn_id")) if is_plain else None
    # A cloud's connection often is not defined at all, and is no database.
    if not found and len(own) == 1 and own.keys().isdisjoint(["aws_conn_id", "gcp_conn_id"]):
        [found] = own.values()
    return found if isinstance(found, str) else None


def _bigquery(task: Any) -> Script | None:
    if not (job := task.configuration.get("query")):
        return None
    default, target = job.get("defaultDataset") or {}, job.get("destinationTable")
    return Script(
        job["query"],
        Server("bigquery", (default.get("projectId") or task.project_id, default.get("datasetId"))),
        task.gcp_conn_id,
        target and (target.get("projectId") or "", target["datasetId"], target["tableId"]),
        # That is the API's default.
        legacy=str(job.get("useLegacySql", True)).lower() != "false",
    )


def server_of(connection: Any, given: dict[str, Any], task: Any = None) -> Server | None:
    """The server behind a connection, or None if it takes no SQL.

    What the operator has `given` to its hook overrides the connection, as do its own `catalog` and `schema`.
    """
    kind = connection.conn_type or ""
    platform = platforms.of_scheme(_CONNECTION_TYPES.get(kind, kind))
    if platform not in platforms.TABLES or platform == "mongodb":
        return None
    for name in ("catalog", "schema") if platform in _TAKE_OPERATORS_SCHEMA else ():
        if isinstance(own := getattr(task, name, None), str):
            given = {name: own, **{key: value for key, value in given.items() if value}}
    extra = {key.removeprefix(f"extra__{kind}__"): value for key, value in connection.extra_dejson.items()}
    extra |= {key: value for key, value in given.items() if value}
    host = f"{connection.host or ''}{f':{connection.port}' if connection.port else ''}".lower()
    if platform == "snowflake":
        host = str(extra.get("account", "")).lower()
    platform = "redshift" if platform == "postgres" and extra.get("redshift") else platform
    return Server(platform, _defaults(platform, connection, given, extra), host)


def _defaults(
    platform: str, connection: Any, given: dict[str, Any], extra: dict[str, Any]
) -> tuple[str | None, ...]:
    # Airflow's field `schema` holds the database, but for the servers that have catalogs.
    database = given.get("database") or given.get("schema") or connection.schema or extra.get("database")
    schema, rules = given.get("schema") or connection.schema, platforms.TABLES[platform]
    match platform:
        case "postgres" | "redshift":
            path = _SEARCH_PATH.search(str(extra.get("options", "")))
            first = path[1].strip("'\"") if path else "public"
            return database or extra.get("dbname"), None if "," in first else first
        case "snowflake":
            return extra.get("database"), schema
        case "presto" | "trino":
            return extra.get("catalog"), schema
        case "databricks":
            # There the field holds the scheme of the workspace's URL.
            return extra.get("catalog"), given.get("schema") or "default"
        case "oracle":
            # There it holds the service, unless that has a key of its own. A proxy's login is `proxy[user]`.
            user = (connection.login or "").rpartition("[")[2].rstrip("]")
            return (((extra.get("service_name") and schema) or user).upper() or None,)
        case "bigquery":
            return extra.get("project"), None
        case "sqlite":
            return ("main",)
        case "clickhouse" | "hive":
            return (database or "default",)
    return (database,) if rules.depth < 3 or rules.catalog else (database, rules.schema)


def dialect(settings: Settings, script: Script) -> str:
    """The platform whose SQL the script is written in."""
    own, override = script.server.platform, settings.connection_naming.get(script.conn_id or "")
    said = override.platform if override else None
    return said if said and said in platforms.TABLES and own in _PROTOCOLS else own
