"""A whole suite, and the selection of what to run from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from packaging.version import Version

from urnproof.diff.divergence import Divergence
from urnproof.documents import check_patterns, matches
from urnproof.errors import InputError, nearest
from urnproof.suite import cases, divergences, locks, matrix
from urnproof.suite.cases import Case
from urnproof.suite.goldens import Golden, Goldens
from urnproof.suite.matrix import OFFICIAL, Cell, Mode, Tier

DEFAULT_TIER = "quick"

_PACKAGE = Path(__file__).parent.parent
BUNDLED = _PACKAGE / "reference"


def reference_folder() -> Path:
    """The folder of the reference suite: the copy in the package or, in an editable install, the checkout."""
    return BUNDLED if BUNDLED.exists() else _PACKAGE.parent.parent


@dataclass(frozen=True)
class Selection:
    """Which cells and cases to run.

    With neither a tier nor cells, the tier is `quick`. With both, a cell must fit both.
    """

    tier: str | None = None
    cells: Sequence[str] = ()
    cases: Sequence[str] = ()
    mode: Mode | None = None

    @property
    def effective_tier(self) -> str | None:
        return self.tier or (None if self.cells else DEFAULT_TIER)


@dataclass(frozen=True)
class Pair:
    cell: Cell
    case: Case
    mode: Mode


Plan = list[Pair]


class Unused(NamedTuple):
    """Golden files of a case that no run reads.

    `stacks` are those that its index lists though the case does not run on them.
    """

    store: Goldens
    case: str
    stacks: list[str]


def store_of(goldens: Goldens, emitter: str) -> Goldens:
    """Where an emitter's output is kept: official's as goldens, any other's as approved output."""
    return goldens if emitter == OFFICIAL else goldens.approved(emitter)


