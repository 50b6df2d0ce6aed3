"""Our tables and column edges beside those of DataHub's parser, on the tests of three other projects.

    python benchmarks/sql_lineage.py DATAHUB_CHECKOUT SQLLINEAGE_CHECKOUT OPENLINEAGE_CHECKOUT [--misses]

See docs/performance.md for the commits and the method.
"""

import json
import logging
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import sqlglot
from sqlglot.optimizer.qualify import qualify

import sql_corpora
from sql_corpora import Sample
from urnproof.environments import virtualenv
from urnproof.environments.installer import Installer
from urnproof.processes import Processes
from urnproof.suite.suite import Suite
from urnproof_emitters import naming, sql
from urnproof_emitters.sql import columns

OFFICIAL = "airflow3.4-ol2.20-official"
HERE = Path(__file__).parent
Answer = dict[str, Any]


def ours(sample: Sample) -> Answer:
    def name(table: sql.Table) -> str:
        # DataHub's tests also name tables that lack a database or a schema.
        parts = [part for part in (*sample.defaults[: max(3 - len(table), 0)], *table) if part]
        is_sharded = sample.platform == "bigquery"
        return (naming.table("bigquery", parts).name if is_sharded else ".".join(parts)).lower()

    followed = sql.follow(sample.sql, sample.platform)
    traced = columns.trace(
        followed, lambda tables: {table: sample.schemas.get(name(table), ()) for table in tables}
    )
    return {
        "reads": [*map(name, followed.parsed.reads)],
        "writes": [*map(name, followed.parsed.writes)],
        "edges": [
            [name(source.table), source.name, name(target.table), target.name]
            for source, target in traced.edges
        ],
    }


def official(samples: Sequence[Sample]) -> list[Answer]:
    with tempfile.TemporaryDirectory() as home, Processes() as processes, Path(home, "log").open("ab") as log:
        python = virtualenv.prepare(
            Suite(HERE.parent).cell(OFFICIAL), Installer(processes, log), print
        ).python
        env = virtualenv.variables(python, Path(home))
        command = [str(python), str(HERE / "official_sql.py")]
        return list(
            json.loads(subprocess.check_output(command, input=json.dumps(samples), env=env, text=True))
        )


def _selected(insert: Any, dialect: str) -> list[Any]:
    query = insert.expression
    if isinstance(query, sqlglot.exp.Query) and query.is_star:
        query = query.copy()
        query.set("with_", query.args.get("with_") or insert.args.get("with_"))
        query = qualify(query, dialect, validate_qualify_columns=False)
    return list(getattr(query, "selects", ()))


def with_target_columns(sample: Sample) -> Sample:
    """Give each table of an INSERT with no list the columns that the select list names, as these tests
    assume.
    """
    schemas: dict[str, list[str]] = {}
    dialect = {"mssql": "tsql"}.get(sample.platform, sample.platform)
    with suppress(sqlglot.errors.SqlglotError, ValueError):
        for tree in sqlglot.parse(sample.sql, dialect):
            if isinstance(tree, sqlglot.exp.Insert) and isinstance(tree.this, sqlglot.exp.Table):
                # They call a column that has no name by its SQL.
                names = [column.output_name or column.sql(dialect) for column in _selected(tree, dialect)]
                table = ".".join(part.name for part in tree.this.parts).lower()
                schemas |= {} if "*" in names else {table: names}
    return sample._replace(schemas=schemas)


def folded(edges: Iterable[Sequence[str]]) -> set[tuple[str, ...]]:
    return {tuple("".join(part.lower().split()) for part in edge) for edge in edges}


def has_tables(sample: Sample, answer: Answer) -> bool:
    # An UPDATE need not read its target.
    optional = set(sample.writes) if sample.sql.lstrip().upper().startswith("UPDATE") else set()
    reads = set(answer["reads"]) | optional == set(sample.reads) | optional
    return reads and set(answer["writes"]) == set(sample.writes)


def report(title: str, samples: Sequence[Sample], theirs: Sequence[Answer], *, misses: bool) -> None:
    for parser, answers in (("urnproof", [*map(ours, samples)]), ("DataHub", theirs)):
        pairs = list(zip(samples, answers, strict=True))
        edges = [(folded(sample.edges), folded(answer["edges"])) for sample, answer in pairs]
        wanted, found, right = (
            sum(map(len, sets)) for sets in (*zip(*edges, strict=True), [a & b for a, b in edges])
        )
        with_tables = any(sample.reads for sample in samples)
        tables = f"{sum(has_tables(*pair) for pair in pairs)} of {len(pairs)}" if with_tables else ""
        shares = f"{right} of {wanted} ({right / wanted:.1%}) | {right} of {found} ({right / found:.1%})"
        print(f"| {title} | {parser} | {tables} | {shares} |")
        for (sample, answer), (expected, given) in zip(pairs, edges, strict=True):
            if (
                misses
                and parser == "urnproof"
                and (expected != given or (with_tables and not has_tables(sample, answer)))
            ):
                print(f"    {sample.name}: {answer['reads']} > {answer['writes']}")
                print(f"      missing {sorted(expected - given)}, extra {sorted(given - expected)}")


@click.command()
@click.argument("datahub", type=click.Path(exists=True, path_type=Path))
@click.argument("sqllineage", type=click.Path(exists=True, path_type=Path))
@click.argument("openlineage", type=click.Path(exists=True, path_type=Path))
@click.option("--misses", is_flag=True, help="List the statements on which ours differs.")
def main(datahub: Path, sqllineage: Path, openlineage: Path, *, misses: bool) -> None:
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    plain = list(sql_corpora.sqllineage(sqllineage))
    corpora = {
        "DataHub's goldens, no schema": list(sql_corpora.datahub(datahub)),
        "sqllineage, no schema": plain,
        "sqllineage, targets' columns known": [*map(with_target_columns, plain)],
        "OpenLineage, no schema": list(sql_corpora.openlineage(openlineage)),
    }
    theirs = iter(official([sample for samples in corpora.values() for sample in samples]))
    print("| Corpus | Parser | Tables | Column recall | Column precision |\n" + "| --- " * 5 + "|")
    for title, samples in corpora.items():
        report(title, samples, [next(theirs) for _ in samples], misses=misses)


if __name__ == "__main__":
    main()
