"""Everything that differs between Airflow 2.9 and 3.4, and every use of Airflow's private API."""

import importlib
import os
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

import airflow
from airflow.configuration import conf

VERSION = tuple(int(part) for part in airflow.__version__.split(".")[:2])
AIRFLOW_3 = VERSION >= (3, 0)

if VERSION >= (3, 1):
    _MASKER = "airflow.sdk._shared.secrets_masker"
else:
    _MASKER = "airflow.sdk.execution_time.secrets_masker" if AIRFLOW_3 else "airflow.utils.log.secrets_masker"


def option(section: str, key: str) -> str | None:
    return conf.get(section, key, fallback=None) or None


def keys(section: str) -> set[str]:
    """The keys that are set in a section, in a file or by a variable."""
    prefix = f"AIRFLOW__{section.upper()}__"
    variables = {name.removeprefix(prefix).lower() for name in os.environ if name.startswith(prefix)}
    return variables.union(conf.options(section) if conf.has_section(section) else ())


def masked(text: str) -> str:
    """The text without the secrets that this process has read from connections and variables."""
    return str(importlib.import_module(_MASKER).redact(text))


def is_a(value: object, *class_names: str) -> bool:
    """Like `isinstance`, but by class name: the classes move between releases, and their providers may not be
    installed.
    """
    return any(base.__name__ in class_names for base in type(value).__mro__)


def is_supervised(instance: Any) -> bool:
    """Whether this is a worker of Airflow 3, which has no database and must ask its supervisor instead."""
    return is_a(instance, "RuntimeTaskInstance")


def connection(conn_id: str, *, supervised: bool) -> Any:
    """Look up an Airflow connection. Raises ValueError if there is none.

    If not `supervised`, call this from a thread of its own: it ends its thread's database session, which in a
    hook is Airflow's. If `supervised`, call it only while the task is not running: in 3.0 and 3.1 the socket
    to the supervisor has no lock.
    """
    if supervised:
        from airflow.sdk import Connection

        try:
            return Connection.get(conn_id)
        except Exception as error:  # noqa: BLE001
            raise ValueError(f"the connection '{conn_id}' cannot be read: {error}") from None
    from airflow.configuration import ensure_secrets_loaded

    cause = "it is not defined"
    for backend in ensure_secrets_loaded():
        try:
            if found := backend.get_connection(conn_id=conn_id):
                return found
        except Exception as error:  # noqa: BLE001
            cause = f"{type(backend).__name__} raises {type(error).__name__}"
    raise ValueError(f"the connection '{conn_id}' cannot be read: {cause}")


def context_at_start() -> Any:
    """The task's context as it starts, to pass to `template_context` later.

    Airflow 2 calls no hook inside that context.
    """
    return importlib.import_module("airflow.sdk").get_current_context() if AIRFLOW_3 else None


def template_context(instance: Any, at_start: Any) -> Any:
    """The context for rendering templates.

    On Airflow 2 this reads the database, so call it from a thread of its own.
    """
    if AIRFLOW_3:
        return at_start
    with importlib.import_module("airflow.utils.session").create_session() as session:
        return instance.get_template_context(session)


def is_scheduled(instance: Any, at_start: Any) -> bool:
    return bool((at_start["dag_run"] if AIRFLOW_3 else instance.dag_run).run_type == "scheduled")


def is_resumed(instance: Any) -> bool:
    """Whether this try has run before, until it was deferred or rescheduled."""
    source = getattr(instance, "_ti_context_from_server", None) or instance
    return bool(getattr(source, "next_method", None) or getattr(source, "task_reschedule_count", 0))


def state(instance: Any) -> Any:
    found = getattr(instance, "state", None)
    return getattr(found, "value", found)


def map_index(instance: Any) -> int:
    index = getattr(instance, "map_index", None)
    return -1 if index is None else int(index)


