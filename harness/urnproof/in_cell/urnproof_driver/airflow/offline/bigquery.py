"""BigQuery's API, under the real client. It has each table that is asked for, and the jobs of the tasks."""

import copy
from collections.abc import Iterable
from typing import Any

from urnproof_driver import UNKNOWN, Message
from urnproof_driver.airflow.offline import state

_KEYS = ("projectId", "datasetId", "tableId")
# BigQuery keeps a query's rows and a script's temporary tables in hidden datasets, whose names are random.
_HIDDEN_DATASET = "_results"

# Those of the task that is running. Its plugin has asked for them before the next one starts.
_jobs: dict[str, Message] = {}
_columns: dict[tuple[str, ...], list[str]] = {}


def install() -> None:
    def change(module: Any) -> None:
        request = module.Connection.api_request

        def api_request(connection: Any, method: str, path: str, *arguments: Any, **options: Any) -> Any:
            found = None if method != "GET" or state.is_rendering() else _answer(path, options)
            return request(connection, method, path, *arguments, **options) if found is None else found

        module.Connection.api_request = api_request

    state.when_imported("google.cloud.bigquery._http", change)


def _answer(path: str, options: Message) -> Message | None:
    match path.strip("/").split("/"):
        case ["projects", project, "datasets", dataset, "tables", table]:
            return _table(project, dataset, table.partition("$")[0])
        case ["projects", _, "jobs", job_id]:
            return copy.deepcopy(_jobs.get(job_id))
        case ["projects", _, "jobs"] if parent := options.get("query_params", {}).get("parentJobId"):
            return {"jobs": [job for job in _jobs.values() if job["statistics"].get("parentJobId") == parent]}
    return None


def _table(*name: str) -> Message:
    fields = [{"name": column, "type": "STRING"} for column in _columns.get(name, ())]
    return {"tableReference": dict(zip(_KEYS, name, strict=True)), "schema": {"fields": fields}}


def _has_columns(reference: Message, columns: Iterable[str]) -> None:
    name = tuple(str(reference.get(key)).partition("$")[0] for key in _KEYS)
    _columns[name] = list(dict.fromkeys([*_columns.get(name, ()), *columns]))


def _job(project: str, kind: str, settings: Message, **statistics: Any) -> Message:
    reference = {"projectId": project, "jobId": f"job_{len(_jobs) + 1}"}
    job = {
        "jobReference": reference,
        "configuration": {"jobType": kind.upper(), kind: settings},
        "statistics": statistics,
        "status": {"state": "DONE"},
    }
    _jobs[reference["jobId"]] = job
    return job


def _start(task: Any) -> str:
    """Give the task the hook that its run would, and return its project."""
    from airflow.providers.google.cloud.hooks.bigquery import BigQueryHook

    _jobs.clear()
    _columns.clear()
    task.hook = BigQueryHook(gcp_conn_id=task.gcp_conn_id, use_legacy_sql=False)
    return str(getattr(task, "project_id", None) or task.hook.project_id)


def _insert_job(task: Any, context: Any) -> None:
    project = task.project_id = _start(task)
    kind = next((kind for kind in ("query", "load", "copy", "extract") if kind in task.configuration), "")
    settings = copy.deepcopy(task.configuration[kind])
    tables = [
        settings.get("destinationTable"),
        settings.get("sourceTable"),
        *settings.get("sourceTables", ()),
    ]
    for table in filter(None, tables):
        table.setdefault("projectId", project)
    if kind == "query":
        job = _query_job(task, project, settings)
    else:
        job = _job(project, kind, settings)
        _load_schema(task, settings.get("destinationTable"), settings.get("schema", {}).get("fields"))
    task.job_id = job["jobReference"]["jobId"]


def _load_schema(task: Any, table: Message | None, fields: object) -> None:
    if table and isinstance(fields, list):
        _has_columns(table, (field["name"] for field in fields))
    else:
        state.doubt_schema(task)


