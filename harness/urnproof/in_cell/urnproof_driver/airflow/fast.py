"""Runs DAGs in one process and gives listeners the calls that a scheduler and its workers would.

`dag.test()` will not do: it never announces a DAG run, runs the empty tasks that a scheduler only marks as
done, takes ready tasks in no fixed order, and on 2.9 retries for ever. So this is a small scheduler of its
own around Airflow's `update_state`, `schedule_tis` and in-process task runner.
"""

import importlib
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from airflow import settings
from airflow.listeners.listener import get_listener_manager
from airflow.providers_manager import ProvidersManager
from sqlalchemy import event
from sqlalchemy.orm import configure_mappers

from urnproof_driver import Message, doubts
from urnproof_driver.airflow import capture, config, runs, task_lineage
from urnproof_driver.airflow.runs import version

# What most cases would import for themselves, where the version has it. OpenLineage's provider does not
# belong here: the order in which its modules are imported decides the `_producer` of each facet, which the
# official plugin sends on.
_COMMON = [
    "a2wsgi",
    "airflow.dag_processing.collection",
    "airflow.providers.common.sql.operators.sql",
    "anyio._backends._asyncio",
    "boto3",
    "jinja2.ext",
    "openlineage.client",
    "slugify",
]


class Scheduler:
    """The component that listeners are told is starting and stopping, in place of Airflow's scheduler."""


def warm(setup: Message) -> None:
    configure_mappers()
    _ = ProvidersManager().hooks
    version.warm()
    for module in [*_COMMON, *setup["api"].get("preload", ())]:
        try:
            importlib.import_module(module)
        except ImportError as error:
            print(f"urnproof: not preloading {module}: {error}")


def _use_database(original: Path, folder: Path) -> None:
    """Switch this process to its own copy of the database."""
    shutil.copy(original / config.DATABASE, folder)
    os.environ.update(config.database(folder))
    settings.dispose_orm()
    settings.configure_vars()
    settings.configure_orm()
    # The database is thrown away, so nothing needs to reach the disk.
    event.listen(
        settings.engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=OFF")
    )


@contextmanager
def _scheduler() -> Iterator[runs.Schedule]:
    hook, component = get_listener_manager().hook, Scheduler()
    hook.on_starting(component=component)
    yield _schedule
    hook.before_stopping(component=component)


def run(setup: Message, job: Message) -> Message:
    work, source = Path(job["work"]), Path(job["source"])
    folder = source if source.is_dir() else source.parent
    os.environ.update(
        config.for_emitter(job["emitter"]) | job["env"] | {"AIRFLOW__CORE__DAGS_FOLDER": str(folder)}
    )
    _use_database(Path(setup["template"]), work)
    if job["own"]:
        outcome = capture.run(setup, job, partial(_use_database, work), _scheduler)
    else:
        runs.load_plugins(setup, job)
        bag = runs.parse(job, source)
        with _scheduler() as schedule:
            outcome = {"runs": runs.run_all(job, bag, "running", schedule, work)}
        outcome["tasks"] = task_lineage.tasks(bag, (run["pipeline"] for run in job["runs"]))
    return {**outcome, "paths": runs.paths(work, folder)}


def _schedule(dag: Any, dag_run: Any, session: Any) -> None:
    doubts.now_running(dag.dag_id, "")
    dag_run.notify_dagrun_state_changed(msg="started")
    while dag_run.state == "running":
        schedulable, _ = dag_run.update_state(session=session, execute_callbacks=False)
        dag_run.schedule_tis(schedulable, session=session)
        session.commit()
        session.expire_all()
        ready = dag_run.get_task_instances(state=["scheduled"], session=session)
        session.commit()
        for instance in sorted(
            ready, key=lambda instance: (-instance.priority_weight, instance.task_id, version.index(instance))
        ):
            doubts.now_running(dag.dag_id, instance.task_id)
            version.run_task(instance, dag.get_task(instance.task_id))
            doubts.now_running(dag.dag_id, "")
        session.expire_all()
        if not (ready or schedulable) and dag_run.state == "running":
            # Only a retry delay or a rescheduled sensor is left, and the clock is the condition.
            time.sleep(0.02)
