"""Column edges are those that the SQL and the known schemas prove, and no others."""

import logging
import subprocess
import sys

import pytest
import sql_corpus
from packaging.requirements import Requirement
from packaging.version import Version

from helpers import ROOT
from urnproof.suite import locks
from urnproof.suite.suite import Suite
from urnproof_emitters import sql
from urnproof_emitters.sql import columns

SCHEMAS = {"known": ["a", "b"], "other": ["c", "d"], "cased": ["EventId", "Day"]}


def traced(text, platform="postgres", destination=None):
    def schemas(tables):
        return {table: SCHEMAS.get(table[-1].lower(), ()) for table in tables}

    return columns.trace(sql.follow(text, platform), schemas, destination)


def brief(found):
    return " ".join(
        sorted(">".join(".".join([*end.table, end.name]) for end in edge) for edge in found.edges)
    )


CASES = {
    "postgres": {
        "INSERT INTO t (x, y) SELECT b, sum(a + 1) FROM s GROUP BY b": "s.a>t.y s.b>t.x",
        "INSERT INTO known SELECT b, a FROM s": "s.a>known.b s.b>known.a",
        "INSERT INTO known SELECT z FROM s": "s.z>known.a",
        "INSERT INTO known SELECT * FROM other": "other.c>known.a other.d>known.b",
        'CREATE TABLE t AS SELECT A, "B" AS "Big", 1 AS one, count(*) FROM s': "s.B>t.Big s.a>t.a",
        "CREATE VIEW v (x) AS SELECT a FROM s": "s.a>v.x",
        "SELECT a AS x INTO t FROM s": "s.a>t.x",
        "WITH w (p) AS (SELECT a FROM s) INSERT INTO t (x) SELECT p FROM w": "s.a>t.x",
        "WITH s AS (SELECT a FROM s) INSERT INTO t (x) WITH u AS (SELECT a FROM s) SELECT a FROM u": (
            "s.a>t.x"
        ),
        "INSERT INTO t (x) SELECT a FROM (SELECT * FROM (SELECT * FROM s) i) o": "s.a>t.x",
        "INSERT INTO t (x, y) SELECT a, b FROM s UNION ALL SELECT b, a FROM r": (
            "r.a>t.y r.b>t.x s.a>t.x s.b>t.y"
        ),
        "INSERT INTO t (x, y) SELECT s.a, r.b FROM s JOIN r ON s.id = r.id": "r.b>t.y s.a>t.x",
        "INSERT INTO t (x, y) SELECT a, z FROM known JOIN r ON true": "known.a>t.x r.z>t.y",
        "INSERT INTO t (x, y) SELECT p.s.a, q.s.b FROM p.s, q.s": "p.s.a>t.x q.s.b>t.y",
        "INSERT INTO t (x) SELECT rank() OVER (PARTITION BY a ORDER BY b) FROM s": "s.a>t.x s.b>t.x",
        "INSERT INTO t (x) SELECT (SELECT max(r.a) FROM r) FROM s": "r.a>t.x",
        "INSERT INTO t (x) VALUES ((SELECT max(a) FROM r))": "r.a>t.x",
        "INSERT INTO t (x, y) SELECT price AS a, a FROM s WHERE n = %(n)s": "s.a>t.y s.price>t.x",
        "UPDATE t SET x = s.a, n = t.n + 1, z = DEFAULT FROM s WHERE s.id = t.id": "s.a>t.x",
        "UPDATE t SET (x, y) = (SELECT r.a, r.b FROM r)": "r.a>t.x r.b>t.y",
        "MERGE INTO t USING (SELECT a, b FROM s) u ON true WHEN MATCHED THEN UPDATE SET x = u.a "
        "WHEN NOT MATCHED THEN INSERT (y) VALUES (b)": "s.a>t.x s.b>t.y",
        "CREATE TEMP TABLE w AS SELECT a + b AS p FROM s; INSERT INTO t (x) SELECT p FROM w": (
            "s.a>t.x s.b>t.x"
        ),
        "CREATE TEMP TABLE w AS SELECT *, 1 AS n FROM s; INSERT INTO t (x, y) SELECT a, n FROM w": "s.a>t.x",
        "CREATE TEMP TABLE w (p int); INSERT INTO w SELECT a FROM s; CREATE TABLE t AS SELECT * FROM w": (
            "s.a>t.p"
        ),
        "CREATE TEMP TABLE w (LIKE known); INSERT INTO w SELECT y, z FROM s; "
        "INSERT INTO t (x) SELECT b FROM w": "s.z>t.x",
        "CREATE TEMP TABLE w AS SELECT a FROM s; TRUNCATE w; INSERT INTO t (x) SELECT a FROM w": "",
        "CREATE TABLE n AS SELECT a FROM s; DROP TABLE t; ALTER TABLE n RENAME TO t": "s.a>t.a",
        "INSERT INTO u (p) SELECT a FROM s; INSERT INTO t (x) SELECT p FROM u": "s.a>u.p u.p>t.x",
        "DO $$ DECLARE n int; BEGIN INSERT INTO t (x, y) SELECT a, n FROM s; END $$": "s.a>t.x",
        "INSERT INTO t (x) SELECT a FROM s JOIN r ON s.a = r.b": "s.a>t.x",
        "INSERT INTO t (x) SELECT id FROM r JOIN (SELECT id FROM s) u USING (id)": "r.id>t.x s.id>t.x",
        "INSERT INTO t (x) SELECT l.v FROM s, LATERAL (SELECT r.a + s.b AS v FROM r WHERE r.id = s.id) l": (
            "r.a>t.x s.b>t.x"
        ),
        "INSERT INTO t (x, y) SELECT p, q FROM s, unnest(s.a, s.b) AS u (p, q)": "s.a>t.x s.b>t.y",
        "INSERT INTO t (x, y) SELECT id, p FROM s, unnest(a) AS u (p)": "s.a>t.y s.id>t.x",
        "INSERT INTO t (x) SELECT a FROM (SELECT a FROM s) JOIN (SELECT b FROM r) ON true": "s.a>t.x",
        "INSERT INTO t (x) SELECT p.s.a FROM p.s AS o": "p.s.a>t.x",
        "INSERT INTO t (x) SELECT d.p.s.a FROM d.p.s": "d.p.s.a>t.x",
        "INSERT INTO known TABLE other": "other.c>known.a other.d>known.b",
        "CREATE TABLE t AS SELECT a::text, a + b, current_role AS r FROM s": "s.a>t.a",
        "WITH w AS (SELECT a FROM s) UPDATE t SET x = w.a FROM w": "s.a>t.x",
        "UPDATE t SET (x, y) = (s.a, DEFAULT) FROM s": "s.a>t.x",
        "UPDATE t SET x = DEFAULT": "",
        "INSERT INTO t (x) SELECT s.a FROM s NATURAL JOIN r": "s.a>t.x",
        "INSERT INTO t (x) SELECT DISTINCT ON (lost) s.a FROM s, r WHERE lost GROUP BY lost HAVING lost "
        "ORDER BY lost": "s.a>t.x",
        "INSERT INTO t (x) SELECT (SELECT s.a FROM s WHERE s.b = 1 ORDER BY s.c)": "s.a>t.x",
        "INSERT INTO t (x) WITH w AS (SELECT a FROM s) SELECT * FROM (SELECT a FROM w) i "
        "UNION SELECT * FROM r": "s.a>t.x",
        "INSERT INTO t (x) SELECT a FROM (SELECT s.* FROM s, r) u": "s.a>t.x",
        "CREATE TABLE n AS SELECT a FROM s; INSERT INTO n SELECT b FROM r": "r.b>n.a s.a>n.a",
        "CREATE TEMP TABLE w (p int); TRUNCATE w; INSERT INTO t (x) SELECT a FROM s": "s.a>t.x",
        # Each of these would be a guess.
        "INSERT INTO t SELECT a FROM s": "",
        "INSERT INTO t (x) SELECT a FROM p.known JOIN q.known ON true": "",
        "INSERT INTO t (x) SELECT a FROM s JOIN r ON true": "",
        "INSERT INTO t (x, y, z) SELECT a, r.*, b FROM s r": "s.a>t.x",
        "INSERT INTO t (x) SELECT a FROM (SELECT * FROM s, r) u": "",
        "INSERT INTO t (x) SELECT a FROM (SELECT * FROM s UNION SELECT p, q FROM r) u": "s.a>t.x",
        "INSERT INTO t (x) SELECT absent FROM (SELECT a, b FROM s) u": "",
    },
    "snowflake": {
        "CREATE TABLE t AS SELECT v:name::text AS n, f.value AS e FROM s, LATERAL FLATTEN(input => s.l) f": (
            "S.L>T.E S.V>T.N"
        ),
        "CREATE TABLE t AS SELECT a + 1 AS p, p * 2 AS q FROM known": "KNOWN.a>T.P KNOWN.a>T.Q",
        "CREATE TABLE t AS SELECT a + 1 AS p, p * 2 AS q FROM s": "S.A>T.P",
        "INSERT INTO IDENTIFIER('t') (x) SELECT a FROM IDENTIFIER('s')": "S.A>T.X",
        "INSERT ALL INTO t (x) VALUES (b) INTO u (y, z) SELECT a, b FROM s": "S.A>U.Y S.B>T.X S.B>U.Z",
        "CREATE TABLE n AS SELECT a FROM s; ALTER TABLE t SWAP WITH n; DROP TABLE n": "S.A>T.A",
        "CREATE TABLE t CLONE known": "KNOWN.a>T.a KNOWN.b>T.b",
    },
    "bigquery": {
        "CREATE TABLE d.t AS SELECT eventid, day AS Dt FROM d.cased": (
            "d.cased.Day>d.t.Dt d.cased.EventId>d.t.eventid"
        ),
        "INSERT `p.d.t` (x) SELECT address.city FROM `p.d.s_*`": "p.d.s_*.address>p.d.t.x",
        "DECLARE n INT64; INSERT d.t (x, y) SELECT a, n FROM d.s": "d.s.a>d.t.x",
        "INSERT d.t (x, y) SELECT s.a, b FROM d.s s, UNNEST(s.items) i": "d.s.a>d.t.x",
        "MERGE d.known USING d.other ON false WHEN NOT MATCHED THEN INSERT ROW": (
            "d.other.c>d.known.a d.other.d>d.known.b"
        ),
    },
    "mssql": {
        "UPDATE o SET o.X = s.a FROM dbo.t o JOIN s ON 1 = 1": "s.a>dbo.t.X",
        "SELECT a INTO #w FROM s; INSERT INTO t (x) SELECT a FROM #w": "s.a>t.x",
        "INSERT INTO known SELECT z FROM s": "",
        "INSERT INTO t (x, y) SELECT v.p, q FROM s CROSS APPLY (VALUES (a, b), (c, 1)) v (p, q)": (
            "s.a>t.x s.b>t.y s.c>t.x"
        ),
    },
    **{
        platform: {
            "UPDATE s JOIN `t` ON s.id = t.id SET t.x = s.a": "s.a>t.x",
            "UPDATE t SET x = (SELECT a FROM s)": "s.a>t.x",
            "CREATE TABLE t (id int) SELECT a FROM s": "s.a>t.a",
        }
        for platform in ("mysql", "mariadb", "tidb")
    },
    **{
        platform: {"INSERT INTO known SELECT z FROM s": "s.z>known.a"}
        for platform in ("cockroachdb", "timescaledb", "vertica", "redshift")
    },
    "hive": {
        "INSERT OVERWRITE TABLE known PARTITION (a = 1) SELECT z FROM s": "s.z>known.b",
        "INSERT INTO t PARTITION (p) (x) SELECT a, b FROM s": "s.a>t.x s.b>t.p",
    },
    "databricks": {
        "MERGE INTO t USING known ON true WHEN MATCHED THEN UPDATE SET *": "known.a>t.a known.b>t.b",
        "MERGE INTO t USING known ON true WHEN NOT MATCHED THEN INSERT *": "known.a>t.a known.b>t.b",
        "CREATE TABLE t AS SELECT a + 1 AS p, p AS q FROM known": "known.a>t.p known.a>t.q",
    },
    "duckdb": {
        "INSERT INTO t BY NAME SELECT a FROM s": "s.a>t.a",
        "CREATE TABLE t AS SELECT a + 1 AS p, p AS q FROM known": "known.a>t.p known.a>t.q",
        "INSERT INTO t (x) SELECT a FROM (SELECT * REPLACE (b AS a) FROM s) u": "",
        "CREATE TABLE t AS SELECT a, b FROM s UNION BY NAME SELECT c, a FROM r": (
            "r.a>t.a r.c>t.c s.a>t.a s.b>t.b"
        ),
    },
    "clickhouse": {
        "INSERT INTO t (x) SELECT dictGet(d.names, 'n', id) FROM s": "s.id>t.x",
        "INSERT INTO t (x) SELECT joinGet(d.names, a, id) FROM s": "s.a>t.x s.id>t.x",
        "CREATE TABLE t (b Int8, a Int8) ENGINE = Log AS SELECT a, b FROM s": "s.a>t.a s.b>t.b",
    },
    "teradata": {"INS INTO t (x) SEL a FROM s": "s.a>t.x"},
}


