"""Searching expressions for subqueries, and for words which show that a table would be missed.

What is in brackets waits in a queue. That keeps the stack flat, and lets a subquery see the aliases that
come after it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Sequence

from .cursor import SIGNIFICANT, Cursor, Name, Unsure, name_in, table_parts
from .dialects import Dialect
from .scopes import Scope, is_cte, is_path
from .stored import Table
from .tokens import GROUP, NUMBER, PARAMETER, SET_OPERATORS, STRING, SUBQUERY, Token, literal, words

BEFORE_BY = words("GROUP ORDER CONNECT CLUSTER DISTRIBUTE SORT")
_TAKE_FROM = words("EXTRACT DATE_PART TRIM BTRIM LTRIM RTRIM SUBSTRING SUBSTR MID OVERLAY")
_RUN_SQL = words("DBLINK DBLINK_EXEC QUERY_TO_XML TABLE_TO_XML SET_CONFIG")
_OPERANDS = words("SELECT VALUES TABLE FROM ALL DISTINCT BY CORRESPONDING STRICT") | {SUBQUERY}
_NOTABLE = SIGNIFICANT | {"IN", "AS", "USE"}
_FILE_STORE = re.compile(
    r"(?i)(?:s3[an]?|gc?s|abfss?|wasbs?|az(?:ure)?|adl|hdfs|dbfs):/|https://[^/]+\.windows\.net/"
)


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
        self.loaded: set[str] = set()
        self.unloaded: set[str] = set()
        # Why the statement may touch more than the tables that were found.
        self.doubt: str | None = None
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

    def files(self, tokens: Sequence[Token], side: set[str]) -> None:
        """Note the files that these strings, or lists of them, stand for."""
        for token in tokens:
            text = literal(token) if token.key == STRING else token.text
            if token.inside:
                self.files(token.inside, side)
            elif text.startswith("@"):
                # Those of a table or a user are inside Snowflake, and hold no dataset.
                if not re.match(r"@(?:~|(?:[^/]*\.)?%)", text):
                    self.doubt = "only the server knows where a stage's files are"
            elif token.key == PARAMETER or "{{" in text:
                self.doubt = "a parameter or a template in a file's place"
            elif token.key == STRING and _FILE_STORE.match(text):
                # Redshift takes the start of the files' names, and DataHub's source names their folder.
                has_key = self.dialect.family == "redshift" and text.count("/") > 2
                side.add(text.rpartition("/")[0] if has_key else text)
            elif token.key == STRING and "://" in text:
                self.doubt = "a location that is no file store"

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
        if self.dialect.family == "clickhouse" and function.startswith(("DICTGET", "DICTHAS", "JOINGET")):
            self._dictionary(group.inside)
        if function in _TAKE_FROM and group.inside[0].key != "SELECT":
            self.queue.append((self._arguments, group, scope))
        else:
            self.later(group, scope)

    def _dictionary(self, arguments: Sequence[Token]) -> None:
        is_string = arguments[0].key == STRING
        name = name_in(arguments[:1], self.dialect) if is_string else Cursor(arguments).name(self.dialect)
        self.reads.add(table_parts(name, self.dialect))

    def _notable(self, cursor: Cursor, scope: Scope) -> None:
        key = cursor.key()
        if key == "AS":
            if cursor.token(1).is_name and cursor.key(1) not in ("FROM", "SELECT"):
                cursor.position += 1
        elif key == "IN":
            family = self.dialect.family
            if family == "clickhouse" and cursor.token(1).is_name and cursor.key(2) != GROUP:
                # Without a database it is as likely to be a column or an alias.
                if cursor.key(2) == ".":
                    self.reads.add(self.table(Cursor(cursor.tokens[cursor.position + 1 :][:3])))
                else:
                    self.doubt = "a name after IN that may be a table's"
            elif family == "sqlite" and (cursor.token(1).is_name or cursor.key(1) == STRING):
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
