"""SQL that moves rows in other ways than a query does: by files, renames, blocks and dialects' own forms."""

import pytest
from test_sql import assert_well_formed

from urnproof_emitters.sql import parse


def brief(parsed):
    reads, writes = (
        [*map(".".join, tables), *uris]
        for tables, uris in ((parsed.reads, parsed.loaded), (parsed.writes, parsed.unloaded))
    )
    return " ".join([*reads, ">", *writes])


WHOLE = {
    "postgres": {
        "WITH m AS (DELETE FROM q RETURNING *) INSERT INTO t SELECT * FROM m": "q > q t",
        "WITH m AS (UPDATE q SET n = 1 RETURNING *) INSERT INTO t SELECT * FROM m": "q > q t",
        "WITH m AS (INSERT INTO q VALUES (1) RETURNING *) INSERT INTO t SELECT * FROM m": "> q t",
        "WITH m AS (DELETE FROM q) INSERT INTO t SELECT 1": "> q t",
        "COPY t FROM STDIN; COPY u TO '/tmp/u.csv'": "u > t",
        "CREATE TABLE s.n AS TABLE a; ALTER TABLE s.t RENAME TO old; ALTER "
        "TABLE s.n RENAME TO t; DROP TABLE s.old": ("a > s.t"),
        "CREATE TABLE n (LIKE b); INSERT INTO n TABLE a; INSERT INTO t TABLE n; DROP TABLE n": "a b > t",
        "CREATE TABLE n AS TABLE a; TRUNCATE n; INSERT INTO t TABLE n; DROP TABLE n": "a > t",
        "CREATE TABLE IF NOT EXISTS n (x int); INSERT INTO t TABLE n; DROP TABLE n": "n > n t",
        "DROP TABLE IF EXISTS n; CREATE TABLE IF NOT EXISTS n AS TABLE a; ALTER TABLE n RENAME TO t": "a > t",
        "DROP TABLE t; CREATE TABLE t AS TABLE a": "a > t",
        "DROP TABLE t; ALTER TABLE IF EXISTS n RENAME TO t": "n > t",
        "CREATE TABLE w.t AS TABLE a; ALTER TABLE w.t SET SCHEMA s": "a > s.t",
        "ALTER TABLE t DROP COLUMN n; ALTER TABLE u RENAME n TO m": "> t",
        "DO $b$ DECLARE n int := (SELECT 1 FROM a); r record; BEGIN SELECT count(*) INTO STRICT n FROM b; "
        "IF EXISTS (TABLE c) THEN INSERT INTO t SELECT 1 RETURNING x INTO n; ELSE DELETE FROM u; END IF; "
        "FOR r IN SELECT * FROM d LOOP n := n + 1; END LOOP; PERFORM 1 WHERE EXISTS (TABLE e); "
        "EXCEPTION WHEN others THEN RAISE NOTICE 'no %', n; END $b$ LANGUAGE plpgsql": "a b c d e > t u",
    },
    "redshift": {
        "COPY t FROM 's3://lake/in/a.csv' IAM_ROLE default": "s3://lake/in > t",
        "COPY t FROM 's3://lake'": "s3://lake > t",
        "UNLOAD ('SELECT 1 FROM a') TO 's3://lake/out/part_' MANIFEST": "a > s3://lake/out",
        "ALTER TABLE t APPEND FROM a": "a > t",
    },
    "snowflake": {
        "COPY INTO t FROM 's3://lake/in/' CREDENTIALS = (AWS_KEY_ID = 'k')": "s3://lake/in/ > T",
        "COPY INTO t FROM gcs://lake/in": "gcs://lake/in > T",
        "COPY INTO 'azure://a.blob.core.windows.net/c/p' FROM t": "T > azure://a.blob.core.windows.net/c/p",
        "CREATE TABLE n AS SELECT * FROM a; ALTER TABLE t SWAP WITH n; DROP TABLE n": "A > T",
        "ALTER TABLE t SWAP WITH n": "N T > N T",
        "CREATE TABLE s.n AS SELECT 1; ALTER TABLE s.n RENAME TO t": "> T",
        """INSERT INTO IDENTIFIER('d.s."t"') SELECT * FROM TABLE('a')""": "A > D.S.t",
        "SELECT m FROM SEMANTIC_VIEW(d.s.v METRICS m DIMENSIONS x, y) WHERE m > 1": "D.S.V >",
    },
    "bigquery": {
        "INSERT `d.t$2024` SELECT * FROM `p.d.e_*` JOIN d.f_2024* USING (id)": "d.f_2024* p.d.e_* > d.t$2024",
        "SELECT * FROM `p.d`.INFORMATION_SCHEMA.TABLES": "p.d.INFORMATION_SCHEMA.TABLES >",
        "EXPORT DATA OPTIONS (uri = 'gs://b/*.csv', format = 'CSV') AS SELECT 1 FROM d.a": (
            "d.a > gs://b/*.csv"
        ),
        "LOAD DATA INTO d.t FROM FILES (uris = ['gs://a/x', 'gs://b/y'])": "gs://a/x gs://b/y > d.t",
        "CREATE EXTERNAL TABLE d.t OPTIONS (uris = ['gs://a/x'])": "gs://a/x > d.t",
    },
    "athena": {
        "UNLOAD (SELECT * FROM a) TO 's3://lake/out/' WITH (format = 'JSON')": "a > s3://lake/out/",
        "CREATE EXTERNAL TABLE t (n int) LOCATION 's3://lake/t/'": "s3://lake/t/ > t",
    },
    "databricks": {
        "COPY INTO t FROM (SELECT n FROM 'abfss://c@a/p') FILEFORMAT = CSV": "abfss://c@a/p > t",
        "INSERT OVERWRITE DIRECTORY 's3://lake/out' USING parquet SELECT * FROM a": "a > s3://lake/out",
        "LOAD DATA INPATH 'hdfs://n/in' INTO TABLE t": "hdfs://n/in > t",
    },
    "duckdb": {"COPY (FROM read_parquet('s3://a/x')) TO 's3://b/y'": "s3://a/x > s3://b/y"},
    "mysql": {
        "CREATE TABLE n SELECT * FROM a; RENAME TABLE t TO old, n TO t; DROP TABLE old": "a > t",
        "SELECT * FROM a INTO OUTFILE S3 's3://lake/out'": "a > s3://lake/out",
    },
    "starrocks": {
        "CREATE TABLE d.n AS SELECT * FROM a; ALTER TABLE d.t SWAP WITH n; DROP TABLE d.n": "a > d.t"
    },
    "mssql": {
        "DELETE FROM q OUTPUT deleted.* INTO t WHERE n = 1": "q > q t",
        "INSERT INTO u OUTPUT inserted.n INTO t (n) SELECT n FROM a": "a > t u",
        "UPDATE q SET n = 1 OUTPUT inserted.n INTO @rows": "> q",
        "INSERT INTO t SELECT * FROM far.d.s.a": "far.d.s.a > t",
        "SELECT * INTO s.n FROM a; DROP TABLE s.t; EXEC sp_rename 's.n', 't'": "a > s.t",
    },
    "oracle": {
        """INSERT INTO hr."Mixed" SELECT q'[it's]' FROM hr.a@far.example""": "far.example..HR.A > HR.Mixed",
        "CREATE TABLE n AS SELECT * FROM a; RENAME n TO t": "A > T",
    },
    "teradata": {
        "CREATE MULTISET TABLE t, NO FALLBACK AS (SEL * FROM a) WITH DATA PRIMARY INDEX (n)": "a > t",
        "CREATE SET VOLATILE TABLE v AS a WITH DATA; INS INTO t SEL TOP 5 * FROM v; COLLECT STATS ON t": (
            "a > t"
        ),
        "DATABASE d; LOCKING ROW FOR ACCESS SEL n FROM a; DEL t ALL; INS u (1, 2)": "d.a > d.t d.u",
        "UPDATE x FROM t x, a SET n = a.n WHERE x.id = a.id": "a > t",
        "REPLACE VIEW v AS SELECT * FROM a": "a > v",
    },
    "clickhouse": {
        "SELECT dictGet('d.x', 'n', 1), dictGetOrDefault(y, 'n', 1, 2) FROM a": "a d.x y >",
        "CREATE MATERIALIZED VIEW v TO t AS SELECT * FROM a": "a > t v",
        "WITH 1 AS one SELECT n FROM a x FINAL ARRAY JOIN l, m GLOBAL ANY LEFT JOIN b USING (id) "
        "PREWHERE n IN d.c SETTINGS k = 1": "a b d.c >",
        "CREATE TABLE n AS b; INSERT INTO n SELECT * FROM a; EXCHANGE TABLES n AND t; DROP TABLE n": (
            "a b > t"
        ),
        "ALTER TABLE t ON CLUSTER c DELETE WHERE n IN (SELECT n FROM a)": "a > t",
    },
    "vertica": {
        "INSERT /*+ direct */ INTO S.T SELECT * FROM a; COPY u FROM 's3://b/x'": "a s3://b/x > S.T u"
    },
}
PARTLY = [
    ("snowflake", "COPY INTO t FROM @d.s.files/in", "> T", "stage"),
    ("snowflake", "COPY INTO '@files' FROM t", "T >", "stage"),
    ("snowflake", "INSERT INTO t SELECT $1 FROM @files", "> T", "stage"),
    ("redshift", "COPY t FROM 's3://lake/list' MANIFEST", "> t", "manifest"),
    ("redshift", "COPY t FROM 'dynamodb://a'", "> t", "no file store"),
    ("redshift", "COPY t FROM %s", "> t", "parameter"),
    ("duckdb", "INSERT INTO t FROM read_csv('a.csv')", "> t", "no file store"),
    ("clickhouse", "SELECT 1 FROM a WHERE n IN b", "a >", "after IN"),
    (
        "postgres",
        "CREATE TABLE n AS TABLE a; ALTER TABLE public.n RENAME TO t",
        "a public.n > n public.t",
        "two ways",
    ),
    ("postgres", "BEGIN; ALTER TABLE n RENAME TO t; ROLLBACK", "n > t", "rollback"),
    ("postgres", "DO $$ BEGIN CALL p(); DELETE FROM t; END $$", "> t", "CALL"),
]
CASES = [(platform, *case) for platform, cases in WHOLE.items() for case in cases.items()]


@pytest.mark.parametrize(("platform", "sql", "expected"), CASES)
def test_all_that_it_reads_and_writes(platform, sql, expected):
    parsed = parse(sql, platform)
    assert (brief(parsed), parsed.incomplete) == (expected, None)


@pytest.mark.parametrize(("platform", "sql", "expected", "reason"), PARTLY)
def test_what_may_touch_more_keeps_its_tables_and_is_incomplete(platform, sql, expected, reason):
    parsed = parse(sql, platform)
    assert (brief(parsed), reason in parsed.incomplete) == (expected, True)


def test_a_staging_table_hands_its_sources_to_the_statement_that_reads_it():
    sql = "CREATE TABLE n AS TABLE a; INSERT INTO t TABLE n; TRUNCATE n; INSERT INTO u TABLE n; DROP TABLE n"
    assert parse(sql, "postgres").statements[1:] == (((("a",),), (("t",),)), ((), (("u",),)))


def test_none_of_them_raises_when_cut_short_or_missing_a_word():
    for platform, sql, *_ in CASES + PARTLY:
        pieces = sql.split()
        for place in range(len(pieces)):
            for kept in (pieces[:place], pieces[:place] + pieces[place + 1 :]):
                assert_well_formed(parse(" ".join(kept), platform))
