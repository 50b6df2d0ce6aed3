"""Files of connections or variables, as Airflow exports them, as its local backend reads them, or Astro's."""

import io
from pathlib import Path
from typing import Any, Literal

import msgspec

from urnproof import documents
from urnproof.errors import InputError
from urnproof.files import read_text

Kind = Literal["connections", "variables"]

_PREFIXES = {"connections": "AIRFLOW_CONN_", "variables": "AIRFLOW_VAR_"}
_ASTRO_SECTIONS = {"connections", "variables", "pools"}


def filled_text(path: Path) -> str:
    """An empty file is what a failed export leaves, and would compare the pipelines under other settings."""
    if not (text := read_text(path)).strip():
        raise InputError(f"{path}: the file is empty")
    return text


def connections(path: Path) -> dict[str, Any]:
    """Each is a URI or Airflow's JSON form."""
    return {name: _sole(given) for name, given in _entries(path, "connections").items()}


def variables(path: Path) -> dict[str, str]:
    entries = _entries(path, "variables")
    if _suffix(path) != "json":
        # The local backend hands on what YAML has read, and a template then spells it as Python does.
        entries = {name: _sole(value) for name, value in entries.items() if value is not None}
        entries = {name: v if isinstance(v, dict | list) else str(v) for name, v in entries.items()}
    return {name: _variable(value) for name, value in entries.items()}


def _suffix(path: Path) -> str:
    return path.name.lower().rpartition(".")[2]


def _sole(value: Any) -> Any:
    """The local backend takes a list of one value for that value."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _variable(value: Any) -> str:
    if isinstance(value, dict) and value.keys() == {"value", "description"}:
        value = value["value"]
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _entries(path: Path, kind: Kind) -> dict[str, Any]:
    text = filled_text(path)
    if _suffix(path) == "env":
        return _from_env(text, path, kind)
    try:
        content = msgspec.json.decode(text) if _suffix(path) == "json" else documents.parse(text, path)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: it must map each name to its value, as Airflow's export does")
    astro = content.get("airflow")
    if len(content) == 1 and isinstance(astro, dict) and astro and astro.keys() <= _ASTRO_SECTIONS:
        return _from_astro(astro.get(kind) or [], path, kind)
    return {str(name): value for name, value in content.items()}


def _from_env(text: str, path: Path, kind: Kind) -> dict[str, Any]:
    from dotenv.parser import parse_stream

    entries = {}
    for line in parse_stream(io.StringIO(text)):
        if line.error or (line.key and line.value is None):
            # The line may hold a password, so it is not quoted.
            raise InputError(f"{path}: the entry at line {line.original.line} is not NAME=VALUE")
        if line.key and line.key.startswith(_PREFIXES[kind]):
            entries[line.key.removeprefix(_PREFIXES[kind]).lower()] = line.value
        elif line.key and not line.key.startswith((*_PREFIXES.values(), "AIRFLOW__")):
            entries[line.key] = line.value
    return entries


def _from_astro(listed: Any, path: Path, kind: Kind) -> dict[str, Any]:
    """Astro's `airflow_settings.yaml`. Its template has an entry with no name in each section."""
    if not (isinstance(listed, list) and all(isinstance(entry, dict) for entry in listed)):
        raise InputError(f"{path}: airflow.{kind}: it must be a list of entries, as Astro writes it")
    name_key, entries = "conn_id" if kind == "connections" else "variable_name", {}
    for number, entry in enumerate(listed):
        given = {str(key): value for key, value in entry.items() if value not in (None, "")}
        if name_key not in given:
            if given.keys() - {"conn_extra"}:
                raise InputError(f"{path}: airflow.{kind}[{number}]: it has no {name_key}")
            continue
        name = str(given.pop(name_key))
        if kind == "variables":
            for key in given:
                documents.check_name(key, ["variable_value"], "key", path, f"airflow.variables[{number}]")
            entries[name] = given.get("variable_value", "")
        elif "conn_uri" in given and "conn_type" not in given:
            entries[name] = given["conn_uri"]
        else:
            given.pop("conn_uri", None)
            entries[name] = {
                key if key == "conn_type" else key.removeprefix("conn_"): value
                for key, value in given.items()
            }
    return entries
