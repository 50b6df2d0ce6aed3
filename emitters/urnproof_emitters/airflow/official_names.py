"""How DataHub's own plugin, release 1.7, names datasets: for `dataset_naming = official`."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from urnproof_emitters import platforms
from urnproof_emitters.naming import Dataset

_PLATFORMS = {
    **{scheme: platforms.of_scheme(scheme) for scheme in ("s3", "s3a", "s3n", "gs", "gcs", "dbfs", "file")},
    **dict.fromkeys(["abfs", "abfss", "wasb", "wasbs"], "abs"),
}
_DATABASES = {"awsathena": "athena", "sqlserver": "mssql"}


def from_openlineage(namespace: str, name: str, *, normalized: bool = True) -> Dataset:
    """Official's name for an OpenLineage dataset. Unless it is `normalized`, an object has no bucket."""
    name = ".".join(part for part in name.split(".") if part not in ("", "None")) or name
    scheme, has_location, location = namespace.partition("://")
    if normalized and has_location and scheme.lower() in _PLATFORMS:
        path = f"{location.rstrip('/')}/{name.lstrip('/')}".rstrip("/")
        platform = _PLATFORMS[scheme.lower()]
        return Dataset(platform, (path or "/") if platform == "file" else path.lstrip("/"))
    return Dataset(_DATABASES.get(scheme, scheme), name)


def from_uri(uri: str) -> Dataset:
    parts = urlsplit(uri)
    if not parts.scheme:
        return Dataset("airflow", uri)
    platform = "postgres" if parts.scheme == "postgresql" else _PLATFORMS.get(parts.scheme, parts.scheme)
    # A password in the URI is the one thing that is not carried over.
    location = parts.netloc.rpartition("@")[2] if parts.password else parts.netloc
    name = (location + parts.path).rstrip("/")
    return Dataset(platform, name if platform == "file" else name.lstrip("/"))


def from_sql(platform: str, written: Sequence[str], qualified: Sequence[str]) -> Dataset:
    if platform == "athena":
        return Dataset(platform, ".".join(["AwsDataCatalog", *qualified]))
    name = ".".join(written if platform == "mysql" else qualified)
    return Dataset(platform, name if platform == "bigquery" else name.lower())
