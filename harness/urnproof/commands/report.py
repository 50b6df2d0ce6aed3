"""`urnproof report`: merge the results of any number of shards, and write them in other forms."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from urnproof.commands import gate
from urnproof.diff.findings import count
from urnproof.errors import InputError
from urnproof.files import write_atomically
from urnproof.render import junit, markdown, report_page
from urnproof.render.report_page import Gate, Setting
from urnproof.results import history, merge, upgrades
from urnproof.results.history import Changes
from urnproof.results.merge import Merged
from urnproof.results.model import Result, Results
from urnproof.suite.matrix import CONTROL
from urnproof.suite.suite import Selection, Suite


class Targets(NamedTuple):
    html: Path | None
    markdown: Path | None
    junit: Path | None
    merged: Path | None


def write(
    paths: Sequence[Path], earlier: Sequence[Path], targets: Targets, suite: Path | None
) -> tuple[Results, Changes | None]:
    """Gives the merged results, and what has changed since the `earlier` ones if there are any."""
    merged, runs = merge.merge(paths), history.read(earlier)
    changes = history.changes(runs, merged.run) if runs else None
    if targets.html:
        loaded = Suite(suite)
        locked = [name for name, cell in loaded.matrix.cells.items() if not cell.spec.latest]
        setting = Setting(
            {name: len(loaded.planned[name]) for name in locked},
            list(_gates(loaded, merged, paths)),
            list(upgrades.upgrades(loaded.matrix, merged.run)),
        )
        write_atomically(targets.html, report_page.render(merged, runs, changes, setting))
    if targets.markdown:
        write_atomically(targets.markdown, markdown.render(merged.run, changes).encode())
    if targets.junit:
        write_atomically(targets.junit, junit.render(merged.run))
    if targets.merged:
        write_atomically(targets.merged, merged.run.to_json())
    return merged.run, changes


def _gates(suite: Suite, merged: Merged, paths: Sequence[Path]) -> Iterator[Gate]:
    """What `gate` says of each emitter that ran: for the run's tier if it has one, else for every cell."""
    tiers = {origin.tier for origin in merged.run.origins}
    tier = tiers.pop() if len(tiers) == 1 else None
    by_emitter: dict[tuple[str, ...], list[Result]] = defaultdict(list)
    for result in merged.run.results:
        if result.place[1] != CONTROL and not result.advisory:
            by_emitter[tuple(result.built_from or result.place[1:])].append(result)
    problems, in_matrix = suite.leftovers(), {cell.emitter for cell in suite.matrix.cells.values()}
    for given, results in by_emitter.items():
        words = [
            "urnproof",
            "gate",
            *map(str, paths),
            *(word for name in given for word in ("--emitter", name)),
        ]
        words += ["--tier", tier] if tier else []
        words += ["--suite", str(suite.named)] if suite.named else []
        passed, said = None, ["Not decided: this suite has no such emitter."]
        # `gate` would build what a name stands for, and a name in a results file is not trusted that far.
        if results[0].built_from:
            passed, said = _on_own_build(merged.run, results, tier)
        elif given[0] in in_matrix:
            try:
                decision = gate.decide_on(suite, merged.parts, given, Selection(tier, ["*"]), problems)
                passed, said = decision.passed, [decision.closing, *decision.objections]
            except InputError as error:
                said = [f"Not decided: {error}"]
        yield Gate(given, results, passed, said, shlex.join(words))


def _on_own_build(run: Results, results: list[Result], tier: str | None) -> tuple[bool | None, list[str]]:
    given, proved = (
        tuple(results[0].built_from),
        sum(result.passed and bool(result.inputs) for result in results),
    )
    fitting = (origin for origin in run.origins if (origin.built_from, origin.tier) == (given, tier))
    if proved < (needed := max([len(results), *(origin.gate_needs for origin in fitting)])):
        return False, [
            f"REFUSED: {' with '.join(given)} needs {count(needed, 'result')}, and has {proved:,}."
        ]
    return None, [
        f"Not decided: {count(proved, 'result')} passed. Only `gate` can tell if the build is still the same."
    ]
