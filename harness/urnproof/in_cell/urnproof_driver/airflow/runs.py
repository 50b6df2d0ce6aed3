"""Runs a case's DAGs, in either mode.

What differs between Airflow 2 and 3 is in `version2` and `version3`.
"""

import datetime
import hashlib
import importlib
import itertools
import json
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import airflow
from airflow import plugins_manager, settings
from airflow.listeners.listener import get_listener_manager
from airflow.models import Connection, Variable
from airflow.utils.session import create_session

from urnproof_driver import Failure, Message, doubts, emitter, file_sink, fixed_paths, journal
from urnproof_driver.airflow import config

version: Any = importlib.import_module(f"{__package__}.version{airflow.__version__[0]}")

FIRST_DATE = datetime.datetime(2024, 1, 1, tzinfo=datetime.timezone.utc)

# Given the DAG, its run and the run's session, returns when the run has ended.
Schedule = Callable[[Any, Any, Any], None]


def loaded_plugins(distribution: str) -> list[type]:
    plugins = plugins_manager.AirflowPlugin.__subclasses__()
    return [plugin for plugin in plugins if emitter.owns(distribution, plugin.__module__)]


def load_plugins(setup: Message, job: Message) -> None:
    """Load the plugins.

    The case's connections and variables are stored first, as a plugin may read them as it loads.
    """
    sys.path.append(settings.DAGS_FOLDER)
    connections = dict(job["connections"])
    if job["emitter"]["where"] == "stored":
        connections[config.GMS_CONNECTION] = config.gms_connection(job["emitter"])
    store(connections, job["variables"])
    get_listener_manager()
    name, refusal = setup["distribution"], job["refusal"]
    if name and not loaded_plugins(name):
        errors = getattr(plugins_manager, "get_import_errors", lambda: plugins_manager.import_errors)()
        cause = "; ".join(f"{place}: {error}" for place, error in errors.items())
        if not (refusal and refusal in cause):
            raise Failure(f"the emitter did not load: {cause or f'{name} gives Airflow no plugin'}")
    elif name and refusal:
        raise Failure(f"the emitter loaded, and the case expects it to refuse with: {refusal}")


def parse(job: Message, source: Path) -> Any:
    bag = version.parse(source)
    for path, trace in bag.import_errors.items():
        print(trace)
        if not job["own"]:
            raise Failure(f"{Path(path).name} {import_failure(trace)}")
    for name in (request["pipeline"] for request in job["runs"]):
        if name not in bag.dags:
            raise Failure(f"there is no DAG '{name}'; found: {', '.join(sorted(bag.dags)) or 'none'}")
    return bag


def import_failure(trace: str) -> str:
    lines = trace.strip().splitlines()
    # The message of an exception may have several lines, of which the first says most.
    last_frame = max((at for at, line in enumerate(lines) if line.startswith("  File ")), default=-1)
    cause = next((line for line in lines[last_frame + 1 :] if not line.startswith(" ")), lines[-1])
    return f"does not import: {doubts.shortened(cause)}"


def store(connections: Message, variables: Message) -> None:
    with create_session() as session:
        session.query(Connection).delete()
        session.query(Variable).delete()
        session.add_all(
            Connection.from_json(json.dumps(fields), name) for name, fields in connections.items()
        )
        session.add_all(Variable(key=name, val=str(value)) for name, value in variables.items())


def fix_region_ids() -> None:
    """Make region ids fixed.

    From Airflow 3.4 a mapped task's URLs hold that id, which is otherwise random.
    """
    if regions := sys.modules.get("airflow.models.dynamic_region"):
        numbers = itertools.count(1)
        vars(regions)["uuid6"] = SimpleNamespace(uuid7=lambda: uuid.UUID(int=next(numbers), version=4))


def run_all(job: Message, bag: Any, state: str, schedule: Schedule, work: Path) -> list[Message]:
    """Create each run of the case in `state`, and schedule it. A DAG's runs are dated a day apart."""
    version.store(bag)
    fix_region_ids()
    ended, earlier = [], dict.fromkeys(bag.dags, 0)
    journal.announce(job, "begin")
    for request in job["runs"]:
        name = request["pipeline"]
        date = FIRST_DATE + datetime.timedelta(days=earlier[name])
        earlier[name] += 1
        kind = "scheduled" if request["scheduled"] else "manual"
        ended.append(run_one(bag.dags[name], date, state, request["config"], schedule, kind))
        if job["emitter"]["where"] == "file":
            file_sink.forward(work, job["emitter"])
        journal.announce(job, "ran")
    return ended


def run_one(
    dag: Any, date: datetime.datetime, state: str, conf: Message, schedule: Schedule, kind: str = "manual"
) -> Message:
    with settings.Session.session_factory() as session:
        dag_run = version.create_run(dag, kind, date, state, conf, session)
        session.commit()
        schedule(dag, dag_run, session)
        instances = {_name(instance): instance for instance in dag_run.get_task_instances(session=session)}
        return {
            "pipeline": dag.dag_id,
            "ends": dag_run.state,
            "tasks": {task: instance.state or "not_run" for task, instance in instances.items()},
            "tries": {
                task: tries for task, instance in instances.items() if (tries := version.tries(instance)) > 1
            },
        }


def paths(work: Path, source: Path) -> dict[str, str]:
    """The paths to replace with fixed names, and the hash that Airflow puts in a DAG file's module name,
    which facets hold.
    """
    hashes = (hashlib.sha1(str(file).encode()).hexdigest() for file in source.rglob("*.py"))
    return fixed_paths(work, source) | {
        f"unusual_prefix_{file_hash}_": "unusual_prefix_" for file_hash in hashes
    }


def _name(instance: Any) -> str:
    index = version.index(instance)
    return f"{instance.task_id}[{index}]" if index >= 0 else str(instance.task_id)
