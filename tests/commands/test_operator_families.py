"""Every operator family gives its datasets with no service, and an unknown value hides only its own name."""

import json

import pytest
import yaml

from cells import OURS, lay_out
from helpers import command
from urnproof.checks.attribution import Attribution
from urnproof.gms.replay import read_snapshots
from urnproof.metadata.urns import short_name

pytestmark = pytest.mark.cells

PULL = "{{ ti.xcom_pull(task_ids='first')"
S3 = {"s3_bucket": "lake", "s3_key": "in/a.csv"}
UPLOAD = {"S3DataSource": {"S3Uri": "s3://lake/train"}}
TABLE = {"projectId": "acme", "datasetId": "raw", "tableId": "orders"}
CONNECTIONS = {
    "shop": "postgres://me:FAKE-SECRET@db.example.invalid:5432/shop",
    "sales": {
        "conn_type": "postgres",
        "host": "db.example.invalid",
        "schema": "shop",
        "extra": {"options": "-c search_path=sales"},
    },
    "aws_default": "aws://",
    "redshift_default": "redshift://me:FAKE-SECRET@c.x.us-east-1.redshift.amazonaws.com.invalid:5439/dw",
    "ftp_default": "ftp://me:FAKE-SECRET@files.example.invalid",
    "ssh_default": "sftp://me:FAKE-SECRET@files.example.invalid:22",
    "wasb_default": {"conn_type": "wasb", "login": "acct", "password": "RkFLRQ=="},
    "snowflake_default": {
        "conn_type": "snowflake",
        "login": "me",
        "schema": "RAW",
        "extra": {"account": "acct", "database": "SHOP"},
    },
    "databricks_default": {"conn_type": "databricks", "host": "dbc.example.invalid"},
    "google_cloud_default": {"conn_type": "google_cloud_platform", "extra": {"project": "acme"}},
}


def sql(text, conn_id="shop"):
    return "common.sql.operators.sql.SQLExecuteQueryOperator", {"conn_id": conn_id, "sql": text}


def query(text):
    configuration = {"query": {"query": text, "useLegacySql": False}}
    return "google.cloud.operators.bigquery.BigQueryInsertJobOperator", {"configuration": configuration}


def job(**configuration):
    return "google.cloud.operators.bigquery.BigQueryInsertJobOperator", {"configuration": configuration}


