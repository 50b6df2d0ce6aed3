"""Runs a DAG whose tasks do nothing, without storing each step in Airflow's database.

Such a run has no branch, failure or result for a scheduler to learn of, and keeping its books would take
nine tenths of the time. Airflow's own code still renders each task and calls the listeners.
"""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from typing import Any

from airflow.models.taskinstance import TaskInstance

from urnproof_driver import doubts
from urnproof_driver.airflow import task_lineage
from urnproof_driver.airflow.runs import version


def suits(dag: Any) -> bool:
    """Whether no task needs the database: to be mapped, to inherit outlets, or to fill an alias."""
    return not any(
        task_lineage.is_mapped(task)
        or task.get_closest_mapped_task_group()
        or any(
            isinstance(iolet, str) or "Alias" in type(iolet).__name__
            for iolet in (*task.inlets, *task.outlets)
        )
        for task in dag.tasks
    )


def schedule(dag: Any, dag_run: Any, session: Any) -> None:
    doubts.now_running(dag.dag_id, "")
    dag_run.notify_dagrun_state_changed(msg="started")
    instances = dag_run.get_task_instances(session=session)
    for instance in instances:
        instance.task = dag_run.dag.get_task(instance.task_id)
    # This counts the try, and marks each empty task as done.
    dag_run.schedule_tis(instances, session=session)
    session.commit()
    with type(session)(bind=session.bind, expire_on_commit=False) as reading:
        rows = reading.query(TaskInstance).filter_by(dag_id=dag.dag_id, state="scheduled")
        ready = {instance.task_id: instance for instance in rows}
    with version.idle_runner() as run_task:
        for instance in _in_order(dag, ready):
            doubts.now_running(dag.dag_id, instance.task_id)
            run_task(instance, dag.get_task(instance.task_id))
    doubts.now_running(dag.dag_id, "")
    rows = session.query(TaskInstance).filter_by(dag_id=dag.dag_id)
    for state in {instance.state for instance in ready.values()}:
        ended = [name for name, instance in ready.items() if instance.state == state]
        rows.filter(TaskInstance.task_id.in_(ended)).update({"state": state}, synchronize_session=False)
    session.expire_all()
    dag_run.update_state(session=session, execute_callbacks=False)
    session.commit()


def _in_order(dag: Any, instances: dict[str, Any]) -> Iterator[Any]:
    """In the order in which the scheduler in `fast` would take them."""
    waves = TopologicalSorter({task.task_id: task.upstream_task_ids for task in dag.tasks})
    waves.prepare()
    while names := waves.get_ready():
        wave = [instances[name] for name in names if name in instances]
        yield from sorted(wave, key=lambda instance: (-instance.priority_weight, instance.task_id))
        waves.done(*names)
