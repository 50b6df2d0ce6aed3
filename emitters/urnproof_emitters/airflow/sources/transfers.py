"""The lineage of providers' operators that have no OpenLineage method, from their arguments."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from urnproof_emitters import naming
from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.sources import facets, statements
from urnproof_emitters.airflow.sources.statements import Script

_S3 = "s3://{s3_bucket}/{s3_key}"
_GCS = "gs://{bucket_name}/{object_name}"
_GCS_ROWS = "gs://{bucket}/{filename}"
_GCS_FOLDER = "gs://{destination_bucket}/{destination_path}"
_SFTP = "sftp://{sftp_conn_id}/{sftp_path}"
_FTP = "ftp://{ftp_conn_id}/{ftp_path}"
_HIVE = "hive_cli_conn_id:INSERT INTO {hive_table} VALUES (1)"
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
    "HiveToMySqlOperator": (
        "hiveserver2_conn_id:{sql}",
        "mysql_conn_id:INSERT INTO {mysql_table} VALUES (1)",
    ),
    "HiveToSambaOperator": ("hiveserver2_conn_id:{hql}", ""),
    "HttpToGCSOperator": ("", _GCS),
    "HttpToS3Operator": ("", _S3),
    "ImapAttachmentToS3Operator": ("", _S3),
    "LocalFilesystemToS3Operator": ("file:///{filename}", "s3://{dest_bucket}/{dest_key}"),
    "LocalFilesystemToWasbOperator": ("file:///{file_path}", _BLOB + "{blob_name}"),
    "MongoToGCSOperator": ("", _GCS_ROWS),
    "MongoToS3Operator": ("", _S3),
    "MsSqlToHiveOperator": ("mssql_conn_id:{sql}", _HIVE),
    "MySqlToHiveOperator": ("mysql_conn_id:{sql}", _HIVE),
    "OracleToAzureDataLakeOperator": ("oracle_conn_id:{sql}", ""),
    "PrestoToGCSOperator": ("presto_conn_id:{sql}", _GCS_ROWS),
    "S3ToAzureBlobStorageOperator": (
        "s3://{s3_bucket}/{s3_key|s3_prefix}",
        _BLOB + "{blob_name|blob_prefix}",
    ),
    "S3ToDynamoDBOperator": (_S3, ""),
    "S3ToFTPOperator": (_S3, _FTP),
    "S3ToHiveOperator": ("{s3_key}", _HIVE),
    "S3ToSFTPOperator": (_S3, _SFTP),
    "S3ToSqlOperator": (_S3, "sql_conn_id:INSERT INTO {schema}.{table} VALUES (1)"),
    "SFTPToS3Operator": (_SFTP, _S3),
    "SFTPToWasbOperator": ("sftp://{sftp_conn_id}/{sftp_source_path}", _BLOB + "{blob_prefix}"),
    "SalesforceToGcsOperator": ("", _GCS),
    "SalesforceToS3Operator": ("", "s3://{s3_bucket_name}/{s3_key}"),
    "SqlToS3Operator": ("sql_conn_id:{query}", _S3),
    "VerticaToHiveOperator": ("vertica_conn_id:{sql}", _HIVE),
}
_ARGUMENT = re.compile(r"\{([\w|]+)\}")
_PORTS = {"ftp_conn_id": 21, "sftp_conn_id": 22}
# Their facets name the worker and the server by addresses that change. Operator -> its connection and port.
_FILE_COPIES = {"SFTPOperator": ("ssh_conn_id", 22), "FTPFileTransmitOperator": ("ftp_conn_id", 21)}


class Named(NamedTuple):
    """The URIs that a task reads and writes, and the statements that name its tables."""

    reads: list[str]
    writes: list[str]
    scripts: list[Script]


def _ends(task: Any) -> tuple[str, str] | None:
    names = (base.__name__ for base in type(task).__mro__ if base.__module__.startswith("airflow."))
    found = next((_ENDS[name] for name in names if name in _ENDS), None)
    return None if found and facets.has_method(task) else found


def copies_files(task: Any) -> bool:
    """Whether it is an operator whose own facets are not to be used, as its arguments give better names."""
    method = getattr(task, "get_openlineage_facets_on_start", None)
    return versions.is_a(task, *_FILE_COPIES) and getattr(method, "__module__", "airflow.").startswith(
        "airflow."
    )


def may_name(task: Any) -> bool:
    return bool(_ends(task)) or copies_files(task)


def _copied(task: Any, lookup: Callable[[str], Any]) -> Named:
    [(argument, port)] = [found for name, found in _FILE_COPIES.items() if versions.is_a(task, name)]
    hook: Any = getattr(task, "sftp_hook", None) or getattr(task, "ssh_hook", None)
    conn_id = getattr(hook, argument, None) or getattr(task, argument)
    connection = conn_id and lookup(conn_id)
    host = getattr(task, "remote_host", None) or (connection.host if connection else hook.remote_host)
    server = f"{host}:{(connection.port if connection else hook.port) or port}"
    local, remote = (
        [
            f"file://{place}/{quote(path.lstrip('/'))}"
            for path in ([paths] if isinstance(paths, str) else paths or ())
        ]
        for place, paths in (("", task.local_filepath), (server, task.remote_filepath))
    )
    return Named(remote, local, []) if task.operation.lower() == "get" else Named(local, remote, [])


def read(task: Any, lookup: Callable[[str], Any]) -> Named:
    if not (ends := _ends(task)):
        return _copied(task, lookup)
    named = Named([], [], [])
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
    return naming.folder_of_pattern(last if "://" in last else _ARGUMENT.sub(filled, pattern))
