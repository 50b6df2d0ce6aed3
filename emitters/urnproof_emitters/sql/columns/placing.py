"""Prepares a query so that sqlglot is never left to guess where a column is.

Its releases differ in what they do with a column whose table they cannot tell: some choose, and some raise.
So each such column is given its table here, if only one can have it, and is taken out otherwise.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

# In these a select list may use its own earlier aliases.
LATERAL_ALIASES = frozenset(["clickhouse", "databricks", "duckdb", "redshift", "snowflake", "teradata"])

_NO_COLUMNS = frozenset(
    """current_role current_schema current_user session_user sysdate systimestamp rownum rowid
    _partitiondate _partitiontime _table_suffix""".split()  # noqa: SIM905
)
# They choose and sort rows, and put no value into them.
_FILTERS = ("where", "prewhere", "group", "having", "qualify", "order", "distinct")


class _Columns(NamedTuple):
    """The columns that a source is known to have. If it `is_open`, it may have any others."""

    names: frozenset[str]
    is_open: bool


class Placer:
    def __init__(
        self, dialect: str, schemas: Mapping[str, Sequence[str]], variables: Collection[str]
    ) -> None:
        self._dialect, self._schemas = dialect, schemas
        self._no_columns = _NO_COLUMNS.union(variables)
        self._of_query: dict[int, _Columns] = {}

    def prepare(self, query: Any) -> None:
        for lateral in list(query.find_all(exp.Lateral, exp.Unnest)):
            _simplify(lateral)
        for call in query.find_all(exp.Anonymous):
            if self._dialect == "clickhouse" and call.name.lower().startswith(("dict", "joinget")):
                call.set("expressions", call.expressions[1:])
        for number, inner in enumerate(list(query.find_all(exp.Subquery))):
            if (
                isinstance(inner.parent, exp.From | exp.Join)
                and isinstance(inner.this, exp.Query)
                and not inner.alias
            ):
                inner.set("alias", exp.TableAlias(this=exp.to_identifier(f"query {number}", quoted=True)))
        for scope in traverse_scope(query):
            if isinstance(scope.expression, exp.Select):
                self._prepare_select(scope)

    def _prepare_select(self, scope: Any) -> None:
        select = scope.expression
        sources = {name: self._columns(source) for name, (_, source) in scope.selected_sources.items()}
        # A name that the query qualifies elsewhere is in that table, or else the query would be ambiguous.
        for column in _own_columns(select):
            if known := sources.get(column.table):
                sources[column.table] = known._replace(names=known.names | {column.name})
        for key in _FILTERS:
            select.set(key, None)
        is_open, shared = any(found.is_open for found in sources.values()), set[str]()
        for join in select.args.get("joins") or ():
            shared.update(column.name for column in join.args.get("using") or ())
            if join.args.get("on") or is_open:
                join.set("using", None)
                join.set("method", None)
                join.set("on", exp.true())
        if len(sources) == 2:
            sources = {name: found._replace(names=found.names | shared) for name, found in sources.items()}
        if scope.pivots:
            return
        aliases = {value.alias: value for value in reversed(select.selects) if value.alias}
        for column in _own_columns(select):
            if not (column.is_star or _is_qualified(column, scope)):
                self._place(column, sources, aliases, shared)

    def _place(
        self,
        column: Any,
        sources: Mapping[str, _Columns],
        aliases: Mapping[str, Any],
        shared: Collection[str],
    ) -> None:
        # In `address.city`, the first part is the column.
        first = column.parts[0]
        inside = column.find_ancestor(exp.Lateral, exp.Unnest, exp.Select)
        others = {name: found for name, found in sources.items() if name != _alias_of(inside)}
        owners = [name for name, found in others.items() if first.name in found.names]
        possible = [name for name, found in others.items() if found.is_open]
        if not owners and self._may_be_alias(column, aliases.get(first.name)):
            if not possible:
                return
            possible = []
        if len(owners) > 1 and first.name in shared:
            # The column of a USING is that of both tables.
            _replace(
                column, exp.Tuple(expressions=[exp.column(first.name, name, quoted=True) for name in owners])
            )
        elif len(fitting := owners or possible) == 1 and first.name not in self._no_columns:
            column.set("this", first.copy())
            qualify(column, fitting[0])
        else:
            _replace(column, exp.Null())

    def _may_be_alias(self, column: Any, alias: Any) -> bool:
        if self._dialect not in LATERAL_ALIASES or not alias:
            return False
        # With `trim(a) AS a`, both readings lead to the column `a`.
        return all(inner.name != column.parts[0].name for inner in alias.find_all(exp.Column))

    def _columns(self, source: Any) -> _Columns:
        node = source.expression if isinstance(source, Scope) else source
        if isinstance(source, Scope) and isinstance(node, exp.Query):
            return self._query_columns(source)
        if isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier):
            names = self._schemas.get(node.name)
            return _Columns(frozenset(map(str.lower, names or ())), not names)
        # A function that makes rows. On BigQuery the fields of an unnested struct need no qualifier.
        names = [*node.alias_column_names, *getattr(node, "named_selects", ())] or [node.alias]
        return _Columns(frozenset(map(str.lower, names)), self._dialect == "bigquery")

    def _query_columns(self, scope: Any) -> _Columns:
        query = scope.expression
        if id(query) not in self._of_query:
            # A recursive query reads itself.
            self._of_query[id(query)] = found = _Columns(
                frozenset(scope.outer_columns or query.named_selects), False
            )
            if query.is_star:
                below = [source for _, source in scope.selected_sources.values()]
                inner = [*map(self._columns, below)]
                is_open = not inner or any(columns.is_open for columns in inner)
                self._of_query[id(query)] = _Columns(found.names.union(*(c.names for c in inner)), is_open)
        return self._of_query[id(query)]


def qualify(column: Any, table: str) -> None:
    column.set("table", exp.to_identifier(table, quoted=True))
    column.set("db", None)
    column.set("catalog", None)


def _replace(column: Any, value: Any) -> None:
    is_selected = isinstance(column.parent, exp.Select)
    column.replace(exp.alias_(value, column.name, quoted=True) if is_selected else value)


def _alias_of(node: Any) -> str | None:
    return None if isinstance(node, exp.Select) else str(node.alias)


def _own_columns(select: Any) -> list[Any]:
    own = select.walk(prune=lambda node: node is not select and isinstance(node, exp.Select | exp.Star))
    return [node for node in own if isinstance(node, exp.Column)]


def _is_qualified(column: Any, scope: Any) -> bool:
    while scope and column.table and column.table not in scope.sources:
        scope = scope.parent
    return bool(scope and column.table)


def _simplify(source: Any) -> None:
    """sqlglot gives each column of a LATERAL or an UNNEST all the columns in it. Keep them apart."""
    select, names = source.parent_select, source.alias_column_names
    inner = source.this.unnest() if isinstance(source.this, exp.Subquery) else source.this
    if isinstance(inner, exp.Query):
        source.replace(
            exp.Subquery(this=inner, alias=source.args.get("alias") or source.this.args.get("alias"))
        )
        return
    is_zipped = isinstance(source, exp.Unnest) and len(source.expressions) > 1
    rows = inner.expressions if isinstance(inner, exp.Values) else [source] * is_zipped
    if not (rows and select):
        return
    alias = source.alias or inner.alias
    for place, name in enumerate(names or inner.alias_column_names if inner else names):
        values = [row.expressions[place] for row in rows if place < len(row.expressions)]
        for column in _own_columns(select):
            if column.name == name and column.table in ("", alias) and not column.find_ancestor(type(source)):
                _replace(column, exp.Tuple(expressions=[value.copy() for value in values]))
    for row in rows:
        row.set("expressions", [exp.Null() for _ in row.expressions])
