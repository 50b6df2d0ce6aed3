"""What a database would know of a script, told from its text alone.

The stand-ins in a cell ask for this. It is answered here, so that both sides get the same answer, from a
parser that is not the one of the plugin under test.
"""

import logging
from functools import lru_cache

import msgspec
import sqlglot
from sqlglot import exp

from urnproof.checks.coverage import UNKNOWN

# A table's database, schema and name. A part that is not written is empty.
Name = tuple[str, str, str]

_DIALECTS = {"awsathena": "athena", "mariadb": "mysql", "mssql": "tsql", "postgresql": "postgres"}
_WRITES = (exp.Insert, exp.Update, exp.Delete, exp.Merge, exp.Create, exp.TruncateTable, exp.Alter)
_CONDITIONS = (exp.Where, exp.Having, exp.Qualify, exp.Join, exp.And, exp.Or, exp.Not)
# Statements that sqlglot keeps as text, and that name no table.
_HARMLESS = {"BEGIN", "COMMIT", "DECLARE", "END", "ROLLBACK", "SET", "SHOW"}

# It would warn of each statement that it keeps as text.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


class Statement(msgspec.Struct):
    """`columns` are all that it mentions, and `filled` those of its result or its target, where it tells."""

    sql: str
    reads: list[Name]
    target: Name | None
    returns_rows: bool
    columns: list[str]
    filled: list[str]


class Script(msgspec.Struct):
    """`gone` are the tables that no longer exist once it has run.

    `unread` says why its tables may not be all. `starred` and `by_position` are set if it fills a table with
    `SELECT *`, or with no list of columns. `unplaced` is set if it fills one from a join, with a column
    that names no table. `hidden` is set if an unknown value stands for more than a value.
    """

    statements: list[Statement] = []
    gone: list[Name] = []
    unread: str = ""
    starred: bool = False
    by_position: bool = False
    unplaced: bool = False
    hidden: bool = False


@lru_cache(maxsize=4096)
def read(sql: str, dialect: str, stores_result: bool = False) -> Script:
    """With `stores_result`, the rows of a bare query go into a table."""
    dialect = _DIALECTS.get(dialect, dialect)
    try:
        trees = sqlglot.parse(sql, dialect if sqlglot.Dialect.get(dialect) else None)
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        return Script(unread=str(error).partition("\n")[0], hidden=UNKNOWN in sql.lower())
    script = Script()
    for tree in trees:
        if tree and not isinstance(tree, exp.Semicolon):
            _add(script, tree, dialect, stores_result=stores_result)
    return script


def _add(script: Script, tree: exp.Expr, dialect: str, *, stores_result: bool) -> None:
    script.hidden |= _hides_more_than_a_value(tree)
    if isinstance(tree, exp.Command):
        if (word := tree.name.upper()) not in _HARMLESS:
            script.unread = script.unread or f"it has a {word} statement"
        return
    written = _target(tree)
    target = _name(written) if written else None
    script.gone = [name for name in script.gone if name != target or not isinstance(tree, exp.Create)]
    if isinstance(tree, exp.Drop):
        script.gone += map(_name, tree.find_all(exp.Table))
        return
    if target and isinstance(tree, exp.Create) and tree.find(exp.TemporaryProperty):
        script.gone.append(target)
    is_query = isinstance(tree, exp.Query)
    query = tree if is_query else tree.expression if isinstance(tree, exp.Insert | exp.Create) else None
    listed = tree.this.expressions if isinstance(tree.this, exp.Schema) else []
    filled = [column.name for column in listed]
    if isinstance(query, exp.Query) and (target or stores_result):
        by_position = isinstance(tree, exp.Insert) and not listed
        script.by_position |= by_position
        script.starred |= query.is_star or any(_is_unknown(column) for column in query.selects)
        script.unplaced |= any(map(_has_unplaced_column, query.find_all(exp.Select)))
        filled = filled or ([] if by_position else query.named_selects)
    own = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    reads = [
        _name(table)
        for table in tree.find_all(exp.Table)
        if table is not written and table.name and (table.db or table.name.lower() not in own)
    ]
    columns = sorted({column.name for column in tree.find_all(exp.Column) if not column.is_star})
    text = tree.sql(dialect if sqlglot.Dialect.get(dialect) else None, comments=False)
    script.statements.append(Statement(text, list(dict.fromkeys(reads)), target, is_query, columns, filled))


def _has_unplaced_column(select: exp.Select) -> bool:
    columns = (column for value in select.selects for column in value.find_all(exp.Column))
    return bool(select.args.get("joins")) and any(not column.table for column in columns)


def _target(tree: exp.Expr) -> exp.Table | None:
    if isinstance(tree, exp.Create) and tree.kind not in ("TABLE", "VIEW"):
        return None
    if isinstance(tree, _WRITES):
        return (tree.this if isinstance(tree.this, exp.Expr) else tree).find(exp.Table)
    return None


def _name(table: exp.Table) -> Name:
    return table.catalog, table.db, table.name


def _is_unknown(node: exp.Expr) -> bool:
    return isinstance(node, exp.Column) and UNKNOWN in node.name.lower()


def _hides_more_than_a_value(tree: exp.Expr) -> bool:
    """Whether an unknown stands where the real text could name a table: as a statement, a condition or an
    alias.
    """
    if isinstance(tree, exp.Command):
        return UNKNOWN in tree.sql().lower()
    aliases = (alias.name.lower() for alias in tree.find_all(exp.TableAlias))
    return UNKNOWN in aliases or any(
        _is_unknown(column) and (column.parent is None or isinstance(column.parent, _CONDITIONS))
        for column in tree.find_all(exp.Column)
    )
