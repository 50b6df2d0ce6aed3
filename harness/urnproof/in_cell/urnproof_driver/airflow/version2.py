"""Parsing, starting a run and running a task on Airflow 2."""

import datetime
import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import airflow
from airflow.listeners.listener import get_listener_manager
from airflow.models.dag import _run_task
from airflow.models.dagbag import DagBag
from airflow.models.serialized_dag import SerializedDagModel
from airflow.models.taskinstance import TaskInstance
from airflow.utils import timezone
from airflow.utils.session import create_session
from airflow.utils.state import TaskInstanceState
from airflow.utils.types import DagRunType

from urnproof_driver import Failure, Message
from urnproof_driver.airflow import config

NO_CALLBACKS = None
HAS_API_SERVER = False

# They keep results for later tasks, or look for earlier runs.
_FOR_OTHER_TASKS = ("clear_xcom_data", "get_previous_dagrun", "xcom_push")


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
    # No web server runs, so nobody needs permissions.
    with mock.patch.object(DagBag, "_sync_perm_for_dag"):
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


@contextmanager
def idle_runner() -> Iterator[Callable[[Any, Any], None]]:
    """A way to run the tasks of one DAG run, none of which does anything, that stores nothing."""
    nothing: Message = {name: lambda *_, **__: None for name in _FOR_OTHER_TASKS}
    nothing["xcom_pull"] = lambda *_, **__: ()
    with mock.patch.multiple(TaskInstance, **nothing), create_session() as session:
        yield partial(_run_idle_task, session)


def _run_idle_task(session: Any, instance: Any, task: Any) -> None:
    hook, component = get_listener_manager().hook, Worker()
    hook.on_starting(component=component)
    instance.refresh_from_task(task)
    instance.state, instance.hostname, instance.pid = (
        TaskInstanceState.RUNNING,
        config.hostname(),
        os.getpid(),
    )
    instance.start_date = instance.queued_dttm = timezone.utcnow()
    if airflow.__version__.startswith("2.9"):
        instance._try_number += 1
    instance.task = task.prepare_for_execution()
    context = instance.get_template_context(session, ignore_param_exceptions=False)
    try:
        instance._execute_task_with_callbacks(context, test_mode=True, session=session)
    except Exception as error:  # noqa: BLE001
        instance.handle_failure(error, context=context, session=session)
    else:
        instance.state, instance.end_date = TaskInstanceState.SUCCESS, timezone.utcnow()
        instance.set_duration()
        hook.on_task_instance_success(
            previous_state=TaskInstanceState.RUNNING, task_instance=instance, session=session
        )
    hook.before_stopping(component=component)
