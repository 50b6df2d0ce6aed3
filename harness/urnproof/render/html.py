"""Results as one HTML page."""

import os
from collections.abc import Iterable
from typing import Any

import msgspec

from urnproof.checks.gaps import gap_lines
from urnproof.diff.findings import Finding
from urnproof.render import coverage, page, terminal
from urnproof.results.merge import Changes, Merged
from urnproof.results.model import Result, coverage_of
from urnproof.results.upgrades import Upgrade

_MAX_PLACES = 50
# The end of each failure's log, for as many as fit.
_LOG_BYTES, _ALL_LOGS_BYTES = 16_000, 4_000_000


class _Shared:
    """A table of distinct values.

    Most stacks have the same graph and the same reasons, so the page holds each only once.
    """

    def __init__(self) -> None:
        self.values: list[object] = []
        self._places: dict[bytes, int] = {}

    def __call__(self, value: object) -> int:
        place = self._places.setdefault(msgspec.json.encode(value), len(self.values))
        if place == len(self.values):
            self.values.append(value)
        return place


def _finding(finding: Finding) -> dict[str, Any]:
    places = [
        {"at": list(filter(None, each_at)), "values": page.marked(expected, actual)}
        for *each_at, expected, actual in map(msgspec.structs.astuple, finding.places[:_MAX_PLACES])
    ]
    return {
        "kind": finding.kind,
        "summary": finding.summary,
        "places": places,
        "more": len(finding.places) - len(places),
    }


def _gaps(result: Result) -> list[str]:
    return [
        *gap_lines(result.coverage.gaps if result.coverage else ()),
        *coverage.leak_lines(result.leaks),
    ]


def _log(merged: Merged, result: Result) -> str:
    if not (path := merged.kept(result, "run.log") or merged.kept(result, "setup.log")):
        return ""
    with path.open("rb") as log:
        log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_BYTES))
        return log.read().decode(errors="replace")


def render(merged: Merged, changes: Changes | None, upgrades: Iterable[Upgrade]) -> bytes:
    run, shared, room = merged.run, _Shared(), _ALL_LOGS_BYTES
    places = {result.key: at for at, result in enumerate(run.results)}
    results = []
    for result in run.results:
        log = _log(merged, result) if not result.passed and room > 0 else ""
        room -= len(log)
        plain = (
            "cell",
            "case",
            "verdict",
            "seconds",
            "mode",
            "parity",
            "truth",
            "reason",
            "advisory",
            "command",
        )
        results.append(
            {name: value for name in plain if (value := getattr(result, name))}
            | dict(zip(("stack", "emitter"), result.place, strict=True))
            | {
                name: shared(getattr(result, name))
                for name in ("picture", "known", "violations", "note", "next")
            }
            | {"build": shared(result.emitter), "findings": shared(list(map(_finding, result.findings)))}
            | {"log": shared(log), "gaps": shared(_gaps(result))}
        )
    return page.render(
        "report.js",
        {
            "headline": terminal.headline(run),
            "coverage": coverage.for_page(coverage_of(run.results), run.results),
            "failed": bool(run.exit_code),
            "problems": run.problems,
            "results": results,
            "shared": shared.values,
            "news": changes
            and [(title, [places[result.key] for result in found]) for title, found in changes.titled()],
            "failures": [(places[first.key], cases) for first, cases in terminal.grouped(run.results)],
            "upgrades": [
                upgrade._asdict()
                | {
                    "moves": [
                        (move.case, page.marked(move.old or None, move.new or None)) for move in upgrade.moves
                    ]
                }
                for upgrade in upgrades
            ],
        },
    )
