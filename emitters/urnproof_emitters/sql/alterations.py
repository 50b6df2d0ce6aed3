"""Statements that drop, rename, swap or alter tables."""

import re

from .changes import TEMPORARY
from .cursor import Cursor, Unsure, fold, name_in, table_parts
from .scopes import Scope
from .session import UNKNOWN, Session
from .statements import Statements
from .stored import Table
from .tokens import END, STRING, SUBQUERY, Source, words

SCHEMA_SETTING = r"(?i)search_path|current_schema|@@dataset"

_MOVES_ROWS = words("SWAP EXCHANGE APPEND ATTACH SWITCH SELECT EXECUTE FROM") | {SUBQUERY}
_KINDS = words("TABLE TABLES VIEW MATERIALIZED DYNAMIC ICEBERG FOREIGN")
_PARTS_OF_A_TABLE = words("COLUMN CONSTRAINT INDEX KEY PARTITION ROLLUP")
# In the others, a new name without a schema is in the session's, and not beside the table.
_RENAME_IN_PLACE = words("bigquery duckdb mssql oracle postgres redshift sqlite vertica")


def drop(cursor: Cursor, found: Statements, session: Session) -> None:
    cursor.skip(TEMPORARY)
    if cursor.next().key in ("TABLE", "VIEW"):
        cursor.take("IF", "EXISTS")
        try:
            session.drop(found.table(cursor))
            while cursor.take(","):
                session.drop(found.table(cursor))
        except Unsure:
            # DROP has no lineage, whatever it names.
            return


def rename(cursor: Cursor, found: Statements, session: Session) -> None:
    """Parse what follows RENAME: pairs of names, which take effect one after the other."""
    cursor.skip(_KINDS)
    pairs: list[tuple[Table, Table]] = []
    while not pairs or cursor.take(","):
        old = found.table(cursor)
        if cursor.next().key not in ("TO", "AS"):
            raise Unsure("RENAME is not followed")
        pairs.append((old, _new_name(old, found.table(cursor), session)))
    for pair in pairs:
        session.rename(pair)


def exchange(cursor: Cursor, found: Statements, session: Session) -> None:
    cursor.expect("TABLES")
    one = found.table(cursor)
    cursor.expect("AND")
    other = found.table(cursor)
    session.rename((one, other), (other, one))


def sp_rename(cursor: Cursor, session: Session) -> None:
    arguments = [[token] for token in cursor.tokens if token.key == STRING]
    if len(arguments) != 2 or any(token.text.startswith("@") for token in cursor.tokens):
        raise Unsure("an sp_rename that may not be of a table")
    old, new = (table_parts(name_in(argument, session.dialect), session.dialect) for argument in arguments)
    session.rename((old, _new_name(old, new, session)))


def _new_name(old: Table, new: Table, session: Session) -> Table:
    return old[:-1] + new if len(new) == 1 and session.dialect.family in _RENAME_IN_PLACE else new


def alter(cursor: Cursor, source: Source, found: Statements, session: Session) -> None:
    if cursor.key() == "SESSION" and re.search(SCHEMA_SETTING, source.text):
        session.schema = UNKNOWN
    if cursor.key() in _KINDS:
        cursor.skip(_KINDS)
        cursor.take("IF", "EXISTS")
        found.only(cursor)
        _alter_table(found.table(cursor), cursor, found, session)
    while (key := cursor.next().key) != END:
        if key in _MOVES_ROWS and cursor.key(-2) not in ("COLUMN", "ADD", "DROP"):
            raise Unsure("an ALTER that moves rows or changes a query")
        if key == "RENAME" and cursor.key() in ("TO", "AS") and cursor.key(-2) == ",":
            raise Unsure("an ALTER that renames a table among other changes")


def _alter_table(table: Table, cursor: Cursor, found: Statements, session: Session) -> None:
    if cursor.take("ON", "CLUSTER"):
        cursor.position += 1
    if cursor.take("SWAP", "WITH"):
        other = found.table(cursor)
        # StarRocks names only the table, which is in the same database.
        other = table[:-1] + other if len(other) == 1 and session.dialect.family == "mysql" else other
        session.rename((table, other), (other, table))
    elif cursor.key() == "RENAME" and cursor.key(1) not in _PARTS_OF_A_TABLE and cursor.key(2) != "TO":
        cursor.position += 1
        cursor.skip(("TO", "AS"))
        session.rename((table, _new_name(table, found.table(cursor), session)))
    elif cursor.take("SET", "SCHEMA"):
        session.rename((table, (*table[:-2], fold(cursor.next(), session.dialect), table[-1])))
    elif cursor.take("APPEND", "FROM"):
        found.writes.add(table)
        found.read(cursor, Scope())
    elif cursor.take("DROP", "COLUMN"):
        found.writes.add(table)
    elif cursor.take("DELETE") or cursor.take("UPDATE"):
        found.writes.add(table)
        found.expression(cursor, Scope())
