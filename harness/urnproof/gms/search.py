"""The few searches that plugins use: scrolling entities, and filtering a time series."""

import bisect
import itertools
from collections.abc import Callable
from typing import Any

import msgspec

from urnproof.gms.store import Store
from urnproof.metadata import urns
from urnproof.metadata.schema import Value

# Search field -> where its value is stored.
_INDEXED = {
    "platform": ("dataPlatformInstance", "platform"),
    "platformInstance": ("dataPlatformInstance", "instance"),
    "removed": ("status", "removed"),
    "origin": ("datasetKey", "origin"),
    "container": ("container", "container"),
}


class Unsupported(Exception):
    """A search that the mock could only answer wrongly."""


class Rule(msgspec.Struct):
    field: str
    values: list[Any] = []
    value: Any = None
    condition: str = "EQUAL"
    negated: bool = False


class AllOf(msgspec.Struct):
    rules: list[Rule] = msgspec.field(name="and")


class Scroll(msgspec.Struct, rename="camel"):
    types: list[str] | None = None
    query: str = "*"
    or_filters: list[AllOf] | None = None
    batch_size: int = 10
    scroll_id: str | None = None
    include_soft_deleted: bool | None = None
    sort_input: Any = None


def _matches(held: Callable[[str], Any], alternatives: list[AllOf] | None) -> bool:
    def holds(rule: Rule) -> bool:
        value = held(rule.field.removesuffix(".keyword"))
        if rule.condition == "EXISTS":
            return (value is not None) != rule.negated
        if rule.condition != "EQUAL":
            raise Unsupported(f"a filter with the condition {rule.condition}")
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return (value is not None and text in map(str, rule.values or [rule.value])) != rule.negated

    return not alternatives or any(all(map(holds, alternative.rules)) for alternative in alternatives)


def events(
    store: Store, urn: str, aspect: str, first: int, last: int, alternatives: list[AllOf] | None
) -> list[Value]:
    """The events of a time series from `first` to `last`, in milliseconds, that pass a filter."""
    return [
        event
        for event in store.events(urn, aspect)
        if first <= event["timestampMillis"] <= last and _event_matches(event, alternatives)
    ]


def _event_matches(event: Value, alternatives: list[AllOf] | None) -> bool:
    def held(field: str) -> Any:
        value: Any = event
        for step in field.split("."):
            value = value.get(step) if isinstance(value, dict) else None
        return value

    return _matches(held, alternatives)


def scroll(store: Store, request: Scroll) -> Value:
    if request.query != "*" or request.sort_input:
        raise Unsupported("a search by text, or a sorted one")
    types = {name.replace("_", "").lower() for name in request.types or ()}

    def wanted(urn: str) -> bool:
        def held(field: str) -> Any:
            if field == "urn":
                return urn
            if field == "dataFlow":
                return urns.parent(urn) if urns.entity_type(urn) == "dataJob" else None
            if field not in _INDEXED:
                raise Unsupported(f"a filter on '{field}'")
            aspect, name = _INDEXED[field]
            version = store.read(urn).get(aspect)
            return version.value.get(name) if version else None

        return (
            (not types or urns.entity_type(urn).lower() in types)
            and (bool(request.include_soft_deleted) or not held("removed"))
            and _matches(held, request.or_filters)
        )

    # The scroll id is the last URN of the page, so deleting entities between pages skips none.
    candidates = store.urns()
    rest = candidates[bisect.bisect_right(candidates, request.scroll_id or "") :]
    page = list(itertools.islice(filter(wanted, rest), max(request.batch_size, 0)))
    return {
        "nextScrollId": page[-1] if page and len(page) == request.batch_size else None,
        "searchResults": [{"entity": {"urn": urn}} for urn in page],
    }
