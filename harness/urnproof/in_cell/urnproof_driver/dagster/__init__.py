"""Runs the jobs of a module code location, with the sensor ticked by `fast` or by the daemon in `real`."""

import importlib
import json
import os
from pathlib import Path
from typing import Any

from urnproof_driver import Failure, Message, emitter

INSTANCE_SETTINGS = """\
telemetry: {enabled: false}
compute_logs: {module: dagster._core.storage.noop_compute_log_manager, class: NoOpComputeLogManager}
# After a code server has restarted, the daemon may hold it for unreachable until it next looks.
run_queue: {dequeue_interval_seconds: 1, max_user_code_failure_retries: 30, user_code_failure_retry_delay: 1}
"""


def prepare(template: Path) -> None:
    from dagster import DagsterInstance

    (template / "dagster.yaml").write_text(INSTANCE_SETTINGS)
    DagsterInstance.from_config(str(template)).dispose()


def _mode(setup: Message) -> Any:
    return importlib.import_module(f"{__name__}.{setup['mode']}")


def warm(setup: Message) -> None:
    from urnproof_case.dagster import load

    os.environ["URNPROOF_API"] = json.dumps(setup["api"])
    if distribution := setup["distribution"]:
        try:
            factory = load("sensor")
        except Exception as error:  # noqa: BLE001
            raise Failure(f"the emitter did not load: {type(error).__name__}: {error}") from None
        if not emitter.owns(distribution, factory.__module__):
            raise Failure(f"the emitter did not load: {factory.__module__} is not part of {distribution}")
    _mode(setup).warm(setup)


def run(setup: Message, job: Message) -> Message:
    wanted = job["emitter"]
    client = {
        "server": wanted["url"],
        "token": wanted["token"],
        **wanted["settings"].get("datahub_client_config", {}),
    }
    # Beside Kafka, a sensor gets the address of the GMS only if its case asks for that.
    is_reached = not wanted["kafka"] or "datahub_client_config" in wanted["settings"]
    ways = {"kafka": wanted["kafka"], "datahub_client_config": is_reached and client}
    os.environ["URNPROOF_SENSOR"] = json.dumps(
        wanted["settings"] | {key: way for key, way in ways.items() if way}
    )
    os.environ.update(job["env"], URNPROOF_SENSOR_NAME=f"urnproof_{job['id']}")
    outcome: Message = _mode(setup).run(setup, job)
    return outcome
