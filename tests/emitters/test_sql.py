import subprocess
import sys
from functools import cache

import pytest
import sql_corpus
from hypothesis import given
from hypothesis import strategies as st
from sql_corpus import PLATFORMS

from urnproof_emitters.sql import MAX_CHARACTERS, MAX_NESTING, Parsed, Statement, parse

ALL_PLATFORMS = (
    *PLATFORMS,
    "mssql",
    "duckdb",
    "hive",
    "databricks",
    "other",
    "clickhouse",
    "oracle",
    "teradata",
)


def brief(parsed):
    """Each statement as "reads > writes"."""
    return "; ".join(
        " ".join([*map(".".join, statement.reads), ">", *map(".".join, statement.writes)])
        for statement in parsed.statements
    )


@cache
def corpus(platform):
    return [(sql, sql_corpus.tree(sql, platform)) for sql in sql_corpus.statements(platform)]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_agrees_with_sqlglot(platform):
    complete = 0
    for sql, tree in corpus(platform):
        reads, writes = sql_corpus.tables(tree, platform)
        parsed = parse(sql, platform)
        # sqlglot has a table once, though a CTE that returns its rows reads it too.
        reads |= writes & set(parsed.reads) if "RETURNING" in sql else set()
        assert set(parsed.reads) <= reads, sql
        assert set(parsed.writes) <= writes, sql
        if not parsed.incomplete:
            assert (set(parsed.reads), set(parsed.writes)) == (reads, writes), sql
            complete += 1
    assert complete >= 0.95 * len(corpus(platform))


def test_the_corpus_is_varied():
    shapes = {sql_corpus.shape(tree) for platform in PLATFORMS for _, tree in corpus(platform)}
    assert len(shapes) >= 500


def test_the_result_is_sorted_and_has_one_entry_for_each_statement_with_tables():
    parsed = parse(["BEGIN; INSERT INTO z SELECT * FROM b, s.a, b", "SELECT 1; DELETE FROM y"], "postgres")
    assert parsed == Parsed((Statement((("b",), ("s", "a")), (("z",),)), Statement((), (("y",),))), None)
    assert parsed.reads == (("b",), ("s", "a"))
    assert parsed.writes == (("y",), ("z",))


