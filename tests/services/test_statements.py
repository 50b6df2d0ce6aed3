"""What the stand-ins are told of a script."""

import pytest

from urnproof.services import statements


@pytest.mark.parametrize(
    ("sql", "reads", "target"),
    [
        ("WITH c AS (SELECT id FROM raw.a) INSERT marts.t (id) SELECT id FROM c", ["a"], "t"),
        ("MERGE `p-1.marts.t` t USING raw.s s ON t.id = s.id WHEN MATCHED THEN DELETE", ["s"], "t"),
        ("DELETE FROM marts.t WHERE id IN (SELECT id FROM raw.s)", ["s"], "t"),
        ("DELETE marts.t WHERE true", [], "t"),
        ("UPDATE marts.t SET a = 1 FROM raw.s WHERE true", ["s"], "t"),
        ("TRUNCATE TABLE marts.t", [], "t"),
        ("CREATE OR REPLACE TABLE marts.t CLONE raw.s", ["s"], "t"),
        ("EXPORT DATA OPTIONS (uri='gs://lake/*') AS SELECT id FROM raw.s", ["s"], None),
    ],
)
def test_a_statement_has_its_tables(sql, reads, target):
    script = statements.read(sql, "bigquery")
    [found] = script.statements
    assert ([name[2] for name in found.reads], found.target and found.target[2], script.unread) == (
        reads,
        target,
        "",
    )


@pytest.mark.parametrize(
    ("sql", "facts"),
    [
        ("INSERT INTO t (a) SELECT a FROM s", set()),
        ("SELECT * FROM s", set()),
        ("INSERT INTO t VALUES (urnproof_unknown, 'urnproof_unknown')", set()),
        ("INSERT INTO t SELECT * FROM s", {"starred", "by_position"}),
        ("CREATE TABLE t AS SELECT urnproof_unknown FROM s", {"starred"}),
        ("DELETE FROM t WHERE a = 1 AND urnproof_unknown", {"hidden"}),
        ("SELECT a FROM t urnproof_unknown", {"hidden"}),
        ("urnproof_unknown", {"hidden"}),
        ("SELECT FROM (", {"unread"}),
        ("CREATE TEMP TABLE t AS SELECT 1", {"gone"}),
        ("DROP TABLE t; CREATE TABLE t AS SELECT 1", set()),
    ],
)
def test_what_only_a_server_or_a_run_could_tell_is_marked(sql, facts):
    script = statements.read(sql, "postgres")
    assert {
        name for name in ("starred", "by_position", "hidden", "unread", "gone") if getattr(script, name)
    } == facts
