"""The writes that the listener and the sensor both make."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from urnproof_emitters import urns

Value = dict[str, Any]

UPSERT, PATCH, IF_ABSENT = "UPSERT", "PATCH", "CREATE"
EVENTS = frozenset(["dataProcessInstanceRunEvent", "operation"])
SYSTEM_USER = "urn:li:corpuser:datahub"
OWNER_TYPE = "DEVELOPER"
# Descriptions and properties are cut to this, far below what a GMS or its Kafka would refuse.
MAX_TEXT = 100_000


class Proposal(NamedTuple):
    """`body` is the aspect, or the operations of a patch, as JSON."""

    urn: str
    aspect: str
    body: str
    change: str = UPSERT

    def if_absent(self) -> "Proposal":
        return self._replace(change=IF_ABSENT)


def upsert(urn: str, aspect: str, **fields: Any) -> Proposal:
    """Fields that are None are left out."""
    return Proposal(urn, aspect, _json({key: value for key, value in fields.items() if value is not None}))


def patch(urn: str, aspect: str, added: Mapping[tuple[str, ...], Any]) -> Iterator[Proposal]:
    """Set each path to its value, or remove it where that is None, and leave all else that is stored."""
    operations = [
        {"op": "remove", "path": _pointer(path)}
        if value is None
        else {"op": "add", "path": _pointer(path), "value": value}
        for path, value in added.items()
    ]
    if operations:
        yield Proposal(urn, aspect, _json(operations), PATCH)


def _pointer(path: tuple[str, ...]) -> str:
    return "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in path)


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def cut(text: str) -> str:
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "... (cut)"


def present(urn: str) -> Proposal:
    return upsert(urn, "status", removed=False)


def dataset_key(urn: str) -> Proposal:
    platform, name, env = urns.dataset_parts(urn)
    return upsert(urn, "datasetKey", platform=urns.platform(platform), name=name, origin=env)


def in_instance(urn: str, platform: str, instance: str | None) -> Iterator[Proposal]:
    if instance:
        named = urns.instance(platform, instance)
        yield upsert(urn, "dataPlatformInstance", platform=urns.platform(platform), instance=named)


def tags(urn: str, added: Iterable[str], removed: Iterable[str] = ()) -> Iterator[Proposal]:
    """A patch, so that tags which were set by hand stay."""
    changes: dict[tuple[str, ...], Any] = {("tags", each): None for each in sorted(removed)}
    return patch(urn, "globalTags", changes | {("tags", each): {"tag": each} for each in sorted(added)})


def owners(urn: str, actor: str, added: Iterable[str], removed: Iterable[str] = ()) -> Iterator[Proposal]:
    """A patch, so that owners who were set by hand stay."""
    changes: dict[tuple[str, ...], Any] = {("owners", each, OWNER_TYPE): None for each in sorted(removed)}
    for each in sorted(added):
        changes["owners", each, OWNER_TYPE] = {
            "owner": each,
            "type": OWNER_TYPE,
            "source": {"type": "SERVICE"},
        }
    if changes:
        changes["lastModified",] = {"time": 0, "actor": actor}
    return patch(urn, "ownership", changes)


def run_event(run: str, millis: int, result: Value | None = None, **more: Any) -> Proposal:
    status = "COMPLETE" if result else "STARTED"
    return upsert(
        run, "dataProcessInstanceRunEvent", timestampMillis=millis, status=status, result=result, **more
    )


def run_lineage(run: str, inputs: Iterable[str], outputs: Iterable[str]) -> Iterator[Proposal]:
    if inputs := sorted(inputs):
        yield upsert(run, "dataProcessInstanceInput", inputs=inputs)
    if outputs := sorted(outputs):
        yield upsert(run, "dataProcessInstanceOutput", outputs=outputs)


def more_run_lineage(run: str, inputs: Iterable[str], outputs: Iterable[str]) -> Iterator[Proposal]:
    """For aspects that are stored already. A GMS has no template for them, so the patch names its keys."""
    for aspect, field, added in (
        ("dataProcessInstanceInput", "inputEdges", inputs),
        ("dataProcessInstanceOutput", "outputEdges", outputs),
    ):
        for each in patch(run, aspect, {(field, urn): {"destinationUrn": urn} for urn in sorted(added)}):
            keyed = {"arrayPrimaryKeys": {field: ["destinationUrn"]}, "patch": json.loads(each.body)}
            yield each._replace(body=_json(keyed))


def job_lineage(
    job: str,
    inputs: Iterable[str],
    outputs: Iterable[str],
    after: Iterable[str],
    columns: Iterable[tuple[str, str]] = (),
    *,
    complete: bool,
) -> Iterator[Proposal]:
    """Complete lineage replaces what is stored. Any other is only added to it. A column is (from, to)."""
    if complete:
        sources: dict[str, list[str]] = {}
        for upstream, downstream in sorted(columns):
            sources.setdefault(downstream, []).append(upstream)
        yield upsert(
            job,
            "dataJobInputOutput",
            inputDatasets=sorted(inputs),
            outputDatasets=sorted(outputs),
            inputDatajobs=sorted(after),
            fineGrainedLineages=[
                {
                    "upstreamType": "FIELD_SET",
                    "upstreams": up,
                    "downstreamType": "FIELD",
                    "downstreams": [down],
                }
                for down, up in sources.items()
            ],
        )
        return
    edges = {"inputDatasetEdges": inputs, "outputDatasetEdges": outputs, "inputDatajobEdges": after}
    yield from patch(
        job,
        "dataJobInputOutput",
        {(name, urn): {"destinationUrn": urn} for name, each in edges.items() for urn in sorted(each)},
    )
    # On its own, because older servers read this path in another way and would refuse the tables with it.
    yield from patch(
        job,
        "dataJobInputOutput",
        {
            ("fineGrainedLineages", "NONE", down, "NONE", up): {"confidenceScore": 1.0}
            for up, down in sorted(columns)
        },
    )