@pytest.mark.parametrize(
    ("platform", "text", "expected"),
    [(name, *case) for name, cases in CASES.items() for case in cases.items()],
)
def test_the_edges_of_a_script(platform, text, expected):
    found = traced(text, platform)
    assert (brief(found), found.incomplete) == (expected, None)


def test_a_last_query_fills_the_destination_by_name():
    assert brief(traced("SELECT a AS x FROM d.s", "bigquery", ("d", "t"))) == "d.s.a>d.t.x"


def test_a_statement_that_sqlglot_cannot_read_loses_no_other_and_is_not_logged(caplog):
    caplog.set_level(logging.DEBUG)
    found = traced("CREATE TABLE u ODD 'secret' AS SELECT a FROM s; INSERT INTO t (x) SELECT a FROM s")
    assert (brief(found), "sqlglot cannot" in found.incomplete) == ("s.a>t.x", True)
    assert "secret" not in caplog.text + found.incomplete


@pytest.mark.parametrize("platform", ["postgres", "bigquery"])
def test_an_edge_is_only_ever_between_tables_that_the_bare_parser_names(platform):
    for text in sql_corpus.statements(platform):
        parsed = sql.parse(text, platform)
        for source, target in traced(text, platform).edges:
            assert (source.table in parsed.reads + parsed.writes, target.table in parsed.writes) == (
                True,
                True,
            )


