"""What the operators of Snowflake, Databricks and FTP keep of a run."""

from types import SimpleNamespace
from typing import Any

from urnproof_driver.airflow.offline import state


def _copy_from_stage(task: Any, context: Any) -> None:
    from airflow.providers.snowflake.hooks.snowflake import SnowflakeHook

    task.hook = SnowflakeHook(
        snowflake_conn_id=task.snowflake_conn_id, database=task.database, schema=task.schema
    )
    task.hook.query_ids = ["query"]
    task._sql, task._result = f"COPY INTO {task.table} FROM @{task.stage}", []
    state.doubt(task, "only Snowflake knows where its stage is, and which files are in it", "partial")


def _copy_into(task: Any, context: Any) -> None:
    task._sql = task._create_sql_query()


def _statement(task: Any, context: Any) -> None:
    state.doubt_script(task, state.script(task.statement, "databricks"))


def install() -> None:
    def change(module: Any) -> None:
        def get_conn(hook: Any) -> Any:
            connection = hook.get_connection(hook.ftp_conn_id)
            return SimpleNamespace(host=connection.host, port=connection.port or 21)

        module.FTPHook.get_conn = module.FTPSHook.get_conn = get_conn

    # The lineage method logs in only to read the address.
    state.when_imported("airflow.providers.ftp.hooks.ftp", change)


OPERATORS = {
    "CopyFromExternalStageToSnowflakeOperator": _copy_from_stage,
    "DatabricksCopyIntoOperator": _copy_into,
    "DatabricksSQLStatementsOperator": _statement,
}
