"""Google's credentials, and its operators apart from BigQuery's."""

import contextlib
import os
from typing import Any

from urnproof_driver import UNKNOWN
from urnproof_driver.airflow.offline import state


def install() -> None:
    def change(module: Any) -> None:
        from google.auth.credentials import AnonymousCredentials

        log_in = module.GoogleBaseHook.get_credentials_and_project_id

        def anonymously(hook: Any) -> Any:
            if state.is_rendering():
                return log_in(hook)
            # Otherwise it is that of the credentials, which a cell does not have.
            project = hook._get_field("project") or os.environ.get("GOOGLE_CLOUD_PROJECT") or UNKNOWN
            return AnonymousCredentials(), project

        module.GoogleBaseHook.get_credentials_and_project_id = anonymously
        state.make_up_connections(module.GoogleBaseHook, "google_cloud_platform")

    def without_default_project(module: Any) -> None:
        module._ClientProjectMixin._determine_default = staticmethod(lambda project: project or UNKNOWN)

    state.when_imported("google.cloud.client", without_default_project)
    state.when_imported("airflow.providers.google.common.hooks.base_google", change)


def _copy_objects(task: Any, context: Any) -> None:
    task.source_objects = [task.source_object] if task.source_object else task.source_objects
    task.destination_bucket = task.destination_bucket or task.source_bucket


def _delete_objects(task: Any, context: Any) -> None:
    task._objects = task.objects or []


def _transform_time_span(task: Any, context: Any) -> None:
    start = context["data_interval_start"]
    task._source_prefix_interp = task.interpolate_prefix(task.source_prefix, start)
    task._destination_prefix_interp = task.interpolate_prefix(task.destination_prefix, start)


def _subscribe(task: Any, context: Any) -> None:
    task._resolved_subscription_name = task.subscription or UNKNOWN


def _start_pipeline(task: Any, context: Any) -> None:
    task.pipeline_id = UNKNOWN


def _cloud_sql(task: Any, context: Any) -> None:
    # The lineage method would download and start a proxy.
    task.cloud_sql_proxy_context = lambda hook: contextlib.nullcontext()
    task.hook.get_database_hook(connection=task.hook.create_connection())
    state.doubt_script(task, state.script(task.sql, task.hook.database_type))


_NEED_NOTHING = (
    "CloudDataTransferServiceS3ToGCS",
    "PubSubPublishMessage",
    "PubSubPull",
    "SpannerQueryDatabaseInstance",
)
OPERATORS = {
    **{f"{name}Operator": state.nothing for name in _NEED_NOTHING},
    "CloudDataFusionStartPipelineOperator": _start_pipeline,
    "CloudSQLExecuteQueryOperator": _cloud_sql,
    "GCSDeleteObjectsOperator": _delete_objects,
    "GCSTimeSpanFileTransformOperator": _transform_time_span,
    "GCSToGCSOperator": _copy_objects,
    "PubSubCreateSubscriptionOperator": _subscribe,
}
