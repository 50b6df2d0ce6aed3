"""Every use of Dagster's private API: snapshots, a run's log, origins and the asset graph."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from dagster import AssetKey, DagsterEventType, RunStatusSensorContext

Key = tuple[str, ...]
# What an op takes from the op before it, if it only waits for a check.
CHECK: Key = ()


class Port(NamedTuple):
    """An input or an output of an op."""

    name: str
    type: str
    description: str | None
    metadata: Mapping[str, Any]


class Op(NamedTuple):
    """An op.

    `name` is its path in the job, as `clean.trim`. Each upstream is an op with the asset taken from it.
    """

    name: str
    description: str | None
    tags: list[str]
    inputs: list[Port]
    outputs: list[Port]
    assets: set[Key]
    upstreams: set[tuple[str, Key | None]]


class Job(NamedTuple):
    """A job as one run saw it. It is `whole` unless the run executed only a part of it."""

    description: str | None
    tags: list[str]
    metadata: Mapping[str, Any]
    ops: dict[str, Op]
    whole: bool


class Asset(NamedTuple):
    group: str | None
    description: str | None
    metadata: Mapping[str, Any]
    dependencies: list[Key]
    kinds: set[str]
    # The op that materializes it, and whether that makes other assets too.
    op: str | None
    has_siblings: bool


class Origin(NamedTuple):
    location: str | None
    repository: str | None
    module: str | None
    has_code: bool


def op_of(step_key: str) -> str:
    """The op of a step. A mapped step's key is like `load[eu]`."""
    return step_key.partition("[")[0]


def job(instance: Any, run: Any) -> Job | None:
    """The job of a run. None if the run failed before Dagster knew its job."""
    if not run.job_snapshot_id:
        return None
    snapshot = instance.get_job_snapshot(run.job_snapshot_id)
    plan = run.execution_plan_snapshot_id and instance.get_execution_plan_snapshot(
        run.execution_plan_snapshot_id
    )
    definitions = snapshot.node_defs_snapshot
    by_name = {
        definition.name: definition
        for definition in (*definitions.op_def_snaps, *definitions.graph_def_snaps)
    }
    ops = dict(_ops(snapshot.dep_structure_snapshot, by_name, ""))
    steps = plan.steps if plan else []
    assets = {
        (op_of(step.key), output.name): tuple(output.properties.asset_key.path)
        for step in steps
        for output in step.outputs
        if output.properties and output.properties.asset_key
    }
    for (name, _), key in assets.items():
        ops[name].assets.add(key)
    assets |= {
        (op_of(step.key), output.name): CHECK
        for step in steps
        for output in step.outputs
        if getattr(output.properties, "asset_check_key", None)
    }
    for step in steps:
        for handle in (handle for input in step.inputs for handle in input.upstream_output_handles):
            upstream = op_of(handle.step_key)
            ops[op_of(step.key)].upstreams.add((upstream, assets.get((upstream, handle.output_name))))
    whole = bool(plan) and not snapshot.lineage_snapshot and len(plan.step_keys_to_execute) == len(steps)
    return Job(snapshot.description, list(snapshot.tags), snapshot.metadata or {}, ops, whole)


def _ops(structure: Any, definitions: dict[str, Any], prefix: str) -> Iterator[tuple[str, Op]]:
    for node in structure.node_invocation_snaps:
        name, held = prefix + node.node_name, definitions[node.node_def_name]
        if hasattr(held, "dep_structure_snapshot"):
            yield from _ops(held.dep_structure_snapshot, definitions, f"{name}.")
        else:
            inputs, outputs = (
                [Port(port.name, port.dagster_type_key, port.description, port.metadata) for port in side]
                for side in (held.input_def_snaps, held.output_def_snaps)
            )
            yield name, Op(name, held.description, [*held.tags, *node.tags], inputs, outputs, set(), set())


def log(instance: Any, run_id: str, types: set[DagsterEventType]) -> list[Any]:
    return list(instance.all_logs(run_id, types))


def io_metadata(entry: Any) -> Mapping[str, Any]:
    """The metadata of a HANDLED_OUTPUT or LOADED_INPUT event."""
    return entry.dagster_event.event_specific_data.metadata or {}


def origin(run: Any) -> Origin:
    # It was `external_job_origin` until 1.8.
    remote = getattr(run, "remote_job_origin", None) or getattr(run, "external_job_origin", None)
    code = run.job_code_origin
    return Origin(
        remote and remote.repository_origin.code_location_origin.location_name,
        remote and remote.repository_origin.repository_name,
        code and getattr(code.repository_origin.code_pointer, "module", None),
        code is not None,
    )


def location_name(context: Any) -> str | None:
    found = getattr(context, "code_location_origin", None)
    return str(found.location_name) if found else None


def asset(repository: Any, key: Key) -> Asset | None:
    """An asset's definition. None if this code location does not define it."""
    wanted = AssetKey(list(key))
    if repository is None or not repository.asset_graph.has(wanted):
        return None
    node = repository.asset_graph.get(wanted)
    parents = sorted(tuple(key.path) for key in node.parent_keys if key != wanted)
    kinds = {tag.removeprefix("dagster/kind/") for tag in node.tags if tag.startswith("dagster/kind/")}
    made_by = node.assets_def if node.is_materializable else None
    # Before 1.9 an asset has its kind from its op.
    op_tags = made_by.node_def.tags if made_by else {}
    kinds = kinds or set(filter(None, [op_tags.get("dagster/compute_kind") or op_tags.get("kind")]))
    return Asset(
        node.group_name,
        getattr(node, "description", None),
        node.metadata,
        parents,
        kinds,
        made_by and made_by.node_def.name,
        bool(made_by and len(made_by.keys) > 1),
    )


def status_context(context: Any, run: Any, event: Any) -> RunStatusSensorContext:
    return RunStatusSensorContext(
        sensor_name=context.sensor_name,
        dagster_run=run,
        dagster_event=event,
        instance=context.instance,
        resource_defs=context.resource_defs,
        logger=context.log,
        partition_key=run.tags.get("dagster/partition"),
        repository_def=context.repository_def,
    )
