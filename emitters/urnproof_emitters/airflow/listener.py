"""The hooks. None of them raises, and only the end of a task waits for the GMS."""

import atexit
import contextlib
import logging
import math
import os
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from airflow.listeners import hookimpl

from urnproof_emitters import edges, masking, outbox, proposals, urns
from urnproof_emitters.airflow import describe, limits, lineage, versions
from urnproof_emitters.airflow.destination import Destination, destinations
from urnproof_emitters.airflow.removal import Removal
from urnproof_emitters.airflow.settings import Settings, killed
from urnproof_emitters.outbox import Parcel, Place
from urnproof_emitters.proposals import Proposal, Value

log = logging.getLogger(__name__)

_OTHERS = {
    "datahub_airflow_plugin": "acryl-datahub-airflow-plugin",
    "datahub_airflow_plugin_lite": "datahub-airflow-plugin-lite",
}
_OUTCOMES = {"success": "SUCCESS", "failed": "FAILURE", "up_for_retry": "FAILURE", "skipped": "SKIPPED"}
# Of the time that Airflow leaves us, the rest is kept for sending.
_SHARE_FOR_LINEAGE = 0.65


def _now() -> int:
    return time.time_ns() // 1_000_000


@contextlib.contextmanager
def _logged(what: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("DataHub: %s is not sent", what)


class _Attempt:
    """A try of a task that has started in this process."""

    def __init__(self, settings: Settings, instance: Any) -> None:
        self.instance, self.context, self.process = instance, versions.context_at_start(), os.getpid()
        self.flow, self.run = describe.Flow(settings, instance.task.dag), describe.Run(settings, instance)
        self.iolets = lineage.declared(instance.task)
        flow, run, now = self.flow, self.run, _now()
        self.opening = [flow.info().if_absent(), *flow.details(), *flow.job(instance.task)]
        if settings.capture_executions:
            scheduled = versions.is_scheduled(instance, self.context)
            self.opening += [
                run.properties(now, getattr(instance, "log_url", None), scheduled=scheduled),
                *run.links(),
            ]
            if not versions.is_resumed(instance):
                self.opening.append(run.start(now))


def _key(instance: Any) -> tuple[object, ...]:
    return instance.dag_id, instance.run_id, instance.task_id, versions.map_index(instance)


def _is_complete(attempt: _Attempt, found: lineage.Lineage, outcome: str) -> bool:
    if found.gaps:
        gaps = masking.text(versions.masked("; ".join(found.gaps)))
        log.warning("DataHub: the lineage may be incomplete, so it is only added to what is stored: %s", gaps)
    # The copies of a mapped task share one job, so each may hold only a part of its lineage.
    partial_copy = versions.map_index(attempt.instance) >= 0 and (
        found.varies or lineage.declared(attempt.instance.task) != attempt.iolets
    )
    return outcome == "SUCCESS" and not (found.gaps or partial_copy)


def _columns(job: str, found: lineage.Lineage, stored: Value | None, *, complete: bool) -> Iterator[Proposal]:
    if found.columns and stored is None:
        log.warning("DataHub: column lineage is not sent, as %s cannot be read. %s", job, edges.READING_NEEDS)
    complete = complete and found.has_all_columns
    return edges.of_columns(job, edges.JOB_ASPECT, found.columns, stored, complete=complete)


class Listener:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._attempts: dict[tuple[object, ...], _Attempt] = {}
        self._removal = Removal(settings)
        self._used: list[Destination] = []
        # Whether anything has been queued since the last wait.
        self._owes_wait = False
        self._latest_instance: Any = None

    @hookimpl
    def on_dag_run_running(self, dag_run: Any) -> None:
        with _logged("the DAG"):
            if self._wants(dag_run.dag_id):
                self._announce(dag_run.dag)

    @hookimpl
    def on_task_instance_running(self, task_instance: Any) -> None:
        with _logged("the start of the task"):
            self._end_unheard()
            if self._wants(task_instance.dag_id):
                self._attend(task_instance)
                attempt = self._attempts[_key(task_instance)] = _Attempt(self._settings, task_instance)
                is_slow = lineage.is_slow(self._settings, task_instance.task)
                self._put(Parcel(attempt.opening, None if is_slow else self._stored_lineage(attempt)))

    @hookimpl
    def on_task_instance_success(self, task_instance: Any) -> None:
        self._end(task_instance, "SUCCESS")

    @hookimpl
    def on_task_instance_failed(self, task_instance: Any) -> None:
        self._end(task_instance, "FAILURE")

    @hookimpl(optionalhook=True)
    def on_task_instance_skipped(self, task_instance: Any) -> None:
        self._end(task_instance, "SKIPPED")

    @hookimpl
    def before_stopping(self) -> None:
        with _logged("what is left"):
            deadline = limits.deadline(self._latest_instance, None)
            self._end_unheard()
            self._wait(deadline)

    def _wants(self, dag_id: str) -> bool:
        return not killed() and self._settings.dag_filter_str.allows(dag_id)

    def _destinations(self) -> list[Destination]:
        """The destinations, made on first use.

        Not a property, because pluggy reads properties when it registers a listener.
        """
        if self._used:
            return self._used
        settings = self._settings
        for module in versions.listener_modules():
            if other := _OTHERS.get(module.partition(".")[0]):
                log.warning(
                    "DataHub: %s is installed beside urnproof-emitters. Both listeners send the same jobs, "
                    "and each overwrites the other's lineage. Uninstall one of them.",
                    other,
                )
        if not (settings.cluster_env or settings.dataset_env):
            log.warning(
                "DataHub: the cluster '%s' is not one of DataHub's envs, so datasets are put in %s. "
                "[datahub] dataset_env names another.",
                settings.cluster,
                settings.env,
            )
        # `dag.test()` on Airflow 2 tells no listener that it is stopping.
        atexit.register(self.before_stopping)
        self._used = destinations(settings)
        return self._used

    def _attend(self, instance: Any) -> None:
        self._latest_instance = instance
        if versions.is_supervised(instance):
            for destination in self._destinations():
                destination.ask_supervisor()

    def _put(self, parcel: Parcel, deadline: float = math.inf) -> None:
        for destination in self._destinations() if parcel.proposals or parcel.sequel else ():
            destination.outbox.put(parcel)
            self._owes_wait = True
        if not self._settings.threaded:
            self._wait(deadline)

    def _wait(self, deadline: float) -> None:
        until = min(deadline, time.monotonic() + self._settings.patience)
        owes_wait, self._owes_wait = self._owes_wait, False
        outbox.wait_for_all([destination.outbox for destination in self._used if owes_wait], until)

    def _stored_lineage(self, attempt: _Attempt) -> Place | None:
        return (attempt.run.job, edges.JOB_ASPECT) if self._settings.enable_datajob_lineage else None

    def _announce(self, dag: Any) -> None:
        flow = describe.Flow(self._settings, dag)
        sent = [flow.info(), *flow.details()]
        for task in dag.tasks:
            job = urns.job(flow.urn, task.task_id)
            if not versions.is_never_run(task):
                sent.append(proposals.present(job))
                continue
            sent += flow.job(task)
            if self._settings.enable_datajob_lineage:
                sent += edges.of_job(job, (), (), flow.upstream_jobs(task), complete=True)
        parcel = Parcel(sent, (flow.urn, "dataFlowInfo"), partial(flow.retractions, list(dag.task_ids)))
        remove = partial(self._removal.after_start, dag.dag_id, frozenset(dag.task_ids))
        self._put(parcel._replace(removals=remove) if self._settings.soft_delete_removed else parcel)

    def _end_unheard(self) -> None:
        """End the tries that no hook has told us about.

        Before Airflow 3.1 there is no hook for a task that skips itself, or whose state is set while it runs.
        """
        for key, attempt in list(self._attempts.items()):
            state = versions.state(attempt.instance)
            if attempt.process == os.getpid() and state in _OUTCOMES:
                self._end(attempt.instance, _OUTCOMES[state], is_heard=False)
            elif state != "running":
                self._attempts.pop(key, None)

    def _end(self, instance: Any, outcome: str, *, is_heard: bool = True) -> None:
        with _logged("the end of the task"):
            attempt = self._attempts.pop(_key(instance), None)
            if not self._wants(instance.dag_id):
                return
            deadline = limits.deadline(instance, outcome if is_heard else None)
            self._attend(instance)
            if attempt is None:
                self._end_from_outside(instance, outcome, deadline)
                return
            # The opening is repeated in case it was lost. The outbox knows if it was not.
            ending = [attempt.run.end(_now(), outcome)] if self._settings.capture_executions else []
            parcel = Parcel([*attempt.opening, *ending])
            with _logged("the lineage of the task"):
                if place := self._stored_lineage(attempt):
                    cutoff = deadline - (1 - _SHARE_FOR_LINEAGE) * (deadline - time.monotonic())
                    if lineage.is_slow(self._settings, instance.task) and self._settings.threaded:
                        self._put(parcel._replace(reads=place))
                        parcel = Parcel([])
                    connect = self._destinations()[0].connect
                    collector = lineage.Collector(self._settings, instance, attempt.context, cutoff, connect)
                    found = collector.collect(outcome)
                    complete = _is_complete(attempt, found, outcome)
                    sent = [*parcel.proposals, *self._tables(attempt, found, outcome, complete=complete)]
                    columns = partial(_columns, attempt.run.job, found, complete=complete)
                    parcel = (
                        Parcel(sent, place, sequel=columns) if found.columns or complete else Parcel(sent)
                    )
            self._put(parcel, deadline)
            self._wait(deadline)

    def _end_from_outside(self, instance: Any, outcome: str, deadline: float) -> None:
        """End a try that did not start in this process, without waiting for the GMS.

        Either the task failed before it ran, or this process is the scheduler or the API server.
        """
        if self._settings.capture_executions:
            run, now = describe.Run(self._settings, instance), _now()
            self._put(
                Parcel([run.properties(now).if_absent(), *run.links(), run.end(now, outcome)]), deadline
            )

    def _tables(
        self, attempt: _Attempt, found: lineage.Lineage, outcome: str, *, complete: bool
    ) -> Iterator[Proposal]:
        settings, run = self._settings, attempt.run
        after = attempt.flow.upstream_jobs(attempt.instance.task) | found.jobs
        if found.facets:
            yield attempt.flow.job_info(attempt.instance.task, found.facets)
        if settings.materialize_iolets:
            yield from map(proposals.dataset_key, sorted(found.inputs | found.outputs))
        yield from edges.of_job(run.job, found.inputs, found.outputs, after, complete=complete)
        if settings.capture_executions and outcome != "SKIPPED":
            yield from edges.of_run(run.urn, found.inputs, found.outputs, complete=complete)
        if settings.capture_executions and settings.materialize_iolets and outcome == "SUCCESS":
            now, actor = _now(), describe.ACTOR
            for urn in sorted(found.outputs):
                yield proposals.upsert(
                    urn,
                    "operation",
                    timestampMillis=now,
                    lastUpdatedTimestamp=now,
                    operationType="CREATE",
                    actor=actor,
                )
