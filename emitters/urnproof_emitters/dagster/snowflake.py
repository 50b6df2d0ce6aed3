"""Dagster's Snowflake IO manager for pandas, which also says in `datahub_urn` which table it wrote."""

from typing import Any
from urllib.parse import quote

from dagster import MetadataValue
from dagster_snowflake_pandas import SnowflakePandasIOManager, SnowflakePandasTypeHandler

from urnproof_emitters import naming, urns


class _Handler(SnowflakePandasTypeHandler):  # type: ignore[misc]
    def __init__(self, env: str, base_url: str | None) -> None:
        self._env, self._base_url = env, base_url

    def handle_output(self, context: Any, table_slice: Any, obj: Any, connection: Any) -> dict[str, Any]:
        metadata = dict(super().handle_output(context, table_slice, obj, connection) or {})
        parts = list(filter(None, [table_slice.database, table_slice.schema, table_slice.table]))
        urn = metadata["datahub_urn"] = urns.dataset(
            "snowflake", naming.table("snowflake", parts).name, self._env
        )
        if self._base_url:
            metadata["datahub_url"] = MetadataValue.url(
                f"{self._base_url.rstrip('/')}/dataset/{quote(urn, safe=':(),')}"
            )
        return metadata


class DataHubSnowflakePandasIOManager(SnowflakePandasIOManager):  # type: ignore[misc]
    datahub_env: str | None = urns.DEFAULT_ENV
    datahub_base_url: str | None = None

    def type_handlers(self) -> list[Any]:
        return [_Handler(self.datahub_env or urns.DEFAULT_ENV, self.datahub_base_url)]
