"""What all stand-ins share."""

import sys
from collections.abc import Callable
from importlib.machinery import PathFinder
from types import SimpleNamespace
from typing import Any

from urnproof_driver import Message, doubts, journal

# Given a task with its templates rendered, and its context.
Prepare = Callable[[Any, Any], None]

_settings: Message = {"rendering": False}


def configure(job: Message, api: Message) -> None:
    _settings.update(
        port=job["phase_port"],
        connections=set(job["connections"]),
        reachable=job["own"]["reachable"],
        reads_column_facets=not api.get("ignores_column_facets"),
    )


def set_rendering(*, on: bool) -> None:
    _settings["rendering"] = on


def is_rendering() -> bool:
    """Whether a template is being rendered. A macro gets no made-up answer, which could end up in a name."""
    return bool(_settings["rendering"])


def is_reachable(conn_id: object) -> bool:
    """Whether the user lets this connection's host be dialled."""
    return not {conn_id, str(conn_id).lower()}.isdisjoint(_settings["reachable"])


def is_defined(conn_id: str) -> bool:
    return not {conn_id, conn_id.lower()}.isdisjoint(_settings["connections"])


def is_a_providers(code: object) -> bool:
    return str(getattr(code, "__module__", "")).startswith(
        ("airflow.providers.", "cosmos.", "datahub_airflow_plugin.")
    )


def when_imported(name: str, change: Callable[[Any], None]) -> None:
    """Change a module now if it is loaded, or else as soon as something imports it."""
    if name in sys.modules:
        change(sys.modules[name])
        return

    def find_spec(wanted: str, path: Any, target: Any = None) -> Any:
        if wanted != name or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        load = loader.exec_module

        def load_and_change(module: Any) -> None:
            load(module)
            change(module)

        loader.exec_module = load_and_change
        return spec

    sys.meta_path.insert(0, SimpleNamespace(find_spec=find_spec))


def make_up_connections(hook_class: Any, kind: str) -> None:
    """Give these hooks an empty connection where the user gave none. It would hold only credentials."""
    from airflow.models import Connection

    look_up = hook_class.get_connection.__func__

    def get_connection(cls: Any, conn_id: str) -> Any:
        if is_rendering() or is_defined(conn_id):
            return look_up(cls, conn_id)
        return Connection(conn_id=conn_id, conn_type=kind)

    hook_class.get_connection = classmethod(get_connection)


def nothing(task: Any, context: Any) -> None:
    """For an operator whose lineage method needs only its arguments and the services' stand-ins."""


def script(sql: str | list[str], dialect: str, *, stores_result: bool = False) -> Message:
    """The harness's reading of the SQL, in the form of `urnproof.services.statements.Script`."""
    text = sql if isinstance(sql, str) else "\n;\n".join(sql)
    return journal.ask(_settings["port"], sql=text, dialect=dialect, stores_result=stores_result)


def doubt(task: Any, why: str, rank: doubts.Rank = "unknown") -> None:
    doubts.doubt(task.dag_id, task.task_id, why, rank)


def gives_none(task: Any) -> None:
    """Note that the task gives a plugin no lineage in production either."""
    task.urnproof_gives_none = True
    journal.note_of(task, gives_none=True)


def doubt_script(task: Any, read: Message) -> None:
    if read["hidden"]:
        doubt(task, "a value that is not known without running it stands for a part of its SQL")
    if read["starred"]:
        doubt(task, "the columns behind SELECT * are known only to the server", "columns")
    elif read["unplaced"]:
        doubt(task, "only the server knows which of the joined tables have its columns", "columns")
    elif read["by_position"]:
        doubt_schema(task, "its INSERT lists no columns, and their order is known only to the server")


def doubt_schema(task: Any, why: str = "the columns that it copies are known only to the server") -> None:
    """Note that the column lineage in the task's facets needs a table's schema."""
    if _settings["reads_column_facets"]:
        doubt(task, why, "columns")
