"""The hooks. None of them raises, and only the end of a task waits for the GMS."""

import atexit
import contextlib
import logging
import os
import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from airflow.listeners import hookimpl

from urnproof_emitters import proposals, urns
from urnproof_emitters.airflow import describe, lineage, versions
from urnproof_emitters.airflow.destination import Destination, destinations
from urnproof_emitters.airflow.settings import Settings, killed
from urnproof_emitters.outbox import Parcel
from urnproof_emitters.proposals import Proposal

log = logging.getLogger(__name__)

_OTHERS = {
    "datahub_airflow_plugin": "acryl-datahub-airflow-plugin",
    "datahub_airflow_plugin_lite": "datahub-airflow-plugin-lite",
}
_OUTCOMES = {"success": "SUCCESS", "failed": "FAILURE", "up_for_retry": "FAILURE", "skipped": "SKIPPED"}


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


class Listener:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._attempts: dict[tuple[object, ...], _Attempt] = {}
        self._used: list[Destination] = []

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
                self._ask_supervisor(task_instance)
                attempt = self._attempts[_key(task_instance)] = _Attempt(self._settings, task_instance)
                self._put(attempt.opening)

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
            self._end_unheard()
            self._wait()

    def _wants(self, dag_id: str) -> bool:
        return not killed() and self._settings.dag_filter_str.allows(dag_id)

    def _destinations(self) -> list[Destination]:
        """Made on first use. It is no property, because pluggy reads those when it registers a listener."""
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
                "DataHub: the cluster '%s' is no env of DataHub's, so datasets are put in %s. "
                "[datahub] dataset_env names another.",
                settings.cluster,
                settings.env,
            )
        # `dag.test()` on Airflow 2 tells no listener that it is stopping.
        atexit.register(self.before_stopping)
        self._used = destinations(settings)
        return self._used

    def _ask_supervisor(self, instance: Any) -> None:
        if versions.is_supervised(instance):
            for each in self._destinations():
                each.ask_supervisor()

    def _put(self, sent: Iterable[Proposal], prelude: Any = None) -> None:
        parcel = Parcel(list(sent), prelude)
        for each in self._destinations() if parcel.proposals else ():
            each.outbox.put(parcel)

    def _wait(self) -> None:
        for each in self._used:
            each.outbox.wait()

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
                sent += proposals.job_lineage(job, (), (), flow.upstream_jobs(task), complete=True)
        self._put(sent, partial(flow.retractions, list(dag.task_ids)))

    def _end_unheard(self) -> None:
        """Until Airflow 3.1 no hook is called for a task that skips itself, or is marked while it runs."""
        for key, attempt in list(self._attempts.items()):
            state = getattr(attempt.instance, "state", None)
            state = getattr(state, "value", state)
            if attempt.process == os.getpid() and state in _OUTCOMES:
                self._end(attempt.instance, _OUTCOMES[state])
            elif state != "running":
                self._attempts.pop(key, None)

    def _end(self, instance: Any, outcome: str) -> None:
        with _logged("the end of the task"):
            attempt = self._attempts.pop(_key(instance), None)
            if not self._wants(instance.dag_id):
                return
            self._ask_supervisor(instance)
            if attempt is None:
                self._end_from_outside(instance, outcome)
                return
            # The opening is repeated in case it was lost. The outbox knows if it was not.
            sent = list(attempt.opening)
            if self._settings.capture_executions:
                sent.append(attempt.run.end(_now(), outcome))
            with _logged("the lineage of the task"):
                if self._settings.enable_datajob_lineage:
                    collector = lineage.Collector(self._settings, instance, attempt.context)
                    if collector.is_slow:
                        self._put(sent)
                        sent = []
                    sent += self._lineage(attempt, collector.collect(outcome), outcome)
            self._put(sent)
            self._wait()

    def _end_from_outside(self, instance: Any, outcome: str) -> None:
        """The task failed before it ran, or this is the scheduler or the API server. So nothing waits."""
        if self._settings.capture_executions:
            run, now = describe.Run(self._settings, instance), _now()
            self._put([run.properties(now).if_absent(), *run.links(), run.end(now, outcome)])

    def _lineage(self, attempt: _Attempt, found: lineage.Lineage, outcome: str) -> Iterator[Proposal]:
        settings, instance, run = self._settings, attempt.instance, attempt.run
        if found.gaps:
            gaps = versions.masked("; ".join(found.gaps))
            log.warning(
                "DataHub: the lineage may be incomplete, so it is only added to what is stored: %s", gaps
            )
        # The copies of a mapped task share one job, so each may hold only a part of its lineage.
        partial_copy = versions.map_index(instance) >= 0 and (
            found.varies or lineage.declared(instance.task) != attempt.iolets
        )
        complete = outcome == "SUCCESS" and not (found.gaps or partial_copy)
        after = attempt.flow.upstream_jobs(instance.task) | found.jobs
        if settings.materialize_iolets:
            yield from map(proposals.dataset_key, sorted(found.inputs | found.outputs))
        yield from proposals.job_lineage(
            run.job, found.inputs, found.outputs, after, found.columns, complete=complete
        )
        if settings.capture_executions and outcome != "SKIPPED":
            for each in proposals.run_lineage(run.urn, found.inputs, found.outputs):
                yield each if complete else each.if_absent()
            if partial_copy:
                yield from proposals.more_run_lineage(run.urn, found.inputs, found.outputs)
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
