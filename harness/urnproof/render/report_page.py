"""Results as one HTML page."""

import base64
import gzip
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from urnproof.checks.gaps import gap_lines
from urnproof.checks.verdict import Verdict
from urnproof.diff.findings import Finding, count
from urnproof.render import coverage, page, picture, terminal
from urnproof.results import causes, history, scores
from urnproof.results.history import Changes, Earlier
from urnproof.results.merge import Merged
from urnproof.results.model import Result, Results, coverage_of
from urnproof.results.upgrades import Upgrade

_SCRIPTS = ("dagre/dagre.min.js", "lineage.js", "result.js", "grid.js", "report.js")
_MAX_PLACES = 50
# The end of each log, for as many as fit, failures first.
_FAILURE_LOG_BYTES, _KNOWN_LOG_BYTES, _ALL_LOGS_BYTES = 16_000, 4_000, 16_000_000


class Gate(NamedTuple):
    """The gate's decision on one emitter's results. `passed` is None if it cannot be told here."""

    emitter: Sequence[str]
    results: Sequence[Result]
    passed: bool | None
    said: Sequence[str]
    command: str


class Setting(NamedTuple):
    """What the suite adds to the results. `matrix` has the number of cases of each locked cell."""

    matrix: Mapping[str, int]
    gates: Sequence[Gate]
    upgrades: Sequence[Upgrade]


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
        {"at": list(filter(None, at)), "values": [page.shown(expected), page.shown(actual)]}
        for *at, expected, actual in map(msgspec.structs.astuple, finding.places[:_MAX_PLACES])
    ]
    return {"summary": _summary(finding), "places": places, "more": len(finding.places) - len(places)}


def _summary(finding: Finding) -> str:
    return f"{finding.kind}: {finding.summary}"


def _result(result: Result, log: Path | None, shared: _Shared) -> dict[str, Any]:
    plain = (
        "cell",
        "case",
        "family",
        "verdict",
        "seconds",
        "mode",
        "parity",
        "truth",
        "reason",
        "advisory",
        "command",
    )
    parts = {
        "known": [[known.cause, known.reason] for known in result.known],
        "violations": result.violations,
        "note": result.note,
        "accepting": result.ways_to_accept,
        "build": _build(result),
        "picture": picture.of(result),
        "findings": list(map(_finding, result.findings)),
        "gaps": [
            *gap_lines(result.coverage.gaps if result.coverage else ()),
            *coverage.leak_lines(result.leaks),
        ],
    }
    return (
        {name: value for name in plain if (value := getattr(result, name))}
        | dict(zip(("stack", "emitter"), result.place, strict=True))
        | {name: shared(value) for name, value in parts.items()}
        | {"log": str(log) if log else result.log}
    )


def _build(result: Result) -> str:
    source = f"from {' and '.join(result.built_from)}" if result.built_from else None
    digest = f"digest {result.inputs.emitter[:8]}" if result.inputs and result.emitter else None
    return ", ".join(filter(None, [result.emitter, source, digest]))


def _log_file(merged: Merged, result: Result) -> Path | None:
    return merged.kept(result, "run.log") or merged.kept(result, "setup.log")


def _logs(results: Sequence[Result], files: Sequence[Path | None]) -> dict[str, str]:
    """For each case, the ends of its logs by the places of their results. Being alike, they pack well."""
    by_case: dict[str, dict[int, str]] = defaultdict(dict)
    room = _ALL_LOGS_BYTES
    for at, result in sorted(enumerate(results), key=lambda entry: entry[1].passed):
        if (file := files[at]) and result.verdict is not Verdict.MATCH and room > 0:
            with file.open("rb") as log:
                most = _KNOWN_LOG_BYTES if result.passed else _FAILURE_LOG_BYTES
                log.seek(max(0, log.seek(0, os.SEEK_END) - most))
                by_case[result.case][at] = text = log.read().decode(errors="replace")
            room -= len(text)
    packed = {case: gzip.compress(msgspec.json.encode(ends), 6, mtime=0) for case, ends in by_case.items()}
    return {case: base64.b64encode(content).decode() for case, content in packed.items()}


