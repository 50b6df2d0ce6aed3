"""Statements to parse, and the tables that sqlglot finds in them."""

import random
from pathlib import Path

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

PLATFORMS = ("postgres", "redshift", "sqlite", "mysql", "snowflake", "bigquery", "athena")
FOLDER = Path(__file__).parent / "sql"
COMPOSED_PER_PLATFORM = 70


def written(platform):
    """One statement a line: those that every database takes, and this one's own."""
    return [
        line for name in ("common", platform) for line in (FOLDER / f"{name}.sql").read_text().splitlines()
    ]


class Composer:
    """Nests clauses at random. CTEs share their names with tables, so that scopes decide what a name is."""

    def __init__(self, platform):
        self.platform = platform
        self.random = random.Random(platform)
        self.aliases = 0

    def pick(self, *choices):
        chosen = self.random.choice(choices)
        return chosen() if callable(chosen) else chosen

    def table(self):
        quote = "`" if self.platform in ("mysql", "bigquery") else '"'
        name = self.pick("orders", "users", "events", "Items", "stock", f"{quote}Order Lines{quote}")
        deepest = "mart." if self.platform in ("mysql", "sqlite") else "lake.mart."
        return self.pick("", "", "", "raw.", f"{quote}Sales{quote}.", deepest) + name

    def alias(self):
        self.aliases += 1
        return f"{self.pick(' ', ' AS ')}a{self.aliases}"

    def value(self, depth):
        if depth <= 0:
            return self.pick(
                "id", "1.5", "'from users'", "COUNT(*)", "CAST(n AS DECIMAL(9, 2))", "/* FROM x */ n"
            )
        return self.pick(
            lambda: self.value(0),
            lambda: f"({self.query(depth - 1)})",
            lambda: f"COALESCE({self.value(depth - 1)}, {self.value(0)})",
            lambda: f"CASE WHEN {self.condition(depth - 1)} THEN {self.value(depth - 1)} END",
            "SUM(n) OVER (PARTITION BY id ORDER BY ts)",
            "EXTRACT(YEAR FROM ts)",
        )

    def condition(self, depth):
        if depth <= 0:
            return self.pick("id = 1", "n IS DISTINCT FROM m", "id IN (1, 2)", "n BETWEEN 1 AND 2")
        return self.pick(
            lambda: self.condition(0),
            lambda: f"id IN ({self.query(depth - 1)})",
            lambda: f"NOT EXISTS ({self.query(depth - 1)})",
            lambda: f"({self.condition(depth - 1)} OR n > {self.value(depth - 1)})",
        )

    def source(self, depth):
        if depth <= 0 or self.random.random() < 0.6:
            return self.table() + self.alias()
        return self.pick(
            lambda: f"({self.query(depth - 1)}){self.alias()}",
            lambda: f"({self.source(0)} JOIN {self.source(depth - 1)} ON {self.condition(0)})",
        )

    def sources(self, depth):
        return self.source(depth) + "".join(
            self.pick(
                lambda: f", {self.source(depth)}",
                lambda: f" CROSS JOIN {self.source(depth)}",
                lambda: f" JOIN {self.source(depth)} USING (id)",
                lambda: f"\nLEFT OUTER JOIN {self.source(depth)} ON {self.condition(depth)}",
            )
            for _ in range(self.pick(0, 0, 1, 2))
        )

    def select(self, depth):
        where = self.pick("", lambda: f" WHERE {self.condition(depth)}")
        group = self.pick("", "", " GROUP BY id, n", lambda: f" GROUP BY id HAVING {self.condition(depth)}")
        return f"SELECT {self.value(depth)} -- , FROM y\nFROM {self.sources(depth)}{where}{group}"

    def query(self, depth):
        ctes = ""
        if depth > 0 and self.random.random() < 0.4:
            names = self.random.sample(["orders", "users", "events", "recent"], self.pick(1, 2))
            ctes = "WITH " + ", ".join(f"{name} AS ({self.cte(depth - 1)})" for name in names) + " "
        operator = self.pick(
            "", "", "", "UNION ALL", "UNION DISTINCT", "EXCEPT DISTINCT", "INTERSECT DISTINCT"
        )
        second = f" {operator} {self.select(depth - 1)}" if operator else ""
        return ctes + self.select(depth) + second + self.pick("", "", " ORDER BY 1", " LIMIT 5")

    def cte(self, depth):
        # These let a plain WITH recurse, which sqlglot does not know. Direct tests cover that.
        if self.platform in ("sqlite", "snowflake"):
            return f"SELECT {self.value(0)} FROM raw.{self.pick('users', 'events')}"
        return self.query(depth)

    def statement(self):
        target = self.pick("report", "mart.Daily", "mart.totals")
        merge = "WHEN MATCHED THEN UPDATE SET n = 1 WHEN NOT MATCHED THEN INSERT (id) VALUES (1)"
        kinds = [
            lambda: self.query(2),
            lambda: f"INSERT INTO {target} {self.pick('', '(id) ')}{self.query(2)}",
            lambda: f"CREATE TABLE {target} AS {self.query(2)}",
            lambda: f"CREATE VIEW summary AS {self.query(1)}",
            lambda: f"UPDATE {target} SET n = {self.value(2)} WHERE {self.condition(1)}",
            lambda: f"DELETE FROM {target} WHERE {self.condition(2)}",
        ]
        if self.platform not in ("mysql", "sqlite"):
            kinds.append(lambda: f"MERGE INTO {target} t USING ({self.query(1)}) s ON t.id = s.id {merge}")
        return self.pick(*kinds)


