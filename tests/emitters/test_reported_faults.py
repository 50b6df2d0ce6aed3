"""Tasks like those of public bug reports get the names that ingestion gives, with no server to ask."""

import json

import pytest

from cells import OURS, lay_out
from helpers import command
from urnproof.checks.attribution import Attribution
from urnproof.gms.replay import read_snapshots
from urnproof.metadata.urns import short_name

pytestmark = pytest.mark.cells

SOURCE = """
class Runs(BaseOperator):
    def __init__(self, fields, **options):
        super().__init__(**options)
        vars(self).update(fields)
    def execute(self, context): pass

class Told(Runs):
    def get_openlineage_facets_on_start(self):
        return Facets.get_openlineage_facets_on_start(self)

with dag("reports"):
"""
CONNECTIONS = {
    "snowflake": {
        "conn_type": "snowflake",
        "schema": "PUBLIC",
        "extra": {"account": "a", "database": "SHOP"},
    },
    "redshift": {"conn_type": "redshift", "host": "r", "schema": "dev"},
    "bigquery": {"conn_type": "gcpbigquery", "extra": {"project": "acme"}},
    "teradata": {"conn_type": "teradata", "host": "t", "schema": "shop"},
    "mssql": {"conn_type": "mssql", "host": "m", "schema": "Shop"},
    "mssql_eu": {"conn_type": "mssql", "host": "eu", "schema": "Shop"},
    "hive": {"conn_type": "hive_cli", "host": "h"},
    "databricks": {"conn_type": "databricks", "host": "d", "schema": "https", "extra": {"catalog": "main"}},
    "oracle": {"conn_type": "oracle", "host": "o", "schema": "ORCLPDB1", "login": "proxy[etl]"},
    "oracle_service": {"conn_type": "oracle", "schema": "hr", "login": "etl", "extra": {"service_name": "X"}},
    "starrocks": {"conn_type": "mysql", "host": "s", "schema": "raw"},
    "vertica": {"conn_type": "vertica", "host": "v", "schema": "db"},
    "postgres": {"conn_type": "postgres", "host": "p", "schema": "shop"},
}
SETTINGS = {
    "connection_naming": {
        "mssql_eu": {"platform_instance": "EU", "lower_case": True},
        "starrocks": {"platform": "starrocks"},
    },
    "path_specs": ["s3://dated/{table}"],
}
COPY = "INSERT INTO totals SELECT * FROM orders"


def sql(conn_id, text, **more):
    return {"conn_id": conn_id, "sql": text, **more}


