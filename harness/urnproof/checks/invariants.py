"""What must hold of any emitter on any case, whether or not the official plugin gets it right."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from urnproof.diff.graph import COLUMN_KINDS, RUN_EVENTS, Graph, Level
from urnproof.metadata import urns
from urnproof.metadata.snapshot import Clock, Loss, Snapshot

LINEAGE = frozenset(["input", "output", "after", "upstream", *COLUMN_KINDS])
# The setting that turns a capture off -> the kinds of edge that the emitter must then leave alone.
CAPTURES = {
    "capture_ownership_info": frozenset(["owner"]),
    "capture_tags_info": frozenset(["tag"]),
    "enable_datajob_lineage": LINEAGE,
}
KEPT_BY_FAILURE = LINEAGE | {"owner", "tag"}
KEPT_FOR_OTHERS = KEPT_BY_FAILURE | {"term"}
_PLAIN_LISTS = ("inputDatasets", "outputDatasets", "inputDatajobs")
_RUN_LINKS = "dataProcessInstanceRelationships"
# Seconds. A time may be rounded to a whole second, and the machine's clock may be adjusted during a run.
_CLOCK_SLACK = 5


class Violation(NamedTuple):
    """A wrong edge or a violated invariant. A divergence excuses it by listing its exact `text`."""

    check: str
    text: str
    urn: str = ""
    aspect: str = ""
    field: str = ""


def nothing_lost(losses: Iterable[Loss]) -> Iterator[Violation]:
    for kind, urn, aspect, reason in sorted(
        {(loss.kind, loss.urn, loss.aspect, loss.reason) for loss in losses}
    ):
        yield Violation("loss", f"{kind}: {f'{urn} {aspect}'.strip()}: {reason}", urn, aspect)


def nothing_erased(before: Snapshot, after: Snapshot, kinds: Collection[str], by: str) -> Iterator[Violation]:
    kept = Graph.of(after.entities, Level.GRAPH).edges
    for edge, source in sorted(Graph.of(before.entities, Level.GRAPH).edges.items()):
        if edge.kind in kinds and edge not in kept:
            yield Violation("erasure", f"erased by {by}: {edge.kind} {edge.to} of {edge.of}", *source)


def seeds_survive(seeded: Snapshot, after: Snapshot, kinds: Collection[str]) -> Iterator[Violation]:
    """Check that seeded edges, which stand for what others wrote, are still there.

    Only a job's plain lists may be replaced.
    """
    kept = Graph.of(after.entities, Level.GRAPH).edges if seeded.entities else {}
    for edge, source in sorted(Graph.of(seeded.entities, Level.GRAPH).edges.items()):
        if edge.kind in kinds and source.field not in _PLAIN_LISTS and edge not in kept:
            what = f"{edge.kind} {edge.to}" + (f" as {edge.note}" if edge.kind == "owner" else "")
            yield Violation("erasure", f"erases what others wrote: {what} of {edge.of}", *source)


def runs_keep_their_job(before: Snapshot, after: Snapshot) -> Iterator[Violation]:
    for urn, aspects in sorted(before.entities.items()):
        was, now = (
            held.get(_RUN_LINKS, {}).get("parentTemplate") for held in (aspects, after.entities.get(urn, {}))
        )
        if was and was != now:
            yield Violation("truth", f"wrong: a run of {now} has the URN of one of {was}", urn, _RUN_LINKS)


def flows_exist(snapshot: Snapshot) -> Iterator[Violation]:
    flows = {urns.parent(urn) for urn in snapshot.entities if urns.entity_type(urn) == "dataJob"}
    for flow in sorted(filter(None, flows - snapshot.entities.keys())):
        yield Violation("flow", f"never written, though its jobs are: {flow}", flow)


def runs_end(snapshot: Snapshot) -> Iterator[Violation]:
    for urn, aspects in sorted(snapshot.entities.items()):
        open_attempts = 0
        for event in aspects.get(RUN_EVENTS, ()):
            open_attempts = open_attempts + 1 if event["status"] == "STARTED" else max(0, open_attempts - 1)
        if open_attempts:
            name = aspects.get("dataProcessInstanceProperties", {}).get("name", urn)
            yield Violation("ending", f"starts and never ends: {name}", urn, RUN_EVENTS)


def clocks_are_true(clocks: Iterable[Clock], start: float, end: float) -> Iterator[Violation]:
    """Check that each time lies between `start` and `end`, in seconds, and that no duration is longer than
    that.
    """
    first, last = (start - _CLOCK_SLACK) * 1000, (end + _CLOCK_SLACK) * 1000
    for urn, aspect, field, milliseconds in sorted(clocks):
        if field.startswith("duration"):
            if not 0 <= milliseconds <= last - first:
                yield Violation(
                    "clock", f"{aspect}.{field} does not fit the run's length", urn, aspect, field
                )
        # DataHub's clients put 0 in an audit stamp whose time they do not know.
        elif not first <= milliseconds <= last and (field, milliseconds) != ("time", 0):
            side = "before the run began" if milliseconds < first else "after the run ended"
            yield Violation("clock", f"{aspect}.{field} is a time {side}", urn, aspect, field)


def finished_runs(snapshot: Snapshot) -> int:
    series = (aspects.get(RUN_EVENTS, ()) for aspects in snapshot.entities.values())
    return sum(event["status"] == "COMPLETE" for events in series for event in events)
