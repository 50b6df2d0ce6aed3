"""Mistakes in a suite's files or in the selection exit 2, and say where and what was meant."""

import json
import re
import shutil

import pytest
from click.testing import CliRunner

from helpers import ROOT
from urnproof.cli import main
from urnproof.errors import InputError
from urnproof.suite import locks
from urnproof.suite.suite import Selection, Suite

CASE = "fixtures/providers/airflow/failure/case.yaml"
LITE = "golden/divergences/lite.yaml"
LOCK = "fixtures/locks/airflow2.11-ol2.11-official.txt"


def invoke(suite, *arguments):
    return CliRunner().invoke(main, [*arguments, "--suite", str(suite)], catch_exceptions=False)


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("matrix.yaml", "    packages:", "    pakages:", ["stacks.airflow2.9-ol1.7.pakages", "'packages'"]),
        (
            "matrix.yaml",
            "orchestrator: dagster",
            "orchestrator: Dagster",
            ["stacks.dagster1.7.orchestrator", "'dagster'"],
        ),
        ("matrix.yaml", "      lite: *lite", "      light: *lite", ["emitters.light", "'lite'"]),
        ("matrix.yaml", 'python: "3.11"', "python: 3.10", ["tools.python", "Quote it"]),
        (
            "matrix.yaml",
            "dagster1.13-official,",
            "dagster1.31-official,",
            ["tiers.quick.cells", "'dagster1.13-official'"],
        ),
        ("matrix.yaml", "  dagster1.13:", "  dagster1.9:", ["line", "'dagster1.9' occurs twice"]),
        ("matrix.yaml", "[dagster==1.9.13]", "[dagster=1.9.13]", ["stacks.dagster1.9.packages[0]"]),
        ("matrix.yaml", "format: 1", "format: [", ["line"]),
        ("matrix.yaml", "format: 1", "format: 2", ["format"]),
        (CASE, "guards:", "guard:", ["guard", "'guards'"]),
        (CASE, "upstream_failed", "upstream-failed", ["runs[0].tasks.never", "'upstream_failed'"]),
        (CASE, "runs:", "seed: dag.py\nruns:", ["seed", "'dags.py'"]),
        (CASE, "runs:", "requires: [apache-airflow>=9]\nruns:", ["requires", "never run"]),
        (LITE, "amazon/athena", "amazon/atena", ["where[0].cases", "'amazon/athena-results'"]),
        (CASE, "runs:", "stacks: [airflow9*]\nruns:", ["stacks", "no stack matches"]),
        (CASE, "runs:", "real_on: [airflow9*]\nruns:", ["real_on", "no stack matches"]),
        (CASE, "runs:", "outage: {}\nruns:", ["outage", "needs an assertion"]),
        (
            CASE,
            "source: The DAG, which declares them.",
            "source: ingestion",
            ["truth.source", "needs the service"],
        ),
        ("matrix.yaml", "borrows: dagster1.13", "borrows: dagster1.14", ["borrows", "nearest valid name"]),
        (LITE, "edge: tag", "edge: input", ["needs an `of`"]),
        (
            LOCK,
            "apache-airflow==2.11.2",
            "apache-airflow==2.11.1",
            ["apache-airflow==2.11.2", "urnproof lock"],
        ),
    ],
)
def test_a_mistake_in_a_file(suite, file, old, new, said, tmp_path):
    path = suite / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    result = invoke(suite, "run", "--out", str(tmp_path / "out"))
    assert result.exit_code == 2
    assert [part for part in (str(path), *said) if part not in result.output] == [], result.output


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["run", "--cell", "airflow2.11-ol2.11-oficial"], "'airflow2.11-ol2.11-official'"),
        (["run", "--cell", "dagster1.13-*", "--cell", "nothing*"], "no cell matches 'nothing*'"),
        (["run", "--cell", "!*"], "holds no cell"),
        (["run", "--tier", "Quick"], "'quick'"),
        (["run", "--tier", "quick", "--cell", "dagster1.9-*"], "of the tier 'quick'"),
        (["run", "--case", "airflow/retyr"], "'airflow/retry'"),
        (["run", "--cell", "dagster1.13-*", "--case", "airflow/*"], "no case of the selected cells"),
        (["run", "--emitter", "./missing.whl"], "missing.whl"),
        (["run", "--emitter", "not a requirement"], "is not a wheel"),
        (["record", "--cell", "*-lite"], "only `official` cells record"),
        (["record", "--emitter", "x"], "'x' is not an emitter, wheel, folder or pin"),
        (["accept", "--out", "nowhere"], "nothing is proposed"),
        (["capture", ".", "--cell", "dagster1.13-offical", "--out", "x.json"], "'dagster1.13-official'"),
        (
            ["capture", ".", "--cell", "dagster1.13-official", "--out", "x.json"],
            "no definitions.py, or several",
        ),
    ],
)
def test_a_mistake_in_the_selection(suite, arguments, said):
    result = invoke(suite, *arguments)
    assert (result.exit_code, said in result.output) == (2, True), result.output


