"""Runs DAGs under the small scheduler in `fast`, or under Airflow's own in `real`."""

import importlib.util
import os
import shutil
import sys
from pathlib import Path
from typing import Any

from urnproof_driver import Failure, Message, emitter
from urnproof_driver.airflow import config


def prepare(template: Path) -> None:
    os.environ.update(config.shared(template) | config.database(template))
    from airflow.__main__ import main

    sys.argv = ["airflow", "db", "migrate"]
    main()


def _mode(setup: Message) -> Any:
    return importlib.import_module(f"{__name__}.{setup['mode']}")


def warm(setup: Message) -> None:
    home, distribution = Path(setup["home"]), setup["distribution"]
    shutil.copy(Path(setup["template"]) / config.DATABASE, home)
    entities = setup["api"].get("entities")
    if distribution and not (entities and importlib.util.find_spec(entities.partition(".")[0])):
        # A user's plugin stands in the place of the emitter that matrix.yaml describes.
        entities = emitter.module_named(distribution, "entities")
    os.environ.update(config.shared(home) | config.database(home) | {"URNPROOF_ENTITIES": entities or ""})
    if setup["mode"] == "real":
        os.environ.update(config.for_real(home) | config.for_emitter(setup["emitter"]))
    _mode(setup).warm(setup)
    from urnproof_driver.airflow import runs

    if distribution and runs.loaded_plugins(distribution):
        raise Failure("the plugin was loaded before the fork, so it would not see the settings of a case")


def run(setup: Message, job: Message) -> Message:
    outcome: Message = _mode(setup).run(setup, job)
    return outcome
