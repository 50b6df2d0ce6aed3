"""Searching expressions for subqueries, and for words which show that a table would be missed.

What is in brackets waits in a queue. That keeps the stack flat, and lets a subquery see the aliases that
come after it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container

from .cursor import SIGNIFICANT, Cursor, Name, Unsure, table_parts
from .dialects import Dialect
from .scopes import Scope, is_cte, is_path
from .session import Table
from .tokens import GROUP, NUMBER, PARAMETER, SET_OPERATORS, STRING, SUBQUERY, Token, words

BEFORE_BY = words("GROUP ORDER CONNECT CLUSTER DISTRIBUTE SORT")
_TAKE_FROM = words("EXTRACT DATE_PART TRIM BTRIM LTRIM RTRIM SUBSTRING SUBSTR MID OVERLAY")
_RUN_SQL = words("DBLINK DBLINK_EXEC QUERY_TO_XML TABLE_TO_XML SET_CONFIG")
_OPERANDS = words("SELECT VALUES TABLE FROM ALL DISTINCT BY CORRESPONDING STRICT") | {SUBQUERY}
_NOTABLE = SIGNIFICANT | {"IN", "AS", "USE"}


def _is_keyword(cursor: Cursor) -> bool:
    """False for a word that could end an expression, but here is a column or part of an operator."""
    key, following = cursor.key(), cursor.key(1)
    if key == "FROM":
        if cursor.key(-1) == "DISTINCT" and cursor.key(-2) in ("IS", "NOT"):
            return False
        return not (following in ("FIRST", "LAST") and cursor.key(2) in ("OVER", "IGNORE", "RESPECT"))
    if key in SET_OPERATORS:
        return following in _OPERANDS and not (following == "FROM" and key == "MINUS")
    if key in BEFORE_BY:
        return following == "BY"
    if key == "WHEN":
        return "MATCHED" in (following, cursor.key(2))
    if key == "WINDOW":
        return cursor.key(2) == "AS"
    if key == "LIMIT":
        return following in (NUMBER, PARAMETER)
    if key == "APPLY":
        return cursor.key(-1) in ("CROSS", "OUTER")
    if key in ("INSERT", "UPDATE", "DELETE", "TRUNCATE", "MERGE"):
        is_function = following == GROUP and key in ("INSERT", "TRUNCATE", "MERGE")
        return not (is_function or cursor.key(-1) in ("THEN", "FOR", "KEY", "DO", "OVERFLOW"))
    return True


class Expressions(ABC):
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.reads: set[Table] = set()
        self.queue: list[tuple[Callable[[Cursor, Scope], None], Token, Scope]] = []

    @abstractmethod
    def query(self, cursor: Cursor, scope: Scope) -> None: ...

    def finish(self) -> None:
        while self.queue:
            read, group, scope = self.queue.pop()
            read(Cursor(group.inside), scope)

    def later(self, group: Token, scope: Scope) -> None:
        self.queue.append((self.query if group.key == SUBQUERY else self.expression, group, scope))

    def table(self, cursor: Cursor) -> Table:
        return table_parts(cursor.name(self.dialect), self.dialect)

    def source(self, name: Name, scope: Scope) -> Table | None:
        is_dual = name.first.key == "DUAL" and len(name.parts) == 1
        if is_dual or is_cte(name, scope, self.dialect) or is_path(name, scope, self.dialect):
            return None
        return table_parts(name, self.dialect)

    def read(self, cursor: Cursor, scope: Scope) -> None:
        name = cursor.name(self.dialect)
        if cursor.key() == GROUP:
            raise Unsure("a table function that is not known")
        if table := self.source(name, scope):
            self.reads.add(table)

    def expression(self, cursor: Cursor, scope: Scope, ends: Container[str] = ()) -> None:
        tokens = cursor.tokens
        while cursor.position < len(tokens):
            token = tokens[cursor.position]
            key = token.key
            if key in ends and _is_keyword(cursor):
                return
            if token.inside:
                self._brackets(token, cursor.token(-1).text.upper(), scope)
            elif key in _NOTABLE:
                self._notable(cursor, scope)
            cursor.position += 1

    def _brackets(self, group: Token, function: str, scope: Scope) -> None:
        if function in _RUN_SQL:
            raise Unsure(f"a call of {function}")
        if function in _TAKE_FROM and group.inside[0].key != "SELECT":
            self.queue.append((self._arguments, group, scope))
        else:
            self.later(group, scope)

    def _notable(self, cursor: Cursor, scope: Scope) -> None:
        key = cursor.key()
        if key == "AS":
            if cursor.token(1).is_name and cursor.key(1) not in ("FROM", "SELECT"):
                cursor.position += 1
        elif key == "IN":
            if self.dialect.family == "sqlite" and (cursor.token(1).is_name or cursor.key(1) == STRING):
                cursor.position += 1
                self.read(cursor, scope)
                cursor.position -= 1
        elif key == "USE":
            if self.dialect.family == "mssql" and cursor.key(1) not in ("HINT", "PLAN"):
                raise cursor.unexpected()
        elif _is_keyword(cursor):
            raise cursor.unexpected()

    def _arguments(self, cursor: Cursor, scope: Scope) -> None:
        self.expression(cursor, scope, ("FROM",))
        cursor.take("FROM")
        self.expression(cursor, scope)
