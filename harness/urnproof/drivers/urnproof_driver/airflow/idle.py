"""Changes to a user's own DAG, so that it runs once and, unless they ask for it, does nothing."""

import contextlib
import datetime
import re
from collections.abc import Callable
from typing import Any

from urnproof_driver import Message

# Told the DAG, the task, why its lineage is not fully known, and whether none of it is.
Doubt = Callable[[str, str, str, bool], None]

_CALLBACKS = ("execute", "success", "failure", "retry", "skipped")
_UNKNOWN = "urnproof_unknown"
_METHOD = "get_openlineage_facets_on_"


def adapt(dag: Any, date: datetime.datetime, no_callbacks: Any, doubt: Doubt, *, execute: bool) -> None:
    """The DAG runs once, at `date`: it waits for no retry and no earlier run, and sends no mail."""
    for each in (dag, *dag.tasks):
        each.start_date, each.end_date = min(each.start_date or date, date), None
    if not execute:
        _drop_dag_callbacks(dag)
        for each in (dag, *dag.tasks):
            _fill_parameters(each.params)
    if not _is_airflows(dag.timetable):
        # Only the user's plugins folder, which is not loaded, would register it.
        dag.timetable = type(dag)("unscheduled", schedule=None).timetable
        if "schedule_interval" in vars(dag):
            dag.schedule_interval = None
    for task in dag.tasks:
        mapped = hasattr(task, "partial_kwargs")
        changes: Message = {"retries": 0, "email_on_failure": False}
        changes |= dict.fromkeys(("depends_on_past", "wait_for_downstream"), False)
        if not _is_airflows(task.weight_rule):
            changes["weight_rule"] = _default_weight_rule()
        if not execute:
            changes |= {f"on_{event}_callback": no_callbacks for event in _CALLBACKS}
            changes |= dict.fromkeys(
                ("pre_execute", "post_execute") if mapped else ("_pre_execute_hook", "_post_execute_hook")
            )
            task.start_from_trigger = False
            _disarm(task.operator_class if mapped else type(task), doubt)
        for name, value in changes.items():
            if not mapped:
                setattr(task, name, value)
            elif name in task.partial_kwargs:
                task.partial_kwargs[name] = value
        if not (execute or task.is_teardown or any(each.is_setup for each in task.upstream_list)):
            # No branch is taken and nothing fails, so a task that waits for either would never run.
            task.trigger_rule = type(task.trigger_rule)("all_done")


def _is_airflows(value: object) -> bool:
    """`value` is an object, the path of its class, or a name of Airflow's, which has no dot."""
    path = value if isinstance(value, str) else f"{type(value).__module__}."
    return "." not in path or (path.startswith("airflow.") and not path.startswith("airflow.example_dags"))


def _default_weight_rule() -> Any:
    from airflow.task.priority_strategy import validate_and_load_priority_weight_strategy

    return validate_and_load_priority_weight_strategy("downstream")


def _fill_parameters(parameters: Any) -> None:
    """No run can be made while one has no value. What it is matters little to a task that does nothing."""
    for name in list(parameters):
        parameter = parameters.get_param(name)
        try:
            parameter.resolve()
        except Exception:  # noqa: BLE001
            parameter.schema, parameter.value = {}, _UNKNOWN


def _drop_dag_callbacks(dag: Any) -> None:
    for name in ("on_success_callback", "on_failure_callback", "sla_miss_callback", "deadline"):
        if getattr(dag, name, None):
            setattr(dag, name, None)


def _disarm(operator: Any, doubt: Doubt) -> None:
    if vars(operator).get("_urnproof_idle"):
        return
    render = operator.render_template_fields

    def render_or_doubt(self: Any, *arguments: Any, **options: Any) -> None:
        if _tells_lineage(self) and re.search("XComArg|xcom_pull", _fields(self)):
            doubt(self.dag_id, self.task_id, "its lineage depends on the result of another task", True)
        try:
            render(self, *arguments, **options)
        except Exception as error:  # noqa: BLE001
            # Its inlets and outlets can still be known.
            if _tells_lineage(self):
                doubt(
                    self.dag_id,
                    self.task_id,
                    f"its templates cannot be rendered: {type(error).__name__}",
                    True,
                )

    def execute(self: Any, context: Any = None, **_: Any) -> Any:
        if found := _what_is_unknown(self, context["ti"]):
            doubt(self.dag_id, self.task_id, *found)
        # A task that is mapped over this one's result gets one copy.
        with contextlib.suppress(Exception):
            if any(True for _ in self.dag.get_task(self.task_id).iter_mapped_dependants()):
                self.multiple_outputs = False
                return [{}]
        return None

    operator.pre_execute = operator.post_execute = operator.on_kill = lambda *_, **__: None
    operator.execute, operator.render_template_fields, operator._urnproof_idle = (
        execute,
        render_or_doubt,
        True,
    )


def _tells_lineage(task: Any) -> bool:
    return hasattr(task, "sql") or any(hasattr(task, _METHOD + each) for each in ("start", "complete"))


def _fields(task: Any) -> str:
    return repr([getattr(task, name, None) for name in task.template_fields])


def _what_is_unknown(task: Any, instance: Any) -> tuple[str, bool] | None:
    declared = [*(task.inlets or ()), *(task.outlets or ())]
    if "xcom_pull" in repr(declared):
        return "its lineage depends on the result of another task", True
    if _tells_lineage(task) and _UNKNOWN in _fields(task):
        return "its lineage depends on a parameter that has no default", True
    if _tells_lineage(task):
        original = task.dag.get_task(task.task_id)
        if hasattr(original, "partial_kwargs") and any(True for _ in original.iter_mapped_dependencies()):
            return "it is mapped over the result of another task", True
        return _ask(task, instance)
    if any(type(each).__name__ in ("AssetAlias", "DatasetAlias") for each in declared):
        return "what is behind its alias is known only when it runs", False
    return None


def _ask(task: Any, instance: Any) -> tuple[str, bool] | None:
    """The operator's own word, so that the answer is the same whichever plugin is installed."""
    late = hasattr(task, _METHOD + "complete")
    try:
        if late:
            told = task.get_openlineage_facets_on_complete(instance)
        else:
            told = task.get_openlineage_facets_on_start() if hasattr(task, _METHOD + "start") else None
    except Exception as error:  # noqa: BLE001
        return f"its lineage needs a connection or a run ({type(error).__name__})", True
    if not (told and (told.inputs or told.outputs)):
        return "its operator names no dataset without a connection or a run", True
    return ("its operator may name more datasets once it has run", False) if late else None
