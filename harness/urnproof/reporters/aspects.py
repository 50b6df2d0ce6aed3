"""Describes a run as DataHub aspects: the three that `datahub ingest` sends, and the run summary, which it
does not.
"""

import contextlib
import json
import os
import platform
import re
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from datahub.emitter import mce_builder
from datahub.emitter.mcp import MetadataChangeProposalWrapper as Proposal
from datahub.metadata import schema_classes as models

from urnproof.reporters.provider import Context, Status

# More would make a proposal that a GMS refuses.
MAX_REPORT = 800_000

_EXECUTOR = "__datahub_cli_"
_JOB_STATUS = {
    Status.SUCCESS: "COMPLETED",
    Status.FAILURE: "FAILED",
    Status.CANCELLED: "STOPPED",
    Status.UNKNOWN: "UNKNOWN",
}


def _key(ctx: Context) -> dict[str, str]:
    key = {
        "type": ctx.source_type,
        "pipeline_name": ctx.pipeline_name,
        "platform_instance": ctx.platform_instance,
    }
    return {name: value for name, value in key.items() if value}


def source_urn(ctx: Context) -> str:
    return f"urn:li:dataHubIngestionSource:cli-{mce_builder.datahub_guid(_key(ctx))}"


def request_urn(ctx: Context) -> str:
    """The URN of the run's execution request.

    Under DataHub's own executor, that is a request which it has made.
    """
    prefix = "urn:li:dataHubExecutionRequest:"
    return ctx.run_id if ctx.run_id.startswith(prefix) else prefix + ctx.run_id


def opening(ctx: Context, recipe: str, millis: int) -> list[Proposal]:
    if request_urn(ctx) == ctx.run_id:
        return []
    instance = f" ({ctx.platform_instance})" if ctx.platform_instance else ""
    pipeline = f" [{ctx.pipeline_name}]" if ctx.pipeline_name else ""
    source = models.DataHubIngestionSourceInfoClass(
        name=f"[CLI] {ctx.source_type}{instance}{pipeline}",
        type=ctx.source_type,
        platform=mce_builder.make_data_platform_urn("unknown"),
        config=models.DataHubIngestionSourceConfigClass(
            recipe=recipe, version=ctx.version, executorId=_EXECUTOR
        ),
    )
    request = models.ExecutionRequestInputClass(
        task="CLI Ingestion",
        args={"recipe": recipe, "version": ctx.version},
        executorId=_EXECUTOR,
        requestedAt=millis,
        source=models.ExecutionRequestSourceClass(
            type="CLI_INGESTION_SOURCE", ingestionSource=source_urn(ctx)
        ),
    )
    return [
        Proposal(entityUrn=source_urn(ctx), aspect=source),
        Proposal(entityUrn=request_urn(ctx), aspect=request),
    ]


def _structured(report: Mapping[str, Any]) -> str:
    """The report as JSON. If it is too long its largest parts are dropped, since cutting the text would break
    the JSON.
    """
    parts = dict(report)
    for name in sorted(parts, key=lambda name: -len(json.dumps(parts[name]))):
        if len(json.dumps(parts)) <= MAX_REPORT:
            break
        parts[name] = f"left out, as the report is longer than {MAX_REPORT:,} characters"
    return json.dumps(parts)


def result(ctx: Context, status: Status, report: Mapping[str, Any], started: int, ended: int) -> Proposal:
    text = (
        f"~~~~ Ingestion Report ~~~~\n{json.dumps(report, indent=2)}\n\n~~~~ Ingestion Logs ~~~~\n{ctx.log}"
    )
    structured = models.StructuredExecutionReportClass("CLI_INGEST", _structured(report), "application/json")
    aspect = models.ExecutionRequestResultClass(
        status=status.value,
        startTimeMs=started,
        durationMs=ended - started,
        report=text[-MAX_REPORT:],
        structuredReport=structured,
    )
    return Proposal(entityUrn=request_urn(ctx), aspect=aspect)


def _host() -> dict[str, Any]:
    """Figures about this machine. Those that the system does not provide are left out."""
    found: dict[str, Any] = {"systemHostName": socket.gethostname(), "operatingSystemName": platform.system()}
    found["numProcessors"] = os.cpu_count()
    with contextlib.suppress(AttributeError, ValueError, OSError):
        found["totalMemory"] = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        if available := re.search(r"MemAvailable: *(\d+) kB", Path("/proc/meminfo").read_text()):
            found["availableMemory"] = int(available[1]) * 1024
    return found


def summary(
    ctx: Context, status: Status, report: Mapping[str, Any], recipe: str, millis: int
) -> list[Proposal]:
    """The writes for the run summary.

    It goes on a job of the flow in which DataHub keeps the pipeline's checkpoints.
    """
    name, job_name = ctx.pipeline_name or ctx.source_type, f"{ctx.source_type}_run_summary"
    flow = mce_builder.make_data_flow_urn("datahub", name, "prod")
    job = mce_builder.make_data_job_urn_with_flow(flow, job_name)
    fields: dict[str, Any] = {**ctx.counts, **_host()}
    event = models.DatahubIngestionRunSummaryClass(
        timestampMillis=millis,
        # Shards of one pipeline may end in the same millisecond.
        messageId=ctx.run_id,
        pipelineName=name,
        platformInstanceId=ctx.platform_instance or ctx.source_type,
        runId=ctx.run_id,
        runStatus=_JOB_STATUS[status],
        config=recipe or None,
        custom_summary=_structured(report),
        softwareVersion=ctx.version,
        **fields,
    )
    return [
        Proposal(entityUrn=flow, aspect=models.DataFlowInfoClass(name=name)),
        Proposal(entityUrn=job, aspect=models.DataJobInfoClass(name=job_name, type="COMMAND")),
        Proposal(entityUrn=job, aspect=event),
    ]
