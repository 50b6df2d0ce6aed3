"""From a missing or changed golden to an accepted one."""

import shutil

import pytest
import yaml

from cells import AIRFLOW, DAGSTER, run, variant
from helpers import command
from urnproof.suite.suite import Suite

pytestmark = pytest.mark.cells

CASE = "dagster/declared-lineage"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_changed_case_is_recorded_reviewed_and_taken(suite):
    for source in (suite / "fixtures/providers" / CASE).glob("*.*"):
        source.write_text(source.read_text().replace("shop.raw.orders", "SHOP.RAW.ORDERS"))
    variant(suite, CASE, "new")
    shutil.rmtree(suite / "golden/trial")
    selection = ("--cell", DAGSTER, "--case", CASE, "--case", "trial/new", "--case", "dagster/assets")
    before = contents(suite / "golden")
    _, results = run(suite, *selection)
    assert [results[name]["verdict"] for name in (CASE, "trial/new")] == ["differs", "error"]

    assert "Proposed 2 goldens" in command("record", *selection, cwd=suite).stdout
    assert "1 dataset changed URN: case" in command("accept", "--dry-run", cwd=suite).stdout
    assert contents(suite / "golden") == before

    proposal = next(
        path for path in (suite / "reports/proposed/trial/new").iterdir() if path.name != "index.json"
    )
    recorded = proposal.read_text()
    proposal.write_text(recorded.replace("SHOP", "MALL"))
    assert command("accept", cwd=suite).returncode == 2
    assert contents(suite / "golden") == before

    proposal.write_text(recorded)
    assert command("accept", cwd=suite).returncode == 0
    assert run(suite, *selection)[0].returncode == 0
    assert Suite(suite).leftovers() == []


def test_output_that_varies_is_not_proposed(suite):
    variant(suite, CASE, "random", code="import uuid\ndeclared._description = uuid.uuid4().hex\n")
    finished = command("record", "--cell", DAGSTER, "--case", "trial/random", cwd=suite)
    assert (finished.returncode, "two runs differ" in finished.stdout) == (1, True), finished.stdout
    assert not (suite / "reports/proposed/trial").exists()


def test_a_golden_edited_to_fit_the_output_is_no_pass(suite):
    for path in (
        *(suite / "fixtures/providers" / CASE).glob("*.*"),
        Suite(suite).goldens.find(CASE, "dagster1.13").path,
    ):
        path.write_text(path.read_text().replace("shop.raw.orders", "shop.raw.others"))
    _, results = run(suite, "--cell", DAGSTER, "--case", CASE, "--level", "graph")
    assert (results[CASE]["verdict"], "has been edited" in results[CASE]["reason"]) == ("error", True)


def test_a_divergence_is_taken_only_with_a_reason(suite):
    (suite / "golden/divergences/lite.yaml").unlink()
    selection = ("--cell", AIRFLOW.replace("official", "lite"), "--case", "openlineage/facets")
    assert command("record", "--divergences", *selection, cwd=suite).returncode == 0
    refused = command("accept", cwd=suite)
    assert (refused.returncode, "write its `cause` and its `reason`" in refused.stdout) == (2, True)
    draft = suite / "reports/proposed/divergences/lite.yaml"
    content = yaml.safe_load(draft.read_text())
    content["divergences"][0] |= {"cause": "names", "reason": "Lite names them otherwise."}
    draft.write_text(yaml.safe_dump(content))
    assert command("accept", cwd=suite).returncode == 0
    finished, results = run(suite, *selection, "--verbose")
    assert (results["openlineage/facets"]["verdict"], "Lite names them otherwise." in finished.stdout) == (
        "known",
        True,
    )


def test_the_locks_are_current_and_a_change_of_version_is_noticed(suite):
    assert command("lock", "--check", "--cell", DAGSTER, cwd=suite).returncode == 0
    lock = suite / f"fixtures/locks/{DAGSTER}.txt"
    whole = lock.read_text()
    lock.write_text("".join(line for line in whole.splitlines(True) if not line.startswith("dagit==")))
    assert command("lock", "--check", "--cell", DAGSTER, cwd=suite).returncode == 1
    assert command("lock", "--cell", DAGSTER, cwd=suite).returncode == 0
    assert lock.read_text() == whole
