"""Finds the tables that SQL reads and writes. When unsure it says so, and never guesses."""

from collections.abc import Sequence
from typing import NamedTuple

from .dialects import dialect_of
from .script import run
from .session import Session, Statement, Table
from .tokens import MAX_NESTING, TooDeep, split

__all__ = ["MAX_CHARACTERS", "MAX_NESTING", "Parsed", "Statement", "Table", "parse"]

MAX_CHARACTERS = 1_000_000


class Parsed(NamedTuple):
    statements: tuple[Statement, ...]
    """Those that were understood and name a table."""
    incomplete: str | None
    """The first reason why tables may be missing. It never quotes a literal."""

    @property
    def reads(self) -> tuple[Table, ...]:
        return tuple(sorted({table for statement in self.statements for table in statement.reads}))

    @property
    def writes(self) -> tuple[Table, ...]:
        return tuple(sorted({table for statement in self.statements for table in statement.writes}))


def parse(sql: str | Sequence[str], platform: str) -> Parsed:
    """Find the tables in SQL of a DataHub `platform`.

    A sequence of texts is run as one session. Never raises.
    """
    texts = [sql] if isinstance(sql, str) else sql
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        return Parsed((), "the SQL is neither text nor a sequence of texts")
    if sum(map(len, texts)) > MAX_CHARACTERS:
        return Parsed((), f"the SQL is longer than {MAX_CHARACTERS:,} characters")
    session = Session(dialect_of(platform))
    try:
        for script in [split(text, session.dialect) for text in texts]:
            run(script, session)
    except TooDeep:
        return Parsed((), f"the SQL is nested deeper than {MAX_NESTING} levels")
    return Parsed(tuple(session.statements), session.incomplete)
