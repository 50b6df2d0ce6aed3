"""The results of a run, from which every view is made."""

import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from urnproof.checks.coverage import Coverage
from urnproof.checks.verdict import Verdict
from urnproof.diff.findings import Finding
from urnproof.diff.lineage_graph import LineageGraph
from urnproof.errors import Exit
from urnproof.files import write_atomically
from urnproof.reporters.masking import replace_url_secrets

FORMAT = 1
FILE = "results.json"
# Where a command to reproduce writes, so that it replaces nothing. Reports and gates pass this folder over.
REPRODUCED = Path("reports/reproduced")


class Known(msgspec.Struct, frozen=True):
    cause: str
    reason: str


class Inputs(msgspec.Struct, frozen=True):
    """Digests of all that decides a verdict. A result is evidence only while they are the same."""

    emitter: str
    lock: str
    case: str
    golden: str
    divergences: str
    level: str
    mode: str
    harness: str
    approved: str = "none"


class Result(msgspec.Struct, frozen=True, omit_defaults=True):
    """The result of one case in one cell. docs/commands.md describes each field.

    `parity`, `truth` and `violations` say how things are, whether or not a divergence excuses them. An
    `advisory` result is of an unlocked cell, and only warns.

    For a user's own pipelines, `leaks` are the aspects in which a secret was sent, `reads` are the digests of
    the files that they read, and `untraced` says why those may not be all.
    """

    cell: str
    case: str
    verdict: Verdict
    seconds: float
    emitter: str | None = None
    level: str | None = None
    mode: str | None = None
    note: str | None = None
    parity: Literal["same", "differs"] | None = None
    truth: Literal["right", "wrong"] | None = None
    violations: list[str] = []
    measures: dict[str, float] = {}
    reason: str | None = None
    findings: list[Finding] = []
    known: list[Known] = []
    golden: str | None = None
    snapshot: str | None = None
    log: str | None = None
    next: list[str] = []
    stack: str | None = None
    command: str | None = None
    inputs: Inputs | None = None
    picture: LineageGraph | None = None
    advisory: bool = False
    reused: bool = False
    approved: Literal["same", "differs"] | None = None
    coverage: Coverage | None = None
    leaks: list[str] = []
    reads: dict[str, str] = {}
    untraced: str | None = None
    built_from: list[str] = []

    @property
    def key(self) -> tuple[str, str, str]:
        return self.cell, self.case, self.mode or "fast"

    @property
    def place(self) -> tuple[str, str]:
        """The stack and the emitter."""
        stack = self.stack or self.cell.rpartition("-")[0]
        return stack, self.cell.removeprefix(f"{stack}-")

    @property
    def passed(self) -> bool:
        return self.verdict in (Verdict.MATCH, Verdict.KNOWN)

    @property
    def failed(self) -> bool:
        return self.verdict in (Verdict.DIFFERS, Verdict.ERROR)

    @property
    def family(self) -> str:
        """The letters with which the stack's name begins, which name its orchestrator."""
        return "".join(itertools.takewhile(str.isalpha, self.place[0]))

    @property
    def ways_to_accept(self) -> list[str]:
        """The commands and hints for taking this result as right. Those commands write files."""
        return [line for line in self.next if line != self.command]


class Origin(msgspec.Struct, frozen=True, omit_defaults=True):
    """When and how a run was started. `selection` has the options that chose its cells and cases.

    `gate_needs` is the number of results that the gate wants in `tier` for the builds in `built_from`.
    """

    started: str
    commit: str | None = None
    selection: str | None = None
    tier: str | None = None
    built_from: tuple[str, ...] = ()
    gate_needs: int = 0


class Results(msgspec.Struct, frozen=True, kw_only=True):
    """All the results of a run.

    `problems` are faults of the suite itself, such as a golden that nothing uses.
    """

    format: int = FORMAT
    results: list[Result]
    problems: list[str] = []
    seconds: float = 0
    shard: tuple[int, int] | None = None
    origins: list[Origin] = []

    @property
    def exit_code(self) -> Exit:
        binding = [result for result in self.results if not result.advisory]
        verdicts = {result.verdict for result in binding}
        if Verdict.DIFFERS in verdicts or self.problems:
            return Exit.DIFFERS
        if Verdict.ERROR in verdicts or verdicts == {Verdict.SKIPPED} or not self.results:
            return Exit.COULD_NOT_RUN
        return Exit.OK

    def to_json(self) -> bytes:
        head = {"format": self.format, "coverage": coverage_of(self.results).totals()}
        text = msgspec.json.format(msgspec.json.encode(head | msgspec.structs.asdict(self))).decode()
        return f"{replace_url_secrets(text)}\n".encode()

    def write(self, folder: Path) -> None:
        write_atomically(folder / FILE, self.to_json())


def coverage_of(results: Iterable[Result]) -> Coverage:
    """The coverage of several results. A task counts once for each cell in which it ran."""
    return Coverage.sum(result.coverage for result in results if result.coverage)


def case_folder(out: Path, cell: str, case: str) -> Path:
    """Where a run keeps the log, the snapshot and the requests of a case."""
    return out / "cells" / cell / case
