"""The section `[datahub]` of Airflow's configuration, and the variables that switch the listener."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from urnproof_emitters import path_specs, urns
from urnproof_emitters.gms import EMIT_MODES
from urnproof_emitters.path_specs import PathSpecs

KILL_SWITCH = "AIRFLOW_VAR_DATAHUB_AIRFLOW_PLUGIN_DISABLE_LISTENER"
_THREAD = "DATAHUB_AIRFLOW_PLUGIN_RUN_IN_THREAD"
_MAX_RETRIES = 10
_TRUE, _FALSE = ("true", "t", "yes", "y", "on", "1"), ("false", "f", "no", "n", "off", "0")


class Patterns(NamedTuple):
    """DataHub's allow and deny lists: each is matched from the start, whatever the letter case."""

    allow: tuple[re.Pattern[str], ...] | None = None
    deny: tuple[re.Pattern[str], ...] = ()

    def allows(self, name: str) -> bool:
        allowed = self.allow is None or any(pattern.match(name) for pattern in self.allow)
        return allowed and not any(pattern.match(name) for pattern in self.deny)


class Override(NamedTuple):
    """How the recipe that ingests one server names its datasets."""

    platform: str | None = None
    platform_instance: str | None = None
    env: str | None = None
    lower_case: bool | None = None
    database: str | None = None
    schema: str | None = None

    def defaults(self, own: tuple[str | None, ...]) -> tuple[str | None, ...]:
        """The database and schema of an unqualified table, given those of the server, which may have one
        level.
        """
        if len(own) == 1 and not (self.database and self.schema):
            return (self.database or self.schema or own[0],)
        database, schema = (None, None, *own)[-2:]
        return self.database or database, self.schema or schema


class Settings(NamedTuple):
    urnproof_enabled: bool = True
    gms_url: str | None = None
    token: str | None = None
    conn_id: str = "datahub_rest_default"
    timeout_sec: float = 10
    retries: int | None = None
    ssl_verify: bool = True
    emit_mode: str = "ASYNC"
    cluster: str = "prod"
    platform_instance: str | None = None
    dag_filter_str: Patterns = Patterns()
    capture_ownership_info: bool = True
    capture_ownership_as_group: bool = False
    capture_tags_info: bool = True
    capture_executions: bool = True
    materialize_iolets: bool = True
    enable_datajob_lineage: bool = True
    capture_airflow_assets: bool = True
    enable_openlineage_facets: bool = True
    openlineage_timeout_sec: float = 5
    supplement_with_sql_parser: bool = True
    athena_include_result_location: bool = False
    dataset_naming: str = "ingestion"
    dataset_env: str | None = None
    dataset_pattern: Patterns = Patterns()
    s3_extension: str = "keep"
    connection_naming: Mapping[str, Override] = {}
    path_specs: PathSpecs = PathSpecs()
    soft_delete_removed: bool = True
    enable_extractors: bool = True
    extract_athena_operator: bool = True
    extract_bigquery_insert_job_operator: bool = True
    extract_teradata_operator: bool = True
    normalize_object_storage_urns: bool = True
    capture_ol_file_datasets: bool | None = None
    capture_bigquery_temp_datasets: bool = False
    bigquery_temp_table_dataset_prefix: str = "_"
    datajob_url_link: str | None = None
    log_level: str | None = None
    debug_emitter: bool = False
    threaded: bool = True
    patience: float = 8

    def __repr__(self) -> str:
        return "Settings(...)"

    @property
    def cluster_env(self) -> str | None:
        return self.cluster.upper() if self.cluster.upper() in urns.ENVS else None

    @property
    def captures_local_files(self) -> bool:
        by_default = self.dataset_naming != "official"
        return by_default if self.capture_ol_file_datasets is None else self.capture_ol_file_datasets

    @property
    def hidden_prefix(self) -> str:
        return "" if self.capture_bigquery_temp_datasets else self.bigquery_temp_table_dataset_prefix

    @property
    def env(self) -> str:
        return self.dataset_env or self.cluster_env or urns.DEFAULT_ENV


def killed() -> bool:
    return os.environ.get(KILL_SWITCH, "").strip().lower() in _TRUE


def flag(text: object) -> bool:
    if (word := str(text).strip().lower()) not in _TRUE + _FALSE:
        raise ValueError(f"'{text}' is neither true nor false")
    return word in _TRUE


def _seconds(text: str) -> float:
    if not 0 <= (number := float(text)) <= 86_400:
        raise ValueError(f"{text} is not between 0 and 86400")
    return number


def _timeout(text: str) -> float:
    if not (number := _seconds(text)):
        raise ValueError("it must be more than 0")
    return number