def last_behind_alias(context: Any, alias: Any) -> list[str]:
    """The URI of the Asset that was last put behind an alias."""
    events = context["inlet_events"][alias]
    last = events[-1] if len(events) else None
    return [(last.asset if AIRFLOW_3 else last.dataset).uri] if last else []


def put_behind_alias(instance: Any, at_start: Any, alias: Any) -> list[str]:
    """The URIs of the Assets that the task has put behind an alias. Call it from a thread of its own."""
    if AIRFLOW_3:
        return [event.dest_asset_key.uri for event in at_start["outlet_events"][alias].asset_alias_events]
    from airflow.models.dataset import DatasetEvent
    from airflow.utils.session import create_session

    with create_session() as session:
        events = session.query(DatasetEvent).filter_by(
            source_dag_id=instance.dag_id,
            source_run_id=instance.run_id,
            source_task_id=instance.task_id,
            source_map_index=instance.map_index,
        )
        return [event.uri for event in events if any(alias.name == via.name for via in event.source_aliases)]


def listener_modules() -> set[str]:
    from airflow.listeners.listener import get_listener_manager

    listeners = get_listener_manager().pm.get_plugins()
    return {getattr(listener, "__name__", None) or type(listener).__module__ for listener in listeners}


def is_never_run(task: Any) -> bool:
    """Whether the scheduler marks this task as done without running it, so that no listener hears of it."""
    busy = (
        "on_execute_callback",
        "on_success_callback",
        "has_on_execute_callback",
        "has_on_success_callback",
    )
    empty = getattr(task, "inherits_from_empty_operator", False)
    return bool(empty) and not any(getattr(task, name, None) for name in (*busy, "inlets", "outlets"))


def base_url() -> str:
    base = option("api", "base_url") if AIRFLOW_3 else None
    return (base or option("webserver", "base_url") or "http://localhost:8080").rstrip("/")


def page(dag_id: str, task_id: str | None = None, kind: str | None = None) -> str:
    """The link to a DAG or a task. `kind` is one of the values of `datajob_url_link`."""
    base, dag, task = base_url(), quote(dag_id, safe=""), task_id and quote(task_id, safe="")
    kind = kind or ("tasks" if AIRFLOW_3 else "grid")
    if kind == "taskinstance":
        return f"{base}/taskinstance/list/?_flt_3_dag_id={dag}&_flt_3_task_id={task}"
    if kind == "tasks":
        return f"{base}/dags/{dag}{f'/tasks/{task}' if task else ''}"
    return f"{base}/dags/{dag}/grid{f'?task_id={task}' if task else ''}"


def current_tasks(dag_ids: Iterable[str]) -> dict[str, list[str] | None]:
    """The tasks of each of these DAGs that Airflow still has, or None if they are not known, as when its file
    does not import. This reads the database, so call it from a thread of its own.
    """
    from airflow.models.dag import DagModel
    from airflow.models.serialized_dag import SerializedDagModel
    from airflow.utils.session import create_session

    found: dict[str, list[str] | None] = {}
    with create_session() as session:
        for dag_id in dag_ids:
            if not (row := session.get(DagModel, dag_id)):
                continue
            if row.has_import_errors:
                found[dag_id] = None
            elif not row.is_stale if AIRFLOW_3 else row.is_active:
                latest = SerializedDagModel.get(dag_id, session=session)
                found[dag_id] = latest and list(latest.dag.task_ids)
    return found


def base_class(name: str) -> Any:
    """Airflow's `BaseOperator`, `BaseSensorOperator` or `BaseHook`."""
    old = {
        "BaseOperator": "models.baseoperator",
        "BaseSensorOperator": "sensors.base",
        "BaseHook": "hooks.base",
    }
    is_in_sdk = ((3, 1) if name == "BaseHook" else (3, 0)) <= VERSION
    return getattr(importlib.import_module(f"airflow.{'sdk' if is_in_sdk else old[name]}"), name)
