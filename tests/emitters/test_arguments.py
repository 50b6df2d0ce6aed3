"""What the listener makes of operators' arguments and of Airflow's connections."""

import json
import subprocess
from pathlib import Path

import pytest

from cells import OURS, environment
from helpers import ROOT
from urnproof.environments import virtualenv

pytestmark = pytest.mark.cells

AWS, GCP, AZURE = "amazon.aws.transfers.", "google.cloud.transfers.", "microsoft.azure.transfers."
HIVE, SUITE = "apache.hive.transfers.", "google.suite.transfers."
S3, GCS = "s3_bucket=b s3_key=k", "bucket_name=b object_name=k"
ROWS, FOLDER = "bucket=b filename=k/{}.json", "destination_bucket=b destination_path=k"
TO_HIVE, INTO_HIVE = "hive_cli_conn_id=hive hive_table=t", "hive: INSERT INTO t VALUES (1)"
# Operator -> its arguments, and `reads > writes | its statements`. A connection's id is its type.
TRANSFERS = {
    AWS + "azure_blob_to_s3.AzureBlobStorageToS3Operator": (
        "container_name=c prefix=p dest_s3_key=s3://b/k",
        "wasbs://c@azure/p > s3://b/k",
    ),
    AWS + "dynamodb_to_s3.DynamoDBToS3Operator": ("s3_bucket_name=b s3_key_prefix=k", "> s3://b/k"),
    AWS + "exasol_to_s3.ExasolToS3Operator": ("bucket_name=b key=k", "> s3://b/k"),
    AWS + "ftp_to_s3.FTPToS3Operator": (f"{S3} ftp_conn_id=ftp ftp_path=/p", "ftp://far:21/p > s3://b/k"),
    AWS + "glacier_to_gcs.GlacierToGCSOperator": (GCS, "> gs://b/k"),
    AWS + "google_api_to_s3.GoogleApiToS3Operator": ("s3_destination_key=s3://b/k", "> s3://b/k"),
    AWS + "hive_to_dynamodb.HiveToDynamoDBOperator": ("hiveserver2_conn_id=hive sql=Q", "> | hive: Q"),
    AWS + "http_to_s3.HttpToS3Operator": ("s3_key=s3://b/k", "> s3://b/k"),
    AWS + "imap_attachment_to_s3.ImapAttachmentToS3Operator": (S3, "> s3://b/k"),
    AWS + "local_to_s3.LocalFilesystemToS3Operator": (
        "filename=/p dest_bucket=b dest_key=k",
        "file:///p > s3://b/k",
    ),
    AWS + "mongo_to_s3.MongoToS3Operator": (S3, "> s3://b/k"),
    AWS + "s3_to_dynamodb.S3ToDynamoDBOperator": (S3, "s3://b/k >"),
    AWS + "s3_to_ftp.S3ToFTPOperator": (f"{S3} ftp_conn_id=ftp ftp_path=p", "s3://b/k > ftp://far:21/p"),
    AWS + "s3_to_sftp.S3ToSFTPOperator": (f"{S3} sftp_conn_id=ssh sftp_path=p", "s3://b/k > sftp://far:22/p"),
    AWS + "s3_to_sql.S3ToSqlOperator": (
        f"{S3} sql_conn_id=mysql table=t",
        "s3://b/k > | mysql: INSERT INTO t VALUES (1)",
    ),
    AWS + "salesforce_to_s3.SalesforceToS3Operator": ("s3_bucket_name=b s3_key=k", "> s3://b/k"),
    AWS + "sftp_to_s3.SFTPToS3Operator": (f"{S3} sftp_conn_id=ssh sftp_path=p", "sftp://far:22/p > s3://b/k"),
    AWS + "sql_to_s3.SqlToS3Operator": (f"{S3} sql_conn_id=mysql query=Q", "> s3://b/k | mysql: Q"),
    AZURE + "local_to_wasb.LocalFilesystemToWasbOperator": (
        "file_path=/p container_name=c blob_name=k",
        "file:///p > wasbs://c@azure/k",
    ),
    AZURE + "oracle_to_azure_data_lake.OracleToAzureDataLakeOperator": (
        "oracle_conn_id=oracle sql=Q",
        "> | oracle: Q",
    ),
    AZURE + "s3_to_wasb.S3ToAzureBlobStorageOperator": (
        "s3_bucket=b s3_prefix=k container_name=c blob_prefix=p",
        "s3://b/k > wasbs://c@azure/p",
    ),
    AZURE + "sftp_to_wasb.SFTPToWasbOperator": (
        "sftp_conn_id=ssh sftp_source_path=/p/* container_name=c blob_prefix=k",
        "sftp://far:22/p > wasbs://c@azure/k",
    ),
    GCP + "azure_fileshare_to_gcs.AzureFileShareToGCSOperator": ("dest_gcs=gs://b/k", "> gs://b/k"),
    GCP + "calendar_to_gcs.GoogleCalendarToGCSOperator": (FOLDER, "> gs://b/k"),
    GCP + "cassandra_to_gcs.CassandraToGCSOperator": (ROWS, "> gs://b/k"),
    GCP + "facebook_ads_to_gcs.FacebookAdsReportToGcsOperator": (GCS, "> gs://b/k"),
    GCP + "gdrive_to_gcs.GoogleDriveToGCSOperator": (GCS, "> gs://b/k"),
    GCP + "http_to_gcs.HttpToGCSOperator": (GCS, "> gs://b/k"),
    GCP + "mongo_to_gcs.MongoToGCSOperator": (ROWS, "> gs://b/k"),
    GCP + "presto_to_gcs.PrestoToGCSOperator": (
        f"{ROWS} presto_conn_id=presto sql=Q",
        "> gs://b/k | presto: Q",
    ),
    GCP + "salesforce_to_gcs.SalesforceToGcsOperator": (GCS, "> gs://b/k"),
    GCP + "sheets_to_gcs.GoogleSheetsToGCSOperator": (FOLDER, "> gs://b/k"),
    "google.ads.transfers.ads_to_gcs.GoogleAdsToGcsOperator": ("bucket=b obj=k", "> gs://b/k"),
    "google.cloud.operators.gcs.GCSSynchronizeBucketsOperator": (
        "source_bucket=a source_object=p destination_bucket=b destination_object=k",
        "gs://a/p > gs://b/k",
    ),
    SUITE + "gcs_to_gdrive.GCSToGoogleDriveOperator": ("source_bucket=b source_object=k", "gs://b/k >"),
    SUITE + "gcs_to_sheets.GCSToGoogleSheetsOperator": (GCS, "gs://b/k >"),
    HIVE + "hive_to_mysql.HiveToMySqlOperator": (
        "hiveserver2_conn_id=hiveserver2 sql=Q mysql_conn_id=mysql mysql_table=t",
        "> | hive: Q | mysql: INSERT INTO t VALUES (1)",
    ),
    HIVE + "hive_to_samba.HiveToSambaOperator": ("hiveserver2_conn_id=hive hql=Q", "> | hive: Q"),
    HIVE + "mssql_to_hive.MsSqlToHiveOperator": (
        f"{TO_HIVE} mssql_conn_id=mssql sql=Q",
        f"> | mssql: Q | {INTO_HIVE}",
    ),
    HIVE + "mysql_to_hive.MySqlToHiveOperator": (
        f"{TO_HIVE} mysql_conn_id=mysql sql=Q",
        f"> | mysql: Q | {INTO_HIVE}",
    ),
    HIVE + "s3_to_hive.S3ToHiveOperator": (f"{TO_HIVE} s3_key=s3://b/k", f"s3://b/k > | {INTO_HIVE}"),
    HIVE + "vertica_to_hive.VerticaToHiveOperator": (
        f"{TO_HIVE} vertica_conn_id=vertica sql=Q",
        f"> | vertica: Q | {INTO_HIVE}",
    ),
    "common.sql.operators.generic_transfer.GenericTransfer": (
        "source_conn_id=mysql sql=Q destination_conn_id=postgres destination_table=t",
        "> | mysql: Q | postgres: INSERT INTO t VALUES (1)",
    ),
}
# A connection's type, its other fields, the operator's arguments, and `platform host defaults`.
SERVERS = [
    ("postgres", {"host": "DB", "port": 1, "schema": "d"}, {}, "postgres db:1 d public"),
    ("postgres", {"extra": {"dbname": "d", "options": "-c search_path='s'"}}, {}, "postgres - d s"),
    ("postgres", {"extra": {"database": "d", "options": "-c search_path=s,z"}}, {}, "postgres - d None"),
    ("postgres", {"schema": "d", "extra": {"redshift": True}}, {"schema": "z"}, "redshift - d public"),
    ("postgres", {"schema": "d"}, {"hook_params": {"schema": "e"}}, "postgres - e public"),
    ("mysql", {"schema": "d"}, {"hook_params": {"database": "e"}}, "mysql - e"),
    ("mssql", {"schema": "d"}, {}, "mssql - d dbo"),
    ("starrocks", {"schema": "d"}, {}, "starrocks - d"),
    (
        "snowflake",
        {"schema": "s", "extra": {"extra__snowflake__account": "A", "database": "d"}},
        {},
        "snowflake a d s",
    ),
    ("snowflake", {"schema": "s"}, {"schema": "z"}, "snowflake - None z"),
    ("trino", {"schema": "s", "extra": {"catalog": "c"}}, {"catalog": "e", "schema": "z"}, "trino - e z"),
    ("presto", {"schema": "s", "extra": {"catalog": "c"}}, {"catalog": "e"}, "presto - e s"),
    ("databricks", {"schema": "https"}, {"catalog": "c"}, "databricks - c default"),
    ("databricks", {}, {"schema": "s"}, "databricks - None s"),
    ("teradata", {"schema": "d"}, {"schema": "e"}, "teradata - e"),
    ("oracle", {"schema": "service", "login": "proxy[me]"}, {}, "oracle - ME"),
    ("oracle", {"schema": "s", "login": "me", "extra": {"service_name": "x"}}, {}, "oracle - S"),
    ("oracle", {}, {}, "oracle - None"),
    ("gcpbigquery", {"extra": {"project": "p"}}, {}, "bigquery - p None"),
    ("clickhouse", {}, {}, "clickhouse - default"),
    ("hive_cli", {}, {}, "hive - default"),
    ("spark_sql", {}, {"schema": "d"}, "hive - d"),
    ("mongo", {}, {}, None),
    ("http", {}, {}, None),
]
COPY = "INSERT INTO d.t SELECT 1 FROM d.s"
JOB = {"project_id": "p", "gcp_conn_id": "gcp"}
TARGET = {"projectId": "q", "datasetId": "d", "tableId": "t"}
ATHENA = {"query": "SELECT 1 FROM s", "aws_conn_id": "aws", "database": None, "output_location": "s3://out/"}
ATHENA |= {"query_execution_context": {"Database": "dw"}, "told": [[], ["s3://out 1.csv"]]}
FILES = {"local_filepath": "/here", "remote_filepath": ["/a b"]}


