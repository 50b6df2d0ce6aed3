"""The sensor. Each tick delivers the runs that have ended since the last, until its time is used up."""

import hashlib
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import Any

from dagster import (
    CodeLocationSelector,
    DefaultSensorStatus,
    JobSelector,
    RepositorySelector,
    SensorDefinition,
    SensorEvaluationContext,
    SkipReason,
    sensor,
)

from urnproof_emitters import masking, urns
from urnproof_emitters.dagster import assets, history, internals, upstreams
from urnproof_emitters.dagster.config import DatahubDagsterSourceConfig
from urnproof_emitters.dagster.cursor import Cursor
from urnproof_emitters.dagster.describe import Description
from urnproof_emitters.dagster.extractor_api import DagsterGenerator, DataHubGraph
from urnproof_emitters.dagster.lineage import Lineage
from urnproof_emitters.delivery import BATCH, Delivery, compacted
from urnproof_emitters.edges import READING_NEEDS
from urnproof_emitters.proposals import Proposal
from urnproof_emitters.transport import Refused, Unavailable

# The daemon gives up on a tick after 60 s, and then forgets its cursor. No new batch is begun after the first
# of these, and none is waited for after the second.
WORKING_SECONDS, WAITING_SECONDS = 25, 45
# A run that cannot be read is tried on so many ticks, in case the cause passes.
MAX_TRIES = 5
_VERSION_CHECK_SECONDS = 3600
# It does no harm to write these early or twice. A flow, an op and an asset have the first, a run the second.
_WITNESS_ASPECTS = ("status", "dataProcessInstanceRelationships")


def make_datahub_sensor(
    config: DatahubDagsterSourceConfig,
    name: str | None = None,
    minimum_interval_seconds: int | None = None,
    description: str | None = None,
    *,
    default_status: DefaultSensorStatus = DefaultSensorStatus.STOPPED,
    monitored_jobs: Sequence[Any] | None = None,
    job_selection: Sequence[Any] | None = None,
    monitor_all_code_locations: bool = False,
    **options: Any,
) -> SensorDefinition:
    """A sensor that sends finished runs to DataHub. `options` are passed to Dagster's `@sensor`."""
    if not isinstance(config, DatahubDagsterSourceConfig):
        raise TypeError("config must be the DatahubDagsterSourceConfig of urnproof_emitters.dagster")
    monitored = [*(monitored_jobs or ()), *(job_selection or ())]
    if monitored and monitor_all_code_locations:
        raise ValueError("give either monitored_jobs or monitor_all_code_locations")

    if config.emit_mode.endswith("_WAIT"):
        logging.getLogger(__name__).warning(
            "DataHub: the `_WAIT` of emit_mode has no effect here, as no tick waits for DataHub's index"
        )
    version_check_due = 0.0

    @sensor(
        name=name or "datahub_sensor",
        minimum_interval_seconds=minimum_interval_seconds,
        description=description or "Sends finished runs and their lineage to DataHub.",
        default_status=default_status,
        **options,
    )
    def tick(context: SensorEvaluationContext) -> SkipReason:
        nonlocal version_check_due
        deadline = time.monotonic() + WAITING_SECONDS
        if cursor := Cursor.load(context.cursor or ""):
            with closing(config.connect(deadline)) as delivery:
                wanted = None if monitor_all_code_locations else monitored
                said = _Tick(config, context, delivery, cursor, wanted).run()
        else:
            context.update_cursor(Cursor.from_now(context.instance).dump())
            said = "Runs that end from now on are sent to DataHub."
        if version_check_due <= time.monotonic():
            version_check_due = time.monotonic() + _VERSION_CHECK_SECONDS
            # A tick that has something to send reports what is wrong with the GMS or its address.
            with suppress(Unavailable, Refused, ValueError), closing(config.connect(deadline)) as delivery:
                if warning := delivery.age_warning():
                    context.log.warning("DataHub: %s", warning)
        return SkipReason(said)

    return tick


