"""Pairs each dataset that only lineage names with the ingested dataset that it stands for.

A wrong merge destroys metadata, so a pair is made only if nothing else in the catalog could be meant.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from urnproof.catalog.inventory import Inventory
from urnproof.diff import causes
from urnproof.metadata import urns, validation

# What OpenLineage or a URI calls a platform -> what DataHub calls it.
_ALIASES = {
    **dict.fromkeys(["s3a", "s3n"], "s3"),
    **dict.fromkeys(["abfs", "abfss", "az", "wasb", "wasbs"], "abs"),
    "awsathena": "athena",
    "gs": "gcs",
    "mongo": "mongodb",
    "postgresql": "postgres",
    "sqlserver": "mssql",
    "unitycatalog": "databricks",
}
_BUCKETS = frozenset(["abs", "gcs", "s3"])
_FILES = _BUCKETS | {"dbfs", "file", "hdfs"}
# Elsewhere, as in a Kafka topic, a dot is part of the name, and what comes before it is no catalog.
_DATABASES = frozenset(
    """athena bigquery cassandra clickhouse cockroachdb databricks db2 doris duckdb glue hana hive mariadb
    mssql mysql oracle postgres presto redshift snowflake sqlite starrocks teradata tidb timescaledb trino
    vertica""".split()  # noqa: SIM905
)
_EXTENSION = re.compile(
    r"[._](?=(?:avro|csv|gz|jsonl?|ndjson|orc|parquet|tsv|txt|xlsx?|xml|zip)$)", re.IGNORECASE
)
_PLATFORM_START = len("urn:li:dataset:(urn:li:dataPlatform:")


class Split(NamedTuple):
    """A dataset that only lineage names. It is mapped if it has one candidate and there is no `doubt`."""

    urn: str
    candidates: list[str]
    cause: str = ""
    doubt: str = ""

    @property
    def target(self) -> str | None:
        return self.candidates[0] if self.candidates and not self.doubt else None


class _Name(NamedTuple):
    """A dataset's name without the differences in spelling: letter case, escaping, account and extension."""

    platform: str
    env: str
    text: str

    @classmethod
    def of(cls, urn: str) -> "_Name":
        platform, _, rest = urn[_PLATFORM_START:-1].partition(",")
        text, _, env = rest.rpartition(",")
        platform, text = _ALIASES.get(platform.lower(), platform.lower()), causes.decoded(text).casefold()
        if platform in _FILES:
            text = _EXTENSION.sub(
                ".", (causes.without_account(text) if platform == "abs" else text).strip("/")
            )
        return cls(platform, env, text)

    @property
    def root(self) -> "_Name":
        """Its bucket, or the first part of its name."""
        return _Name(self.platform, self.env, self.text.partition("/" if self.platform in _FILES else ".")[0])

    def shorter(self, instances: Collection[str]) -> Iterator[tuple["_Name", bool]]:
        """The name without its instance, bucket or catalog, and whether that was a known instance."""
        platform, env, text = self
        head, _, rest = text.partition(".")
        if rest and head in instances:
            yield _Name(platform, env, rest), True
        if platform in _BUCKETS and "/" in text:
            yield _Name(platform, env, text.partition("/")[2]), False
        elif platform in _DATABASES and rest and head not in instances:
            yield _Name(platform, env, rest), False


class _Fit(NamedTuple):
    """A dataset that an orphan may stand for. `lacks` is set if that takes a prefix which is no known
    instance.
    """

    urn: str
    name: _Name
    lacks: bool = False
    has_more: bool = False


