"""Rewrites each way in which a statement fills a table as one plain query, which sqlglot can trace."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import sqlglot
from sqlglot import exp


class Fill(NamedTuple):
    """A query and the table that gets its rows. With no `table`, the statement is only that query.

    `columns` are those that the statement lists. Without them, the query's own names count if `by_name`, and
    else the order of the table's columns, less those in `fixed`.
    """

    table: Any
    query: Any
    columns: Sequence[Any] = ()
    by_name: bool = False
    fixed: frozenset[str] = frozenset()


def clause(node: Any, name: str) -> Any:
    # From release 28 on, sqlglot ends these keys with an underscore.
    return node.args.get(name) or node.args.get(f"{name}_")


class Fills:
    def __init__(self, tree: Any, dialect: str) -> None:
        self._tree, self._dialect = tree, dialect

    def __iter__(self) -> Iterator[Fill]:
        tree = self._tree
        if isinstance(tree, exp.Insert):
            yield from self._insert(tree)
        elif isinstance(tree, exp.Create):
            yield from self._create(tree)
        elif isinstance(tree, exp.Update):
            yield from self._update(tree)
        elif isinstance(tree, exp.Merge):
            yield from self._merge(tree)
        elif isinstance(tree, exp.MultitableInserts):
            yield from self._inserts(tree)
        elif isinstance(tree, exp.Query):
            into = tree.find(exp.Into)
            yield Fill(into and into.pop().this, tree, by_name=True)

    def _sql(self, node: Any) -> str:
        return str(node.sql(self._dialect, comments=False)) if node else ""

    def _select(self, values: Iterable[Any], sources: Iterable[Any]) -> Any:
        """A query for these values, under the statement's own CTEs."""
        listed = ", ".join(self._sql(value.transform(_without_default)) for value in values)
        tables = ", ".join(map(self._sql, sources))
        ctes = self._sql(clause(self._tree, "with"))
        return sqlglot.parse_one(f"{ctes} SELECT {listed} {'FROM' if tables else ''} {tables}", self._dialect)

    def _insert(self, tree: Any) -> Iterator[Fill]:
        table, columns = _table_and_columns(tree.this)
        query = tree.expression or tree.args.get("source")
        if isinstance(query, exp.Values):
            for row in query.expressions:
                if row.find(exp.Select):
                    yield Fill(table, self._select(row.expressions, ()), columns)
            return
        if isinstance(query, exp.Table):
            query = exp.select("*").from_(query)
        if not isinstance(query, exp.Query):
            return
        if ctes := clause(tree, "with"):
            query = exp.select("*").from_(query.subquery("rows")) if clause(query, "with") else query.unnest()
            query.set(ctes.arg_key, ctes.copy())
        partition = table.args.get("partition") or tree.args.get("partition")
        keys = partition.expressions if isinstance(partition, exp.Partition) else []
        fixed = frozenset(key.this.name.lower() for key in keys if isinstance(key, exp.EQ))
        if columns:
            columns = [*columns, *(key.this for key in keys if isinstance(key, exp.Column))]
        yield Fill(table, query, columns, bool(tree.args.get("by_name")), fixed)

    def _create(self, tree: Any) -> Iterator[Fill]:
        table, columns = _table_and_columns(tree.this)
        query = tree.expression or (tree.args.get("clone") and tree.args["clone"].this)
        if to := tree.find(exp.ToTableProperty):
            table = _table_and_columns(to.this)[0]
        if isinstance(query, exp.Table):
            query = exp.select("*").from_(query)
        if isinstance(query, exp.Query):
            # There the list adds columns, or describes them by name.
            by_name = not columns or (self._dialect in ("mysql", "clickhouse") and tree.kind == "TABLE")
            yield Fill(table, query, () if by_name else columns, by_name)

    def _update(self, tree: Any) -> Iterator[Fill]:
        joined = clause(tree, "from")
        sources = [tree.this, *([joined.this] if joined else [])]
        tables = {
            table.alias_or_name.lower(): table
            for source in sources
            for table in (source, *(join.this for join in source.args.get("joins") or ()))
        }
        target = tables[tree.this.alias_or_name.lower()]
        if target is not tree.this:
            # It only repeats a name from the FROM clause.
            sources.pop(0)
        for column, value in _assignments(tree.expressions):
            owner = tables.get(column.table.lower(), target) if self._dialect == "mysql" else target
            yield Fill(owner, self._select([value], sources), [column.this])

    def _merge(self, tree: Any) -> Iterator[Fill]:
        target, source = tree.this.find(exp.Table), tree.args["using"]
        for when in tree.find_all(exp.When):
            action = when.args["then"]
            if isinstance(action, exp.Insert):
                if isinstance(action.expression, exp.Tuple):
                    listed = action.this.expressions if isinstance(action.this, exp.Tuple) else []
                    values = self._select(action.expression.expressions, [source])
                    yield Fill(target, values, [column.this for column in listed])
                else:
                    # BigQuery's `INSERT ROW` goes by position, and `INSERT *` by name.
                    rows = self._select([exp.Star()], [source])
                    yield Fill(target, rows, by_name=self._dialect != "bigquery")
            elif isinstance(action, exp.Update) and action.sql().endswith("*"):
                yield Fill(target, self._select([exp.Star()], [source]), by_name=True)
            elif isinstance(action, exp.Update) and (pairs := list(_assignments(action.expressions))):
                values = self._select([value for _, value in pairs], [tree.this, source])
                yield Fill(target, values, [column.this for column, _ in pairs])

    def _inserts(self, tree: Any) -> Iterator[Fill]:
        source = tree.args["source"]
        rows = source.subquery("rows") if isinstance(source, exp.Select) else source
        for insert in (conditional.this for conditional in tree.expressions):
            table, columns = _table_and_columns(insert.this)
            has_values = isinstance(insert.expression, exp.Values)
            values = insert.expression.expressions[0].expressions if has_values else [exp.Star()]
            yield Fill(table, self._select(values, [rows]), columns)


def defined_columns(tree: Any) -> list[Any]:
    """The columns that a CREATE lists."""
    return _table_and_columns(tree.this)[1] if isinstance(tree, exp.Create) else []


def _table_and_columns(target: Any) -> tuple[Any, list[Any]]:
    if isinstance(target, exp.Schema):
        named = (exp.Identifier, exp.Column, exp.ColumnDef)
        listed = [column for column in target.expressions if isinstance(column, named)]
        return target.this, [column.find(exp.Identifier) for column in listed]
    # Postgres's `INSERT INTO t AS alias (a, b)`
    alias = target.args.get("alias")
    return target, list(alias.columns) if isinstance(alias, exp.TableAlias) else []


def _assignments(expressions: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    for assignment in expressions:
        if not isinstance(assignment, exp.EQ):
            continue
        left, right = assignment.this, assignment.expression
        if isinstance(left, exp.Column):
            yield left, right
        elif isinstance(left, exp.Tuple) and isinstance(right, exp.Tuple):
            yield from zip(left.expressions, right.expressions, strict=False)
        elif isinstance(left, exp.Tuple) and isinstance(right.unnest(), exp.Select):
            row = right.unnest()
            for column, value in () if row.is_star else zip(left.expressions, row.selects, strict=False):
                yield column, row.select(value.copy(), append=False).subquery()


def _without_default(node: Any) -> Any:
    is_default = isinstance(node, exp.Column | exp.Var) and node.sql().upper() == "DEFAULT"
    return exp.Null() if is_default else node
