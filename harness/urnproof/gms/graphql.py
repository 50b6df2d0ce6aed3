"""The few GraphQL queries that plugins send. Each is recognised by its fields, and answered in full."""

import re
from typing import Any

import msgspec

from urnproof.gms import search, wire
from urnproof.gms.store import Store
from urnproof.metadata.schema import Value


class _Request(msgspec.Struct):
    query: str
    variables: dict[str, Any] = {}


class _Series(msgspec.Struct, rename="camel"):
    """The variables of a query for a dataset's operations, or for the runs of its assertions."""

    urn: str
    start_time_millis: int | None = None
    end_time_millis: int | None = None
    limit: int | None = None
    status: str | None = None
    filter: search.AllOf | None = None


def answer(store: Store, body: bytes) -> Value:
    request = wire.decode(body, _Request)
    variables, fields = msgspec.json.encode(request.variables), set(re.findall(r"\w+", request.query))
    if "scrollAcrossEntities" in fields:
        return {"scrollAcrossEntities": search.scroll(store, wire.decode(variables, search.Scroll))}
    if {"dataset", "operations"} <= fields:
        return {"dataset": _operations(store, wire.decode(variables, _Series))}
    if {"dataset", "assertions", "runEvents"} <= fields:
        return {"dataset": _assertions(store, wire.decode(variables, _Series))}
    raise search.Unsupported("a GraphQL query other than a scroll, or a dataset's operations or assertions")


def _events(store: Store, urn: str, aspect: str, wanted: _Series) -> list[Value]:
    first, last = wanted.start_time_millis or 0, wanted.end_time_millis or 1 << 63
    found = search.events(store, urn, aspect, first, last, [wanted.filter] if wanted.filter else None)
    return [event for event in found if wanted.status in (None, event.get("status"))][: wanted.limit]


def _operations(store: Store, wanted: _Series) -> Value:
    events = _events(store, wanted.urn, "operation", wanted)
    return {"urn": wanted.urn, "operations": [{"sourceType": None} | event for event in events]}


def _assertions(store: Store, wanted: _Series) -> Value:
    found = []
    for urn in (urn for urn in store.urns() if urn.startswith("urn:li:assertion:")):
        aspects = {name: version.value for name, version in store.read(urn).items()}
        asserted = aspects.get("assertionInfo", {}).get("datasetAssertion", {}).get("dataset")
        if "assertionInfo" in aspects and not asserted:
            raise search.Unsupported("an assertion that is no `datasetAssertion`")
        if asserted == wanted.urn and not aspects.get("status", {}).get("removed"):
            events = _events(store, urn, "assertionRunEvent", wanted)
            found.append({"runEvents": {"total": len(events), "runEvents": events}})
    return {"assertions": {"total": len(found), "assertions": found}}
