"""Finds out whether a task has lineage that a plugin could learn, and whether all of it is known without
running the task.
"""

import dis
import os
import pkgutil
import re
import traceback
import types
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any

from urnproof_driver import Message, doubts, own_code, reads
from urnproof_driver.airflow import offline, unknowns
from urnproof_driver.airflow.offline import state

_METHOD = "get_openlineage_facets_on_"
_ATTRIBUTES = {"inlets", "outlets", "add_inlets", "add_outlets", "outlet_events"}
# Arguments of providers' operators, and keys within them.
_SQL = frozenset(["hql", "query", "sql", "statement"])
_NEVER_IN_A_NAME = frozenset(["data", "job_id", "labels", "messages", "parameters", "queryParameters"])
_URI = re.compile(r"""\w://[^\s'"]+""")

ON_RESULT = "its lineage depends on the result of another task"


def tasks(bag: Any, names: Iterable[str]) -> list[Message]:
    return [
        {
            "pipeline": name,
            "task": task.task_id,
            "operator": str(task.operator_name),
            "declares": declares(task),
        }
        for name in dict.fromkeys(names)
        for task in bag.dags[name].tasks
    ]


def operator_of(task: Any) -> Any:
    return task.operator_class if is_mapped(task) else type(task)


def is_mapped(task: Any) -> bool:
    return hasattr(task, "partial_kwargs")


def declares(task: Any) -> bool:
    return bool(task.inlets or task.outlets or tells_lineage(task))


def tells_lineage(task: Any) -> bool:
    """Whether a plugin takes lineage from the task's arguments: by SQL, OpenLineage or an extractor."""
    return _is_asked(task) or operator_of(task).__name__ in _extractors()


def _is_asked(task: Any) -> bool:
    operator = operator_of(task)
    has_sql = not {"sql", "hql"}.isdisjoint([*dir(task), *operator.template_fields])
    return has_sql or any(hasattr(operator, _METHOD + moment) for moment in ("start", "complete"))


@cache
def _extractors() -> dict[str, Any]:
    """The user's own OpenLineage extractors, by the names of their operators."""
    paths = os.environ.get("AIRFLOW__OPENLINEAGE__EXTRACTORS", "").split(";")
    classes = [pkgutil.resolve_name(path.strip()) for path in paths if path.strip()]
    return {name: extractor for extractor in classes for name in extractor.get_operator_classnames()}


def doubt_before_running(dag: Any) -> None:
    """Note the tasks that would declare lineage only as they run.

    Call this before any operator's methods are emptied.
    """
    for task in dag.tasks:
        _doubt_before_running(task)


def _doubt_before_running(task: Any) -> None:
    given = task.partial_kwargs if is_mapped(task) else vars(task)
    arguments = (
        [*(given.get("op_args") or ()), *(given.get("op_kwargs") or {}).values()]
        if _is_taskflow(task)
        else []
    )
    if any(base.__name__ == "DatahubEmitterOperator" for base in operator_of(task).__mro__):
        why = "it writes to DataHub itself when it runs"
    elif any(_ATTRIBUTES.intersection(own_code.words(code)) for code in _own_code(task, given)):
        why = "its own code uses inlets or outlets, and may set them when it runs"
    elif tells_lineage(task) and any(_sets(code, task.template_fields) for code in _own_code(task, given)):
        why = "its own code changes its arguments when it runs"
    elif any(type(argument).__name__ == "Dataset" for argument in arguments):
        why = "a Dataset among its arguments becomes an inlet only when it runs"
    elif not hasattr(operator_of(task), "register_dataset") and any(
        type(iolet).__name__ in ("AssetAlias", "DatasetAlias") for iolet in (*task.inlets, *task.outlets)
    ):
        why = "what is behind its alias is known only when it runs"
    elif "extract_on_complete" in vars(_extractors().get(operator_of(task).__name__, object)):
        why = "its extractor may name more datasets once it has run"
    else:
        return
    doubts.doubt(task.dag_id, task.task_id, why, "partial")


def _is_taskflow(task: Any) -> bool:
    return any(base.__name__ == "DecoratedOperator" for base in operator_of(task).__mro__)


