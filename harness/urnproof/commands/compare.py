"""`urnproof compare`: two captures of the user's pipelines, and what moves between them."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

from urnproof.catalog import mapping, reading
from urnproof.catalog.inventory import DATASET
from urnproof.checks import coverage, stated_lineage
from urnproof.checks.coverage import UNKNOWN_MARKS, TaskKey
from urnproof.commands.capture import (
    Again,
    capturing,
    is_installed_by_us,
    require_settings,
    resolving,
    settled,
)
from urnproof.diff import migration
from urnproof.diff.catalog import Catalog
from urnproof.diff.graph import Graph, mentioned
from urnproof.diff.migration import Migration
from urnproof.environments import user_locks
from urnproof.environments.user_environment import Side
from urnproof.errors import InputError, RunError
from urnproof.files import write_atomically
from urnproof.metadata import urns, validation
from urnproof.processes import Processes
from urnproof.producers.interface import as_options
from urnproof.render.comparison import Beside, Comparison, Remedy, Sources
from urnproof.runner import task_notes
from urnproof.runner.execution import Execution
from urnproof.runner.options import Options
from urnproof.suite.cases import LoadedPipelines, Spec
from urnproof.suite.matrix import Cell

_SIDES = ("before", "after")


class Plan(NamedTuple):
    """One side of a comparison. `named` are the settings that were given for it on the command line."""

    side: Side
    spec: Spec
    named: frozenset[str]


def read_catalog(source: str, status: reading.Status) -> reading.Read:
    read = reading.read(source, status)
    if not read.inventory.unread and all(map(validation.entity_urn_problem, read.inventory.datasets)):
        raise InputError(f"{source}: it holds no dataset with a valid URN, so every edge would be marked")
    return read


def with_catalog(found: Comparison, read: reading.Read, out: Path) -> Comparison:
    """Add what the catalog lacks, and write the mapping that moves it along with the upgrade."""
    inventory = read.inventory
    pairs, unmapped = mapping.of_upgrade(found.migration.entities, read)
    plan = mapping.write(pairs, read, out)
    if plan.commands and not all(pair.source.startswith(DATASET) for pair in pairs):
        first = "Run them before the later side first runs: they would overwrite its flows and jobs."
        plan = plan._replace(notes=[first, *plan.notes])
    catalog = Catalog(inventory.datasets - inventory.removed())
    return dataclasses.replace(
        found, catalog=catalog, mending=plan, unmapped=unmapped, catalog_gaps=inventory.unread
    )


def compare(before: Plan, after: Plan, options: Options) -> Comparison:
    _require_comparable(before, after, options)
    plans = before, after = _settled(before, after, options)
    # Task bodies may share files, so they never run on both sides at once.
    at_once = 1 if before.spec.own and before.spec.own.execute else 2
    with ExitStack() as stack, Processes() as processes, ThreadPoolExecutor(at_once) as pool:

        def capture(plan: Plan, name: str) -> tuple[Execution, Again]:
            # Of the user's own Python we know the versions, and not the files.
            reuses = not plan.side.interpreter
            return stack.enter_context(
                capturing(plan.side, plan.spec, options, processes, name, reuses=reuses)
            )

        try:
            (was, _), (now, again) = pool.map(capture, plans, _SIDES)
        except BaseException:
            processes.cancel()
            raise
        require_settings(before.named, [was, now], "either side's plugin")
        require_settings(after.named - before.named, [now], "the later side's plugin")
        for name, executed in zip(_SIDES, (was, now), strict=True):
            write_atomically(options.out / f"{name}.json", executed.snapshot.to_json())
        unloaded = set(_lost_with_a_file(was, now))
        cut_short = unloaded.union(*map(_not_run, (was, now)))
        # Of such a pipeline, what both sides have captured is still compared.
        captured = was.attribution.datasets.keys() & now.attribution.datasets.keys()

        def lasting(executed: Execution) -> Graph:
            def left_out(urn: str) -> bool:
                owner = executed.attribution.owner(urn) if cut_short else None
                return owner is not None and owner[0] in cut_short and owner not in captured

            return migration.lasting(executed.attribution.graph, left_out, _is_made_up_column)

        graphs = lasting(was), lasting(now)
        instances = {str(plan.spec.settings.get("platform_instance")) for plan in plans}
        found = migration.migration(*graphs, (was.snapshot, now.snapshot), instances)
        found.entities.extend(migration.respelled(was.attribution.graph, now.attribution.graph, instances))
        remedies = dict(_remedies(found, graphs[0], was, after, again, options.status))
    seen = coverage.of_both(was.coverage, now.coverage)
    why = "only one side has its pipeline, and the other has a file that does not import"
    seen = seen.doubting({task.key: why for task in seen.tasks if task.pipeline in unloaded})
    seen, stale = seen.accept(before.spec.acceptances(*(plan.side.cell.stack for plan in plans)))
    compared = {run.pipeline for executed in (was, now) for run in executed.runs} - cut_short
    leaks = [
        f"{aspect} ({name})" for name, side in zip(_SIDES, (was, now), strict=True) for aspect in side.leaks
    ]
    names = [plan.side.cell.name for plan in plans]
    beside = _beside(was, now, after.spec, options.say)
    sources = _sources(was, now)
    return Comparison(
        names[0], names[1], len(compared), found, remedies, seen, stale, leaks, None, beside, sources
    )


def _settled(before: Plan, after: Plan, options: Options) -> tuple[Plan, Plan]:
    if not all(is_installed_by_us(plan.side, options) for plan in (before, after)):
        return before._replace(side=settled(before.side, options)), after._replace(
            side=settled(after.side, options)
        )
    with Processes() as processes, resolving(options, processes) as installer:
        earlier, later = user_locks.settled_pair(before.side.cell, after.side.cell, installer, options.say)
    return before._replace(side=Side(earlier)), after._replace(side=Side(later))


def _beside(was: Execution, now: Execution, later: Spec, say: Callable[[str], None]) -> Beside:
    assert isinstance(later.own, LoadedPipelines)
    stated = list(task_notes.stated(now.task_notes, later.own.listed_rules))
    for number in sorted(set(range(len(later.own.listed_rules))) - {rule for rule, _ in stated}):
        say(f"{later.own.rules}: rules[{number}] names no dataset of any task")
    missing = stated_lineage.missing((edge for _, edge in stated), now.attribution.datasets)
    by_task = defaultdict(list)
    for edge in missing:
        by_task[edge.pipeline, edge.task].append(edge.dataset)
    families = task_notes.families(now.task_notes, by_task)
    for side in (was, now):
        families |= task_notes.families(side.task_notes, side.attribution.datasets)
    return Beside(missing, families, task_notes.respelled_assets(was.task_notes, now.task_notes))


def _sources(*sides: Execution) -> Sources:
    tasks: dict[str, set[TaskKey]] = defaultdict(set)
    for attribution in (side.attribution for side in sides):
        owners = {urn: owner for urn in attribution.graph.entities if (owner := attribution.owner(urn))}
        for urn, owner in owners.items():
            tasks[urn].add(owner)
        for edge in attribution.graph.edges:
            # A job that runs after another is not where that one's URN comes from.
            if edge.of in owners and edge.to not in owners:
                tasks[edge.to].add(owners[edge.of])
    files = {run.pipeline: run.file for side in sides for run in side.runs if run.file}
    return Sources({urn: sorted(keys) for urn, keys in tasks.items()}, files)


def _is_made_up_column(urn: str) -> bool:
    """A parser takes an unknown value in a select list for a column."""
    return urn.startswith("urn:li:schemaField:") and bool(UNKNOWN_MARKS.search(urn.rpartition(",")[2]))


def _require_comparable(before: Plan, after: Plan, options: Options) -> None:
    """Refuse where both sides would run the same versions, though the user has asked for different ones."""
    earlier, later = before.side.cell, after.side.cell
    if before.spec.orchestrator != after.spec.orchestrator:
        raise InputError(f"{earlier.name} and {later.name} are of different orchestrators")
    if before.side.interpreter or after.side.interpreter:
        return
    if options.image and options.image.has(later.spec.producer) and earlier.spec != later.spec:
        raise InputError(
            f"--image: {options.image.name} has its own {later.spec.orchestrator}, so both sides would run "
            "that. To make it one side, give it as --before image:NAME"
        )
    if _pins(earlier) == _pins(later):
        for name, wanted in later.overruled.items():
            if earlier.overruled.get(name) != wanted:
                raise InputError(
                    f"the later side's files ask for {name}{wanted}, but the cell's own version would win on "
                    f"both sides. To try it, add --after-with '{name}{wanted}' or choose another cell"
                )


def _pins(cell: Cell) -> set[str | None]:
    return {cell.requirement, *(line for line in cell.spec.packages if Requirement(line).specifier)}


def _not_run(executed: Execution) -> set[str]:
    return {task.pipeline for task in executed.coverage.tasks} - {run.pipeline for run in executed.runs}


def _lost_with_a_file(was: Execution, now: Execution) -> Iterator[str]:
    """Pipelines that one side lacks, and that may be in a file which it could not import."""
    for one, other in ((was, now), (now, was)):
        present, loaded = {run.pipeline for run in other.runs}, {run.file for run in other.runs}
        present |= _not_run(other)
        if any(name.endswith((".py", ".zip")) for name in other.failed):
            yield from (
                run.pipeline for run in one.runs if run.pipeline not in present and run.file not in loaded
            )


def _remedies(
    found: Migration, graph: Graph, was: Execution, after: Plan, again: Again, say: Callable[[str], None]
) -> Iterator[tuple[str, Remedy]]:
    """Find settings that keep a URN from moving.

    One is named only if trying it on the pipelines concerned brings the old URN back.
    """
    pending = {
        change.old: change.new
        for change in found.entities
        if change.old and urns.entity_type(change.old) == "dataset"
    }
    for settings in after.side.cell.api.remedies:
        owners = (was.attribution.owner(edge.of) for edge in graph.edges if edge.to in pending)
        holders = sorted({owner[0] for owner in owners if owner})
        if not holders or settings.keys() <= after.spec.settings.keys():
            continue
        words = ", ".join(as_options(settings))
        say(f"after: trying {words}")
        try:
            named = mentioned(again(settings, holders).snapshot.entities)
        except RunError:
            continue
        for old in [old for old in pending if old in named]:
            del pending[old]
            yield old, Remedy(words, *after.spec.producer.place_of(settings))
