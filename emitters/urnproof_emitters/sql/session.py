"""What one statement leaves for the next: the current schema and the temporary tables."""

from collections.abc import Iterable
from typing import NamedTuple

from .cursor import local_key
from .dialects import Dialect

Table = tuple[str, ...]

# A chain of temporary tables hands on quadratically many sources, so their sum has a limit.
MAX_HANDED_ON = 1_000_000
# In the place of a database or schema: the connection's own, and one that was changed to an unknown one.
DEFAULT, UNKNOWN = "", None


class Statement(NamedTuple):
    reads: tuple[Table, ...]
    writes: tuple[Table, ...]


class Temporary:
    def __init__(self, prefix: tuple[str | None, ...]) -> None:
        self.prefix = prefix
        self.sources: set[Table] = set()
        self.certain = True


class Session:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.statements: list[Statement] = []
        self.incomplete: str | None = None
        self.number = 0
        self.database: str | None = DEFAULT
        self.schema: str | None = DEFAULT
        self.until_commit: list[Temporary] = []
        self._until_rollback: list[Temporary] = []
        self.schema_set_in_transaction = False
        self._temporary: dict[str, Temporary] = {}
        self._dropped: list[str] = []
        self._handed_on = 0

    def doubt(self, reason: str) -> None:
        self.incomplete = self.incomplete or f"statement {self.number}: {reason}"

    def prefix(self, name: Table) -> tuple[str | None, ...]:
        """The database and schema that a name is in."""
        return (self.database, self.schema)[: 3 - len(name)] + name[:-1]

    def _key(self, name: Table) -> str:
        return local_key(name[-1], self.dialect)

    def is_temporary_by_name(self, name: Table) -> bool:
        if self.dialect.family in ("mssql", "redshift") and name[-1].startswith("#"):
            return True
        return len(name) > 1 and name[0].lower() == self.dialect.temp_schema

    def create_temporary(self, name: Table) -> Temporary:
        made = Temporary(self.prefix(name))
        earlier = self._temporary.get(self._key(name))
        # One name in two schemas is not tracked.
        if earlier and not self.dialect.temp_schema:
            made.certain = earlier.certain and earlier.prefix == made.prefix
        self._temporary[self._key(name)] = made
        self._until_rollback.append(made)
        return made

    def suspect(self, name: str) -> None:
        """Note that from here on this name may or may not mean a temporary table."""
        self.create_temporary((name,)).certain = False

    def holds(self, name: Table) -> bool:
        return self._key(name) in self._temporary and self.temporary(name) is not None

    def drop(self, name: Table) -> None:
        if (found := self.temporary(name)) and found.certain:
            del self._temporary[self._key(name)]
            self._dropped.append(name[-1])

    def temporary(self, name: Table) -> Temporary | None:
        """The temporary table that a name means. It is not `certain` if the name only might mean one."""
        found = self._temporary.get(self._key(name))
        if self.is_temporary_by_name(name):
            return found or _uncertain()
        if not found or (self.dialect.temp_schema and len(name) > 1):
            return None
        if self.dialect.temp_schema or not found.certain:
            return found
        pairs = list(zip(found.prefix, self.prefix(name), strict=True))
        if any(ours and theirs and ours != theirs for ours, theirs in pairs):
            return None
        return (
            found if all(ours == theirs and ours is not UNKNOWN for ours, theirs in pairs) else _uncertain()
        )

    def end_transaction(self, *, rolled_back: bool, partly: bool) -> None:
        family = self.dialect.family
        undone = rolled_back and family in ("postgres", "redshift", "sqlite", "duckdb")
        for change in self.until_commit + (self._until_rollback if undone else []):
            change.certain = False
        for name in self._dropped if undone else ():
            self.suspect(name)
        if undone and self.schema_set_in_transaction:
            self.schema = UNKNOWN
        self.until_commit, self._until_rollback, self._dropped = [], [], []
        self.schema_set_in_transaction &= partly

    def _qualified(self, names: Iterable[Table]) -> set[Table]:
        tables: set[Table] = set()
        for name in names:
            database, schema = self.prefix(name)
            # The catalog is searched before the search path.
            if self.dialect.temp_schema == "pg_temp" and len(name) == 1 and name[0].startswith("pg_"):
                tables.add(name)
            elif database is UNKNOWN or schema is UNKNOWN:
                self.doubt("a table's schema or database depends on an earlier statement")
            else:
                tables.add((database, schema, name[-1])[0 if database else 1 if schema else 2 :])
        return tables

    def _sort_out(self, names: Iterable[Table]) -> tuple[list[Table], list[Temporary]]:
        lasting, temporary = [], []
        for name in names:
            if not (found := self.temporary(name)):
                lasting.append(name)
            elif found.certain:
                temporary.append(found)
            else:
                self.doubt("a table may be a temporary one of unknown origin")
        return lasting, temporary

    def _hand_on(self, sources: set[Table], receiver: set[Table]) -> None:
        self._handed_on += len(sources)
        if self._handed_on > MAX_HANDED_ON:
            self.doubt(f"temporary tables hand on more than {MAX_HANDED_ON:,} sources")
        else:
            receiver |= sources

    def record(self, reads: set[Table], writes: set[Table], created: Table | None, temporary: bool) -> None:
        lasting, through = self._sort_out(sorted(reads))
        sources = self._qualified(lasting)
        for table in through:
            self._hand_on(table.sources, sources)
        lasting, filled = self._sort_out(sorted(writes))
        if created and temporary:
            filled.append(self.create_temporary(created))
        elif created:
            lasting.append(created)
        for table in filled:
            self._hand_on(sources, table.sources)
        targets = self._qualified(lasting)
        if sources or targets:
            self.statements.append(Statement(tuple(sorted(sources)), tuple(sorted(targets))))


def _uncertain() -> Temporary:
    stand_in = Temporary((UNKNOWN, UNKNOWN))
    stand_in.certain = False
    return stand_in
