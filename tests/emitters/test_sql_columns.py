import pytest
from hypothesis import given
from hypothesis import strategies as st

from urnproof_emitters.sql import MAX_CHARACTERS, MAX_NESTING
from urnproof_emitters.sql.columns import filled_by_name


def kept(sql, platform="postgres", schema=("A", "B", "C")):
    return "".join(filter(filled_by_name(sql, platform, schema), "aBc")).lower()


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("INSERT INTO t (a, b) SELECT a, sum(x) AS b FROM s", "ab"),
        ("INSERT INTO t (a, b) SELECT b, a FROM s", ""),
        ("INSERT INTO t (a, b) SELECT a, x FROM s", "a"),
        ('insert into d.t as n ("B", a) (select distinct s.b, 1 + x "A" from s) ', "ab"),
        ("INSERT INTO t SELECT b, a, c FROM s", "c"),
        ("INSERT INTO t SELECT s.a, r.a, c FROM s, r", "c"),
        ("INSERT INTO t SELECT a, x IS DISTINCT FROM y, c FROM s", "ac"),
        ("INSERT INTO t SELECT a, s.*, c FROM s", "a"),
        ("INSERT INTO t SELECT a, b, c FROM s UNION ALL SELECT b, a, x FROM r", "c"),
        ("INSERT INTO t SELECT a, b FROM s WHERE c IN (SELECT c FROM r)", "ab"),
        ("WITH w AS (SELECT b, a FROM s) INSERT INTO t SELECT a, b FROM w", "ab"),
        ("INSERT INTO t WITH w AS (SELECT a, b FROM s) SELECT b, a FROM w", ""),
        ("TRUNCATE t; INSERT INTO t SELECT a FROM s; COMMIT", "a"),
        ("CREATE TABLE t AS SELECT c, b, a FROM s", "abc"),
        ("CREATE TABLE t WITH (x = 1) AS (SELECT c, b FROM s UNION SELECT c, a FROM r)", "bc"),
        ("CREATE OR REPLACE VIEW t (b, a, c) AS SELECT a, b, c FROM s", "c"),
        ("CREATE TABLE IF NOT EXISTS t (a INT, b DECIMAL(9, 2)) AS SELECT a, b FROM s", "ab"),
        ("SELECT c, a FROM (SELECT * FROM s) x", "abc"),
        ("COPY t FROM 's3://lake/t'", "abc"),
    ],
)
def test_a_column_is_kept_where_its_name_and_its_place_agree(sql, expected):
    assert kept(sql) == expected


@pytest.mark.parametrize(
    "sql",
    [
        "INSERT INTO t SELECT a FROM s; SELECT b AS a FROM r",
        "INSERT INTO t SELECT a, (SELECT a FROM r) FROM s",
        "INSERT INTO t SELECT a FROM (SELECT a, b FROM s UNION SELECT b, a FROM r) x",
        "INSERT INTO t SELECT a FROM (SELECT * FROM s UNION SELECT b, a FROM r) x",
        "INSERT INTO t SELECT a FROM (SELECT a, b FROM s) AS x (b, a)",
        "INSERT INTO t (SELECT a, b FROM s) UNION (SELECT b, a FROM r)",
        "INSERT INTO t SELECT a, b FROM s UNION (SELECT b, a FROM r)",
        "INSERT INTO t PARTITION (a) SELECT a FROM s",
        "WITH w (b, a) AS (SELECT a, b FROM s) INSERT INTO t SELECT a FROM w",
        "WITH w AS (SELECT a FROM r) SELECT a FROM (SELECT * FROM s) x",
        "WITH w AS (INSERT INTO t (b) SELECT a FROM s RETURNING b) SELECT b FROM w",
        "MERGE INTO t USING (SELECT a FROM s) x ON true WHEN MATCHED THEN UPDATE SET b = x.a",
        "UPDATE t SET b = (SELECT a FROM s)",
        "DELETE FROM t WHERE b IN (SELECT a FROM s)",
        "INSERT INTO t SELECT a FROM {{ source }}",
        pytest.param("SELECT a FROM " + "(" * (MAX_NESTING + 1), id="deep"),
        pytest.param("SELECT a FROM s" + " " * MAX_CHARACTERS, id="long"),
    ],
)
def test_what_openlineage_misreads_keeps_no_column(sql):
    assert kept(sql) == ""


def test_without_a_column_list_the_schema_must_be_known():
    assert kept("INSERT INTO t SELECT a FROM s", schema=()) == ""


def test_the_dialect_decides_what_is_a_name():
    assert kept("INSERT INTO `p.d.t` (`b`, `a`) SELECT x `b` # , a\n, c FROM s", "bigquery") == "b"


PIECES = "SELECT INSERT INTO CREATE TABLE AS WITH UNION FROM t a * , ; ( ) () (a) (SELECT"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=12))
def test_no_text_raises_and_a_name_that_is_not_there_is_kept_only_with_all_others(pieces):
    found = kept(" ".join(pieces))
    assert found in ("", "a", "abc")
