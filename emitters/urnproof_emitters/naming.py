"""The one name of a table or an object, whether it comes from SQL, a facet or a URI."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from urnproof_emitters import platforms
from urnproof_emitters.platforms import BUCKETS, FILES, TABLES

_AZURE = re.compile(r"[^.@]+\.(?:(?:blob|dfs)\.core\.windows|azuredatalakestore)\.net")
_THIS_MACHINE = re.compile(r"|localhost|127\.0\.0\.1|\[::1\]")
_SHARD = re.compile(r"_*(?:(?<!\d)\d{4}(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])|(?:_\d*)?\*)$")
_PART = re.compile(r"""(?:"((?:[^"]|"")*)"|`([^`]*)`|\[([^\]]*)\]|([^.]*))\.""")
# Cosmos joins these namespaces and a table's name with a slash.
_WITHOUT_SLASHES = re.compile(r"(bigquery(?=(?:[./][^./]+){3,4}$)|arn:aws[\w-]*:glue:[^/]*)/(.+)")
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

    @property
    def is_local_file(self) -> bool:
        return self.platform == "file" and not self.host

    @property
    def schema(self) -> str:
        return self.name.rpartition(".")[0].rpartition(".")[2]

    @property
    def is_system_table(self) -> bool:
        """Whether it is one of Postgres's own, which ingestion skips."""
        return self.schema == "pg_catalog"


class Recipe(NamedTuple):
    """What a user has said of a server: the platform that it is ingested as, and its default names."""

    platform: str | None = None
    defaults: tuple[str | None, ...] = ()


_PLAIN = Recipe()


def parts_of(name: str) -> list[str]:
    """The parts of a dotted name, without their quotes."""
    found = _PART.finditer(f"{name}.")
    return [(part[1] or "").replace('""', '"') or part[2] or part[3] or part[4] or "" for part in found]


def qualified(platform: str, parts: Sequence[str], defaults: Sequence[str | None]) -> list[str] | None:
    """A table's full name, completed from `defaults`, which end with the schema.

    None if a needed default is unknown.
    """
    rules = TABLES[platform]
    depth = max(rules.depth, len(parts) * rules.may_be_deeper)
    given = [*[""] * depth, *parts][-depth:]
    fallback = [*[None] * depth, *defaults, None][-depth:]
    fallback[0] = fallback[0] or rules.catalog
    filled = [part or default or "" for part, default in zip(given, fallback, strict=True)]
    return filled if all(filled) else None


def table(
    platform: str, parts: Sequence[str], host: str = "", defaults: Sequence[str | None] = ()
) -> Dataset:
    """The dataset for a table. `parts` may begin with a catalog that DataHub leaves out."""
    if platform not in TABLES:
        return Dataset(platform, ".".join(parts), host)
    rules, full = TABLES[platform], qualified(platform, parts, defaults)
    *path, name = full or [*filter(None, parts[:-1]), parts[-1]]
    if platform == "bigquery" and path and len(name) <= _MAX_TABLE_NAME:
        # The partitions, snapshots and daily shards of a table are one dataset.
        name = _SHARD.sub("", re.split(r"[$@]", name)[0]) or path[-1]
    unknown = "" if full else "its database or schema is not known" if name else "its table has no name"
    dotted = ".".join(map(rules.spelling, [*path, name]))
    return Dataset(platform, rules.prefix + dotted.removeprefix(rules.prefix), host, unknown)


def column(platform: str, name: str) -> str:
    return TABLES[platform].spelling(name) if platform in TABLES else name


def from_openlineage(namespace: str, name: str, recipe: Recipe = _PLAIN) -> Dataset:
    if re.match(r"arn:aws[\w-]*:glue:", namespace):
        return _written_table("glue", name.replace("/", "."), "", recipe)
    scheme, _, authority = namespace.partition("://")
    platform, host = platforms.of_scheme(scheme), _host(authority)
    if platform in BUCKETS | FILES:
        # Some providers repeat the whole URI as the name.
        return from_uri(name) if name.startswith(f"{scheme}://") else _object(platform, authority, name)
    if platform in platforms.BY_SERVER:
        return Dataset(platform, f"{authority.rpartition('@')[2].strip('/')}/{name.strip('/')}", host)
    if platform == "pubsub":
        return _topic(name)
    if platform not in TABLES:
        return Dataset(platform, name, host, platforms.UNNAMEABLE.get(platform, ""))
    # No BigQuery name holds a slash, so one there divides it as in a URI.
    return _written_table(platform, name.replace("/", ".") if platform == "bigquery" else name, host, recipe)


