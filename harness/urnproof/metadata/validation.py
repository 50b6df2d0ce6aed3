"""Whether a GMS accepts a URN or an aspect, and the form in which it then holds the aspect."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote_plus

from urnproof.metadata import urns
from urnproof.metadata.schema import Field, Record, Type, Value, full_name, registry, wire_name

MAX_URN_LENGTH = 512

# The fields that the schema does not know, as (Record.field, value).
Unknown = list[tuple[str, Any]]
Check = Callable[[Any, Unknown], Any]

_REQUIRED = object()
# Every other Java class of URN is named for the one entity type that it holds.
_GENERAL_URNS = ("Urn", "DatasetFieldUrn")
_FIELD_LISTS = {"schemaMetadata": "fields", "editableSchemaMetadata": "editableSchemaFieldInfo"}


class Invalid(ValueError):
    """A value that does not fit its schema."""

    def __init__(self, reason: str) -> None:
        self.reason = reason
        self.path = ""

    def __str__(self) -> str:
        return f"{self.path.lstrip('.')}: {self.reason}" if self.path else self.reason


@lru_cache(maxsize=1 << 17)
def key_problem(urn: str) -> str | None:
    """Why a URN cannot be turned into its entity type's key, if it cannot."""
    try:
        entity_type, parts = urns.parse(urn)
    except urns.InvalidUrn as error:
        return str(error)
    entity = registry().entities.get(entity_type)
    if entity is None:
        return f"there is no entity type '{entity_type}'"
    fields = _key_fields(entity_type)
    if len(parts) != len(fields):
        return f"its key has {len(parts)} parts and a {entity_type} key has {len(fields)}"
    for part, (name, is_urn, symbols) in zip(parts, fields, strict=True):
        if symbols and part not in symbols:
            return f"'{part}' is no valid {'env' if name == 'origin' else name}"
        if is_urn and (problem := key_problem(part)):
            return f"its {name} is not valid: {problem}"
    return None


@cache
def _key_fields(entity_type: str) -> list[tuple[str, bool, frozenset[str]]]:
    fields = registry().entities[entity_type].key.record["fields"]
    types = [registry().resolve(field["type"]) for field in fields]
    return [
        (
            field["name"],
            "Urn" in field,
            frozenset(field_type.get("symbols", ()) if isinstance(field_type, dict) else ()),
        )
        for field, field_type in zip(fields, types, strict=True)
    ]


@lru_cache(maxsize=1 << 17)
def entity_urn_problem(urn: str) -> str | None:
    """Why a GMS stores nothing under this URN, if it does not."""
    if urn != urn.strip():
        return "it has leading or trailing whitespace"
    if "\u241f" in urn:
        return "it holds the unit separator U+241F"
    if _may_be_too_long(urn) and not urn.startswith("urn:li:schemaField:"):
        # Java's URLEncoder, unlike Python's, leaves `*` alone and encodes `~`.
        length = len(quote_plus(urn, safe="*")) + 2 * urn.count("~")
        if length > MAX_URN_LENGTH:
            return f"it is {length} characters long when URL-encoded, and the limit is {MAX_URN_LENGTH}"
    return key_problem(urn)


def _may_be_too_long(urn: str) -> bool:
    return 3 * len(urn.encode()) > MAX_URN_LENGTH


def key_aspect(urn: str) -> Value:
    entity_type, parts = urns.parse(urn)
    return {name: part for (name, _, _), part in zip(_key_fields(entity_type), parts, strict=True)}


def clean(aspect: str, value: Any, unknown: Unknown) -> Value:
    """The aspect with defaults written out and with nulls and `unknown` fields removed. Raises Invalid."""
    cleaned: Value = _aspect_check(aspect)(value, unknown)
    if aspect in _FIELD_LISTS:
        seen = {""}
        for field in cleaned[_FIELD_LISTS[aspect]]:
            if field["fieldPath"] in seen:
                raise Invalid(f"the fieldPath '{field['fieldPath']}' is empty or occurs twice")
            seen.add(field["fieldPath"])
    return cleaned


@cache
def _aspect_check(aspect: str) -> Check:
    return _compile(registry().aspects[aspect].record)


def _mismatch(expected: str, value: Any) -> Invalid:
    return Invalid(f"expected {expected}, found {value!r:.80}")


def _exactly(python_type: type, name: str) -> Check:
    def check(value: Any, unknown: Unknown) -> Any:
        if type(value) is not python_type:
            raise _mismatch(name, value)
        return value

    return check


def _integer(bits: int) -> Check:
    limit = 1 << (bits - 1)

    def check(value: Any, unknown: Unknown) -> Any:
        if type(value) is not int or not -limit <= value < limit:
            raise _mismatch(f"an integer of {bits} bits", value)
        return value

    return check


def _number(value: Any, unknown: Unknown) -> float:
    if type(value) not in (int, float) or abs(value) > 1e308:
        raise _mismatch("a number", value)
    return float(value)


_string = _exactly(str, "a string")
_PRIMITIVES = {
    "string": _string,
    "bytes": _string,
    "boolean": _exactly(bool, "true or false"),
    "int": _integer(32),
    "long": _integer(64),
    "float": _number,
    "double": _number,
}


