"""`urnproof gate`: decide from stored results whether an emitter may be released."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from urnproof.commands.run import Check
from urnproof.diff.findings import count, printable
from urnproof.errors import InputError
from urnproof.render import coverage
from urnproof.results import gate, merge
from urnproof.results.files_read import FilesRead
from urnproof.results.model import Results
from urnproof.suite.suite import Plan, Selection, Suite

_SHOWN = 5


class Decision(NamedTuple):
    """`closing` is the last line of `text`, and `objections` count what is not proved, by cause."""

    passed: bool
    text: str
    closing: str
    objections: Sequence[str] = ()


def decide(
    suite: Suite, paths: Sequence[Path], given: Sequence[str], tier: str | None, cells: Sequence[str]
) -> Decision:
    """Decide for an emitter of the matrix, or for what `run --emitter` was given.

    With no tier, every cell is required.
    """
    runs, unreadable = [], []
    for path in merge.files(paths):
        try:
            runs.append(merge.read(path))
        except merge.Unreadable as error:
            unreadable.append(str(error))
    return decide_on(suite, runs, given, Selection(tier, cells or ["*"]), [*suite.leftovers(), *unreadable])


def decide_on(
    suite: Suite, runs: Sequence[Results], given: Sequence[str], selection: Selection, problems: Sequence[str]
) -> Decision:
    """Any of the `problems` is a reason to refuse."""
    check, plan = Check.for_emitter(suite, given, selection)
    emitter = " with ".join(given)
    # An unlocked cell never gates.
    if not (plan := [pair for pair in plan if not pair.cell.spec.latest]):
        raise InputError(f"the selection holds no locked cell of {emitter}, so the gate would prove nothing")
    pairs = {(pair.cell.name, pair.case.name, str(pair.mode)): pair for pair in plan}
    required = dict(zip(pairs, check.inputs(plan), strict=True))
    offered = (result for run in runs for result in run.results)
    found, evidence = gate.objections(required, offered, FilesRead(suite.root).outdated)
    opening = coverage.of_results(evidence)
    scope = f"{count(len(plan), 'result')} in {count(len({key[0] for key in pairs}), 'cell')}"
    if not (found or problems):
        held = sum(bool(result.approved) for result in evidence)
        closing = f"PASSED: {emitter} has all {scope}, each for the present inputs."
        closing += f" Held to its approved output: {held:,}." if held else ""
        return Decision(True, f"{opening}\n\n{printable(closing)}", closing)
    by_cause: dict[str, list[gate.Key]] = defaultdict(list)
    for key, why in found:
        by_cause[why].append(key)
    lines = [*problems, *merge.missing_shards(runs)]
    counted = {f"{count(len(keys), 'result')} {why}": keys for why, keys in by_cause.items()}
    for objection, keys in counted.items():
        lines.append(objection)
        lines += [f"  {cell}  {case}" for cell, case, _ in keys[:_SHOWN]]
        lines += [f"  and {len(keys) - _SHOWN:,} more"] * (len(keys) > _SHOWN)
    if found:
        lines.append(f"next: {_command(check, selection.tier, [pairs[key] for key, _ in found], plan)}")
    closing = f"REFUSED: {emitter} needs {scope}, and {len(plan) - len(found):,} are proved."
    return Decision(
        False, "\n".join([opening, "", *map(printable, [*lines, closing])]), closing, [*problems, *counted]
    )


def _command(check: Check, tier: str | None, lacking: Plan, plan: Plan) -> str:
    cells = sorted({pair.cell.selector for pair in lacking})
    cases = sorted({pair.case.name for pair in lacking})
    if not check.emitters and len(cells) > _SHOWN and set(cells) == {pair.cell.selector for pair in plan}:
        cells = [f"*-{plan[0].cell.emitter}"]
    words = ["--suite", str(check.suite.named)] if check.suite.named else []
    words += ["--tier", tier] if tier else []
    words += [word for cell in cells for word in ("--cell", cell)]
    words += [word for case in cases for word in ("--case", case)] if len(cases) <= _SHOWN else []
    words += check.emitter_options
    return shlex.join(["urnproof", "run", *words, "--out", "reports/again"])
