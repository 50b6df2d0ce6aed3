"""The name that DataHub's ingestion, with its default settings, gives a table or an object."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

_PLATFORMS = {
    **dict.fromkeys(["s3a", "s3n"], "s3"),
    **dict.fromkeys(["abfs", "abfss", "wasb", "wasbs"], "abs"),
    "awsathena": "athena",
    "gs": "gcs",
    "postgresql": "postgres",
    "sqlserver": "mssql",
}
BUCKETS = frozenset(["abs", "gcs", "s3"])
FILES = frozenset(["dbfs", "file", "hdfs"])
# How many parts the name of a table has.
DEPTHS = {
    **dict.fromkeys(["athena", "clickhouse", "glue", "hive", "mariadb", "mysql", "oracle"], 2),
    **dict.fromkeys(["sqlite", "starrocks", "teradata"], 2),
    **dict.fromkeys(["bigquery", "databricks", "duckdb", "mssql", "postgres", "presto", "redshift"], 3),
    **dict.fromkeys(["snowflake", "trino"], 3),
}
LOWER_CASE = frozenset(
    ["athena", "databricks", "glue", "hive", "oracle", "presto", "redshift", "snowflake", "trino"]
)

_AZURE = re.compile(r"[^.@]+\.(?:blob|dfs)\.core\.windows\.net")
_SHARD = re.compile(r"_*(?:(?<!\d)\d{4}(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])|(?:_\d*)?\*)$")
_MAX_TABLE_NAME = 1024


class Dataset(NamedTuple):
    """A dataset's platform and name.

    `host` is its server or bucket, if known, and is not part of the URN. `unknown` is set if `name` cannot be
    that of the dataset, and says why.
    """

    platform: str
    name: str
    host: str = ""
    unknown: str = ""


def platform_of(scheme: str) -> str:
    return _PLATFORMS.get(scheme.lower(), scheme.lower())


def table(platform: str, parts: Sequence[str], host: str = "") -> Dataset:
    """The dataset for a table. `parts` may begin with a catalog that DataHub leaves out."""
    *path, name = parts[-DEPTHS.get(platform, len(parts)) :]
    if platform == "bigquery" and path and len(name) <= _MAX_TABLE_NAME:
        # The partitions, snapshots and daily shards of a table are one dataset.
        name = _SHARD.sub("", re.split(r"[$@]", name)[0]) or path[-1]
    full = ".".join([*path, name])
    return Dataset(platform, full.lower() if platform in LOWER_CASE else full, host)


def qualified(platform: str, parts: Sequence[str], defaults: Sequence[str | None]) -> list[str] | None:
    """A table's full name, completed from `defaults`, which end with the schema.

    None if a needed default is unknown.
    """
    depth = DEPTHS.get(platform, len(parts))
    given = [*[""] * depth, *parts][-depth:]
    fallback = [*[None] * depth, *defaults, None][-depth:]
    filled = [part or default or "" for part, default in zip(given, fallback, strict=True)]
    return filled if all(filled) else None


def from_openlineage(namespace: str, name: str) -> Dataset:
    if namespace.startswith("arn:aws:glue:"):
        return table("glue", name.split("/"))
    scheme, _, authority = namespace.partition("://")
    platform, host = platform_of(scheme), _host(authority)
    if platform in BUCKETS | FILES:
        # Some providers repeat the whole URI as the name.
        return from_uri(name) if name.startswith(f"{scheme}://") else _object(platform, authority, name)
    if platform not in DEPTHS:
        return Dataset(platform, name, host)
    # No BigQuery name holds a slash, so one there divides it as in a URI.
    name = name.replace("/", ".") if platform == "bigquery" else name
    parts = name.split(".")
    if parts[-1] in ("", "None"):
        return Dataset(platform, name, host, "its table has no name")
    if platform in ("postgres", "redshift") and len(parts) == 3 and parts[1] in ("", "None"):
        # The connection named no schema, and the provider formatted that into the name.
        parts[1] = "public"
    if platform == "bigquery" and ":" in name and len(parts) > 3:
        # The id of a project in a domain holds a dot.
        parts = name.rsplit(".", 2)
    return table(platform, [part for part in parts if part not in ("", "None")], host)


def from_uri(uri: str) -> Dataset:
    """The dataset for the URI of an Airflow Asset.

    A URI with no scheme gives a dataset on the platform `airflow`.
    """
    parts = urlsplit(uri)
    if not parts.scheme:
        return Dataset("airflow", uri)
    platform, host = platform_of(parts.scheme), _host(parts.netloc)
    if platform in BUCKETS | FILES:
        # Airflow percent-encodes what it normalises, and OpenLineage and ingestion do not.
        return _object(platform, parts.netloc, unquote(parts.path))
    if platform == "https" and _AZURE.fullmatch(host):
        return Dataset("abs", unquote(parts.path).strip("/"), host)
    steps = [unquote(step) for step in parts.path.split("/") if step]
    if platform == "kafka" and steps:
        return Dataset(platform, "/".join(steps), host)
    if platform in DEPTHS:
        # BigQuery's host is its project, and `hive://db.table` has no server in it.
        names = [parts.netloc, *steps] if platform == "bigquery" or not steps else steps
        return table(platform, ".".join(filter(None, names)).rpartition("@")[2].split("."), host)
    return Dataset(platform, f"{parts.netloc.rpartition('@')[2]}{parts.path}".strip("/"), host)


def _host(authority: str) -> str:
    return authority.rpartition("@")[2].partition("/")[0].lower()


def _object(platform: str, authority: str, path: str) -> Dataset:
    if platform == "abs" and _AZURE.fullmatch(authority.lower()):
        reason = "its URI names no container. Airflow 2 keeps that of an https:// URI only"
        return Dataset(platform, f"{authority}/{path.strip('/')}", authority.lower(), reason)
    if platform == "abs":
        # container@account.dfs.core.windows.net
        bucket = authority.partition("@")[0]
    else:
        bucket = "" if platform in FILES else authority.rpartition("@")[2]
    return Dataset(platform, f"{bucket.strip('/')}/{path.strip('/')}".strip("/"), _host(authority))


def with_underscore(name: str) -> str:
    """`a.csv` as `a_csv`, which is how DataHub's Glue, Athena and SageMaker sources name an S3 object."""
    stem, extension = posixpath.splitext(name)
    return f"{stem}_{extension[1:]}" if extension else name
