"""Parses FROM clauses. It is strict: at a word that has no known place in one, it gives up."""

from typing import NamedTuple

from .cursor import Cursor, Name, Unsure, fold, name_in
from .expressions import BEFORE_BY, Expressions
from .scopes import Scope, is_path
from .stored import Table
from .tokens import END, GROUP, PARAMETER, SET_OPERATORS, STRING, SUBQUERY, Token, words

_ROW_MAKERS = words(
    """UNNEST FLATTEN GENERATOR GENERATE_SERIES GENERATE_SUBSCRIPTS RANGE SEQUENCE EXPLODE EXPLODE_OUTER
    NUMBERS POSEXPLODE INLINE STACK SPLIT_TO_TABLE STRTOK_SPLIT_TO_TABLE STRING_SPLIT STRING_TO_TABLE XMLTABLE
    REGEXP_SPLIT_TO_TABLE REGEXP_MATCHES OPENJSON JSON_TABLE JSON_TREE JSON_EACH JSON_EACH_TEXT JSONB_EACH
    JSONB_EACH_TEXT JSON_ARRAY_ELEMENTS JSON_ARRAY_ELEMENTS_TEXT JSONB_ARRAY_ELEMENTS JSON_OBJECT_KEYS
    JSONB_ARRAY_ELEMENTS_TEXT JSONB_OBJECT_KEYS JSON_TO_RECORD JSON_TO_RECORDSET JSONB_TO_RECORD
    JSONB_TO_RECORDSET JSON_POPULATE_RECORDSET JSONB_POPULATE_RECORDSET JSONB_PATH_QUERY"""
)
_FILE_READERS = words("READ_PARQUET READ_CSV READ_CSV_AUTO READ_JSON READ_JSON_AUTO READ_FILES DELTA_SCAN")
_JOIN_KINDS = words(
    "NATURAL INNER LEFT RIGHT FULL OUTER CROSS SEMI ANTI ASOF POSITIONAL DIRECTED GLOBAL ANY ALL"
)
_CLICKHOUSE_CLAUSES = words("PREWHERE SETTINGS FORMAT")
_JOINS = words("JOIN STRAIGHT_JOIN APPLY")
_CLAUSES = words("WHERE HAVING QUALIFY WINDOW LIMIT OFFSET FETCH FOR RETURNING WITH ON INTO OPTION SET WHEN")
_MODIFIERS = words(
    "AT BEFORE CHANGES END PIVOT UNPIVOT MATCH_RECOGNIZE MATCH_CONDITION PARTITION REPEATABLE SEED WITH"
)
_SAMPLES = words("BERNOULLI SYSTEM ROW BLOCK RESERVOIR SYSTEM_ROWS")
_VERSIONS = words("SYSTEM_TIME SYSTEM_VERSION TIMESTAMP VERSION")
_CONDITION_ENDS = (
    _JOINS
    | BEFORE_BY
    | SET_OPERATORS
    | words(", ON USING WHERE HAVING WINDOW LIMIT FOR RETURNING INTO SET LATERAL WHEN SELECT BY")
)


class Item(NamedTuple):
    """An entry of a FROM clause."""

    table: Table | None
    alias: str | None


