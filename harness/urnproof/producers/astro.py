"""`airflow_settings.yaml`, in which an Astro project keeps its Airflow connections and variables."""

from pathlib import Path
from typing import Any, Literal

from urnproof import documents
from urnproof.errors import InputError

_SECTIONS = {"connections", "variables", "pools"}


def is_settings_file(content: dict[Any, Any]) -> bool:
    sections = content.get("airflow")
    return (
        len(content) == 1 and isinstance(sections, dict) and bool(sections) and sections.keys() <= _SECTIONS
    )


def entries(content: dict[Any, Any], path: Path, kind: Literal["connections", "variables"]) -> dict[str, Any]:
    """The connections or variables by name. Entries with no name, as in Astro's template, are skipped."""
    listed = content["airflow"].get(kind) or []
    if not (isinstance(listed, list) and all(isinstance(entry, dict) for entry in listed)):
        raise InputError(f"{path}: airflow.{kind}: it must be a list of entries, as Astro writes it")
    name_key, found = "conn_id" if kind == "connections" else "variable_name", {}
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
            found[name] = given.get("variable_value", "")
        elif "conn_uri" in given and "conn_type" not in given:
            found[name] = given["conn_uri"]
        else:
            given.pop("conn_uri", None)
            found[name] = {
                key if key == "conn_type" else key.removeprefix("conn_"): value
                for key, value in given.items()
            }
    return found
