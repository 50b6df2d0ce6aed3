"""Parsing, starting a run and running a task on Airflow 3."""

import datetime
import itertools
import sys
import uuid
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from airflow.dag_processing.bundles.manager import DagBundlesManager
from airflow.models.dagbag import DBDagBag
from airflow.sdk import timezone
from airflow.sdk.definitions.dag import _run_task
from airflow.sdk.execution_time import supervisor
from airflow.utils.types import DagRunTriggeredByType, DagRunType

from urnproof_driver import Message

try:
    from airflow.dag_processing.dagbag import BundleDagBag, sync_bag_to_db
except ImportError:
    # Their place until 3.2.
    from airflow.models.dagbag import BundleDagBag, sync_bag_to_db

NO_CALLBACKS: list[Any] = []
_BUNDLE = "dags-folder"


def warm() -> None:
    import airflow.providers.standard.operators.python  # noqa: F401

    # Generating the versioned routes takes seconds, and 3.1 would do it again for every task. The app has
    # no thread yet, so it survives the fork; its transport is made on first use.
    api = supervisor.in_process_api_server()
    api.app._cadwyn_initialize()
    supervisor.in_process_api_server = lambda: api
    _fix_region_ids()


def _fix_region_ids() -> None:
    """From 3.4 a mapped task's URLs hold the random id of its region."""
    if regions := sys.modules.get("airflow.models.dynamic_region"):
        numbers = itertools.count(1)
        vars(regions)["uuid6"] = SimpleNamespace(uuid7=lambda: uuid.UUID(int=next(numbers), version=4))


def parse(source: Path) -> Any:
    return BundleDagBag(dag_folder=source, bundle_path=source if source.is_dir() else source.parent)


def store(bag: Any) -> None:
    DagBundlesManager().sync_bundles_to_db()
    sync_bag_to_db(bag, _BUNDLE, None)


def create_run(dag_id: str, run_id: str, date: datetime.datetime, conf: Message, session: Any) -> Any:
    # A scheduler never sees the DAG file, only this form of it.
    dag = DBDagBag().get_latest_version_of_dag(dag_id, session=session)
    date = timezone.coerce_datetime(date)
    return dag.create_dagrun(
        run_id=run_id,
        run_type=DagRunType.MANUAL,
        state="running",
        logical_date=date,
        run_after=date,
        data_interval=dag.timetable.infer_manual_data_interval(run_after=date),
        start_date=timezone.utcnow(),
        triggered_by=DagRunTriggeredByType.CLI,
        conf=conf,
        session=session,
    )


def index(instance: Any) -> int:
    return int(instance.region_index if hasattr(instance, "region_index") else instance.map_index)


def run_task(scheduled: Any, task: Any) -> None:
    _run_task(ti=scheduled, task=task, run_triggerer=True)
