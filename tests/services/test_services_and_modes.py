"""Postgres, moto, ingestion, outages, the control and real mode, each on one real cell."""

import os
from typing import get_args

import pytest
import yaml

from cells import AIRFLOW, DAGSTER, run, variant
from urnproof.errors import Unavailable
from urnproof.services import postgres
from urnproof.services.pool import SERVICES
from urnproof.suite import cases

pytestmark = pytest.mark.cells


def test_expected_edges_must_land_on_what_ingestion_creates(suite):
    try:
        postgres.binaries()
    except Unavailable as missing:
        pytest.skip(str(missing))
    made_up = {"source": "ingestion", "edges": {"load": {"reads": ["postgres,public.orders"]}}}
    variant(suite, "postgres/insert-select", "made-up", truth=made_up)
    _, results = run(
        suite,
        "--cell",
        AIRFLOW,
        "--case",
        "postgres/insert-select",
        "--case",
        "amazon/s3-copy",
        "--case",
        "trial/*",
    )
    assert results["postgres/insert-select"]["truth"] == "right"
    assert (
        "wrong: copy reads s3,raw/a.csv, which ingestion does not create"
        in results["amazon/s3-copy"]["violations"]
    )
    assert "The nearest valid name is 'postgres,shop.public.orders'" in results["trial/made-up"]["reason"]


def test_a_missing_service_is_a_skip_that_says_how_to_get_it_and_proves_nothing(suite, tmp_path):
    env = os.environ | {"URNPROOF_POSTGRES": str(tmp_path)}
    finished, results = run(suite, "--cell", AIRFLOW, "--case", "postgres/cte", env=env)
    assert (results["postgres/cte"]["verdict"], finished.returncode) == ("skipped", 3)
    assert "apt-get install postgresql" in finished.stdout


def test_a_known_violation_is_exact_and_expires(suite):
    listed = suite / "golden/divergences/official.yaml"
    content = yaml.safe_load(listed.read_text())
    scope = {"cases": ["dagster/assets"], "violations": ["missing: nothing"]}
    listed.write_text(
        yaml.safe_dump(content | {"divergences": [{"cause": "c", "reason": "r", "where": [scope]}]})
    )
    _, results = run(suite, "--cell", DAGSTER, "--case", "dagster/assets", "--case", "dagster/short-key")
    assert [(result["parity"], result["findings"][0]["kind"]) for result in results.values()] == [
        ("same", "stale"),
        ("same", "truth"),
    ]


def test_a_case_that_is_wrong_about_itself_is_an_error_in_the_control(suite):
    variant(
        suite, "dagster/short-key", "wrong", runs=[{"pipeline": "refresh", "tasks": {"orders": "failed"}}]
    )
    _, results = run(
        suite, "--cell", "dagster1.13-none", "--case", "trial/wrong", "--case", "dagster/short-key"
    )
    assert results["dagster/short-key"]["verdict"] == "match"
    assert "with no emitter, refresh.orders ends as success" in results["trial/wrong"]["reason"]


def test_an_outage_records_what_was_delivered_and_how_long_tasks_were_held(suite):
    finished, results = run(
        suite, "--cell", AIRFLOW, "--case", "outage/airflow-slow", "--case", "outage/airflow-401"
    )
    slow, denied = (results[f"outage/airflow-{name}"]["measures"] for name in ("slow", "401"))
    assert (finished.returncode, slow["finished runs"], denied["entities"]) == (0, 1, 0)
    assert slow["tasks held, seconds"] > 1
    assert slow["scheduler held, seconds"] > 0.1


def test_a_real_scheduler_and_a_real_daemon_store_what_fast_mode_recorded(suite):
    cells = ("--cell", AIRFLOW, "--cell", "airflow3.4-ol2.20-official", "--cell", DAGSTER)
    cases = ("--case", "airflow/retry", "--case", "airflow/inlets-outlets", "--case", "dagster/assets")
    finished, results = run(suite, "--mode", "real", *cells, *cases)
    assert finished.returncode == 0, finished.stdout
    assert {(result["mode"], result["parity"]) for result in results.values()} == {("real", "same")}
    assert "--- scheduler.log" in (suite / results[AIRFLOW, "airflow/retry"]["log"]).read_text()


def test_a_case_can_name_every_service_and_no_other():
    assert set(get_args(cases.Service)) == SERVICES.keys()
