"""What one statement leaves for the next: the current schema, and the tables that it makes or moves."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from .cursor import local_key
from .dialects import Dialect
from .stored import Catalog, Stored, Table

T = TypeVar("T")

# A chain of temporary tables hands on quadratically many sources, so their sum has a limit.
MAX_HANDED_ON = 1_000_000
# In the place of a database or schema: the connection's own, and one that was changed to an unknown one.
DEFAULT, UNKNOWN = "", None
_DEPENDS = "a table's schema or database depends on an earlier statement"


class Statement(NamedTuple):
    reads: tuple[Table, ...]
    writes: tuple[Table, ...]


class Created(NamedTuple):
    name: Table
    temporary: bool
    if_absent: bool


class Temporary:
    def __init__(self, prefix: tuple[str | None, ...]) -> None:
        self.prefix = prefix
        self.sources: set[Stored] = set()
        self.certain = True


Holder = Stored | Temporary


class Step(NamedTuple):
    """A statement that was understood.

    `named` has the tables that it reads, and `filled` those that it writes, by their names in its text.
    `sources` are the lasting tables behind what it reads. With `empties`, the earlier rows of `filled` go.
    """

    text: str
    named: dict[Table, Holder]
    filled: dict[Table, Holder]
    sources: set[Stored]
    empties: bool


class Session:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.steps: list[Step] = []
        self.catalog = Catalog(ignores_case=dialect.family not in ("oracle", "postgres", "snowflake"))
        self.loaded: set[str] = set()
        self.unloaded: set[str] = set()
        # In lower case. In a query they look like columns.
        self.variables: set[str] = set()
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
        return (self.database, self.schema)[: max(3 - len(name), 0)] + name[:-1]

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
        if not (found := self.temporary(name)):
            if full := self._qualified(name):
                self.catalog.drop(full)
        elif found.certain:
            del self._temporary[self._key(name)]
            self._dropped.append(name[-1])

    def rename(self, *pairs: tuple[Table, Table]) -> None:
        """Give each table its new name, all at once."""
        if temporary := [found for old, _ in pairs if (found := self.temporary(old))]:
            for found in temporary:
                found.certain = False
            for _, new in pairs:
                self.suspect(new[-1])
            self.doubt("a temporary table is renamed")
            return
        full = [(self._qualified(old), self._qualified(new)) for old, new in pairs]
        if all(map(all, full)):
            self.catalog.rename(*full)
        else:
            self.doubt(_DEPENDS)

    def temporary(self, name: Table) -> Temporary | None:
        """The temporary table that a name means. It is not `certain` if the name only might mean one."""
        found = self._temporary.get(self._key(name))
        if self.is_temporary_by_name(name):
            return found or _uncertain()
        if not found or len(name) > (1 if self.dialect.temp_schema else 3):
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
        if undone and self.catalog.has_moves():
            self.doubt("a rollback may undo a rename")
        if undone and self.schema_set_in_transaction:
            self.schema = UNKNOWN
        self.until_commit, self._until_rollback, self._dropped = [], [], []
        self.schema_set_in_transaction &= partly

    def _qualified(self, name: Table) -> Table:
        """The name with all that the session knows of it. Empty if that has become unknown."""
        # The catalog is searched before the search path.
        if self.dialect.temp_schema == "pg_temp" and len(name) == 1 and name[0].startswith("pg_"):
            return ("pg_catalog", *name)
        if len(name) > 3:
            return name
        database, schema = self.prefix(name)
        if database is UNKNOWN or schema is UNKNOWN:
            return ()
        return (database, schema, name[-1])[0 if database else 1 if schema else 2 :]

    def _holders(self, names: Iterable[Table]) -> dict[Table, Holder]:
        holders: dict[Table, Holder] = {}
        for name in sorted(names):
            if found := self.temporary(name):
                if found.certain:
                    holders[name] = found
                else:
                    self.doubt("a table may be a temporary one of unknown origin")
            elif full := self._qualified(name):
                holders[name] = self.catalog.find(full)
            else:
                self.doubt(_DEPENDS)
        return holders

    def _hand_on(self, sources: set[T], receiver: set[T]) -> None:
        self._handed_on += len(sources)
        if self._handed_on > MAX_HANDED_ON:
            self.doubt(f"temporary tables hand on more than {MAX_HANDED_ON:,} sources")
        else:
            receiver |= sources

    def record(
        self, text: str, reads: set[Table], writes: set[Table], created: Created | None, *, empties: bool
    ) -> None:
        named, filled, sources = self._holders(reads), self._holders(writes), set[Stored]()
        for holder in named.values():
            if isinstance(holder, Stored):
                sources.add(holder)
            else:
                self._hand_on(holder.sources, sources)
        if created and created.temporary:
            filled[created.name] = self.create_temporary(created.name)
        elif created and (full := self._qualified(created.name)):
            filled[created.name] = self.catalog.create(full, if_absent=created.if_absent)
        elif created:
            self.doubt(_DEPENDS)
        for holder in filled.values():
            if isinstance(holder, Temporary):
                if empties:
                    holder.sources.clear()
                self._hand_on(sources, holder.sources)
        if named or filled:
            self.steps.append(Step(text, named, filled, sources, empties))

    def finish(self) -> list[Statement]:
        """What each statement reads and writes, now that it is known which tables stay."""
        found = []
        for step in self.steps:
            reads = {rows.first for rows in step.sources if not rows.is_staging}
            for rows in step.sources:
                if rows.is_staging:
                    self._hand_on(rows.sources, reads)
            lasting = [rows for rows in step.filled.values() if isinstance(rows, Stored)]
            for rows in lasting:
                if step.empties:
                    rows.sources.clear()
                if rows.is_staging:
                    self._hand_on(reads, rows.sources)
            writes = {name for rows in lasting if (name := rows.published_as)}
            if reads or writes:
                found.append(Statement(tuple(sorted(reads)), tuple(sorted(writes))))
        if self.catalog.may_have_namesakes():
            self.doubt("a table that is renamed has its name written in two ways")
        return found + [Statement((old,), (new,)) for old, new in self.catalog.moves()]


def _uncertain() -> Temporary:
    stand_in = Temporary((UNKNOWN, UNKNOWN))
    stand_in.certain = False
    return stand_in
