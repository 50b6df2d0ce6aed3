"""Runs each of a user's own jobs once.

Without `--execute` it only writes the event log that such a run would leave.
"""

import os
import re
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dagster import AssetMaterialization, AssetObservation, DagsterEvent, DagsterInvalidConfigError
from dagster import DagsterEventType as Kind
from dagster._core.events import AssetObservationData, StepMaterializationData
from dagster._core.execution.plan.objects import StepSuccessData

from urnproof_driver import Message, doubts, journal
from urnproof_driver.dagster import late_lineage, sensors
from urnproof_driver.dagster.runs import Location, ops, run_one, tasks

_UNSET = re.compile(r'environment variable "(\w+)" which is not set')


def run(job: Message, make_daemon: Callable[[Location, list[Any]], Any]) -> tuple[Location | None, Message]:
    own, settings = job["own"], sensors.settings()
    for name in own["must_read"]:
        if name not in settings:
            return None, {"unknown_setting": name, "settings": settings}
    made = sensors.watch_factories()
    location = Location(Path(job["source"]), job["location"])
    remade, failed = sensors.remake(made, location.repository, job["emitter"]["settings"])
    why = "only the first repository of a module is run; put this one in a file of its own"
    failed |= {f"repository {name}": why for name in location.other_repositories}
    daemon = make_daemon(location, remade)
    if not own["execute"]:
        daemon.launch = lambda _, dagster_run: _pretend(daemon.instance, location.repository, dagster_run)
    daemon.prime(cold=False)
    journal.announce(job, "begin")
    names, ended = sorted(location.repository.job_names), list[Message]()
    for number, name in enumerate(names, 1):
        if not own["only"] or name in own["only"]:
            ended += filter(None, [_capture(location, daemon, name, number, execute=own["execute"])])
    has_extractor = any(
        getattr(entry.arguments.get("config"), "asset_lineage_extractor", None) for entry in made
    )
    for name in () if own["execute"] else own["only"] or names:
        definition = location.repository.get_job(name)
        for step, op in ops(definition.graph, ""):
            late_lineage.doubt(definition, step, op, has_extractor=has_extractor)
    defined = tasks(location, daemon.instance, own["only"] or names)
    return location, {"runs": ended, "failed": failed, "tasks": defined, "settings": settings}


def _capture(location: Location, daemon: Any, name: str, number: int, *, execute: bool) -> Message | None:
    doubts.now_running(name, "")
    stage = "its job cannot be run"
    try:
        ran = _run(location, daemon, name, number, execute=execute)
        stage = "the plugin's sensor raises"
        daemon.catch_up()
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        doubts.doubt(name, "", f"{stage}: {doubts.cause(error)}", "pipeline")
        return None
    for step, state in ran["tasks"].items() if execute else ():
        if state != "success":
            doubts.doubt(name, step.partition("[")[0], f"it ends as {state}", "unknown")
    return ran


def _run(location: Location, daemon: Any, name: str, number: int, *, execute: bool) -> Message:
    """Run one job.

    If it is not executed, it gets a made-up value for each setting and variable that it requires.
    """
    config: Message = {}
    while True:
        try:
            return run_one(location, daemon, {"pipeline": name, "config": config, "steps": []}, number)
        except DagsterInvalidConfigError as error:
            unset = dict.fromkeys(set(_UNSET.findall(str(error))) - os.environ.keys(), "1")
            schema = location.repository.get_job(name).run_config_schema.config_type
            made_up = config if unset else _made_up(schema)
            if execute or not (unset or made_up != config):
                raise
            os.environ.update(unset)
            config = made_up


def _made_up(kind: Any) -> Any:
    """The smallest value that a config type accepts.

    Dagster's own scaffolder raises on most typed settings.
    """
    match kind.kind.name:
        case "SCALAR_UNION":
            return _made_up(kind.scalar_type)
        case "SCALAR":
            return {"Int": 1, "Float": 1.0, "Bool": False}.get(kind.key, "1")
        case "ENUM":
            return kind.enum_values[0].config_value
        case "ARRAY":
            return []
        case "NONEABLE":
            return None
        case "SELECTOR":
            name, field = next(iter(kind.fields.items()))
            return {name: _made_up(field.config_type)}
    fields = getattr(kind, "fields", {})
    return {name: _made_up(field.config_type) for name, field in fields.items() if field.is_required}


def _pretend(instance: Any, repository: Any, dagster_run: Any) -> None:
    """Write the log of a run in which each step succeeds, and materializes or observes the assets that are
    planned for it.
    """

    def report(kind: Kind, step: str | None = None, data: Any = None) -> None:
        event = DagsterEvent(kind.value, dagster_run.job_name, step_key=step, event_specific_data=data)
        instance.report_dagster_event(event, dagster_run.run_id)

    report(Kind.RUN_START)
    for step in instance.get_execution_plan_snapshot(dagster_run.execution_plan_snapshot_id).steps:
        if "[?]" in step.key:
            continue
        report(Kind.STEP_START, step.key)
        for key in filter(
            None, (output.properties and output.properties.asset_key for output in step.outputs)
        ):
            if repository.asset_graph.has(key) and repository.asset_graph.get(key).is_observable:
                report(Kind.ASSET_OBSERVATION, step.key, AssetObservationData(AssetObservation(key)))
            else:
                report(
                    Kind.ASSET_MATERIALIZATION, step.key, StepMaterializationData(AssetMaterialization(key))
                )
        report(Kind.STEP_SUCCESS, step.key, StepSuccessData(0.0))
    report(Kind.RUN_SUCCESS)
