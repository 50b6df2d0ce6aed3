"""Keeps an operator from sending OpenLineage events while we ask it for its lineage.

The methods that would send them are wrapped. They do nothing in our thread, and work as before for
OpenLineage's own listener and for the task.
"""

import contextvars
import functools
import importlib
import sys
from typing import Any

_CLIENT = "openlineage.client.client"
_PER_QUERY, _ON_COMPLETE = "get_openlineage_database_specific_lineage", "get_openlineage_facets_on_complete"
# Every event goes through the client. The others name no dataset: they only ask a warehouse's history, or
# dbt Cloud, for what to put in events.
_METHODS = [
    (_CLIENT, "OpenLineageClient", "emit"),
    ("airflow.providers.snowflake.hooks.snowflake", "SnowflakeHook", _PER_QUERY),
    ("airflow.providers.databricks.hooks.databricks_sql", "DatabricksSqlHook", _PER_QUERY),
    ("airflow.providers.dbt.cloud.operators.dbt", "DbtCloudRunJobOperator", _ON_COMPLETE),
    ("airflow.providers.dbt.cloud.sensors.dbt", "DbtCloudJobRunSensor", _ON_COMPLETE),
]

_is_muted = contextvars.ContextVar("urnproof_muted", default=False)


def mute_this_thread() -> None:
    _is_muted.set(True)
    importlib.import_module(_CLIENT)
    for module, class_name, name in _METHODS:
        holder = getattr(sys.modules.get(module), class_name, None)
        if (method := getattr(holder, name, None)) and not hasattr(method, "urnproof_mutable"):
            setattr(holder, name, _mutable(method))


def _mutable(method: Any) -> Any:
    @functools.wraps(method)
    def unless_muted(*arguments: Any, **options: Any) -> Any:
        return None if _is_muted.get() else method(*arguments, **options)

    vars(unless_muted)["urnproof_mutable"] = True
    return unless_muted
