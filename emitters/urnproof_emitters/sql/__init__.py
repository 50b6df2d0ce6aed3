"""Finds the tables that SQL reads and writes. When unsure it says so, and never guesses."""

from collections.abc import Sequence
from typing import NamedTuple

from .dialects import dialect_of
from .script import run
from .session import Session, Statement, Step
from .stored import Table
from .tokens import MAX_NESTING, TooDeep, split

__all__ = ["MAX_CHARACTERS", "MAX_NESTING", "Followed", "Parsed", "Statement", "Table", "follow", "parse"]

MAX_CHARACTERS = 1_000_000


class Parsed(NamedTuple):
    statements: tuple[Statement, ...]
    """Those that were understood and name a table."""
    incomplete: str | None
    """The first reason why tables may be missing. It never quotes a literal."""
    loaded: tuple[str, ...] = ()
    """The URIs that rows are loaded from."""
    unloaded: tuple[str, ...] = ()

    @property
    def reads(self) -> tuple[Table, ...]:
        return tuple(sorted({table for statement in self.statements for table in statement.reads}))

    @property
    def writes(self) -> tuple[Table, ...]:
        return tuple(sorted({table for statement in self.statements for table in statement.writes}))


class Followed(NamedTuple):
    """A script's tables, and what `columns` needs to go through it again."""

    parsed: Parsed
    platform: str
    steps: Sequence[Step] = ()
    variables: frozenset[str] = frozenset()


def parse(sql: str | Sequence[str], platform: str) -> Parsed:
    """Find the tables in SQL of a DataHub `platform`.

    A sequence of texts is run as one session. Never raises.
    """
    return follow(sql, platform).parsed


def follow(sql: str | Sequence[str], platform: str) -> Followed:
    def refused(reason: str) -> Followed:
        return Followed(Parsed((), f"the SQL is {reason}"), platform)

    texts = [sql] if isinstance(sql, str) else sql
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        return refused("neither text nor a sequence of texts")
    if sum(map(len, texts)) > MAX_CHARACTERS:
        return refused(f"longer than {MAX_CHARACTERS:,} characters")
    session = Session(dialect_of(platform))
    try:
        for script in [split(text, session.dialect) for text in texts]:
            run(script, session)
    except TooDeep:
        return refused(f"nested deeper than {MAX_NESTING} levels")
    statements = tuple(session.finish())
    files = (tuple(sorted(uris)) for uris in (session.loaded, session.unloaded))
    parsed = Parsed(statements, session.incomplete, *files)
    return Followed(parsed, platform, session.steps, frozenset(session.variables))