@pytest.mark.parametrize(
    ("platform", "sql", "expected"),
    [
        ("postgres", 'SELECT * FROM Äb."Cd"', "Äb.Cd >"),
        ("postgres", f"TABLE {'n' * 70}", f"{'n' * 63} >"),
        ("postgres", "\ufeff;;SELECT 1 -- note\r\nFROM a;\r\n;", "a >"),
        ("postgres", "SELECT 1. FROM a WHERE n = %s AND m = :m AND k = '{{ ds }}'", "a >"),
        ("postgres", "SELECT a.from, 1 AS table FROM a", "a >"),
        ("postgres", "WITH t AS (SELECT * FROM a) UPDATE t SET n = 1", "a > t"),
        ("postgres", "COPY t TO STDOUT; REFRESH MATERIALIZED VIEW CONCURRENTLY m", "t >; > m"),
        ("postgres", "WITH RECURSIVE c AS (TABLE a) SEARCH DEPTH FIRST BY x, y SET o TABLE c", "a >"),
        ("redshift", "SELECT * FROM s.t c, c.orders o AT i, UNPIVOT o.attrs AS v AT k", "s.t >"),
        ("redshift", "SELECT * FROM t, t.arr", "t >"),
        ("redshift", "UNLOAD ('SELECT ''FROM x'', \\'y\\' FROM a') TO 's3://b'", "a >"),
        ("redshift", "UNLOAD ($$SELECT 'x' FROM a$$) TO 's3://b'", "a >"),
        ("sqlite", "WITH a AS (SELECT * FROM b), b AS (SELECT * FROM c) SELECT * FROM a", "c >"),
        ("sqlite", "SELECT * FROM a INDEXED BY i WHERE id IN b", "a b >"),
        ("sqlite", "REPLACE INTO t VALUES (1); UPDATE OR IGNORE u SET n = 1", "> t; > u"),
        ("sqlite", "CREATE TABLE t (like INTEGER)", "> t"),
        ("mariadb", "SELECT n INTO @n FROM a; SELECT n FROM b INTO OUTFILE 'x'", "a >; b >"),
        ("mysql", "DELETE FROM x, u.* USING t AS x JOIN u JOIN v", "v > t u"),
        ("mysql", "UPDATE t JOIN t AS old USING (id) SET t.n = old.n", "t > t"),
        ("mysql", "LOAD DATA INFILE 'x' INTO TABLE t FIELDS TERMINATED BY ','", "> t"),
        ("snowflake", "WITH c AS (SELECT 1 FROM a UNION ALL SELECT 1 FROM c) SELECT * FROM c", "A >"),
        ("snowflake", "WITH c AS (SELECT 1 FROM c UNION ALL SELECT 1 FROM a) SELECT * FROM c", "A C >"),
        ("snowflake", "SELECT v:from FROM db..a", "DB.PUBLIC.A >"),
        ("snowflake", "CREATE VIEW d.s.v AS SELECT * FROM a, r.b", "D.R.B D.S.A > D.S.V"),
        ("snowflake", "PUT file:///data/* @%t; COPY INTO t FROM @%t/*", "> T"),
        ("bigquery", "SELECT (SELECT 1 FROM o.items) FROM ds.a o, `o.b`", "ds.a o.b >"),
        ("bigquery", "SELECT * FROM ds.a AS ds2, (SELECT * FROM ds2.b)", "ds.a ds2.b >"),
        (
            "bigquery",
            "MERGE d.t t USING d.u u ON TRUE WHEN MATCHED THEN UPDATE SET n = (SELECT 1 FROM t.x, u.y)",
            "d.u > d.t",
        ),
        ("bigquery", "DECLARE n INT64 DEFAULT (SELECT 1 FROM d.a); DELETE d.t WHERE TRUE", "d.a >; > d.t"),
        ("bigquery", "LOAD DATA OVERWRITE d.t FROM FILES (uris = ['gs://b'])", "> d.t"),
        ("trino", "UNLOAD (SELECT * FROM A) TO 's3://b' WITH (format = 'JSON')", "a >"),
        (
            "mssql",
            "UPDATE o SET n = 1 FROM [dbo].[Or]]ders] o WITH (NOLOCK) JOIN u ON 1=1",
            "u > dbo.Or]ders",
        ),
        ("mssql", "SELECT * FROM a\r\nGO\r\nDELETE TOP (5) FROM db..t", "a >; > db..t"),
        ("mssql", "MERGE t USING u ON 1 = 1 WHEN MATCHED THEN DELETE OUTPUT $action, deleted.id", "u > t"),
        ("duckdb", "INSERT INTO t BY NAME FROM a SELECT x, y", "a > t"),
        ("hive", "INSERT OVERWRITE TABLE T SELECT 1 FROM a LATERAL VIEW explode(m) e AS k, v", "a > t"),
        ("databricks", r"SELECT r'\' FROM c.s.a VERSION AS OF 3", "c.s.a >"),
        ("other", 'INSERT INTO Mart."T" SELECT * FROM a, DUAL', "a > Mart.T"),
    ],
)
def test_syntax_that_the_corpus_leaves_out(platform, sql, expected):
    parsed = parse(sql, platform)
    assert (brief(parsed), parsed.incomplete) == (expected, None)


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "-- nothing",
        "BEGIN; SET statement_timeout = 5; COMMIT; START TRANSACTION; ROLLBACK",
        "GRANT SELECT, UPDATE ON TABLE a TO r; REVOKE ALL ON a FROM r",
        "ANALYZE a; VACUUM a; COMMENT ON TABLE a IS 'x'; EXPLAIN SELECT * FROM a",
        "CREATE UNIQUE INDEX i ON a (id); CREATE SCHEMA IF NOT EXISTS s; DROP TABLE IF EXISTS a, b",
        "ALTER TABLE a ADD COLUMN exchange int; ALTER TABLE a RENAME COLUMN n TO m",
    ],
)
def test_statements_without_lineage(sql):
    assert parse(sql, "postgres") == Parsed((), None)


