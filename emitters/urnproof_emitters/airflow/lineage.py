"""The lineage of one try of a task, merged from its sources."""

import logging
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache, partial
from typing import Any, TypeVar

from urnproof_emitters import masking, schemas, time_limit, urns
from urnproof_emitters.airflow import operator_lineage, versions
from urnproof_emitters.airflow.namer import Namer
from urnproof_emitters.airflow.settings import Settings
from urnproof_emitters.airflow.sources import facets, statements, transfers
from urnproof_emitters.delivery import Delivery

log = logging.getLogger(__name__)

T = TypeVar("T")

# For rendering, parsing and looking up connections, of which only a secrets backend can take long.
_OWN_SECONDS = 5


class Lineage:
    """What one try read and wrote.

    `gaps` are the reasons why it may be incomplete. `varies` is set if another copy of a mapped task could
    have different lineage. `has_all_columns` is unset if column edges alone may be missing. `facets` are
    those of its job and its run.
    """

    def __init__(self) -> None:
        self.inputs: set[str] = set()
        self.outputs: set[str] = set()
        self.jobs: set[str] = set()
        self.columns: set[tuple[str, str]] = set()
        self.gaps: list[str] = []
        self.varies, self.has_all_columns = False, True
        self.facets: Mapping[str, Any] = {}


def declared(task: Any) -> tuple[list[Any], list[Any]]:
    """The task's inlets and outlets.

    Airflow 2 removes plain strings from the inlets of a running task, so those are taken from the DAG.
    """
    original = task.dag.get_task(task.task_id)
    texts = [inlet for inlet in _listed(original.inlets) if isinstance(inlet, str)]
    return [*_listed(task.inlets), *texts], _listed(task.outlets)


def is_slow(settings: Settings, task: Any) -> bool:
    """Whether collecting lineage will call the operator's own code, which may take long."""
    # As with DataHub's plugin, which takes facets through its extractors only on Airflow 2.
    is_wanted = settings.enable_openlineage_facets and (settings.enable_extractors or versions.AIRFLOW_3)
    return is_wanted and facets.may_tell(task) and not _has_own_names(settings, task)


def _has_own_names(settings: Settings, task: Any) -> bool:
    return (
        settings.enable_extractors and settings.dataset_naming != "official" and transfers.copies_files(task)
    )


def _is_transfer(settings: Settings, task: Any) -> bool:
    """Whether lineage is read from the task's arguments."""
    is_silent = settings.enable_extractors and transfers.may_name(task) and not facets.has_method(task)
    return is_silent or _has_own_names(settings, task)


def _listed(iolets: Any) -> list[Any]:
    return list(iolets) if isinstance(iolets, list | tuple | set) else [iolets] * (iolets is not None)


