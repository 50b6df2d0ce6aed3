"""The canonical form of an aspect: clock values masked, and lists sorted where order means nothing.

This module holds every mask that there is.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from typing import Any

import msgspec

from urnproof.metadata.schema import Field, Record, Step, Value, registry, transformer

CLOCK = "<clock>"

# Validation has shown each of these to be an integer before it is masked.
_CLOCK_FIELDS = {
    ("AuditStamp", "time"),
    ("TimeStamp", "time"),
    ("MetadataAttribution", "time"),
    ("Operation", "lastUpdatedTimestamp"),
    ("DataProcessInstanceRunEvent", "durationMillis"),
    ("ExecutionRequestInput", "requestedAt"),
    ("ExecutionRequestResult", "startTimeMs"),
    ("ExecutionRequestResult", "durationMs"),
}
# An ingestion run's log and report, which hold times and memory use, and the figures of its host.
_REPORT_FIELDS = {
    ("ExecutionRequestResult", "report"): "<log>",
    ("StructuredExecutionReport", "serializedValue"): "<report>",
    ("DatahubIngestionRunSummary", "custom_summary"): "<report>",
    ("DatahubIngestionRunSummary", "systemHostName"): "<host>",
    ("DatahubIngestionRunSummary", "operatingSystemName"): "<host>",
    **{
        ("DatahubIngestionRunSummary", name): 0
        for name in ("numProcessors", "totalMemory", "availableMemory")
    },
}
_CLOCK_NAMES = {field for _, field in _CLOCK_FIELDS} | {"timestampMillis"}

# A run's custom properties are text, so each is masked only if it reads as a time or a number of seconds.
_SECONDS = re.compile(r"\d+(\.\d+)?(e-\d+)?")
_INSTANT = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?")
_RUN_CLOCKS = {
    "start_date": _INSTANT,
    "end_date": _INSTANT,
    "duration": _SECONDS,
    "start_time": _SECONDS,
    "end_time": _SECONDS,
    "enqueued_time": _SECONDS,
    "launch_time": _SECONDS,
}

# A list is ordered unless it holds URNs or one of these records, or is named in _SET_FIELDS.
_SET_ITEMS = {
    "DataProductAssociation",
    "Edge",
    "EditableSchemaFieldInfo",
    "FineGrainedLineage",
    "ForeignKeyConstraint",
    "GlossaryTermAssociation",
    "InputField",
    "Owner",
    "QuerySubject",
    "StructuredPropertyValueAssignment",
    "TagAssociation",
    "Upstream",
}
_SET_FIELDS = {("DatasetProperties", "tags"), ("DatasetProfile", "fieldProfiles")}
# A foreign key pairs its two lists by position, and a page shows its modules in order.
_ORDERED_URNS = {
    ("ForeignKeyConstraint", "foreignFields"),
    ("ForeignKeyConstraint", "sourceFields"),
    ("DataHubPageTemplateRow", "modules"),
}

encode = msgspec.json.Encoder(order="sorted").encode


def is_set(record: Record, field: Field) -> bool:
    where = (record["name"], field["name"])
    if field.get("urn_is_array"):
        return where not in _ORDERED_URNS
    held = registry().resolve(field["type"])
    if not isinstance(held, dict) or held["type"] != "array":
        return False
    item = registry().resolve(held["items"])
    return where in _SET_FIELDS or (isinstance(item, dict) and item.get("name") in _SET_ITEMS)


def _mask_run_properties(properties: dict[str, str], _: None) -> dict[str, str]:
    return {
        key: CLOCK if key in _RUN_CLOCKS and _RUN_CLOCKS[key].fullmatch(text) else text
        for key, text in properties.items()
    }


def _rule(record: Record, field: Field, inner: Step | None) -> Step | None:
    where = (record["name"], field["name"])
    if where in _CLOCK_FIELDS:
        return lambda time, _: 0
    if where in _REPORT_FIELDS:
        return lambda text, _: text and _REPORT_FIELDS[where]
    if where == ("DataProcessInstanceProperties", "customProperties"):
        return _mask_run_properties
    if not is_set(record, field):
        return inner
    if inner is None:
        return lambda items, _: sorted(items, key=encode)
    return lambda items, _: sorted(inner(items, None), key=encode)


@cache
def _step(aspect: str) -> Step | None:
    return transformer(registry().aspects[aspect].record, _rule)


def canonical(aspect: str, value: Value) -> Value:
    step = _step(aspect)
    return step(value, None) if step else value


def canonical_events(aspect: str, events: Iterable[Value]) -> list[Value]:
    """The events in time order, with each time replaced by its rank. Ties keep their order of arrival."""
    in_order = sorted(events, key=lambda event: event["timestampMillis"])
    return [{**canonical(aspect, event), "timestampMillis": rank} for rank, event in enumerate(in_order, 1)]


def _clock_rule(record: Record, field: Field, inner: Step | None) -> Step | None:
    name = field["name"]
    if (record["name"], name) in _CLOCK_FIELDS or name == "timestampMillis":
        return lambda number, found: found.append((name, number))
    if (record["name"], name) == ("DataProcessInstanceProperties", "customProperties"):
        return lambda properties, found: found.extend(_run_clock_values(properties))
    return inner


def _run_clock_values(properties: dict[str, str]) -> Iterator[tuple[str, int]]:
    for key, pattern in _RUN_CLOCKS.items():
        if not pattern.fullmatch(text := properties.get(key, "")):
            continue
        try:
            seconds = float(text) if pattern is _SECONDS else msgspec.convert(text, datetime).timestamp()
            yield key, round(seconds * 1000)
        except (msgspec.ValidationError, OverflowError):
            yield key, -1


@cache
def _clock_finder(aspect: str) -> Step | None:
    return transformer(registry().aspects[aspect].record, _clock_rule)


def clock_values(aspect: str, value: Value) -> list[tuple[str, int]]:
    """The name and the milliseconds of each time and duration that the canonical form masks."""
    found: list[tuple[str, int]] = []
    if step := _clock_finder(aspect):
        step(value, found)
    return found


def without_clocks(value: Any) -> Any:
    """Mask clock values by their names alone, in content that has no schema because a GMS refused it."""
    if isinstance(value, list):
        return [without_clocks(item) for item in value]
    if isinstance(value, dict):
        return {
            key: 0 if key in _CLOCK_NAMES and type(held) is int else without_clocks(held)
            for key, held in value.items()
        }
    return value