def _retries(text: str) -> int:
    if not 0 <= (number := int(text)) <= _MAX_RETRIES:
        raise ValueError(f"{text} is not between 0 and {_MAX_RETRIES}")
    return number


def _one_of(*words: str) -> Callable[[str], str]:
    def choose(text: str) -> str:
        for word in words:
            if word.lower() == text.lower():
                return word
        raise ValueError(f"'{text}' is none of {', '.join(words)}")

    return choose


_env = _one_of(*sorted(urns.ENVS))


def _object(value: Any, keys: tuple[str, ...] | None = None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("a JSON object is needed")
    for key in value:
        if keys and key not in keys:
            raise ValueError(f"the key '{key}' is none of {', '.join(keys)}")
    return value


def _patterns(text: str) -> Patterns:
    given = _object(json.loads(text), ("allow", "deny", "ignoreCase"))
    flags = re.IGNORECASE if flag(given.pop("ignoreCase", True)) else 0
    if not all(isinstance(pattern_list, list) for pattern_list in given.values()):
        raise ValueError("`allow` and `deny` must be lists")
    return Patterns(**{key: tuple(re.compile(item, flags) for item in items) for key, items in given.items()})


def _overrides(text: str) -> dict[str, Override]:
    readers: dict[str, Callable[[str], Any]] = {"env": _env, "lower_case": flag}
    return {
        name: Override(
            **{
                key: readers.get(key, str)(str(value))
                for key, value in _object(given, Override._fields).items()
                if value is not None
            }
        )
        for name, given in _object(json.loads(text)).items()
    }


_READERS: dict[str, Callable[[str], Any]] = {
    **{key: flag for key, default in Settings._field_defaults.items() if isinstance(default, bool)},
    "timeout_sec": _timeout,
    "openlineage_timeout_sec": _timeout,
    "patience": _seconds,
    "retries": _retries,
    "emit_mode": _one_of(*EMIT_MODES),
    "dataset_naming": _one_of("ingestion", "official"),
    "s3_extension": _one_of("keep", "underscore"),
    "dataset_env": _env,
    "dag_filter_str": _patterns,
    "dataset_pattern": _patterns,
    "connection_naming": _overrides,
    "path_specs": lambda text: path_specs.read(json.loads(text)),
    "capture_ol_file_datasets": flag,
    "datajob_url_link": _one_of("grid", "taskinstance", "tasks"),
    "log_level": _one_of("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"),
}
# Keys of DataHub's plugin -> the values that say what we do anyway, and why another changes nothing.
_FIXED = {
    "disable_openlineage_plugin": (
        _FALSE,
        "we leave OpenLineage alone. `[openlineage] disabled` turns it off",
    ),
    "enable_multi_statement_sql_parsing": (_TRUE, "every statement is always parsed"),
    "patch_sql_parser": (_TRUE, "we patch no parser. `supplement_with_sql_parser` turns our own off"),
    "render_templates": (_TRUE, "a name with a template left in it would be no dataset's"),
    "emit_mode": (("async", "sync_primary"), "its `_WAIT` is ignored, as no task waits for DataHub's index"),
    "enabled": (_TRUE + _FALSE, "it is neither true nor false"),
}
_VARIABLES = {"threaded": _THREAD, "patience": f"{_THREAD}_TIMEOUT"}


def read(option: Callable[[str], str | None]) -> Settings:
    """Read the settings through `option`, which gives the value of one key.

    An empty value means the default, and a bad one raises ValueError.
    """
    values = {}
    for field in Settings._fields:
        if field in _VARIABLES:
            place, text = _VARIABLES[field], os.environ.get(_VARIABLES[field])
        else:
            # `enabled` also turns DataHub's own plugin off, which a team that keeps its entities must do.
            key = "enabled" if field == "urnproof_enabled" and not option(field) else field
            place, text = f"[datahub] {key}", option(key)
        if text := (text or "").strip():
            try:
                values[field] = _READERS.get(field, str)(text)
            except (ValueError, TypeError, re.error) as error:
                raise ValueError(f"{place}: {error}") from None
    return Settings(**values)


def without_effect(keys: Iterable[str], option: Callable[[str], str | None]) -> Iterator[str]:
    """A warning for each of the user's `keys` that changes nothing here."""
    for key in sorted(keys):
        if key in _FIXED:
            harmless, why = _FIXED[key]
            if (value := (option(key) or "").strip().lower()) and value not in harmless:
                yield f"[datahub] {key} = {value} has no effect here: {why}"
        elif re.sub(r"_(cmd|secret)$", "", key) not in set(Settings._fields) - _VARIABLES.keys():
            yield f"[datahub] {key} has no effect here: urnproof-emitters has no such setting"