@pytest.mark.parametrize(
    ("platform", "sql", "expected"),
    [
        ("mysql", "TABLE a; USE Shop; SELECT * FROM a, other.b", "a >; Shop.a other.b >"),
        ("snowflake", "USE SCHEMA s; USE WAREHOUSE w; SELECT * FROM a", "S.A >"),
        (
            "snowflake",
            "USE d; SELECT * FROM a, s.b; USE SCHEMA r; DELETE FROM c",
            "D.PUBLIC.A D.S.B >; > D.R.C",
        ),
        ("snowflake", "CREATE SCHEMA d.s; DELETE FROM a", "> D.S.A"),
        ("trino", "USE c.s; SELECT * FROM a, r.b", "c.r.b c.s.a >"),
        ("mssql", "USE d; SELECT * FROM a, s.b", "d..a d.s.b >"),
        ("databricks", "USE CATALOG c; USE s; TABLE a", "c.s.a >"),
        ("postgres", "SET search_path TO S; TABLE a; TABLE pg_class", "s.a >; pg_catalog.pg_class >"),
        ("postgres", "SET search_path = a, b; TABLE s.t; RESET search_path; TABLE t", "s.t >; t >"),
        ("postgres", "CREATE TEMP TABLE x AS TABLE a; INSERT INTO t TABLE x; TABLE s.x", "a >; a > t; s.x >"),
        ("postgres", "SELECT * INTO TEMP x FROM a; DROP TABLE x; TABLE x", "a >; x >"),
        ("postgres", "CREATE TEMP TABLE x AS TABLE a; TRUNCATE x; INSERT INTO t TABLE pg_temp.x", "a >; > t"),
        ("postgres", "CREATE TEMP TABLE a AS TABLE a; INSERT INTO t TABLE a", "a >; a > t"),
        (
            "sqlite",
            "CREATE TABLE temp.x AS TABLE a; CREATE TEMP TABLE IF NOT EXISTS x (n); TABLE x",
            "a >; a >",
        ),
        ("redshift", "CREATE TABLE #x (n int); INSERT INTO #x TABLE a; INSERT INTO t TABLE #x", "a >; a > t"),
        (
            "snowflake",
            "USE d.s; CREATE TEMP TABLE x AS TABLE a; TABLE d.s.x; TABLE r.x",
            "D.S.A >; D.S.A >; D.R.X >",
        ),
        (
            "bigquery",
            "CREATE TEMP TABLE x AS SELECT * FROM d.a; CREATE TEMP TABLE y AS SELECT * FROM x, d.b;"
            "INSERT d.t SELECT * FROM _SESSION.y",
            "d.a >; d.a d.b >; d.a d.b > d.t",
        ),
    ],
)
def test_a_session_carries_schemas_and_temporary_tables(platform, sql, expected):
    parsed = parse(sql, platform)
    assert (brief(parsed), parsed.incomplete) == (expected, None)
    assert parse(sql.split(";"), platform) == parsed


@pytest.mark.parametrize(
    ("platform", "before"),
    [
        ("postgres", "SET search_path TO a, public"),
        ("postgres", "SET LOCAL search_path TO a"),
        ("postgres", "SET search_path TO {{ schema }}"),
        ("postgres", "BEGIN; SET search_path TO a; ROLLBACK"),
        ("postgres", "SELECT pg_catalog.set_config('search_path', 'a', false)"),
        ("postgres", "CREATE TEMP TABLE x AS SELECT * FROM f()"),
        ("postgres", "DO $$ BEGIN EXECUTE 'CREATE TEMP TABLE x (n int)'; END $$"),
        ("postgres", "CREATE TEMP TABLE x (n int) ON COMMIT DROP; COMMIT"),
        ("postgres", "CREATE TEMP TABLE x (n int); BEGIN; DROP TABLE x; ROLLBACK"),
        ("postgres", "CREATE TEMP TABLE y (n int); ALTER TABLE y RENAME TO x"),
        ("mysql", "CREATE TEMPORARY TABLE s.x (n int)"),
        ("mysql", "USE %s"),
        ("bigquery", "SET @@dataset_id = 'a'"),
    ],
)
def test_a_name_that_earlier_statements_make_uncertain_is_left_out(platform, before):
    parsed = parse([before, "INSERT INTO s.t SELECT * FROM x"], platform)
    assert brief(parsed) == "> s.t"
    assert parsed.incomplete


