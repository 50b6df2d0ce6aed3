"""Describes a Dagster asset as a dataset, and finds the warehouse tables behind it."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from urnproof_emitters import masking, naming, platforms, proposals, urns
from urnproof_emitters.dagster import datasets, internals
from urnproof_emitters.dagster.config import DatahubDagsterSourceConfig
from urnproof_emitters.dagster.internals import Asset, Key
from urnproof_emitters.dagster.links import Links
from urnproof_emitters.proposals import Proposal, upsert

DAGSTER = "dagster"
ACTOR = urns.owner(DAGSTER)
SCHEMA, COLUMN_LINEAGE = "dagster/column_schema", "dagster/column_lineage"

_QUERY_ACTOR = urns.owner("_ingestion")
_FIELD_TYPES = {
    "NumberType": (
        "int",
        "bigint",
        "smallint",
        "tinyint",
        "number",
        "numeric",
        "dec",
        "float",
        "double",
        "real",
        "hugeint",
    ),
    "StringType": ("str", "text", "char", "varchar"),
    "BooleanType": ("bool",),
    "TimeType": ("time", "datetime"),
    "DateType": ("date",),
    "BytesType": ("binary", "bytes"),
}


def plain(value: Any) -> Any:
    """What a MetadataValue holds."""
    return getattr(value, "value", value)


def properties(metadata: Mapping[str, Any] | None) -> dict[str, str]:
    masked = masking.value({str(key): plain(value) for key, value in (metadata or {}).items()})
    return {key: proposals.shown(str(value)) for key, value in masked.items()}


class Assets:
    def __init__(self, config: DatahubDagsterSourceConfig, repository: Any) -> None:
        self._config, self._repository = config, repository
        self._links = Links(config.dagster_url)
        self._defined: dict[Key, Asset | None] = {}

    def urn(self, key: Sequence[str]) -> str:
        return urns.dataset(DAGSTER, ".".join(key), self._config.env)

    def defined(self, key: Key) -> Asset | None:
        if key not in self._defined:
            self._defined[key] = internals.asset(self._repository, key)
        return self._defined[key]

    def group_tags(self, keys: Iterable[Key]) -> set[str]:
        return {
            urns.tag(f"asset_group:{asset.group}")
            for asset in map(self.defined, keys)
            if asset and asset.group
        }

    def table(self, key: Sequence[str], reported: Mapping[str, Any] | None = None) -> str | None:
        """The URN of the asset's table: from the user's converter, else from a key of the form
        `env/platform/database/schema/table`, else from its metadata.
        """
        if convert := self._config.asset_keys_to_dataset_urn_converter:
            converted = convert(list(key))
            return None if converted is None else datasets.checked(converted)
        if len(key) < 3 or key[0].upper() not in urns.ENVS:
            return self._named_table(tuple(key), reported or {})
        named = naming.table(key[1], key[2:])
        return datasets.checked(urns.dataset(named.platform, named.name, key[0]))

    def _named_table(self, key: Key, reported: Mapping[str, Any]) -> str | None:
        """The table that the metadata `dagster/table_name` names, if its platform is known. dbt and Dagster's
        IO managers set that.
        """
        defined = self.defined(key)
        metadata = {**(defined.metadata if defined else {}), **reported}
        # It was `relation_identifier` until 1.8.
        name = plain(metadata.get("dagster/table_name") or metadata.get("dagster/relation_identifier"))
        storage = plain(metadata.get("dagster/storage_kind"))
        kinds = {str(storage)} if storage else defined.kinds if defined else set()
        # Spark computes, and the table may be anywhere.
        fitting = list(platforms.TABLES.keys() & set(map(platforms.of_scheme, kinds)) - {"spark"})
        if not name or len(fitting) != 1 or (named := naming.from_openlineage(fitting[0], str(name))).unknown:
            return None
        return datasets.checked(urns.dataset(named.platform, named.name, self._config.env))

    def column_edges(self, key: Key, lineage: Any) -> Iterator[tuple[str, str]]:
        """The (upstream, downstream) column URNs in `lineage`, which is Dagster's TableColumnLineage."""
        for column, sources in lineage.deps_by_column.items():
            for source in sources:
                upstream = urns.field(datasets.checked(self.urn(source.asset_key.path)), source.column_name)
                yield upstream, urns.field(self.urn(key), column)

    def describe(
        self, key: Key, description: str | None, shown: dict[str, str], *, observed: bool = False
    ) -> Iterator[Proposal]:
        urn, defined, link = self.urn(key), self.defined(key), self._links.asset(key)
        description = proposals.description(description or (defined.description if defined else None))
        if observed:
            # An observation adds to what the last materialization said.
            changes: proposals.Changes = {("name",): key[-1]}
            # That may have brought a description of its own.
            changes |= {("description",): description} if description and not (defined and defined.op) else {}
            changes |= {("externalUrl",): link} if link else {}
            changes |= {("customProperties", name): text for name, text in shown.items() if name}
            yield from proposals.patch(urn, "datasetProperties", changes)
        else:
            yield upsert(
                urn,
                "datasetProperties",
                customProperties=shown,
                name=key[-1],
                description=description,
                externalUrl=link,
            )
        yield proposals.present(urn)
        yield upsert(urn, "subTypes", typeNames=["Asset"])
        yield from proposals.in_instance(urn, DAGSTER, self._config.platform_instance)
        yield from proposals.attributed_tags(urn, ACTOR, self.group_tags([key]), complete=bool(defined))
        steps = [*filter(None, [defined and defined.group]), *key[:-1]]
        path = upsert(urn, "browsePathsV2", path=[{"id": step} for step in steps])
        # Only the sensor of the asset's own code location knows its group.
        yield path if defined else path.if_absent()