def bigquery(**query):
    return "BigQueryInsertJobOperator", JOB | {"configuration": {"query": query}}


def told(reads, writes=(), **fields):
    return "Own", {"told": [reads, list(writes)], **fields}


# An operator's class, its fields, the settings, and `reads > writes`, with a `?` if that may not be all.
TASKS = [
    (*bigquery(query=COPY, useLegacySql=False), {}, "bigquery,p.d.s > bigquery,p.d.t"),
    (*bigquery(query=COPY), {}, "> ?"),
    (*bigquery(query=COPY, useLegacySql=False), {"extract_bigquery_insert_job_operator": "no"}, ">"),
    (
        *bigquery(
            query="SELECT 1 FROM s",
            useLegacySql="false",
            defaultDataset={"projectId": "r", "datasetId": "e"},
            destinationTable=TARGET,
        ),
        {},
        "bigquery,r.e.s > bigquery,q.d.t",
    ),
    (
        "Old",
        JOB | {"sql": "SELECT 1 FROM d.s", "use_legacy_sql": False, "destination_dataset_table": "q:d.t"},
        {},
        "bigquery,p.d.s > bigquery,q.d.t",
    ),
    ("AthenaOperator", ATHENA, {}, "athena,dw.s >"),
    ("AthenaOperator", ATHENA, {"athena_include_result_location": "yes"}, "athena,dw.s > s3,out"),
    ("AthenaOperator", ATHENA, {"extract_athena_operator": "no"}, ">"),
    (
        "RedshiftDataOperator",
        {"sql": "DELETE FROM t", "database": "dw", "aws_conn_id": "aws"},
        {},
        "> redshift,dw.public.t",
    ),
    (
        "TeradataOperator",
        {"sql": COPY, "teradata_conn_id": "teradata"},
        {"extract_teradata_operator": "no"},
        ">",
    ),
    *(
        ("Own", {key: "DELETE FROM t", "own_conn_id": "mysql"}, {}, "> mysql,db.t")
        for key in ("sql", "hql", "query", "statement")
    ),
    ("Own", {"sql": "DELETE FROM t", "sql_conn_id": "mysql", "other_conn_id": "hive"}, {}, "> mysql,db.t"),
    *(("Own", {"query": COPY, key: "mysql"}, {}, ">") for key in ("aws_conn_id", "gcp_conn_id")),
    ("Own", {"sql": "DELETE FROM far.d.s.t", "conn_id": "mssql"}, {}, "> mssql,d.s.t"),
    *(
        (
            *told([f"{name}://far db.Sales.Orders"], sql="SELECT 1 FROM sales.ORDERS", conn_id=name),
            {},
            f"{name},db.Sales.Orders >",
        )
        for name in ("mssql", "vertica")
    ),
    (
        *told(["teradata://far db.Orders"], sql="SELECT 1 FROM ORDERS", conn_id="teradata"),
        {},
        "teradata,db.Orders >",
    ),
    (
        *told(["postgres://far db.public.t", "postgres://far db.old.t"], sql="TABLE t", conn_id="postgres"),
        {},
        "postgres,db.public.t >",
    ),
    (*told(["postgres://far db.other.t"], sql="TABLE t", conn_id="postgres"), {}, "postgres,db.other.t >"),
    (
        *told(["mysql://far db.a"], sql=COPY, conn_id="mysql"),
        {"supplement_with_sql_parser": "no"},
        "mysql,db.a >",
    ),
    (*told(["bigquery p._tmp.t", "mysql://far _d.t", "mysql://far xd.t"]), {}, "mysql,_d.t mysql,xd.t >"),
    (*told(["bigquery p._tmp.t"]), {"capture_bigquery_temp_datasets": "yes"}, "bigquery,p._tmp.t >"),
    (*told(["snowflake://a t", "file /a"]), {}, "file,a > ?"),
    (
        *told(["file /a", "s3://b k.csv"]),
        {"capture_ol_file_datasets": "no", "s3_extension": "underscore"},
        "s3,b/k_csv >",
    ),
    (
        *told(["snowflake://a d.s.t"]),
        {"connection_naming": '{"snowflake://a": {"lower_case": false}}'},
        "snowflake,D.S.T >",
    ),
    (*told([]), {}, "> ?"),
    ("Own", {"sql": "DELETE FROM T", "conn_id": "mysql"}, {"dataset_naming": "official"}, "> mysql,t"),
    (
        "SFTPOperator",
        FILES | {"ssh_conn_id": "ssh", "operation": "GET"},
        {},
        "file://far:22/a%20b > file:///here",
    ),
    (
        "FTPFileTransmitOperator",
        FILES | {"ftp_conn_id": "ftp", "operation": "put"},
        {},
        "file:///here > file://far:21/a%20b",
    ),
]
NO_REST = {"error": "the connection 'gms' must have the address of a GMS's REST API as its host"}
NO_READS = {"error": "the connection 'gms' carries only writes, unless it has the extra gms_url"}
TLS = {"ca_certificate_path": "a", "client_certificate_path": "b", "client_key_path": "c"}
EXTRA = TLS | {"timeout_sec": 3, "disable_ssl_verification": True, "extra_headers": {"X": "y"}}
# A connection's type, its other fields, and the settings of a client, but for the default time limit.
ADDRESSES = [
    ("datahub_rest", {"host": "gms", "port": 1, "schema": "x"}, {"server": "http://gms:1/"}),
    ("datahub-rest", {"host": "https://gms:2/api", "port": 1}, {"server": "https://gms:2/api"}),
    ("https", {"host": "gms", "schema": "api", "password": "p"}, {"server": "https://gms/api", "token": "p"}),
    ("http", {"host": "gms", "schema": "https"}, {"server": "https://gms/"}),
    ("http", {"host": "https://gms", "schema": "http"}, {"server": "https://gms/"}),
    ("datahub-rest", {"host": "gms", "extra": EXTRA}, {"server": "http://gms/"} | EXTRA),
    ("datahub_kafka", {"host": "broker"}, NO_READS),
    ("datahub-file", {"host": "mcps.json"}, NO_READS),
    ("datahub-kafka", {"host": "broker", "extra": {"gms_url": "http://gms"}}, {"server": "http://gms"}),
    ("datahub-rest", {}, NO_REST),
]


