"""Airflow's classes, from wherever this version keeps them, and the emitter's `Dataset` and `Urn`."""

import datetime
import importlib
import os
from dataclasses import dataclass
from typing import Any

import airflow

AIRFLOW_3 = not airflow.__version__.startswith("2.")

if AIRFLOW_3:
    from airflow.providers.standard.operators.empty import EmptyOperator
    from airflow.providers.standard.operators.python import PythonOperator
    from airflow.providers.standard.triggers.temporal import DateTimeTrigger
    from airflow.sdk import DAG, Asset, BaseOperator, TaskGroup, task
else:
    from airflow.datasets import Dataset as Asset  # type: ignore[no-redef,unused-ignore]
    from airflow.decorators import task
    from airflow.models import DAG, BaseOperator
    from airflow.operators.empty import EmptyOperator
    from airflow.operators.python import PythonOperator
    from airflow.triggers.temporal import DateTimeTrigger
    from airflow.utils.task_group import TaskGroup

__all__ = [
    "AIRFLOW_3",
    "Asset",
    "BaseOperator",
    "Dataset",
    "DateTimeTrigger",
    "EmptyOperator",
    "Facets",
    "PythonOperator",
    "TaskGroup",
    "Urn",
    "dag",
    "step",
    "task",
]


@dataclass(frozen=True)
class _Urn:
    """A stand-in for an emitter that has no entity classes.

    DataHub's listeners take any object with a `urn`.
    """

    urn: str


def _dataset(platform: str, name: str, env: str = "PROD", platform_instance: str | None = None) -> _Urn:
    full_name = f"{platform_instance}.{name}" if platform_instance else name
    escaped = full_name.translate({ord(","): "%2C", ord("("): "%28", ord(")"): "%29"})
    return _Urn(f"urn:li:dataset:(urn:li:dataPlatform:{platform},{escaped},{env})")


_module = os.environ.get("URNPROOF_ENTITIES")
_entities = importlib.import_module(_module) if _module else None
Dataset = getattr(_entities, "Dataset", _dataset)
Urn = getattr(_entities, "Urn", _Urn)


def dag(dag_id: str, **options: Any) -> Any:
    """A DAG that runs only when triggered, one task at a time."""
    start = datetime.datetime(2023, 1, 1, tzinfo=datetime.timezone.utc)
    return DAG(dag_id, start_date=start, schedule=None, catchup=False, max_active_tasks=1, **options)


def _nothing() -> None:
    pass


def step(task_id: str, **options: Any) -> Any:
    """A task that does nothing but, unlike an EmptyOperator, is really run."""
    return PythonOperator(task_id=task_id, python_callable=_nothing, **options)


class Facets(BaseOperator):  # type: ignore[misc]
    """A task that only tells OpenLineage what it `reads` and `writes`, as (namespace, name) pairs."""

    def __init__(self, reads: Any = (), writes: Any = (), **options: Any) -> None:
        super().__init__(**options)
        self.reads, self.writes = reads, writes

    def execute(self, context: Any) -> None:
        pass

    def get_openlineage_facets_on_start(self) -> Any:
        from airflow.providers.openlineage.extractors import OperatorLineage
        from openlineage.client.run import Dataset as Named

        return OperatorLineage(
            [Named(*names) for names in self.reads], [Named(*write) for write in self.writes]
        )
