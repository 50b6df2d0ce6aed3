"""Gives a user's own DAGs what they expect: connections, variables, settings and a plugin's classes."""

import contextlib
import importlib
import importlib.util
import json
import os
import re
import sys
import types
from collections import Counter
from pathlib import Path
from typing import Any

from urnproof_driver import UNKNOWN, Message, reads

_PLUGINS = ("datahub_airflow_plugin", "datahub_airflow_plugin_lite", "urnproof_emitters.airflow")
_LOCAL_SETTINGS = "airflow_local_settings.py"


def lend_entities() -> None:
    """Let DAGs that import another plugin's `Dataset` and `Urn` get this plugin's, as they would after a
    switch.
    """
    own = os.environ["URNPROOF_ENTITIES"]
    for package in _PLUGINS if own else ():
        if not importlib.util.find_spec(root := package.partition(".")[0]):
            for name in {root, package}:
                sys.modules[name] = types.ModuleType(name)
                sys.modules[name].__path__ = []
            sys.modules[f"{package}.entities"] = entities = importlib.import_module(own)
            vars(sys.modules[package])["entities"] = entities


def export(job: Message) -> None:
    """Put variables and connections into the environment, the only place where top-level code finds them on
    Airflow 3.
    """
    connections = {name: json.dumps(fields) for name, fields in job["connections"].items()}
    for prefix, values in (("AIRFLOW_VAR_", job["variables"]), ("AIRFLOW_CONN_", connections)):
        # Names that differ only in letter case would get one value. They are left to the database.
        spellings = Counter(map(str.upper, values))
        for name, value in values.items():
            if spellings[name.upper()] == 1 and "=" not in name:
                os.environ.setdefault(prefix + name.upper(), value)
    # Airflow has read its own by now. DAGs find their project's files by it.
    os.environ["AIRFLOW_HOME"] = str(Path(os.environ["AIRFLOW__CORE__DAGS_FOLDER"]).parent)
    # SQLite's connections point into it.
    Path(UNKNOWN).mkdir()


def restrict_hooks(for_hooks: Message) -> None:
    """Give providers' hooks these connections, which cannot log in.

    The DAG's own code still reads the full ones.
    """
    hook = _imported("airflow.sdk.bases.hook", "airflow.hooks.base")[0].BaseHook
    original = hook.get_connection.__func__

    def get_connection(cls: Any, conn_id: str, *arguments: Any, **options: Any) -> Any:
        found = original(cls, conn_id, *arguments, **options)
        fields = for_hooks.get(conn_id) or for_hooks.get(str(conn_id).lower())
        caller = sys._getframe(1).f_code.co_filename
        # Cosmos only writes a dbt profile from it, whose address is part of each Asset's URI.
        if fields is None or reads.is_users(caller) or "/cosmos/profiles/" in caller:
            return found
        return type(found)(conn_id=conn_id, **fields | {"extra": json.dumps(fields["extra"])})

    hook.get_connection = classmethod(get_connection)


def isolate_extractors() -> None:
    """Give each task fresh caches in OpenLineage's old extractors, as its own process would.

    They go by task id and by operator, so a task would get the tables or the platform of an earlier one.
    """
    from airflow.listeners import hookimpl
    from airflow.listeners.listener import get_listener_manager

    listeners = get_listener_manager()
    managers = [getattr(listener, "extractor_manager", None) for listener in listeners.pm.get_plugins()]
    holders = [
        holder for manager in managers for holder in (manager, getattr(manager, "task_to_extractor", None))
    ]
    fresh = [
        (holder, dict(holder.extractors)) for holder in holders if holder and hasattr(holder, "extractors")
    ]

    def on_starting() -> None:
        for holder, extractors in fresh:
            holder.extractors = dict(extractors)

    module = types.ModuleType("urnproof_fresh_extractors")
    vars(module)["on_starting"] = hookimpl(on_starting)
    listeners.add_listener(module)


def watch_settings() -> set[str]:
    """A set that gains each key of `[datahub]` as it is read."""
    read: set[str] = set()

    def watch(configuration: Any) -> None:
        original = configuration.get

        def get(self: Any, section: str, key: str, *arguments: Any, **options: Any) -> Any:
            if str(section).lower() == "datahub":
                read.add(str(key).lower())
            return original(self, section, key, *arguments, **options)

        configuration.get = get

    for configuration in {
        type(module.conf) for module in _imported("airflow.configuration", "airflow.sdk.configuration")
    }:
        watch(configuration)
    return read


def _imported(*names: str) -> list[Any]:
    """Import those of the modules that this version of Airflow has."""
    modules = []
    for name in names:
        with contextlib.suppress(ImportError):
            modules.append(importlib.import_module(name))
    return modules


def unloaded_policies(folder: Path, python_path: list[str]) -> dict[str, str]:
    """The files of cluster policies, to report as not loaded.

    They can change any task's inlets and outlets.
    """
    for place in (folder, folder.parent / "config", folder.parent / "plugins", *map(Path, python_path)):
        path = place / _LOCAL_SETTINGS
        if path.is_file() and re.search(rb"\b(task|dag)_policy\b", path.read_bytes()):
            return {_LOCAL_SETTINGS: "its cluster policies are not applied, and they may change lineage"}
    return {}
