"""Tasks that let a DAG go on only if its datasets are fresh in DataHub, or have passed their checks."""

import itertools
import time
from datetime import timedelta
from typing import Any

from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.hooks import DatahubRestHook
from urnproof_emitters.delivery import Delivery
from urnproof_emitters.proposals import Value

_SILENCER = "datahub_silence_circuit_breakers"
_DAY = timedelta(days=1)
_PAGE = 200
_OPERATIONS = """query($urn: String!, $startTimeMillis: Long, $filter: FilterInput) {
  dataset(urn: $urn) {
    operations(startTimeMillis: $startTimeMillis, filter: $filter) { lastUpdatedTimestamp }
  }
}"""
_ASSERTIONS = """query(
  $urn: String!, $start: Int, $count: Int, $startTimeMillis: Long, $status: AssertionRunStatus
) {
  dataset(urn: $urn) { assertions(start: $start, count: $count) { total assertions {
    runEvents(status: $status, startTimeMillis: $startTimeMillis) {
      runEvents { timestampMillis result { type } }
    }
  } } }
}"""


def _ago(span: timedelta) -> int:
    return int((time.time() - span.total_seconds()) * 1000)


def _updates(delivery: Delivery, urn: str, since: int | None = None, **fields: str | None) -> list[int]:
    """When the dataset was updated, by those of its operations that have these values."""
    rules = [{"field": name, "values": [value]} for name, value in fields.items() if value is not None]
    dataset = delivery.query(_OPERATIONS, urn=urn, startTimeMillis=since, filter={"and": rules})["dataset"]
    return [
        operation.get("lastUpdatedTimestamp") or 0 for operation in (dataset or {}).get("operations") or ()
    ]


class _Breaker(versions.base_class("BaseOperator")):  # type: ignore[misc]
    template_fields: tuple[str, ...] = ("urn",)

    def __init__(
        self,
        *,
        urn: str | list[str],
        datahub_rest_conn_id: str | None = None,
        time_delta: timedelta | None = _DAY,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.urn, self.datahub_rest_conn_id, self.time_delta = urn, datahub_rest_conn_id, time_delta or _DAY

    def is_ready(self, delivery: Delivery, urn: str) -> bool:
        raise NotImplementedError

    def not_ready(self, context: Any) -> list[str]:
        if _SILENCER in (context["dag_run"].conf or {}):
            return []
        if not isinstance(self.urn, str | list):
            raise TypeError(f"`urn` must be a URN or a list of them, and is a {type(self.urn).__name__}")
        with DatahubRestHook(*filter(None, [self.datahub_rest_conn_id])).connect() as delivery:
            wanted = [self.urn] if isinstance(self.urn, str) else self.urn
            return [urn for urn in wanted if not self.is_ready(delivery, urn)]

    def execute(self, context: Any) -> bool:
        if waiting := self.not_ready(context):
            raise RuntimeError(f"DataHub says that these are not ready: {', '.join(waiting)}")
        return True


class DataHubOperationCircuitBreakerOperator(_Breaker):
    """A dataset is ready if it was updated within `time_delta`, by an operation with the values that are
    given.
    """

    template_fields = ("urn", "partition", "source_type", "operation_type")

    def __init__(
        self,
        *,
        partition: str | None = None,
        source_type: str | None = None,
        operation_type: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.partition, self.source_type, self.operation_type = partition, source_type, operation_type

    def is_ready(self, delivery: Delivery, urn: str) -> bool:
        since = _ago(self.time_delta)
        wanted = {
            "partition": self.partition,
            "sourceType": self.source_type,
            "operationType": self.operation_type,
        }
        return max(_updates(delivery, urn, since, **wanted), default=0) >= since


class DataHubAssertionOperator(_Breaker):
    """A dataset is ready if one of its assertions has passed, and none has failed in its latest run.

    Only runs since its last update count or, without one or `check_last_assertion_time`, within `time_delta`.
    """

    def __init__(self, *, check_last_assertion_time: bool = True, **options: Any) -> None:
        super().__init__(**options)
        self.check_last_assertion_time = check_last_assertion_time

    def is_ready(self, delivery: Delivery, urn: str) -> bool:
        updates = _updates(delivery, urn) if self.check_last_assertion_time else []
        asked = {
            "urn": urn,
            "startTimeMillis": max(updates, default=0) or _ago(self.time_delta),
            "count": _PAGE,
        }
        outcomes = set()
        for start in itertools.count(0, _PAGE):
            dataset = delivery.query(_ASSERTIONS, start=start, status="COMPLETE", **asked)["dataset"]
            page: Value = (dataset or {}).get("assertions") or {"total": 0, "assertions": []}
            for runs in filter(
                None, (assertion["runEvents"]["runEvents"] for assertion in page["assertions"])
            ):
                outcomes.add((max(runs, key=lambda run: run["timestampMillis"])["result"] or {}).get("type"))
            if start + _PAGE >= page["total"]:
                break
        return "SUCCESS" in outcomes and "FAILURE" not in outcomes


class _Sensor(versions.base_class("BaseSensorOperator")):  # type: ignore[misc]
    """Waits where the operator would fail."""

    def poke(self, context: Any) -> bool:
        return not self.not_ready(context)


class DataHubOperationCircuitBreakerSensor(_Sensor, DataHubOperationCircuitBreakerOperator):
    pass


class DataHubAssertionSensor(_Sensor, DataHubAssertionOperator):
    pass
