"""The Dagster sensor, under the names of DataHub's own plugin."""

from urnproof_emitters.dagster.config import DatahubClientConfig, DatahubDagsterSourceConfig
from urnproof_emitters.dagster.datasets import DatasetLineage, DatasetUrn
from urnproof_emitters.dagster.sensor import make_datahub_sensor
from urnproof_emitters.dagster.standins import DagsterGenerator, DataHubGraph

__all__ = [
    "DagsterGenerator",
    "DataHubGraph",
    "DatahubClientConfig",
    "DatahubDagsterSourceConfig",
    "DatasetLineage",
    "DatasetUrn",
    "make_datahub_sensor",
]
