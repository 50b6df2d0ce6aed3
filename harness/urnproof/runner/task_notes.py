"""What a driver notes of a user's tasks, beside what their plugin sends."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import msgspec

from urnproof.checks import stated_lineage
from urnproof.checks.coverage import TaskKey
from urnproof.checks.stated_lineage import Stated
from urnproof.suite import rules
from urnproof.suite.rules import Rule

DATE = "{date}"


class TaskNote(msgspec.Struct, frozen=True):
    """One fact about a task.

    `dates` are texts that a template made of the run's date. `values` are those that the rule with the number
    `rule` asks for. `writes` are tables from a dbt manifest, and `assets` the URIs that it gives Airflow. A
    task that `gives_none` has a lineage method which names nothing in production either.
    """

    pipeline: str
    task: str
    dates: list[str] = []
    rule: int | None = None
    values: dict[str, list[str]] = {}
    writes: list[str] = []
    assets: list[str] = []
    gives_none: bool = False

    @property
    def key(self) -> TaskKey:
        return self.pipeline, self.task


def stated(notes: Iterable[TaskNote], listed: Sequence[Rule]) -> Iterator[tuple[int | None, Stated]]:
    """Each edge that is stated, with the number of its rule."""
    for note in notes:
        rule = Rule() if note.rule is None else listed[note.rule]
        reads, writes = (
            [name for pattern in patterns for name in rules.filled(pattern, note.values)]
            for patterns in (rule.reads, rule.writes)
        )
        for name in filter(None, map(stated_lineage.dataset, reads)):
            yield note.rule, Stated(*note.key, "reads", name)
        for name in filter(None, map(stated_lineage.dataset, (*writes, *note.writes))):
            yield note.rule, Stated(*note.key, "writes", name)


def families(notes: Iterable[TaskNote], names: Mapping[TaskKey, Iterable[str]]) -> dict[str, str]:
    """For each of the tasks' names that holds the run's date, the name with `{date}` in its place."""
    dates = defaultdict(set)
    for note in notes:
        dates[note.key].update(note.dates)
    found = {}
    for key, texts in dates.items():
        either = "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
        for name in names.get(key, ()) if texts else ():
            if (family := re.sub(rf"(?<!\d)(?:{either})(?!\d)", DATE, name)) != name:
                found[name] = family
    return found


def respelled_assets(before: Iterable[TaskNote], after: Iterable[TaskNote]) -> list[tuple[str, str]]:
    """The Asset URIs that a task spells with dots on one side and with slashes on the other."""
    was, now = (
        {(note.key, uri.replace(".", "/")): uri for note in side for uri in note.assets}
        for side in (before, after)
    )
    return sorted({(uri, now[key]) for key, uri in was.items() if now.get(key, uri) != uri})
