"""How DataHub's own plugin, release 1.7, names datasets: for `dataset_naming = official`."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from urnproof_emitters import naming
from urnproof_emitters.naming import Dataset

_WITH_LOCATION = naming.BUCKETS | {"dbfs", "file"}


def from_openlineage(namespace: str, name: str) -> Dataset | None:
    """Official's name for an OpenLineage dataset. None for a local file, which it leaves out."""
    name = ".".join(part for part in name.split(".") if part not in ("", "None")) or name
    scheme, has_location, location = namespace.partition("://")
    platform = naming.platform_of(scheme)
    if has_location and platform in _WITH_LOCATION:
        name = f"{location.rstrip('/')}/{name.lstrip('/')}".strip("/")
    elif platform not in ("athena", "mssql"):
        platform = scheme
    return None if platform == "file" else Dataset(platform, name)


def from_uri(uri: str) -> Dataset:
    parts = urlsplit(uri)
    if not parts.scheme:
        return Dataset("airflow", uri)
    platform = naming.platform_of(parts.scheme)
    if platform in ("athena", "mssql"):
        platform = parts.scheme
    # A password in the URI is the one thing that is not carried over.
    location = parts.netloc.rpartition("@")[2] if parts.password else parts.netloc
    name = (location + parts.path).rstrip("/")
    return Dataset(platform, name if platform == "file" else name.lstrip("/"))


def from_sql(platform: str, written: Sequence[str], qualified: Sequence[str]) -> Dataset:
    if platform == "athena":
        return Dataset(platform, ".".join(["AwsDataCatalog", *qualified]))
    name = ".".join(written if platform == "mysql" else qualified)
    return Dataset(platform, name if platform == "bigquery" else name.lower())