class Collector:
    def __init__(
        self,
        settings: Settings,
        instance: Any,
        at_start: Any,
        deadline: float,
        connect: Callable[[], Delivery],
    ) -> None:
        """A source that has not answered by `deadline` is given up. `connect` is for reading schemas."""
        self._deadline, self._connect = deadline, connect
        self._settings, self._instance, self._task, self._at_start = (
            settings,
            instance,
            instance.task,
            at_start,
        )
        self._context = cache(partial(versions.template_context, instance, at_start))
        self._lookup = cache(partial(versions.connection, supervised=versions.is_supervised(instance)))
        self._namer = Namer(settings, self._lookup)
        self._lineage, self._is_slow = Lineage(), is_slow(settings, self._task)

    def collect(self, outcome: str) -> Lineage:
        """Each source runs in a thread of its own, with a time limit and a database session of its own."""
        lineage = self._lineage
        inlets, outlets = declared(self._task)
        if inlets or outlets:
            self._merge(
                self._bounded("inlets and outlets", _OWN_SECONDS, partial(self._declared, inlets, outlets))
            )
        settings, task = self._settings, self._task
        if outcome == "SKIPPED":
            return lineage
        is_transfer = _is_transfer(settings, task)
        if self._is_slow or (not is_transfer and statements.may_have_sql(settings, task)):
            lineage.varies = True
            self._merge(self._observed(failed=outcome == "FAILURE"))
        if is_transfer:
            lineage.varies = True
            self._merge(self._bounded("its arguments", _OWN_SECONDS, self._transferred))
        return lineage

    @property
    def _time_left(self) -> float:
        return round(max(self._deadline - time.monotonic(), 0), 2)

    def _bounded(self, source: str, seconds: float, call: Callable[[], T]) -> T | None:
        try:
            return time_limit.within(min(seconds, self._time_left), call)
        except Exception as error:  # noqa: BLE001
            self._lineage.gaps.append(f"{source}: {type(error).__name__}: {error}")
            return None

    def _merge(self, part: Lineage | None) -> None:
        if part is None:
            return
        whole = self._lineage
        named = part.inputs | part.outputs | part.jobs
        kept = set(filter(self._is_kept, named))
        whole.inputs |= part.inputs & kept
        whole.outputs |= part.outputs & kept
        whole.jobs |= part.jobs & kept
        dropped = tuple(f"urn:li:schemaField:({urn}," for urn in named - kept)
        whole.columns |= {edge for edge in part.columns if not any(end.startswith(dropped) for end in edge)}
        whole.gaps += part.gaps
        whole.varies |= part.varies

    def _is_kept(self, urn: str) -> bool:
        if problem := urns.problem(urn):
            log.warning("DataHub: %s is left out of the lineage: %s", versions.masked(urn), problem)
            return False
        if urns.kind(urn) == "dataJob":
            return True
        return self._settings.dataset_pattern.allows(":".join(urns.dataset_parts(urn)[:2]))

    def _declared(self, inlets: list[Any], outlets: list[Any]) -> Lineage:
        found = Lineage()
        for iolets, side in ((inlets, found.inputs), (outlets, found.outputs)):
            for iolet in iolets:
                try:
                    side.update(filter(None, self._urns(iolet, found, is_inlet=side is found.inputs)))
                except Exception as error:  # noqa: BLE001
                    found.gaps.append(f"a {type(iolet).__name__}: {type(error).__name__}: {error}")
        found.jobs = {urn for urn in found.inputs if urn.startswith("urn:li:dataJob:")}
        found.inputs -= found.jobs
        found.outputs = {urn for urn in found.outputs if not urn.startswith("urn:li:dataJob:")}
        return found

    def _urns(self, iolet: Any, found: Lineage, *, is_inlet: bool) -> Iterator[str | None]:
        def rendered(text: str) -> str:
            if "{{" not in text and "{%" not in text:
                return text
            found.varies = True
            result = str(self._task.render_template(text, self._context()))
            if versions.masked(result) != result and versions.masked(text) == text:
                raise ValueError("its rendered name holds a secret")
            return result

        urn = iolet if isinstance(iolet, str) else getattr(iolet, "urn", None)
        if isinstance(urn, str):
            if all(hasattr(iolet, name) for name in ("platform", "name", "env", "platform_instance")):
                # Field by field, since the URN has escaped the commas and brackets of a template.
                fields = (iolet.platform, iolet.name, iolet.env, iolet.platform_instance or "")
                platform, name, env, instance = map(rendered, fields)
                done = platform, self._settings.path_specs.name(platform, name), env, instance
                yield urn if done == fields else urns.dataset(*done)
            # Any other string is a task id to Airflow 2.
            elif urn.startswith("urn:"):
                yield self._settings.path_specs.urn(rendered(urn))
        elif not self._settings.capture_airflow_assets:
            return
        elif versions.is_a(iolet, "AssetAlias", "DatasetAlias"):
            found.varies = True
            if is_inlet:
                uris = versions.last_behind_alias(self._context(), iolet)
            else:
                uris = versions.put_behind_alias(self._instance, self._at_start, iolet)
            yield from (self._namer.urn(self._namer.from_uri(uri)) for uri in uris)
        elif versions.is_a(iolet, "Asset", "Dataset", "AssetUriRef") and getattr(iolet, "uri", None):
            yield self._namer.urn(self._namer.from_uri(rendered(iolet.uri)))

    def _transferred(self) -> Lineage:
        found, named = Lineage(), transfers.read(self._task, self._lookup)
        for uris, side in ((named.reads, found.inputs), (named.writes, found.outputs)):
            side.update(filter(None, (self._namer.urn(self._namer.from_uri(uri)) for uri in uris)))
        for script in named.scripts:
            seen = operator_lineage.combine(self._settings, self._namer, self._task, None, script)
            found.inputs |= seen.inputs
            found.outputs |= seen.outputs
            found.gaps += filter(None, [seen.doubt])
        return found

    def _observed(self, *, failed: bool) -> Lineage | None:
        settings, told = self._settings, None
        find = partial(statements.script_of, self._task, self._lookup)
        script = (
            self._bounded("SQL", _OWN_SECONDS, find)
            if statements.may_have_sql(settings, self._task)
            else None
        )
        if self._is_slow:
            read = partial(facets.read, self._task, self._instance, failed=failed)
            # Some time must remain for what the SQL says.
            seconds = min(settings.openlineage_timeout_sec, 0.8 * self._time_left)
            told = self._bounded("OpenLineage", seconds, read)
        combine = partial(operator_lineage.combine, settings, self._namer, self._task, told, script)
        if not (seen := self._bounded("SQL and facets", _OWN_SECONDS, combine)):
            return None
        found = Lineage()
        found.inputs, found.outputs = seen.inputs, seen.outputs
        found.gaps += filter(None, [seen.doubt])
        self._lineage.facets = told.shown if told else {}
        if seen.inputs and seen.outputs:
            found.columns = self._columns(seen, told, script.destination if script else None)
        return found

    def _columns(
        self, seen: operator_lineage.Observed, told: facets.Facets | None, destination: tuple[str, ...] | None
    ) -> set[tuple[str, str]]:
        from urnproof_emitters.airflow import column_lineage
        from urnproof_emitters.sql.columns import NOT_INSTALLED

        try:
            find = partial(column_lineage.find, seen, told, destination, self._stored_schemas)
            edges, doubt = time_limit.within(self._time_left, find)
        except Exception as error:  # noqa: BLE001
            edges, doubt = set(), f"{type(error).__name__}: {error}"
        if doubt:
            self._lineage.has_all_columns = False
            level = logging.INFO if doubt == NOT_INSTALLED else logging.WARNING
            why = masking.text(versions.masked(doubt))
            log.log(level, "DataHub: column lineage is only added to what is stored: %s", why)
        return edges

    def _stored_schemas(self, datasets: Collection[str]) -> Mapping[str, Sequence[str]]:
        with closing(self._connect()) as delivery:
            # The rest of the time is for the SQL.
            delivery.deadline = time.monotonic() + self._time_left / 3
            return schemas.read(delivery, datasets)