class Sources(Expressions):
    def read_all(self, items: list[Item]) -> None:
        self.reads.update(item.table for item in items if item.table)

    def only(self, cursor: Cursor) -> None:
        if (
            cursor.key() == "ONLY"
            and cursor.at_name(1)
            and self.dialect.family in ("postgres", "redshift", "ansi")
        ):
            cursor.position += 1

    def items(self, cursor: Cursor, scope: Scope) -> list[Item]:
        """Parse a FROM clause, starting after its first word."""
        found: list[Item] = []
        while True:
            if cursor.key() == GROUP:
                inner = Cursor(cursor.next().inside)
                joined = self.items(inner, scope)
                inner.expect(END)
                # Two words in brackets may be a table and its alias, or a command and its table.
                if len(joined) == 1 and _two_words(inner):
                    raise inner.unexpected()
                found += joined
                self.describe(cursor, scope, None)
            else:
                found.append(self._item(cursor, scope))
            self._conditions(cursor, scope)
            if not (cursor.take(",") or self._join(cursor)):
                break
        if not (self._at_clause(cursor) or cursor.key() in (END, "SELECT", "FROM", "USING")):
            raise cursor.unexpected()
        return found

    def _conditions(self, cursor: Cursor, scope: Scope) -> None:
        while True:
            if cursor.key() == "ON" and not _at_upsert(cursor):
                cursor.position += 1
                self.expression(cursor, scope, _CONDITION_ENDS)
            elif cursor.take("USING", GROUP):
                if cursor.take("AS"):
                    cursor.position += 1
            elif cursor.take("LATERAL", "VIEW"):
                cursor.take("OUTER")
                self._function(cursor, scope)
                self.expression(cursor, scope, _CONDITION_ENDS)
                # These commas are between the view's columns.
                while cursor.take(","):
                    self.expression(cursor, scope, _CONDITION_ENDS)
            elif self.dialect.family == "clickhouse" and (length := _array_join_length(cursor)):
                cursor.position += length
                self.expression(cursor, scope, _CONDITION_ENDS - {","})
            else:
                return

    def _join(self, cursor: Cursor) -> bool:
        ahead = _join_length(cursor)
        if _array_join_length(cursor):
            raise Unsure("ARRAY JOIN, which joins no table")
        cursor.position += ahead
        return ahead > 0

    def _at_clause(self, cursor: Cursor) -> bool:
        key, following = cursor.key(), cursor.key(1)
        if key in _CLICKHOUSE_CLAUSES:
            return self.dialect.family == "clickhouse"
        if key in BEFORE_BY:
            return following == "BY"
        if key in ("OFFSET", "WINDOW", "OPTION", "QUALIFY", "FETCH") and following in (
            ",",
            "ON",
            "JOIN",
            END,
        ):
            return False
        return (
            key in _CLAUSES or key in SET_OPERATORS or (key, following) in (("START", "WITH"), ("LOCK", "IN"))
        )

    def _function(self, cursor: Cursor, scope: Scope) -> None:
        name = cursor.token().text.upper() if cursor.take("PG_CATALOG", ".") else cursor.key()
        if name in _FILE_READERS and cursor.key(1) == GROUP:
            known = len(self.loaded)
            self.files(cursor.token(1).inside[:1], self.loaded)
            if len(self.loaded) == known:
                self.doubt = "a file that is in no file store"
        elif name not in _ROW_MAKERS or cursor.key(1) not in (GROUP, SUBQUERY):
            raise Unsure("a table function that is not known")
        cursor.position += 1
        self.later(cursor.next(), scope)

    def _item(self, cursor: Cursor, scope: Scope) -> Item:
        assert scope.aliases
        family = self.dialect.family
        lateral = cursor.take("LATERAL")
        self.only(cursor)
        if family in ("hive", "ansi") and cursor.key() == "STREAM" and cursor.at_name(1):
            raise Unsure("a streaming source")
        key, name, table = cursor.key(), None, None
        if key == SUBQUERY:
            self.later(cursor.next(), scope if lateral else Scope(scope.ctes, scope.aliases.outer))
        elif cursor.take("VALUES"):
            self.later(cursor.expect(GROUP), scope)
            while cursor.take(",", GROUP):
                self.later(cursor.token(-1), scope)
        elif cursor.take("TABLE", GROUP):
            call = Cursor(cursor.token(-1).inside)
            if family == "snowflake" and call.key() == STRING:
                table = self.source(name_in(call.tokens, self.dialect), scope)
            else:
                self._function(call, scope)
                self.expression(call, scope)
        elif family == "snowflake" and cursor.take("SEMANTIC_VIEW", GROUP):
            table = self.table(Cursor(cursor.token(-1).inside))
        elif (family == "snowflake" and is_stage(cursor.token())) or (
            family in ("duckdb", "hive") and key == STRING and "://" in cursor.token().text
        ):
            self.files([cursor.next()], self.loaded)
            cursor.take(GROUP)
        elif family == "redshift" and cursor.take("UNPIVOT"):
            if not is_path(cursor.name(self.dialect), scope, self.dialect):
                raise cursor.unexpected()
        else:
            start = cursor.position
            name = cursor.name(self.dialect)
            if cursor.key() in (GROUP, SUBQUERY) or lateral:
                cursor.position, name = start, None
                self._function(cursor, scope)
            else:
                table = self.source(name, scope)
                cursor.take("*")
        return Item(table, self.describe(cursor, scope, name))

    def describe(self, cursor: Cursor, scope: Scope, name: Name | None) -> str | None:
        """Moves past all that may follow a table, and returns its alias."""
        assert scope.aliases
        aliases: list[Token] = []
        may_alias = True
        while True:
            if self._modifier(cursor, scope, aliases):
                may_alias = True
            elif may_alias and (cursor.take("AS") or self._at_alias(cursor)):
                if not cursor.token().is_name:
                    raise cursor.unexpected()
                aliases.append(cursor.next())
                may_alias = False
                cursor.take(GROUP)
            else:
                break
        for alias in aliases:
            scope.aliases.names[alias.text.lower()] = False
        if name:
            own = (aliases[0].text if aliases else name.parts[-1]).lower()
            schemas = [part.lower() for part in name.parts[:-1]]
            unaliased = bool(schemas) and not aliases and self.dialect.family != "bigquery"
            scope.aliases.names[own] = own in schemas or unaliased
        return fold(aliases[0], self.dialect) if aliases else None

    def _at_alias(self, cursor: Cursor) -> bool:
        return cursor.at_name() and not (
            self._at_clause(cursor) or _join_length(cursor) or _array_join_length(cursor)
        )

    def _modifier(self, cursor: Cursor, scope: Scope, aliases: list[Token]) -> bool:
        key, following = cursor.key(), cursor.key(1)
        if key in _MODIFIERS and following == GROUP:
            cursor.position += 1
            self.later(cursor.next(), scope)
        elif key == "UNPIVOT" and following in ("INCLUDE", "EXCLUDE"):
            cursor.position += 3
            self.later(cursor.expect(GROUP), scope)
        elif key in ("TABLESAMPLE", "SAMPLE") and (following == GROUP or following in _SAMPLES):
            cursor.position += 1
            cursor.skip(_SAMPLES)
            self.later(cursor.expect(GROUP), scope)
        elif key in ("USE", "FORCE", "IGNORE") and following in ("INDEX", "KEY"):
            cursor.position += 2
            cursor.skip(("FOR", "JOIN", "ORDER", "GROUP", "BY"))
            cursor.expect(GROUP)
        elif (key == "FOR" and following in _VERSIONS) or (key in _VERSIONS and cursor.key(2) == "OF"):
            cursor.position += 2
            self.expression(cursor, scope, _CONDITION_ENDS)
            # The point in time runs into the alias, if there is one.
            last = -1
            while cursor.key(last) in _JOIN_KINDS:
                last -= 1
            if cursor.token(last).is_name:
                aliases.append(cursor.token(last))
        elif cursor.take("INDEXED", "BY") or (self.dialect.family == "redshift" and cursor.take("AT")):
            cursor.position += 1
        else:
            return (
                cursor.take("WITH", "ORDINALITY")
                or cursor.take("WITH", "OFFSET")
                or cursor.take("NOT", "INDEXED")
                or (self.dialect.family == "clickhouse" and cursor.take("FINAL"))
            )
        return True


def _join_length(cursor: Cursor) -> int:
    for ahead in range(5):
        if cursor.key(ahead) in _JOINS:
            return ahead + 1
        if cursor.key(ahead) not in _JOIN_KINDS:
            break
    return 0


def _array_join_length(cursor: Cursor) -> int:
    ahead = int(cursor.key() == "LEFT")
    return ahead + 2 if (cursor.key(ahead), cursor.key(ahead + 1)) == ("ARRAY", "JOIN") else 0


def _two_words(cursor: Cursor) -> bool:
    return [token.is_name and token.key != "AS" for token in cursor.tokens[:2]] == [True, True]


def _at_upsert(cursor: Cursor) -> bool:
    following = cursor.key(1), cursor.key(2)
    return following == ("DUPLICATE", "KEY") or (
        following[0] == "CONFLICT" and following[1] in (GROUP, "DO", "ON")
    )


def is_stage(token: Token) -> bool:
    return token.key in (PARAMETER, STRING) and token.text.lstrip("'").startswith("@")
