"""Takes the objects of DataHub's own client, and uses that client where a user has installed it."""

import importlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

from urnproof_emitters.proposals import IF_ABSENT, PATCH, UPSERT, Proposal, Value


def _module(name: str, purpose: str) -> Any:
    try:
        return importlib.import_module(f"datahub.{name}")
    except ImportError as error:
        raise ImportError(f"{purpose} needs a recent acryl-datahub: {error}") from None


def records(item: Any) -> Iterator[Value]:
    """The records of an MCP file for one of DataHub's proposals, wrappers or events, or for such a record."""
    if hasattr(item, "proposedSnapshot"):
        for wrapper in _module("emitter.mcp_builder", "an MCE").mcps_from_mce(item):
            yield wrapper.to_obj()
    else:
        yield dict(item) if isinstance(item, Mapping) else item.to_obj()


def proposal(record: Value) -> Proposal:
    change, aspect, urn = record.get("changeType", UPSERT), record["aspect"], record["entityUrn"]
    if change not in (UPSERT, PATCH, IF_ABSENT):
        raise ValueError(f"a proposal cannot have the change type {change}")
    if not (urn.startswith("urn:li:") and urn.count(":") > 2):
        raise ValueError(f"{urn!r} is not a URN")
    return Proposal(urn, record["aspectName"], json.dumps(value_of(aspect)), change)


def value_of(aspect: Value) -> Any:
    return aspect["json"] if "json" in aspect else json.loads(aspect["value"])


def graph(purpose: str, **settings: Any) -> Any:
    """DataHub's `DataHubGraph`, with those of these `DatahubClientConfig` fields that are set."""
    client = _module("ingestion.graph.client", purpose)
    given = {name: value for name, value in settings.items() if value is not None}
    return client.DataHubGraph(client.DatahubClientConfig(**given))


def token_provider(auth: Any) -> Any:
    """DataHub's provider of OAuth tokens for `auth`, which is its `AuthConfig` or a dict. It renews them."""
    registry = _module("ingestion.auth.registry", "`auth`")
    return registry.build_token_provider(registry.AuthConfig(**auth) if isinstance(auth, Mapping) else auth)
