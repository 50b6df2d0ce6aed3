"""Statements that change rows: INSERT, UPDATE, DELETE, MERGE and SELECT INTO."""

from .cursor import Cursor, Name, Unsure, fold, table_parts
from .dialects import Dialect
from .queries import Queries
from .scopes import Aliases, Scope, is_cte
from .sources import Item
from .stored import Table
from .tokens import END, GROUP, PARAMETER, STRING, SUBQUERY, words

TEMPORARY = words("TEMP TEMPORARY VOLATILE")
_ROWS = words("SELECT WITH VALUES TABLE FROM SET VALUE") | {SUBQUERY}
_AFTER_INSERT_TARGET = _ROWS | words("AS PARTITION OVERRIDING DEFAULT BY OUTPUT REPLACE") | {GROUP}
_PRIORITIES = words("LOW_PRIORITY HIGH_PRIORITY DELAYED QUICK IGNORE")
_AFTER_ASSIGNMENTS = words("FROM WHERE RETURNING ORDER LIMIT")


class Changes(Queries):
    def __init__(self, dialect: Dialect) -> None:
        super().__init__(dialect)
        self.writes: set[Table] = set()
        self.created: Table | None = None
        self.temporary = False
        self.if_absent = False

    def body(self, cursor: Cursor, scope: Scope) -> None:
        if cursor.key() not in ("INSERT", "REPLACE", "UPDATE", "DELETE", "MERGE"):
            self.query(cursor, scope)
        elif self.dialect.family == "mssql" and (receiver := self._cut_output_into(cursor)):
            self._change_and_read(cursor, scope)
            self.writes.add(receiver)
        else:
            self._change_rows(cursor, scope)

    def returning(self, cursor: Cursor, scope: Scope) -> None:
        returns = any(token.key == "RETURNING" for token in cursor.tokens)
        (self._change_and_read if returns else self.body)(cursor, scope)

    def _change_and_read(self, cursor: Cursor, scope: Scope) -> None:
        """Parse a change that hands its rows on. Unless they are new, it reads its table."""
        is_insert, earlier, self.writes = cursor.key() == "INSERT", self.writes, set()
        self.body(cursor, scope)
        self.reads |= set() if is_insert else self.writes
        self.writes |= earlier

    def _cut_output_into(self, cursor: Cursor) -> Table | None:
        """Take the INTO of SQL Server's `OUTPUT … INTO table` out of the statement, and return that table."""
        keys = [token.key for token in cursor.tokens]
        if "OUTPUT" not in keys or "INTO" not in keys[(output := keys.index("OUTPUT")) :]:
            return None
        rest = Cursor(cursor.tokens)
        rest.position = (into := keys.index("INTO", output)) + 1
        receiver = None if rest.take(PARAMETER) else self.table(rest)
        rest.take(GROUP)
        cursor.tokens = [*cursor.tokens[:into], *cursor.tokens[rest.position :]]
        if any(token.key == "OUTPUT" for token in cursor.tokens[into:]):
            raise Unsure("a second OUTPUT")
        return receiver

    def _change_rows(self, cursor: Cursor, scope: Scope) -> None:
        key = cursor.key()
        cursor.position += 3 if cursor.key(1) == "OR" else 1
        if self.dialect.family in ("mysql", "ansi"):
            cursor.skip(_PRIORITIES)
        if cursor.take("TOP", GROUP) or cursor.take("TOP", SUBQUERY):
            self.later(cursor.token(-1), scope)
            cursor.take("PERCENT")
        if key in ("INSERT", "REPLACE"):
            self._insert(cursor, scope)
            return
        scope = Scope(scope.ctes, Aliases(scope.aliases, {}))
        {"UPDATE": self._update, "DELETE": self._delete, "MERGE": self._merge}[key](cursor, scope)
        self.expression(cursor, scope)

    def into(self, cursor: Cursor) -> None:
        if cursor.take("OUTFILE", "S3"):
            self.files([cursor.token()], self.unloaded)
        if self.dialect.family == "mysql" or (
            self.dialect.family == "snowflake" and cursor.key() == PARAMETER
        ):
            return
        if self.dialect.family not in ("postgres", "redshift", "mssql") or self.created:
            raise Unsure("an INTO that may name a table or a variable")
        cursor.skip(("LOCAL", "GLOBAL", "UNLOGGED"))
        if cursor.key() in TEMPORARY and (cursor.at_name(1) or cursor.key(1) == "TABLE"):
            self.temporary = True
            cursor.position += 1
        cursor.take("TABLE")
        self.created = self.table(cursor)
        if cursor.at_name() or cursor.key() == ",":
            raise cursor.unexpected()

    def _written(self, name: Name, scope: Scope, *, inserting: bool = False) -> Table:
        family = self.dialect.family
        never_cte = family in ("postgres", "redshift", "sqlite") or (
            inserting and family not in ("mssql", "ansi")
        )
        if not never_cte and is_cte(name, scope, self.dialect):
            raise Unsure("a change through a CTE")
        return table_parts(name, self.dialect)

    def _target(self, cursor: Cursor, scope: Scope) -> Item:
        self.only(cursor)
        name = cursor.name(self.dialect)
        cursor.take("*")
        alias = None if cursor.key() == "OUTPUT" else self.describe(cursor, scope, name)
        return Item(self._written(name, scope), alias)

    def _insert(self, cursor: Cursor, scope: Scope) -> None:
        cursor.take("OVERWRITE")
        if cursor.key() in ("ALL", "FIRST") and cursor.key(1) in ("INTO", "WHEN"):
            self.expression(cursor, scope, ("INTO",))
            while cursor.take("INTO"):
                self.writes.add(self.table(cursor))
                self.expression(cursor, scope, ("INTO", "SELECT", "WITH", SUBQUERY))
                # A subquery in the next condition is not yet the source of the rows.
                while cursor.key() == SUBQUERY and cursor.key(1) != END:
                    self.later(cursor.next(), scope)
                    self.expression(cursor, scope, ("INTO", "SELECT", "WITH", SUBQUERY))
            self.query(cursor, scope)
            return
        if not cursor.take("INTO") and cursor.key() in ("LOCAL", "DIRECTORY"):
            if not (cursor.take("DIRECTORY", STRING) and "://" in cursor.token(-1).text):
                raise Unsure("an INSERT into a directory")
            self.files([cursor.token(-1)], self.unloaded)
            self.expression(cursor, scope, _ROWS)
            self.query(cursor, scope)
            return
        cursor.take("TABLE")
        self.writes.add(self._written(cursor.name(self.dialect), scope, inserting=True))
        # With a string in the brackets this is a function, such as OPENQUERY or FILES.
        is_call = cursor.key() == GROUP and any(token.key == STRING for token in cursor.token().inside)
        if self.dialect.family == "teradata" and (cursor.key(), cursor.key(1)) == (GROUP, END):
            # A row, without the word VALUES.
            self.later(cursor.next(), scope)
            return
        if is_call or cursor.key() not in _AFTER_INSERT_TARGET:
            raise cursor.unexpected()
        cursor.take("WITH", GROUP)
        self.expression(cursor, scope, _ROWS)
        if cursor.key(-2) == "OVERRIDING":
            cursor.take("VALUE")
        if cursor.key() in ("SET", "VALUE"):
            self.expression(cursor, scope)
        else:
            self.query(cursor, scope)

    def _update(self, cursor: Cursor, scope: Scope) -> None:
        if self.dialect.family == "mysql":
            items = self.items(cursor, scope)
            cursor.expect("SET")
            self._change(self._assigned(cursor, scope, items), items)
            if cursor.key() == "FROM" and len(items) == 1:
                self._joined(cursor, scope, items[0])
            return
        target = self._target(cursor, scope)
        is_joined = self.dialect.family == "teradata" and cursor.key() == "FROM"
        if is_joined:
            self._joined(cursor, scope, target)
        cursor.expect("SET")
        self.expression(cursor, scope, _AFTER_ASSIGNMENTS)
        if not is_joined:
            self._joined(cursor, scope, target)

    def _assigned(self, cursor: Cursor, scope: Scope, items: list[Item]) -> list[Table]:
        """The tables that a MySQL UPDATE writes: those whose columns are assigned."""
        tables = [(item.alias,) if item.alias else item.table for item in items if item.table]
        owners: list[Table] = []
        while not owners or cursor.take(","):
            parts = [fold(cursor.next(), self.dialect)]
            while cursor.take("."):
                parts.append(fold(cursor.next(), self.dialect))
            if len(parts) == 1 and len(tables) != 1:
                raise Unsure("an assignment to a column that may be in one of several tables")
            owners.append(tuple(parts[:-1]) or tables[0])
            self.expression(cursor, scope, _AFTER_ASSIGNMENTS | {","})
        return owners

    def _change(self, names: list[Table], items: list[Item]) -> None:
        """Mark the FROM items that these names refer to as written, and the others as read."""
        places: dict[Table, list[int]] = {}
        for place, (table, alias) in enumerate(items):
            for known_as in {(alias,)} if alias else {table, table[-1:]} if table else ():
                places.setdefault(known_as, []).append(place)
        changed = set()
        for name in names:
            found = places.get(name, [])
            if len(found) != 1 or not (table := items[found[0]].table):
                raise Unsure("a change whose table is not certain")
            changed.add(found[0])
            self.writes.add(table)
        self.read_all([item for place, item in enumerate(items) if place not in changed])

    def _joined(self, cursor: Cursor, scope: Scope, target: Item) -> None:
        """The FROM or USING that may follow the target of UPDATE or DELETE."""
        assert target.table
        items = self.items(cursor, scope) if cursor.take("FROM") or cursor.take("USING") else []
        name = target.table[-1].lower()
        is_alias = len(target.table) == 1 and any(name == (item.alias or "").lower() for item in items)
        namesakes = [item for item in items if item.table and item.table[-1].lower() == name]
        if self.dialect.family in ("mssql", "mysql", "teradata") and not target.alias:
            if is_alias or any(not item.alias for item in namesakes):
                self._change([target.table], items)
                return
            if len(namesakes) == 1 and namesakes[0].table == target.table and namesakes[0].alias:
                self._change([(namesakes[0].alias,)], items)
                return
        if is_alias and not target.alias:
            raise Unsure("a change whose table is not certain")
        self.writes.add(target.table)
        self.read_all(items)

    def _delete(self, cursor: Cursor, scope: Scope) -> None:
        cursor.take("FROM")
        targets = [self._target(cursor, scope)]
        if self.dialect.family == "mssql" and cursor.take("OUTPUT"):
            self.expression(cursor, scope, _AFTER_ASSIGNMENTS)
        while self.dialect.family == "mysql" and cursor.take(","):
            targets.append(self._target(cursor, scope))
        if len(targets) > 1:
            if not (cursor.take("FROM") or cursor.take("USING")):
                raise cursor.unexpected()
            self._change([target.table or () for target in targets], self.items(cursor, scope))
        elif cursor.key() == "FROM" and self.dialect.family not in ("mssql", "mysql", "teradata"):
            raise cursor.unexpected()
        else:
            self._joined(cursor, scope, targets[0])
        if cursor.key() not in (END, "WHERE", "RETURNING", "ORDER", "LIMIT", "OUTPUT", "OPTION"):
            raise cursor.unexpected()

    def _merge(self, cursor: Cursor, scope: Scope) -> None:
        cursor.take("WITH", "SCHEMA", "EVOLUTION")
        cursor.take("INTO")
        assert scope.aliases
        # The source cannot see the target's alias. All that follows it can.
        hidden = Aliases(None, {})
        table = self._target(cursor, Scope(scope.ctes, hidden)).table
        assert table
        self.writes.add(table)
        cursor.expect("USING")
        self.read_all(self.items(cursor, scope))
        scope.aliases.names.update(hidden.names)
