"""Stand-ins for what a provider's lineage method learns from a service, or from the task's own run.

They are made from the operator's arguments. The method itself is always the provider's own, in whichever
version is installed, so a plugin gets the facets that it would get in production. See docs/stand-ins.md.
"""

from collections.abc import Iterable
from typing import Any

from urnproof_driver import Message
from urnproof_driver.airflow.offline import amazon, bigquery, cosmos, databases, google, others, state
from urnproof_driver.airflow.offline.state import Prepare

_LATE = "get_openlineage_facets_on_complete"
# The name of an operator's class -> what leaves it as its run would.
OPERATORS: dict[str, Prepare] = {
    name: prepare
    for family in (amazon, bigquery, cosmos, databases, google, others)
    for name, prepare in family.OPERATORS.items()
}


def install(job: Message, api: Message, tasks: Iterable[Any]) -> None:
    """Call this once the DAGs are parsed. Their top-level code must get no made-up answer."""
    state.configure(job, api)
    databases.make_up_connections(tasks)
    for family in (amazon, bigquery, databases, google, others):
        family.install()


def _nearest(operator: type) -> Prepare | None:
    known = (base.__name__ for base in operator.__mro__ if state.is_a_providers(base))
    return next((OPERATORS[name] for name in known if name in OPERATORS), None)


def covers(operator: type) -> bool:
    """Whether all that its lineage method says after a run can be had without one."""
    method = getattr(operator, _LATE, None)
    return bool(_nearest(operator)) and (method is None or state.is_a_providers(method))


def prepare(task: Any, context: Any) -> None:
    """Leave the task as its run would, as far as its lineage method can tell."""
    if stand_in := _nearest(type(task)):
        stand_in(task, context)
