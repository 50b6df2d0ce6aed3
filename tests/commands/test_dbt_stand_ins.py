"""With only a manifest, dbt's models have the tables and edges that the reference case's real build has."""

import shutil
import subprocess

import pytest

from cells import environment, lay_out
from helpers import ROOT, command
from urnproof.diff.graph import Graph, Level
from urnproof.environments import virtualenv
from urnproof.gms.replay import read_snapshots
from urnproof.metadata.urns import short_name
from urnproof.suite.suite import Suite

pytestmark = [pytest.mark.cells, pytest.mark.nightly]

CELL, CASE = "dagster1.13-dbt-urnproof", "dbt/models"
DEFINITIONS = """
from pathlib import Path
from dagster import Definitions, asset
from dagster_dbt import dbt_assets

@dbt_assets(manifest=Path(__file__).with_name("project") / "target/manifest.json")
def models():
    raise AssertionError("it is not to run")

@asset(deps=["totals"])
def report(): pass

defs = Definitions(assets=[models, report])
"""
COSMOS = """
from datetime import datetime
from pathlib import Path
from cosmos import *

project = Path(__file__).with_name("project")
models = DbtDag(
    dag_id="models",
    start_date=datetime(2024, 1, 1),
    project_config=ProjectConfig(project, manifest_path=project / "target/manifest.json"),
    profile_config=ProfileConfig("shop", "local", profiles_yml_filepath=project / "profiles.yml"),
    render_config=RenderConfig(load_method=LoadMode.DBT_MANIFEST, test_behavior=TestBehavior.NONE),
)
# Airflow parses only a file that has the words airflow and DAG.
"""


@pytest.fixture
def project(tmp_path):
    folder = shutil.copytree(ROOT / "fixtures/providers" / CASE / "project", tmp_path / "dags/project")
    python = environment(CELL).python
    env = virtualenv.variables(python, tmp_path)
    subprocess.run([python.with_name("dbt"), "--quiet", "compile"], cwd=folder, env=env, check=True)
    return tmp_path


def edges(snapshot, *kinds):
    found = Graph.of(snapshot.entities, Level.GRAPH).edges
    kept = (edge for edge in found if edge.kind in kinds and "dataProcessInstance" not in edge.of)
    return {(short_name(edge.of), edge.kind, short_name(edge.to)) for edge in kept}


def captured(folder, *arguments):
    finished = command("capture", *arguments, "--out=s.json", cwd=folder)
    assert (folder / "s.json").exists(), finished.stdout
    return read_snapshots(folder / "s.json")[0]


def built():
    suite = Suite(ROOT)
    return edges(suite.approved(suite.cell(CELL), suite.planned[CELL][CASE]).snapshot(), "upstream")


def test_dagster_dbt(project):
    lay_out(project, **{"dags/definitions.py": DEFINITIONS})
    assert edges(captured(project, "dags/definitions.py", f"--cell={CELL}"), "upstream") == built()


@pytest.mark.parametrize("stack", ["airflow2.11-ol2.11", "airflow3.4-ol2.20"])
def test_cosmos(project, stack):
    lay_out(project, **{"dags/models.py": COSMOS})
    snapshot = captured(project, "dags", f"--cell={stack}-urnproof", "--with=astronomer-cosmos==1.15.1")
    tables = {of for of, _, _ in built() if of.startswith("duckdb,")}
    assert {table for _, _, table in edges(snapshot, "output")} == tables
    assert {(job, table) for job, _, table in edges(snapshot, "input")} == {
        ("totals_run", "duckdb,shop.main.orders"),
        ("names_run", "duckdb,shop.main.people"),
    }
    assert edges(snapshot, "column")
