"""The lineage of providers' operators that have no OpenLineage method, from their arguments."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.sources import facets, statements
from urnproof_emitters.airflow.sources.statements import Script

_S3 = "s3://{s3_bucket}/{s3_key}"
_GCS = "gs://{bucket_name}/{object_name}"
_GCS_ROWS = "gs://{bucket}/{filename}"
_GCS_FOLDER = "gs://{destination_bucket}/{destination_path}"
_SFTP = "sftp://{sftp_conn_id}/{sftp_path}"
_FTP = "ftp://{ftp_conn_id}/{ftp_path}"
_BLOB = "wasbs://{container_name}@azure/"
# Operator -> what it reads and what it writes. An end that is no dataset, such as a web API, is empty.
# `{a|b}` is the first of these arguments that is set. A connection's id in a URI stands for its server, and
# `conn_id:SQL` is a statement on that connection.
_ENDS = {
    "AzureBlobStorageToS3Operator": (_BLOB + "{prefix}", "{dest_s3_key}"),
    "AzureFileShareToGCSOperator": ("", "{dest_gcs}"),
    "CassandraToGCSOperator": ("", _GCS_ROWS),
    "DynamoDBToS3Operator": ("", "s3://{s3_bucket_name}/{s3_key_prefix}"),
    "ExasolToS3Operator": ("", "s3://{bucket_name}/{key}"),
    "FTPToS3Operator": (_FTP, _S3),
    "FacebookAdsReportToGcsOperator": ("", _GCS),
    "GCSSynchronizeBucketsOperator": (
        "gs://{source_bucket}/{source_object}",
        "gs://{destination_bucket}/{destination_object}",
    ),
    "GCSToGoogleDriveOperator": ("gs://{source_bucket}/{source_object}", ""),
    "GCSToGoogleSheetsOperator": (_GCS, ""),
    "GenericTransfer": (
        "source_conn_id:{sql}",
        "destination_conn_id:INSERT INTO {destination_table} VALUES (1)",
    ),
    "GlacierToGCSOperator": ("", _GCS),
    "GoogleAdsToGcsOperator": ("", "gs://{bucket}/{obj}"),
    "GoogleApiToS3Operator": ("", "{s3_destination_key}"),
    "GoogleCalendarToGCSOperator": ("", _GCS_FOLDER),
    "GoogleDriveToGCSOperator": ("", _GCS),
    "GoogleSheetsToGCSOperator": ("", _GCS_FOLDER),
    "HiveToDynamoDBOperator": ("hiveserver2_conn_id:{sql}", ""),
    "HttpToGCSOperator": ("", _GCS),
    "HttpToS3Operator": ("", _S3),
    "ImapAttachmentToS3Operator": ("", _S3),
    "LocalFilesystemToS3Operator": ("file:///{filename}", "s3://{dest_bucket}/{dest_key}"),
    "LocalFilesystemToWasbOperator": ("file:///{file_path}", _BLOB + "{blob_name}"),
    "MongoToGCSOperator": ("", _GCS_ROWS),
    "MongoToS3Operator": ("", _S3),
    "OracleToAzureDataLakeOperator": ("oracle_conn_id:{sql}", ""),
    "PrestoToGCSOperator": ("presto_conn_id:{sql}", _GCS_ROWS),
    "S3ToAzureBlobStorageOperator": (
        "s3://{s3_bucket}/{s3_key|s3_prefix}",
        _BLOB + "{blob_name|blob_prefix}",
    ),
    "S3ToDynamoDBOperator": (_S3, ""),
    "S3ToFTPOperator": (_S3, _FTP),
    "S3ToSFTPOperator": (_S3, _SFTP),
    "S3ToSqlOperator": (_S3, "sql_conn_id:INSERT INTO {schema}.{table} VALUES (1)"),
    "SFTPToS3Operator": (_SFTP, _S3),
    "SFTPToWasbOperator": ("sftp://{sftp_conn_id}/{sftp_source_path}", _BLOB + "{blob_prefix}"),
    "SalesforceToGcsOperator": ("", _GCS),
    "SalesforceToS3Operator": ("", "s3://{s3_bucket_name}/{s3_key}"),
    "SqlToS3Operator": ("sql_conn_id:{query}", _S3),
}
_ARGUMENT = re.compile(r"\{([\w|]+)\}")
_PORTS = {"ftp_conn_id": 21, "sftp_conn_id": 22}
_EXPORT = re.compile(r"""\bEXPORT\s+DATA\b[^;]*?\buri\s*=\s*["'](\w+://[^"']+)""", re.IGNORECASE)


class Named(NamedTuple):
    """The URIs that a task reads and writes, and the statements that name its tables."""

    reads: list[str]
    writes: list[str]
    scripts: list[Script]


def _ends(task: Any) -> tuple[str, str] | None:
    names = (base.__name__ for base in type(task).__mro__ if base.__module__.startswith("airflow."))
    found = next((_ENDS[name] for name in names if name in _ENDS), None)
    return None if found and facets.has_method(task) else found


def may_name(task: Any) -> bool:
    return bool(_ends(task)) or versions.is_a(task, "BigQueryInsertJobOperator")


def read(task: Any, lookup: Callable[[str], Any]) -> Named:
    named = Named([], [], [])
    if not (ends := _ends(task)):
        # BigQuery's record of such a job has no destination, so its facets have no output.
        query = (task.configuration.get("query") or {}).get("query", "")
        named.writes.extend(map(_without_wildcard, _EXPORT.findall(query)))
        return named
    for pattern, side in zip(ends, (named.reads, named.writes), strict=True):
        conn_id, is_sql, sql = pattern.partition("conn_id:")
        if is_sql:
            named.scripts.extend(_script(task, getattr(task, f"{conn_id}conn_id"), sql, lookup))
        elif pattern:
            side.append(_uri(task, pattern, lookup))
    return named


def _value(task: Any, names: str) -> str:
    given = next(filter(None, (getattr(task, name, None) for name in names.split("|"))), "")
    return ";\n".join(given) if isinstance(given, list) else str(given)


def _script(task: Any, conn_id: str, pattern: str, lookup: Callable[[str], Any]) -> Iterator[Script]:
    sql = _ARGUMENT.sub(lambda found: _value(task, found[1]), pattern).replace("INTO .", "INTO ", 1)
    if server := statements.server_of(lookup(conn_id), {}):
        yield Script(sql, server, conn_id)


def _uri(task: Any, pattern: str, lookup: Callable[[str], Any]) -> str:
    def filled(found: re.Match[str]) -> str:
        value = _value(task, found[1])
        if found[1] in _PORTS:
            connection = lookup(value)
            return f"{connection.host}:{connection.port or _PORTS[found[1]]}"
        return value.lstrip("/")

    # A key may be a whole URI, with no bucket beside it.
    last = _value(task, _ARGUMENT.findall(pattern)[-1])
    return _without_wildcard(last if "://" in last else _ARGUMENT.sub(filled, pattern))


def _without_wildcard(uri: str) -> str:
    """A pattern for many files, or the stem of numbered ones, stands for their folder."""
    head = re.split(r"[*{]", uri)[0]
    return uri if head == uri else head.rpartition("/")[0]
