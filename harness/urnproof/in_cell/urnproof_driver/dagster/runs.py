"""Runs a case's jobs, in either mode, with fixed run ids and the origins that a real code location gives.

`execute_in_process` will not do: its runs have no code origin, from which the sensor takes the module name
that is part of every URN.
"""

import inspect
import sys
import traceback
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

from dagster import GraphDefinition
from dagster._core.definitions.reconstruct import ReconstructableRepository
from dagster._core.execution.api import create_execution_plan
from dagster._core.execution.plan.state import KnownExecutionState
from dagster._core.workspace.autodiscovery import loadable_targets_from_python_module

from urnproof_driver import Failure, Message, doubts, journal

try:
    from dagster._core import remote_origin as origins
except ImportError:
    # Its place until 1.11.
    from dagster._core.remote_representation import origin as origins

__all__ = ["Location", "origins", "run_all", "run_one", "tasks"]

_STATES = {"SUCCESS": "success", "FAILURE": "failed", "SKIPPED": "skipped"}
_ENDINGS = _STATES | {"CANCELED": "canceled"}


class Location:
    def __init__(self, source: Path, kind: str) -> None:
        file = source / "definitions.py" if source.is_dir() else source
        self.root, parts = file.parent, [] if file.stem == "__init__" else [file.stem]
        while (self.root / "__init__.py").exists():
            self.root, parts = self.root.parent, [self.root.name, *parts]
        self.module = ".".join(parts)
        sys.path.insert(0, str(self.root))
        try:
            targets = loadable_targets_from_python_module(self.module, str(self.root))
            # The arguments of a code server for the same location.
            self.target = ["--module-name", self.module] if kind == "module" else ["--python-file", str(file)]
            pointer = getattr(ReconstructableRepository, f"for_{kind}")
            self.other_repositories = [target.attribute for target in targets[1:]]
            self.code = pointer(self.target[1], targets[0].attribute, str(self.root))
            self.repository = self.code.get_definition()
            self.repository.load_all_definitions()
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            cause = error.__cause__ or error
            raise Failure(f"{file.name} does not import: {doubts.cause(cause)}") from None


class Daemon(Protocol):
    instance: Any
    origin: Any

    def prime(self, *, cold: bool) -> None:
        """Tick once, which only sets the cursor. If `cold`, do so in a process that then ends."""

    def launch(self, job: Any, dagster_run: Any) -> None:
        """Execute a run, and return when it has ended. The sensor does not tick meanwhile."""

    def catch_up(self) -> None:
        """Tick until the cursor stands still, as a sensor may take only some runs in one tick."""


def run_all(job: Message, location: Location, daemon: Daemon) -> list[Message]:
    names = sorted(location.repository.job_names)
    daemon.prime(cold=job["cold_sensor"])
    journal.announce(job, "begin")
    ended = []
    for number, request in enumerate(job["runs"], 1):
        if request["pipeline"] not in names:
            raise Failure(f"there is no job '{request['pipeline']}'; found: {', '.join(names) or 'none'}")
        doubts.now_running(request["pipeline"], "")
        ended.append(run_one(location, daemon, request, number))
        if request["tick"]:
            daemon.catch_up()
        journal.announce(job, "ran")
    if not job["emitter"]["patient"]:
        # The outage is over, and the sensor may deliver what it still has.
        journal.announce(job, "end")
        daemon.catch_up()
    return ended


def tasks(location: Location, instance: Any, names: Iterable[str]) -> list[Message]:
    """Each op of these jobs, under the name of its step.

    Call this after the runs, which show which ops make assets.
    """
    assets = set()
    for dagster_run in instance.get_runs():
        for step in instance.get_execution_plan_snapshot(dagster_run.execution_plan_snapshot_id).steps:
            if any(output.properties and output.properties.asset_key for output in step.outputs):
                assets.add((dagster_run.job_name, step.key.partition("[")[0]))
    found = []
    for name in dict.fromkeys(names):
        for step, op in ops(location.repository.get_job(name).graph, ""):
            keys = {key for port in (*op.input_defs, *op.output_defs) for key in port.metadata or ()}
            is_asset = (name, step) in assets
            found.append(
                {
                    "pipeline": name,
                    "task": step,
                    "operator": "asset" if is_asset else "op",
                    "declares": is_asset or not keys.isdisjoint(("datahub.inputs", "datahub.outputs")),
                    # The official sensor names a job for the op's definition.
                    "alias": op.name,
                }
            )
    return found


def ops(graph: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    """The name of each step, and its op."""
    for node in graph.nodes:
        if isinstance(node.definition, GraphDefinition):
            yield from ops(node.definition, f"{prefix}{node.name}.")
        else:
            yield prefix + node.name, node.definition


def _run_id(number: int) -> str:
    return str(uuid.UUID(int=number, version=4))


def run_one(location: Location, daemon: Daemon, request: Message, number: int) -> Message:
    name, instance = request["pipeline"], daemon.instance
    job = location.code.get_reconstructable_job(name)
    origin = origins.RemoteJobOrigin(
        origins.RemoteRepositoryOrigin(daemon.origin, location.repository.name), name
    )
    is_new = "remote_job_origin" in inspect.signature(instance.create_run_for_job).parameters
    options = {"remote_job_origin" if is_new else "external_job_origin": origin}
    if request["steps"]:
        parent = instance.get_run_by_id(_run_id(number - 1))
        known = KnownExecutionState.build_for_reexecution(instance, parent)
        plan = create_execution_plan(
            job, request["config"], step_keys_to_execute=request["steps"], known_state=known
        )
        options |= {"execution_plan": plan, "parent_run_id": parent.run_id, "root_run_id": parent.run_id}
    partitions = job.get_definition().partitions_def
    if keys := partitions and partitions.get_partition_keys(dynamic_partitions_store=instance):
        options["tags"] = {"dagster/partition": keys[0]}
    dagster_run = instance.create_run_for_job(
        job.get_definition(),
        run_id=_run_id(number),
        run_config=request["config"],
        job_code_origin=job.get_python_origin(),
        **options,
    )
    daemon.launch(job, dagster_run)
    planned = instance.get_execution_plan_snapshot(
        dagster_run.execution_plan_snapshot_id
    ).step_keys_to_execute
    tasks, tries = {key: "not_run" for key in planned if "[?]" not in key}, {}
    for step in instance.get_run_step_stats(dagster_run.run_id):
        tasks[step.step_key] = _STATES.get(step.status.value if step.status else "", "canceled")
        if (step.attempts or 1) > 1:
            tries[step.step_key] = step.attempts
    status = instance.get_run_by_id(dagster_run.run_id).status.value
    return {"pipeline": name, "ends": _ENDINGS.get(status, status), "tasks": tasks, "tries": tries}
