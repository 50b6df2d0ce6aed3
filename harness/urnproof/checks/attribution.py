"""Works out which task each URN belongs to, and so what became of each task."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import msgspec

from urnproof.checks.coverage import (
    COMPARED,
    DECLARES_NONE,
    NO_DATASET,
    NO_HOST,
    NOT_CHECKED,
    UNKNOWN_MARKS,
    Task,
    TaskKey,
)
from urnproof.diff.causes import decoded
from urnproof.diff.graph import Graph, Level
from urnproof.metadata import urns, validation
from urnproof.metadata.snapshot import Loss, Snapshot

# Of several reasons not to trust what was captured of a task, the one nearest to the cause is given.
# `lost` and `name` are found here, and the others by a driver.
_RANKS = ("pipeline", "template", "lost", "unknown", "plugin", "name", "state", "partial", "columns")
_DOUBTFUL_NAMES = [
    (re.compile(r"\{\{|\{%"), "the plugin sent a name with a template that it did not render"),
    (re.compile("<leaked secret>"), "a name holds a secret, so a change in that part would not be seen"),
    (UNKNOWN_MARKS, "a name holds a value that is not known without running it"),
    (re.compile(re.escape(NO_HOST)), "a name holds the address of a connection that may not be dialled"),
]


class Defined(msgspec.Struct, frozen=True):
    """A task as its pipeline defines it. It `declares` lineage if a plugin has a way to learn some.

    `alias` is another name under which a plugin may send it.
    """

    pipeline: str
    task: str
    operator: str
    declares: bool
    alias: str = ""


class Doubt(msgspec.Struct, frozen=True):
    """A reason not to trust what was captured of a task. With no `task`, it holds for the whole pipeline.

    With `if_declared`, it applies only to tasks that declare lineage.
    """

    pipeline: str
    task: str
    why: str
    rank: str
    if_declared: bool = False


class Attribution:
    def __init__(self, snapshot: Snapshot, defined: Sequence[Defined], instance: object = None) -> None:
        """`instance` is the platform instance, which stands in front of a flow's name."""
        self._snapshot, self._defined, self._prefix = snapshot, defined, f"{instance}."
        self._pipelines = {task.pipeline for task in defined}
        self._aliases = {(task.pipeline, task.alias): task.task for task in defined if task.alias}
        self._aliases |= {(task.pipeline, task.task): task.task for task in defined}

    @cached_property
    def graph(self) -> Graph:
        return Graph.of(self._snapshot.entities, Level.GRAPH)

    def owner(self, urn: str) -> TaskKey | None:
        """The pipeline and the task of a job, a flow or a run of one. A flow's task is empty."""
        relations = self._snapshot.entities.get(urn, {}).get("dataProcessInstanceRelationships", {})
        urn = relations.get("parentTemplate", urn)
        if not urn.startswith(("urn:li:dataJob:", "urn:li:dataFlow:")) or validation.key_problem(urn):
            return None
        flow = urns.parent(urn) or urn
        # Dagster's names have the module in front.
        pipeline = decoded(urns.parse(flow).parts[1]).rpartition("/")[2]
        if (bare := pipeline.removeprefix(self._prefix)) in self._pipelines:
            pipeline = bare
        task = "" if flow == urn else decoded(urns.parse(urn).parts[1]).rpartition("/")[2]
        return pipeline, self._aliases.get((pipeline, task), task)

    @cached_property
    def datasets(self) -> dict[TaskKey, set[str]]:
        """What each task reads or writes, by the edges of its job and of its runs."""
        found = defaultdict(set)
        for edge in self.graph.edges:
            is_table = edge.kind in ("input", "output") and edge.to.startswith("urn:li:dataset:")
            if is_table and (owner := self.owner(edge.of)):
                found[owner].add(edge.to)
        return dict(found)

    def tasks(self, doubts: Sequence[Doubt]) -> list[Task]:
        by_place = defaultdict(list)
        for doubt in (*doubts, *self._lost_writes(), *self._doubtful_names()):
            by_place[doubt.pipeline, doubt.task].append(doubt)
        tasks = []
        for defined in self._defined:
            key = defined.pipeline, defined.task
            own = [doubt for place in (key, (key[0], ""), ("", "")) for doubt in by_place.get(place, ())]
            own = [doubt for doubt in own if defined.declares or not doubt.if_declared]
            nearest = min(own, key=lambda doubt: _RANKS.index(doubt.rank), default=None)
            if nearest and nearest.rank != "columns":
                outcome, why = NOT_CHECKED, nearest.why
            elif key in self.datasets:
                outcome, why = COMPARED, nearest.why if nearest else ""
            else:
                outcome, why = (NOT_CHECKED, NO_DATASET) if defined.declares else (DECLARES_NONE, "")
            tasks.append(Task(*key, defined.operator, outcome, why))
        return tasks

    def _doubtful_names(self) -> Iterator[Doubt]:
        named = [(key, urn) for key, datasets in self.datasets.items() for urn in sorted(datasets)]
        named += [(key, ".".join(key)) for key in self._aliases]
        for key, name in named:
            for pattern, why in _DOUBTFUL_NAMES:
                if pattern.search(decoded(name)):
                    yield Doubt(*key, why, "name")

    def _lost_writes(self) -> Iterator[Doubt]:
        """Turn lost writes into doubts.

        One that belongs to no task affects the tasks that name its URN, or else all tasks.
        """
        lost = sorted(loss for loss in self._snapshot.losses if loss.kind in ("dropped", "rejected"))
        owned = {loss: owner for loss in lost if (owner := self._known_owner(loss.urn))}
        users: Mapping[str, set[TaskKey]] = defaultdict(set)
        for edge in self.graph.edges if len(owned) < len(lost) else ():
            users[edge.to].update(filter(None, [self._known_owner(edge.of)]))
        yield from (Doubt(*owner, _lost(loss), "lost") for loss, owner in owned.items())
        explained = "\n".join(loss.content for loss in owned)
        for loss in (loss for loss in lost if loss not in owned):
            # A run whose every write was lost has no owner, but it repeats the datasets of its job.
            is_run = loss.urn.startswith("urn:li:dataProcessInstance:") and owned
            for key in users.get(loss.urn) or ([] if is_run or loss.urn in explained else [("", "")]):
                yield Doubt(*key, _lost(loss), "lost")

    def _known_owner(self, urn: str) -> TaskKey | None:
        owner = self.owner(urn)
        if owner is None or owner[0] not in self._pipelines:
            return None
        return owner if owner in self._aliases else (owner[0], "")


def _lost(loss: Loss) -> str:
    verb = "drops" if loss.kind == "dropped" else "rejects"
    return f"a GMS {verb} the write of {loss.aspect} to {loss.urn}: {loss.reason}"
