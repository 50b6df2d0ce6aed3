"""Runs through the statements of a script, and follows what they do to the session."""

import re

from . import alterations, blocks
from .alterations import SCHEMA_SETTING
from .changes import TEMPORARY
from .cursor import Cursor, Unsure, fold
from .scopes import Scope
from .session import DEFAULT, UNKNOWN, Created, Session
from .statements import Statements
from .tokens import END, GROUP, PARAMETER, QUOTED, STRING, SUBQUERY, Source, Token, words

_HARMLESS = words(
    """GRANT REVOKE ANALYZE ANALYSE VACUUM COMMENT SHOW DESCRIBE DESC PRAGMA LOCK UNLOCK SAVEPOINT RELEASE
    REINDEX CLUSTER CHECKPOINT OPTIMIZE MSCK LISTEN UNLISTEN NOTIFY FLUSH UNSET PUT GET LIST REMOVE PRINT
    ATTACH DETACH DEALLOCATE UNDROP INSTALL COLLECT BT ET"""
)
_WITH_TABLES = words(
    """SELECT WITH VALUES TABLE FROM INSERT REPLACE UPDATE DELETE MERGE TRUNCATE COPY UNLOAD LOAD EXPORT
    REFRESH"""
) | {SUBQUERY}
_CREATE_MODIFIERS = TEMPORARY | words(
    """OR REPLACE ALTER REFRESH GLOBAL LOCAL UNLOGGED TRANSIENT EXTERNAL FOREIGN MATERIALIZED SECURE DYNAMIC
    ICEBERG HYBRID SNAPSHOT VIRTUAL STREAMING UNIQUE CLUSTERED NONCLUSTERED COLUMNSTORE FULLTEXT SPATIAL
    SEARCH VECTOR SQL SECURITY INVOKER PROTECTED MULTI DIALECT SET MULTISET"""
)
_NO_LINEAGE = words(
    """INDEX SCHEMA DATABASE CATALOG SEQUENCE ROLE USER GROUP TYPE DOMAIN EXTENSION STAGE FILE WAREHOUSE TAG
    STATISTICS"""
)
_TRANSACTION = words("TRANSACTION TRAN WORK DEFERRED IMMEDIATE EXCLUSIVE ISOLATION READ NAME") | {END}
_BLOCKS = words("IF LOOP WHILE REPEAT FOR CASE DELIMITER")
_BODY_STARTS = words("BEGIN DECLARE LOOP WHILE REPEAT THEN")
_ROUTINES = words("PROCEDURE PROC FUNCTION TRIGGER EVENT TASK RULE PACKAGE")
_STATEMENT_STARTS = words("SELECT INSERT UPDATE DELETE MERGE TRUNCATE CREATE EXEC EXECUTE USE")
_FOLLOWS_USE = words("clickhouse hive mssql mysql redshift snowflake teradata trino")
_NAMED_IN_REASONS = _BLOCKS | words("CALL DO EXEC EXECUTE PREPARE BEGIN DECLARE")

# Patterns for text that was not understood, strings and all.
_CHANGES_SCHEMA = SCHEMA_SETTING + r"|\bset\s+(?:schema|catalog)\b"
_CHANGES_DATABASE = (
    r"(?i)\buse\s(?!\s*(?:index|key|role|warehouse|secondary)\b)|@@dataset_project|\bset\s+catalog\b"
)
_MAKES_TEMPORARY = (
    r"(?i)\b(?:(?:temp|temporary|volatile)[\s*/]+(?:table|view)|into\s+temp(?:orary)?(?:\s+table)?)\s+"
    r"(?:if\s+not\s+exists\s+)?(?:identifier\s*\(\s*')?((?:\"[^\"]{0,255}\"|[\w$.`])+)"
)


def run(script: list[Source], session: Session) -> None:
    # Blocks are not parsed, so all up to the last END may be inside one.
    ends = [place for place, statement in enumerate(script) if _ends_block(statement)]
    skip_to = -1
    for place, source in enumerate(script):
        session.number += 1
        try:
            if place <= skip_to:
                raise Unsure("a procedural block")
            if _opens_block(source, session):
                closed = ends and ends[-1] >= place and session.dialect.family != "mssql"
                skip_to = ends[-1] if closed else len(script)
                raise Unsure(source.fault or "a procedural block")
            if source.fault:
                raise Unsure(source.fault)
            if source.tokens[0].key == "DO" and session.dialect.family == "postgres":
                _block(source, session)
            else:
                _statement(source, session)
        except Unsure as reason:
            session.doubt(str(reason))
            _assume_the_worst(source.text, session)


def _block(block: Source, session: Session) -> None:
    for source in list(blocks.statements(block, session)):
        try:
            _statement(source, session)
        except Unsure as reason:
            session.doubt(f"in a DO block, {reason}")
            _assume_the_worst(source.text, session)


def _ends_block(source: Source) -> bool:
    # A delimiter such as $$ becomes part of the word.
    return any(token.key.partition("$")[0] == "END" for token in source.tokens[:1] + source.tokens[-2:])


