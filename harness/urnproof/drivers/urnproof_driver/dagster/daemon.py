"""Launching runs and ticking the sensor, with the origins that a real code location gives them."""

import inspect
import sys
import traceback
import uuid
from pathlib import Path
from typing import Any

from dagster import DagsterInstance, SensorEvaluationContext
from dagster._core.definitions.reconstruct import ReconstructableRepository
from dagster._core.execution.api import execute_run
from dagster._core.workspace.autodiscovery import loadable_targets_from_python_module

from urnproof_case.dagster import SENSOR_NAME, datahub_sensor
from urnproof_driver import Failure, Message

try:
    from dagster._core import remote_origin as origins
except ImportError:
    # Its place until 1.11.
    from dagster._core.remote_representation import origin as origins

_STATES = {"SUCCESS": "success", "FAILURE": "failed", "SKIPPED": "skipped"}
_ENDINGS = _STATES | {"CANCELED": "canceled"}
_MAX_TICKS = 100


class Location:
    def __init__(self, source: Path) -> None:
        file = source / "definitions.py" if source.is_dir() else source
        root, parts = file.parent, [] if file.stem == "__init__" else [file.stem]
        while (root / "__init__.py").exists():
            root, parts = root.parent, [root.name, *parts]
        self.module = ".".join(parts)
        sys.path.insert(0, str(root))
        try:
            targets = loadable_targets_from_python_module(self.module, str(root))
            self.code = ReconstructableRepository.for_module(self.module, targets[0].attribute, str(root))
            self.repository = self.code.get_definition()
            self.repository.load_all_definitions()
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            cause = error.__cause__ or error
            raise Failure(f"{file.name} does not import: {type(cause).__name__}: {cause}") from None
        self.origin = origins.RegisteredCodeLocationOrigin(self.module)


class Sensor:
    def __init__(self, location: Location, instance: Any) -> None:
        repository = location.repository
        has_one = repository.has_sensor_def(SENSOR_NAME)
        self._sensor = repository.get_sensor_def(SENSOR_NAME) if has_one else datahub_sensor()
        self._cursor = None
        self._context = {
            "instance_ref": instance.get_ref(),
            "instance": instance,
            "repository_name": repository.name,
            "repository_def": repository,
            "sensor_name": SENSOR_NAME,
        }
        if "code_location_origin" in inspect.signature(SensorEvaluationContext.__init__).parameters:
            self._context["code_location_origin"] = location.origin

    def catch_up(self) -> None:
        """Tick until the cursor stands still, as a sensor may take only some runs in one tick."""
        for _ in range(_MAX_TICKS):
            before = self._cursor
            self._cursor = self._sensor.evaluate_tick(
                SensorEvaluationContext(cursor=before, **self._context)
            ).cursor
            if self._cursor == before:
                return
        raise Failure(f"the sensor's cursor still moves after {_MAX_TICKS} ticks")


def run(source: Path, runs: list[Message] | None) -> Message:
    """With no `runs`, every job runs once."""
    location = Location(source)
    names = sorted(location.repository.job_names)
    if runs is None:
        runs = [{"pipeline": name, "config": {}} for name in names]
    instance = DagsterInstance.get()
    sensor = Sensor(location, instance)
    # The first tick only sets the cursor.
    sensor.catch_up()
    ended = []
    for number, each in enumerate(runs, 1):
        if each["pipeline"] not in names:
            raise Failure(f"there is no job '{each['pipeline']}'; found: {', '.join(names) or 'none'}")
        ended.append(_launch(location, instance, each, str(uuid.UUID(int=number, version=4))))
        sensor.catch_up()
    return {"runs": ended}


def _launch(location: Location, instance: Any, request: Message, run_id: str) -> Message:
    name = request["pipeline"]
    job = location.code.get_reconstructable_job(name)
    repository_origin = origins.RemoteRepositoryOrigin(location.origin, location.repository.name)
    dagster_run = instance.create_run_for_job(
        job.get_definition(),
        run_id=run_id,
        run_config=request["config"],
        job_code_origin=job.get_python_origin(),
        remote_job_origin=origins.RemoteJobOrigin(repository_origin, name),
    )
    execute_run(job, dagster_run, instance)
    plan = instance.get_execution_plan_snapshot(dagster_run.execution_plan_snapshot_id)
    tasks = {key: "not_run" for key in plan.step_keys_to_execute if "[?]" not in key}
    for step in instance.get_run_step_stats(run_id):
        tasks[step.step_key] = _STATES.get(step.status.value if step.status else "", "canceled")
    status = instance.get_run_by_id(run_id).status.value
    return {"pipeline": name, "ends": _ENDINGS.get(status, status), "tasks": tasks}
