"""`datahub ingest`, whose emitters are reporters that describe a run of a recipe."""

import os
import platform
from collections.abc import Iterator
from typing import Any

import msgspec
import psutil

from urnproof.checks.invariants import Violation
from urnproof.metadata import urns
from urnproof.metadata.snapshot import Snapshot
from urnproof.producers.interface import Api, Producer, Sent

_RESULT, _SUMMARY = "dataHubExecutionRequestResult", "datahubIngestionRunSummary"
_STATUSES = {
    "success": ("SUCCESS", "COMPLETED"),
    "failed": ("FAILURE", "FAILED"),
    "canceled": ("CANCELLED", "STOPPED"),
}


class IngestionApi(Api, frozen=True, kw_only=True):
    # The type of reporter to list in a recipe, in the place of DataHub's own.
    provider: str | None = None


class Ingestion(Producer):
    name = "datahub"
    title = "datahub ingest"
    api = IngestionApi

    def violations(self, sent: Sent, api: Api) -> Iterator[Violation]:
        """Goldens mask a run's log and the figures of its host, so those are checked here."""
        return _violations(sent, summarises=isinstance(api, IngestionApi) and bool(api.provider))


PRODUCER = Ingestion()


def _violations(sent: Sent, *, summarises: bool) -> Iterator[Violation]:
    aspects = list(sent.aspects)
    order, last = [name for name, _ in aspects], {name: msgspec.json.decode(text) for name, text in aspects}
    status, job_status = _STATUSES[sent.endings[-1]]
    if "dataHubIngestionSourceInfo" in last and _RESULT not in last:
        yield Violation("report", "the run has no result")
    if _RESULT in last:
        if "dataHubExecutionRequestInput" not in order[: order.index(_RESULT)]:
            yield Violation("report", "the result comes before its request")
        yield from _unlike(_RESULT, _result(last[_RESULT]), {"status": status, "log": True, "report": True})
    if summarises and order:
        summary = last.get(_SUMMARY, {})
        has_memory = 0 < summary.get("availableMemory", 0) <= psutil.virtual_memory().total
        expected = {
            "runStatus": job_status,
            "availableMemory": True,
            **_host(),
            **_written(sent.snapshot),
        }
        yield from _unlike(_SUMMARY, summary | {"availableMemory": has_memory}, expected)


def _unlike(aspect: str, found: dict[str, Any], expected: dict[str, Any]) -> Iterator[Violation]:
    for name, value in expected.items():
        if found.get(name) != value:
            yield Violation("report", f"{aspect}: {name} is {found.get(name)}, not {value}")


def _result(result: dict[str, Any]) -> dict[str, Any]:
    log = result.get("report", "").partition("~~~~ Ingestion Logs ~~~~")[2]
    try:
        report = msgspec.json.decode(result.get("structuredReport", {}).get("serializedValue", ""), type=dict)
    except msgspec.DecodeError:
        report = {}
    return {
        "status": result["status"],
        "log": "Sink configured successfully" in log,
        "report": "sink" in report,
    }


def _host() -> dict[str, Any]:
    return {
        "operatingSystemName": platform.system(),
        "numProcessors": os.cpu_count(),
        "totalMemory": psutil.virtual_memory().total,
    }


def _written(snapshot: Snapshot) -> dict[str, int]:
    """The counts that the run summary should have. The cases' sources write each aspect of a dataset once."""
    datasets = [aspects for urn, aspects in snapshot.entities.items() if urns.entity_type(urn) == "dataset"]
    return {"numEntities": len(datasets), "numAspects": sum(map(len, datasets))}
