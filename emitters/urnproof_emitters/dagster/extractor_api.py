"""The objects that a user's lineage extractor gets in place of DataHub's `DagsterGenerator` and
`DataHubGraph`.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from urnproof_emitters import datahub_client, proposals, urns
from urnproof_emitters.dagster import assets
from urnproof_emitters.dagster import upstreams as asset_edges
from urnproof_emitters.dagster.config import DatahubClientConfig, DatahubDagsterSourceConfig
from urnproof_emitters.dagster.datasets import DatasetUrn, checked
from urnproof_emitters.delivery import Delivery
from urnproof_emitters.edges import READING_NEEDS
from urnproof_emitters.proposals import Proposal, Value


class DataHubGraph:
    """Reads from the GMS, and collects writes to send with the run. A read does not see those writes yet."""

    def __init__(self, delivery: Delivery, client: DatahubClientConfig | None) -> None:
        self._delivery, self._client = delivery, client
        self._own: Any = None
        self.emitted: list[Proposal] = []

    def __getattr__(self, name: str) -> Any:
        """All else is that of DataHub's own client, where it is installed. Its writes are sent at once."""
        if name.startswith("_"):
            raise AttributeError(name)
        if not self._client:
            raise AttributeError(f"graph.{name} needs `datahub_client_config`")
        self._own = self._own or self._client.graph(f"graph.{name}")
        return getattr(self._own, name)

    def emit_mcp(self, mcp: Any, **_: Any) -> None:
        """Add a write: one of DataHub's proposals, wrappers or events, or a record of an MCP file."""
        self.emitted += map(datahub_client.proposal, datahub_client.records(mcp))

    emit = emit_mcp

    def get_aspect(self, entity_urn: object, aspect_type: Any) -> Any:
        """Read an aspect.

        Given its name, the result is a dict. Given one of DataHub's aspect classes, it is an instance.
        """
        if isinstance(aspect_type, str):
            return self._aspect(entity_urn, aspect_type)
        found = self._aspect(entity_urn, aspect_type.ASPECT_NAME)
        # Those classes know the members of a union under their Avro names.
        text = json.dumps(found).replace('{"com.linkedin.', '{"com.linkedin.pegasus2avro.')
        return found and aspect_type.from_obj(json.loads(text))

    def exists(self, entity_urn: object) -> bool:
        kind = urns.kind(str(entity_urn))
        return self._aspect(entity_urn, "corpUserKey" if kind == "corpuser" else f"{kind}Key") is not None

    def _aspect(self, urn: object, name: str) -> Value | None:
        if (stored := self._delivery.read([str(urn)], [name])) is None:
            raise PermissionError(f"{name} of {urn} cannot be read. {READING_NEEDS}")
        return stored.get(str(urn), {}).get(name)


class DagsterGenerator:
    def __init__(self, config: DatahubDagsterSourceConfig, known: assets.Assets, logger: Any) -> None:
        self.config, self.logger, self._assets = config, logger, known

    def dataset_urn_from_asset(self, asset_key: Sequence[str]) -> DatasetUrn:
        return DatasetUrn.from_string(self._assets.urn(asset_key))

    def asset_keys_to_dataset_urn_converter(self, asset_key: Sequence[str]) -> DatasetUrn | None:
        table = self._assets.table(asset_key)
        return DatasetUrn.from_string(table) if table else None

    def emit_asset(
        self,
        graph: DataHubGraph,
        asset_key: Sequence[str],
        description: str | None = None,
        properties: Mapping[str, Any] | None = None,
        downstreams: Iterable[object] | None = None,
        upstreams: Iterable[object] | None = None,
        schema: Any = None,
        materialize_dependencies: bool | None = False,
    ) -> DatasetUrn:
        dataset = self.dataset_urn_from_asset(asset_key)
        before, after = (list(map(checked, side or ())) for side in (upstreams, downstreams))
        graph.emitted += self._assets.describe(tuple(asset_key), description, assets.properties(properties))
        graph.emitted += map(proposals.dataset_key, (*before, *after) if materialize_dependencies else ())
        graph.emitted += asset_edges.extracted(dataset.urn(), before, after)
        if schema:
            graph.emitted.append(assets.schema(dataset.urn(), schema))
        return dataset
