"""What happened in a run, from one reading of its log."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from dagster import DagsterEventType as Event

from urnproof_emitters.dagster import internals

ENDINGS = {Event.RUN_SUCCESS: "SUCCESS", Event.RUN_FAILURE: "FAILURE", Event.RUN_CANCELED: "SKIPPED"}

_STEP_ENDINGS = {Event.STEP_SUCCESS: "SUCCESS", Event.STEP_FAILURE: "FAILURE", Event.STEP_SKIPPED: "SKIPPED"}
_STARTS = {Event.STEP_START, Event.STEP_RESTARTED}
_TIMES = {
    Event.RUN_ENQUEUED: "enqueued_time",
    Event.RUN_STARTING: "launch_time",
    Event.RUN_START: "start_time",
}
_COUNTED = {
    Event.STEP_SUCCESS: "steps_succeeded",
    Event.STEP_FAILURE: "steps_failed",
    Event.ASSET_MATERIALIZATION: "materializations",
    Event.STEP_EXPECTATION_RESULT: "expectations",
}
_LINEAGE = {Event.ASSET_MATERIALIZATION, Event.ASSET_OBSERVATION}
_PATHS = {Event.HANDLED_OUTPUT, Event.LOADED_INPUT}


@dataclass
class Step:
    """One step of a run. `events` are only those that may hold lineage."""

    outcome: str
    start: float | None = None
    end: float | None = None
    attempts: int = 0
    events: list[Any] = field(default_factory=list)


@dataclass
class History:
    outcome: str
    statistics: dict[str, float]
    steps: dict[str, Step]

    @property
    def end(self) -> float:
        return self.statistics["end_time"]


def read(instance: Any, ending: Any, *, paths: bool) -> History:
    """Read a run's log.

    The outcome is taken from `ending`, the entry that ended it, as the run's status may lag behind.
    """
    outcome = ENDINGS[ending.dagster_event_type]
    statistics: dict[str, float] = dict.fromkeys(_COUNTED.values(), 0)
    # A step that was cut off ends with its run.
    steps: dict[str, Step] = defaultdict(lambda: Step("SKIPPED" if outcome == "SKIPPED" else "FAILURE"))
    types = {*_STEP_ENDINGS, *_STARTS, *_TIMES, *_COUNTED, *_LINEAGE, *(_PATHS if paths else ())}
    for entry in internals.log(instance, ending.run_id, {*types, ending.dagster_event_type}):
        kind = entry.dagster_event_type
        if kind in _COUNTED:
            statistics[_COUNTED[kind]] += 1
        if kind in _TIMES or kind in ENDINGS:
            # The first, so that a run which Dagster fails twice has one ending.
            statistics.setdefault(_TIMES.get(kind, "end_time"), entry.timestamp)
        elif entry.step_key:
            step = steps[entry.step_key]
            if kind in _STARTS:
                step.start, step.attempts = step.start or entry.timestamp, step.attempts + 1
            elif kind in _STEP_ENDINGS:
                step.outcome, step.end = _STEP_ENDINGS[kind], entry.timestamp
            elif kind in _LINEAGE or kind in _PATHS:
                step.events.append(entry)
    statistics.setdefault("end_time", ending.timestamp)
    return History(outcome, statistics, dict(steps))
