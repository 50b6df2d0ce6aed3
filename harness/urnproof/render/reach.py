"""The table of `run --coverage`."""

from collections.abc import Iterable
from pathlib import Path

from urnproof.diff.findings import printable
from urnproof.results.reach import FILE, FileReach, Report


def _share(files: Iterable[FileReach]) -> str:
    counts = [(file.statements - len(file.missed), file.statements) for file in files]
    reached, statements = sum(count[0] for count in counts), sum(count[1] for count in counts)
    # Rounded down, so that 100% means all.
    return f"{reached:,} of {statements:,} statements ({1000 * reached // max(statements, 1) / 10:g}%)"


def reach_table(report: Report, out: Path) -> str:
    lines = []
    for emitter, files in report.items():
        lines.append(f"{emitter}: the cases reached {_share(files.values())}")
        lines += [
            f"  {name}: {len(file.missed):,} of {file.statements:,} not reached, at {file.ranges}"
            for name, file in files.items()
            if file.missed
        ]
    closing = f"The lines are also in {out / FILE}." if report else "No emitter ran, so none was measured."
    return "\n".join(map(printable, [*lines, closing]))
