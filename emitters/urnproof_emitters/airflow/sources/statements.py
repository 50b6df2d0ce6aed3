"""Finds an operator's SQL and the tables in it, without asking a database."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from urnproof_emitters import naming
from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.settings import Override

_CONNECTION_TYPES = {"gcpbigquery": "bigquery", "hiveserver2": "hive", "hive_cli": "hive"}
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


def may_have_sql(task: Any) -> bool:
    # BigQuery's `sql` is a property, which raises if the job is malformed.
    return versions.is_a(task, "AthenaOperator", "BigQueryInsertJobOperator") or hasattr(task, "sql")


def script_of(task: Any, lookup: Callable[[str], Any]) -> Script | None:
    if versions.is_a(task, "AthenaOperator"):
        context = getattr(task, "query_execution_context", None) or {}
        return Script(
            task.query, Server("athena", (task.database or context.get("Database"),)), task.aws_conn_id
        )
    if versions.is_a(task, "BigQueryInsertJobOperator"):
        return _bigquery(task)
    sql, conn_id = getattr(task, "sql", None), getattr(task, "conn_id", None)
    if not (sql and isinstance(sql, str | list | tuple)):
        return None
    if versions.is_a(task, "RedshiftDataOperator"):
        return Script(sql, Server("redshift", (task.database, "public")), task.aws_conn_id)
    if not isinstance(conn_id, str):
        return None
    given = {"database": getattr(task, "database", None), **(getattr(task, "hook_params", None) or {})}
    server = server_of(lookup(conn_id), given)
    return server and Script(sql, server, conn_id)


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


def server_of(connection: Any, given: dict[str, Any]) -> Server | None:
    """The server behind a connection, or None if it is not a database.

    What the operator has `given` overrides the connection.
    """
    kind = connection.conn_type or ""
    platform = naming.platform_of(_CONNECTION_TYPES.get(kind, kind))
    if platform not in naming.DEPTHS:
        return None
    extra = {key.removeprefix(f"extra__{kind}__"): value for key, value in connection.extra_dejson.items()}
    extra |= {key: value for key, value in given.items() if value}
    host = f"{connection.host or ''}{f':{connection.port}' if connection.port else ''}".lower()
    # Airflow's field `schema` holds the database, but for the servers that have catalogs.
    database = given.get("database") or given.get("schema") or connection.schema or extra.get("database")
    schema = given.get("schema") or connection.schema
    defaults: tuple[str | None, ...]
    if platform in ("postgres", "redshift"):
        path = _SEARCH_PATH.search(str(extra.get("options", "")))
        first = path[1].strip("'\"") if path else "public"
        platform = "redshift" if extra.get("redshift") else platform
        defaults = (database or extra.get("dbname"), None if "," in first else first)
    elif platform == "snowflake":
        host, defaults = str(extra.get("account", "")).lower(), (extra.get("database"), schema)
    elif platform in ("databricks", "presto", "trino"):
        defaults = (extra.get("catalog"), schema)
    elif platform == "bigquery":
        defaults = (extra.get("project"), None)
    elif platform == "mssql":
        defaults = (database, "dbo")
    elif platform == "sqlite":
        defaults = ("main",)
    else:
        defaults = (database,) if naming.DEPTHS[platform] == 2 else (None, None)
    return Server(platform, defaults, host)


class Table(NamedTuple):
    """A table in the SQL. `qualified` is its full name, or None if a default that it needs is unknown."""

    written: tuple[str, ...]
    qualified: list[str] | None


def tables(script: Script, override: Override) -> tuple[list[Table], list[Table], str | None]:
    """The tables that the script reads, those that it writes, and why they may not be all."""
    from urnproof_emitters import sql

    platform, defaults = script.server.platform, script.server.defaults
    if len(defaults) == 1:
        defaults = (override.database or override.schema or defaults[0],)
    else:
        defaults = (override.database or defaults[0], override.schema or defaults[1])
    parsed = sql.Parsed((), "it is legacy SQL") if script.legacy else sql.parse(script.sql, platform)
    written = [*parsed.writes, *filter(None, [script.destination])]
    reads, writes = (
        [Table(table, naming.qualified(platform, table, defaults)) for table in side]
        for side in (parsed.reads, written)
    )
    return reads, writes, parsed.incomplete
