"""Earlier runs, and what has changed since them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from urnproof.results import merge
from urnproof.results.model import Result, Results


class Earlier(NamedTuple):
    """An earlier run, and the first of its files."""

    file: Path
    run: Results


def read(paths: Sequence[Path]) -> list[Earlier]:
    """The runs in these files and folders, oldest first. Those that have no date keep their order.

    Files that have no result in common are one run if they are shards, or are in the same one of `paths`.
    """
    found = {file: (path, merge.read(file)) for path in paths for file in merge.files([path])}
    groups: list[dict[Path, Results]] = []
    seen: set[tuple[str, str, str]] = set()
    last_path = None
    for file, (path, run) in sorted(found.items(), key=lambda entry: started(entry[1][1])):
        keys = {result.key for result in run.results}
        if not (groups and seen.isdisjoint(keys) and (run.shard or path == last_path)):
            groups.append({})
            seen = set()
        groups[-1][file], last_path = run, path
        seen |= keys
    return [Earlier(next(iter(group)), merge.joined(group).run) for group in groups]


def started(run: Results) -> str:
    return min((origin.started for origin in run.origins), default="")


class Changes(NamedTuple):
    """`untried` fail now and have not run before. `left_out` are earlier failures that have not run now."""

    broken: list[Result]
    untried: list[Result]
    left_out: list[Result]
    fixed: list[Result]

    def titled(self) -> Iterator[tuple[str, list[Result]]]:
        titles = (
            "Newly broken",
            "Failing, with no earlier result",
            "Failed earlier, and not run again",
            "Fixed",
        )
        return ((title, results) for title, results in zip(titles, self, strict=True) if results)


def changes(earlier: Sequence[Earlier], now: Results) -> Changes:
    """Compare each result with the last earlier one of its case."""
    was, ran = (
        {result.key: result for run in runs for result in run.results if result.passed or result.failed}
        for runs in ([run for _, run in earlier], [now])
    )
    failing = [result for result in ran.values() if result.failed]
    return Changes(
        [result for result in failing if result.key in was and was[result.key].passed],
        [result for result in failing if result.key not in was],
        [result for key, result in was.items() if result.failed and key not in ran],
        [result for key, result in ran.items() if result.passed and key in was and was[key].failed],
    )