def connection(kind, fields):
    return fields | {"conn_type": kind, "extra": json.dumps(fields.get("extra", {}))}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    asked = {
        "transferred": [
            [path, dict(word.split("=") for word in text.split())] for path, (text, _) in TRANSFERS.items()
        ],
        "connected": [[connection(kind, fields), task] for kind, fields, task, _ in SERVERS],
        "touched": [task[:3] for task in TASKS],
        "reached": [[connection(kind, fields)] for kind, fields, _ in ADDRESSES],
    }
    python = environment(OURS).python
    env = virtualenv.variables(python, tmp_path_factory.mktemp("home"), ROOT / "emitters")
    script = [python, Path(__file__).with_name("in_airflow.py")]
    return json.loads(
        subprocess.check_output(script, input=json.dumps(asked), env=env, text=True).splitlines()[-1]
    )


def test_a_transfer_is_named_by_its_arguments(answers):
    assert answers["transferred"] == [expected for _, expected in TRANSFERS.values()]


def test_a_connection_gives_the_platform_and_the_default_names(answers):
    assert answers["connected"] == [expected for *_, expected in SERVERS]


def test_a_tasks_fields_and_facets_give_its_datasets(answers):
    assert answers["touched"] == [expected for *_, expected in TASKS]


def test_a_connection_gives_the_way_to_the_gms(answers):
    expected = [given if "error" in given else {"timeout_sec": 10} | given for *_, given in ADDRESSES]
    assert answers["reached"] == expected
