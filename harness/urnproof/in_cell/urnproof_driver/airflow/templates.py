"""Watches an operator render its templates, to note those that fail, hold a date or need another task's
result.
"""

import re
import types
from collections.abc import Callable
from functools import partial
from typing import Any

from urnproof_driver import UNKNOWN, doubts, journal
from urnproof_driver.airflow import task_lineage, unknowns
from urnproof_driver.airflow.offline import state
from urnproof_driver.airflow.unknowns import Unknown

# The date of a run, or one shortly before it, in the spellings of paths and table names. A month will do.
_DATE = re.compile(
    r"(?<!\d)20(?:23|24)(?:(?:[-/_]|/month=)?(?:0[1-9]|1[0-2]|(?<=[=/])1)(?:(?:[-/_]|/day=)?[0-3]?\d)?)"
    r"(?:T\d\d[\d:]*(?:\+00:00)?)?(?!\d)"
)
# How often a task's result has been asked for in this process.
_pulls = [0]


def watch(operator: Any, *, execute: bool) -> None:
    """Watch the operator's rendering.

    Without `execute`, a field that fails stays unrendered and the others still render.
    """
    # A mapped task goes straight to this method of its copy, past `render_template_fields`.
    render = operator._do_render_template_fields

    def render_fields(
        self: Any, parent: Any, template_fields: Any, context: Any, *more: Any, **options: Any
    ) -> None:
        if parent is not self:
            render(self, parent, template_fields, context, *more, **options)
            return
        if not execute:
            _answer_pulls(type(context.get("ti")))
        if "{{" in (iolets := repr([self.inlets, self.outlets])):
            # A plugin renders these itself, if at all.
            _note_dates(self, iolets, f"{context.get('ds')} {context.get('ds_nodash')}")
        for name in template_fields:
            written = repr(getattr(self, name, None))
            render_field = partial(render, self, parent, [name], context, *more, **options)
            (_render if execute else _render_without_results)(self, name, render_field)
            if "{" in written:
                _note_dates(self, written, repr(getattr(self, name, None)))

    operator._do_render_template_fields = render_fields


def _render(task: Any, name: str, render: Callable[[], None]) -> None:
    try:
        render()
    except Exception as error:
        _doubt_field(task, name, error)
        raise


def _doubt_field(task: Any, name: str, error: Exception) -> None:
    why = f"its template `{name}` does not render: {doubts.cause(error)}"
    doubts.doubt(task.dag_id, task.task_id, why, "template")


def _render_without_results(task: Any, name: str, render: Callable[[], None]) -> None:
    if isinstance(getattr(task, name, None), types.FunctionType):
        # Airflow would call it.
        setattr(task, name, UNKNOWN)
    pulls, decided, error = _pulls[0], Unknown.decided, None
    mentions_result = bool(re.search("XComArg|xcom_pull", repr(getattr(task, name, None))))
    state.set_rendering(on=True)
    try:
        render()
    except Exception as raised:  # noqa: BLE001
        error = raised
    state.set_rendering(on=False)
    if _pulls[0] > pulls or (error and mentions_result):
        setattr(task, name, value := unknowns.as_text(getattr(task, name)))
        # Where the unknown part shows in the text, it hides only the names that it is in.
        is_traced = not error and Unknown.decided == decided and unknowns.shows_in(value)
        if not is_traced and task_lineage.tells_lineage(task):
            doubts.doubt(task.dag_id, task.task_id, task_lineage.ON_RESULT, "template")
    elif error:
        _doubt_field(task, name, error)


def _note_dates(task: Any, written: str, rendered: str) -> None:
    if dates := set(_DATE.findall(rendered)) - set(_DATE.findall(written)):
        journal.note_of(task, dates=sorted(dates))


def _answer_pulls(instance_class: Any) -> None:
    """Answer a template's XCom pulls, and count them.

    A macro or an included file can pull a result though the field's own text does not show it.
    """
    pull = getattr(instance_class, "xcom_pull", None)
    if pull is None or getattr(pull, "is_answered", False):
        return

    def xcom_pull(*arguments: Any, **options: Any) -> Any:
        if not state.is_rendering():
            return pull(*arguments, **options)
        _pulls[0] += 1
        return Unknown()

    vars(xcom_pull)["is_answered"] = True
    instance_class.xcom_pull = xcom_pull