def _opens_block(source: Source, session: Session) -> bool:
    cursor, family = Cursor(source.tokens), session.dialect.family
    first = cursor.key()
    if first in ("CREATE", "ALTER"):
        keys = [token.key for token in source.tokens]
        kind = next((key for key in keys if key in _ROUTINES or key in ("TABLE", "VIEW", "INDEX")), None)
        if kind not in _ROUTINES:
            return False
        return family == "mssql" or bool(source.fault) or not _BODY_STARTS.isdisjoint(keys)
    if first == "WITH" and cursor.key(1) == "FUNCTION":
        return cursor.key(2) != "AS"
    if first == "BEGIN":
        return cursor.key(1) not in _TRANSACTION
    if first == "DECLARE":
        return family in ("snowflake", "oracle", "ansi")
    labelled = cursor.key(1) == ":" or (cursor.token(1).text.startswith(":") and first not in _WITH_TABLES)
    return first in _BLOCKS or labelled


def _assume_the_worst(text: str, session: Session) -> None:
    """Update the session for a statement that was not understood, as it may have changed what later names
    mean.
    """
    text = re.sub(r"--.*", "", text)
    if re.search(_CHANGES_SCHEMA, text):
        session.schema = UNKNOWN
    if session.dialect.family not in ("postgres", "sqlite") and re.search(_CHANGES_DATABASE, text):
        session.schema = UNKNOWN
        session.database = DEFAULT if session.dialect.family == "mysql" else UNKNOWN
    for name in re.findall(_MAKES_TEMPORARY, text):
        last = name.rpartition(".")[2]
        session.suspect(fold(Token(QUOTED if last.endswith('"') else "", last.strip('"`')), session.dialect))


def _statement(source: Source, session: Session) -> None:
    cursor, found = Cursor(source.tokens), Statements(session.dialect)
    if session.dialect.family == "teradata":
        _skip_locks(cursor)
    first = cursor.key()
    start = cursor.token().start if cursor.position else 0
    if first in _WITH_TABLES and (first, cursor.key(1)) != ("REPLACE", "VIEW"):
        found.statement(cursor)
    else:
        cursor.position += 1
        _other(first, cursor, source, found, session)
    found.finish()
    temporary = found.temporary or bool(found.created and session.is_temporary_by_name(found.created))
    if found.created and temporary and found.if_absent and session.holds(found.created):
        found.writes, found.created = {found.created}, None
    created = Created(found.created, temporary, found.if_absent) if found.created else None
    text = source.text[start - source.start :] if start else source.text
    session.record(text, found.reads, found.writes, created, empties=first == "TRUNCATE")
    session.loaded |= found.loaded
    session.unloaded |= found.unloaded
    if found.doubt:
        session.doubt(found.doubt)
    if first == "TRUNCATE":
        if cursor.key(-1) == "CASCADE":
            session.doubt("TRUNCATE CASCADE also empties tables that it does not name")
    elif found.created and temporary and any(token.key == "DROP" for token in source.tokens):
        session.until_commit += filter(None, [session.temporary(found.created)])


