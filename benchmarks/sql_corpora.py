"""Reads other projects' tests of SQL lineage as data. None of their code is run."""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

# The corpus's names for dialects -> DataHub's platforms. Its plain SQL is read as Postgres's.
_PLATFORMS = {"ansi": "postgres", "non-validating": "postgres", "sparksql": "databricks", "tsql": "mssql"}
_NO_SCHEMA = "<default>."
_RESULT = "result"
_RUST_TEXT = r'(?:r#"(.*?)"#|"((?:[^"\\]|\\.)*)")'
_RUST_COLUMN = re.compile(r'(descendant: )?ColumnMeta \{\s*origin: (.*?),\s*name: "([^"]*)"', re.DOTALL)


class Sample(NamedTuple):
    """Tables are dotted names in lower case. An edge is (table, column, table, column)."""

    name: str
    sql: str
    platform: str
    defaults: list[str | None]
    schemas: dict[str, list[str]]
    reads: list[str]
    writes: list[str]
    edges: list[list[str]]


def table_of(urn: str) -> str:
    return urn.split(",")[-2].lower().removesuffix("_yyyymmdd")


def _tests(path: Path) -> Iterator[ast.FunctionDef]:
    return (node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.FunctionDef))


def _calls(test: ast.FunctionDef, function: str) -> Iterator[tuple[ast.Call, dict[str, ast.expr]]]:
    """Each call of the function, with what the test has assigned until then."""
    assigned: dict[str, ast.expr] = {}
    statements = (node for node in ast.walk(test) if isinstance(node, ast.stmt))
    for statement in sorted(statements, key=lambda node: node.lineno):
        if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
            assigned[statement.targets[0].id] = statement.value
        call = statement.value if isinstance(statement, ast.Expr) else None
        if isinstance(call, ast.Call) and ast.unparse(call.func) == function:
            yield call, assigned


def datahub(checkout: Path) -> Iterator[Sample]:
    """The statements that have goldens, without the schemas that their tests give."""
    folder = checkout / "metadata-ingestion/tests/unit/sql_parsing"
    for test in (test for path in sorted(folder.glob("test_*.py")) for test in _tests(path)):
        if any("skip" in ast.unparse(mark) for mark in test.decorator_list):
            continue
        for call, _ in _calls(test, "assert_sql_result"):
            given = {keyword.arg: keyword.value for keyword in call.keywords}
            *_, file = (
                node.value for node in ast.walk(given["expected_file"]) if isinstance(node, ast.Constant)
            )
            dialect, instance, *defaults = (
                ast.literal_eval(given[key]) if key in given else None
                for key in ("dialect", "platform_instance", "default_db", "default_schema")
            )
            text = (folder / "goldens" / str(file)).read_text()
            golden = json.loads(text.replace(f",{instance}.", ","))
            edges = [
                [table_of(source["table"]), source["column"], table_of(target["table"]), target["column"]]
                for entry in golden["column_lineage"] or ()
                if (target := entry["downstream"])["table"]
                for source in entry["upstreams"]
            ]
            reads, writes = ([*map(table_of, golden[side])] for side in ("in_tables", "out_tables"))
            sql = ast.literal_eval(call.args[0])
            yield Sample(
                test.name, sql, _PLATFORMS.get(str(dialect), str(dialect)), defaults, {}, reads, writes, edges
            )


def sqllineage(checkout: Path) -> Iterator[Sample]:
    """The tests whose SQL and edges are written out and that have no catalog, each in its first dialect.

    An edge from a `*`, or from a column whose table the test leaves open, names no column and is left out.
    """
    for path in sorted((checkout / "tests/sql/column").rglob("test_*.py")):
        for test in _tests(path):
            for call, assigned in _calls(test, "assert_column_lineage_equal"):
                given = {keyword.arg: keyword.value for keyword in call.keywords}
                try:
                    sql = ast.literal_eval(assigned.get(ast.unparse(call.args[0]), call.args[0]))
                    pairs = [[*map(_column, pair.elts)] for pair in call.args[1].elts]  # type: ignore[attr-defined]
                    dialect = _dialect(test, given.get("dialect"))
                except (ValueError, IndexError, AttributeError):
                    continue
                edges = [[*source, *target] for source, target in pairs if source and target]
                if "metadata_provider" not in given and len(call.args) == 2:
                    yield Sample(
                        f"{path.stem}.{test.name}",
                        sql,
                        _PLATFORMS.get(dialect, dialect),
                        [None, None],
                        {},
                        [],
                        [],
                        edges,
                    )


def _column(call: Any) -> list[str]:
    name, table = [*map(ast.literal_eval, call.args), None][:2]
    return [table.lower().removeprefix(_NO_SCHEMA), str(name)] if table and name != "*" else []


def _dialect(test: Any, given: ast.expr | None) -> str:
    if isinstance(given, ast.Name):
        return str(ast.literal_eval(test.decorator_list[0].args[1])[0])
    return str(ast.literal_eval(given)) if given else "ansi"


def openlineage(checkout: Path) -> Iterator[Sample]:
    """The tests of its parser's column lineage. A plain query is made to create a table, to have a target.

    An edge into a column that has no name, or from one whose table the test leaves open, is left out. So is
    an INSERT into several tables, as its test does not say which gets a column.
    """
    for path in sorted((checkout / "integration/sql/impl/tests/column_lineage").glob("tests_*.rs")):
        for test in path.read_text().split("#[test]")[1:]:
            call = re.search(rf'test_sql(?:_dialect)?\(\s*{_RUST_TEXT}(?:,\s*"(\w+)")?', test, re.DOTALL)
            if not call or "descendant:" not in test:
                continue
            sql = call[1] or call[2].replace('\\"', '"').replace("\\\n", "")
            if re.match(r"(?i)insert (all|first)", sql):
                continue
            edges, target = [], ["", ""]
            for is_target, origin, name in _RUST_COLUMN.findall(test):
                table = ".".join(re.findall(r'"([^"]*)"', origin)).lower()
                if is_target:
                    target = [table or _RESULT, name]
                elif table and not re.fullmatch(r"_\d+", target[1]):
                    edges.append([table, name, *target])
            if written := re.search(
                r"(?i)\b(?:insert into|create (?:or replace )?(?:table|view)) (\w+)", sql
            ):
                edges = [[*edge[:2], written[1].lower(), edge[3]] for edge in edges]
            else:
                sql = f"CREATE TABLE {_RESULT} AS {sql}"
            name = f"{path.stem}.{test.split()[1]}"
            yield Sample(name, sql, call[3] or "postgres", [None, None], {}, [], [], edges)
