"""Each way in which an emitter or a case can be broken turns a real run red, for the right reason."""

import os
import socket

import pytest

from cells import AIRFLOW, DAGSTER, PLUGINS, copy_suite, run, variant

pytestmark = pytest.mark.cells

BASE = "airflow/inlets-outlets"
FAULTS = {
    "wrong-case": ("differs", "1 dataset changed URN: case"),
    "silence": ("error", "loaded but wrote nothing"),
    "import-error": ("error", "did not load: faulty: this plugin is meant not to load"),
    "crash": ("error", "died with the signal SIGSEGV"),
    "early-exit": ("error", "exited before the run had ended"),
    "hang": ("error", "it hung: no end within 6 s"),
    "unknown-route": ("error", "does not implement: GET /entities?action=search"),
    "other-server": ("error", "tried to reach 127.0.0.1"),
}
SPOILED = {
    "no-import": ({"code": "import missing_module"}, "error", "dags.py does not import: ModuleNotFoundError"),
    "other-state": (
        {"runs": [{"pipeline": "inlets_outlets", "tasks": {"extract": "success", "publish": "failed"}}]},
        "error",
        "inlets_outlets.publish ended as success, and case.yaml expects failed",
    ),
    "other-dag": ({"runs": [{"pipeline": "outlets", "tasks": {}}]}, "error", "there is no DAG 'outlets'"),
}


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    suite = copy_suite(tmp_path_factory.mktemp("faulty"))
    variant(suite, BASE, "sound", code="import os\nassert 'MY_TOKEN' not in os.environ\n")
    variant(suite, "airflow/kill-switch", "noise", env={})
    for name, (changes, _, _) in SPOILED.items():
        variant(suite, BASE, name, **changes)
    with socket.create_server(("127.0.0.1", 0)) as other:
        for name in FAULTS:
            settings = {"fault": name, "other_port": other.getsockname()[1]}
            variant(suite, BASE, name, settings=settings, deadline=6 if name == "hang" else 120)
        arguments = ("--cell", AIRFLOW, "--case", "trial/*", "--emitter", PLUGINS / "faulty")
        finished, results = run(suite, *arguments, env=os.environ | {"MY_TOKEN": "x"})
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()
    assert finished.returncode == 1
    return suite, results


def test_the_plugin_passes_with_no_fault_and_sees_no_credential(trial):
    assert trial[1]["trial/sound"]["verdict"] == "match"


@pytest.mark.parametrize("name", [*FAULTS, *SPOILED])
def test_a_fault_is_named(name, trial):
    verdict, said = (FAULTS | SPOILED)[name][-2:]
    result = trial[1][f"trial/{name}"]
    reasons = [result.get("reason", ""), *(finding["summary"] for finding in result.get("findings", ()))]
    assert (result["verdict"], said in "\n".join(reasons)) == (verdict, True), reasons
    assert result["next"][0].startswith(f"urnproof run --cell {AIRFLOW} --case trial/{name} --emitter ")


def test_the_log_of_a_hang_shows_where(trial):
    suite, results = trial
    assert "in faulty_send" in (suite / results["trial/hang"]["log"]).read_text()


def test_writes_where_silence_is_expected_differ(trial):
    assert trial[1]["trial/noise"]["verdict"] == "differs"


def test_a_package_that_does_nothing_fails_even_where_silence_is_expected(suite):
    cases = ("--case", "airflow/kill-switch", "--case", "dagster/assets")
    finished, results = run(
        suite, "--cell", AIRFLOW, "--cell", DAGSTER, *cases, "--emitter", PLUGINS / "idle"
    )
    assert finished.returncode == 3
    assert ["the emitter did not load" in each["reason"] for each in results.values()] == [True, True]