def _own_code(task: Any, given: Message) -> Iterator[types.CodeType]:
    """The code of the user's functions that would run with the task: its methods, its callable and its
    callbacks.
    """
    methods = [
        held for base in operator_of(task).__mro__ for name, held in vars(base).items() if name != "__init__"
    ]
    values = [*given.values(), getattr(task, "python_callable", None)]
    values += [item for value in values if isinstance(value, list) for item in value]
    for function in (*methods, *values):
        # Airflow wraps every `execute`, and users wrap their callables.
        while isinstance(function, types.FunctionType | types.MethodType | partial):
            code = getattr(function, "__code__", None)
            if code and reads.is_users(code.co_filename):
                yield code
            function = (
                function.func if isinstance(function, partial) else getattr(function, "__wrapped__", None)
            )


def _sets(code: types.CodeType, names: Iterable[str]) -> bool:
    return any(step.opname == "STORE_ATTR" and step.argval in names for step in dis.get_instructions(code))


def doubt_after_rendering(task: Any, context: Any) -> None:
    """Stand in for the run of a task whose templates are rendered, and note what is still unknown."""
    original = task.dag.get_task(task.task_id)
    if "xcom_pull" in repr([task.inlets, task.outlets]):
        why = ON_RESULT
    elif not tells_lineage(task):
        return
    elif is_mapped(original) and _is_mapped_over_names(original):
        why = "it is mapped over the result of another task"
    elif _may_lose_an_unknown(task):
        why = "its lineage depends on a parameter that has no default, or on a task's or a function's result"
    else:
        ask_operator(task, context["ti"], context)
        return
    doubts.doubt(task.dag_id, task.task_id, why, "unknown")


def _is_mapped_over_names(task: Any) -> bool:
    """Whether another task's result gives it arguments that could be part of a name."""
    mapped = task.expand_input.value
    only_values = isinstance(mapped, dict) and mapped.keys() == {"parameters"}
    return not only_values and any(True for _ in task.iter_mapped_dependencies())


def _may_lose_an_unknown(task: Any) -> bool:
    """Whether an unknown value could decide a name and leave no mark in it.

    A provider's method keeps the tables of SQL as they are written, but may cut a path back to its folder.
    Nothing is known of what another method does.
    """
    fields = {name: getattr(task, name, None) for name in task.template_fields}
    methods = [getattr(task, _METHOD + moment, None) for moment in ("start", "complete")]
    is_a_providers = any(methods) and all(map(state.is_a_providers, filter(None, methods)))
    return unknowns.shows_in(list(_possible_paths(fields)) if is_a_providers else fields)


def _possible_paths(arguments: Message) -> Iterator[Any]:
    for key, value in arguments.items():
        if key in _NEVER_IN_A_NAME:
            continue
        if isinstance(value, dict):
            yield from _possible_paths(value)
        else:
            yield _URI.findall(str(value)) if key in _SQL else value


def _why_unanswered(task: Any, error: Exception) -> str:
    if "urnproof" not in str(error) and "127.0.0." not in str(error):
        return f"its operator cannot give its lineage: {doubts.cause(error)}"
    # It was refused a server. The words for that differ from task to task, and do not name the connection.
    used = sorted({f"`{value}`" for name, value in vars(task).items() if name.endswith("conn_id") and value})
    return "its lineage needs a server" + (f", that of the connection {' or '.join(used)}" if used else "")


def ask_operator(task: Any, instance: Any, context: Any = None) -> None:
    """Ask the operator itself whether it can give its lineage, so that the answer does not depend on the
    plugin. With a `context` it has not run, and is first left as its run would leave it.
    """
    if not any(hasattr(task, _METHOD + moment) for moment in ("start", "complete")):
        # A plugin can only parse its SQL, which it does as it would in production.
        if context is not None and isinstance(sql := getattr(task, "sql", None), str | list):
            state.doubt_script(task, state.script(sql, ""))
        return
    late, has_run = getattr(task, _METHOD + "complete", None), context is None
    rank: doubts.Rank = "unknown"
    try:
        if not has_run:
            offline.prepare(task, context)
        told = late(instance) if late else getattr(task, _METHOD + "start", lambda: None)()
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        why = _why_unanswered(task, error)
    else:
        if told and "extractionError" in (told.run_facets or {}):
            why = "OpenLineage cannot parse all of its SQL"
        elif not (told and (told.inputs or told.outputs)):
            # It would say no more in production, and a plugin may parse the SQL itself.
            if hasattr(task, "urnproof_gives_none") or (hasattr(task, "sql") and offline.covers(type(task))):
                return
            why = "its operator names no dataset" + ("" if has_run else " without a connection or a run")
        elif late and not (has_run or offline.covers(type(task))):
            why, rank = "its operator may name more datasets once it has run", "partial"
        else:
            return
    doubts.doubt(task.dag_id, task.task_id, why, rank)
