"""Parsing, starting a run and running a task on Airflow 3."""

import datetime
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import airflow
from airflow.dag_processing.bundles.manager import DagBundlesManager
from airflow.models.serialized_dag import SerializedDagModel
from airflow.sdk.api import client
from airflow.sdk.api.datamodels._generated import API_VERSION
from airflow.sdk.definitions.dag import _run_task
from airflow.sdk.execution_time import supervisor, task_runner
from airflow.utils import timezone
from airflow.utils.session import create_session
from airflow.utils.types import DagRunTriggeredByType, DagRunType

from urnproof_driver import Failure, Message

NO_CALLBACKS: list[Any] = []
HAS_API_SERVER = True

_MINOR = int(airflow.__version__.split(".")[1])
_BUNDLE = "dags-folder"

if _MINOR >= 2:
    from airflow.dag_processing import dagbag
else:
    from airflow.models import dagbag


def warm() -> None:
    import airflow.providers.standard.operators.python  # noqa: F401

    # Generating the versioned routes takes seconds, and until 3.2 it is done again for every task. The app
    # has no thread yet, so it survives the fork; its transport is made on first use.
    api = supervisor.in_process_api_server()
    _merge_old_versions(api.app.versions)
    api.app._cadwyn_initialize()
    supervisor.in_process_api_server = lambda: api
    if _MINOR == 0:
        run = task_runner.run

        def run_with_log_url(instance: Any, *arguments: Any) -> Any:
            # A worker sets this when it starts, and the in-process runner of 3.0 does not.
            instance.log_url = task_runner.get_log_url_from_ti(instance)
            return run(instance, *arguments)

        task_runner.run = run_with_log_url


def _merge_old_versions(bundle: Any) -> None:
    """Leave the execution API with its newest version, which is the one that tasks ask for, and its oldest.

    Each version costs a third of a second. The changes between them must stay, as they are checked.
    """
    newest, *older = bundle.versions
    if older and newest.value <= API_VERSION:
        newest.changes = tuple(change for version in bundle.versions for change in version.changes)
        bundle.versions = (newest, older[-1])


def parse(source: Path) -> Any:
    bag = dagbag.DagBag if _MINOR == 0 else dagbag.BundleDagBag
    return bag(dag_folder=source, bundle_path=source if source.is_dir() else source.parent)


def store(bag: Any) -> None:
    DagBundlesManager().sync_bundles_to_db()
    if _MINOR == 0:
        bag.sync_to_db(_BUNDLE, None)
    else:
        dagbag.sync_bag_to_db(bag, _BUNDLE, None)


def create_run(
    parsed: Any, kind: str, date: datetime.datetime, state: str, conf: Message, session: Any
) -> Any:
    # A scheduler never sees the DAG file, only this form of it.
    if not (dag := SerializedDagModel.get_dag(parsed.dag_id, session=session)):
        raise Failure("Airflow cannot store it; the log says why")
    date = timezone.coerce_datetime(date)
    return dag.create_dagrun(
        run_id=f"{kind}__{date.isoformat()}",
        run_type=DagRunType(kind),
        state=state,
        logical_date=date,
        run_after=date,
        data_interval=dag.timetable.infer_manual_data_interval(run_after=date),
        start_date=timezone.utcnow() if state == "running" else None,
        triggered_by=DagRunTriggeredByType.CLI if kind == "manual" else DagRunTriggeredByType.TIMETABLE,
        conf=conf,
        session=session,
    )


def take_any_asset() -> None:
    """Let a task use any Asset.

    It would fail on an inactive one, and only a scheduler activates an Asset that no stored DAG writes.
    """
    task_runner._validate_task_inlets_and_outlets = lambda *_, **__: None


def index(instance: Any) -> int:
    return int(instance.region_index if _MINOR >= 4 else instance.map_index)


def tries(instance: Any) -> int:
    return int(instance.try_number)


def run_task(scheduled: Any, task: Any) -> None:
    # A copy that belongs to no session, as the runner adds a task that has deferred to its own.
    with create_session() as session:
        scheduled = session.get(type(scheduled), scheduled.id)
    if _MINOR == 0:
        scheduled.task = task
        _run_task(ti=scheduled, run_triggerer=True)
    else:
        _run_task(ti=scheduled, task=task, run_triggerer=True)


@contextmanager
def idle_runner() -> Iterator[Callable[[Any, Any], None]]:
    """A way to run the tasks of one DAG run, none of which does anything, that stores nothing.

    Only the first asks the API server to start. The answer describes the DAG run, and serves the others too.
    """
    start, answers = client.TaskInstanceOperations.start, list[Any]()

    def start_once(*arguments: Any, **options: Any) -> Any:
        answers[:] = answers or [start(*arguments, **options)]
        return answers[0]

    def run(instance: Any, task: Any) -> None:
        if not answers:
            instance.set_state("queued")
        instance.set_state = partial(setattr, instance, "state")
        instance.task = task
        _run_task(ti=instance, **{} if _MINOR == 0 else {"task": task})

    unsent: Message = {name: lambda *_, **__: None for name in ("succeed", "set_rtif")}
    with mock.patch.multiple(client.TaskInstanceOperations, start=start_once, **unsent):
        yield run
