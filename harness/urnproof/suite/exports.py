"""Files of connections or variables, as Airflow exports them, as its local backend reads them, or Astro's."""

import io
from pathlib import Path
from typing import Any, Literal

import msgspec

from urnproof import documents
from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.producers import astro

Kind = Literal["connections", "variables"]

_PREFIXES = {"connections": "AIRFLOW_CONN_", "variables": "AIRFLOW_VAR_"}


def filled_text(path: Path) -> str:
    """The text of a file.

    An empty one is refused: a failed export leaves that, and the pipelines would run with other settings.
    """
    if not (text := read_text(path)).strip():
        raise InputError(f"{path}: the file is empty")
    return text


def connections(path: Path) -> dict[str, Any]:
    """The connections in a file, by name. Each is a URI or Airflow's JSON form."""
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
    """Unwrap a list of one value, as Airflow's local backend does."""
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
    if astro.is_settings_file(content):
        return astro.entries(content, path, kind)
    return {str(name): value for name, value in content.items()}


def environment(path: Path) -> dict[str, str]:
    """The variables in a `.env` file."""
    return _assignments(read_text(path), path)


def _assignments(text: str, path: Path) -> dict[str, str]:
    from dotenv.parser import parse_stream

    found = {}
    for line in parse_stream(io.StringIO(text)):
        if line.error or (line.key and line.value is None):
            # The line may hold a password, so it is not quoted.
            raise InputError(f"{path}: the entry at line {line.original.line} is not NAME=VALUE")
        found.update({line.key: line.value or ""} if line.key else {})
    return found


def _from_env(text: str, path: Path, kind: Kind) -> dict[str, Any]:
    entries = {}
    for name, value in _assignments(text, path).items():
        if name.startswith(_PREFIXES[kind]):
            entries[name.removeprefix(_PREFIXES[kind]).lower()] = value
        elif not name.startswith((*_PREFIXES.values(), "AIRFLOW__")):
            entries[name] = value
    return entries
