"""A database connection on which every statement succeeds, for warehouses that cannot run here.

Only the connection is replaced. The operator, the hook and their lineage methods are the provider's own.
"""

from collections.abc import Sequence
from typing import Any

from urnproof_case import count


class _Cursor:
    description = None
    rowcount = 0
    sfqid = "00000000-0000-4000-8000-000000000001"

    def __init__(self, tables: Sequence[str]) -> None:
        self._tables = tables
        self._rows: list[tuple[Any, ...]] = []

    def execute(self, sql: str, *_: Any, **__: Any) -> None:
        count("warehouse queries")
        if "query_history" in sql.lower():
            count("queries on the history")
        self._rows = []
        for *database, schema, table in (name.split(".") for name in self._tables):
            if "information_schema.columns" in sql.lower() and f"'{table.lower()}'" in sql.lower():
                self._rows += [
                    (schema, table, "id", 1, "int", *database),
                    (schema, table, "amount", 2, "int", *database),
                ]

    def fetchall(self) -> list[tuple[Any, ...]]:
        return self._rows

    def close(self) -> None:
        pass

    def __enter__(self) -> "_Cursor":
        return self

    def __exit__(self, *_: object) -> None:
        pass


class _Connection(_Cursor):
    autocommit_mode = True

    def cursor(self, *_: Any, **__: Any) -> _Cursor:
        return _Cursor(self._tables)

    def autocommit(self, on: bool) -> None:
        pass

    def get_autocommit(self) -> bool:
        return True

    def commit(self) -> None:
        pass


def replace_connection(hook: type, *tables: str) -> None:
    """Make the hook connect to a fake warehouse with these tables, each of which has the columns `id` and
    `amount`.

    A table is `[database.]schema.table`, spelled as the warehouse would.
    """
    setattr(hook, "get_conn", lambda self: _Connection(tables))  # noqa: B010
