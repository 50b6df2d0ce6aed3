"""Splits SQL into statements, each a tree of tokens in which a pair of brackets is one token."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from .dialects import Dialect

MAX_NESTING = 100

# A bare word's key is the word in upper case, and a sign's key is the sign. The other keys:
NAME, QUOTED, STRING, NUMBER, PARAMETER = "name", "quoted", "'string", "#number", "?parameter"
GROUP, SUBQUERY, LIST, END = "(", "(query", "[", ""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SET_OPERATORS = words("UNION INTERSECT EXCEPT MINUS")
_AFTER_SUBQUERY = SET_OPERATORS | {END, "ORDER", "LIMIT", "OFFSET", "FETCH"}
_DUCKDB_QUERIES = words("FROM PIVOT UNPIVOT PIVOT_WIDER PIVOT_LONGER DESCRIBE SUMMARIZE SHOW")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ESCAPE = re.compile(r"\\(.)|'(')", re.DOTALL)
_COMMENT_MARK = re.compile(r"/\*|\*/")


class TooDeep(Exception):
    pass


class Token:
    """Only a bare word knows its `start` in the text."""

    __slots__ = ("inside", "is_name", "key", "start", "text")

    def __init__(
        self, key: str, text: str = "", is_name: bool = False, inside: Sequence["Token"] = (), start: int = 0
    ) -> None:
        self.start = start
        self.key = key
        self.text = text
        self.is_name = is_name
        self.inside = inside


class Source(NamedTuple):
    """One statement."""

    text: str
    tokens: list[Token]
    fault: str | None
    start: int = 0


@cache
def _pattern(dialect: Dialect) -> re.Pattern[str]:
    batch_end = r"|(?<![^\n])[ \t]*(?i:go)[ \t\r]*(?![^\n])" if dialect.family == "mssql" else ""
    kinds = {
        "end": ";" + batch_end,
        "space": rf"[ \t\r\ufeff]+|\s|{dialect.comment}",
        "string": dialect.string,
        "word": dialect.word,
        "quoted": dialect.quoted,
        "number": r"\d+(?:\.\d*)?(?:[eE][-+]?\d+)?",
        "comment": r"/\*",
        "template": r"\{[{%#]",
        "unreadable": dialect.unreadable,
        "parameter": rf"%(?:\(\w+\))?s\b|:\w+|\?|\$\w+|{dialect.variable}",
        "open": r"[(\[{]",
        "close": r"[)\]}]",
        "sign": r"::|\|>|->>|.",
    }
    return re.compile("|".join(f"(?P<{kind}_>{pattern})" for kind, pattern in kinds.items()), re.DOTALL)


def _comment_end(text: str, start: int, dialect: Dialect) -> int | None:
    if not dialect.nested_comments:
        end = text.find("*/", start)
        if end < 0 or (dialect.family == "ansi" and "/*" in text[start:end]):
            return None
        return end + 2
    depth = 1
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return None


def _is_query(inside: list[Token], dialect: Dialect) -> bool:
    first = inside[0].key if inside else END
    second = inside[1].key if len(inside) > 1 else END
    if first == SUBQUERY:
        return second in _AFTER_SUBQUERY
    if first == "TABLE":
        return second != GROUP
    return first in ("SELECT", "WITH", "VALUES") or (first in _DUCKDB_QUERIES and dialect.family == "duckdb")


def _statements(text: str, dialect: Dialect) -> Iterator[Source]:
    scan, long_form = _pattern(dialect).match, dict(dialect.short_words).get
    tokens: list[Token] = []
    outer: list[tuple[list[Token], str]] = []
    fault = None
    start = position = 0
    while found := scan(text, position):
        kind, position = found.lastgroup, found.end()
        if kind == "space_":
            continue
        value = found[0]
        if kind == "word_":
            # What follows a dot is no keyword. Nor is a word beyond ASCII, though its upper case may be.
            plain = not value.isascii() or (tokens and tokens[-1].key == ".")
            key = NAME if plain else value.upper()
            tokens.append(Token(long_form(key, key), value, True, (), found.start()))
        elif kind == "sign_":
            tokens.append(Token(value))
        elif kind == "number_":
            tokens.append(Token(NUMBER))
        elif kind == "string_":
            tokens.append(Token(STRING, value))
        elif kind == "quoted_":
            tokens.append(Token(QUOTED, value[1:-1].replace(value[-1] * 2, value[-1]), True))
        elif kind == "parameter_":
            tokens.append(Token(PARAMETER, value))
        elif kind == "open_":
            if len(outer) == MAX_NESTING:
                raise TooDeep
            outer.append((tokens, _CLOSERS[value]))
            tokens = []
        elif kind == "close_" and outer and outer[-1][1] == value:
            key = LIST if value != ")" else SUBQUERY if _is_query(tokens, dialect) else GROUP
            group = Token(key, inside=tokens)
            tokens = outer.pop()[0]
            tokens.append(group)
        elif kind == "close_":
            fault = fault or "unbalanced brackets"
        elif kind == "end_":
            yield _source(text[start : found.start()], start, tokens, outer, fault)
            tokens, outer, fault, start = [], [], None, position
        elif kind == "template_":
            fault = fault or "an unrendered template"
            # Conditions, loops and comments of a template can span statements.
            if value != "{{":
                break
        elif kind == "comment_" and (end := _comment_end(text, position, dialect)):
            if dialect.family in ("mysql", "ansi") and text.startswith(("!", "M!"), position):
                fault = fault or "a comment that the server may execute"
            position = end
        else:
            fault = fault or "a quote or comment whose end is missing or uncertain"
            break
    yield _source(text[start:], start, tokens, outer, fault)


def _source(
    text: str, start: int, tokens: list[Token], outer: list[tuple[list[Token], str]], fault: str | None
) -> Source:
    if outer:
        return Source(text, outer[0][0], fault or "unbalanced brackets", start)
    return Source(text, tokens, fault, start)


def literal(string: Token) -> str:
    """The text that a string stands for."""
    text = string.text
    if text.startswith("$"):
        tag = text.index("$", 1) + 1
        return text[tag:-tag]
    # Snowflake takes a URI without quotes.
    return _ESCAPE.sub(_unescape, text.lstrip("eE")[1:-1]) if text.endswith(("'", '"')) else text


def _unescape(found: re.Match[str]) -> str:
    return found[2] or {"n": "\n", "r": "\r", "t": "\t"}.get(found[1], found[1])


def split(text: str, dialect: Dialect) -> list[Source]:
    return [statement for statement in _statements(text, dialect) if statement.tokens or statement.fault]
