"""Walking along tokens, and reading names from them."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from urnproof_emitters.platforms import with_bigquery_views

from .dialects import Dialect
from .tokens import (
    END,
    GROUP,
    PARAMETER,
    QUOTED,
    SET_OPERATORS,
    STRING,
    SUBQUERY,
    Token,
    literal,
    split,
    words,
)

# Words that bring in a table or start a statement, so that passing over one could lose a table.
SIGNIFICANT = words("SELECT FROM JOIN INTO TABLE INSERT UPDATE DELETE MERGE TRUNCATE CREATE EXEC EXECUTE |>")
RESERVED = (
    (SIGNIFICANT - {"MERGE", "TRUNCATE"})
    | SET_OPERATORS
    | words(
        "AS ON USING WHERE GROUP ORDER HAVING LIMIT SET VALUES WITH LATERAL FOR WHEN IF NOT NULL RETURNING"
    )
)
_AFTER_NAME = frozenset({END, GROUP, SUBQUERY, ",", "*"})
_PAST_THE_END = Token(END)
_PLACEHOLDER = re.compile(r"[{}]|%[s(]")
_NO_TABLE = {
    "bigquery": re.compile(r"\\|\*.|^[^.]*:"),
    "duckdb": re.compile(r"/|\.(?:[ct]sv|parquet|(?:nd)?jsonl?|xlsx|gz|zst)$"),
    "hive": re.compile("/"),
}
_POSTGRES_NAME_BYTES = 63


class Unsure(Exception):
    """A statement was not understood. The message says why."""


class Name(NamedTuple):
    parts: tuple[str, ...]
    first: Token


def fold(token: Token, dialect: Dialect) -> str:
    name = (dialect.fold_quoted if token.key == QUOTED else dialect.fold)(token.text)
    if dialect.family == "postgres" and (len(name) > _POSTGRES_NAME_BYTES or not name.isascii()):
        return name.encode(errors="replace")[:_POSTGRES_NAME_BYTES].decode(errors="ignore")
    return name


def local_key(name: str, dialect: Dialect) -> str:
    """The key by which an alias, a CTE or a temporary table is looked up, once its case is folded."""
    return name if dialect.family in ("postgres", "snowflake") else name.lower()


def table_parts(name: Name, dialect: Dialect) -> tuple[str, ...]:
    parts = name.parts
    dotted = ".".join(parts)
    if _PLACEHOLDER.search(dotted):
        raise Unsure("a placeholder in a table's name")
    if (pattern := _NO_TABLE.get(dialect.family)) and pattern.search(dotted):
        raise Unsure("a file or a pattern in a table's place")
    if len(parts) == 4 and dialect.family in ("mssql", "oracle") and parts[0] and parts[3]:
        return parts
    if len(parts) == 3 and not parts[1] and dialect.family in ("snowflake", "mssql"):
        parts = (parts[0], "PUBLIC" if dialect.family == "snowflake" else "", parts[2])
    elif len(parts) > 3 or not all(parts):
        raise Unsure("a table's name with an empty part or more than three")
    if not (parts[0] and parts[-1]):
        raise Unsure("a table's name with an empty part")
    return parts


class Cursor:
    __slots__ = ("position", "tokens")

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.position = 0

    def token(self, ahead: int = 0) -> Token:
        index = self.position + ahead
        return self.tokens[index] if 0 <= index < len(self.tokens) else _PAST_THE_END

    def key(self, ahead: int = 0) -> str:
        index = self.position + ahead
        return self.tokens[index].key if 0 <= index < len(self.tokens) else END

    def next(self) -> Token:
        self.position += 1
        return self.token(-1)

    def take(self, *keys: str) -> bool:
        """Moves past these keys if they all come next."""
        for ahead, key in enumerate(keys):
            if self.key(ahead) != key:
                return False
        self.position += len(keys)
        return True

    def skip(self, keys: Container[str]) -> None:
        while self.key() in keys:
            self.position += 1

    def expect(self, key: str) -> Token:
        if self.key() != key:
            raise self.unexpected()
        return self.next()

    def unexpected(self) -> Unsure:
        # Any other word might be part of a badly quoted literal.
        return Unsure(
            f"unexpected {self.key()}" if self.key() in RESERVED else "syntax that is not understood"
        )

    def at_name(self, ahead: int = 0) -> bool:
        token = self.token(ahead)
        return token.is_name and (token.key not in RESERVED or self.key(ahead + 1) == ".")

    def name(self, dialect: Dialect) -> Name:
        first = self.token()
        if first.key == PARAMETER:
            raise Unsure("a parameter or variable in a table's place")
        if first.key == "IDENTIFIER" and self.key(1) == GROUP:
            self.position += 2
            return name_in(self.token(-1).inside, dialect)
        if not self.at_name():
            raise self.unexpected()
        parts = [fold(self.next(), dialect)]
        while self.take(".") and not (dialect.family == "mysql" and self.take("*")):
            if self.take("."):
                parts.append("")
            if not self.token().is_name:
                raise Unsure("a name that is cut short or holds a placeholder")
            parts.append(fold(self.next(), dialect))
        if dialect.family == "bigquery":
            parts = self._bigquery_parts(parts)
        elif dialect.family == "oracle" and self.token().text.startswith("@"):
            parts = [self.next().text[1:], *["", "", *parts][-3:]]
        # With a sign or a placeholder behind it, this is only the start of a name.
        glued = self.key() == "*" and dialect.family != "postgres"
        if glued or not (self.token().is_name or self.key() in _AFTER_NAME):
            raise Unsure("a name that is cut short or holds a placeholder")
        return Name(tuple(parts), first)

    def _bigquery_parts(self, written: list[str]) -> list[str]:
        parts = ".".join(written).split(".")
        if self.take("*"):
            parts[-1] += "*"
        return with_bigquery_views(parts)


def name_in(argument: Sequence[Token], dialect: Dialect) -> Name:
    """The name that a function's argument spells in a string."""
    if [token.key for token in argument] != [STRING]:
        raise Unsure("a name that IDENTIFIER or another function computes")
    inner = split(literal(argument[0]), dialect)
    if len(inner) != 1 or inner[0].fault or inner[0].tokens[0].key == "IDENTIFIER":
        raise Unsure("a string that is no table's name")
    cursor = Cursor(inner[0].tokens)
    name = cursor.name(dialect)
    cursor.expect(END)
    return name
