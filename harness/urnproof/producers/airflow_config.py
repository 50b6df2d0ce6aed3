"""A user's `airflow.cfg` and `AIRFLOW__*` variables, and which of their options a cell may be given."""

import configparser
import re
from collections.abc import Mapping
from pathlib import Path

from urnproof.errors import InputError

CONNECTION_PREFIX = "AIRFLOW_CONN_"
PLUGIN_SECTION = "datahub"
# The option in which a user lists more names that mark a secret.
SECRET_NAMES = ("core", "sensitive_var_conn_names")

# Sections that name a server, a backend or a place. Ours stand instead, or they are off.
_OURS = re.compile(
    r"api.*|celery.*|common.io|dag_processor|database|elasticsearch|email|execution_api|fab|kerberos|kubernetes.*"
    r"|lineage|logging|metrics|opensearch|scheduler|secrets|sentry|smtp|state_store|traces|triggerer|usage_.*"
    r"|webserver|workers"
)
# Of these sections, only the keys that bear on names are taken.
_TAKEN = {
    "core": {
        "allowed_deserialization_classes",
        "dag_discovery_safe_mode",
        "dag_ignore_file_syntax",
        "default_timezone",
    },
    "openlineage": {"disabled_for_operators", "extractors", "namespace", "selective_enable"},
}

# (section, key) -> value
Options = dict[tuple[str, str], str]


def variable_for(section: str, key: str) -> str:
    return f"AIRFLOW__{section.replace('.', '_')}__{key}".upper()


def is_passed_on(section: str, key: str) -> bool:
    if _OURS.fullmatch(section) or key.endswith(("_cmd", "_secret")):
        return False
    return key in _TAKEN.get(section, [key])


def option_of(variable: str) -> tuple[str, str] | None:
    if not (variable.startswith("AIRFLOW__") and variable.count("__") > 1):
        return None
    _, section, key = variable.lower().split("__", 2)
    return section, key


def options(text: str, path: Path | None, env: Mapping[str, str]) -> Options:
    """The options of `airflow.cfg`, overridden by those in the environment."""
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(text, str(path))
    except configparser.Error as error:
        # Its own message would quote the line, which may hold a password.
        line = getattr(error, "lineno", None) or getattr(error, "errors", [("?",)])[0][0]
        raise InputError(f"{path}: line {line} is neither a [section] nor a key = value") from None
    return {
        (section.strip().lower(), key): value.replace("%%", "%")
        for section in parser.sections()
        for key, value in parser.items(section)
    } | {option: value for name, value in env.items() if (option := option_of(name))}
