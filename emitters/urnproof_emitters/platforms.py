"""How DataHub's ingestion, with its default settings, names the datasets of each platform."""

from collections.abc import Callable
from typing import NamedTuple


def _lower_unless_mixed(name: str) -> str:
    return name.lower() if name == name.upper() else name


class Tables(NamedTuple):
    """The rules for a platform's tables."""

    # How many parts a name has. Further ones in front are left out, unless it `may_be_deeper`.
    depth: int
    # From a table's or a column's name as the server stores it.
    spelling: Callable[[str], str] = str
    # What stands for a part that is not given.
    catalog: str | None = None
    schema: str | None = None
    may_be_deeper: bool = False
    prefix: str = ""
    # SQL may write a name in any letter case, so only the server knows the stored one.
    ignores_case: bool = False


TABLES = {
    "athena": Tables(2, str.lower),
    "bigquery": Tables(3),
    "cassandra": Tables(2),
    "clickhouse": Tables(2),
    "cockroachdb": Tables(3, schema="public"),
    "databricks": Tables(3, str.lower),
    "db2": Tables(3),
    "doris": Tables(2),
    "dremio": Tables(2, str.lower, may_be_deeper=True, prefix="dremio."),
    "druid": Tables(1),
    "glue": Tables(2, str.lower),
    "hana": Tables(2, _lower_unless_mixed),
    "hive": Tables(2, str.lower),
    "mariadb": Tables(2),
    "mongodb": Tables(2, may_be_deeper=True),
    "mssql": Tables(3, schema="dbo", ignores_case=True),
    "mysql": Tables(2),
    "oracle": Tables(2, _lower_unless_mixed),
    "postgres": Tables(3, schema="public"),
    "presto": Tables(3, str.lower),
    "redshift": Tables(3, str.lower, schema="public"),
    "snowflake": Tables(3, str.lower),
    "starrocks": Tables(3, catalog="default_catalog"),
    "teradata": Tables(2, ignores_case=True),
    "tidb": Tables(2),
    "timescaledb": Tables(3, schema="public"),
    "trino": Tables(3, str.lower),
    "vertica": Tables(3, schema="public", ignores_case=True),
    # DataHub has no source of its own for these, so they have OpenLineage's names.
    "crate": Tables(3),
    "duckdb": Tables(3),
    "milvus": Tables(2),
    "oceanbase": Tables(2),
    "spark": Tables(2),
    "sqlite": Tables(2),
}
# An object is named by its bucket or container and its path.
BUCKETS = frozenset(["abs", "gcs", "s3"])
# A file is named by its path.
FILES = frozenset(["dbfs", "file", "hdfs"])
# No source names these, and a path alone would join the things of two servers.
BY_SERVER = frozenset(["azurecosmos", "azurekusto", "box", "filenet", "mssharepoint"])
# What DataHub's name holds, and no name in a pipeline does.
UNNAMEABLE = {
    "fabric-lakehouse": "DataHub names it by the ids of its workspace and lakehouse",
    "fabric-warehouse": "DataHub names it by the ids of its workspace and warehouse",
    "spanner": "DataHub's name for it holds the instance's region",
}

_SCHEMES = {
    **dict.fromkeys(["s3a", "s3n"], "s3"),
    **dict.fromkeys(["abfs", "abfss", "adl", "az", "wasb", "wasbs"], "abs"),
    **dict.fromkeys(["ftp", "ftps", "sftp"], "file"),
    **dict.fromkeys(["mongo", "mongodb+srv"], "mongodb"),
    "awsathena": "athena",
    "gs": "gcs",
    "postgresql": "postgres",
    "sqlserver": "mssql",
    "unitycatalog": "databricks",
}


def of_scheme(scheme: str) -> str:
    return _SCHEMES.get(scheme.lower(), scheme.lower())


def with_bigquery_views(parts: list[str]) -> list[str]:
    """Make `INFORMATION_SCHEMA` one part with its view, as those hang below a dataset or a region."""
    is_view = len(parts) > 1 and parts[-2].upper() == "INFORMATION_SCHEMA"
    return [*parts[:-2], ".".join(parts[-2:])] if is_view else parts
