"""Builds the writes for a finished run: its Dagster job as a flow, its ops as jobs, and itself and its steps
as runs.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from urnproof_emitters import edges, proposals, urns
from urnproof_emitters.dagster import assets, internals, links
from urnproof_emitters.dagster.assets import ACTOR, DAGSTER
from urnproof_emitters.dagster.config import DatahubDagsterSourceConfig
from urnproof_emitters.dagster.history import History
from urnproof_emitters.dagster.internals import Job, Op, Port
from urnproof_emitters.dagster.lineage import Lineage
from urnproof_emitters.proposals import Proposal, upsert

_RUN_FIELDS = ("job_snapshot_id", "execution_plan_snapshot_id", "root_run_id", "parent_run_id", "tags")


class Description:
    def __init__(
        self, config: DatahubDagsterSourceConfig, known: assets.Assets, run: Any, history: History
    ) -> None:
        self._config, self._assets, self._run, self._history = config, known, run, history
        self._origin = origin = internals.origin(run)
        deployment, in_cloud = links.deployment(), links.is_in_cloud()
        # In the cloud, a location without a module has `None` here with DataHub's plugin, and so with ours.
        self._prefix = f"{deployment}/{origin.module}" if in_cloud else origin.module or deployment
        self._flow = urns.flow(
            DAGSTER, f"{self._prefix}/{run.job_name}", config.env, config.platform_instance
        )
        self._links = links.Links(config.dagster_url)

    def proposals(self, job: Job | None, lineage: Lineage) -> Iterator[Proposal]:
        """All the writes for the run.

        Its ending comes last, so a run that has an ending in DataHub is stored completely.
        """
        yield from self._flow_of(job)
        yield from lineage.proposals
        steps = defaultdict(list)
        for key in self._history.steps:
            steps[internals.op_of(key)].append(key)
        ops = job.ops if job else {}
        sure = self._is_whole(job) and not lineage.gaps
        # Those that have shown all that they write. An op's inputs come from the ops before it.
        shown_all = {
            name
            for name, op in ops.items()
            if {self._history.steps[key].outcome for key in steps[name]} == {"SUCCESS"}
            and lineage.has_all_assets(op)
        }
        for op in ops.values():
            complete = sure and shown_all.issuperset([op.name, *(name for name, _ in op.upstreams)])
            yield from self._job(op, lineage, complete=complete)
            for key in steps[op.name]:
                yield from self._step(key, lineage)
        run, statistics = self._run, self._history.statistics
        shown = {name: value for name in _RUN_FIELDS if (value := getattr(run, name))} | statistics
        yield from proposals.in_instance(self._run_urn(run.run_id), DAGSTER, self._config.platform_instance)
        yield from self._process(run.run_id, self._flow, shown, self._history.outcome)

    def _flow_of(self, job: Job | None) -> Iterator[Proposal]:
        info = upsert(
            self._flow,
            "dataFlowInfo",
            name=_short(self._run.job_name),
            description=proposals.description(job.description if job else None),
            externalUrl=self._links.job(self._origin, self._run.job_name),
            env=self._config.env,
            customProperties=assets.properties(job.metadata if job else None),
            lastModified={"time": int(self._history.end * 1000), "actor": ACTOR},
        )
        yield info if job else info.if_absent()
        yield proposals.present(self._flow)
        yield from proposals.in_instance(self._flow, DAGSTER, self._config.platform_instance)
        if job:
            yield from proposals.attributed_tags(
                self._flow, ACTOR, map(urns.tag, job.tags), complete=self._is_whole(job)
            )

    def _is_whole(self, job: Job | None) -> bool:
        return bool(job and job.whole and self._history.outcome == "SUCCESS")

    def _job_urn(self, name: str) -> str:
        return urns.job(self._flow, f"{self._prefix}/{name}")

    def _job(self, op: Op, lineage: Lineage, *, complete: bool) -> Iterator[Proposal]:
        urn, touched = self._job_urn(op.name), lineage.of_op(op.name)
        yield upsert(
            urn,
            "dataJobInfo",
            name=_short(op.name),
            type={"string": "COMMAND"},
            description=proposals.description(op.description),
            externalUrl=self._links.job(self._origin, self._run.job_name, op),
            customProperties={
                f"{side}.{port.name}": _shown(port)
                for side, ports in (("input", op.inputs), ("output", op.outputs))
                for port in ports
            },
            env=self._config.env,
        )
        yield proposals.present(urn)
        yield upsert(urn, "subTypes", typeNames=["Op"])
        tags = {*map(urns.tag, op.tags), *self._assets.group_tags(op.assets)}
        is_all = complete and all(map(self._assets.defined, op.assets))
        yield from proposals.attributed_tags(urn, ACTOR, tags, complete=is_all)
        inputs, outputs = touched.inputs, touched.outputs
        after = {self._job_urn(name) for name, _ in op.upstreams if self._config.connect_ops_to_ops}
        yield from map(proposals.dataset_key, sorted(inputs | outputs))
        yield from edges.of_job(urn, inputs, outputs, after, complete=complete)

    def _step(self, key: str, lineage: Lineage) -> Iterator[Proposal]:
        step, name = self._history.steps[key], f"{self._run.run_id}.{self._prefix}/{key}"
        shown = {"step_key": key, "attempts": step.attempts, "start_time": step.start}
        if step.start:
            touched = lineage.of_step(key)
            yield from edges.of_run(self._run_urn(name), touched.inputs, touched.outputs, complete=True)
        shown["end_time"] = step.end or self._history.end
        yield from self._process(name, self._job_urn(internals.op_of(key)), shown, step.outcome)

    def _run_urn(self, name: str) -> str:
        return urns.run(DAGSTER, name, self._config.env)

    def _process(
        self, name: str, template: str, shown: Mapping[str, Any], outcome: str
    ) -> Iterator[Proposal]:
        urn, end = self._run_urn(name), int(shown["end_time"] * 1000)
        start = shown.get("start_time") and int(shown["start_time"] * 1000)
        yield upsert(
            urn,
            "dataProcessInstanceProperties",
            name=name,
            type="BATCH_SCHEDULED",
            created={"time": start or end, "actor": proposals.SYSTEM_USER},
            externalUrl=self._links.run(self._run.run_id),
            customProperties=assets.properties(
                {key: value for key, value in shown.items() if value is not None}
            ),
        )
        yield upsert(urn, "dataProcessInstanceRelationships", parentTemplate=template, upstreamInstances=[])
        if start:
            yield proposals.run_event(urn, start)
        # A GMS keeps one event for each millisecond.
        result = {"type": outcome, "nativeResultType": DAGSTER}
        yield proposals.run_event(
            urn, max(end, (start or 0) + 1), result, durationMillis=start and end - start
        )


def _shown(port: Port) -> str:
    # An asset's own metadata is on its dataset. Dagster's keys may hold objects, and whole dbt manifests.
    metadata = {
        key: value for key, value in port.metadata.items() if not key.lstrip(".").startswith("dagster")
    }
    fields = {
        "type": port.type,
        "description": proposals.description(port.description),
        "metadata": assets.properties(metadata),
    }
    return proposals.shown(json.dumps({key: value for key, value in fields.items() if value}))


def _short(name: str) -> str:
    """A short display name. The op of an asset is named for its whole key, joined by two underscores."""
    return name.rpartition("__")[2] or name
