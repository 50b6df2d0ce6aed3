"""Parsing, starting a run and running a task on Airflow 2."""

import datetime
import traceback
from pathlib import Path
from typing import Any

import airflow
from airflow.listeners.listener import get_listener_manager
from airflow.models.dag import _run_task
from airflow.models.dagbag import DagBag
from airflow.models.serialized_dag import SerializedDagModel
from airflow.models.taskinstance import TaskInstance
from airflow.utils import timezone
from airflow.utils.session import create_session
from airflow.utils.types import DagRunType

from urnproof_driver import Failure, Message

NO_CALLBACKS = None
HAS_API_SERVER = False


class Worker:
    """The component that listeners are told is starting and stopping around each task."""


def warm() -> None:
    import airflow.decorators
    import airflow.operators.python

    # Storing a DAG syncs its permissions, and for that imports much of the web server.
    import airflow.www.security_appless  # noqa: F401
    from airflow.providers.fab.auth_manager import fab_auth_manager  # noqa: F401


def parse(source: Path) -> Any:
    return DagBag(str(source), include_examples=False)


def store(bag: Any) -> None:
    bag.sync_to_db()


def create_run(
    parsed: Any, kind: str, date: datetime.datetime, state: str, conf: Message, session: Any
) -> Any:
    # A scheduler never sees the DAG file, only this form of it.
    # A SubDAG has none of its own.
    if not (
        dag := parsed if parsed.parent_dag else SerializedDagModel.get_dag(parsed.dag_id, session=session)
    ):
        raise Failure("Airflow cannot store it; the log says why")
    return dag.create_dagrun(
        run_id=f"{kind}__{date.isoformat()}",
        run_type=DagRunType(kind),
        state=state,
        execution_date=date,
        data_interval=dag.timetable.infer_manual_data_interval(run_after=timezone.coerce_datetime(date)),
        start_date=timezone.utcnow() if state == "running" else None,
        external_trigger=kind == "manual",
        conf=conf,
        session=session,
    )


def take_any_asset() -> None:
    """Let a task use any Asset. On Airflow 2 that needs no change."""


def index(instance: Any) -> int:
    return int(instance.map_index)


def tries(instance: Any) -> int:
    # Until 2.10 `try_number` is that of the next try, unless the task is running.
    return int(instance._try_number if airflow.__version__.startswith("2.9") else instance.try_number)


def run_task(scheduled: Any, task: Any) -> None:
    hook, component = get_listener_manager().hook, Worker()
    hook.on_starting(component=component)
    with create_session() as session:
        key = (scheduled.dag_id, scheduled.run_id, scheduled.task_id, scheduled.map_index)
        instance = TaskInstance.get_task_instance(*key, session=session)
        instance.refresh_from_task(task)
        instance.set_state("queued", session=session)
        session.commit()
        # This counts the try and sets the start date, as `airflow tasks run` does.
        instance.check_and_change_state_before_execution(ignore_all_deps=True, session=session)
        try:
            _run_task(ti=instance, inline_trigger=True, session=session)
        except Exception:  # noqa: BLE001
            # The task's own failure, which Airflow has stored by now.
            traceback.print_exc()
    hook.before_stopping(component=component)