def _compile(avro_type: Type) -> Check:
    definition = registry().resolve(avro_type)
    if isinstance(definition, str):
        return _PRIMITIVES[definition]
    if isinstance(definition, list):
        return _union({full_name(member): _compile(member) for member in definition})
    match definition["type"]:
        case "record":
            return _record(definition)
        case "enum":
            return _enum(definition["name"], frozenset(definition["symbols"]))
        case "array":
            return _array(_compile(definition["items"]))
        case "map":
            return _map(_compile(definition["values"]))
    return _string


def _enum(name: str, symbols: frozenset[str]) -> Check:
    def check(value: Any, unknown: Unknown) -> Any:
        if type(value) is not str or value not in symbols:
            raise _mismatch(f"a symbol of {name}", value)
        return value

    return check


def _array(item: Check) -> Check:
    def check(value: Any, unknown: Unknown) -> Any:
        if type(value) is not list:
            raise _mismatch("a list", value)
        items: list[Any] = []
        try:
            for element in value:
                items.append(item(element, unknown))
        except Invalid as error:
            error.path = f"[{len(items)}]{error.path}"
            raise
        return items

    return check


def _map(entry: Check) -> Check:
    def check(value: Any, unknown: Unknown) -> Any:
        if type(value) is not dict:
            raise _mismatch("an object", value)
        entries = {}
        try:
            for key, held in value.items():
                entries[key] = entry(held, unknown)
        except Invalid as error:
            error.path = f".{key}{error.path}"
            raise
        return entries

    return check


def _union(members: dict[str, Check]) -> Check:
    def check(value: Any, unknown: Unknown) -> Any:
        if type(value) is dict and len(value) == 1:
            [(tag, held)] = value.items()
            if (name := wire_name(tag)) in members:
                return {name: members[name](held, unknown)}
        raise _mismatch(f"an object whose one key is one of {', '.join(members)}", value)

    return check


def _urn(field: Field) -> Check:
    java_class = field["Urn"]
    held = None if java_class in _GENERAL_URNS else java_class.removesuffix("Urn").lower()
    relationship = field.get("Relationship", {})
    targets = relationship.get("/*", relationship).get("entityTypes", ())
    allowed = {held} if held else {target.lower() for target in targets}

    def check(value: Any, unknown: Unknown) -> Any:
        if problem := key_problem(_string(value, unknown)):
            raise Invalid(f"{value} is no valid URN: {problem}")
        if allowed and urns.entity_type(value).lower() not in allowed:
            raise _mismatch(f"the URN of a {' or '.join(sorted(allowed))}", value)
        return value

    item = _union({"string": check}) if field.get("urn_in_union") else check
    return _array(item) if field.get("urn_is_array") else item


def _with_targets(field: Field, inner: Check) -> Check:
    """Add a check of the entity types that a field's relationships lead to, along paths like
    `/*/destinationUrn`.
    """
    paths = {
        tuple(path.split("/")[1:]): {target.lower() for target in about["entityTypes"]}
        for path, about in field.get("Relationship", {}).items()
        if path.startswith("/") and about and about.get("entityTypes")
    }

    def check(value: Any, unknown: Unknown) -> Any:
        cleaned = inner(value, unknown)
        for steps, allowed in paths.items():
            found = [cleaned]
            for step in steps:
                found = [below for held in found for below in _below(held, step)]
            for urn in found:
                if (
                    isinstance(urn, str)
                    and not key_problem(urn)
                    and urns.entity_type(urn).lower() not in allowed
                ):
                    raise _mismatch(f"the URN of a {' or '.join(sorted(allowed))}", urn)
        return cleaned

    return check if paths else inner


def _below(held: Any, step: str) -> list[Any]:
    if isinstance(held, dict):
        return list(held.values()) if step == "*" else [held[step]] if step in held else []
    return held if isinstance(held, list) and step == "*" else []


def _record(record: Record) -> Check:
    fields = []
    for field in record["fields"]:
        field_check = _urn(field) if "Urn" in field else _with_targets(field, _compile(field["type"]))
        fields.append((field["name"], field_check, _default(field, field_check)))
    names = frozenset(name for name, _, _ in fields)
    # Only the Avro form of an aliased union has this field.
    fields = [field for field in fields if field[0] != "fieldDiscriminator"]

    def check(value: Any, unknown: Unknown) -> Any:
        if type(value) is not dict:
            raise _mismatch(f"a {record['name']} object", value)
        cleaned = {}
        try:
            for name, field_check, default in fields:
                held = value.get(name)
                if held is not None:
                    is_text = field_check is _string and type(held) is str
                    cleaned[name] = held if is_text else field_check(held, unknown)
                elif default is _REQUIRED:
                    raise Invalid("this required field is missing")
                elif default is not None:
                    cleaned[name] = default
        except Invalid as error:
            error.path = f".{name}{error.path}"
            raise
        if not names.issuperset(value):
            unknown += [
                (f"{record['name']}.{key}", held)
                for key, held in value.items()
                if key not in names and held is not None
            ]
        return cleaned

    return check


def _default(field: Field, check: Check) -> Any:
    if "default" not in field:
        return _REQUIRED
    default, members = field["default"], registry().resolve(field["type"])
    if default is None:
        return None
    # Avro writes a union's default without the tag of its member, which is the first.
    return check({full_name(members[0]): default} if isinstance(members, list) else default, [])