@pytest.mark.parametrize(
    ("platform", "sql", "reason"),
    [
        ("postgres", "CALL refresh()", "CALL"),
        ("postgres", "DO $$ plpy.execute('DELETE FROM x') $$ LANGUAGE plpython3u", "another language"),
        ("postgres", "DO $$ BEGIN EXECUTE 'DELETE FROM x'; END $$", "EXECUTE"),
        ("postgres", "DO $$ BEGIN FOR r IN EXECUTE q LOOP NULL; END LOOP; END $$", "EXECUTE"),
        ("mssql", "EXEC sp_rename 'x.a', 'b', 'COLUMN'", "sp_rename"),
        ("clickhouse", "ALTER TABLE x REPLACE PARTITION 1 FROM y", "moves rows"),
        ("mysql", "ALTER TABLE x ADD n int, RENAME TO y", "among other changes"),
        ("postgres", "EXECUTE plan", "EXECUTE"),
        ("postgres", "CREATE FUNCTION f() RETURNS int AS 'SELECT 1 FROM x' LANGUAGE sql", "function"),
        ("postgres", "SELECT * FROM x, report(1)", "table function"),
        ("postgres", "SELECT * FROM {{ params.table }}", "template"),
        ("postgres", 'SELECT * FROM "{{ params.table }}"', "placeholder"),
        ("postgres", "SELECT * FROM %(table)s", "parameter"),
        ("postgres", "INSERT INTO x_%s VALUES (1)", "placeholder"),
        ("postgres", "SELECT * FROM x_${day}", "placeholder"),
        ("postgres", "SELECT * FROM (x", "unbalanced"),
        ("postgres", "SELECT * FROM x)", "unbalanced"),
        ("postgres", "SELECT * FROM x SELECT * FROM y", "SELECT"),
        ("postgres", "EXPLAIN ANALYZE DELETE FROM x", "EXPLAIN"),
        ("redshift", "SELECT * FROM raw.sales JOIN sales.targets ON 1 = 1", "schema or with an alias"),
        ("sqlite", "CREATE TRIGGER g AFTER INSERT ON x BEGIN DELETE FROM y; DELETE FROM z; END", "block"),
        ("mysql", "CREATE PROCEDURE p() BEGIN IF n THEN SELECT 1; END IF; DELETE FROM x; END$$", "block"),
        ("mysql", "SELECT * FROM x /*!50000 JOIN y */", "comment"),
        ("mysql", "UPDATE x JOIN y SET n = 1", "several tables"),
        ("starrocks", "INSERT INTO FILES('path' = 's3://b') SELECT * FROM x", "not understood"),
        ("snowflake", "SELECT * FROM IDENTIFIER($name)", "IDENTIFIER"),
        ("snowflake", "SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))", "table function"),
        ("snowflake", "ALTER VIEW x AS SELECT 1 FROM y", "moves rows"),
        ("bigquery", "IF n THEN SELECT 1; DELETE d.x WHERE TRUE; END IF", "block"),
        ("bigquery", "SELECT * FROM `d*.events`", "pattern"),
        ("bigquery", "SELECT * FROM d.*", "cut short"),
        ("bigquery", "SELECT * FROM d.x |> JOIN d.y", "cut short"),
        ("mssql", "WITH c AS (SELECT * FROM x) DELETE FROM c", "CTE"),
        ("mssql", "SET NOCOUNT ON SELECT * FROM x", "SELECT"),
        ("mssql", "SELECT * FROM far.server.d.s.x", "more than three"),
        ("duckdb", "SELECT * FROM (SUMMARIZE x)", "not understood"),
        ("duckdb", "SELECT * FROM data.parquet", "file"),
        ("databricks", "SELECT * FROM STREAM x", "streaming"),
        ("other", "SELECT * FROM x ARRAY JOIN tags", "ARRAY JOIN"),
        ("other", "SELECT * FROM (SUMMARIZE x)", "not understood"),
    ],
)
def test_what_is_not_understood_names_nothing_and_spares_its_neighbours(platform, sql, reason):
    parsed = parse(f"SELECT * FROM s.a; {sql}; DELETE FROM s.b", platform)
    assert brief(parsed).lower() == "s.a >; > s.b"
    assert parsed.incomplete.startswith("statement 2: ")
    assert reason in parsed.incomplete