def _doubts(run: Results, changes: Changes | None, gates: Sequence[Gate]) -> Iterator[str]:
    """Why a run in which nothing failed is no pass."""
    yield from terminal.left_out(changes)
    if skipped := sum(result.verdict is Verdict.SKIPPED and not result.advisory for result in run.results):
        yield f"{count(skipped, 'case')} skipped"
    if refused := [" with ".join(gate.emitter) for gate in gates if gate.passed is False]:
        yield f"the gate refuses {', '.join(refused)}"
    if not any(gate.passed or gate.results[0].built_from for gate in gates) and not refused:
        yield "the gate has decided on no emitter"


def _banner(run: Results, changes: Changes | None, gates: Sequence[Gate]) -> list[str]:
    if run.exit_code:
        return ["bad", f"FAILED: {terminal.totals(run)}"]
    if doubts := list(_doubts(run, changes, gates)):
        return ["warn", f"NOT PROVED: {terminal.totals(run)}; {'; '.join(doubts)}"]
    return ["good", f"OK: {terminal.totals(run)}"]


def _share(run: Results, matrix: Mapping[str, int]) -> str:
    ran = {
        result.key[:2]
        for result in run.results
        if not result.advisory and result.verdict is not Verdict.SKIPPED
    }
    cells, whole = {cell for cell, _ in ran}, sum(matrix.values())
    # Rounded down, so that only all of it is 100%.
    percent = (
        f" ({100 * len(ran) // whole or 'under 1'}%)" if ran and whole and cells <= matrix.keys() else ""
    )
    return (
        f"{count(len(ran), 'result')} in {count(len(cells), 'locked cell')}{percent}. "
        f"The whole matrix has {whole:,} in {len(matrix):,}."
    )


def _run(name: str, run: Results) -> dict[str, Any]:
    return {
        "name": name,
        "started": history.started(run),
        "commits": sorted({origin.commit for origin in run.origins if origin.commit}),
        "selections": sorted({origin.selection for origin in run.origins if origin.selection}),
        "results": len(run.results),
        "failed": sum(result.failed and not result.advisory for result in run.results),
        "scores": [score._asdict() for score in scores.of(run.results)],
    }


def _sections(run: Results, changes: Changes | None) -> Iterator[dict[str, Any]]:
    """What did not pass, by cause. An earlier result has no place, and is given by its cell and case."""
    places = {result.key: at for at, result in enumerate(run.results)}
    news = dict(changes.titled()) if changes else {}
    told = {result.key for results in news.values() for result in results if not result.passed}
    rest = [result for result in run.results if not result.passed and result.key not in told]
    for title, results in (*news.items(), ("Still not passing" if changes else "Not passing", rest)):
        is_earlier = changes is not None and results is changes.left_out
        groups = list(causes.of(results)) or [causes.Cause([], results)] * bool(results)
        listed = [
            {
                "verdict": hit[0].verdict,
                "advisory": hit[0].advisory,
                "why": list(map(_summary, findings)) or list(filter(None, [hit[0].reason])),
                "results": [
                    [result.cell, result.case, None if is_earlier else places[result.key]] for result in hit
                ],
            }
            for findings, hit in groups
        ]
        yield from [{"title": title, "causes": listed}] * bool(listed)


def render(merged: Merged, earlier: Sequence[Earlier], changes: Changes | None, setting: Setting) -> bytes:
    run, shared = merged.run, _Shared()
    files = [_log_file(merged, result) for result in run.results]
    results = [_result(result, file, shared) for result, file in zip(run.results, files, strict=True)]
    gates = [
        {"builds": sorted(set(filter(None, map(_build, gate.results))))}
        | {name: getattr(gate, name) for name in ("emitter", "passed", "said", "command")}
        for gate in setting.gates
    ]
    content = {
        "banner": _banner(run, changes, setting.gates),
        "share": _share(run, setting.matrix),
        "runs": [*(_run(str(file), was) for file, was in earlier), _run("This run", run)],
        "gates": gates,
        "coverage": coverage.for_page(coverage_of(run.results), run.results),
        "problems": run.problems,
        "hasNews": changes and any(changes),
        "sections": list(_sections(run, changes)),
        "results": results,
        "shared": shared.values,
        "logs": _logs(run.results, files),
        "upgrades": [upgrade._asdict() for upgrade in setting.upgrades],
    }
    return page.render(_SCRIPTS, content)
