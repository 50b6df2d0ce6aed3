"""The outcome of `urnproof compare`, as a page."""

from collections.abc import Iterator

from urnproof.checks import gaps
from urnproof.checks.coverage import Task
from urnproof.errors import Exit
from urnproof.render import coverage, listing
from urnproof.render.comparison import Comparison
from urnproof.render.listing import Group, Row


def _unseen(found: Comparison) -> Iterator[Group]:
    tasks = {gap.name: [gap.key] for gap in found.coverage.gaps if isinstance(gap, Task)}
    for kind, why, accepted, names in gaps.by_cause(found.coverage.gaps):
        advice = f"Accepted: {accepted}" if accepted else gaps.helping_option(why)
        rows = [Row(name, "", tasks.get(name, ())) for name in names]
        yield Group(f"{len(names):,} {kind}: {why}", advice, ("" if rows[0].tasks else "file", ""), rows)
    if found.leaks:
        yield Group("The plugin sent a secret", "", ("aspect", ""), list(map(Row, found.leaks)))


def render(found: Comparison) -> bytes:
    parts = {"What changes": found.groups(), "What was not seen": _unseen(found)}
    return listing.to_page(
        "comparison.js",
        parts,
        found.mending,
        banner=[{Exit.OK: "good", Exit.DIFFERS: "bad"}.get(found.exit_code, "warn"), found.headline],
        coverage=coverage.for_page(found.coverage),
        sides=[found.before, found.after],
        files=list(found.sources.files.items()),
    )