# Task -> its operator, its arguments, `reads > writes`, and a part of the cause if something is not checked.
COMMON = {
    "insert": (
        *sql("INSERT INTO Totals (id) SELECT id FROM orders"),
        "postgres,shop.public.orders > postgres,shop.public.totals",
    ),
    "search_path": (*sql("DELETE FROM t", "sales"), "> postgres,shop.sales.t"),
    "star": (
        *sql("CREATE TABLE b AS SELECT * FROM a"),
        "postgres,shop.public.a > postgres,shop.public.b",
        "SELECT *",
    ),
    "join": (
        *sql("INSERT INTO t (id) SELECT id FROM a JOIN b ON true"),
        "postgres,shop.public.a postgres,shop.public.b > postgres,shop.public.t",
        "joined tables",
    ),
    "value": (
        *sql(f"INSERT INTO t VALUES ({PULL}['end'] - 1 }}}}, {PULL} | int }}}})"),
        "> postgres,shop.public.t",
    ),
    "name": (*sql(f"INSERT INTO t_{PULL}.day }}}} (id) SELECT id FROM a"), None, "a name holds a value"),
    "number": (*sql(f"DELETE FROM t_{PULL} | int + 1 }}}}"), None, "a name holds a value"),
    "condition": (*sql(f"DELETE FROM t WHERE {PULL} }}}}"), None, "a part of its SQL"),
    "branch": (
        *sql("DELETE FROM {% if ti.xcom_pull('first') %}a{% else %}b{% endif %}"),
        None,
        "result of another",
    ),
    "default_database": (*sql("DELETE FROM raw.t", "postgres_default"), None, "a name holds a value"),
    "no_connection": (*sql("DELETE FROM t", "absent"), None, "`absent` isn't defined"),
    "athena": (
        "amazon.aws.operators.athena.AthenaOperator",
        {"query": "INSERT INTO t (id) SELECT id FROM s", "database": "dw"},
        "athena,dw.s > athena,dw.t",
    ),
    "parameter": (
        sql("")[0],
        {"conn_id": "shop", "sql": "DELETE FROM t WHERE id = $1", "parameters": [PULL + " }}"]},
        "> postgres,shop.public.t",
    ),
    "content": (
        "amazon.aws.operators.s3.S3CreateObjectOperator",
        S3 | {"data": PULL + " }}"},
        "> s3,lake/in/a.csv",
    ),
    "path_in_sql": (*sql(f"COPY t FROM 's3://lake/{PULL} }}}}'"), None, "a task's or a function's result"),
    "delete_keys": (
        "amazon.aws.operators.s3.S3DeleteObjectsOperator",
        {"bucket": "lake", "keys": ["a.csv"]},
        "s3,lake/a.csv >",
    ),
    "delete_prefix": (
        "amazon.aws.operators.s3.S3DeleteObjectsOperator",
        {"bucket": "lake", "prefix": "in/"},
        None,
        "a name holds a value",
    ),
    "to_redshift": (
        "amazon.aws.transfers.s3_to_redshift.S3ToRedshiftOperator",
        S3 | {"schema": "raw", "table": "t"},
        "s3,lake/in/a.csv > redshift,dw.raw.t",
    ),
    "unload": (
        "amazon.aws.transfers.redshift_to_s3.RedshiftToS3Operator",
        {"s3_bucket": "lake", "s3_key": "out", "schema": "raw", "table": "t"},
        "redshift,dw.raw.t > s3,lake/out/t_",
        "that it copies",
    ),
    "train": (
        "amazon.aws.operators.sagemaker.SageMakerTrainingOperator",
        {
            "config": {
                "TrainingJobName": "fit",
                "InputDataConfig": [{"DataSource": UPLOAD}],
                "OutputDataConfig": {"S3OutputPath": "s3://lake/models/"},
            }
        },
        "s3,lake/train > s3,lake/models/fit/output/model.tar.gz",
    ),
    "sql_to_s3": (
        "amazon.aws.transfers.sql_to_s3.SqlToS3Operator",
        S3 | {"query": "SELECT id FROM a", "sql_conn_id": "shop"},
        "postgres,shop.public.a > s3,lake/in/a.csv",
    ),
    "upload": (
        "amazon.aws.transfers.local_to_s3.LocalFilesystemToS3Operator",
        {"filename": "/data/a.csv", "dest_key": "s3://lake/b.csv"},
        "file,data/a.csv > s3,lake/b.csv",
    ),
    "s3_to_ftp": (
        "amazon.aws.transfers.s3_to_ftp.S3ToFTPOperator",
        S3 | {"ftp_path": "/up/a.csv"},
        "s3,lake/in/a.csv > file,files.example.invalid/up/a.csv",
    ),
    "generic": (
        "common.sql.operators.generic_transfer.GenericTransfer",
        {
            "sql": "SELECT id FROM a",
            "destination_table": "B",
            "source_conn_id": "shop",
            "destination_conn_id": "sales",
        },
        "postgres,shop.public.a > postgres,shop.sales.b",
    ),
    "ftp": (
        "ftp.operators.ftp.FTPFileTransmitOperator",
        {"local_filepath": "/a.csv", "remote_filepath": "/up/b.csv"},
        "file,a.csv > file,files.example.invalid/up/b.csv",
    ),
    "files": (
        "common.io.operators.file_transfer.FileTransferOperator",
        {"src": "file:///a.csv", "dst": "file:///b.csv"},
        "file,a.csv > file,b.csv",
    ),
}
GOOGLE = {
    "merge": (
        *query("MERGE marts.t USING raw.s ON t.id = s.id WHEN MATCHED THEN DELETE"),
        "bigquery,acme.raw.s > bigquery,acme.marts.t",
    ),
    "script": (
        *query("CREATE TEMP TABLE x AS SELECT id FROM raw.s; INSERT marts.t (id) SELECT id FROM x"),
        "bigquery,acme.raw.s > bigquery,acme.marts.t",
    ),
    "export": (
        *query("EXPORT DATA OPTIONS (uri='gs://lake/out/*.avro') AS SELECT id FROM raw.s"),
        "bigquery,acme.raw.s > gcs,lake/out",
    ),
    "procedure": (*query("CALL raw.refresh()"), None, "only BigQuery can tell"),
    "load": (
        *job(
            load={
                "sourceUris": ["gs://lake/a.csv"],
                "destinationTable": TABLE,
                "schema": {"fields": [{"name": "id"}]},
            }
        ),
        "gcs,lake/a.csv > bigquery,acme.raw.orders",
    ),
    "load_unknown": (
        *job(load={"sourceUris": [f"gs://lake/{PULL} }}}}*"], "destinationTable": TABLE}),
        None,
        "a task's or a function's result",
    ),
    "export_unknown": (
        *query(f"EXPORT DATA OPTIONS (uri='gs://lake/{PULL} }}}}*') AS SELECT id FROM raw.s"),
        None,
        "a task's or a function's result",
    ),
    "label": (
        *job(query={"query": "DELETE raw.t WHERE true", "useLegacySql": False}, labels={"a": PULL + " }}"}),
        "> bigquery,acme.raw.t",
    ),
    "rows_to_unknown": (
        "google.cloud.transfers.postgres_to_gcs.PostgresToGCSOperator",
        {"postgres_conn_id": "shop", "sql": "SELECT id FROM a", "bucket": "lake", "filename": PULL + " }}{}"},
        None,
        "a task's or a function's result",
    ),
    "extract": (
        *job(extract={"sourceTable": TABLE, "destinationUris": ["gs://lake/a.csv"]}),
        "bigquery,acme.raw.orders > gcs,lake/a.csv",
        "that it copies",
    ),
    "from_gcs": (
        "google.cloud.transfers.gcs_to_bigquery.GCSToBigQueryOperator",
        {
            "bucket": "lake",
            "source_objects": ["in/*.csv"],
            "destination_project_dataset_table": "raw.t",
            "schema_fields": [{"name": "id"}],
        },
        "gcs,lake/in > bigquery,acme.raw.t",
    ),
    "to_gcs": (
        "google.cloud.transfers.bigquery_to_gcs.BigQueryToGCSOperator",
        {"source_project_dataset_table": "acme.raw.t", "destination_cloud_storage_uris": ["gs://lake/a.csv"]},
        "bigquery,acme.raw.t > gcs,lake/a.csv",
        "that it copies",
    ),
    "copy": (
        "google.cloud.transfers.bigquery_to_bigquery.BigQueryToBigQueryOperator",
        {"source_project_dataset_tables": "raw.s", "destination_project_dataset_table": "marts.t"},
        "bigquery,acme.raw.s > bigquery,acme.marts.t",
        "that it copies",
    ),
    "create": (
        "google.cloud.operators.bigquery.BigQueryCreateTableOperator",
        {"dataset_id": "raw", "table_id": "t", "table_resource": {}},
        "> bigquery,acme.raw.t",
    ),
    "upsert": (
        "google.cloud.operators.bigquery.BigQueryUpsertTableOperator",
        {"dataset_id": "raw", "table_resource": {"tableReference": {"tableId": "t"}}},
        "> bigquery,acme.raw.t",
    ),
    "drop": (
        "google.cloud.operators.bigquery.BigQueryDeleteTableOperator",
        {"deletion_dataset_table": "raw.t"},
        "bigquery,acme.raw.t >",
    ),
    "check": (
        "google.cloud.operators.bigquery.BigQueryCheckOperator",
        {"sql": "SELECT count(*) FROM raw.t", "use_legacy_sql": False},
        "bigquery,acme.raw.t >",
    ),
    "objects": (
        "google.cloud.transfers.gcs_to_gcs.GCSToGCSOperator",
        {"source_bucket": "lake", "source_object": "a.csv", "destination_object": "b.csv"},
        "gcs,lake/a.csv > gcs,lake/b.csv",
    ),
    "span": (
        "google.cloud.operators.gcs.GCSTimeSpanFileTransformOperator",
        {
            "source_bucket": "lake",
            "source_prefix": "in/%Y/",
            "destination_bucket": "lake",
            "destination_prefix": "out/",
            "transform_script": "true",
        }
        | dict.fromkeys(["source_gcp_conn_id", "destination_gcp_conn_id"], "other"),
        "gcs,lake/in/2024 > gcs,lake/out",
    ),
    "publish": (
        "google.cloud.operators.pubsub.PubSubPublishMessageOperator",
        {"topic": "t", "messages": []},
        "> pubsub,acme.t",
    ),
    "postgres_to_gcs": (
        "google.cloud.transfers.postgres_to_gcs.PostgresToGCSOperator",
        {"postgres_conn_id": "shop", "sql": "SELECT id FROM a", "bucket": "lake", "filename": "out/a.json"},
        "postgres,shop.public.a > gcs,lake/out/a.json",
    ),
}
OTHERS = {
    "snowflake": (
        *sql("INSERT INTO t (id) SELECT id FROM s", "snowflake_default"),
        "snowflake,shop.raw.s > snowflake,shop.raw.t",
    ),
    "stage": (
        "snowflake.transfers.copy_into_snowflake.CopyFromExternalStageToSnowflakeOperator",
        {"table": "t", "stage": "s", "file_format": "csv"},
        "> snowflake,shop.raw.t",
        "where its stage is",
    ),
    "copy_into": (
        "databricks.operators.databricks_sql.DatabricksCopyIntoOperator",
        {"table_name": "main.raw.t", "file_location": "s3://lake/in", "file_format": "CSV"},
        "s3,lake/in > databricks,main.raw.t",
    ),
    "statement": (
        "databricks.operators.databricks.DatabricksSQLStatementsOperator",
        {"statement": "DELETE FROM t", "warehouse_id": "w", "catalog": "main", "schema": "raw"},
        "> databricks,main.raw.t",
    ),
    "from_azure": (
        "google.cloud.transfers.azure_blob_to_gcs.AzureBlobStorageToGCSOperator",
        {
            "container_name": "box",
            "blob_name": "a.csv",
            "bucket_name": "lake",
            "object_name": "b.csv",
            "filename": "f",
            "gzip": False,
        },
        "abs,box/a.csv > gcs,lake/b.csv",
    ),
    "to_azure": (
        "microsoft.azure.transfers.local_to_wasb.LocalFilesystemToWasbOperator",
        {"file_path": "/a.csv", "container_name": "box", "blob_name": "b.csv"},
        "file,a.csv > abs,box/b.csv",
    ),
    "sftp": (
        "sftp.operators.sftp.SFTPOperator",
        {"ssh_conn_id": "ssh_default", "local_filepath": "/a.csv", "remote_filepath": "/up/b.csv"},
        "file,a.csv > file,files.example.invalid/up/b.csv",
    ),
    "s3_to_sftp": (
        "amazon.aws.transfers.s3_to_sftp.S3ToSFTPOperator",
        S3 | {"sftp_path": "/up/a.csv"},
        "s3,lake/in/a.csv > file,files.example.invalid/up/a.csv",
    ),
}
PROVIDERS = [
    f"apache-airflow-providers-{name}"
    for name in ("amazon", "databricks", "ftp", "microsoft-azure", "postgres", "sftp")
]
OLD_GOOGLE = {name: GOOGLE[name] for name in ("merge", "export", "from_gcs", "to_gcs")}


