"""The shape of a query: CTEs, set operations and the clauses of SELECT."""

from abc import abstractmethod

from .cursor import Cursor, fold, local_key
from .scopes import Aliases, Ctes, Scope
from .sources import Sources
from .tokens import END, GROUP, SET_OPERATORS, SUBQUERY

_SELECT_LIST_ENDS = SET_OPERATORS | {"FROM", "INTO"}
_QUERY_ENDS = SET_OPERATORS | {"INTO"}


class Queries(Sources):
    @abstractmethod
    def body(self, cursor: Cursor, scope: Scope) -> None:
        """Parse what follows a statement's WITH clause."""

    @abstractmethod
    def returning(self, cursor: Cursor, scope: Scope) -> None:
        """Parse a CTE that may change a table."""

    @abstractmethod
    def into(self, cursor: Cursor) -> None: ...

    def with_clause(self, cursor: Cursor, scope: Scope) -> Scope:
        recursive = cursor.key(1) != "AS" and cursor.take("RECURSIVE")
        names: dict[str, tuple[int, str]] = {}
        start = cursor.position
        while cursor.position == start or cursor.take(","):
            if self.dialect.family == "clickhouse" and (cursor.key(1), cursor.key(2)) != ("AS", SUBQUERY):
                # `WITH expression AS name`
                self.later(cursor.next(), scope)
                self.expression(cursor, scope, (",", "SELECT"))
                continue
            if not cursor.token().is_name:
                raise cursor.unexpected()
            name = fold(cursor.next(), self.dialect)
            cursor.take(GROUP)
            cursor.expect("AS")
            cursor.skip(("NOT", "MATERIALIZED"))
            if cursor.key() not in (GROUP, SUBQUERY) or local_key(name, self.dialect) in names:
                raise cursor.unexpected()
            inner = Ctes(scope.ctes, names, recursive, len(names))
            self.queue.append((self._cte, cursor.next(), Scope(inner, scope.aliases)))
            names[local_key(name, self.dialect)] = len(names), name
            while cursor.key() in ("SEARCH", "CYCLE"):
                self.expression(cursor, scope, ("SET",))
                cursor.position += 2
                if cursor.key() in ("TO", "USING"):
                    self.expression(cursor, scope, ("USING",))
                    cursor.position += 2
        return Scope(Ctes(scope.ctes, names, recursive, len(names)), scope.aliases)

    def _cte(self, cursor: Cursor, scope: Scope) -> None:
        while len(cursor.tokens) == 1 and cursor.key() == SUBQUERY:
            cursor = Cursor(cursor.token().inside)
        assert scope.ctes
        recursing = scope.ctes._replace(after_union=True)
        if cursor.take("WITH"):
            scope = self.with_clause(cursor, scope)
            assert scope.ctes
            recursing = scope.ctes._replace(outer=recursing)
        if cursor.key() in ("SELECT", "VALUES", SUBQUERY):
            self.query(cursor, scope, Scope(recursing, scope.aliases))
        else:
            self.returning(cursor, scope)

    def query(self, cursor: Cursor, scope: Scope, after_union: Scope | None = None) -> None:
        if cursor.take("WITH"):
            scope = self.with_clause(cursor, scope)
        while True:
            inner = self._term(cursor, scope)
            self.expression(cursor, inner, _QUERY_ENDS)
            if cursor.take("INTO"):
                self.into(cursor)
                self.expression(cursor, inner, SET_OPERATORS)
            if cursor.key() == END:
                return
            if cursor.next().key == "UNION":
                scope = after_union or scope
            cursor.skip(("ALL", "DISTINCT", "STRICT", "CORRESPONDING", "BY", "NAME", "ON", GROUP))

    def _term(self, cursor: Cursor, outer: Scope) -> Scope:
        scope = Scope(outer.ctes, Aliases(outer.aliases, {}))
        if cursor.take("SELECT"):
            self.expression(cursor, scope, _SELECT_LIST_ENDS)
            if cursor.take("INTO"):
                self.into(cursor)
                self.expression(cursor, scope, _SELECT_LIST_ENDS)
            if cursor.take("FROM"):
                self.read_all(self.items(cursor, scope))
        elif self.dialect.family == "duckdb" and cursor.take("FROM"):
            self.read_all(self.items(cursor, scope))
            cursor.take("SELECT")
        elif cursor.key() == SUBQUERY:
            self.later(cursor.next(), outer)
        elif cursor.take("TABLE"):
            self.only(cursor)
            self.read(cursor, scope)
        else:
            cursor.expect("VALUES")
        return scope
