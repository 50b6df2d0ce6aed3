"""What became of each task: its lineage was compared, it declares none, or it was not checked, and why."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec

from urnproof.diff.findings import count

Outcome = Literal["compared", "declares none", "not checked"]
COMPARED: Outcome = "compared"
DECLARES_NONE: Outcome = "declares none"
NOT_CHECKED: Outcome = "not checked"

# What a cell gets for a value that it cannot know, and for an address that it must not dial.
UNKNOWN = "urnproof_unknown"
NO_HOST = "127.0.0.77"
# That value in a name, perhaps respelled, or as the number that a template gets for it.
UNKNOWN_MARKS = re.compile(r"urnproof.?unknown|918273645", re.IGNORECASE)

NO_DATASET = "it declares lineage, but the plugin sent no dataset for it"

# A pipeline and one of its tasks.
TaskKey = tuple[str, str]


class Task(msgspec.Struct, frozen=True, omit_defaults=True):
    """What became of one task.

    If it was not checked, `why` is the cause, and `accepted` the user's reason to allow that. A task that was
    compared has them if its columns were not checked.
    """

    pipeline: str
    task: str
    operator: str
    outcome: Outcome
    why: str = ""
    accepted: str = ""

    @property
    def key(self) -> TaskKey:
        return self.pipeline, self.task

    @property
    def name(self) -> str:
        return f"{self.pipeline}.{self.task}"


class Unread(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file, or another part of a project, that could not be loaded. Nobody knows which tasks it has."""

    name: str
    why: str
    accepted: str = ""


class Counts(msgspec.Struct, frozen=True):
    """The number of tasks with each outcome. `accepted` is a part of `not_checked`."""

    compared: int = 0
    declares_none: int = 0
    not_checked: int = 0
    accepted: int = 0

    @classmethod
    def of(cls, tasks: Collection[Task]) -> "Counts":
        tally = Counter(task.outcome for task in tasks)
        accepted = sum(bool(task.accepted) for task in tasks if task.outcome == NOT_CHECKED)
        return cls(tally[COMPARED], tally[DECLARES_NONE], tally[NOT_CHECKED], accepted)


class Totals(Counts, frozen=True):
    not_loaded: int = 0
    columns_not_checked: int = 0
    by_operator: dict[str, Counts] = {}


class Acceptance(NamedTuple):
    """The user's permission for a task to go unchecked, or for a file to fail to load."""

    name: str
    reason: str


class Coverage(msgspec.Struct, frozen=True, omit_defaults=True):
    tasks: list[Task] = []
    unread: list[Unread] = []

    @classmethod
    def sum(cls, parts: Iterable["Coverage"]) -> "Coverage":
        whole = cls()
        for part in parts:
            whole.tasks.extend(part.tasks)
            whole.unread.extend(part.unread)
        return whole

    def totals(self) -> Totals:
        by_operator = defaultdict(list)
        for task in self.tasks:
            by_operator[task.operator].append(task)
        most_first = sorted(by_operator.items(), key=lambda entry: (-len(entry[1]), entry[0]))
        whole = Counts.of(self.tasks)
        return Totals(
            **msgspec.structs.asdict(whole),
            not_loaded=len(self.unread),
            columns_not_checked=sum(task.outcome == COMPARED for task in self.tasks if task.why),
            by_operator={operator: Counts.of(tasks) for operator, tasks in most_first},
        )

    @property
    def gaps(self) -> list[Task | Unread]:
        """Every task that was not checked, wholly or in its columns, and every file that was not loaded,
        whether or not it is accepted.
        """
        return [*self.unread, *(task for task in self.tasks if task.why)]

    @property
    def open_gaps(self) -> list[Task | Unread]:
        return [gap for gap in self.gaps if not gap.accepted]

    @property
    def shortfall(self) -> str | None:
        """Why finding no difference would prove too little. None if enough was compared."""
        kinds = Counter(gap.outcome if isinstance(gap, Task) else None for gap in self.open_gaps)
        tasks, columns, files = kinds[NOT_CHECKED], kinds[COMPARED], kinds[None]
        causes = [f"{count(tasks, 'task')} not checked"] * bool(tasks)
        causes += [f"the columns of {count(columns, 'task')} not checked"] * bool(columns)
        causes += [f"{count(files, 'file')} not loaded"] * bool(files)
        if not causes and all(task.outcome != COMPARED for task in self.tasks):
            return "no task's lineage was compared"
        return " and ".join(causes) or None

    def accept(self, acceptances: Sequence[Acceptance]) -> tuple["Coverage", list[str]]:
        """A copy with the user's reasons filled in, and the accepted names that are stale because nothing of
        that name went unchecked.
        """
        reasons = dict(acceptances)
        tasks = [
            msgspec.structs.replace(task, accepted=reasons.get(task.name, "")) if task.why else task
            for task in self.tasks
        ]
        unread = [msgspec.structs.replace(part, accepted=reasons.get(part.name, "")) for part in self.unread]
        return Coverage(tasks, unread), sorted(reasons.keys() - {gap.name for gap in self.gaps})

    def doubting(self, reasons: Mapping[TaskKey, str]) -> "Coverage":
        """A copy in which these tasks are not checked, for these reasons."""
        tasks = [
            msgspec.structs.replace(task, outcome=NOT_CHECKED, why=reasons[task.key])
            if task.key in reasons
            else task
            for task in self.tasks
        ]
        return Coverage(tasks, self.unread)


def of_both(before: Coverage, after: Coverage) -> Coverage:
    """Combine the coverage of two sides into one outcome for each task.

    A cause that holds on one side only names that side.
    """
    was, now = ({task.key: task for task in side.tasks} for side in (before, after))
    tasks = []
    for key, task in sorted((was | now).items()):
        sides = [side[key] for side in (was, now) if key in side]
        outcomes = {side.outcome for side in sides}
        # If just one side has datasets and the other did not fail, that is a difference, and it was seen.
        harmless = ("", NO_DATASET) if COMPARED in outcomes else ("",)
        failed = [side for side in sides if side.outcome == NOT_CHECKED and side.why not in harmless]
        outcome = NOT_CHECKED if failed else COMPARED if COMPARED in outcomes else DECLARES_NONE
        whys = [side[key].why if key in side and side[key].outcome == outcome else "" for side in (was, now)]
        whys = ["" if why in harmless else why for why in whys]
        tasks.append(Task(*key, task.operator, outcome, _sided(*whys)))
    earlier, later = ({part.name: part.why for part in side.unread} for side in (before, after))
    names = sorted(earlier | later)
    return Coverage(
        tasks, [Unread(name, _sided(earlier.get(name, ""), later.get(name, ""))) for name in names]
    )


def _sided(before: str, after: str) -> str:
    if before == after:
        return before
    return "; ".join(f"{side}, {why}" for side, why in (("before", before), ("after", after)) if why)