def query(text: str, asset_urn: str, table: str, subjects: set[str], millis: int) -> Iterator[Proposal]:
    """The writes for a query entity.

    Its id depends on the asset and its tables, so SQL whose literals change from run to run stays one query.
    """
    identity = "\n".join([asset_urn, *sorted(subjects)]).encode()
    urn, stamp = (
        f"urn:li:query:dagster_{hashlib.sha256(identity).hexdigest()}",
        {"time": millis, "actor": _QUERY_ACTOR},
    )
    statement = {"value": proposals.shown(text), "language": "SQL"}
    yield upsert(
        urn, "queryProperties", statement=statement, source="SYSTEM", created=stamp, lastModified=stamp
    )
    yield upsert(urn, "querySubjects", subjects=[{"entity": subject} for subject in sorted(subjects)])
    yield upsert(urn, "dataPlatformInstance", platform=urns.platform(urns.dataset_parts(table)[0]))
    yield upsert(urn, "subTypes", typeNames=["Query"])


def schema(urn: str, table_schema: Any, documented: Any = None) -> Proposal:
    """The write of an asset's schema.

    `documented` supplies descriptions for columns that lack one. Both are Dagster's TableSchema.
    """
    known = {column.name.lower(): column.description for column in getattr(plain(documented), "columns", ())}

    def kind(native: str) -> str:
        return next(
            (name for name, starts in _FIELD_TYPES.items() if native.lower().startswith(starts)), "NullType"
        )

    columns = [
        {
            "fieldPath": column.name,
            "nativeDataType": column.type,
            "type": {"type": {f"com.linkedin.schema.{kind(column.type)}": {}}},
            "nullable": column.constraints.nullable,
            **({"description": text} if text else {}),
        }
        # A GMS refuses a schema in which a name is empty or occurs twice.
        for column in {column.name: column for column in plain(table_schema).columns if column.name}.values()
        for text in [proposals.description(column.description or known.get(column.name.lower()))]
    ]
    empty = {"com.linkedin.schema.OtherSchema": {"rawSchema": ""}}
    fields = {"schemaName": "", "version": 0, "hash": "", "platformSchema": empty, "fields": columns}
    return upsert(urn, "schemaMetadata", platform=urns.platform(DAGSTER), **fields)
