"""Runs all of a user's own jobs once or, unless they ask for that, only writes the log of such a run."""

import os
import re
import traceback
from typing import Any

from dagster import AssetMaterialization, AssetObservation, DagsterEvent, DagsterInvalidConfigError
from dagster import DagsterEventType as Kind
from dagster._core.events import AssetObservationData, StepMaterializationData
from dagster._core.execution.plan.objects import StepSuccessData

from urnproof_driver import Message, journal
from urnproof_driver.dagster.runs import Location, run_one

_UNSET = re.compile(r'environment variable "(\w+)" which is not set')


def run(job: Message, location: Location, daemon: Any) -> Message:
    own, ended, failed, unchecked = job["own"], [], {}, []
    if not own["execute"]:
        daemon.launch = lambda _, dagster_run: _pretend(daemon.instance, location.repository, dagster_run)
    daemon.prime(cold=False)
    journal.announce(job, "begin")
    for number, name in enumerate(sorted(location.repository.job_names), 1):
        if own["only"] and name not in own["only"]:
            continue
        try:
            ran = _run(location, daemon, name, number, execute=own["execute"])
            daemon.catch_up()
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            failed[name] = f"it cannot be run: {type(error).__name__}: {' '.join(str(error).split())[:300]}"
            continue
        ended.append(ran)
        for step, state in ran["tasks"].items():
            if state != "success" or not own["execute"]:
                why = (
                    f"it ends as {state}"
                    if own["execute"]
                    else "what it reports when it runs, such as SQL, is not known"
                )
                unchecked.append(
                    {"pipeline": name, "task": step.partition("[")[0], "why": why, "wholly": own["execute"]}
                )
    return {"runs": ended, "failed": failed, "unchecked": unchecked}


def _run(location: Location, daemon: Any, name: str, number: int, *, execute: bool) -> Message:
    """A run that does nothing gets a made-up value for each setting and variable that it must have."""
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
    """The least that a config type accepts. Dagster's own scaffolder raises on most typed settings."""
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
    """Each step succeeds, and materializes or observes the assets that Dagster has planned for it."""

    def report(kind: Kind, step: str | None = None, data: Any = None) -> None:
        event = DagsterEvent(kind.value, dagster_run.job_name, step_key=step, event_specific_data=data)
        instance.report_dagster_event(event, dagster_run.run_id)

    report(Kind.RUN_START)
    for step in instance.get_execution_plan_snapshot(dagster_run.execution_plan_snapshot_id).steps:
        if "[?]" in step.key:
            continue
        report(Kind.STEP_START, step.key)
        for key in filter(None, (each.properties and each.properties.asset_key for each in step.outputs)):
            if repository.asset_graph.has(key) and repository.asset_graph.get(key).is_observable:
                report(Kind.ASSET_OBSERVATION, step.key, AssetObservationData(AssetObservation(key)))
            else:
                report(
                    Kind.ASSET_MATERIALIZATION, step.key, StepMaterializationData(AssetMaterialization(key))
                )
        report(Kind.STEP_SUCCESS, step.key, StepSuccessData(0.0))
    report(Kind.RUN_SUCCESS)
