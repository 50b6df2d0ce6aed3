"""`urnproof compare`: two captures of the user's pipelines, and what moves between them."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from urnproof.compare import migration
from urnproof.compare.causes import decoded
from urnproof.compare.graph import Graph, mentioned
from urnproof.compare.migration import Catalog, Migration
from urnproof.errors import InputError, RunError
from urnproof.files import write_atomically
from urnproof.gms.replay import read_snapshots
from urnproof.metadata import urns
from urnproof.report.comparison import Comparison, Gap
from urnproof.run.capture import Again, capturing
from urnproof.run.execution import Execution
from urnproof.run.options import Options
from urnproof.run.processes import Processes
from urnproof.run.sides import Side
from urnproof.suite.cases import Spec

_SIDES = ("before", "after")


class Plan(NamedTuple):
    side: Side
    spec: Spec

    def place(self, urn: str) -> tuple[str, str]:
        """The pipeline and the task that a flow or a job stands for. A flow has no task."""
        kind, parts = urns.parse(urn)
        flow = decoded(urns.parse(parts[0]).parts[1] if kind == "dataJob" else parts[1])
        pipeline = flow.removeprefix(f"{self.spec.settings.get('platform_instance')}.")
        # Dagster's have the module in front.
        return pipeline.rpartition("/")[2], decoded(parts[1]).rpartition("/")[2] if kind == "dataJob" else ""


def read_catalog(path: Path) -> Catalog:
    [snapshot] = read_snapshots(path)
    live = [urn for urn, aspects in snapshot.entities.items() if not aspects.get("status", {}).get("removed")]
    if not (datasets := [urn for urn in live if urns.entity_type(urn) == "dataset"]):
        lost = "".join(f". A write is {each.kind}: {each.reason}" for each in sorted(snapshot.losses)[:1])
        raise InputError(f"{path}: it holds no dataset, so every edge would be marked{lost}")
    return Catalog(datasets)


def compare(before: Plan, after: Plan, catalog: Catalog | None, options: Options) -> Comparison:
    plans = (before, after)
    if before.spec.orchestrator != after.spec.orchestrator:
        raise InputError(f"{before.side.cell.name} and {after.side.cell.name} are of different orchestrators")
    # Task bodies may share files, so they never run on both sides at once.
    at_once = 1 if before.spec.own and before.spec.own.execute else 2
    with ExitStack() as stack, Processes() as processes, ThreadPoolExecutor(at_once) as pool:

        def capture(plan: Plan, name: str) -> tuple[Execution, Again]:
            return stack.enter_context(capturing(*plan, options, processes, name))

        try:
            (was, _), (now, again) = pool.map(capture, plans, _SIDES)
        except BaseException:
            processes.cancel()
            raise
        for name, executed in zip(_SIDES, (was, now), strict=True):
            write_atomically(options.out / f"{name}.json", executed.snapshot.to_json())
        failed, unchecked = _gaps(was, now)
        unseen = set(_lost_with_a_file(was, now))
        # Where it is plain which file that is, the file's own error speaks for them.
        files = {run.pipeline: run.file for executed in (was, now) for run in executed.runs}
        why = "only one side has it, and the other has a file that does not import"
        failed += [Gap(why, name) for name in sorted(unseen) if files[name] not in {*was.failed, *now.failed}]
        left_out = {*was.failed, *now.failed, *unseen}
        unknown = {
            (each.pipeline, each.task)
            for executed in (was, now)
            for each in executed.unchecked
            if each.wholly
        }

        def graph(plan: Plan, executed: Execution) -> Graph:
            return migration.lasting(
                executed.snapshot,
                lambda urn: plan.place(urn)[0] in left_out,
                lambda urn: plan.place(urn) in unknown,
            )

        graphs = graph(before, was), graph(after, now)
        instances = {str(plan.spec.settings.get("platform_instance")) for plan in plans}
        found = migration.migration(*graphs, (was.snapshot, now.snapshot), instances)
        remedies = dict(_remedies(found, graphs[0], before, after, again, options.say))
    compared = {run.pipeline for executed in (was, now) for run in executed.runs} - left_out
    names = (plan.side.cell.name for plan in plans)
    return Comparison(next(names), next(names), len(compared), found, remedies, failed, unchecked, catalog)


def _lost_with_a_file(was: Execution, now: Execution) -> Iterator[str]:
    """Pipelines that one side lacks, and that may be in a file which it could not import."""
    for one, other in ((was, now), (now, was)):
        present, loaded = {run.pipeline for run in other.runs}, {run.file for run in other.runs}
        if any(name.endswith((".py", ".zip")) for name in other.failed):
            yield from (
                run.pipeline for run in one.runs if run.pipeline not in present and run.file not in loaded
            )


def _gaps(was: Execution, now: Execution) -> tuple[list[Gap], list[Gap]]:
    def merged(first: set[Gap], second: set[Gap]) -> list[Gap]:
        own = [
            Gap(f"{side}, {why}", name)
            for side, gaps in zip(_SIDES, (first - second, second - first), strict=True)
            for why, name in gaps
        ]
        return sorted([*first & second, *own])

    failed = [{Gap(why, name) for name, why in each.failed.items()} for each in (was, now)]
    tasks = [
        {Gap(each.why, f"{each.pipeline}.{each.task}") for each in side.unchecked} for side in (was, now)
    ]
    return merged(*failed), merged(*tasks)


def _remedies(
    found: Migration, graph: Graph, before: Plan, after: Plan, again: Again, say: Callable[[str], None]
) -> Iterator[tuple[str, str]]:
    """A setting is named only if, tried on the pipelines concerned, it brings the old URN back."""
    pending = {
        each.old: each.new for each in found.entities if each.old and urns.entity_type(each.old) == "dataset"
    }
    for settings in after.side.cell.api.remedies:
        holders = {
            edge.of for edge in graph.edges if edge.to in pending and urns.entity_type(edge.of) == "dataJob"
        }
        if not holders or settings.keys() <= after.spec.settings.keys():
            continue
        words = ", ".join(
            f"{key} = {str(value).lower() if isinstance(value, bool) else value}"
            for key, value in settings.items()
        )
        say(f"after: trying {words}")
        try:
            named = mentioned(
                again(settings, sorted({before.place(urn)[0] for urn in holders})).snapshot.entities
            )
        except RunError:
            continue
        for old in [old for old in pending if old in named]:
            del pending[old]
            yield old, words
