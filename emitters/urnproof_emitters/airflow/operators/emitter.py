"""The operator that writes given metadata to DataHub."""

from collections.abc import Iterable
from typing import Any

from urnproof_emitters import datahub_client
from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.hooks import DatahubRestHook


class DatahubEmitterOperator(versions.base_class("BaseOperator")):  # type: ignore[misc]
    """Stores `mces`: DataHub's events or proposals, or records of an MCP file. Templates are rendered."""

    template_fields = ("metadata",)

    def __init__(self, *, mces: Iterable[Any], datahub_conn_id: str, **options: Any) -> None:
        super().__init__(**options)
        self.datahub_conn_id = datahub_conn_id
        # Parsed, so that what a template gives needs no escaping.
        self.metadata = [
            record | {"aspect": {"json": datahub_client.value_of(record["aspect"])}}
            for item in mces
            for record in datahub_client.records(item)
        ]

    def execute(self, context: Any) -> None:
        DatahubRestHook(self.datahub_conn_id).emit(self.metadata)