@pytest.mark.parametrize(
    ("platform", "sql"),
    [
        ("postgres", "SELECT 'secret; DELETE FROM x"),
        ("postgres", r"SELECT E'secret\'; DELETE FROM x"),
        ("postgres", "SELECT $a$ secret; DELETE FROM x"),
        ("postgres", "/* /* secret */; DELETE FROM x"),
        ("postgres", "{% if secret %} SELECT 1; DELETE FROM x; {% endif %}"),
        ("postgres", "SELECT * FROM 'secret'"),
        ("bigquery", "SELECT '''secret'; DELETE FROM x"),
        ("other", r"SELECT 'secret\'; DELETE FROM x; --'"),
    ],
)
def test_text_that_may_be_quoted_is_neither_read_nor_repeated(platform, sql):
    parsed = parse([f"TABLE a; {sql}", "TABLE b"], platform)
    assert brief(parsed) == "a >; b >"
    assert "secret" not in parsed.incomplete.lower()


def test_truncate_cascade_may_empty_more_than_it_names():
    parsed = parse("TRUNCATE t CASCADE", "postgres")
    assert brief(parsed) == "> t"
    assert "CASCADE" in parsed.incomplete


@pytest.mark.parametrize("sql", [None, 5, b"SELECT 1", ["SELECT 1", None]])
def test_what_is_no_text(sql):
    assert parse(sql, "postgres") == Parsed((), "the SQL is neither text nor a sequence of texts")


def test_the_limit_on_length_counts_all_texts():
    longest = "TABLE a".ljust(MAX_CHARACTERS)
    assert brief(parse(longest, "postgres")) == "a >"
    assert parse([longest, " "], "postgres") == Parsed((), "the SQL is longer than 1,000,000 characters")


@pytest.mark.parametrize(
    ("start", "opening", "core", "closing"),
    [
        ("", "SELECT * FROM (", "TABLE a", ") x"),
        ("", "WITH c AS (", "TABLE a", ") TABLE c"),
        ("SELECT * FROM ", "(a JOIN ", "a", " ON TRUE)"),
        ("SELECT 1 FROM a WHERE ", "f(", "1", ")"),
    ],
)
def test_the_limit_on_nesting_holds_from_a_deep_stack(start, opening, core, closing):
    def from_depth(frames, levels):
        if frames:
            return from_depth(frames - 1, levels)
        return parse(start + opening * levels + core + closing * levels, "postgres")

    assert from_depth(600, MAX_NESTING) == Parsed((Statement((("a",),), ()),), None)
    assert from_depth(600, MAX_NESTING + 1) == Parsed((), "the SQL is nested deeper than 100 levels")


def test_a_long_chain_of_ctes():
    ctes = "".join(f", c{number + 1} AS (TABLE c{number})" for number in range(5000))
    assert brief(parse(f"WITH c0 AS (TABLE a){ctes} TABLE c5000", "postgres")) == "a >"


def test_the_limit_on_what_temporary_tables_hand_on():
    fill = f"CREATE TEMP TABLE x AS SELECT * FROM {', '.join(f't{number}' for number in range(2000))};"
    assert "1,000,000 sources" in parse(fill + "TABLE x;" * 500, "postgres").incomplete


@pytest.mark.parametrize("platform", ALL_PLATFORMS)
def test_no_statement_cut_short_or_missing_a_word_raises(platform):
    for sql in sql_corpus.written(platform if platform in PLATFORMS else "mysql"):
        pieces = sql.split()
        for place in range(len(pieces)):
            for kept in (pieces[:place], pieces[:place] + pieces[place + 1 :]):
                assert_well_formed(parse(" ".join(kept), platform))


VOCABULARY = sorted(
    {piece for platform in PLATFORMS for sql in sql_corpus.written(platform) for piece in sql.split()}
)


@given(st.lists(st.sampled_from(VOCABULARY) | st.sampled_from("();,.'") | st.text(max_size=3), max_size=25))
def test_no_text_raises(pieces):
    for platform in ALL_PLATFORMS:
        assert_well_formed(parse(" ".join(pieces), platform))


def assert_well_formed(parsed):
    assert all(1 <= len(table) <= 4 and table[-1] for table in parsed.reads + parsed.writes)


def test_it_needs_only_the_standard_library():
    program = (
        "import sys; before = set(sys.modules); import urnproof_emitters.sql;"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [
        "urnproof_emitters"
    ]
