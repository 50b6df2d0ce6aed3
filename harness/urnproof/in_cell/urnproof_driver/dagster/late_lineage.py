"""Finds the steps that may report more lineage as they run than their definitions declare."""

import re
from typing import Any

from urnproof_driver import doubts, own_code, reads

# Metadata that a sensor makes lineage of, and ways to report an asset or to pass on a tool's own reports.
_REPORTS = re.compile(
    r"Query|datahub[._](urn|inputs|outputs)|dagster/(table_name|column_lineage)|Table(ColumnLineage|MetadataSet)"
    r"|Asset(Materialization|Observation)|get_materialize_result|get_results|Pipes\w+|open_pipes_session"
    r"|replicate|sync_and_poll|DagsterDltResource"
)
# They report nothing, or only where a pickle lies among Dagster's own files.
_PLAIN_MANAGERS = re.compile(r"dagster\._core\.(storage\.(fs|mem)_io_manager|definitions\.job_definition)")


def doubt(job: Any, step: str, op: Any, *, has_extractor: bool) -> None:
    function = getattr(op.compute_fn, "decorated_fn", op.compute_fn)
    words = own_code.words_in_reach(function)
    is_dbt = any("dagster_dbt" in key for output in op.output_defs for key in output.metadata or ()) or any(
        key.startswith("dagster_dbt/") for key in op.tags
    )
    rank: doubts.Rank = "partial"
    if has_extractor:
        why = "your sensor's extractor reads what it reports as it runs"
    elif reported := sorted(filter(_REPORTS.fullmatch, words - {"AssetObservation"} if is_dbt else words)):
        why = f"its code uses `{reported[0]}`, and may report lineage as it runs"
    elif is_dbt and "fetch_column_metadata" in words:
        why, rank = "dbt asks the warehouse for them as it runs", "columns"
    elif not (is_dbt or _is_users(function)):
        why = "a library runs it, and may report lineage then"
    elif any(_has_own_manager(job, output) for output in op.output_defs):
        why = "its IO manager may report a table or a path as it runs"
    else:
        return
    doubts.doubt(job.name, step, f"{why}; that is known only with --execute", rank)


def _is_users(function: Any) -> bool:
    while wrapped := getattr(function, "__wrapped__", None):
        function = wrapped
    return reads.is_users(getattr(getattr(function, "__code__", None), "co_filename", ""))


def _has_own_manager(job: Any, output: Any) -> bool:
    if output.dagster_type.is_nothing:
        return False
    manager = job.resource_defs[output.io_manager_key]
    kind = getattr(manager, "configurable_resource_cls", None) or manager.resource_fn
    return not _PLAIN_MANAGERS.fullmatch(kind.__module__)