def find(inventory: Inventory, orphans: Collection[str]) -> list[Split]:
    names = {urn: _Name.of(urn) for urn in orphans}
    instances = {instance.casefold() for instance in inventory.instances}
    fits, roots = _fits(names, inventory.ingested, instances)
    rivals, _ = _fits(names, (inventory.datasets | set(orphans)) - inventory.ingested, instances)
    removed, splits = inventory.removed(), {}
    for urn, name in sorted(names.items()):
        siblings = inventory.aspect(urn, "siblings").get("siblings") or ()
        # A prefix that the catalog knows is a real bucket, database or instance, and so makes another
        # dataset.
        fitting = [
            fit
            for fit in fits[urn]
            if fit.urn not in siblings
            and not (fit.has_more and name.root in roots and name.root != fit.name.root)
        ]
        live = sorted(fit for fit in fitting if fit.urn not in removed)
        splits[urn] = Split(urn, [fit.urn for fit in live])
        if live:
            others = {fit.name for fit in (*fitting, *rivals[urn]) if fit.lacks} - {live[0].name}
            doubt = _doubt(name, live, others, roots)
            splits[urn] = Split(
                urn, splits[urn].candidates, _cause(live[0].urn, urn, inventory.instances), doubt
            )
    # Longer names under two prefixes cannot both be the one dataset.
    prefixes = defaultdict(set)
    longer = [urn for urn, split in splits.items() if split.target and any(fit.has_more for fit in fits[urn])]
    for urn in longer:
        prefixes[splits[urn].target].add(names[urn].root)
    for urn in [urn for urn in longer if len(prefixes[splits[urn].target]) > 1]:
        splits[urn] = splits[urn]._replace(doubt="lineage names it under several prefixes")
    return list(splits.values())


def _fits(
    orphans: Mapping[str, _Name], datasets: Iterable[str], instances: Collection[str]
) -> tuple[dict[str, list[_Fit]], set[_Name]]:
    """For each orphan, the datasets whose names differ from its own by at most a prefix. Also all roots."""
    whole, shortened = defaultdict(list), defaultdict(list)
    for urn, name in orphans.items():
        whole[name].append(urn)
        for short, is_instance in name.shorter(instances):
            if is_instance or _has_parts(short):
                shortened[short].append(urn)
    fits, roots = defaultdict(list), set()
    for dataset in datasets if orphans else ():
        name = _Name.of(dataset)
        roots.add(name.root)
        found = [(urn, _Fit(dataset, name)) for urn in whole.get(name, ())]
        found += [(urn, _Fit(dataset, name, has_more=True)) for urn in shortened.get(name, ())]
        for short, is_instance in name.shorter(instances):
            found += [(urn, _Fit(dataset, name, lacks=not is_instance)) for urn in whole.get(short, ())]
        for urn, fit in found if found and not validation.entity_urn_problem(dataset) else ():
            fits[urn].append(fit)
    return fits, roots


def _has_parts(name: _Name) -> bool:
    return name != name.root


def _doubt(name: _Name, live: list[_Fit], others: Collection[_Name], roots: Collection[_Name]) -> str:
    if len(live) > 1:
        return "several ingested datasets fit"
    if not live[0].lacks:
        return ""
    if others:
        return "it also fits a dataset that is deleted or not ingested"
    if name.root in roots and name.root != live[0].name.root:
        return "it could be whole as it is: the catalog has other names that start like it"
    if name.platform in _DATABASES and not _has_parts(name):
        return "a bare table name could be in any database"
    return ""


def _cause(ingested: str, orphan: str, instances: Collection[str]) -> str:
    """What `compare` would call the change, taken in steps where several things changed."""
    platform, name, env = urns.parse(orphan).parts
    right = urns.parse(ingested).parts[1]
    plain = name if "@" in right else causes.without_account(name)
    extension = _EXTENSION.search(right)
    respelled = _EXTENSION.sub(extension[0], plain) if extension else plain
    steps = [
        ingested,
        *(str(urns.Urn("dataset", (platform, text, env))) for text in (respelled, plain, name)),
    ]
    changes = (
        causes.cause(old, new, instances).change for old, new in itertools.pairwise(steps) if old != new
    )
    return ", ".join(changes)