def shard(plan: Plan, number: int, total: int) -> Plan:
    """Part `number` of `total`, counted from 1. The parts are consecutive, so that few shards have to install
    any one stack.
    """
    if total > len(plan):
        raise InputError(f"--shard: {len(plan)} results cannot fill {total} shards")
    return plan[len(plan) * (number - 1) // total : len(plan) * number // total]


class Suite:
    def __init__(self, folder: Path | None = None) -> None:
        """Load the suite in the given folder, else in the current one if it has a matrix, else the reference
        suite.
        """
        self.named = folder
        if folder is None and Path("matrix.yaml").exists():
            folder = Path()
        self.root = folder or reference_folder()
        self.matrix = matrix.load(self.root / "matrix.yaml")
        self.goldens = Goldens(self.root / "golden")
        self._files: dict[str, divergences.File] = {}
        self._divergences: dict[str, list[divergences.Entry]] = {}

    @classmethod
    def with_cell(cls, folder: Path | None, name: str) -> "Suite":
        """The suite that has this cell.

        In a user's own suite, the cells of the reference suite can be named too.
        """
        suite = cls(folder)
        return suite if folder or name in suite.matrix.cells else cls(reference_folder())

    @cached_property
    def cases(self) -> dict[str, Case]:
        loaded = cases.load_all(self.root / "fixtures" / "providers")
        for case in loaded.values():
            for key, globs in (("stacks", case.spec.stacks), ("real_on", case.spec.real_on)):
                check_patterns(globs, self.matrix.stacks, "stack", f"{case.folder / 'case.yaml'}: {key}")
        for section, members in (("stacks", self.matrix.stacks), ("tiers", self.matrix.tiers)):
            for name, member in members.items():
                check_patterns(member.cases, loaded, "case", f"{self.matrix.path}: {section}.{name}.cases")
        return loaded

    @cached_property
    def planned(self) -> dict[str, dict[str, Case]]:
        """For each cell, the cases that apply to it."""
        planned, pins = {}, {}
        for cell in self.matrix.cells.values():
            if cell.stack not in pins:
                stack = cell.golden_stack if cell.spec.latest else cell.stack
                pins[cell.stack] = locks.read(self.matrix.official(stack) or cell)
            planned[cell.name] = {
                n: case for n, case in self.cases.items() if case.applies(cell, pins[cell.stack])
            }
        orchestrators = {stack.orchestrator for stack in self.matrix.stacks.values()}
        for name, case in self.cases.items():
            if case.spec.orchestrator in orchestrators and not any(
                name in cases for cases in planned.values()
            ):
                raise InputError(
                    f"{case.folder / 'case.yaml'}: requires: no stack fits, so it would never run"
                )
        return planned

    def has_golden(self, case: Case, stack: str) -> bool:
        """Whether the case should have a golden on this stack.

        It has none if official lacks one of its settings, or if it is silent or an outage.
        """
        recorded = case.name in self.planned.get(f"{stack}-{OFFICIAL}", ())
        return recorded and not (case.spec.silent or case.spec.outage or self.matrix.stacks[stack].latest)

    def reference(self, case: Case, cell: Cell) -> tuple[Case, str] | None:
        """The case and the stack whose golden a cell is held to."""
        if not case.twin_of:
            stack = self._stand_in(case, cell) if self._lacks_reference(cell) else cell.golden_stack
            return (case, stack) if stack and self.has_golden(case, stack) else None
        cells = [cell for cell in self.matrix.cells.values() if cell.emitter == OFFICIAL]
        recording = [cell for cell in cells if self.has_golden(case.twin_of, cell.stack)]
        if not recording:
            raise InputError(f"{case.folder / 'case.yaml'}: twin_of: {case.twin_of.name} has no golden")
        # Of the stacks with the newest plugin, the last.
        newest = max(
            reversed(recording),
            key=lambda official: Version(locks.read(official)[official.distribution or ""]),
        )
        return case.twin_of, newest.stack

    def _is_broken(self, emitter: str, stack: str) -> bool:
        return any(entry.breaks(stack) for entry in self.divergences(emitter))

    def _lacks_reference(self, cell: Cell) -> bool:
        """Whether official is listed as broken on the cell's stack, and the cell's emitter is not."""
        stack = cell.golden_stack
        return self._is_broken(OFFICIAL, stack) and not self._is_broken(cell.emitter, stack)

    def _stand_in(self, case: Case, cell: Cell) -> str | None:
        """The nearest stack on which official works and has a golden of the case.

        The stacks that this one `upgrades` are nearest, and then its neighbours in the matrix.
        """
        names, own = list(self.matrix.stacks), cell.golden_stack
        by_distance = sorted(names, key=lambda name: abs(names.index(name) - names.index(own)))
        candidates = (*self.matrix.stacks[own].upgrades, *by_distance)
        working = (name for name in candidates if not self._is_broken(OFFICIAL, name))
        return next((name for name in working if self.has_golden(case, name)), None)

    def excused(self, cell: Cell, case: Case) -> list[Divergence]:
        """The divergences that apply.

        A twin has none, and an unlocked stack has those of the stack that it borrows from.
        """
        stack = cell.golden_stack if cell.spec.latest else cell.stack
        if case.twin_of:
            return []
        stand_in = self._stand_in(case, cell) if self._lacks_reference(cell) else None
        return divergences.select(self.divergences(cell.emitter), stack, case.name, stand_in)

    def check_writable(self) -> None:
        if self.root == BUNDLED:
            raise InputError(
                "this is the suite that came with the package, which is not changed; "
                "work in a checkout, or name a folder that has a matrix.yaml with --suite"
            )

    def divergences_path(self, emitter: str) -> Path:
        return self.goldens.root / "divergences" / f"{emitter}.yaml"

    def divergence_file(self, emitter: str) -> divergences.File:
        if emitter not in self._files:
            path = self.divergences_path(emitter)
            self._files[emitter] = divergences.load(path, self.matrix.stacks, self.cases)
        return self._files[emitter]

    def divergences(self, emitter: str) -> list[divergences.Entry]:
        """The emitter's own entries, and those that it inherits."""
        if emitter not in self._divergences:
            self._divergences[emitter] = divergences.with_inherited(
                self.divergences_path(emitter), self.divergence_file
            )
        return self._divergences[emitter]

    def cell(self, name: str) -> Cell:
        if name not in self.matrix.cells:
            hint = nearest(name, self.matrix.cells)
            raise InputError(f"{self.matrix.path}: no cell is named '{name}'. {hint}")
        return self.matrix.cells[name]

    def _tier(self, selection: Selection) -> Tier:
        name = selection.effective_tier
        if name is not None and name not in self.matrix.tiers:
            raise InputError(
                f"{self.matrix.path}: tiers: unknown tier '{name}'. {nearest(name, self.matrix.tiers)}"
            )
        return self.matrix.tiers[name] if name else Tier(["*"])

    def select_cells(self, selection: Selection) -> list[Cell]:
        tier, where = self._tier(selection), self.matrix.path
        names = [name for name in self.matrix.cells if matches(name, tier.cells)]
        what = f"cell of the tier '{selection.tier}'" if selection.tier else "cell"
        check_patterns(selection.cells, names, what, f"{where}: --cell")
        selected = [self.matrix.cells[name] for name in names if matches(name, selection.cells)]
        if not selected:
            raise InputError(f"{where}: the selection holds no cell. See them all with: urnproof cells")
        return selected

    def plan(self, selection: Selection) -> Plan:
        tier, where = self._tier(selection), self.root / "fixtures" / "providers"
        plan = []
        for cell in self.select_cells(selection):
            locks.read(cell)
            in_tier = [case for name, case in self.planned[cell.name].items() if matches(name, tier.cases)]
            if not (in_tier or selection.cases):
                raise InputError(f"{where}: no case applies to {cell.name}, so a run would prove nothing")
            for case in in_tier:
                modes = (cell.spec.mode, case.spec.mode, selection.mode or tier.mode)
                real = "real" in modes or (case.spec.real_on and matches(cell.stack, case.spec.real_on))
                plan.append(Pair(cell, case, "real" if real and not case.spec.own else "fast"))
        names = {pair.case.name for pair in plan}
        check_patterns(selection.cases, names, "case of the selected cells", f"{where}: --case")
        plan = [pair for pair in plan if matches(pair.case.name, selection.cases)]
        if not plan:
            raise InputError(f"{where}: the selection holds no case")
        return plan

    def unused(self) -> Iterator[Unused]:
        """Goldens and approved output that no run reads."""
        for emitter in (OFFICIAL, *self.goldens.approved_emitters()):
            store = store_of(self.goldens, emitter)
            for name in store.cases():
                stacks = [stack for stack in store.index(name) if not self.records(emitter, stack, name)]
                if stacks or any(store.unlisted(name)):
                    yield Unused(store, name, stacks)

    def records(self, emitter: str, stack: str, name: str) -> bool:
        """Whether the emitter's output for this case is kept: as a golden, or else as approved output."""
        if (case := self.cases.get(name)) is None or stack not in self.matrix.stacks:
            return False
        if emitter == OFFICIAL:
            return self.has_golden(case, stack)
        # A user's own plugin has no cell in the matrix, and may stand in for any.
        planned = name in self.planned.get(f"{stack}-{emitter}", [name])
        return planned and not (case.spec.silent or case.spec.outage or self.matrix.stacks[stack].latest)

    def approved(self, cell: Cell, case: Case) -> Golden | None:
        if cell.emitter == OFFICIAL or not self.records(cell.emitter, cell.stack, case.name):
            return None
        return self.goldens.approved(cell.emitter).find(case.name, cell.stack)

    def leftovers(self) -> list[str]:
        """Messages about goldens and divergences that no run can use.

        They fail every run, however little it selects.
        """
        found = [
            f"{store.root / case}: unused {'golden' if store is self.goldens else 'approved output'}"
            f"{' for ' + ', '.join(stacks) if stacks else ' file'}. Remove it with: urnproof accept"
            for store, case, stacks in self.unused()
        ]
        every = [cell for cell in self.matrix.cells.values() if not cell.spec.latest]
        for path in sorted((self.goldens.root / "divergences").glob("*.yaml")):
            cells = [cell for cell in every if cell.emitter == path.stem] or every
            planned = ((cell.stack, case) for cell in cells for case in self.planned[cell.name].values())
            pairs = [(stack, case.name) for stack, case in planned if not case.twin_of]
            found += [
                f"{path}: the divergence '{entry.cause}' is stale: a scope of it fits no cell and case"
                for entry in self.divergence_file(path.stem).divergences
                if not all(any(scope.covers(*pair) for pair in pairs) for scope in entry.where)
            ]
        return found
