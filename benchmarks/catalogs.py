"""Made-up MCP files of any size, in the mix that a warehouse source writes."""

import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Mcp = dict[str, Any]
ASPECTS_PER_TABLE = 10
CLOCK = 1_700_000_000_000


def dataset(number: int, env: str = "PROD") -> str:
    return f"urn:li:dataset:(urn:li:dataPlatform:snowflake,db.schema_{number % 50}.table_{number},{env})"


def mcp(urn: str, aspect: str, value: dict[str, Any]) -> Mcp:
    return {
        "entityType": urn.split(":")[2],
        "entityUrn": urn,
        "changeType": "UPSERT",
        "aspectName": aspect,
        "aspect": {"json": value},
        "systemMetadata": {"lastObserved": CLOCK, "runId": "benchmark", "lastRunId": "no-run-id-provided"},
    }


def _table(number: int, env: str, clock: int) -> dict[str, dict[str, Any]]:
    stamp = {"time": clock + number, "actor": "urn:li:corpuser:etl"}
    container = f"urn:li:container:{number % 50:032x}"
    columns = [
        {
            "fieldPath": f"column_{number}_{index}",
            "nullable": index > 0,
            "type": {"type": {"com.linkedin.schema.StringType": {}}},
            "nativeDataType": "VARCHAR",
            "recursive": False,
            "isPartOfKey": index == 0,
        }
        for index in range(5)
    ]
    upstreams = [
        {"auditStamp": stamp, "dataset": dataset(earlier, env), "type": "TRANSFORMED"}
        for earlier in sorted({number // 2, number // 3})
    ]
    return {
        "status": {"removed": False},
        "subTypes": {"typeNames": ["Table"]},
        "container": {"container": container},
        "browsePathsV2": {"path": [{"id": "db"}, {"id": container, "urn": container}]},
        "dataPlatformInstance": {"platform": "urn:li:dataPlatform:snowflake"},
        "datasetProperties": {
            "customProperties": {"rows": str(number * 7)},
            "name": f"table_{number}",
            "description": f"Table number {number}.",
            "tags": [],
        },
        "globalTags": {"tags": [{"tag": f"urn:li:tag:tier_{number % 3}"}]},
        "ownership": {
            "owners": [{"owner": f"urn:li:corpuser:user_{number % 97}", "type": "DATAOWNER"}],
            "ownerTypes": {},
            "lastModified": stamp,
        },
        "upstreamLineage": {"upstreams": upstreams},
        "schemaMetadata": {
            "schemaName": f"table_{number}",
            "platform": "urn:li:dataPlatform:snowflake",
            "version": 0,
            "created": stamp,
            "lastModified": stamp,
            "hash": "",
            "platformSchema": {"com.linkedin.schema.MySqlDDL": {"tableSchema": ""}},
            "fields": columns,
        },
    }


def catalog(size: int, *, changed: float = 0, env: str = "PROD", clock: int = CLOCK) -> Iterator[Mcp]:
    """`size` MCPs, of which the share `changed` has one value changed."""
    tables = size // ASPECTS_PER_TABLE
    chosen = random.Random(size).sample(range(tables), round(size * changed))
    kinds = {number: turn % 3 for turn, number in enumerate(chosen)}
    for number in range(tables):
        aspects = _table(number, env, clock)
        match kinds.get(number):
            case 0:
                aspects["schemaMetadata"]["fields"][2]["nativeDataType"] = "TEXT"
            case 1:
                aspects["datasetProperties"]["description"] = "Changed."
            case 2:
                aspects["upstreamLineage"]["upstreams"][0]["dataset"] = dataset(number, env)
        yield from (mcp(dataset(number, env), name, value) for name, value in aspects.items())


def column_edges(size: int, changed: int) -> Iterator[Mcp]:
    moved = set(random.Random(size).sample(range(size), changed))
    edges = [
        {
            "upstreamType": "FIELD_SET",
            "upstreams": [
                f"urn:li:schemaField:({dataset(1)},{'moved' if index in moved else 'source'}_{index})"
            ],
            "downstreamType": "FIELD",
            "downstreams": [f"urn:li:schemaField:({dataset(0)},target_{index})"],
            "confidenceScore": 1.0,
        }
        for index in range(size)
    ]
    upstream = {
        "auditStamp": {"time": 0, "actor": "urn:li:corpuser:etl"},
        "dataset": dataset(1),
        "type": "VIEW",
    }
    yield mcp(dataset(0), "upstreamLineage", {"upstreams": [upstream], "fineGrainedLineages": edges})


def write(path: Path, mcps: Iterable[Mcp]) -> Path:
    """Laid out as DataHub's file sink does. Streamed, as a child's peak memory starts from its parent's."""
    with path.open("w") as file:
        for number, record in enumerate(mcps):
            file.write(("," if number else "[") + "\n" + json.dumps(record, indent=4))
        file.write("\n]\n")
    return path
