"""Applies a PATCH as a GMS does.

Some lists are first turned into maps by key, so that paths hold URNs and not indexes.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import jsonpatch
import msgspec
from jsonpointer import JsonPointer, JsonPointerException

from urnproof.gms.deployment import Deployment
from urnproof.gms.wire import MAX_DEPTH, Malformed, decode
from urnproof.metadata.schema import Value

# Path of a list in the aspect -> the fields that identify an item. No fields: the item is its own key.
Keys = dict[str, Sequence[str]]

_NESTED = "\u241f"
COLUMNS = "fineGrainedLineages"
_NONE = "NONE"
_EDGE = ("destinationUrn",)
_STAMP = {"time": 0, "actor": "urn:li:corpuser:__datahub_system"}
_UNTITLED = {"title": "", "description": "", "lastModified": {"created": _STAMP, "lastModified": _STAMP}}

# The aspects that take a plain list of operations: their keys, and the value that a first patch starts from.
_TEMPLATES: dict[str, tuple[Keys, Value]] = {
    "chartInfo": ({"inputEdges": _EDGE, "inputs": ()}, _UNTITLED),
    "dashboardInfo": (
        {"chartEdges": _EDGE, "datasetEdges": _EDGE, "dashboards": _EDGE, "datasets": (), "charts": ()},
        _UNTITLED,
    ),
    "dataFlowInfo": ({}, {}),
    "dataJobInfo": ({}, {}),
    "dataJobInputOutput": (
        {
            "inputDatajobEdges": _EDGE,
            "inputDatasetEdges": _EDGE,
            "outputDatasetEdges": _EDGE,
            "inputDatasetFields": (),
            "outputDatasetFields": (),
        },
        {"inputDatasets": [], "outputDatasets": [], "inputDatajobs": []},
    ),
    "dataProductProperties": ({"assets": _EDGE}, {}),
    "datasetProperties": ({"tags": ()}, {}),
    "documentation": ({"documentations": (f"attribution{_NESTED}source",)}, {}),
    "domains": ({"domains": ()}, {}),
    "editableContainerProperties": ({}, {}),
    "editableDatasetProperties": ({}, {}),
    "editableMlModelGroupProperties": ({}, {}),
    "editableSchemaMetadata": (
        {
            "editableSchemaFieldInfo": ("fieldPath",),
            "editableSchemaFieldInfo/*/globalTags/tags": ("tag",),
            "editableSchemaFieldInfo/*/glossaryTerms/terms": ("urn",),
        },
        {"created": _STAMP, "lastModified": _STAMP},
    ),
    "formInfo": ({"prompts": ("id",), "actors/users": (), "actors/groups": ()}, {"name": "", "actors": {}}),
    "globalTags": ({"tags": ("tag",)}, {}),
    "glossaryTerms": ({"terms": ("urn",)}, {"auditStamp": _STAMP}),
    "ownership": ({"owners": ("owner", "type")}, {"lastModified": _STAMP}),
    "propertyDefinition": (
        {"entityTypes": (), "allowedPlatforms": (), "allowedValues": ("value",)},
        {"qualifiedName": "", "valueType": "urn:li:dataType:datahub.string"},
    ),
    "siblings": ({"siblings": ()}, {"primary": False}),
    "status": ({}, {"removed": False}),
    "structuredProperties": ({"properties": ("propertyUrn",)}, {}),
    "upstreamLineage": ({"upstreams": ("dataset",)}, {}),
    "versionProperties": ({}, {}),
}
_WITH_COLUMNS = {"dataJobInputOutput", "upstreamLineage"}
_NEWEST = Deployment()


class PatchError(ValueError):
    """A well-formed patch that cannot be applied."""


class Patch(msgspec.Struct, rename="camel"):
    patch: list[dict[str, Any]]
    array_primary_keys: dict[str, list[str]] | None = None
    force_generic_patch: bool = False


def parse(body: bytes) -> Patch:
    parsed = decode(body, Patch | list[dict[str, Any]])
    patch = parsed if isinstance(parsed, Patch) else Patch(parsed)
    for operation in patch.patch:
        path = operation.get("path")
        if not isinstance(path, str) or not path.startswith("/") or path.count("/") > MAX_DEPTH:
            raise Malformed(f"an operation needs a `path` of 1 to {MAX_DEPTH} segments")
    return patch


class Keying(NamedTuple):
    """Which lists a patch addresses by key, and whether it addresses column lineage by its downstream."""

    keys: Keys
    columns: bool


def keying(aspect: str, patch: Patch, deployment: Deployment = _NEWEST) -> Keying:
    if patch.array_primary_keys or patch.force_generic_patch:
        return Keying(dict(patch.array_primary_keys or {}), columns=False)
    if aspect not in _TEMPLATES or (aspect == "status" and not deployment.has("status template")):
        raise PatchError(f"{aspect} has no patch template, so the patch must name its arrayPrimaryKeys")
    return Keying(_TEMPLATES[aspect][0], aspect in _WITH_COLUMNS)


def apply(aspect: str, stored: Value | None, patch: Patch, deployment: Deployment = _NEWEST) -> Any:
    """The patched aspect, still to be validated."""
    keys, columns = keying(aspect, patch, deployment)
    default = _TEMPLATES.get(aspect, ({}, {}))[1]
    document = msgspec.json.decode(msgspec.json.encode(default if stored is None else stored))
    try:
        for holder, name, fields in _lists(document, keys):
            lacks_key = (not key_of(item, field) for item in holder.get(name, []) for field in fields)
            if not deployment.has("missing key") and any(lacks_key):
                raise PatchError(f"in {deployment.version} each stored item must have all the keys")
            holder[name] = _to_map(holder.get(name, []), fields)
        if columns:
            document[COLUMNS] = _columns_to_map(document.get(COLUMNS, []))
        for operation in patch.patch:
            _make_parents(document, operation, deployment)
            jsonpatch.apply_patch(document, [operation], in_place=True)
        if columns:
            document[COLUMNS] = _columns_to_list(document.get(COLUMNS, []))
        for holder, name, fields in reversed(list(_lists(document, keys))):
            holder[name] = _to_list(holder.get(name, []), fields, deployment.has("key from the path"))
            if name == "terms":
                holder.setdefault("auditStamp", _STAMP)
    except (jsonpatch.JsonPatchException, JsonPointerException, RecursionError) as error:
        raise PatchError(str(error)) from None
    except (TypeError, AttributeError):
        raise PatchError("a path or value of the patch does not fit the shape of the aspect") from None
    return document


def _lists(document: Value, keys: Keys) -> Iterator[tuple[Value, str, Sequence[str]]]:
    for path, fields in keys.items():
        *steps, name = path.split("/")
        holders = [document]
        for step in steps:
            holders = [held for h in holders for key, held in h.items() if step in ("*", key)]
        for holder in holders:
            yield holder, name, fields


def _make_parents(document: Value, operation: Value, deployment: Deployment) -> None:
    """Create the missing steps of a path.

    A removal's target is created too, so removing something absent is harmless.
    """
    parts = JsonPointer(operation["path"]).parts
    while len(parts) > 1 and not parts[-1] and not deployment.has("empty last step"):
        parts.pop()
    node = document
    for part in parts if operation.get("op") == "remove" else parts[:-1]:
        if not isinstance(node, dict):
            return
        node = node.setdefault(part, {})


def key_of(item: Any, field: str) -> str:
    for step in field.split(_NESTED) if field else ():
        item = item.get(step) if isinstance(item, dict) else None
    if isinstance(item, dict) and len(item) == 1:
        [item] = item.values()
    return "" if item is None else str(item)


def _to_map(items: list[Any], fields: Sequence[str]) -> Value:
    if not fields:
        return {key_of(item, ""): item for item in items}
    keyed: Value = {}
    for item in items:
        node = keyed
        for field in fields:
            node = node.setdefault(key_of(item, field), {})
        node.update(item)
    return keyed


def _to_list(keyed: Any, fields: Sequence[str], restores_keys: bool) -> list[Any]:
    if isinstance(keyed, list):
        return keyed
    if not fields:
        return list(keyed.values())
    items = []
    for key, below in keyed.items():
        for item in (
            _to_list(below, fields[1:], restores_keys) if fields[1:] or isinstance(below, list) else [below]
        ):
            if key and restores_keys and _NESTED not in fields[0]:
                item.setdefault(fields[0], key)
            items.append(item)
    return items


def _columns_to_map(lineages: list[Value]) -> Value:
    keyed: Value = {}
    for lineage in lineages:
        if len(lineage.get("downstreams", ())) != 1:
            raise PatchError("stored column lineage with other than one downstream cannot be patched")
        node = keyed.setdefault(lineage.get("transformOperation", _NONE), {})
        node = node.setdefault(lineage["downstreams"][0], {}).setdefault(lineage.get("query", _NONE), {})
        for upstream in lineage.get("upstreams", ()):
            node[upstream] = {
                name: lineage[name] for name in ("confidenceScore", "upstreamType", "downstreamType")
            }
    return keyed


def _columns_to_list(keyed: Any) -> list[Value]:
    if isinstance(keyed, list):
        return keyed
    lineages = []
    for operation, downstreams in keyed.items():
        for downstream, queries in downstreams.items():
            for query, upstreams in queries.items():
                if not upstreams:
                    continue
                lineage: Value = {"upstreamType": "FIELD_SET", "downstreamType": "FIELD"}
                for about in upstreams.values():
                    lineage |= {name: about[name] for name in lineage if name in about}
                lineage |= {
                    "upstreams": list(upstreams),
                    "downstreams": [downstream],
                    "transformOperation": operation,
                    "confidenceScore": min(
                        1.0, *(upstream.get("confidenceScore", 1.0) for upstream in upstreams.values())
                    ),
                    "query": query if query.strip() not in ("", _NONE) else None,
                }
                lineages.append(lineage)
    return lineages