class _Tick:
    """One tick.

    `monitored` is None for all runs of the instance, and empty for those of this code location.
    """

    def __init__(
        self,
        config: DatahubDagsterSourceConfig,
        context: Any,
        delivery: Delivery,
        cursor: Cursor,
        monitored: list[Any] | None,
    ) -> None:
        self._config, self._context, self._delivery, self._cursor = config, context, delivery, cursor
        self._monitored, self._instance, self._log = monitored, context.instance, context.log
        self._assets = assets.Assets(config, context.repository_def)
        self._stop = time.monotonic() + WORKING_SECONDS
        self._sent = self._accepted = 0

    def run(self) -> str:
        try:
            self._deliver_all()
        except Exception as error:
            # A tick that raises shows as failed, but the daemon keeps the cursor that it had before.
            if not self._accepted:
                raise
            self._log.error("The other runs wait for the next tick: %s", error)
        self._context.update_cursor(self._cursor.dump())
        return f"Runs sent to DataHub: {self._sent}."

    def _deliver_all(self) -> None:
        seen: set[int] = set()
        while records := [
            record for record in self._cursor.pending(self._instance) if record.storage_id not in seen
        ]:
            for record in records:
                if seen and time.monotonic() > self._stop:
                    return
                seen.add(record.storage_id)
                if (sent := self._read(record)) is not None and not self._send(record, sent):
                    return

    def _read(self, record: Any) -> list[Proposal] | None:
        """The writes for one run. None if it could not be read and will be tried again."""
        ending = record.event_log_entry
        try:
            run = self._instance.get_run_by_id(ending.run_id)
            return compacted(self._proposals(run, ending)) if run and self._is_monitored(run) else []
        except Unavailable:
            raise
        except Exception:  # noqa: BLE001
            tries = self._cursor.failures.get(str(record.storage_id), 0) + 1
            self._cursor.failures[str(record.storage_id)] = tries
            fate = "is given up" if tries >= MAX_TRIES else "is tried again"
            self._log.exception("The run %s cannot be read, and %s", ending.run_id, fate)
            return [] if tries >= MAX_TRIES else None

    def _proposals(self, run: Any, ending: Any) -> list[Proposal]:
        config = self._config
        graph = DataHubGraph(self._delivery, config.datahub_client_config)
        self._log.info("Emitting metadata... %s", run.run_id)
        job = internals.job(self._instance, run)
        happened = history.read(self._instance, ending, paths=config.capture_input_output)
        lineage, ops = Lineage(config, self._assets, happened, self._delivery), job.ops if job else {}
        if extract := config.asset_lineage_extractor:
            with (
                lineage.guarded("the extractor"),
                internals.status_context(self._context, run, ending.dagster_event) as context,
            ):
                generator = DagsterGenerator(config, self._assets, self._log)
                lineage.add_extracted(extract(context, generator, graph) or {}, ops)
        lineage.collect(ops)
        if lineage.gaps:
            gaps = masking.text("; ".join(lineage.gaps[:20]))
            self._log.warning("The lineage of %s is only added to what is stored: %s", run.run_id, gaps)
        # What the extractor says of an asset comes after ours, and so wins.
        lineage.proposals = [*self._asset_edges(lineage.made), *lineage.proposals, *graph.emitted]
        return list(Description(config, self._assets, run, happened).proposals(job, lineage))

    def _asset_edges(self, made: dict[str, upstreams.Made]) -> Iterator[Proposal]:
        needed = [urn for urn, asset in made.items() if asset.complete or asset.columns]
        stored = self._delivery.read(needed, upstreams.STORED_ASPECTS)
        if stored is None:
            self._log.warning(
                "An asset's column lineage is not sent, as it cannot be read. %s", READING_NEEDS
            )
        for urn, asset in made.items():
            yield from asset.proposals(urn, None if stored is None else stored.get(urn, {}))

    def _send(self, record: Any, sent: list[Proposal]) -> bool:
        """Send a run's writes, and say whether all were sent. A large run may take several ticks."""
        digest = hashlib.sha256(
            "\n".join(proposal.urn + proposal.aspect for proposal in sent).encode()
        ).hexdigest()[:16]
        partly = self._cursor.partly
        first = partly[1] if partly and (partly[0], partly[2]) == (record.storage_id, digest) else 0
        witnesses = {urns.kind(found.urn): found for found in sent if found.aspect in _WITNESS_ASPECTS}
        for start in range(first, len(sent), BATCH):
            if self._accepted and time.monotonic() > self._stop:
                return False
            batch = sent[start : start + BATCH]
            for refusal in self._delivery.send(batch, list(witnesses.values())):
                self._log.error("DataHub cannot store %s", refusal)
            for proposal in batch if self._config.debug_mode else ():
                self._log.info("Emitted MCP: %s %s %s", proposal.urn, proposal.aspect, proposal.body)
            self._accepted += 1
            self._cursor.partly = [record.storage_id, start + len(batch), digest]
        self._cursor.finish(record)
        self._sent += bool(sent)
        return True

    def _is_monitored(self, run: Any) -> bool:
        if self._monitored is None:
            return True
        origin, context = internals.origin(run), self._context
        if origin.repository is None:
            # From the command line. One from `execute_in_process` has no module, and would get other URNs.
            here = (
                origin.has_code
                and context.repository_def is not None
                and context.repository_def.has_job(run.job_name)
            )
        else:
            here = origin.repository == context.repository_name
            here = here and internals.location_name(context) in (None, origin.location)

        def selects(selector: Any) -> bool:
            if not isinstance(selector, CodeLocationSelector | RepositorySelector | JobSelector):
                return bool(here and selector.name == run.job_name)
            place = (
                getattr(selector, "repository_name", origin.repository),
                getattr(selector, "job_name", run.job_name),
            )
            return (selector.location_name, *place) == (origin.location, origin.repository, run.job_name)

        return any(map(selects, self._monitored)) if self._monitored else bool(here)