# Task -> its fields, and `reads > writes`.
TASKS = {
    "load": (
        sql("snowflake", "COPY INTO t FROM 's3://lake/raw/t/'"),
        "s3,lake/raw/t > snowflake,shop.public.t",
    ),
    "unload": (
        sql("redshift", "UNLOAD ('SELECT id FROM t') TO 's3://lake/out/t_'"),
        "redshift,dev.public.t > s3,lake/out",
    ),
    "swap": (
        sql("snowflake", "CREATE TABLE n AS SELECT * FROM s; ALTER TABLE t SWAP WITH n; DROP TABLE n"),
        "snowflake,shop.public.s > snowflake,shop.public.t",
    ),
    "wildcard": (
        sql("bigquery", "INSERT INTO `acme.marts.visits` SELECT * FROM `acme.web.events_*`"),
        "bigquery,acme.web.events > bigquery,acme.marts.visits",
    ),
    "dated_sql": (
        sql("snowflake", "COPY INTO 's3://dated/t/dt=1/' FROM t"),
        "snowflake,shop.public.t > s3,dated/t",
    ),
    "dated_facets": (
        {"reads": [("s3://dated", "a/y=1/m=2")], "writes": [("s3://dated", "b/dt=1/part-0.parquet")]},
        "s3,dated/a > s3,dated/b",
    ),
    "teradata": (
        sql("teradata", "CREATE MULTISET TABLE totals AS (SELECT * FROM orders) WITH DATA"),
        "teradata,shop.orders > teradata,shop.totals",
    ),
    "hive": (
        {"hive_cli_conn_id": "hive", "hql": "INSERT OVERWRITE TABLE m.t SELECT * FROM s", "schema": "raw"},
        "hive,raw.s > hive,m.t",
    ),
    "old_bigquery": (
        {
            "sql": "SELECT 1 FROM p.d.s",
            "gcp_conn_id": "absent",
            "use_legacy_sql": False,
            "destination_dataset_table": "p:d.t",
        },
        "bigquery,p.d.s > bigquery,p.d.t",
    ),
    "two_servers": ({"a_conn_id": "hive", "b_conn_id": "postgres", "query": COPY}, ">"),
    "quoted": (
        {"reads": [("snowflake://a", '"shop"."raw"."s"')], "writes": [("snowflake://a", 'SHOP.M."t"')]},
        "snowflake,shop.raw.s > snowflake,shop.m.t",
    ),
    "instance_case": (sql("mssql_eu", COPY), "mssql,eu.shop.dbo.orders > mssql,eu.shop.dbo.totals"),
    "linked": (
        sql("mssql_eu", "INSERT INTO t SELECT * FROM far.Crm.dbo.People"),
        "mssql,Crm.dbo.People > mssql,eu.shop.dbo.t",
    ),
    "stored_case": (
        sql("mssql", "SELECT 1 FROM sales.orders", reads=[("mssql://m", "Shop.Sales.Orders")], writes=[]),
        "mssql,Shop.Sales.Orders >",
    ),
    "short_facet": (
        sql("postgres", "SELECT 1 FROM s, pg_class", reads=[("postgres://p", "s")], writes=[]),
        "postgres,shop.public.s >",
    ),
    "catalog": (sql("databricks", "DELETE FROM t", catalog="c", schema="raw"), "> databricks,c.raw.t"),
    "no_schema": (sql("databricks", "DELETE FROM t"), "> databricks,main.default.t"),
    "login": (sql("oracle", 'INSERT INTO t SELECT * FROM hr."Mixed"'), "oracle,hr.Mixed > oracle,etl.t"),
    "service": (sql("oracle_service", "DELETE FROM t"), "> oracle,hr.t"),
    "starrocks": (
        sql(
            "starrocks",
            "INSERT INTO t SELECT * FROM hive_cat.raw.s",
            reads=[],
            writes=[("mysql://s", "raw.t")],
        ),
        "starrocks,hive_cat.raw.s > starrocks,default_catalog.raw.t",
    ),
    "vertica": (sql("vertica", COPY), "vertica,db.public.orders > vertica,db.public.totals"),
}
OUTLETS = """[
    Asset("bigquery/acme/shop/orders"), Asset("arn:aws:glue:eu-west-1:111122223333/shop/orders"),
    Asset("s3://dated/c/dt=1"), Dataset("s3", "dated/d/{{ ds }}"),
    Dataset("s3", "dated/e/1", platform_instance="eu"),
]"""


def test_each_task_has_the_datasets_that_ingestion_would_name(tmp_path):
    lines = [
        f"    {'Told' if 'reads' in fields else 'Runs'}(task_id={name!r}, fields={fields!r})"
        for name, (fields, _) in TASKS.items()
    ]
    source = "\n".join([SOURCE, *lines, f"    step('declared', outlets={OUTLETS})"])
    lay_out(tmp_path, **{"dags/reports.py": source, "connections.json": json.dumps(CONNECTIONS)})
    options = [f"--setting={key}={json.dumps(value)}" for key, value in SETTINGS.items()]
    options += ["--connections=connections.json", f"--cell={OURS}", "--out=s.json"]
    finished = command("capture", "dags", *options, cwd=tmp_path)
    assert (tmp_path / "s.json").exists(), finished.stdout
    attribution = Attribution(*read_snapshots(tmp_path / "s.json"), [])

    def names(task, kind):
        own = (edge for edge in attribution.graph.edges if attribution.owner(edge.of) == ("reports", task))
        return sorted({short_name(edge.to) for edge in own if edge.kind == kind})

    found = {task: " ".join([*names(task, "input"), ">", *names(task, "output")]) for task in TASKS}
    assert found == {task: edges for task, (_, edges) in TASKS.items()}
    assert names("declared", "output") == [
        "bigquery,acme.shop.orders",
        "glue,shop.orders",
        *(f"s3,{path}" for path in ("dated/c", "dated/d", "eu.dated/e")),
    ]
