"""Statements that define, load and unload tables, and the dispatch of every statement that names tables."""

from collections.abc import Sequence

from .changes import TEMPORARY, Changes
from .cursor import Cursor, Unsure
from .scopes import Scope
from .sources import is_stage
from .tokens import END, GROUP, NUMBER, PARAMETER, STRING, SUBQUERY, Token, literal, split, words

_ORIGINS = words("LIKE CLONE COPY")
_NEVER_AN_OPTION = words("FROM INTO JOIN INSERT UPDATE MERGE CREATE EXEC EXECUTE UNION TO")


class Statements(Changes):
    def statement(self, cursor: Cursor) -> None:
        scope = Scope()
        if cursor.take("WITH"):
            self.body(cursor, self.with_clause(cursor, scope))
        elif cursor.take("TRUNCATE"):
            self._truncate(cursor)
        elif cursor.take("COPY"):
            self._copy(cursor)
        elif cursor.take("UNLOAD"):
            self._unload(cursor)
        elif cursor.take("LOAD", "DATA"):
            self._load(cursor)
        elif cursor.take("EXPORT", "DATA"):
            self.files(_uris(cursor.tokens), self.unloaded)
            self.expression(cursor, scope, ("AS",))
            cursor.expect("AS")
            self.query(cursor, scope)
        elif cursor.take("REFRESH", "MATERIALIZED", "VIEW"):
            cursor.take("CONCURRENTLY")
            self.writes.add(self.table(cursor))
            self.expression(cursor, scope)
        else:
            self.body(cursor, scope)

    def create(self, cursor: Cursor, *, is_external: bool) -> None:
        """Parse what follows CREATE TABLE or CREATE VIEW."""
        self.if_absent = cursor.take("IF", "NOT", "EXISTS")
        self.created = self.table(cursor)
        family = self.dialect.family
        if is_external:
            self.files(_uris(cursor.tokens), self.loaded)
        while (key := cursor.key()) != END:
            if family == "clickhouse" and cursor.take("TO"):
                if cursor.key() in ("DISK", "VOLUME"):
                    continue
                self.writes.add(self.table(cursor))
            elif key == "AS" and family in ("clickhouse", "teradata") and cursor.at_name(1):
                cursor.position += 1
                self.read(cursor, Scope())
            elif key == "AS" and cursor.key(-1) != "STORED":
                cursor.position += 1
                self.query(cursor, Scope())
            elif key in ("SELECT", SUBQUERY) or (key == "WITH" and _starts_ctes(cursor)):
                if self.dialect.family == "mssql":
                    raise Unsure("statements without a semicolon between them")
                self.query(cursor, Scope())
            elif key in _ORIGINS and cursor.key(1) not in ("GRANTS", "TAGS"):
                cursor.position += 1
                self.read(cursor, Scope())
            elif key in _NEVER_AN_OPTION and cursor.key(1) not in ("=", GROUP, NUMBER):
                raise cursor.unexpected()
            else:
                self._likes(Cursor(cursor.next().inside))

    def _likes(self, columns: Cursor) -> None:
        copies = self.dialect.family in ("postgres", "redshift", "mysql", "trino")
        while columns.key() != END:
            if copies and columns.key(-1) in (END, ",") and columns.take("LIKE"):
                self.read(columns, Scope())
            elif columns.next().key == "SELECT":
                raise Unsure("a query among the columns of a table")

    def _truncate(self, cursor: Cursor) -> None:
        cursor.take("TABLE")
        cursor.take("IF", "EXISTS")
        while not self.writes or cursor.take(","):
            self.only(cursor)
            self.writes.add(self.table(cursor))
            cursor.take("*")
        if cursor.key() not in (END, "RESTART", "CONTINUE", "RESTRICT", "CASCADE", "PARTITION", "WITH"):
            raise cursor.unexpected()
        self.expression(cursor, Scope())

    def _copy(self, cursor: Cursor) -> None:
        if cursor.take("INTO"):
            self._copy_into(cursor)
        elif cursor.key() == SUBQUERY:
            self.later(cursor.next(), Scope())
            cursor.expect("TO")
            self._location(cursor, self.unloaded)
        else:
            table = self.table(cursor)
            cursor.take(GROUP)
            if cursor.key() not in ("FROM", "TO"):
                raise cursor.unexpected()
            loads = cursor.next().key == "FROM"
            (self.writes if loads else self.reads).add(table)
            self._location(cursor, self.loaded if loads else self.unloaded)

    def _location(self, cursor: Cursor, side: set[str]) -> None:
        if side is self.loaded and any(token.key == "MANIFEST" for token in cursor.tokens):
            self.doubt = "only its manifest names the files"
            return
        self.files([cursor.next()], side)
        while cursor.take(","):
            self.files([cursor.next()], side)

    def _copy_into(self, cursor: Cursor) -> None:
        unloading = cursor.key() == STRING or is_stage(cursor.token())
        if unloading:
            self.files([cursor.next()], self.unloaded)
            if cursor.take("PARTITION", "BY"):
                self.expression(cursor, Scope(), ("FROM",))
        else:
            self.writes.add(self.table(cursor))
            cursor.take(GROUP)
        if not cursor.take("FROM"):
            if unloading:
                raise cursor.unexpected()
        elif cursor.key() == SUBQUERY:
            self.later(cursor.next(), Scope())
        elif unloading:
            self.read(cursor, Scope())
        elif cursor.key() in (STRING, PARAMETER):
            self._location(cursor, self.loaded)
        else:
            raise cursor.unexpected()

    def _unload(self, cursor: Cursor) -> None:
        group = cursor.next()
        cursor.expect("TO")
        self._location(cursor, self.unloaded)
        if group.key == SUBQUERY:
            self.later(group, Scope())
            return
        if [token.key for token in group.inside] != [STRING]:
            raise Unsure("an UNLOAD whose query is not written out")
        inner = split(literal(group.inside[0]), self.dialect)
        if len(inner) != 1 or inner[0].fault:
            raise Unsure("an UNLOAD whose query is not understood")
        self.query(Cursor(inner[0].tokens), Scope())

    def _load(self, cursor: Cursor) -> None:
        self.files(_uris(cursor.tokens), self.loaded)
        while cursor.key() not in ("INTO", "OVERWRITE", END):
            self.files([cursor.next()], self.loaded)
        cursor.skip(("OVERWRITE", "INTO"))
        if cursor.key() in TEMPORARY and cursor.key(1) == "TABLE":
            cursor.position += 2
            self.created, self.temporary = self.table(cursor), True
        else:
            cursor.take("TABLE")
            self.writes.add(self.table(cursor))
        if cursor.key() != END:
            self.expression(cursor, Scope(), ("FROM",))


def _starts_ctes(cursor: Cursor) -> bool:
    defines = cursor.key(2) == "AS" or (cursor.key(2) == GROUP and cursor.key(3) == "AS")
    option = cursor.key(1) in (
        "SCHEMABINDING",
        "ENCRYPTION",
        "VIEW_METADATA",
        "TAG",
        "OIDS",
        "SERDEPROPERTIES",
    )
    return cursor.key(1) == "RECURSIVE" or (defines and cursor.token(1).is_name and not option)


def _uris(statement: Sequence[Token]) -> list[Token]:
    """The values of a statement's `LOCATION`, and of `uri` or `uris` among its options."""
    found = []
    options = (token.inside for token in statement if token.key == GROUP)
    for cursor in map(Cursor, (statement, *options)):
        while cursor.key() != END:
            is_top = cursor.tokens is statement
            if cursor.next().key in (("LOCATION",) if is_top else ("URI", "URIS")) and (
                cursor.take("=") or is_top
            ):
                found.append(cursor.token())
    return found
