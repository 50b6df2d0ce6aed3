"""Soft-deletes the jobs and flows whose tasks and DAGs Airflow no longer has. It runs in the scheduler."""

from collections.abc import Collection, Iterator
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from urnproof_emitters import masking, proposals, urns
from urnproof_emitters.airflow import describe, versions
from urnproof_emitters.airflow.describe import AIRFLOW
from urnproof_emitters.airflow.settings import Settings
from urnproof_emitters.delivery import Delivery
from urnproof_emitters.proposals import Proposal, Value

# A run of the DAG with this id has all flows looked at, as with DataHub's plugin.
CLEANUP_DAG = "Datahub_Cleanup"


class Removal:
    def __init__(self, settings: Settings) -> None:
        self._settings, instance = settings, settings.platform_instance
        self._instance = urns.instance(AIRFLOW, instance) if instance else None
        self._prefix = f"{instance}." if instance else ""
        # By GMS and DAG, the tasks that it had when it was last found to have no job left to remove.
        self._tidy = WeakKeyDictionary[Delivery, dict[str, frozenset[str]]]()

    def after_start(
        self, dag_id: str, tasks: frozenset[str], delivery: Delivery, info: Value | None
    ) -> Iterator[Proposal]:
        """The removals for a DAG run that has started. `info` is its flow's, as it was stored."""
        if dag_id == CLEANUP_DAG:
            own = {"platform": urns.platform(AIRFLOW), "platformInstance": self._instance}
            yield from self._removed(delivery, set(delivery.search(["DATA_FLOW", "DATA_JOB"], **own)))
        elif info and (tidy := self._tidy.setdefault(delivery, {})).get(dag_id) != tasks:
            flow = describe.flow_urn(self._settings, dag_id)
            jobs = set(delivery.search(["DATA_JOB"], dataFlow=flow))
            removals = list(self._removed(delivery, jobs - {urns.job(flow, task) for task in tasks}))
            # These may never arrive, so the next run looks again.
            yield from removals
            if not removals:
                tidy[dag_id] = tasks

    def _dag_id(self, urn: str) -> str | None:
        """The DAG of a flow or a job, if it could be one of those that we send."""
        dag_id = unquote(urns.flow_parts(urn)[0]).removeprefix(self._prefix)
        is_ours = describe.flow_urn(self._settings, dag_id) in urn and dag_id != CLEANUP_DAG
        return dag_id if is_ours and self._settings.dag_filter_str.allows(dag_id) else None

    def _removed(self, delivery: Delivery, stored: Collection[str]) -> Iterator[Proposal]:
        dags = {urn: dag_id for urn in stored if (dag_id := self._dag_id(urn))}
        # The run's own DAG may be an earlier version, or a part of one.
        current = versions.current_tasks(set(dags.values())) if dags else {}
        kept = set()
        for dag_id, tasks in current.items():
            flow = describe.flow_urn(self._settings, dag_id)
            kept |= {flow, *(urns.job(flow, task) for task in tasks or ())}
        gone = sorted(
            urn for urn, dag_id in dags.items() if urn not in kept and current.get(dag_id, ()) is not None
        )
        for kind in ("dataJob", "dataFlow"):
            wanted, info = [urn for urn in gone if urns.kind(urn) == kind], f"{kind}Info"
            if (found := delivery.read(wanted, [info, "dataPlatformInstance"])) is None:
                raise PermissionError("the token may not read flows and jobs")
            for urn in wanted:
                aspects = found.get(urn, {})
                if self._is_ours(aspects.get(info, {}), aspects.get("dataPlatformInstance", {})):
                    yield proposals.removed(urn)

    def _is_ours(self, info: Value, place: Value) -> bool:
        """Two Airflows may have one cluster and no instance. Then only their links tell them apart."""
        own = f"{masking.text(versions.base_url())}/"
        return place.get("instance") in (None, self._instance) and info.get("externalUrl", own).startswith(
            own
        )
