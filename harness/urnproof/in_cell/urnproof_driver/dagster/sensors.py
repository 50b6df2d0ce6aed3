"""The user's own DataHub sensors, made again with the cell's plugin and pointed at the mock GMS."""

import contextlib
import dataclasses
import importlib.util
import inspect
import os
import pkgutil
import sys
import types
from collections import defaultdict
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from dagster import CodeLocationSelector, JobSelector, RepositorySelector

from urnproof_case.dagster import datahub_sensor, load
from urnproof_driver import Message

_OFFICIAL, _OURS = "datahub_dagster_plugin", "urnproof_emitters.dagster"
# Where definitions import each of the plugins' names from. The role is its key in `matrix.yaml`.
_NAMES = {
    "sensor": [f"{_OFFICIAL}.sensors.datahub_sensors:make_datahub_sensor", f"{_OURS}:make_datahub_sensor"],
    "config": [
        f"{_OFFICIAL}.sensors.datahub_sensors:DatahubDagsterSourceConfig",
        f"{_OFFICIAL}.client.dagster_generator:DatahubDagsterSourceConfig",
        f"{_OURS}:DatahubDagsterSourceConfig",
    ],
    "lineage": [f"{_OFFICIAL}.client.dagster_generator:DatasetLineage", f"{_OURS}:DatasetLineage"],
    "dataset_urn": [
        "datahub.metadata.urns:DatasetUrn",
        "datahub.utilities.urns.dataset_urn:DatasetUrn",
        f"{_OURS}:DatasetUrn",
    ],
    "client": [
        "datahub.ingestion.graph.client:DatahubClientConfig",
        "datahub.ingestion.graph.config:DatahubClientConfig",
        f"{_OURS}:DatahubClientConfig",
    ],
}
# The settings that say where a sensor sends to. A cell has its own.
_DESTINATIONS = ("datahub_client_config", "kafka", "file")


class Made(NamedTuple):
    """A sensor that the definitions made, and the arguments that they gave."""

    sensor: Any
    arguments: Message


def settings() -> list[str]:
    return list(_defaults(load("config")))


def _defaults(config: Any) -> Message:
    """The fields of a dataclass or of a pydantic model, each with its default."""
    if dataclasses.is_dataclass(config):
        return {field.name: field.default for field in dataclasses.fields(config)}
    fields = getattr(config, "model_fields", None) or config.__fields__
    return {name: field.default for name, field in fields.items()}


def watch_factories() -> list[Made]:
    """A list that gains each sensor that any plugin's `make_datahub_sensor` makes from now on."""
    made: list[Made] = []

    def watch(factory: Any) -> None:
        def make_datahub_sensor(*arguments: Any, **options: Any) -> Any:
            sensor = factory(*arguments, **options)
            made.append(Made(sensor, inspect.signature(factory).bind(*arguments, **options).arguments))
            return sensor

        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get("make_datahub_sensor") is factory:
                vars(module)["make_datahub_sensor"] = make_datahub_sensor

    factories = {load("sensor")}
    for name in _NAMES["sensor"]:
        with contextlib.suppress(ImportError, AttributeError):
            factories.add(pkgutil.resolve_name(name))
    for factory in factories:
        watch(factory)
    lend_names()
    return made


def lend_names() -> None:
    """Let definitions that import from a plugin which is not installed get this plugin's names, as after a
    switch.
    """
    roles: dict[str, dict[str, str]] = defaultdict(dict)
    for role, places in _NAMES.items():
        for module, _, attribute in (place.partition(":") for place in places):
            roles[module][attribute] = role
    absent = {
        root for root in {name.partition(".")[0] for name in roles} if not importlib.util.find_spec(root)
    }
    for module in (module for module in roles if module.partition(".")[0] in absent):
        for name in accumulate(module.split("."), "{}.{}".format):
            sys.modules.setdefault(name, types.ModuleType(name)).__path__ = []
        vars(sys.modules[module])["__getattr__"] = partial(_lent, roles[module])


def _lent(roles: dict[str, str], attribute: str) -> Any:
    if attribute not in roles:
        raise AttributeError(attribute)
    # A step's own process imports the definitions again, and `sitecustomize` then lends the names there.
    os.environ["URNPROOF_LENT"] = "1"
    # Both plugins take a dict for the client's config, and the cell's own replaces it anyway.
    return dict if roles[attribute] == "client" else load(roles[attribute])


def remake(made: list[Made], repository: Any, overrides: Message) -> tuple[list[Any], dict[str, str]]:
    """Make the user's sensors again.

    Returns the sensors to tick, and the reason for each one that could not be made.
    """
    defined = {sensor.name: sensor for sensor in repository.sensor_defs}
    theirs = [entry for entry in made if entry.sensor.name in defined] or list(made)
    failed = {
        f"sensor {name}": "it uses DataHub but does not come from `make_datahub_sensor`, so it is not run"
        for name in defined.keys() - {entry.sensor.name for entry in theirs}
        if _uses_datahub(defined[name])
    }
    sensors, known = [], settings()
    for sensor, arguments in theirs:
        config = arguments.get("config")
        given = {
            name: value
            for name, default in (_defaults(type(config)) if config else {}).items()
            if name not in _DESTINATIONS and (value := getattr(config, name)) != default
        }
        if lacking := sorted(given.keys() - known):
            failed[f"sensor {sensor.name}"] = f"this plugin has no setting {', '.join(lacking)}"
        taken = {name: value for name, value in given.items() if name in known and name not in overrides}
        sensors.append(datahub_sensor(sensor_options=_monitoring(arguments), **taken))
    return sensors or [datahub_sensor()], failed


def _monitoring(arguments: Message) -> Message:
    """The sensor's monitoring arguments.

    A selector names a code location of the user's deployment, so it is replaced by all jobs here.
    """
    jobs = [*(arguments.get("monitored_jobs") or ()), *(arguments.get("job_selection") or ())]
    selectors = (CodeLocationSelector, RepositorySelector, JobSelector)
    return {"monitored_jobs": jobs} if jobs and not any(isinstance(job, selectors) for job in jobs) else {}


def _uses_datahub(sensor: Any) -> bool:
    """Whether a sensor seems to send to DataHub, judged by its name and by the names that its
    functions use.
    """
    words, pending, seen = [sensor.name], [getattr(sensor, "_raw_fn", None)], set()
    while pending:
        held = pending.pop()
        function = getattr(held, "__func__", held)
        if not isinstance(function, types.FunctionType) or function in seen:
            continue
        seen.add(function)
        names = function.__code__.co_names
        words += [function.__module__, *names]
        words += [getattr(function.__globals__.get(name), "__module__", None) or "" for name in names]
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):
                pending.append(cell.cell_contents)
    return any("datahub" in str(word).lower() for word in words)
