"""The scheduling loop. What differs between Airflow 2 and 3 is in `version2` and `version3`."""

import datetime
import importlib
import sys
import time
from pathlib import Path
from typing import Any

import airflow
from airflow import plugins_manager, settings
from airflow.listeners.listener import get_listener_manager
from airflow.providers_manager import ProvidersManager
from sqlalchemy.orm import configure_mappers

from urnproof_driver import Failure, Message, emitter

version: Any = importlib.import_module(f"{__package__}.version{airflow.__version__[0]}")

FIRST_DATE = datetime.datetime(2024, 1, 1, tzinfo=datetime.timezone.utc)
_CALLBACKS = ("execute", "success", "failure", "retry", "skipped")


class Scheduler:
    """What listeners are told is starting and stopping."""


def warm() -> None:
    configure_mappers()
    _ = ProvidersManager().hooks
    version.warm()


def connect() -> None:
    settings.dispose_orm()
    settings.configure_vars()
    settings.configure_orm()
    sys.path.append(settings.DAGS_FOLDER)


def loaded_plugins(distribution: str) -> list[type]:
    return [
        each
        for each in plugins_manager.AirflowPlugin.__subclasses__()
        if emitter.owns(distribution, each.__module__)
    ]


def load_plugins(distribution: str) -> None:
    get_listener_manager()
    if not loaded_plugins(distribution):
        errors = getattr(plugins_manager, "get_import_errors", lambda: plugins_manager.import_errors)()
        cause = "; ".join(f"{source}: {error}" for source, error in errors.items())
        raise Failure(f"the emitter did not load: {cause or f'{distribution} gives Airflow no plugin'}")


def run(source: Path, runs: list[Message] | None, execute: bool) -> Message:
    """With no `runs`, every DAG runs once."""
    bag = version.parse(source)
    for path, trace in bag.import_errors.items():
        print(trace)
        raise Failure(f"{Path(path).name} does not import: {trace.strip().splitlines()[-1]}")
    if runs is None:
        runs = [{"pipeline": name, "config": {}} for name in sorted(bag.dags)]
        for dag in bag.dags.values():
            _adapt_for_capture(dag, execute)
    for each in runs:
        if each["pipeline"] not in bag.dags:
            raise Failure(
                f"there is no DAG '{each['pipeline']}'; found: {', '.join(sorted(bag.dags)) or 'none'}"
            )
    version.store(bag)
    hook, component = get_listener_manager().hook, Scheduler()
    hook.on_starting(component=component)
    ended, started = [], dict.fromkeys(bag.dags, 0)
    for each in runs:
        name = each["pipeline"]
        ended.append(
            _run_dag(bag.dags[name], FIRST_DATE + datetime.timedelta(days=started[name]), each["config"])
        )
        started[name] += 1
    hook.before_stopping(component=component)
    return {"runs": ended}


def _run_dag(dag: Any, date: datetime.datetime, conf: Message) -> Message:
    session = settings.Session.session_factory()
    dag_run = version.create_run(dag.dag_id, f"manual__{date.isoformat()}", date, conf, session)
    session.commit()
    dag_run.notify_dagrun_state_changed(msg="started")
    while dag_run.state == "running":
        schedulable, _ = dag_run.update_state(session=session, execute_callbacks=False)
        dag_run.schedule_tis(schedulable, session=session)
        session.commit()
        session.expire_all()
        ready = dag_run.get_task_instances(state=["scheduled"], session=session)
        session.commit()
        for instance in sorted(
            ready, key=lambda each: (-each.priority_weight, each.task_id, version.index(each))
        ):
            version.run_task(instance, dag.get_task(instance.task_id))
        session.expire_all()
        if not (ready or schedulable) and dag_run.state == "running":
            # Only a retry delay or a rescheduled sensor is left, and the clock is the condition.
            time.sleep(0.02)
    tasks = {_name(each): each.state or "not_run" for each in dag_run.get_task_instances(session=session)}
    ends = dag_run.state
    session.close()
    return {"pipeline": dag.dag_id, "ends": ends, "tasks": tasks}


def _name(instance: Any) -> str:
    index = version.index(instance)
    return f"{instance.task_id}[{index}]" if index >= 0 else str(instance.task_id)


def _adapt_for_capture(dag: Any, execute: bool) -> None:
    """The user's DAG runs once, now: it waits for no retry and no earlier run, and sends no mail."""
    dag.start_date = min(dag.start_date or FIRST_DATE, FIRST_DATE)
    dag.end_date = None
    for task in dag.tasks:
        changes: Message = {"retries": 0, "depends_on_past": False, "email_on_failure": False}
        changes |= {"start_date": min(task.start_date or FIRST_DATE, FIRST_DATE), "end_date": None}
        if not execute:
            changes |= {f"on_{event}_callback": version.NO_CALLBACKS for event in _CALLBACKS}
            operator = task.operator_class if hasattr(task, "partial_kwargs") else type(task)
            for method in ("pre_execute", "execute", "post_execute"):
                setattr(operator, method, lambda *_, **__: None)
            changes |= {"_pre_execute_hook": None, "_post_execute_hook": None, "start_from_trigger": False}
        for name, value in changes.items():
            if not hasattr(task, "partial_kwargs") or name in (
                "start_date",
                "end_date",
                "start_from_trigger",
            ):
                setattr(task, name, value)
            elif name in task.partial_kwargs:
                task.partial_kwargs[name] = value
        if not execute and hasattr(task, "partial_kwargs"):
            task.partial_kwargs.pop("pre_execute", None)
            task.partial_kwargs.pop("post_execute", None)
