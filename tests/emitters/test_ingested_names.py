"""Our names are those that the naming code of DataHub's own sources gives."""

import json
import subprocess
import tempfile
from pathlib import Path

import pytest

from helpers import ROOT
from urnproof.environments import virtualenv
from urnproof.environments.installer import Installer
from urnproof.processes import Processes
from urnproof.suite.suite import Suite
from urnproof_emitters import naming, path_specs

pytestmark = pytest.mark.cells

# Platform -> the module of its source, and the start of the names of the source and its config.
SQL_SOURCES = {
    "clickhouse": ("clickhouse", "ClickHouse"),
    "cockroachdb": ("cockroachdb", "CockroachDB"),
    "db2": ("db2", "Db2"),
    "doris": ("doris.doris_source", "Doris"),
    "druid": ("druid", "Druid"),
    "mysql": ("mysql", "MySQL"),
    "postgres": ("postgres.source", "Postgres"),
    "teradata": ("teradata", "Teradata"),
    "tidb": ("tidb", "TiDB"),
    "timescaledb": ("timescaledb", "TimescaleDB"),
    "vertica": ("vertica", "Vertica"),
    "mssql": ("mssql.source", "SQLServer"),
}
MIXED, LOWER = ["Shop", "Sales", "Orders"], ["shop", "sales", "orders"]
PATHS = {
    "s3://lake/{table}/{partition_key[0]}={partition[0]}/*.parquet": "s3://lake/t/dt=1/part-0.parquet",
    "s3://lake/*/{dept}/{table}/*/*.csv": "s3://lake/eu/sales/orders/2026/a.csv",
    "s3://lake/raw/tbl_{table}/*.csv": "s3://lake/raw/tbl_orders/a.csv",
    "s3://lake/raw/*.csv": "s3://lake/raw/a.csv",
}


def source(module, name, parts):
    return ["sql_table", f"{module}:{name}Source", f"{module}:{name}Config", *parts]


def pairs():
    """Our name, and the call that gives DataHub's."""
    for platform, (module, name) in SQL_SOURCES.items():
        yield naming.table(platform, MIXED).name, source(module, name, MIXED)
    yield naming.table("starrocks", MIXED[1:]).name, source("starrocks", "StarRocks", MIXED)
    # These servers store every name in lower case.
    for platform in ("athena", "presto", "trino"):
        yield naming.table(platform, MIXED).name, source(platform, platform.title(), LOWER)
    yield naming.table("snowflake", MIXED).name, ["snowflake", *MIXED]
    yield naming.table("oracle", ["HR", "MixedCase"]).name, ["oracle", "HR", "MixedCase"]
    for table in (
        "Events",
        "Events_20240131",
        "Events_*",
        "Events_2024*",
        "Events$2024",
        "20240131",
        "t_20241399",
    ):
        yield naming.table("bigquery", ["p", "d", table]).name, ["bigquery", "p", "d", table]
    for include, path in PATHS.items():
        yield path_specs.read([include]).name(*naming.from_uri(path)[:2]), ["path_spec", include, path]


def test_a_name_is_the_one_that_its_source_gives(tmp_path):
    with Processes() as processes, tempfile.NamedTemporaryFile() as log:
        python = virtualenv.prepare(Suite(ROOT).matrix.tools, Installer(processes, log), print).python
    ours, calls = zip(*pairs(), strict=True)
    script, env = Path(__file__).with_name("in_ingestion.py"), virtualenv.variables(python, tmp_path)
    theirs = json.loads(
        subprocess.check_output([python, script], input=json.dumps(calls), env=env, text=True)
    )
    assert [(call, name) for call, name, own in zip(calls, theirs, ours, strict=True) if name != own] == []
