"""A whole suite, and the selection of what to run from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from urnproof.errors import InputError, nearest
from urnproof.suite import cases, divergences, locks, matrix
from urnproof.suite.cases import Case
from urnproof.suite.documents import check_patterns, matches
from urnproof.suite.goldens import Goldens
from urnproof.suite.matrix import Cell

DEFAULT_TIER = "quick"

_PACKAGE = Path(__file__).parent.parent
BUNDLED = _PACKAGE / "reference"


@dataclass(frozen=True)
class Selection:
    """With neither a tier nor cells, the tier is `quick`. With both, a cell must fit both."""

    tier: str | None = None
    cells: Sequence[str] = ()
    cases: Sequence[str] = ()


Plan = list[tuple[Cell, list[Case]]]


class Suite:
    def __init__(self, folder: Path | None = None) -> None:
        """The given folder, else the current one if it has a matrix, else the reference suite."""
        self.named = folder
        if folder is None and Path("matrix.yaml").exists():
            folder = Path()
        # An editable install has no bundled copy; its suite is the checkout.
        self.root = folder or (BUNDLED if BUNDLED.exists() else _PACKAGE.parent.parent)
        self.matrix = matrix.load(self.root / "matrix.yaml")
        self.goldens = Goldens(self.root / "golden")
        self._divergences: dict[str, list[divergences.Entry]] = {}

    @cached_property
    def cases(self) -> dict[str, Case]:
        return cases.load_all(self.root / "fixtures" / "providers")

    @cached_property
    def pairs(self) -> dict[str, list[Case]]:
        """Stack -> the cases within whose bounds it lies."""
        pairs = {}
        for stack in self.matrix.stacks:
            cell = self.matrix.official(stack)
            pins = locks.read(cell)
            pairs[stack] = [
                case for case in self.cases.values() if case.applies(cell.stack.orchestrator, pins)
            ]
        for case in self.cases.values():
            in_matrix = any(
                c.stack.orchestrator == case.spec.orchestrator for c in self.matrix.cells.values()
            )
            if in_matrix and not any(case in planned for planned in pairs.values()):
                raise InputError(
                    f"{case.folder / 'case.yaml'}: requires: no stack fits, so it would never run"
                )
        return pairs

    def check_writable(self) -> None:
        if self.root == BUNDLED:
            raise InputError(
                "this is the suite that came with the package, which is not changed; "
                "work in a checkout, or name a folder that has a matrix.yaml with --suite"
            )

    def divergences_path(self, emitter: str) -> Path:
        return self.goldens.root / "divergences" / f"{emitter}.yaml"

    def divergences(self, emitter: str) -> list[divergences.Entry]:
        if emitter not in self._divergences:
            path = self.divergences_path(emitter)
            self._divergences[emitter] = divergences.load(path, self.matrix.stacks, self.cases)
        return self._divergences[emitter]

    def cell(self, name: str) -> Cell:
        if name not in self.matrix.cells:
            raise InputError(
                f"{self.matrix.path}: no cell is named '{name}'. {nearest(name, self.matrix.cells)}"
            )
        return self.matrix.cells[name]

    def select_cells(self, selection: Selection) -> list[Cell]:
        where = self.matrix.path
        tier = selection.tier or (None if selection.cells else DEFAULT_TIER)
        if tier is not None and tier not in self.matrix.tiers:
            raise InputError(f"{where}: tiers: unknown tier '{tier}'. {nearest(tier, self.matrix.tiers)}")
        names = self.matrix.tiers[tier] if tier else list(self.matrix.cells)
        check_patterns(
            selection.cells, names, f"cell of the tier '{tier}'" if tier else "cell", f"{where}: --cell"
        )
        selected = [self.matrix.cells[name] for name in names if matches(name, selection.cells)]
        if not selected:
            raise InputError(f"{where}: the selection holds no cell. See them all with: urnproof cells")
        return selected

    def plan(self, selection: Selection) -> Plan:
        cells = self.select_cells(selection)
        where = f"{self.root / 'fixtures' / 'providers'}"
        names = {case.name for cell in cells for case in self.pairs[cell.stack_name]}
        check_patterns(selection.cases, names, "case of the selected cells", f"{where}: --case")
        plan = []
        for cell in cells:
            locks.read(cell)
            chosen = [case for case in self.pairs[cell.stack_name] if matches(case.name, selection.cases)]
            if chosen:
                plan.append((cell, chosen))
            elif not selection.cases:
                raise InputError(f"{where}: no case applies to {cell.name}, so a run would prove nothing")
        if not plan:
            raise InputError(f"{where}: the selection holds no case")
        return plan

    def unused_goldens(self) -> Iterator[tuple[str, list[str]]]:
        """Each case that has files which nothing reads, with the stacks that it lists and never runs on."""
        for name in self.goldens.cases():
            case = self.cases.get(name)
            stacks = [
                stack
                for stack in self.goldens.index(name)
                if not (case and case.has_golden and case in self.pairs.get(stack, ()))
            ]
            if stacks or any(self.goldens.unlisted(name)):
                yield name, stacks

    def leftovers(self) -> list[str]:
        """Goldens and divergences that no run can use. They fail a run of any width."""
        found = [
            f"{self.goldens.root / case}: unused golden{' for ' + ', '.join(stacks) if stacks else ' file'}. "
            "Remove it with: urnproof accept"
            for case, stacks in self.unused_goldens()
        ]
        for path in sorted((self.goldens.root / "divergences").glob("*.yaml")):
            emitter = path.stem
            stacks = [cell.stack_name for cell in self.matrix.cells.values() if cell.emitter == emitter]
            pairs = [(stack, case.name) for stack in stacks or self.pairs for case in self.pairs[stack]]
            found += [
                f"{path}: the divergence '{entry.cause}' is stale: a scope of it fits no cell and case"
                for entry in self.divergences(emitter)
                if not all(any(scope.covers(*pair) for pair in pairs) for scope in entry.where)
            ]
        return found
