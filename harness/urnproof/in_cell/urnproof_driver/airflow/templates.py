"""Watches an operator render its templates, to note those that fail or need another task's result."""

import re
import types
from typing import Any

from urnproof_driver import UNKNOWN, doubts
from urnproof_driver.airflow import task_lineage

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
        _count_pulls(type(context.get("ti")))
        for name in template_fields:
            if not execute and isinstance(getattr(self, name, None), types.FunctionType):
                # Airflow would call it.
                setattr(self, name, UNKNOWN)
            pulls, error = _pulls[0], None
            needs_result = bool(re.search("XComArg|xcom_pull", repr(getattr(self, name, None))))
            try:
                render(self, parent, [name], context, *more, **options)
            except Exception as raised:  # noqa: BLE001
                error = raised
            if not execute and (needs_result or _pulls[0] > pulls):
                # It may well fail, as no task has a result. That matters only if the field gives lineage.
                if task_lineage.tells_lineage(self):
                    doubts.doubt(self.dag_id, self.task_id, task_lineage.ON_RESULT, "template")
            elif error:
                why = f"its template `{name}` does not render: {doubts.cause(error)}"
                doubts.doubt(self.dag_id, self.task_id, why, "template")
                if execute:
                    raise error

    operator._do_render_template_fields = render_fields


def _count_pulls(instance_class: Any) -> None:
    """Count XCom pulls.

    A macro or an included file can pull a result though the field's own text does not show it.
    """
    pull = getattr(instance_class, "xcom_pull", None)
    if pull is None or getattr(pull, "is_counted", False):
        return

    def xcom_pull(*arguments: Any, **options: Any) -> Any:
        _pulls[0] += 1
        return pull(*arguments, **options)

    vars(xcom_pull)["is_counted"] = True
    instance_class.xcom_pull = xcom_pull
