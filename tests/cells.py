"""Helpers for tests that run a real orchestrator."""

import json
import shutil
import tempfile
import textwrap
from pathlib import Path

import psutil
import yaml

from helpers import ROOT, command
from urnproof.documents import matches
from urnproof.environments import virtualenv
from urnproof.environments.installer import Installer
from urnproof.processes import Processes
from urnproof.suite.goldens import Goldens
from urnproof.suite.suite import Suite

AIRFLOW = "airflow2.11-ol2.11-official"
DAGSTER = "dagster1.13-official"
NEWEST, OURS = "airflow3.4-ol2.20-official", "airflow2.11-ol2.11-urnproof"
PLUGINS = Path(__file__).parent / "plugins"
DAG_HEADER = """
from datetime import datetime
from pathlib import Path
from airflow.models import Variable
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator as Sql
from datahub_airflow_plugin.entities import Dataset
from urnproof_case.airflow import Asset, BaseOperator, Facets, dag, step, task
"""


def copy_suite(folder):
    for name in ("emitters", "fixtures", "golden"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "matrix.yaml", folder)
    return folder


def variant(suite, case, name, *, code="", **changes):
    """A copy of a case and its goldens as `trial/<name>`, with changes to its `case.yaml` and more code."""
    folder = suite / "fixtures/providers/trial" / name
    shutil.copytree(suite / "fixtures/providers" / case, folder)
    if (suite / "golden" / case).exists():
        shutil.copytree(suite / "golden" / case, suite / "golden/trial" / name)
    spec = folder / "case.yaml"
    spec.write_text(yaml.safe_dump(yaml.safe_load(spec.read_text()) | changes))
    [source] = folder.glob("*.py")
    source.write_text(source.read_text() + code)


def run(suite, *arguments, **options):
    """The finished process, and its results by case, or by cell and case where cells are several."""
    finished = command("run", *arguments, cwd=suite, **options)
    assert finished.returncode != 2, finished.stdout
    results = json.loads((suite / "reports/results.json").read_text())["results"]
    several = len({result["cell"] for result in results}) > 1
    return finished, {
        (result["cell"], result["case"]) if several else result["case"]: result for result in results
    }


def alive(processes):
    def running(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(running, processes))


def environment(name):
    with Processes() as processes, tempfile.NamedTemporaryFile() as log:
        return virtualenv.prepare(Suite(ROOT).cell(name), Installer(processes, log), print)


def narrow(suite, stacks, cases, **top):
    """Cut a copy of the suite down to these stacks and cases, with one tier that holds them all."""
    matrix = yaml.safe_load((suite / "matrix.yaml").read_text())
    kept = {name: {**matrix["stacks"][name], "upgrades": [], "cases": []} for name in stacks}
    tiers = {name: {"cells": ["*"]} for name in matrix["tiers"]}
    (suite / "matrix.yaml").write_text(
        yaml.safe_dump(matrix | {"stacks": kept, "tiers": tiers} | top, sort_keys=False)
    )
    for folder in filter(Path.is_dir, list((suite / "fixtures/providers").glob("*/*"))):
        if folder.relative_to(suite / "fixtures/providers").as_posix() not in cases:
            shutil.rmtree(folder)
    goldens = Goldens(suite / "golden")
    for store in (goldens, *map(goldens.approved, goldens.approved_emitters())):
        for case in store.cases():
            store.remove(case, *store.index(case).keys() - set(stacks if case in cases else ()))
    for path in (suite / "golden/divergences").iterdir():
        listed = yaml.safe_load(path.read_text())
        for entry in listed["divergences"]:
            scopes = [
                scope
                | {
                    key: [name for name in names if matches(name, scope.get(key, []))]
                    for key, names in (("stacks", stacks), ("cases", cases))
                }
                for scope in entry["where"]
            ]
            entry["where"] = [scope for scope in scopes if scope["stacks"] and scope["cases"]]
        used = any(path.stem in stack["emitters"] for stack in kept.values())
        path.write_text(
            yaml.safe_dump(
                listed
                | {"divergences": [entry for entry in listed["divergences"] if entry["where"] and used]}
            )
        )
    return suite


def lay_out(folder, **files):
    """Write a user's project. A Python file that makes a DAG gets the usual imports in front."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        header = DAG_HEADER if name.endswith(".py") and "dag(" in text else ""
        (folder / name).write_text(header + textwrap.dedent(text))


def compare(folder, before, after, *more, path="dags"):
    return command("compare", path, "--before", before, "--after", after, *more, cwd=folder)
