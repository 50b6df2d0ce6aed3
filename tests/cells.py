"""Helpers for tests that run a real orchestrator."""

import json
import shutil
from pathlib import Path

import psutil
import yaml

from helpers import ROOT, command

AIRFLOW = "airflow2.11-ol2.11-official"
DAGSTER = "dagster1.13-official"
PLUGINS = Path(__file__).parent / "plugins"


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
    return finished, {(each["cell"], each["case"]) if several else each["case"]: each for each in results}


def alive(processes):
    def running(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(running, processes))
