"""With no service and no run, a plugin sends the URNs of the reference cases, which have both."""

import json
import re

import pytest
import yaml

from cells import AIRFLOW, NEWEST, OURS, lay_out
from helpers import ROOT, command
from urnproof.checks.attribution import Attribution
from urnproof.gms.replay import read_snapshots
from urnproof.suite.suite import Suite

pytestmark = pytest.mark.cells

GROUPS = ("amazon/", "google/", "mysql/", "postgres/", "snowflake/", "sqlite/")
# Its mock of BigQuery lists no job's inputs, which the real service does.
VAGUE = "google/bigquery-jobs"
NIGHTLY = [
    "airflow2.9-ol1.7-official",
    "airflow3.0-ol2.6-official",
    "airflow3.4-ol2.20-urnproof",
    *(
        f"{stack}-warehouses-{emitter}"
        for stack in ("airflow2.11-ol2.11", "airflow3.4-ol2.20")
        for emitter in ("official", "urnproof")
    ),
]


def lineage(snapshot):
    """By task, its table edges and its column edges."""
    attribution, found = Attribution(snapshot, []), {}
    for edge in attribution.graph.edges:
        if edge.kind in ("input", "output", "column") and edge.of.startswith("urn:li:dataJob:"):
            tables, columns = found.setdefault(attribution.owner(edge.of), (set(), set()))
            (columns if edge.kind == "column" else tables).add(edge[1:])
    return found


@pytest.mark.parametrize(
    "name", [AIRFLOW, NEWEST, OURS, *(pytest.param(name, marks=pytest.mark.nightly) for name in NIGHTLY)]
)
def test_a_compared_task_has_the_lineage_of_its_real_run(tmp_path, name):
    suite = Suite(ROOT)
    cell, real, connections, variables = suite.cell(name), {}, {}, {}
    cases = [
        case for case in suite.planned[name].values() if case.name.startswith(GROUPS) and case.name != VAGUE
    ]
    for number, case in enumerate(case for case in cases if not (case.spec.settings or case.spec.env)):
        # They run together, so each gets a DAG id and a connection `shop` of its own.
        [run], source = case.spec.runs, (case.source / "dags.py").read_text()
        source = source.replace(f'dag("{run.pipeline}"', f'dag("{run.pipeline}{number}"')
        lay_out(
            tmp_path, **{f"dags/case{number}.py": source.replace('conn_id="shop"', f'conn_id="shop{number}"')}
        )
        connections |= {
            key.replace("shop", f"shop{number}"): held for key, held in case.spec.connections.items()
        }
        variables |= case.spec.variables
        stored = lineage((suite.approved(cell, case) or suite.goldens.find(case.name, cell.stack)).snapshot())
        real |= {
            (f"{dag}{number}", task): edges
            for (dag, task), edges in stored.items()
            if run.tasks[task] == "success"
        }
    (tmp_path / "connections.json").write_text(re.sub(r"\$\{\w+_port\}", "1", json.dumps(connections)))
    (tmp_path / "variables.json").write_text(json.dumps(variables))
    given = ["--connections", "connections.json", "--variables", "variables.json"]
    finished = command("capture", "dags", "--cell", name, *given, "--out", "s.json", cwd=tmp_path)
    offline, wrong, compared = lineage(*read_snapshots(tmp_path / "s.json")), {}, 0
    draft = tmp_path / "reports/unchecked.draft.yaml"
    gaps = {
        task: entry["cause"]
        for entry in (yaml.safe_load(draft.read_text())["accepted"] if draft.exists() else ())
        for task in entry.get("tasks", ())
    }
    for key, edges in real.items():
        gap = gaps.get(".".join(key))
        kinds = 2 if gap is None else 1 if "columns" in gap else 0
        compared += bool(kinds)
        if (seen := offline.get(key, (set(), set()))[:kinds]) != edges[:kinds]:
            wrong[key] = [
                {"offline only": one - other, "real only": other - one}
                for one, other in zip(seen, edges, strict=False)
            ]
    assert not wrong, str(wrong)
    assert compared >= 0.6 * len(real) > 0, finished.stdout
