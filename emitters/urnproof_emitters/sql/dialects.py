"""The differences between the SQL dialects that matter for finding tables."""

from collections.abc import Callable
from typing import NamedTuple

_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}


def _ascii_lower(name: str) -> str:
    return name.translate(_ASCII_LOWER)


def _doubled(quote: str) -> str:
    return f"{quote}[^{quote}]*(?:{quote}{quote}[^{quote}]*)*{quote}"


def _escaped(quote: str) -> str:
    return rf"{quote}[^{quote}\\]*(?:(?:\\.|{quote}{quote})[^{quote}\\]*)*{quote}"


def _like_python(quote: str) -> str:
    """The pattern of a string with Python's quoting.

    It fits raw strings too, where a backslash also keeps the next quote from closing.
    """
    triple = quote * 3
    return (
        rf"{triple}(?:[^\\]|\\.)*?{triple}|(?!{triple}){quote}[^{quote}\\\n]*(?:\\.[^{quote}\\\n]*)*{quote}"
    )


_PLAIN, _BACKSLASH, _QUOTES, _BACKTICKS = _doubled("'"), _escaped("'"), _doubled('"'), _doubled("`")
_EITHER_QUOTE = _BACKSLASH + "|" + _escaped('"')
_BRACKETS = r"\[[^\]]*(?:\]\][^\]]*)*\]"
_TAG = r"\$(?:[^\W\d]\w*)?\$"
_DOLLARS = rf"(?P<tag>{_TAG}).*?(?P=tag)"
# Not \w, since databases take letters, marks and symbols beyond ASCII alike as part of a name.
_LETTER = r"[^\s\x00-\x40\x5b-\x5e`\x7b-\x7f]"
_REST = r"[^\s\x00-\x23\x25-\x2f\x3a-\x40\x5b-\x5e`\x7b-\x7f]*"
_WORD = _LETTER + _REST
_DIGITS_FIRST = rf"\d*{_WORD}"
_DASHES = r"--[^\r\n]*"


class Dialect(NamedTuple):
    family: str
    # Patterns.
    string: str = _PLAIN
    quoted: str = _QUOTES
    word: str = _WORD
    comment: str = _DASHES
    variable: str = r"@@?\w+"
    unreadable: str = "['\"`]"
    """Where nothing else matches, the start of something whose end cannot be found."""
    nested_comments: bool = False
    short_words: tuple[tuple[str, str], ...] = ()
    # Names.
    fold: Callable[[str], str] = str
    fold_quoted: Callable[[str], str] = str
    temp_schema: str | None = None
    """Set where temporary tables have a schema of their own, and do not live among the others."""


_POSTGRES = Dialect(
    "postgres",
    string=f"[eE]{_BACKSLASH}|{_PLAIN}|{_DOLLARS}",
    word=f"(?![eE]'){_WORD}",
    unreadable=f"[eE]'|['\"`]|{_TAG}",
    nested_comments=True,
    fold=_ascii_lower,
    temp_schema="pg_temp",
)
_MYSQL = Dialect(
    "mysql",
    string=_EITHER_QUOTE,
    quoted=_BACKTICKS,
    word=_DIGITS_FIRST,
    comment=r"(?:#|--(?!\S))[^\n]*",
)
_TRINO = Dialect(
    "trino", quoted=f"{_QUOTES}|{_BACKTICKS}", word=_DIGITS_FIRST, fold=str.lower, fold_quoted=str.lower
)
_HIVE = _TRINO._replace(family="hive", string=_EITHER_QUOTE, quoted=_BACKTICKS)
_SPARK = _HIVE._replace(
    string=rf"""[rR]'[^']*'|[rR]"[^"]*"|{_EITHER_QUOTE}|\$\$.*?\$\$""",
    unreadable=r"['\"`]|\$\$",
    nested_comments=True,
)
# Whatever databases read in different ways is unreadable: \' in a string, # and //, dollar quotes.
_ANSI = Dialect("ansi", string=r"'[^'\\]*(?:(?:\\[^']|'')[^'\\]*)*'", unreadable=f"['\"`#]|//|{_TAG}")

_DIALECTS = {
    **dict.fromkeys(("cockroachdb", "postgres", "timescaledb"), _POSTGRES),
    "redshift": _POSTGRES._replace(
        family="redshift",
        string=f"[eE]?{_BACKSLASH}|{_DOLLARS}",
        word=f"(?![eE]')#?{_WORD}",
        fold_quoted=_ascii_lower,
    ),
    "duckdb": _POSTGRES._replace(family="duckdb", temp_schema="temp"),
    "sqlite": Dialect(
        "sqlite",
        quoted=rf"{_QUOTES}|{_BACKTICKS}|\[[^\]]*\]",
        comment=r"--[^\n]*",
        unreadable=r"['\"`\[]",
        fold=_ascii_lower,
        fold_quoted=_ascii_lower,
        temp_schema="temp",
    ),
    "snowflake": Dialect(
        "snowflake",
        string=rf"{_BACKSLASH}|\$\$.*?\$\$|(?:file|s3|gcs|azure)://[^\s;]*",
        comment=r"(?:--|//)[^\r\n]*",
        variable=r"""@(?:"[^"]*"|[^\s,;()'"])*""",
        unreadable=r"['\"`]|\$\$",
        fold=str.upper,
    ),
    "bigquery": Dialect(
        "bigquery",
        string=_like_python("'") + "|" + _like_python('"'),
        quoted=r"`[^`\\]*(?:\\.[^`\\]*)*`",
        word=rf"{_DIGITS_FIRST}(?:-\w+)*",
        comment=r"(?:--|#)[^\r\n]*",
        temp_schema="_session",
    ),
    "mssql": Dialect(
        "mssql",
        quoted=f"{_QUOTES}|{_BRACKETS}",
        word=f"#{{0,2}}{_WORD}",
        unreadable=r"['\"`\[]",
        nested_comments=True,
    ),
    **dict.fromkeys(("doris", "mariadb", "mysql", "starrocks", "tidb"), _MYSQL),
    **dict.fromkeys(("athena", "trino", "presto"), _TRINO),
    **dict.fromkeys(("databricks", "spark"), _SPARK),
    "hive": _HIVE,
    "clickhouse": Dialect(
        "clickhouse",
        string=f"{_BACKSLASH}|{_DOLLARS}",
        quoted=f"{_QUOTES}|{_BACKTICKS}",
        comment=r"(?:--|#[ !])[^\r\n]*",
        nested_comments=True,
    ),
    "oracle": Dialect(
        "oracle",
        string=rf"[nN]?[qQ]'(?:\[.*?\]|\{{.*?\}}|\(.*?\)|<.*?>|(?P<mark>[^\s\[{{(<]).*?(?P=mark))'|{_PLAIN}",
        word=f"(?![nN]?[qQ]'){_WORD}",
        variable=r"@[\w.]+",
        unreadable="[nN]?[qQ]'|['\"`]",
        fold=str.upper,
    ),
    "teradata": Dialect(
        "teradata", short_words=(("SEL", "SELECT"), ("INS", "INSERT"), ("UPD", "UPDATE"), ("DEL", "DELETE"))
    ),
    "vertica": _POSTGRES._replace(family="vertica", fold=str, temp_schema="v_temp_schema"),
    **dict.fromkeys(("db2", "hana"), _ANSI._replace(fold=str.upper)),
}


def dialect_of(platform: str) -> Dialect:
    return _DIALECTS.get(str(platform).lower(), _ANSI)
