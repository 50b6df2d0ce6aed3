"""The provider `urnproof` for DataHub's own recipes: the run summary, with counts of what the sink wrote."""

import importlib.metadata
import json
import logging
import os
import re
import threading
from collections.abc import Mapping
from typing import Any

from datahub.ingestion.api.pipeline_run_listener import PipelineRunListener
from datahub.ingestion.api.sink import WriteCallback
from datahub.utilities.logging_manager import get_log_buffer

from urnproof.reporters.datahub import KEYS, DatahubProvider
from urnproof.reporters.masking import Masker
from urnproof.reporters.provider import Context, Status, check_keys

log = logging.getLogger(__name__)

# What DataHub's own reporter writes through the same sink is no part of the source's work.
_REPORTS = ("urn:li:dataHubIngestionSource:", "urn:li:dataHubExecutionRequest:")
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)")
_SAMPLED = re.compile(r"sampled of (\d+) total")


class _Tally:
    """Counts what the sink has written. The sink calls it from threads of its own."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.entities: set[int] = set()
        self.events = self.aspects = 0


class _Counting(WriteCallback):
    def __init__(self, tally: _Tally, inner: Any) -> None:
        self._tally, self._inner = tally, inner

    def on_success(self, record_envelope: Any, success_metadata: Any) -> None:
        snapshot = getattr(record_envelope.record, "proposedSnapshot", None)
        urn = snapshot.urn if snapshot else getattr(record_envelope.record, "entityUrn", None) or ""
        if not urn.startswith(_REPORTS):
            with self._tally.lock:
                self._tally.events += 1
                self._tally.aspects += len(snapshot.aspects) if snapshot else 1
                self._tally.entities.update([hash(urn)] if urn else [])
        if self._inner:
            self._inner.on_success(record_envelope, success_metadata)

    def on_failure(self, record_envelope: Any, failure_exception: Exception, failure_metadata: Any) -> None:
        if self._inner:
            self._inner.on_failure(record_envelope, failure_exception, failure_metadata)


def _total(entries: list[Any]) -> int:
    """The true length of a list in a report.

    A report keeps only a sample of a long list, and ends it with the total.
    """
    sampled = entries and isinstance(entries[-1], str) and _SAMPLED.search(entries[-1])
    return int(sampled[1]) if sampled else len(entries)


class RunSummaryProvider(PipelineRunListener):
    """Sends the run summary once the sink has closed, with the counts that the sink confirmed.

    DataHub's `on_completion` will not do: it is called while the sink may still be writing, and not at all if
    the source cannot be created.
    """

    def __init__(self, config: Mapping[str, Any], ctx: Any, sink: Any) -> None:
        check_keys(config, KEYS | {"report_execution": bool})
        pipeline, raw = ctx.pipeline_config, ctx.pipeline_config.get_raw_dict()
        names = _VARIABLE.findall(json.dumps(raw, default=str))
        resolved = [
            pipeline.source.config,
            pipeline.sink and pipeline.sink.config,
            pipeline.datahub_api and vars(pipeline.datahub_api),
        ]
        self._masker = Masker(
            [raw, config, *resolved], (os.environ[name] for name in names if name in os.environ)
        )
        self._context = Context(
            run_id=ctx.run_id,
            source_type=pipeline.source.type,
            version=importlib.metadata.version("acryl-datahub"),
            recipe=self._masker.value(raw),
            pipeline_name=pipeline.pipeline_name,
            platform_instance=(pipeline.source.config or {}).get("platform_instance"),
        )
        # Unlike a nightly run, a recipe has already waited for this server.
        own = {"wait_sec": 30} | {key: value for key, value in config.items() if key in KEYS}
        self._provider = DatahubProvider(
            own, self._context, ctx.graph, execution=bool(config.get("report_execution"))
        )
        self._sink, self._tally = sink, _Tally()
        self._ending: tuple[Status, dict[str, Any]] | None = (Status.FAILURE, {})
        self._write, self._close = sink.write_record_async, sink.close
        sink.write_record_async, sink.close = self._write_counted, self._close_and_report

    @classmethod
    def create(cls, config_dict: dict[str, Any], ctx: Any, sink: Any) -> "RunSummaryProvider":
        return cls(config_dict or {}, ctx, sink)

    def on_start(self, ctx: Any) -> None:
        self._ending = (Status.UNKNOWN, {})
        self._provider.on_start(self._context)

    def on_completion(self, status: str, report: dict[str, Any], ctx: Any) -> None:
        self._ending = (Status(status) if status in Status.__members__ else Status.UNKNOWN, report)

    def _write_counted(self, record_envelope: Any, write_callback: Any) -> None:
        self._write(record_envelope, _Counting(self._tally, write_callback))

    def _close_and_report(self) -> None:
        try:
            self._close()
        finally:
            ending, self._ending = self._ending, None
            try:
                if ending:
                    self._report(*ending)
            except Exception as error:  # noqa: BLE001
                log.warning("The run summary is not reported: %s", self._masker.text(str(error)))

    def _report(self, status: Status, report: dict[str, Any]) -> None:
        tally, written = self._tally, self._sink.get_report()
        source = report.get("source", {}).get("report", {})
        errors = _total(source.get("failures", [])) + len(written.failures)
        self._context.counts = {
            "numWorkUnitsCreated": source.get("events_produced", 0),
            **dict.fromkeys(["numWorkUnitsCommitted", "numEvents"], tally.events),
            "numEntities": len(tally.entities),
            "numAspects": tally.aspects,
            "numWarnings": _total(source.get("warnings", [])) + len(written.warnings),
            "numErrors": max(errors, int(status is Status.FAILURE)),
        }
        self._context.log = self._masker.text(get_log_buffer().format_lines())
        final = report | {"sink": {**report.get("sink", {}), "report": written.as_obj()}}
        failed = status is Status.SUCCESS and errors
        self._provider.on_completion(
            Status.FAILURE if failed else status, self._masker.value(final), self._context
        )
