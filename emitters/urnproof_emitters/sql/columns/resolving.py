"""Asks sqlglot which columns each result of a query comes from, and keeps it from guessing."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlglot import exp
from sqlglot.lineage import lineage
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, build_scope, traverse_scope
from sqlglot.schema import MappingSchema

from urnproof_emitters.sql.columns import placing

# Stands for all the columns behind a `*` that cannot be expanded.
REST = "urnproof_rest"


class Result(NamedTuple):
    """A column of a query. `name` is in lower case, and empty if the query gives it none.

    A source is the label of a table and one of its columns.
    """

    name: str
    sources: set[tuple[str, str]]


class Resolver(NamedTuple):
    """`label` gives a table's key in `schemas`, or None for one that is not to be traced."""

    dialect: str
    label: Callable[[Any], str | None]
    schemas: Mapping[str, Sequence[str]]
    variables: Collection[str]

    def results(self, query: Any) -> list[Result]:
        """The columns of the query in order. Those of a `*` that cannot be expanded are one, named REST."""
        query = query.unnest().copy()
        for identifier in query.find_all(exp.Identifier):
            identifier.set("this", identifier.name.lower())
            identifier.set("quoted", True)
        labels = self._relabel(query)
        known = {label: self.schemas[label] for label in labels if label in self.schemas}
        selects = query.find_all(exp.Select)
        named = {_key(column) for select in selects for column in select.selects if _has_name(column)}
        placing.Placer(self.dialect, known, self.variables).prepare(query)
        # With no table in it, older releases of sqlglot choose one for a column.
        tables = {**known, "no table": ["none"]}
        schema = MappingSchema(
            {label: {name.lower(): "unknown" for name in names} for label, names in tables.items()},
            dialect=self.dialect,
            normalize=False,
        )
        query = qualify(
            query,
            dialect=self.dialect,
            schema=schema,
            expand_alias_refs=self.dialect in placing.LATERAL_ALIASES,
            allow_partial_qualification=True,
            validate_qualify_columns=False,
        )
        query = _aligned(query)
        names = [
            REST if column.is_star else _key(column) if _key(column) in named or _is_copy(column) else ""
            for column in query.selects
        ]
        for place, column in enumerate(query.selects):
            source = _behind_star(column.parent, column) if column.is_star else column.unalias()
            column.replace(exp.alias_(source or exp.Null(), f"result {place}", quoted=True))
        _spell_out_stars(query)
        scope, outer = build_scope(query), _unique_aliases(query)
        options = {"schema": schema, "dialect": self.dialect, "scope": scope, "trim_selects": False}
        nodes = (
            lineage(exp.column(f"result {place}", quoted=True), query, copy=False, **options)  # type: ignore[call-overload]
            for place in range(len(names))
        )
        return [
            Result(name, set(_leaves(node, labels, outer))) for name, node in zip(names, nodes, strict=True)
        ]

    def _relabel(self, query: Any) -> set[str]:
        """Name each table by its label, so that neither defaults nor letter case matter to sqlglot."""
        labels = set()
        for scope in traverse_scope(query):
            tables = [table for table in scope.tables if table.db or table.name not in scope.cte_sources]
            unaliased = [table.name for table in tables if not table.alias]
            for table in tables:
                if not (label := self.label(table)):
                    continue
                labels.add(label)
                alias = label if unaliased.count(table.name) > 1 else table.name or label
                # Beside an alias, `shop.orders.id` is the table's column only if it spells the table in full.
                schemas = (table.db,) if table.alias or table.db else None
                for column in scope.expression.find_all(exp.Column):
                    if column.table == table.name and column.db and column.db in (schemas or [column.db]):
                        placing.qualify(column, table.alias or alias)
                if not table.alias:
                    table.set("alias", exp.TableAlias(this=exp.to_identifier(alias, quoted=True)))
                table.set("this", exp.to_identifier(label, quoted=True))
                table.set("db", None)
                table.set("catalog", None)
        return labels


def _key(column: Any) -> str:
    return str(column.alias_or_name).lower()