def from_uri(uri: str, recipe: Recipe = _PLAIN) -> Dataset:
    """The dataset for the URI of an Airflow Asset, or of a file.

    A URI with no scheme gives a dataset on the platform `airflow`.
    """
    if joined := _WITHOUT_SLASHES.fullmatch(uri):
        return from_openlineage(joined[1], unquote(joined[2]), recipe)
    parts = urlsplit(uri)
    if not parts.scheme:
        return Dataset("airflow", uri)
    platform, host = platforms.of_scheme(parts.scheme), _host(parts.netloc)
    if platform in BUCKETS | FILES:
        # Airflow percent-encodes what it normalises, and OpenLineage and ingestion do not.
        return _object(platform, parts.netloc, unquote(parts.path))
    if platform in ("azure", "https") and _AZURE.fullmatch(host):
        return Dataset("abs", unquote(parts.path).strip("/"), host)
    steps = [unquote(step) for step in parts.path.split("/") if step]
    if platform == "kafka" and steps:
        return Dataset(platform, "/".join(steps), host)
    if platform == "pubsub" and len(steps) == 1:
        return _topic(f"topic:{parts.netloc}:{steps[0]}")
    if platform in TABLES:
        # BigQuery's host is its project, and `hive://db.table` has no server in it.
        names = [parts.netloc.rpartition("@")[2], *steps] if platform == "bigquery" or not steps else steps
        return _written_table(platform, ".".join(filter(None, names)), host, recipe)
    name = f"{parts.netloc.rpartition('@')[2]}{parts.path}".strip("/")
    return Dataset(platform, name, host, platforms.UNNAMEABLE.get(platform, ""))


def _written_table(platform: str, name: str, host: str, recipe: Recipe) -> Dataset:
    # A provider formats a part that its connection does not name into the text.
    parts = ["" if part == "None" else part for part in parts_of(name)]
    if platform == "bigquery":
        # One pair of quotes may hold several parts, and the id of a project in a domain holds a dot.
        parts = platforms.with_bigquery_views(".".join(parts).rsplit(".", 2 if ":" in name else -1))
    if len(parts) == 3 and not parts[1] and TABLES[platform].depth == 3:
        parts[1] = TABLES[platform].schema or ""
    else:
        parts = [*filter(None, parts[:-1]), parts[-1]]
    return table(recipe.platform if recipe.platform in TABLES else platform, parts, host, recipe.defaults)


def _topic(name: str) -> Dataset:
    kind, _, place = name.partition(":")
    if kind == "subscription":
        return Dataset("pubsub", name, "", "DataHub has topics, and a subscription's is not known")
    return Dataset("pubsub", ".".join(place.rsplit(":", 1)) if kind == "topic" else name)


def _host(authority: str) -> str:
    return authority.rpartition("@")[2].partition("/")[0].lower()


def _object(platform: str, authority: str, path: str) -> Dataset:
    host = _host(authority)
    if platform == "abs" and _AZURE.fullmatch(authority.lower()):
        reason = "its URI names no container. Airflow 2 keeps that of an https:// URI only"
        return Dataset(platform, f"{authority}/{path.strip('/')}", host, reason)
    if platform == "abs":
        # container@account.dfs.core.windows.net
        place = authority.partition("@")[0]
    elif platform == "file":
        # The ports of FTP and SFTP are often left out.
        place = host = "" if _THIS_MACHINE.fullmatch(host) else re.sub(r":(?:2[12]|None)$", "", host)
    else:
        place = "" if platform in FILES else authority.rpartition("@")[2]
    return Dataset(platform, f"{place.strip('/')}/{path.strip('/')}".strip("/"), host)


def folder_of_pattern(uri: str) -> str:
    """A pattern for many files, or the stem of numbered ones, stands for their folder."""
    head = re.split(r"[*{]", uri)[0]
    return uri if head == uri else head.rpartition("/")[0]


def with_underscore(name: str) -> str:
    """`a.csv` as `a_csv`, which is how DataHub's Glue, Athena and SageMaker sources name an S3 object."""
    stem, extension = posixpath.splitext(name)
    return f"{stem}_{extension[1:]}" if extension else name