def _skip_locks(cursor: Cursor) -> None:
    """Move past Teradata's `LOCKING ROW FOR ACCESS`, which comes before a statement."""
    if cursor.key() in ("LOCK", "LOCKING"):
        while cursor.key() not in ("SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "MERGE", END):
            cursor.position += 1


def _other(first: str, cursor: Cursor, source: Source, found: Statements, session: Session) -> None:
    family = session.dialect.family
    if first in ("CREATE", "REPLACE"):
        _create(cursor, found, session)
    elif first == "USE" or (first, family) == ("DATABASE", "teradata"):
        _use(cursor, session)
    elif first in ("SET", "RESET", "DECLARE", "ASSERT"):
        _set(first, cursor, source, found, session)
    elif first == "EXPLAIN":
        if re.search(r"(?i)\banaly[sz]e\b", source.text):
            raise Unsure("EXPLAIN ANALYZE runs its statement")
    else:
        if family == "mssql" and first not in ("GRANT", "REVOKE"):
            _refuse_second_statement(cursor)
        if first == "DROP":
            alterations.drop(cursor, found, session)
        elif first == "ALTER":
            alterations.alter(cursor, source, found, session)
        elif first == "RENAME":
            alterations.rename(cursor, found, session)
        elif first == "EXCHANGE":
            alterations.exchange(cursor, found, session)
        elif family == "mssql" and first in ("EXEC", "EXECUTE") and cursor.key() == "SP_RENAME":
            alterations.sp_rename(cursor, session)
        elif first in ("BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT"):
            partly = any(token.key == "TO" for token in source.tokens)
            session.end_transaction(rolled_back=first in ("ROLLBACK", "ABORT"), partly=partly)
        elif first not in _HARMLESS or any(token.key == "->>" for token in source.tokens):
            raise Unsure(f"{first} is not followed" if first in _NAMED_IN_REASONS else "an unknown statement")


def _refuse_second_statement(cursor: Cursor) -> None:
    """Give up if another statement seems to start here. SQL Server needs no semicolon between statements."""
    for ahead in range(len(cursor.tokens)):
        if cursor.key(ahead) in _STATEMENT_STARTS and cursor.key(ahead - 1) != "ON":
            raise Unsure("statements without a semicolon between them")


def _create(cursor: Cursor, found: Statements, session: Session) -> None:
    family, is_external = session.dialect.family, False
    while cursor.key() in _CREATE_MODIFIERS or cursor.key() in ("ALGORITHM", "DEFINER"):
        is_external |= cursor.key() == "EXTERNAL"
        found.temporary |= cursor.next().key in TEMPORARY
        if cursor.take("="):
            cursor.position += 1
            cursor.skip(("@", GROUP, PARAMETER, QUOTED, STRING))
    kind = cursor.next().key
    if kind in ("TABLE", "VIEW") and not (cursor.key() == "FUNCTION" and cursor.token(1).is_name):
        # With a query, the location is where the new rows go.
        has_query = any(token.key in ("SELECT", SUBQUERY) for token in cursor.tokens)
        found.create(cursor, is_external=is_external and not has_query)
        if kind == "VIEW" and family in ("snowflake", "sqlite") and not found.temporary:
            # Names in such a view are looked up beside the view.
            found.finish()
            home = (found.created or ())[:-1]
            found.reads = {home[: max(0, len(home) + 1 - len(name))] + name for name in found.reads}
    elif kind not in _NO_LINEAGE:
        raise Unsure("a function, procedure or other object whose definition is not followed")
    elif family == "mssql" or (kind == "SCHEMA" and family != "snowflake"):
        _refuse_second_statement(cursor)
    elif family == "snowflake" and kind in ("SCHEMA", "DATABASE"):
        # Snowflake moves into what it creates, so with IF NOT EXISTS it may or may not move.
        maybe = cursor.take("IF", "NOT", "EXISTS")
        before = session.database, session.schema
        session.database, session.schema = before[0] if kind == "SCHEMA" else UNKNOWN, UNKNOWN
        _enter(kind, found.table(cursor), session)
        if maybe:
            session.database = before[0] if session.database == before[0] else UNKNOWN
            session.schema = before[1] if (session.database, session.schema) == before else UNKNOWN
        if cursor.key() == "CLONE":
            raise Unsure("a clone of a whole schema or database")


def _use(cursor: Cursor, session: Session) -> None:
    if cursor.key() in ("ROLE", "WAREHOUSE", "SECONDARY") and cursor.key(1) != END:
        return
    named = cursor.key() in ("DATABASE", "SCHEMA", "CATALOG") and cursor.key(1) not in (END, ".")
    kind = cursor.next().key if named else ""
    parts = Statements(session.dialect).table(cursor)
    cursor.expect(END)
    _enter(kind, parts, session)


def _enter(kind: str, parts: tuple[str, ...], session: Session) -> None:
    family = session.dialect.family
    if len(parts) == 2 and family != "ansi":
        session.database, session.schema = parts
    elif len(parts) > 1 or family not in _FOLLOWS_USE:
        session.database = session.schema = UNKNOWN
    elif family == "snowflake" and kind != "SCHEMA":
        session.database, session.schema = parts[0], "PUBLIC"
    elif family in ("mssql", "redshift"):
        session.database = parts[0]
    elif kind == "CATALOG":
        session.database, session.schema = parts[0], "default" if family == "hive" else UNKNOWN
    else:
        session.schema = parts[0]


def _set(first: str, cursor: Cursor, source: Source, found: Statements, session: Session) -> None:
    cursor.take("SESSION")
    while first == "DECLARE" and cursor.token().is_name and (cursor.position == 1 or cursor.key(-1) == ","):
        session.variables.add(cursor.next().text.lower())
        cursor.take(",")
    has_path = session.dialect.family in ("postgres", "redshift", "duckdb")
    if has_path and first == "RESET" and cursor.key() in ("SEARCH_PATH", "ALL"):
        session.schema, session.schema_set_in_transaction = DEFAULT, True
    elif has_path and first == "SET" and (cursor.take("SEARCH_PATH") or cursor.take("SCHEMA")):
        cursor.skip(("TO", "="))
        session.schema, session.schema_set_in_transaction = _only_schema(cursor, session), True
    elif re.search(_CHANGES_SCHEMA, source.text):
        _assume_the_worst(source.text, session)
    else:
        if session.dialect.family == "mssql":
            _refuse_second_statement(cursor)
        found.expression(cursor, Scope())


def _only_schema(cursor: Cursor, session: Session) -> str | None:
    token = cursor.next()
    if cursor.key() != END:
        return UNKNOWN
    if token.key == "DEFAULT":
        return DEFAULT
    if token.key == STRING:
        token = Token(QUOTED, token.text[1:-1], True)
    return fold(token, session.dialect) if token.is_name and re.fullmatch(r"[\w-]+", token.text) else UNKNOWN
