"""A database that has each table which a task's SQL names, and says so in its information schema."""

import json
import os
import re
from collections.abc import Callable, Iterable
from functools import wraps
from types import SimpleNamespace
from typing import Any

from urnproof_driver import UNKNOWN
from urnproof_driver.airflow.offline import state

# How a database stores a name that is not quoted. The others keep it as it is written.
_FOLDS: dict[str, Callable[[str], str]] = {
    **dict.fromkeys(["awsathena", "databricks", "postgres", "presto", "redshift", "trino"], str.lower),
    **dict.fromkeys(["oracle", "snowflake"], str.upper),
}
_WITH_CATALOG = ("presto", "snowflake", "trino")
_TYPES = (*_WITH_CATALOG, "mssql", "mysql", "postgres", "redshift")
_ASKS_FOR_SCHEMA = re.compile(r"current_schema|schema_name\(\)", re.IGNORECASE)
_SEARCH_PATH = re.compile(r"""search_path\s*=\s*["']?(\w+)""")


def install() -> None:
    state.when_imported("airflow.providers.common.sql.hooks.sql", _answer_for_schema)
    state.when_imported("airflow.providers.openlineage.sqlparser", _answer_for_tables)


def make_up_connections(tasks: Iterable[Any]) -> None:
    """Define each missing connection whose type is certain, by Airflow's default id or by its operator.

    All else about it is unknown, so only a table whose name is written in full is compared.
    """
    for task in tasks:
        conn_id = getattr(task, "conn_id", None)
        if not isinstance(conn_id, str) or state.is_defined(conn_id):
            continue
        modules = [base.__module__ for base in type(task).__mro__]
        for kind in _TYPES:
            if conn_id == f"{kind}_default" or any(f".{kind}.operators." in module for module in modules):
                extra = (
                    dict.fromkeys(("account", "catalog", "database"), UNKNOWN)
                    if kind in _WITH_CATALOG
                    else {}
                )
                fields = {
                    "conn_type": kind,
                    "host": "127.0.0.77",
                    "port": 1,
                    "login": UNKNOWN,
                    "schema": UNKNOWN,
                }
                os.environ[f"AIRFLOW_CONN_{conn_id.upper()}"] = json.dumps(fields | {"extra": extra})


def _conn_id(hook: Any) -> object:
    return getattr(hook, getattr(hook, "conn_name_attr", ""), None)


def _is_stood_in(hook: Any) -> bool:
    return not state.is_rendering() and not state.is_reachable(_conn_id(hook))


def _answer_for_schema(module: Any) -> None:
    get_first = module.DbApiHook.get_first

    @wraps(get_first)
    def answer(hook: Any, sql: Any, *arguments: Any, **options: Any) -> Any:
        if not (_ASKS_FOR_SCHEMA.search(str(sql)) and _is_stood_in(hook)):
            return get_first(hook, sql, *arguments, **options)
        connection = hook.get_connection(_conn_id(hook))
        if connection.conn_type == "oracle":
            # The field `schema` is the session's schema only beside a service name.
            named = connection.extra_dejson.get("service_name") and connection.schema
            return (str(named or connection.login).upper(),)
        path = _SEARCH_PATH.search(
            str(getattr(hook, "options", None) or connection.extra_dejson.get("options"))
        )
        return (path[1] if path else "dbo" if "schema_name" in sql.lower() else "public",)

    module.DbApiHook.get_first = answer


def _answer_for_tables(module: Any) -> None:
    parser_class = module.SQLParser
    parse, look_up = parser_class.parse, parser_class.parse_table_schemas

    @wraps(parse)
    def remember(parser: Any, sql: Any) -> Any:
        parser.urnproof_sql = sql if isinstance(sql, str) else "\n;\n".join(sql)
        return parse(parser, sql)

    @wraps(look_up)
    def answer(parser: Any, hook: Any, inputs: Any, outputs: Any, database_info: Any, **more: Any) -> Any:
        if not _is_stood_in(hook):
            return look_up(parser, hook, inputs, outputs, database_info, **more)
        sides = [
            _rows(parser, hook, side, database_info, more.get("database"))
            for side in (inputs, outputs)
            if side
        ]
        server = SimpleNamespace(get_conn=lambda: _Connection(sides, database_info.scheme))
        found = look_up(parser, server, inputs, outputs, database_info, **more)
        for dataset in (*found[0], *found[1]):
            # The one column of its row is made up.
            dataset.facets.pop("schema", None)
        return found

    parser_class.parse, parser_class.parse_table_schemas = remember, answer


def _rows(
    parser: Any, hook: Any, tables: Iterable[Any], server: Any, database: str | None
) -> list[tuple[Any, ...]]:
    """A row of the information schema for each table that is still there when the SQL has run."""
    sql = parser.urnproof_sql
    gone = {name[-1].lower() for name in state.script(sql, server.scheme)["gone"]}

    def stored(name: str) -> str:
        return name if f'"{name}"' in sql else _FOLDS.get(server.scheme, str)(name)

    rows = []
    for table in tables:
        schema = table.schema or parser.default_schema or hook.get_connection(_conn_id(hook)).schema
        catalog = table.database or database or server.database
        row = (
            schema and stored(schema),
            stored(table.name),
            "column",
            1,
            "type",
            catalog and stored(catalog),
        )
        rows += [row[: len(server.information_schema_columns)]] * (table.name.lower() not in gone)
    return rows


class _Connection:
    """A connection and its cursor. The provider asks for the inputs and then for the outputs."""

    def __init__(self, sides: list[list[tuple[Any, ...]]], scheme: str) -> None:
        self._sides, self._rows = iter(sides), list[tuple[Any, ...]]()
        self._compared: Callable[[str], str] = str.lower if scheme == "mssql" else str

    def cursor(self) -> "_Connection":
        return self

    def execute(self, query: str) -> None:
        # As on a server, a table is not found under another letter case.
        self._rows = [
            row for row in next(self._sides) if self._compared(f"'{row[1]}'") in self._compared(query)
        ]

    def fetchall(self) -> list[tuple[Any, ...]]:
        return self._rows

    def close(self) -> None:
        pass


def _sql(task: Any, context: Any) -> None:
    if sql := getattr(task, "sql", None):
        hook = task.get_db_hook()
        if _is_stood_in(hook):
            kind = hook.get_connection(_conn_id(hook)).conn_type
            state.doubt_script(task, state.script(sql, "bigquery" if hasattr(hook, "gcp_conn_id") else kind))


OPERATORS = {"BaseSQLOperator": _sql}