def _has_name(column: Any) -> bool:
    return isinstance(column, exp.Alias | exp.Column | exp.Dot) or (
        isinstance(column, exp.Cast) and isinstance(column.this, exp.Column)
    )


def _is_copy(column: Any) -> bool:
    """Whether it is a column as it is, such as one that a `*` was expanded to."""
    return not _key(column).startswith("_col_") and isinstance(column.unalias(), exp.Column | exp.Coalesce)


def _aligned(query: Any) -> Any:
    """Bring the branches of each set operation into one order, or else keep only the first."""
    for operation in reversed(list(query.find_all(exp.SetOperation))):
        left, right = operation.this.unnest(), operation.expression.unnest()
        if left.is_star or right.is_star:
            for key in ("with", "with_"):
                if operation.args.get(key):
                    left.set(key, operation.args[key])
            query = left.pop() if operation is query else query
            if operation.parent:
                operation.replace(left)
        elif operation.args.get("by_name"):
            names = list(dict.fromkeys([*left.named_selects, *right.named_selects]))
            for branch in (left, right):
                _reorder(
                    branch, [branch.named_selects.index(n) if n in branch.named_selects else n for n in names]
                )
            operation.set("by_name", None)
    return query


def _reorder(branch: Any, places: Sequence[int | str]) -> None:
    """A text among the `places` is the name of a column that the branch lacks."""
    if isinstance(branch, exp.SetOperation):
        for side in (branch.this, branch.expression):
            _reorder(side.unnest(), places)
        return
    selected = [
        branch.selects[p] if isinstance(p, int) else exp.alias_(exp.Null(), p, quoted=True) for p in places
    ]
    branch.set("expressions", selected)


def _behind_star(select: Any, star: Any, name: str = REST) -> Any:
    """The column `name` of the one source that this star can take it from, if there is just one."""
    modifiers = (star.this if isinstance(star, exp.Column) else star).args
    if modifiers.get("replace") or modifiers.get("rename") or isinstance(star, exp.Dot):
        return None
    if isinstance(star, exp.Column):
        return exp.column(name, star.table, quoted=True)
    sources = [clause.this for clause in select.iter_expressions() if isinstance(clause, exp.From | exp.Join)]
    is_plain = len(sources) == 1 and not (sources[0].args.get("pivots") or select.args.get("laterals"))
    return exp.column(name, sources[0].alias_or_name, quoted=True) if is_plain else None


def _spell_out_stars(query: Any) -> None:
    """Add to each inner `SELECT *` the columns that outer queries take from it."""
    for scope in reversed(traverse_scope(query)):
        for column in list(scope.expression.find_all(exp.Column)):
            inner = scope.sources.get(column.table)
            if column.parent_select is not scope.expression or column.is_star or not isinstance(inner, Scope):
                continue
            select = inner.expression
            if not isinstance(select, exp.Select) or column.name in select.named_selects:
                continue
            stars = [value for value in select.selects if value.is_star]
            if len(stars) == 1 and (source := _behind_star(select, stars[0], column.name)):
                select.append("expressions", exp.alias_(source, column.name, quoted=True))


def _unique_aliases(query: Any) -> dict[str, str]:
    """The label behind each alias that stands for one table in the whole query."""
    uses = Counter(alias.name for alias in query.find_all(exp.TableAlias))
    return {table.alias: table.name for table in query.find_all(exp.Table) if uses[table.alias] == 1}


def _leaves(root: Any, labels: Collection[str], outer: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    waiting, seen = [root], set()
    while waiting:
        node = waiting.pop()
        # For a column that it cannot find, sqlglot offers all those of the query.
        is_guess = isinstance(node.expression, exp.Star | exp.Select)
        if id(node) in seen or is_guess:
            continue
        seen.add(id(node))
        waiting += node.downstream
        if isinstance(node.expression, exp.Table | exp.Placeholder):
            column: Any = exp.to_column(node.name)
            # sqlglot does not look for a correlated column in the query around it.
            label = (
                node.expression.name if isinstance(node.expression, exp.Table) else outer.get(column.table)
            )
            if label and label in labels and not column.is_star:
                yield label, column.name.lower()
