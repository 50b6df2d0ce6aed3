"""The endpoints of a GMS, as functions from a request to a reply. Sockets and faults are the server's."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

import msgspec

from urnproof.gms import batches, graphql, relationships, search, wire
from urnproof.gms.store import Problem, Refusal, Store
from urnproof.metadata import urns, validation
from urnproof.metadata.canonical import encode
from urnproof.metadata.schema import full_name, registry

_CONFIG = {
    "noCode": "true",
    "datahub": {"serverEnv": "core", "serverType": "prod"},
    "statefulIngestionCapable": True,
    "patchCapable": True,
    "supportsImpactAnalysis": True,
    "telemetry": {"enabledCli": False, "enabledIngestion": False},
}

# The status for each problem. With any other problem the write is dropped and the reply is a success.
_RESTLI = {
    Problem.URN_SYNTAX: 400,
    Problem.ENTITY_TYPE: 422,
    Problem.ASPECT_NAME: 422,
    Problem.SCHEMA: 422,
    Problem.MALFORMED: 500,
    Problem.EXISTS: 422,
    Problem.PRECONDITION: 422,
    Problem.PATCH: 500,
    Problem.PATCH_RESULT: 422,
}
_MCE = _RESTLI | {Problem.URN: 400}
_OPENAPI = {problem: 400 for problem in Problem if problem is not Problem.ASPECT_NAME} | {
    Problem.PRECONDITION: 412,
    Problem.PATCH: 500,
}


class Reply(NamedTuple):
    status: int
    body: Any = None


class Call(NamedTuple):
    store: Store
    target: str
    query: Mapping[str, str]
    body: bytes


class UnknownRoute(Exception):
    """The mock does not implement this request, so the rest of the run would prove nothing."""


def error(status: int, message: str) -> Reply:
    return Reply(status, {"status": status, "error": message, "message": message})


def _store(
    call: Call, writes: Iterable[wire.Write], statuses: dict[Problem, int], later: bool
) -> list[wire.Write] | Reply:
    batch, forbidden = list(writes), call.store.deployment.forbidden
    if refused := [write.urn for write in batch if forbidden and write.entity_type in forbidden]:
        return error(403, f"The user is unauthorized to modify {', '.join(dict.fromkeys(refused))}")
    try:
        return batches.apply(call.store, batch, statuses, later=later)
    except Refusal as refusal:
        return error(statuses[refusal.problem], str(refusal))


def _config(call: Call) -> Reply:
    release = {"version": f"v{call.store.deployment.version}", "commit": "urnproof"}
    return Reply(200, _CONFIG | {"versions": {"acryldata/datahub": release}})


class _Proposals(msgspec.Struct):
    proposal: wire.Proposal | None = None
    proposals: list[wire.Proposal] | None = None
    later: str | bool = msgspec.field(name="async", default="false")


def _ingest_proposals(call: Call) -> Reply:
    request = wire.decode(call.body, _Proposals)
    batch = call.query["action"].endswith("Batch")
    proposals = request.proposals if batch else request.proposal and [request.proposal]
    if proposals is None:
        raise wire.Malformed(f"the parameter `{'proposals' if batch else 'proposal'}` is required")
    writes = (wire.proposal_write(proposal, restli=True) for proposal in proposals)
    stored = _store(call, writes, _RESTLI, str(request.later).lower() == "true")
    return stored if isinstance(stored, Reply) else Reply(200, {"value": "success"})


class _Entity(msgspec.Struct):
    value: wire.Snapshots


class _Mce(msgspec.Struct, rename="camel"):
    entity: _Entity
    system_metadata: wire.SystemMetadata | None = None


def _ingest_mce(call: Call) -> Reply:
    event = wire.decode(call.body, _Mce)
    writes = wire.snapshot_writes(event.entity.value, event.system_metadata)
    stored = _store(call, writes, _MCE, later=False)
    return stored if isinstance(stored, Reply) else Reply(200)


def _openapi_write(call: Call, change: str) -> Reply:
    later = call.query.get("async", "true").lower() == "true"
    stored = _store(call, wire.openapi_writes(call.target, call.body, change), _OPENAPI, later)
    if isinstance(stored, Reply):
        return stored
    if later and change == "PATCH":
        return Reply(202)
    entities: dict[str, dict[str, Any]] = {}
    for write in stored:
        value = (
            call.store.read(write.urn)[write.aspect].value if change == "PATCH" else msgspec.Raw(write.body)
        )
        entities.setdefault(write.urn, {"urn": write.urn})[write.aspect] = {"value": value}
    return Reply(202 if later else 200, list(entities.values()))


class _Target(msgspec.Struct):
    urn: str


def _restli_delete(call: Call) -> Reply:
    urn = wire.decode(call.body, _Target).urn
    if "aspectName" in wire.decode(call.body):
        raise UnknownRoute("deleting one aspect")
    rows, events = call.store.delete(urn)
    return Reply(200, {"value": {"urn": urn, "rows": rows, "timeseriesRows": events}})


def _openapi_delete(call: Call) -> Reply:
    call.store.delete(_urn_in_path(call.target))
    return Reply(200)


def _urn_in_path(target: str) -> str:
    urn = unquote(target)
    if problem := validation.key_problem(urn):
        raise wire.Malformed(f"{urn} is no valid URN: {problem}")
    return urn


def _get_aspect(call: Call) -> Reply:
    urn, name = _urn_in_path(call.target), call.query.get("aspect", "")
    if call.query.get("version", "0") != "0":
        raise UnknownRoute("an earlier version of an aspect")
    version = call.store.read(urn).get(name)
    if version is None:
        return error(404, f"{urn} has no aspect '{name}'")
    return Reply(200, {"version": 0, "aspect": {full_name(registry().aspects[name].record): version.value}})


def _get_entity(call: Call) -> Reply:
    urn = _urn_in_path(call.target)
    entity = registry().entities[urns.entity_type(urn)]
    wanted = set(re.findall(r"\w+", call.query.get("aspects", "").removeprefix("List"))) or entity.aspects
    held = {name: version.value for name, version in call.store.read(urn).items() if name in wanted}
    # A server makes up the key aspect, even for a URN that it has never seen.
    held[entity.key.name] = validation.key_aspect(urn)
    aspects = {name: {"name": name, "version": 0, "value": value} for name, value in held.items()}
    return Reply(200, {"entityName": entity.name, "urn": urn, "aspects": aspects})


def _batch_get(call: Call) -> Reply:
    found = []
    for request in wire.decode(call.body, list[dict[str, Any]]):
        urn = request.pop("urn", None)
        if not isinstance(urn, str):
            raise wire.Malformed("an element has no `urn`")
        if any(text in urn for text in call.store.deployment.unreadable):
            return error(403, "The user is unauthorized to READ entities.")
        aspects = {
            name: {
                "value": version.value,
                "systemMetadata": {"version": str(version.number), "runId": call.store.run_id(urn, name)},
            }
            for name, version in call.store.read(urn).items()
            if name in request or not request
        }
        if aspects:
            found.append({"urn": urn, **aspects})
    return Reply(200, found)


class _SeriesQuery(msgspec.Struct, rename="camel"):
    urn: str
    aspect: str
    limit: int = 10_000
    start_time_millis: int = 0
    end_time_millis: int = 1 << 63
    filter: dict[str, list[search.AllOf]] | None = None


def _get_events(call: Call) -> Reply:
    query = wire.decode(call.body, _SeriesQuery)
    alternatives = (query.filter or {}).get("or")
    events = [
        {"aspect": {"value": encode(event).decode(), "contentType": wire.JSON}}
        for event in search.events(
            call.store, query.urn, query.aspect, query.start_time_millis, query.end_time_millis, alternatives
        )
    ]
    return Reply(200, {"value": {"aspectName": query.aspect, "values": events[: query.limit]}})


def _graphql(call: Call) -> Reply:
    return Reply(200, {"data": graphql.answer(call.store, call.body)})


def _relationships(call: Call) -> Reply:
    if not call.store.deployment.has("a scroll of relationships"):
        return error(404, "Not Found")
    return Reply(200, relationships.scroll(call.store, call.query, call.body))


def _trace(call: Call) -> Reply:
    """The status of an async write.

    It is never pending, since the mock applies every write before it replies.
    """

    def status(urn: str, aspect: str) -> dict[str, Any]:
        stored = aspect in call.store.read(urn) or bool(call.store.events(urn, aspect))
        storage = {"writeStatus": "ACTIVE_STATE" if stored else "ERROR"}
        return {"success": stored, "primaryStorage": storage, "searchStorage": storage}

    asked = wire.decode(call.body, dict[str, list[str]])
    return Reply(200, {urn: {name: status(urn, name) for name in names} for urn, names in asked.items()})


class Route(NamedTuple):
    method: str
    path: re.Pattern[str]
    action: str | None
    answer: Callable[[Call], Reply]
    writes: bool = False
    public: bool = False


_ENTITY = r"/openapi/v3/entity/(\w+)"
_ROUTES = [
    Route("POST", re.compile("/aspects"), "ingestProposal", _ingest_proposals, writes=True),
    Route("POST", re.compile("/aspects"), "ingestProposalBatch", _ingest_proposals, writes=True),
    Route("POST", re.compile("/entities"), "ingest", _ingest_mce, writes=True),
    Route("POST", re.compile("/entities"), "delete", _restli_delete, writes=True),
    Route("POST", re.compile(_ENTITY), None, lambda call: _openapi_write(call, "UPSERT"), writes=True),
    Route("PATCH", re.compile(_ENTITY), None, lambda call: _openapi_write(call, "PATCH"), writes=True),
    Route("DELETE", re.compile(r"/openapi/v3/entity/\w+/(.+)"), None, _openapi_delete, writes=True),
    Route("GET", re.compile("/config"), None, _config, public=True),
    Route("GET", re.compile("/health"), None, lambda call: Reply(200), public=True),
    Route("GET", re.compile("/aspects/(.+)"), None, _get_aspect),
    Route("GET", re.compile("/entitiesV2/(.+)"), None, _get_entity),
    Route("POST", re.compile(_ENTITY + "/batchGet"), None, _batch_get),
    Route("POST", re.compile("/aspects"), "getTimeseriesAspectValues", _get_events),
    Route("POST", re.compile("/openapi/v3/relationship/scroll"), None, _relationships),
    Route("POST", re.compile("/api/graphql"), None, _graphql),
    Route("POST", re.compile(r"/openapi/v1/trace/write/(\w+)"), None, _trace),
]


def find(method: str, raw_path: str, action: str | None) -> tuple[Route, str] | None:
    """The route for a request, with the variable part of its path."""
    for route in _ROUTES:
        if route.method == method and route.action == action and (match := route.path.fullmatch(raw_path)):
            return route, match[match.lastindex or 0]
    return None


def answer(route: Route, call: Call) -> Reply:
    try:
        return route.answer(call)
    except wire.Malformed as malformed:
        return error(400, str(malformed))
    except search.Unsupported as unsupported:
        raise UnknownRoute(str(unsupported)) from None
