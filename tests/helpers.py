"""Builders of small MCP files, and a way to run the real command."""

import json
import subprocess
import sys
import time
from pathlib import Path

import msgspec
import pytest

from urnproof.diff.graph import Level
from urnproof.diff.snapshots import diff
from urnproof.environments.virtualenv import DRIVERS
from urnproof.gms import wire
from urnproof.gms.store import Store

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
SHARED = ROOT.parent / "shared" / "data"
needs_shared = pytest.mark.skipif(
    not SHARED.exists(), reason="DataHub's own files are not beside the checkout"
)

FLOW = "urn:li:dataFlow:(airflow,etl,prod)"
RUN = "urn:li:dataProcessInstance:abc"
STAMP = {"time": 1_700_000_000_000, "actor": "urn:li:corpuser:etl"}


def dataset(name, platform="snowflake", env="PROD"):
    return f"urn:li:dataset:(urn:li:dataPlatform:{platform},{name},{env})"


def job(name, flow=FLOW):
    return f"urn:li:dataJob:({flow},{name})"


def column(table, name):
    return f"urn:li:schemaField:({table},{name})"


def mcp(urn, aspect, value, change="UPSERT", **more):
    kind = urn.split(":")[2]
    return {
        "entityType": kind,
        "entityUrn": urn,
        "changeType": change,
        "aspectName": aspect,
        "aspect": {"json": value},
    } | more


def on_wire(record):
    content_type = wire.JSON_PATCH if record["changeType"] == "PATCH" else wire.JSON
    return record | {"aspect": {"value": json.dumps(record["aspect"]["json"]), "contentType": content_type}}


def status(urn, removed=False, **more):
    return mcp(urn, "status", {"removed": removed}, **more)


def lineage(urn, inputs=(), outputs=(), **more):
    return mcp(
        urn, "dataJobInputOutput", {"inputDatasets": list(inputs), "outputDatasets": list(outputs), **more}
    )


def column_edge(upstream, downstream):
    return {
        "upstreamType": "FIELD_SET",
        "upstreams": [upstream],
        "downstreamType": "FIELD",
        "downstreams": [downstream],
    }


def tags(urn, *names):
    return mcp(urn, "globalTags", {"tags": [{"tag": f"urn:li:tag:{name}"} for name in names]})


def event(at, result=None, urn=RUN):
    ending = {"result": {"type": result, "nativeResultType": "airflow"}} if result else {}
    return mcp(
        urn,
        "dataProcessInstanceRunEvent",
        {"timestampMillis": at, "status": "COMPLETE" if result else "STARTED", **ending},
    )


def schema(urn, *names):
    kind = {"type": {"com.linkedin.schema.StringType": {}}}
    return mcp(
        urn,
        "schemaMetadata",
        {
            "schemaName": "s",
            "platform": "urn:li:dataPlatform:snowflake",
            "version": 0,
            "hash": "",
            "platformSchema": {"com.linkedin.schema.MySqlDDL": {"tableSchema": ""}},
            "fields": [{"fieldPath": name, "type": kind, "nativeDataType": "TEXT"} for name in names],
        },
    )


def patch(urn, aspect, *operations):
    steps = [dict(zip(("op", "path", "value"), operation, strict=False)) for operation in operations]
    return mcp(urn, aspect, steps, "PATCH")


def writes(*records):
    proposals = (msgspec.json.decode(json.dumps(record), type=wire.Proposal) for record in records)
    return [wire.proposal_write(proposal, restli=False) for proposal in proposals]


def stored(*records):
    store = Store()
    store.apply(writes(*records))
    return store.snapshot()


def compare(golden, actual, level="aspects", divergences=()):
    return diff(stored(*golden), stored(*actual), Level(level), divergences)


def summaries(golden, actual, level="aspects", divergences=()):
    return [
        f"{finding.kind}: {finding.summary}"
        for finding in compare(golden, actual, level, divergences).findings
    ]


def write(path, records):
    path.write_text(json.dumps(records, indent=2))
    return path


# DataHub's command, without its look at the internet for a newer release.
_DATAHUB_OFFLINE = f"""
import sys
sys.path.append({str(DRIVERS)!r})
from urnproof_driver.datahub import command
sys.exit(command(*sys.argv[1:]))
"""


def command(*arguments, program="urnproof", **options):
    """The finished process, with both of its streams in `stdout`."""
    start = [BIN / "python", "-c", _DATAHUB_OFFLINE] if program == "datahub" else [BIN / program]
    line = [*start, *map(str, arguments)]
    return subprocess.run(
        line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900, **options
    )


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return found
