"""`urnproof report`: merge the results of any number of shards, and write them in other forms."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from urnproof.files import write_atomically
from urnproof.render import html, junit, markdown
from urnproof.results import merge, upgrades
from urnproof.results.merge import Changes
from urnproof.results.model import Results
from urnproof.suite.suite import Suite


class Targets(NamedTuple):
    html: Path | None
    markdown: Path | None
    junit: Path | None
    merged: Path | None


def write(
    paths: Sequence[Path], earlier: Sequence[Path], targets: Targets, suite: Path | None
) -> tuple[Results, Changes | None]:
    """Gives the merged results, and what has changed since the `earlier` ones if there are any."""
    merged = merge.merge(paths)
    changes = merge.changes(merge.merge(earlier).run, merged.run) if earlier else None
    if targets.html:
        moves = upgrades.upgrades(Suite(suite).matrix, merged.run)
        write_atomically(targets.html, html.render(merged, changes, moves))
    if targets.markdown:
        write_atomically(targets.markdown, markdown.render(merged.run, changes).encode())
    if targets.junit:
        write_atomically(targets.junit, junit.render(merged.run))
    if targets.merged:
        write_atomically(targets.merged, merged.run.to_json())
    return merged.run, changes
