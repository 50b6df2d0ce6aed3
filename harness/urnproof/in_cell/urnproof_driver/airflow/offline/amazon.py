"""The calls that Amazon's lineage methods make, and what its operators keep of a run."""

import datetime
import os
from typing import Any

from urnproof_driver import UNKNOWN, Message
from urnproof_driver.airflow.offline import state

_CREDENTIALS = {
    **dict.fromkeys(["AccessKeyId", "SecretAccessKey", "SessionToken"], UNKNOWN),
    "Expiration": datetime.datetime(9000, 1, 1, tzinfo=datetime.timezone.utc),
}
_ANSWERS = {
    "AssumeRole": {"Credentials": _CREDENTIALS, "ResponseMetadata": {"HTTPStatusCode": 200}},
    "GetTableMetadata": {"TableMetadata": {"Parameters": {"location": f"s3://{UNKNOWN}"}, "Columns": []}},
}


def install() -> None:
    # A client cannot be made without a region, and a region cannot hold an underscore.
    os.environ.setdefault("AWS_DEFAULT_REGION", UNKNOWN.replace("_", "-"))
    state.when_imported("botocore.client", _answer_calls)
    state.when_imported("airflow.providers.amazon.aws.utils.openlineage", _answer_for_redshift)


def _answer_calls(module: Any) -> None:
    call = module.BaseClient._make_api_call

    def answer(client: Any, operation: str, parameters: Message) -> Any:
        if operation in _ANSWERS and not state.is_rendering():
            return _ANSWERS[operation]
        return call(client, operation, parameters)

    module.BaseClient._make_api_call = answer


def _answer_for_redshift(module: Any) -> None:
    def no_columns(*_: Any, **__: Any) -> Message:
        return {"schema": module.SchemaDatasetFacet(fields=[])}

    module.get_facets_from_redshift_table = no_columns


def _athena(task: Any, context: Any) -> None:
    state.doubt_script(task, state.script(task.query, "athena"))


def _delete_objects(task: Any, context: Any) -> None:
    task._keys = task.keys or [f"{task.prefix or ''}{UNKNOWN}"]


def _unload(task: Any, context: Any) -> None:
    # Older releases have done this when the operator was made.
    if task.table and task.table_as_file_name and not task.s3_key.endswith(f"/{task.table}_"):
        task.s3_key = f"{task.s3_key}/{task.table}_"
    if not task.select_query:
        task.select_query = task.default_select_query
        state.doubt_schema(task)


def _process(task: Any, context: Any) -> None:
    task.serialized_job = task.config


def _transform(task: Any, context: Any) -> None:
    task.serialized_transform = task.config.get("Transform", task.config)
    task.serialized_model = task.config.get("Model", {})
    if not task.serialized_model:
        state.doubt(task, "only SageMaker knows the files of its model", "partial")


def _train(task: Any, context: Any) -> None:
    folder = task.config["OutputDataConfig"]["S3OutputPath"].rstrip("/")
    model = f"{folder}/{task.config['TrainingJobName']}/output/model.tar.gz"
    task.serialized_training_data = task.config | {"ModelArtifacts": {"S3ModelArtifacts": model}}


OPERATORS = {
    "AthenaOperator": _athena,
    "RedshiftToS3Operator": _unload,
    "S3DeleteObjectsOperator": _delete_objects,
    "S3ToRedshiftOperator": state.nothing,
    "SageMakerProcessingOperator": _process,
    "SageMakerTrainingOperator": _train,
    "SageMakerTransformOperator": _transform,
}
