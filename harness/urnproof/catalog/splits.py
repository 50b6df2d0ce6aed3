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

# Platform -> its instances.
Instances = Mapping[str, Collection[str]]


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

    @property
    def last_word(self) -> str:
        return self.text.rpartition(".")[2].rpartition("/")[2]

    def shorter(self, instances: Instances) -> Iterator[tuple["_Name", bool]]:
        """The name without its instance, bucket or catalog, and whether that was a known instance."""
        platform, env, text = self
        known = [
            instance for instance in instances.get(platform, ()) if text.startswith(f"{instance.casefold()}.")
        ]
        for instance in known:
            yield _Name(platform, env, text[len(instance) + 1 :]), True
        if platform in _BUCKETS and "/" in text:
            yield _Name(platform, env, text.partition("/")[2]), False
        elif platform in _DATABASES and "." in text and not known:
            yield _Name(platform, env, text.partition(".")[2]), False


class _Fit(NamedTuple):
    """A dataset that an orphan may stand for, and whether the orphan `lacks` a prefix of it or `has_more`."""

    urn: str
    name: _Name
    lacks: bool = False
    has_more: bool = False
    is_instance: bool = False


def find(inventory: Inventory, orphans: Collection[str]) -> list[Split]:
    names = {urn: _Name.of(urn) for urn in sorted(orphans)}
    fits, roots = _fits(names, inventory.ingested, inventory.instances)
    rivals, _ = _fits(names, (inventory.datasets | names.keys()) - inventory.ingested, inventory.instances)
    removed, splits = inventory.removed(), {}
    # For each target, the prefixes under which longer names are mapped to it.
    longer: dict[str, dict[str, _Name]] = defaultdict(dict)
    for urn, name in names.items():
        siblings = inventory.aspect(urn, "siblings").get("siblings") or ()
        # A prefix that the catalog has is a real bucket, database or instance, and makes another dataset.
        is_rooted = name.root in roots
        fitting = [
            fit
            for fit in fits[urn]
            if fit.urn not in siblings and not (fit.has_more and is_rooted and name.root != fit.name.root)
        ]
        if not (live := sorted(fit for fit in fitting if fit.urn not in removed)):
            splits[urn] = Split(urn, [])
            continue
        doubt = _doubt(name, live, [*fitting, *rivals[urn]], is_rooted=is_rooted)
        doubt = doubt or "it is described as if it was ingested" * inventory.is_described(urn)
        cause = _cause(live[0].urn, urn, inventory.instances.get(name.platform, ()))
        splits[urn] = Split(urn, [fit.urn for fit in live], cause, doubt)
        if live[0].has_more and not doubt:
            longer[live[0].urn][urn] = name.root
    for prefixes in longer.values():
        for urn in prefixes if len(set(prefixes.values())) > 1 else ():
            splits[urn] = splits[urn]._replace(doubt="lineage names it under several prefixes")
    return list(splits.values())


def _fits(
    orphans: Mapping[str, _Name], datasets: Iterable[str], instances: Instances
) -> tuple[dict[str, list[_Fit]], set[_Name]]:
    """For each orphan, the datasets whose names differ from its own by at most a prefix. Also all roots."""
    whole, shortened = defaultdict(list), defaultdict(list)
    for urn, name in orphans.items():
        whole[name].append(urn)
        for short, is_instance in name.shorter(instances):
            if is_instance or short != short.root:
                shortened[short].append(urn)
    fits, roots, endings = defaultdict(list), set(), {name.last_word for name in orphans.values()}
    for dataset in datasets if orphans else ():
        name = _Name.of(dataset)
        roots.add(name.root)
        if name.last_word not in endings:
            continue
        found = [(urn, _Fit(dataset, name)) for urn in whole.get(name, ())]
        found += [(urn, _Fit(dataset, name, has_more=True)) for urn in shortened.get(name, ())]
        for short, is_instance in name.shorter(instances):
            found += [
                (urn, _Fit(dataset, name, lacks=True, is_instance=is_instance))
                for urn in whole.get(short, ())
            ]
        for urn, fit in found if found and not validation.entity_urn_problem(dataset) else ():
            fits[urn].append(fit)
    return fits, roots


def _doubt(name: _Name, live: list[_Fit], every: list[_Fit], *, is_rooted: bool) -> str:
    """`every` fit includes the datasets that are deleted or not ingested."""
    best = live[0]
    if len(live) > 1:
        return "several ingested datasets fit"
    if not best.lacks:
        return ""
    if any(fit.lacks and fit.name != best.name for fit in every):
        return "it also fits a dataset that is deleted or not ingested"
    if is_rooted and name.root != best.name.root:
        return "it could be whole as it is: the catalog has other names that start like it"
    if name.platform in _DATABASES and name == name.root and not best.is_instance:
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
