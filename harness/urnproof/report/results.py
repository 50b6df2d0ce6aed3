"""The results of a run, from which every view is made."""

from enum import Enum
from pathlib import Path
from typing import Literal

import msgspec

from urnproof.compare.findings import Finding
from urnproof.errors import Exit
from urnproof.files import write_atomically

FORMAT = 1
FILE = "results.json"


class Verdict(str, Enum):
    MATCH = "match"
    KNOWN = "known"
    DIFFERS = "differs"
    ERROR = "error"
    SKIPPED = "skipped"


class Known(msgspec.Struct, frozen=True):
    cause: str
    reason: str


class Result(msgspec.Struct, frozen=True, omit_defaults=True):
    """`reason` says why there is an error or a skip. `next` are the commands to run next.

    `parity`, `truth` and `violations` say how things are, whether or not they are listed as known.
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

    @property
    def passed(self) -> bool:
        return self.verdict in (Verdict.MATCH, Verdict.KNOWN)


class Results(msgspec.Struct, frozen=True, kw_only=True):
    """`problems` are the suite's own, such as a golden that nothing uses."""

    format: int = FORMAT
    results: list[Result]
    problems: list[str]
    seconds: float

    @property
    def exit_code(self) -> Exit:
        verdicts = {result.verdict for result in self.results}
        if Verdict.DIFFERS in verdicts or self.problems:
            return Exit.DIFFERS
        if Verdict.ERROR in verdicts or not any(result.passed for result in self.results):
            return Exit.COULD_NOT_RUN
        return Exit.OK

    def write(self, folder: Path) -> None:
        write_atomically(folder / FILE, msgspec.json.format(msgspec.json.encode(self)) + b"\n")
