"""`run`, tox, pytest and `capture`, from outside and on real cells."""

import contextlib
import json
import shutil
import signal
import subprocess

import psutil
import pytest

from cells import AIRFLOW, DAGSTER, alive, run, variant
from helpers import BIN, ROOT, command, dataset, job, wait_for
from urnproof.suite.suite import Suite

pytestmark = pytest.mark.cells

CASE = "dagster/declared-lineage"


def test_one_edited_urn_fails_run_tox_and_pytest(suite):
    for name in ("tox.ini", "toxfile.py"):
        shutil.copy(ROOT / name, suite)
    fronts = [
        ("urnproof", "run", "--cell", DAGSTER, "--case", CASE),
        ("tox", "-e", DAGSTER, "--", "--case", CASE),
        ("pytest", "matrix.yaml", "-k", "dagster1.13 and declared"),
    ]
    for program, *arguments in fronts:
        finished = command(*arguments, program=program, cwd=suite)
        assert finished.returncode == 0, finished.stdout
    golden = Suite(suite).goldens.find(CASE, "dagster1.13").path
    golden.write_text(golden.read_text().replace("shop.marts.totals", "shop.marts.TOTALS", 1))
    named = [
        DAGSTER,
        CASE,
        dataset("shop.marts.TOTALS"),
        dataset("shop.marts.totals"),
        "dataJobInputOutput",
        "outputDatasets",
        "run.log",
        "next: urnproof run",
    ]
    for program, *arguments in fronts:
        finished = command(*arguments, program=program, cwd=suite)
        assert finished.returncode == 1, finished.stdout
        assert [part for part in named if part not in finished.stdout] == [], finished.stdout


def test_tox_has_the_matrixs_cells_and_tiers_and_no_other():
    def listed(*arguments):
        return sorted(command("list", "--no-desc", *arguments, program="tox", cwd=ROOT).stdout.split())

    assert listed() == sorted(command("cells", cwd=ROOT).stdout.split())
    assert listed("-m", "quick") == sorted(command("cells", "--tier", "quick", cwd=ROOT).stdout.split())
    assert command("-e", "dagster1.13-lite", program="tox", cwd=ROOT).returncode != 0


def test_a_cell_that_cannot_install_is_an_error_and_the_others_go_on(suite):
    with (suite / f"fixtures/locks/{AIRFLOW}.txt").open("a") as lock:
        lock.write("six==0.0.0\n")
    finished, results = run(
        suite, "--cell", AIRFLOW, "--cell", DAGSTER, "--case", "airflow/retry", "--case", CASE
    )
    assert (finished.returncode, [result["verdict"] for result in results.values()]) == (
        3,
        ["error", "match"],
    )
    assert "cannot install the cell" in finished.stdout


def test_a_stale_divergence_fails(suite):
    stale = {
        "cause": "gone",
        "reason": "Once true.",
        "where": [{"cases": [CASE], "missing": [dataset("shop.raw.orders")]}],
    }
    (suite / "golden/divergences/official.yaml").write_text(json.dumps({"format": 1, "divergences": [stale]}))
    finished, _ = run(suite, "--cell", DAGSTER, "--case", CASE)
    assert (finished.returncode, "stale: the divergence 'gone'" in finished.stdout) == (1, True)


STUCK = """
import subprocess
subprocess.run(["sleep", "654"], start_new_session=True)
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_process_and_no_results(suite, stop):
    variant(suite, CASE, "stuck", code=STUCK)
    (suite / "reports").mkdir()
    (suite / "reports/results.json").write_text("an earlier run's")
    line = [BIN / "urnproof", "run", "--cell", DAGSTER, "--case", "trial/stuck"]
    with subprocess.Popen(
        line, cwd=suite, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as harness:

        def once_stuck():
            children = psutil.Process(harness.pid).children(recursive=True)
            # A short-lived child may be gone before it is asked for its name.
            with contextlib.suppress(psutil.NoSuchProcess):
                return children if any(child.name() == "sleep" for child in children) else None

        children = wait_for(once_stuck, 600)
        harness.send_signal(stop)
        assert harness.wait(30) == 130
    wait_for(lambda: not alive(children), 5)
    assert not (suite / "reports/results.json").exists()


USER_DAG = """
import datetime, pathlib
from airflow import DAG
from airflow.decorators import task
from airflow.operators.bash import BashOperator
from datahub_airflow_plugin.entities import Dataset

def touch(name):
    pathlib.Path({marks!r}, name).touch()

with DAG("mine", start_date=datetime.datetime(2030, 1, 1), schedule="@daily"):
    @task(on_success_callback=lambda context: touch("callback"))
    def each(number):
        touch("mapped")

    outlets = [Dataset("s3", "lake/x")]
    first = BashOperator(task_id="first", bash_command="touch {marks}/bash", outlets=outlets)
    first >> each.expand(number=[1, 2])
"""


@pytest.mark.parametrize("cell", [AIRFLOW, "airflow3.4-ol2.20-official"])
def test_capture_runs_task_bodies_only_when_asked(cell, tmp_path):
    marks = tmp_path / "marks"
    marks.mkdir()
    (tmp_path / "mine.py").write_text(USER_DAG.format(marks=str(marks)))
    arguments = ("capture", "mine.py", "--cell", cell, "--env", "AIRFLOW__DATAHUB__CLUSTER=DEV")
    dry = command(*arguments, "--out", "dry.json", cwd=tmp_path)
    assert (dry.returncode, list(marks.iterdir())) == (0, []), dry.stdout
    written = {record["entityUrn"] for record in json.loads((tmp_path / "dry.json").read_text())}
    assert {job("each", "urn:li:dataFlow:(airflow,mine,DEV)"), dataset("lake/x", "s3")} <= written
    command(*arguments, "--out", "wet.json", "--execute", cwd=tmp_path)
    assert sorted(mark.name for mark in marks.iterdir()) == ["bash", "callback", "mapped"]
    assert command("diff", "dry.json", "wet.json", "--level", "graph", cwd=tmp_path).returncode == 0


def test_capture_of_dagster_definitions_in_a_package(tmp_path):
    package = tmp_path / "shop"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "definitions.py").write_text(
        "from dagster import Definitions, job, op\n"
        "@op\ndef count(): return 1\n"
        "@job\ndef daily(): count()\n"
        "defs = Definitions(jobs=[daily])\n"
    )
    finished = command("capture", "shop", "--cell", DAGSTER, "--out", "out.json", "--execute", cwd=tmp_path)
    assert finished.returncode == 0, finished.stdout
    assert "urn:li:dataFlow:(dagster,shop.definitions/daily,PROD)" in (tmp_path / "out.json").read_text()
