"""DataHub's entity registry and aspect schemas, read from the Avro files that acryl-datahub ships.

The package itself is never imported: that would take longer than a whole small diff.
"""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from urnproof.errors import RunError

# An Avro type: a name, a list of union members, or a definition.
Type = Any
Record = dict[str, Any]
Field = dict[str, Any]
Value = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Aspect:
    name: str
    record: Record
    timeseries: bool


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    key: Aspect
    aspects: frozenset[str]


def wire_name(avro_name: str) -> str:
    return avro_name.replace(".pegasus2avro", "")


def full_name(definition: Type) -> str:
    if isinstance(definition, str):
        return definition
    if "name" not in definition:
        return str(definition["type"])
    return wire_name(f"{definition['namespace']}.{definition['name']}")


class Registry:
    def __init__(self, definitions: list[Type], keys: list[Record]) -> None:
        self._named: dict[str, Type] = {}
        self._index(definitions)
        self.aspects = {
            about["name"]: Aspect(about["name"], record, about.get("type") == "timeseries")
            for record in self._named.values()
            if (about := record.get("Aspect"))
        }
        self.by_record = {full_name(aspect.record): aspect for aspect in self.aspects.values()}
        self.entities = {
            about["keyForEntity"]: Entity(
                about["keyForEntity"],
                self.aspects[about["name"]],
                frozenset([about["name"], *about["entityAspects"]]),
            )
            for key in keys
            if "keyForEntity" in (about := key.get("Aspect", {}))
        }
        # The one list of URNs that wraps each in a union, where Avro loses the mark of a URN.
        for field in self.aspects["chartInfo"].record["fields"]:
            if field["name"] == "inputs":
                field |= {"Urn": "DatasetUrn", "urn_is_array": True, "urn_in_union": True}

    def _index(self, node: Type) -> None:
        if isinstance(node, list):
            for member in node:
                self._index(member)
        elif isinstance(node, dict):
            if "name" in node:
                self._named[f"{node['namespace']}.{node['name']}"] = node
            for field in node.get("fields", ()):
                self._index(field["type"])
            self._index(node.get("items") or node.get("values"))

    def resolve(self, avro_type: Type) -> Type:
        """Follow a name to its definition, and look through a union that only makes a value optional."""
        if isinstance(avro_type, list):
            members = [self.resolve(member) for member in avro_type if member != "null"]
            return members[0] if len(members) == 1 and len(avro_type) == 2 else members
        return self._named.get(avro_type, avro_type) if isinstance(avro_type, str) else avro_type


@cache
def registry() -> Registry:
    package = importlib.util.find_spec("datahub")
    if package is None or package.origin is None:
        raise RunError("acryl-datahub is not installed, and urnproof reads the aspect schemas from it")
    folder = Path(package.origin).parent / "metadata"
    # Only the separate files of the key aspects say, for every entity type, which aspects it may have.
    keys = [msgspec.json.decode(path.read_bytes()) for path in folder.glob("schemas/*Key.avsc")]
    return Registry(msgspec.json.decode((folder / "schema.avsc").read_bytes()), keys)


Step = Callable[[Any, Any], Any]
FieldRule = Callable[[Record, Field, Step | None], Step | None]


def transformer(avro_type: Type, rule: FieldRule) -> Step | None:
    """Compile `step(valid value, argument) -> changed copy`, or None if nothing of this type can change.

    `rule` is given each field of each record with the step for what the field holds, and returns the step
    for the field. The result visits only the branches that lead to a step.
    """
    definition = registry().resolve(avro_type)
    if isinstance(definition, str):
        return None
    if isinstance(definition, list):
        return _by_key({full_name(member): transformer(member, rule) for member in definition})
    if definition["type"] == "record":
        return _by_key(
            {f["name"]: rule(definition, f, transformer(f["type"], rule)) for f in definition["fields"]}
        )
    if "items" in definition and (item := transformer(definition["items"], rule)):
        return lambda items, argument: [item(element, argument) for element in items]
    if "values" in definition and (entry := transformer(definition["values"], rule)):
        return lambda entries, argument: {key: entry(held, argument) for key, held in entries.items()}
    return None


def _by_key(optional_steps: dict[str, Step | None]) -> Step | None:
    steps = [(key, step) for key, step in optional_steps.items() if step]

    def apply(value: Value, argument: Any) -> Value:
        changed = value.copy()
        for key, step in steps:
            if key in value:
                changed[key] = step(value[key], argument)
        return changed

    return apply if steps else None


@cache
def _urn_mapper(aspect: str) -> Step | None:
    def rule(record: Record, field: Field, inner: Step | None) -> Step | None:
        if "Urn" not in field:
            return inner
        if field.get("urn_in_union"):
            return lambda items, change: [{"string": change(item["string"])} for item in items]
        if field.get("urn_is_array"):
            return lambda urns, change: [change(urn) for urn in urns]
        return lambda urn, change: change(urn)

    return transformer(registry().aspects[aspect].record, rule)


def map_urns(aspect: str, value: Value, change: Callable[[str], object]) -> Value:
    """A copy of a valid aspect with `change` applied to each field that the schema declares a URN."""
    step = _urn_mapper(aspect)
    return step(value, change) if step else value
