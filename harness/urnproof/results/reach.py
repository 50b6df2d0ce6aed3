"""`--coverage`: which statements of each emitter the cases reached."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from urnproof.files import write_atomically

FILE = "coverage.json"

# A file's path from the emitter's root -> line numbers.
Lines = dict[str, set[int]]


class Sources(NamedTuple):
    """An installed emitter: the folder that it is in, and its Python files from there."""

    root: Path
    files: list[str]


class FileReach(msgspec.Struct, frozen=True):
    """`missed` has the first line of each statement that no case reached. `ranges` is that as text."""

    statements: int
    missed: list[int]
    ranges: str


Report = dict[str, dict[str, FileReach]]


class Reach:
    """Collects what each case reached. The cells that have one version of an emitter add up."""

    def __init__(self) -> None:
        self.by_case: dict[tuple[str, str], Lines] = defaultdict(lambda: defaultdict(set))
        self._emitters: dict[str, tuple[Sources, Lines]] = {}
        self._lock = threading.Lock()

    def expect(self, emitter: str, sources: Sources) -> None:
        with self._lock:
            self._emitters.setdefault(emitter, (sources, defaultdict(set)))

    def add(self, emitter: str, cell: str, case: str, notes: Iterable[Mapping[str, list[int]]]) -> None:
        with self._lock:
            for file, lines in (item for note in notes for item in note.items()):
                self.by_case[cell, case][file].update(lines)
                self._emitters[emitter][1][file].update(lines)

    def write(self, out: Path) -> Report:
        report = {emitter: _analysed(*found) for emitter, found in sorted(self._emitters.items())}
        content = msgspec.json.encode({"format": 1, "emitters": report})
        write_atomically(out / FILE, content + b"\n")
        return report


def _analysed(sources: Sources, reached: Lines) -> dict[str, FileReach]:
    import coverage

    measurement = coverage.Coverage(data_file=None, config_file=False)
    # A `pragma: no cover` speaks of the emitter's own tests, and must not hide a line from this report.
    measurement.set_option("report:exclude_lines", [r"if (typing\.)?TYPE_CHECKING:"])
    measurement.get_data().add_lines({str(sources.root / file): lines for file, lines in reached.items()})
    found = {}
    for file in sources.files:
        _, statements, _, missed, ranges = measurement.analysis2(str(sources.root / file))
        if statements:
            found[file] = FileReach(len(statements), missed, ranges)
    return found