def test_sqlglot_is_imported_only_for_sql_that_fills_a_table():
    program = (
        "import sys; from urnproof_emitters import sql; from urnproof_emitters.sql import columns;"
        "columns.trace(sql.follow('SELECT a FROM s; TRUNCATE t', 'postgres'), dict);"
        "print('sqlglot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


@pytest.mark.parametrize("choose", [min, max])
def test_the_oldest_and_the_newest_sqlglot_give_the_same(tmp_path, choose):
    cells = [cell for cell in Suite(ROOT).matrix.cells.values() if cell.source_needs and not cell.spec.latest]
    [allowed] = map(Requirement, cells[0].source_needs)
    locked = [locks.read(cell)["sqlglot"] for cell in cells]
    assert f">={min(locked, key=Version)}" in map(str, allowed.specifier)
    version = choose(locked, key=Version)
    install = ["-m", "uv", "pip", "install", "--quiet", f"--target={tmp_path}", f"sqlglot=={version}"]
    subprocess.run([sys.executable, *install], check=True)
    program = (
        f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import sqlglot, pytest;"
        f"assert sqlglot.__version__ == {version!r};"
        "sys.exit(pytest.main(['-q', '--tb=line', '-p', 'no:cacheprovider', "
        f"{__file__ + '::test_the_edges_of_a_script'!r}]))"
    )
    finished = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_without_sqlglot_the_edges_are_not_called_whole(monkeypatch):
    monkeypatch.setattr(columns, "is_installed", lambda: False)
    assert traced("INSERT INTO t (x) SELECT a FROM s") == (set(), columns.NOT_INSTALLED)
