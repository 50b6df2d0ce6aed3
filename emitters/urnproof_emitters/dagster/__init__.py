"""The Dagster sensor, under the names of DataHub's own plugin."""

from urnproof_emitters.dagster.config import DatahubClientConfig, DatahubDagsterSourceConfig
from urnproof_emitters.dagster.datasets import DatasetLineage, DatasetUrn
from urnproof_emitters.dagster.extractor_api import DagsterGenerator, DataHubGraph
from urnproof_emitters.dagster.sensor import make_datahub_sensor

__all__ = [
    "DagsterGenerator",
    "DataHubGraph",
    "DatahubClientConfig",
    "DatahubDagsterSourceConfig",
    "DatasetLineage",
    "DatasetUrn",
    "make_datahub_sensor",
]
