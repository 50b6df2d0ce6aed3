"""Runs DAGs in one process and gives listeners the calls that a scheduler and its workers would.

`dag.test()` will not do: it never announces a DAG run, runs the empty tasks that a scheduler only marks as
done, takes ready tasks in no fixed order, and on 2.9 retries for ever. So this is a small scheduler of its
own around Airflow's `update_state`, `schedule_tis` and in-process task runner.
"""

import importlib.util
import os
import shutil
import sys
from pathlib import Path

from urnproof_driver import Failure, Message, emitter
from urnproof_driver.airflow import config


def prepare(template: Path) -> None:
    os.environ.update(config.shared(template) | config.database(template))
    from airflow.__main__ import main

    sys.argv = ["airflow", "db", "migrate"]
    main()


def warm(setup: Message) -> None:
    home = Path(setup["home"])
    shutil.copy(Path(setup["template"]) / config.DATABASE, home)
    os.environ.update(config.shared(home) | config.database(home))
    from urnproof_driver.airflow import scheduler

    scheduler.warm()
    for module in setup["api"].get("preload", ()):
        try:
            importlib.import_module(module)
        except ImportError as error:
            print(f"urnproof: not preloading {module}: {error}")
    emitter.files(setup["distribution"])
    if scheduler.loaded_plugins(setup["distribution"]):
        raise Failure("the plugin was loaded before the fork, so it would not see the settings of a case")


def run(setup: Message, job: Message) -> Message:
    from urnproof_driver.airflow import scheduler

    work, source = Path(job["work"]), Path(job["source"])
    shutil.copy(Path(setup["template"]) / config.DATABASE, work)
    entities = setup["api"].get("entities")
    if not (entities and importlib.util.find_spec(entities.partition(".")[0])):
        # A user's plugin stands in the place of the emitter that matrix.yaml describes.
        entities = emitter.module_named(setup["distribution"], "entities")
    os.environ.update(config.database(work) | config.for_job(job) | {"URNPROOF_ENTITIES": entities or ""})
    scheduler.connect()
    scheduler.load_plugins(setup["distribution"])
    return scheduler.run(source, job["runs"], job["execute"])