def test_yaml_that_expands_without_end_is_refused(suite):
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)]
    (suite / "matrix.yaml").write_text("\n".join(["l0: &l0 x", *levels]))
    assert "more than 1,000,000 values" in invoke(suite, "cells").output


def test_yaml_that_is_nested_too_deeply_is_refused(suite):
    (suite / "matrix.yaml").write_text("[" * 101 + "]" * 101)
    assert "nested more than 100 levels" in invoke(suite, "cells").output


def test_a_suite_saved_on_windows_is_the_same_suite(suite):
    for path in suite.rglob("*.*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")

    def contents(loaded):
        plan = [(pair.cell.name, pair.case.spec) for pair in loaded.plan(Selection("nightly"))]
        golden = loaded.goldens.find("airflow/retry", "airflow2.11-ol2.11")
        return plan, loaded.divergences("lite"), golden.snapshot(), golden.edited

    assert contents(Suite(suite)) == contents(Suite(ROOT))


def test_cells_lists_a_name_a_line_or_json(suite):
    names = invoke(suite, "cells", "--tier", "quick").output.splitlines()
    described = json.loads(invoke(suite, "cells", "--json").output)
    assert names == [cell["name"] for cell in described if "quick" in cell["tiers"]]
    assert {name[:8] for name in names} == {"airflow2", "airflow3", "dagster1", "datahub1"}


def test_the_reference_suite_is_whole():
    loaded = Suite(ROOT)
    assert loaded.leftovers() == []
    for pair in loaded.plan(Selection("nightly")):
        golden = loaded.goldens.find(pair.case.name, pair.cell.golden_stack)
        assert bool(golden and not golden.edited) == loaded.has_golden(pair.case, pair.cell.golden_stack), (
            pair
        )
    assert [lock for lock in (ROOT / "fixtures/locks").iterdir() if "://" in lock.read_text()] == []


def test_goldens_that_nothing_uses_are_found_and_accept_removes_them(suite, tmp_path):
    shutil.rmtree(suite / "fixtures/providers/dagster/urn-metadata")
    (suite / "golden/airflow/retry/0123.json").write_text("[]")
    unused = [line.partition(": unused ")[2].split()[0] for line in Suite(suite).leftovers()]
    assert unused == ["golden", "golden", "approved"]
    assert invoke(suite, "accept", "--out", str(tmp_path)).exit_code == 0
    assert Suite(suite).leftovers() == []
    assert not (suite / "golden/dagster/urn-metadata").exists()


def test_a_divergence_whose_scope_fits_nothing_is_stale(suite):
    path = suite / LITE
    path.write_text(re.sub(r"(stacks:\n\s+)- .*(\n\s+- .*)*", r"\1- dagster1.9", path.read_text(), count=1))
    [problem] = Suite(suite).leftovers()
    assert "is stale" in problem


def test_a_pin_can_depend_on_the_patch_release_of_python():
    lock = "six==1 ; python_full_version < '3.11.5'\nsix==2 ; python_full_version >= '3.11.5'\n"
    assert [locks.pins(lock, python)["six"] for python in ("3.11.2", "3.11.6", "3.11")] == ["1", "2", "2"]


def test_what_is_planned_and_in_which_mode(suite):
    def planned(**selection):
        return {
            (pair.cell.name, pair.case.name): pair.mode for pair in Suite(suite).plan(Selection(**selection))
        }

    matrix = suite / "matrix.yaml"
    matrix.write_text(
        matrix.read_text().replace("  airflow3.2-ol2.17:\n", "  airflow3.2-ol2.17:\n    mode: real\n")
    )
    nightly = planned(tier="nightly", mode="fast")
    assert nightly["airflow3.2-ol2.17-lite", "airflow/retry"] == "real"
    assert nightly["airflow3.4-ol2.20-none", "scheduler/retry-history"] == "real"
    assert nightly["airflow3.4-ol2.20-lite", "airflow/gms-settings"] == "fast"
    assert ("airflow3.4-ol2.20-official", "airflow/gms-settings") not in nightly
    assert ("airflow2.9-ol1.7-lite", "airflow/asset-alias") not in nightly
    assert set(planned(tier="real").values()) == {"real"}


def test_the_quick_tier_needs_no_service_from_outside():
    assert {name for pair in Suite(ROOT).plan(Selection()) for name in pair.case.spec.services} == {"athena"}


def test_a_case_takes_the_pipelines_and_keys_of_the_one_that_it_extends(suite):
    path = suite / "fixtures/providers/trial/more/case.yaml"
    path.parent.mkdir(parents=True)
    path.write_text("guards: More.\nextends: airflow/jobs-only\nsettings: {cluster: DEV, conn_id: other}\n")
    base, case = (Suite(suite).cases[name] for name in ("airflow/jobs-only", "trial/more"))
    assert (case.source, case.spec.runs, case.spec.truth) == (base.folder, base.spec.runs, None)
    assert case.spec.settings == base.spec.settings | {"cluster": "DEV", "conn_id": "other"}
    path.write_text("guards: More.\nextends: trial/more\n")
    with pytest.raises(InputError, match=r"trial/more/case\.yaml.*extends"):
        _ = Suite(suite).cases