def statements(platform):
    composer = Composer(platform)
    return written(platform) + [composer.statement() for _ in range(COMPOSED_PER_PLATFORM)]


def tree(sql, platform):
    return sqlglot.parse_one(sql, read=platform)


def shape(root):
    """The tree without its names and values."""
    nodes = root.walk()
    return tuple((type(part), part.arg_key) for part in nodes if not isinstance(part, exp.Identifier))


def _parts(table, platform):
    if platform in ("mysql", "bigquery"):
        return tuple(part.name for part in table.parts)
    return tuple(normalize_identifiers(part.copy(), dialect=platform).name for part in table.parts)


def _is_cte(table, platform):
    def key(identifier):
        return normalize_identifiers(identifier.copy(), dialect=platform).name

    if table.db:
        return False
    child, node = table, table.parent
    while node:
        if isinstance(node, exp.With):
            visible = node.expressions if node.recursive else node.expressions[: child.index]
        else:
            clause = node.args.get("with_")
            visible = clause.expressions if clause and clause is not child else []
        if any(key(cte.args["alias"].this) == key(table.this) for cte in visible):
            return True
        child, node = node, node.parent
    return False


def _targets(node):
    """The table nodes that a node of the tree writes."""
    if isinstance(node, exp.TruncateTable):
        return node.expressions
    if isinstance(node, exp.Delete) and node.args.get("tables"):
        names = {table.name for table in node.args["tables"]}
        return [table for table in node.this.find_all(exp.Table) if table.alias_or_name in names]
    if isinstance(node, exp.Update) and node.this and node.this.args.get("joins"):
        names = {expression.this.table for expression in node.expressions}
        return [table for table in node.this.find_all(exp.Table) if table.alias_or_name in names]
    if isinstance(node, exp.Copy) and not node.args.get("kind"):
        return []
    if isinstance(node, exp.Insert | exp.Update | exp.Delete | exp.Merge | exp.Create | exp.Into | exp.Copy):
        return [node.this.this if isinstance(node.this, exp.Schema) else node.this]
    return []


def tables(root, platform):
    """What sqlglot's tree reads and writes."""
    targets = {id(target) for node in root.walk() for target in _targets(node)}
    reads, writes = set(), set()
    for table in root.find_all(exp.Table):
        if not isinstance(table.this, exp.Identifier) or table.arg_key in ("tables", "hints"):
            continue
        if table.find_ancestor(exp.Reference, exp.Lock, exp.InheritsProperty, exp.PartitionedOfProperty):
            continue
        if id(table) in targets:
            writes.add(_parts(table, platform))
        elif not _is_cte(table, platform) and table.sql().upper() != "DUAL":
            reads.add(_parts(table, platform))
    return reads, writes
