"""Runs jobs of a module code location, and ticks the sensor after each as the daemon would.

`execute_in_process` will not do: its runs have no code origin, from which the sensor takes the module that
is part of every URN.
"""

import json
import os
import shutil
from pathlib import Path

from urnproof_driver import Failure, Message, emitter

INSTANCE_SETTINGS = """\
telemetry: {enabled: false}
compute_logs: {module: dagster._core.storage.noop_compute_log_manager, class: NoOpComputeLogManager}
"""


def prepare(template: Path) -> None:
    from dagster import DagsterInstance

    (template / "dagster.yaml").write_text(INSTANCE_SETTINGS)
    DagsterInstance.from_config(str(template)).dispose()


def warm(setup: Message) -> None:
    from urnproof_case.dagster import load
    from urnproof_driver.dagster import daemon  # noqa: F401

    os.environ["URNPROOF_API"] = json.dumps(setup["api"])
    try:
        factory = load("sensor")
    except Exception as error:  # noqa: BLE001
        raise Failure(f"the emitter did not load: {type(error).__name__}: {error}") from None
    if not emitter.owns(setup["distribution"], factory.__module__):
        raise Failure(f"the emitter did not load: {factory.__module__} is no part of {setup['distribution']}")


def run(setup: Message, job: Message) -> Message:
    from urnproof_driver.dagster import daemon

    home = Path(job["work"]) / "dagster"
    shutil.copytree(setup["template"], home)
    client = {"server": job["gms"], "token": job["token"]}
    os.environ["DAGSTER_HOME"] = str(home)
    os.environ["URNPROOF_SENSOR"] = json.dumps({"datahub_client_config": client, **job["settings"]})
    return daemon.run(Path(job["source"]), job["runs"])
