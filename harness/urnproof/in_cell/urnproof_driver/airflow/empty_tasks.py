"""Changes a user's own DAG so that it runs once and, without `--execute`, does nothing."""

import contextlib
import datetime
import sys
from typing import Any

from urnproof_driver import UNKNOWN, Message
from urnproof_driver.airflow import rules, task_lineage, templates, user_plugins

_CALLBACKS = ("execute", "success", "failure", "retry", "skipped")


def skip_map_functions() -> None:
    """Make `.map(function)` pass each item through without calling the function."""
    for name in ("airflow.models.xcom_arg", "airflow.sdk.definitions.xcom_arg"):
        if result := getattr(sys.modules.get(name), "_MapResult", None):
            result.__getitem__ = lambda self, index: self.value[index]


def adapt(dag: Any, date: datetime.datetime, no_callbacks: Any, *, execute: bool) -> None:
    """Make the DAG run once, at `date`. It waits for no retry and no earlier run, and sends no mail."""
    for holder in (dag, *dag.tasks):
        holder.start_date, holder.end_date = min(holder.start_date or date, date), None
    if not execute:
        _drop_dag_callbacks(dag)
        for holder in (dag, *dag.tasks):
            _fill_parameters(holder.params)
    if not (_is_airflows(dag.timetable) or _is_registered(dag.timetable, "timetables")):
        dag.timetable = type(dag)("unscheduled", schedule=None).timetable
        if "schedule_interval" in vars(dag):
            dag.schedule_interval = None
    for task in dag.tasks:
        mapped = task_lineage.is_mapped(task)
        changes: Message = {"retries": 0, "email_on_failure": False}
        changes |= dict.fromkeys(("depends_on_past", "wait_for_downstream"), False)
        if not (
            _is_airflows(task.weight_rule) or _is_registered(task.weight_rule, "priority_weight_strategies")
        ):
            changes["weight_rule"] = _default_weight_rule()
        if not execute:
            changes |= {f"on_{event}_callback": no_callbacks for event in _CALLBACKS}
            changes |= dict.fromkeys(
                ("pre_execute", "post_execute") if mapped else ("_pre_execute_hook", "_post_execute_hook")
            )
            # The label of a mapped copy may use what its body puts into the context.
            changes["map_index_template"] = None
            task.start_from_trigger = False
        _watch(task_lineage.operator_of(task), execute=execute)
        for name, value in changes.items():
            if not mapped:
                setattr(task, name, value)
            elif name in task.partial_kwargs:
                task.partial_kwargs[name] = value
        if not (execute or task.is_teardown or any(upstream.is_setup for upstream in task.upstream_list)):
            # No branch is taken and nothing fails, so a task that waits for either would never run.
            task.trigger_rule = type(task.trigger_rule)("all_done")


def _is_airflows(value: object) -> bool:
    """Whether `value` is one of Airflow's own.

    It is an object, the path of a class, or a built-in name, which has no dot.
    """
    path = value if isinstance(value, str) else f"{type(value).__module__}."
    return "." not in path or (path.startswith("airflow.") and not path.startswith("airflow.example_dags"))


def _is_registered(value: object, kind: str) -> bool:
    """Whether a plugin has registered its class. Airflow cannot store the DAG otherwise."""
    return any(type(value) in getattr(plugin, kind, ()) for plugin in user_plugins.loaded)


def _default_weight_rule() -> Any:
    from airflow.task.priority_strategy import validate_and_load_priority_weight_strategy

    return validate_and_load_priority_weight_strategy("downstream")


def _fill_parameters(parameters: Any) -> None:
    """Give a value to each parameter that lacks one, as Airflow would not start a run otherwise."""
    for name in list(parameters):
        parameter = parameters.get_param(name)
        try:
            parameter.resolve()
        except Exception:  # noqa: BLE001
            parameter.schema, parameter.value = {}, UNKNOWN


def _drop_dag_callbacks(dag: Any) -> None:
    for name in ("on_success_callback", "on_failure_callback", "sla_miss_callback", "deadline"):
        if getattr(dag, name, None):
            setattr(dag, name, None)


def _watch(operator: Any, *, execute: bool) -> None:
    if vars(operator).get("_urnproof_watched"):
        return
    operator._urnproof_watched = True
    templates.watch(operator, execute=execute)
    if not execute:
        _disarm(operator)
        return
    finish = operator.post_execute

    def post_execute(self: Any, context: Any, *arguments: Any, **options: Any) -> Any:
        result = finish(self, context, *arguments, **options)
        task_lineage.ask_operator(self, context["ti"])
        rules.note_values(self)
        return result

    operator.post_execute = post_execute


def _disarm(operator: Any) -> None:
    def execute(self: Any, context: Any = None, **_: Any) -> Any:
        task_lineage.doubt_after_rendering(self, context)
        rules.note_values(self)
        # A task that is mapped over this one's result gets one copy.
        with contextlib.suppress(Exception):
            if any(True for _ in self.dag.get_task(self.task_id).iter_mapped_dependants()):
                self.multiple_outputs = False
                return [{}]
        return None

    operator.execute, operator.on_kill = execute, lambda *_, **__: None
    if isinstance(links := getattr(operator, "operator_extra_links", None), list | tuple):
        operator.operator_extra_links = tuple(filter(_is_airflows, links))
    # Airflow 2's own versions of these hand a task's outlets on to the inlets of those after it.
    base = next(
        base
        for base in operator.__mro__
        if base.__name__ == "BaseOperator" and _is_airflows(f"{base.__module__}.")
    )
    operator.pre_execute, operator.post_execute = base.pre_execute, base.post_execute