def _query_job(task: Any, project: str, settings: Message) -> Message:
    read = state.script(settings["query"], "bigquery", stores_result="destinationTable" in settings)
    state.doubt_script(task, read)
    if read["unread"]:
        state.doubt(task, f"only BigQuery can tell the tables of its SQL: {read['unread']}")
    default = settings.get("defaultDataset") or {}
    temporary = {tuple(name) for name in read["gone"] if not name[1]}

    def reference(name: list[str]) -> Message:
        dataset = _HIDDEN_DATASET if tuple(name) in temporary else default.get("datasetId", UNKNOWN)
        parts = (name[0] or default.get("projectId") or project, name[1] or dataset, name[2])
        return dict(zip(_KEYS, parts, strict=True))

    def job(statement: Message, sql: str, **statistics: Any) -> Message:
        # A name with neither a dataset nor a default for one is a column that is unnested.
        names = [
            name
            for name in statement["reads"]
            if name[1] or default or tuple(name) in temporary or UNKNOWN in name[2]
        ]
        reads = list(map(reference, names))
        own: Message = settings | {"query": sql}
        if statement["target"]:
            own["destinationTable"] = reference(statement["target"])
        elif statement["returns_rows"]:
            own.setdefault("destinationTable", reference([project, _HIDDEN_DATASET, "anon"]))
        if "destinationTable" in own:
            _has_columns(own["destinationTable"], statement["filled"])
        for table in reads:
            _has_columns(table, statement["columns"])
        return _job(project, "query", own, query={"referencedTables": reads}, **statistics)

    if len(statements := read["statements"]) == 1:
        return job(statements[0], settings["query"])
    parent = _job(project, "query", settings, query={"statementType": "SCRIPT"}, numChildJobs=len(statements))
    for statement in statements:
        job(statement, statement["sql"], parentJobId=parent["jobReference"]["jobId"])
    return parent


class _Resource(dict[str, Any]):
    """A table as its JSON and as the client's object at once. Operators keep the one or the other."""

    def __getattr__(self, name: str) -> Any:
        from google.cloud.bigquery import Table

        return getattr(Table.from_api_repr(dict(self)), name)


def _changed_table(task: Any, context: Any) -> None:
    project = _start(task)
    given = getattr(task, "table_resource", None) or {}
    given = (given if isinstance(given, dict) else given.to_api_repr()).get("tableReference", {})
    own = [getattr(task, name, None) for name in ("project_id", "dataset_id", "table_id")]
    if whole := getattr(task, "destination_project_dataset_table", None):
        own = list(task.hook.split_tablename(whole, project))
    name = [part or given.get(key) for part, key in zip(own, _KEYS, strict=True)]
    task._table = _Resource(_table(name[0] or project, name[1] or UNKNOWN, name[2] or UNKNOWN))


def _hook_only(task: Any, context: Any) -> None:
    _start(task)


def _export(task: Any, context: Any) -> None:
    _start(task)
    state.doubt_schema(task)


def _to_sql(task: Any, context: Any) -> None:
    _columns.clear()
    state.doubt_schema(task)


def _load(task: Any, context: Any) -> None:
    project = _start(task)
    objects = task.source_objects if isinstance(task.source_objects, list) else [task.source_objects]
    task.source_uris = [f"gs://{task.bucket}/{name}" for name in objects]
    name = task.hook.split_tablename(task.destination_project_dataset_table, project)
    _load_schema(task, dict(zip(_KEYS, name, strict=True)), task.schema_fields)


def _copy(task: Any, context: Any) -> None:
    project = task.project_id = _start(task)
    task._job_conf = _job(project, "copy", task._prepare_job_configuration()["copy"])
    state.doubt_schema(task)


_TABLE_CHANGES = (
    "CreateTable",
    "CreateEmptyTable",
    "CreateExternalTable",
    "UpdateTable",
    "UpdateTableSchema",
    "UpsertTable",
)
OPERATORS = {
    **{f"BigQuery{change}Operator": _changed_table for change in _TABLE_CHANGES},
    "BigQueryDeleteTableOperator": _hook_only,
    "BigQueryInsertJobOperator": _insert_job,
    "BigQueryToBigQueryOperator": _copy,
    "BigQueryToGCSOperator": _export,
    "BigQueryToSqlBaseOperator": _to_sql,
    "GCSToBigQueryOperator": _load,
}
