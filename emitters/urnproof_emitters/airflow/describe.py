"""Builds the writes that describe a DAG (a flow in DataHub), a task (a job) and a task instance (a run)."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

from urnproof_emitters import masking, proposals, urns
from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.settings import Settings
from urnproof_emitters.proposals import Proposal, Value, upsert

AIRFLOW = "airflow"
ACTOR = urns.owner(AIRFLOW)

_DAG_FIELDS = ("catchup", "fileloc", "is_paused_upon_creation", "start_date", "timezone")
_TASK_FIELDS = (
    "task_id",
    "label",
    "depends_on_past",
    "wait_for_downstream",
    "trigger_rule",
    "execution_timeout",
    "email",
)
_TASK_DOCS = ("doc", "doc_md", "doc_rst", "doc_json", "doc_yaml")


def flow_urn(settings: Settings, dag_id: str) -> str:
    return urns.flow(AIRFLOW, dag_id, settings.cluster, settings.platform_instance)


def job_urn(settings: Settings, dag_id: str, task_id: str) -> str:
    return urns.job(flow_urn(settings, dag_id), task_id)


def _text(value: Any) -> str:
    """A value as text, with secrets masked.

    Mask before escaping or cutting, which would hide a secret from the masker.
    """
    if isinstance(value, list | tuple):
        return ";\n".join(versions.masked(str(item)) for item in value)
    return versions.masked(str(masking.value(getattr(value, "value", value))))


def _masked(value: Any) -> Any:
    """A value of JSON with each text in it masked."""
    if isinstance(value, dict):
        return {str(key): _masked(part) for key, part in masking.value(value).items()}
    if isinstance(value, list | tuple):
        return list(map(_masked, value))
    return value if isinstance(value, int | float | None) else masking.text(_text(value))


def _properties(source: Any, names: tuple[str, ...]) -> dict[str, str]:
    values = {name: getattr(source, name, None) for name in names}
    return {name: proposals.shown(_text(value)) for name, value in values.items() if value is not None}


class Flow:
    """The writes for a DAG and its tasks.

    Tags and owners are patched in, so that those set by hand stay. The flow's properties record which ones
    came from the DAG, so that the scheduler can remove one that the DAG has dropped. To keep that record
    intact, workers write the flow's info only if none is stored.
    """

    def __init__(self, settings: Settings, dag: Any) -> None:
        self._settings, self._dag = settings, dag
        self.urn = flow_urn(settings, dag.dag_id)
        self._tags = sorted(dag.tags or ()) if settings.capture_tags_info else None
        self._owners = None
        if settings.capture_ownership_info:
            names = {
                name.strip()
                for owner in {task.owner for task in dag.tasks}
                for name in (owner or "").split(",")
            }
            group = settings.capture_ownership_as_group
            self._owners = sorted(urns.owner(name, group=group) for name in names if name)

    def info(self) -> Proposal:
        dag, captured = self._dag, {"tags": self._tags, "owners": self._owners}
        description = "\n\n".join(filter(None, [dag.description, dag.doc_md]))
        return upsert(
            self.urn,
            "dataFlowInfo",
            name=dag.dag_id,
            description=proposals.description(_text(description)),
            externalUrl=masking.text(versions.page(dag.dag_id)),
            env=self._settings.cluster_env,
            customProperties=_properties(dag, _DAG_FIELDS)
            | {key: json.dumps(value) for key, value in captured.items() if value is not None},
        )

    def details(self) -> Iterator[Proposal]:
        yield from self._common(self.urn)
        instance = self._settings.platform_instance
        named = instance and urns.instance(AIRFLOW, instance)
        path = [*([{"id": named, "urn": named}] if named else []), {"id": self._dag.dag_id}]
        yield upsert(self.urn, "browsePathsV2", path=path)
        for tag in map(urns.tag, self._tags or ()):
            yield upsert(tag, "tagKey", name=tag.removeprefix("urn:li:tag:"))

    def job(self, task: Any) -> Iterator[Proposal]:
        yield self.job_info(task, {})
        yield from self._common(urns.job(self.urn, task.task_id))

    def job_info(self, task: Any, facets: Mapping[str, Any]) -> Proposal:
        shown = {name: proposals.shown(json.dumps(_masked(facet))) for name, facet in facets.items()}
        description = next(filter(None, (getattr(task, name, None) for name in _TASK_DOCS)), None)
        return upsert(
            urns.job(self.urn, task.task_id),
            "dataJobInfo",
            name=task.task_id,
            type={"string": "COMMAND"},
            description=proposals.description(_text(description or "")),
            externalUrl=masking.text(
                versions.page(self._dag.dag_id, task.task_id, self._settings.datajob_url_link)
            ),
            env=self._settings.cluster_env,
            customProperties=_properties(task, (*_TASK_FIELDS, "task_type", "sql")) | shown,
        )

    def _common(self, urn: str) -> Iterator[Proposal]:
        yield proposals.present(urn)
        yield from proposals.in_instance(urn, AIRFLOW, self._settings.platform_instance)
        yield from proposals.tags(urn, map(urns.tag, self._tags or ()))
        yield from proposals.owners(urn, ACTOR, self._owners or ())

    def upstream_jobs(self, task: Any) -> set[str]:
        # On Airflow 2.9 the running copy of a mapped task has no upstream tasks; the DAG's own does.
        found = {urns.job(self.urn, name) for name in self._dag.get_task(task.task_id).upstream_task_ids}
        if versions.is_a(task, "ExternalTaskSensor"):
            awaited = filter(None, [task.external_task_id, *(task.external_task_ids or ())])
            found |= {job_urn(self._settings, task.external_dag_id, name) for name in awaited}
        return found

    def retractions(self, task_ids: list[str], info: Value | None) -> list[Proposal]:
        """Remove the tags and owners that the DAG had when its `info` was stored, and has no more."""
        stored = (info or {}).get("customProperties", {})
        tags = {urns.tag(tag_name) for tag_name in _gone(stored.get("tags"), self._tags)}
        owners = _gone(stored.get("owners"), self._owners)
        return [
            proposal
            for urn in (self.urn, *(urns.job(self.urn, name) for name in task_ids))
            for proposal in (*proposals.tags(urn, (), tags), *proposals.owners(urn, ACTOR, (), owners))
        ]


def _gone(stored: str | None, current: list[str] | None) -> set[str]:
    if stored and current is not None:
        # Another plugin may have written the property, in a form of its own.
        with contextlib.suppress(ValueError, TypeError):
            return {name for name in json.loads(stored) if isinstance(name, str)} - set(current)
    return set()


class Run:
    """The writes for a task instance. Its tries and mapped copies share one run, as with DataHub's plugin."""

    def __init__(self, settings: Settings, instance: Any) -> None:
        self._settings, self._instance = settings, instance
        self._name = f"{instance.dag_id}_{instance.task_id}_{instance.run_id}"
        self._try = int(instance.try_number or 1)
        # A GMS keeps one event for each millisecond and id.
        self._id = f"{versions.map_index(instance)}.{self._try}"
        self._started = int(instance.start_date.timestamp() * 1000) if instance.start_date else None
        # Scheduled run ids are dates, so without the instance two Airflows would meet on every run.
        apart = None if settings.dataset_naming == "official" else settings.platform_instance
        self.urn = urns.run(AIRFLOW, self._name, settings.cluster, apart)
        self.job = job_urn(settings, instance.dag_id, instance.task_id)

    def properties(self, now: int, log_url: str | None = None, *, scheduled: bool = False) -> Proposal:
        instance, log_url = self._instance, log_url and masking.text(log_url)
        fields = {"dag_id": instance.dag_id, "task_id": instance.task_id, "run_id": instance.run_id}
        fields |= {"orchestrator": AIRFLOW, "try_number": self._try, "max_tries": instance.max_tries}
        fields |= {"start_date": instance.start_date, "log_url": log_url}
        return upsert(
            self.urn,
            "dataProcessInstanceProperties",
            name=self._name,
            type="BATCH_SCHEDULED" if scheduled else "BATCH_AD_HOC",
            created={"time": self._started or now, "actor": proposals.SYSTEM_USER},
            externalUrl=log_url,
            customProperties={key: str(value) for key, value in fields.items() if value is not None},
        )

    def links(self) -> Iterator[Proposal]:
        yield upsert(
            self.urn, "dataProcessInstanceRelationships", parentTemplate=self.job, upstreamInstances=[]
        )
        yield from proposals.in_instance(self.urn, AIRFLOW, self._settings.platform_instance)

    def start(self, now: int) -> Proposal:
        return proposals.run_event(self.urn, self._started or now, attempt=self._try, messageId=self._id)

    def end(self, now: int, outcome: str) -> Proposal:
        result = {"type": outcome, "nativeResultType": AIRFLOW}
        return proposals.run_event(
            self.urn,
            max(now, (self._started or 0) + 1),
            result,
            attempt=self._try,
            durationMillis=self._started and max(now - self._started, 0),
            messageId=self._id,
        )
