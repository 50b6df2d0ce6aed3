"""Runs inside a cell: `run JOB...` executes jobs of the module `pipelines`, and `tick SENSOR` ticks once."""

import json
import os
import sys
from pathlib import Path

from dagster import AssetKey, DagsterInstance, build_sensor_context, execute_job
from dagster._core.definitions.reconstruct import ReconstructableRepository

code = ReconstructableRepository.for_module("pipelines", "defs", str(Path.cwd()))
instance = DagsterInstance.get()
verb, *names = sys.argv[1:]
for name in names:
    if verb == "run":
        job, *assets = name.split(":")
        selection = [AssetKey.from_user_string(each) for each in assets] or None
        execute_job(code.get_reconstructable_job(job), instance, asset_selection=selection)
        continue
    from urnproof_emitters.dagster import sensor

    sensor.WORKING_SECONDS = json.loads(os.environ.get("WORKING_SECONDS", "25"))
    kept, repository = Path(f"{name}.cursor"), code.get_definition()
    cursor = kept.read_text() if kept.exists() else None
    context = build_sensor_context(instance, cursor, repository.name, repository, name)
    kept.write_text(repository.get_sensor_def(name).evaluate_tick(context).cursor)
