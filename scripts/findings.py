"""Which upgrade changes which URN, and where each emitter is wrong, as a Markdown page.

python scripts/findings.py reports/results.json > docs/findings.md
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from urnproof.checks.verdict import Verdict
from urnproof.metadata.urns import short_name
from urnproof.render.markdown import code, table
from urnproof.results import merge
from urnproof.results.model import Result, Results
from urnproof.results.upgrades import upgrades
from urnproof.suite.matrix import CONTROL, OFFICIAL
from urnproof.suite.suite import Suite

_AXES = {
    "apache-airflow": "Airflow",
    "dagster": "Dagster",
    "apache-airflow-providers-openlineage": "provider",
    "acryl-datahub-airflow-plugin": "plugin",
    "acryl-datahub-dagster-plugin": "plugin",
}
_HARM = {
    "outage/airflow-on-kill": "No `on_kill()` while the GMS hangs",
    "snowflake/with-openlineage": "No extra OpenLineage event, or query on the warehouse's history",
    "airflow/set-by-hand": "Roles, tags, terms and edges of others stay",
    "dagster/others-lineage": "Upstreams and column lineage of others stay",
    "dagster/changed-upstream": "An old upstream goes",
    "outage/airflow-503": "Three 503s lose nothing",
    "outage/airflow-503-spell": "Three seconds of 503 lose nothing",
    "outage/dagster-flapping": "A GMS that flaps loses nothing",
    "outage/airflow-broker-scheduler": "Forked workers reach Kafka",
    "outage/airflow-broker-hanging": "A broker that hangs fails no task",
    "dagster/editor-role": "A 403 costs only its own writes",
    "airflow/secret-text": "No password is sent from Airflow",
    "dagster/secret-text": "No password is sent from Dagster",
    "airflow/long-description": "A long description leaves its entity searchable",
    "airflow/second-instance": "Two Airflows share no run",
    "dbt/models": "dbt's models get their edges, and its tests none",
}
_INTRODUCTION = """\
# Findings

Made from the results of the nightly tier by `make findings`; do not edit it. A dataset is written
`platform,name`, with its env unless that is PROD."""


class Page:
    def __init__(self, suite: Suite, run: Results) -> None:
        self._suite, self._run = suite, run
        self._results = {(result.cell, result.case): result for result in run.results if not result.advisory}
        self._cells = suite.matrix.cells

    def _versions(self, stack: str) -> dict[str, str]:
        goldens = (self._suite.goldens.find(case, stack) for case in self._suite.cases)
        recorded_by = next(golden.recorded_by for golden in goldens if golden)
        return {axis: recorded_by[name] for name, axis in _AXES.items() if name in recorded_by}

    def upgrades(self) -> Iterator[str]:
        yield "## Which upgrade changes which URN\n\nDatasets, flows and jobs that the official plugin names."
        unchanged = []
        for emitter, earlier, later, _, failed, moves in upgrades(self._suite.matrix, self._run):
            if emitter != OFFICIAL or self._suite.matrix.stacks[later].latest:
                continue
            if failed:
                sys.exit(f"{failed} cases did not run on {earlier} or {later}")
            was, now = self._versions(earlier), self._versions(later)
            title = ", ".join(f"{axis} {was[axis]} to {now[axis]}" for axis in now if was[axis] != now[axis])
            stacks = f"`{earlier}` to `{later}`"
            rows = [
                [case, *(code(short_name(urn)) if urn else "none" for urn in pair)] for case, *pair in moves
            ]
            if rows:
                yield from (
                    f"### {title[0].upper()}{title[1:]}",
                    stacks,
                    table(["Case", "Before", "After"], rows),
                )
            else:
                unchanged.append(f"- {title} ({stacks})")
        yield "### No change\n\n" + "\n".join(unchanged)

    def faults(self) -> Iterator[str]:
        for emitter in dict.fromkeys(
            cell.emitter for cell in self._cells.values() if cell.emitter != CONTROL
        ):
            stacks: dict[tuple[str, str], list[str]] = defaultdict(list)
            ran: dict[str, int] = defaultdict(int)
            for (cell, case), result in self._results.items():
                if self._cells[cell].emitter == emitter:
                    ran[case] += 1
                    for text in result.violations:
                        stacks[case, text].append(self._cells[cell].stack)
            rows: dict[tuple[str, str], list[str]] = defaultdict(list)
            for (case, text), where in sorted(stacks.items()):
                rows[case, "all" if len(where) == ran[case] else ", ".join(where)].append(code(text))
            faults = table(
                ["Case", "Stacks", "What"], ([*key, "<br>".join(texts)] for key, texts in rows.items())
            )
            reasons = (
                f"[golden/divergences/{emitter}.yaml](../golden/divergences/{emitter}.yaml) has the reasons."
            )
            yield f"## Where {emitter} is wrong"
            yield from (
                [f"Wrong edges and violated invariants. {reasons}", faults] if rows else ["In no case."]
            )

    def outages(self) -> Iterator[str]:
        def row(result: Result) -> list[str]:
            held = [result.measures.get(f"{what} held, seconds") for what in ("tasks", "scheduler", "sensor")]
            stored = [f"{result.measures[name]:g}" for name in ("entities", "finished runs")]
            return [
                result.case,
                result.cell,
                *stored,
                *("" if seconds is None else f"{seconds:.1f}" for seconds in held),
            ]

        chosen = [
            result
            for (cell, case), result in sorted(self._results.items(), key=lambda entry: entry[0][::-1])
            if self._suite.cases[case].spec.outage and self._cells[cell].emitter != CONTROL
        ]
        heading = ["Case", "Cell", "Entities", "Finished runs", "Tasks held", "Scheduler held", "Sensor held"]
        yield "## Outages\n\nWhat was stored, and the seconds spent in the emitter, on two shared cores."
        yield table(heading, map(row, chosen))

    def queries(self) -> Iterator[str]:
        rows = [
            [case, cell, f"{count - control.measures['warehouse queries']:+g}"]
            for (cell, case), result in sorted(self._results.items(), key=lambda entry: entry[0][::-1])
            if (count := result.measures.get("warehouse queries")) and self._cells[cell].emitter != CONTROL
            if (control := self._results.get((f"{self._cells[cell].stack}-{CONTROL}", case)))
        ]
        yield "## Extra warehouse queries\n\nMore than the control makes."
        yield table(["Case", "Cell", "Queries"], rows)

    def harm(self) -> Iterator[str]:
        emitters = list(
            dict.fromkeys(cell.emitter for cell in self._cells.values() if cell.emitter != CONTROL)
        )

        def score(case: str, emitter: str) -> str:
            passed = [
                not result.violations and result.verdict in (Verdict.MATCH, Verdict.KNOWN)
                for (cell, name), result in self._results.items()
                if name == case and self._cells[cell].emitter == emitter
            ]
            return f"{sum(passed)} of {len(passed)}" if passed else ""

        rows = ([check, case, *(score(case, name) for name in emitters)] for case, check in _HARM.items())
        yield "## Harm to the host and to the catalog"
        yield "On how many stacks the case has no wrong edge and violates no invariant. Lite has no sensor."
        yield table(["Check", "Case", *emitters], rows)

    def text(self) -> str:
        sections = (self.upgrades(), self.harm(), self.faults(), self.queries(), self.outages())
        return "\n\n".join([_INTRODUCTION, *(part for section in sections for part in section)])


if __name__ == "__main__":
    print(Page(Suite(), merge.merge([Path(sys.argv[1])]).run).text())
