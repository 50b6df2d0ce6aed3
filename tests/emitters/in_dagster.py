"""Runs inside a cell, on the module `pipelines`.

`run JOB...` executes jobs, and `tick SENSOR...` ticks each once. For each line of its input,
`catch-up SENSOR` ticks from the kept cursor until nothing is left to send.
"""

import contextlib
import json
import os
import sys
from pathlib import Path

from dagster import AssetKey, DagsterInstance, build_sensor_context, execute_job
from dagster._core.definitions.reconstruct import ReconstructableRepository

from urnproof_emitters.dagster import sensor
from urnproof_emitters.transport import Unavailable

code = ReconstructableRepository.for_module("pipelines", "defs", str(Path.cwd()))
instance, repository = DagsterInstance.get(), code.get_definition()
sensor.WORKING_SECONDS = json.loads(os.environ.get("WORKING_SECONDS", "25"))


def tick(name, cursor):
    context = build_sensor_context(instance, cursor, repository.name, repository, name)
    return repository.get_sensor_def(name).evaluate_tick(context)


def catch_up(name, cursor):
    while True:
        with contextlib.suppress(Unavailable):
            ticked = tick(name, cursor)
            if ticked.cursor == cursor:
                return
            cursor = ticked.cursor


verb, *names = sys.argv[1:]
for name in names:
    kept = Path(f"{name}.cursor")
    if verb == "run":
        job, *assets = name.split(":")
        selection = [AssetKey.from_user_string(key) for key in assets] or None
        execute_job(code.get_reconstructable_job(job), instance, asset_selection=selection)
    elif verb == "tick":
        kept.write_text(tick(name, kept.read_text() if kept.exists() else None).cursor)
    else:
        for _ in sys.stdin:
            catch_up(name, kept.read_text())
            print("caught up", flush=True)
