"""Executes runs and ticks the sensor in this process."""

import inspect
import multiprocessing
import os
import shutil
import time
import traceback
from pathlib import Path
from typing import Any

from dagster import DagsterInstance, SensorEvaluationContext
from dagster._core.execution.api import execute_run

from urnproof_case.dagster import datahub_sensor
from urnproof_driver import Failure, Message, fixed_paths, journal
from urnproof_driver.dagster import capture
from urnproof_driver.dagster.runs import Location, origins, run_all, tasks

_MAX_TICKS = 200


def warm(setup: Message) -> None:
    # Opening an instance imports its storage, which takes longer than a case.
    DagsterInstance.from_config(shutil.copytree(setup["template"], f"{setup['home']}/warm")).dispose()


def run(setup: Message, job: Message) -> Message:
    work = Path(job["work"])
    os.environ["DAGSTER_HOME"] = str(shutil.copytree(setup["template"], work / "dagster"))
    if job["own"]:
        location, outcome = capture.run(job, Daemon)
    else:
        location = Location(Path(job["source"]), job["location"])
        repository, name = location.repository, os.environ["URNPROOF_SENSOR_NAME"]
        sensor = repository.get_sensor_def(name) if repository.has_sensor_def(name) else datahub_sensor()
        daemon = Daemon(location, [sensor], in_outage=not job["emitter"]["patient"])
        ended = run_all(job, location, daemon)
        outcome = {
            "runs": ended,
            "tasks": tasks(location, daemon.instance, (run["pipeline"] for run in ended)),
        }
    return {**outcome, "paths": fixed_paths(work, location.root) if location else {}}


class Daemon:
    def __init__(self, location: Location, sensors: list[Any], *, in_outage: bool = False) -> None:
        self.instance, self.origin = (
            DagsterInstance.get(),
            origins.RegisteredCodeLocationOrigin(location.module),
        )
        self._sensors, self._in_outage = sensors, in_outage
        self._cursors: list[Any] = [None] * len(sensors)
        self._context = {
            "instance_ref": self.instance.get_ref(),
            "instance": self.instance,
            "repository_name": location.repository.name,
            "repository_def": location.repository,
            "sensor_name": os.environ["URNPROOF_SENSOR_NAME"],
        }
        if "code_location_origin" in inspect.signature(SensorEvaluationContext.__init__).parameters:
            self._context["code_location_origin"] = self.origin

    def _tick_all(self) -> list[Any]:
        return list(map(self._tick, self._sensors, self._cursors))

    def _tick(self, sensor: Any, cursor: Any) -> Any:
        started = time.monotonic()
        try:
            return sensor.evaluate_tick(SensorEvaluationContext(cursor=cursor, **self._context)).cursor
        except Exception:
            if not self._in_outage:
                raise
            # The daemon keeps the cursor of a tick that fails.
            traceback.print_exc()
            return cursor
        finally:
            journal.note(held="sensor", seconds=time.monotonic() - started)

    def prime(self, *, cold: bool) -> None:
        if not cold:
            self._cursors = self._tick_all()
            return
        fork = multiprocessing.get_context("fork")
        receiver, sender = fork.Pipe(duplex=False)
        fork.Process(target=lambda: sender.send(self._tick_all())).start()
        sender.close()
        self._cursors = receiver.recv()

    def launch(self, job: Any, dagster_run: Any) -> None:
        execute_run(job, dagster_run, self.instance)

    def catch_up(self) -> None:
        for _ in range(_MAX_TICKS):
            before, self._cursors = self._cursors, self._tick_all()
            if self._cursors == before:
                return
        raise Failure(f"the sensor's cursor still moves after {_MAX_TICKS} ticks")