@pytest.mark.parametrize(
    ("cell", "packages", "tasks"),
    [
        pytest.param(OURS, [], COMMON, id="common"),
        pytest.param(
            "airflow3.4-ol2.20-warehouses-urnproof",
            PROVIDERS,
            COMMON | GOOGLE | OTHERS,
            marks=pytest.mark.nightly,
            id="all",
        ),
        pytest.param(
            "airflow2.10-ol2.0-urnproof",
            ["apache-airflow-providers-google==12.0.0"],
            OLD_GOOGLE,
            marks=pytest.mark.nightly,
            id="old",
        ),
    ],
)
def test_each_operator_gives_its_datasets_or_says_what_is_unknown(tmp_path, cell, packages, tasks):
    lines = [
        f"    resolve_name('airflow.providers.{row[0]}')(task_id={name!r}, **{row[1]!r})"
        for name, row in tasks.items()
    ]
    source = "\n".join(["from pkgutil import resolve_name", "with dag('all'):", *lines])
    lay_out(tmp_path, **{"dags/all.py": source, "connections.json": json.dumps(CONNECTIONS)})
    options = ["--connections", "connections.json", *(f"--with={package}" for package in packages)]
    finished = command("capture", "dags", "--cell", cell, *options, "--out", "s.json", cwd=tmp_path)
    assert (tmp_path / "s.json").exists(), finished.stdout
    attribution = Attribution(*read_snapshots(tmp_path / "s.json"), [])
    draft = yaml.safe_load((tmp_path / "reports/unchecked.draft.yaml").read_text())["accepted"]
    causes = {task: entry["cause"] for entry in draft for task in entry["tasks"]}

    def names(task, kind):
        own = (edge for edge in attribution.graph.edges if attribution.owner(edge.of) == ("all", task))
        return sorted({short_name(edge.to) for edge in own if edge.kind == kind})

    wrong = {}
    for task, (_, _, edges, *gap) in tasks.items():
        found, cause = (
            " ".join([*names(task, "input"), ">", *names(task, "output")]),
            causes.get(f"all.{task}"),
        )
        if edges not in (None, found) or (gap[0] not in (cause or "") if gap else cause):
            wrong[task] = found, cause
    assert not wrong, str(wrong)
