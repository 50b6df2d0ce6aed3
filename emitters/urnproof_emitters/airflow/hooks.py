"""Hooks for DAG code that writes to DataHub itself, under the names of DataHub's own plugin."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

from urnproof_emitters import datahub_client
from urnproof_emitters.airflow import destination, versions
from urnproof_emitters.airflow.settings import Settings
from urnproof_emitters.delivery import Delivery

# A task should learn that its write was refused.
_SETTINGS = Settings(emit_mode="SYNC_PRIMARY", retries=3, timeout_sec=30)


class DatahubRestHook(versions.base_class("BaseHook")):  # type: ignore[misc]
    """Reaches DataHub by one connection, of any type. It is its own emitter."""

    def __init__(self, datahub_rest_conn_id: str = _SETTINGS.conn_id) -> None:
        super().__init__()
        self.datahub_rest_conn_id = datahub_rest_conn_id

    def connect(self) -> closing[Delivery]:
        return closing(destination.delivery_to(_SETTINGS, self.get_connection(self.datahub_rest_conn_id)))

    def emit(self, items: Any, *_: Any, **__: Any) -> None:
        """Store DataHub's proposals or events, or records of an MCP file. Raises if one is refused."""
        listed: Iterable[Any] = items if isinstance(items, list | tuple) else [items]
        sent = [datahub_client.proposal(record) for item in listed for record in datahub_client.records(item)]
        with self.connect() as delivery:
            if refused := delivery.send(sent):
                raise ValueError(f"DataHub cannot store {'; '.join(refused)}")

    emit_mcp = emit_mcps = emit_mce = emit_mces = emit

    def flush(self) -> None:
        """Nothing is ever left to send."""

    def make_emitter(self) -> "DatahubRestHook":
        return self

    def make_graph(self) -> Any:
        connection = self.get_connection(self.datahub_rest_conn_id)
        return datahub_client.graph("make_graph()", **destination.client_settings(_SETTINGS, connection))


class DatahubGenericHook(DatahubRestHook):
    def __init__(self, datahub_conn_id: str) -> None:
        super().__init__(datahub_conn_id)


class DatahubKafkaHook(DatahubRestHook):
    def __init__(self, datahub_kafka_conn_id: str = "datahub_kafka_default") -> None:
        super().__init__(datahub_kafka_conn_id)


class SynchronizedFileHook(DatahubRestHook):
    def __init__(self, datahub_conn_id: str = "datahub_file_default") -> None:
        super().__init__(datahub_conn_id)
