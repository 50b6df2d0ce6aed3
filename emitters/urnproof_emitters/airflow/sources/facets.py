"""Reads the lineage that an operator offers to OpenLineage, without using the provider's listener."""

import importlib.util
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.sources import muting

_PROVIDER = "airflow.providers.openlineage"
_METHOD = "get_openlineage_facets_on_"
# What OpenLineage's parser calls an expression that has no name.
_NAMELESS = re.compile(r"_\d+")


class Named(NamedTuple):
    namespace: str
    name: str


class Column(NamedTuple):
    dataset: Named
    name: str


class Facets(NamedTuple):
    """An operator's OpenLineage lineage. `doubt` is set if the provider says that it is incomplete.

    A column edge is (from, to). `schemas` have a dataset's columns in order. `shown` are the facets of the
    job and the run, as JSON.
    """

    inputs: list[Named]
    outputs: list[Named]
    columns: list[tuple[Column, Column]]
    doubt: str | None
    schemas: Mapping[Named, list[str]] = {}
    query: str | None = None
    shown: Mapping[str, Any] = {}


def has_method(task: Any) -> bool:
    return any(hasattr(task, _METHOD + moment) for moment in ("start", "complete", "failure"))


def may_tell(task: Any) -> bool:
    if not (has_method(task) or versions.option("openlineage", "extractors")):
        return False
    return _PROVIDER in sys.modules or importlib.util.find_spec(_PROVIDER) is not None


def read(task: Any, instance: Any, *, failed: bool) -> Facets | None:
    """Ask the operator or its extractor for lineage. None if it has no way to give any.

    This may be slow, raise or never return, so call it from a thread of its own.
    """
    muting.mute_this_thread()
    moments = [
        moment for moment in (*["failure"] * failed, "complete", "start") if hasattr(task, _METHOD + moment)
    ]
    if extractor := _custom_extractor(task):
        ways = [partial(extractor.extract_on_complete, instance)]
    else:
        methods = {moment: getattr(task, _METHOD + moment) for moment in moments}
        ways = [way if moment == "start" else partial(way, instance) for moment, way in methods.items()]
    if not ways:
        return None
    lineage, doubt = _first_answer(ways)
    if lineage is None:
        return Facets([], [], [], doubt)
    inputs, outputs = lineage.inputs or [], lineage.outputs or []
    if "extractionError" in (lineage.run_facets or {}):
        doubt = "it reports an extraction error"
    query = _get((lineage.job_facets or {}).get("sql"), "query")
    schemas = {
        _named(dataset): [_get(field, "name") for field in fields]
        for dataset in (*inputs, *outputs)
        if (fields := _facet(dataset, "schema"))
    }
    shown = {
        f"openlineage_{kind}_facet_{name}": _as_json(facet)
        for kind, held in (("job", lineage.job_facets), ("run", lineage.run_facets))
        for name, facet in (held or {}).items()
    }
    sides = list(map(_named, inputs)), list(map(_named, outputs))
    return Facets(*sides, list(_columns(inputs, outputs, schemas)), doubt, schemas, query, shown)


def _as_json(value: Any) -> Any:
    if fields := getattr(value, "__attrs_attrs__", None):
        value = {field.name: getattr(value, field.name, None) for field in fields}
    if isinstance(value, dict):
        return {key: _as_json(part) for key, part in value.items() if not str(key).startswith("_")}
    return list(map(_as_json, value)) if isinstance(value, list | tuple) else value


def _first_answer(ways: Sequence[Callable[[], Any]]) -> tuple[Any, str | None]:
    """The lineage from the first way that does not raise, and why it may be incomplete if one did."""
    try:
        return ways[0](), None
    except Exception as error:
        for way in ways[1:]:
            with suppress(Exception):
                return way(), f"{type(error).__name__}: {error}"
        raise


def _custom_extractor(task: Any) -> Any:
    """The extractor for this task from `[openlineage] extractors`. If several fit, the last wins."""
    paths = (versions.option("openlineage", "extractors") or "").split(";")
    for path in filter(None, map(str.strip, reversed(paths))):
        module, _, name = path.rpartition(".")
        extractor = getattr(importlib.import_module(module), name)
        if task.task_type in extractor.get_operator_classnames():
            return extractor(task)
    return None


def _named(dataset: Any) -> Named:
    return Named(str(dataset.namespace), str(dataset.name))


def _facet(dataset: Any, name: str) -> Any:
    return _get((getattr(dataset, "facets", None) or {}).get(name), "fields")


def _get(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else getattr(holder, name, None)


def _by_ending(datasets: Iterable[Named]) -> dict[tuple[str, str], Named | None]:
    """Index the datasets by the endings of their names, since column lineage may leave the database out.

    An ending that fits two tables maps to None.
    """
    found: dict[tuple[str, str], Named | None] = {}
    for dataset in datasets:
        parts = dataset.name.lower().split(".")
        for key in ((dataset.namespace, ".".join(parts[start:])) for start in range(len(parts))):
            found[key] = dataset if found.get(key, dataset) == dataset else None
    return found


def _columns(
    inputs: list[Any], outputs: list[Any], schemas: Mapping[Named, list[str]]
) -> Iterator[tuple[Column, Column]]:
    """The column edges of the facets, without those that their schemas contradict."""
    datasets = _by_ending(map(_named, outputs)) | _by_ending(map(_named, inputs))
    spellings = {dataset: {name.lower(): name for name in names} for dataset, names in schemas.items()}

    def column(dataset: Named | None, name: str) -> Column | None:
        if dataset in spellings:
            name = spellings[dataset].get(name.lower(), "")
        return Column(dataset, name) if dataset and name and not _NAMELESS.fullmatch(name) else None

    for output in outputs:
        for name, field in (_facet(output, "columnLineage") or {}).items():
            for source in _get(field, "inputFields") or ():
                dataset = datasets.get((_get(source, "namespace"), _get(source, "name").lower()))
                upstream, downstream = column(dataset, _get(source, "field")), column(_named(output), name)
                if upstream and downstream:
                    yield upstream, downstream
