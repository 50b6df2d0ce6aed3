"""Each way in which an emitter or a case can be broken turns a real run red, for the right reason."""

import os
import socket

import pytest

from cells import AIRFLOW, DAGSTER, PLUGINS, copy_suite, run, variant

pytestmark = pytest.mark.cells

BASE = "airflow/inlets-outlets"
FAULTS = {
    "wrong-case": ("differs", "1 dataset changed URN: case"),
    "wrong-env": ("differs", "datasets changed URN: env PROD -> QA"),
    "invalid-env": ("differs", "'LIVE' is no valid env"),
    "wrong-platform": ("differs", "changed URN: platform bigquery -> gbq"),
    "no-bucket": ("differs", "changed URN: bucket 'lake' dropped"),
    "wrong-cluster": ("differs", "1 dataFlow changed URN: env prod -> PROD"),
    "wrong-owner": ("differs", "owner edges changed: entity type corpuser -> corpGroup"),
    "dropped-edge": ("differs", "missing: publish runs after extract"),
    "swapped-edges": ("differs", "wrong: publish reads bigquery,acme.marts.orders"),
    "late-wipe": ("differs", "missing: publish writes bigquery,acme.marts.orders"),
    "unfinished-run": ("differs", "starts and never ends: inlets_outlets_extract"),
    "wrong-outcome": ("differs", "2 run outcomes changed"),
    "leak": ("differs", "a secret is sent in dataJobInfo"),
    "token-leak": ("differs", "a secret is sent in dataJobInfo"),
    "soft-delete": ("differs", "soft deletions added"),
    "unknown-field": ("differs", "the schema has no field Status.colour"),
    "no-flow": ("differs", "never written, though its jobs are"),
    "fail-task": ("differs", "inlets_outlets.extract ends as failed, not success"),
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
    "other-mode": ({"writes": "async"}, "differs", "not every write is async"),
    "no-refusal": ({"silent": True, "refusal": "too old"}, "error", "expects it to refuse with: too old"),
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
            more = {
                "variables": {"api_secret": "planted-secret-variable"},
                "deadline": 6 if name == "hang" else 120,
            }
            variant(suite, BASE, name, settings=settings, **more)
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


def test_a_leaked_secret_is_in_nothing_that_is_kept(trial):
    kept = [path for path in (trial[0] / "reports").rglob("*") if path.is_file()]
    assert [path for path in kept if b"planted-secret" in path.read_bytes()] == []
    assert "<leaked secret>" in (trial[0] / trial[1]["trial/leak"]["snapshot"]).read_text()


def test_results_give_parity_and_truth_apart(trial):
    answers = [
        (trial[1][f"trial/{name}"]["parity"], trial[1][f"trial/{name}"]["truth"])
        for name in ("sound", "wrong-owner", "wrong-case")
    ]
    assert answers == [("same", "right"), ("differs", "right"), ("differs", "wrong")]


def test_writes_where_silence_is_expected_differ(trial):
    assert trial[1]["trial/noise"]["verdict"] == "differs"


def test_a_package_that_does_nothing_fails_even_where_silence_is_expected(suite):
    cases = ("--case", "airflow/kill-switch", "--case", "dagster/assets")
    finished, results = run(
        suite, "--cell", AIRFLOW, "--cell", DAGSTER, *cases, "--emitter", PLUGINS / "idle"
    )
    assert finished.returncode == 3
    assert ["the emitter did not load" in result["reason"] for result in results.values()] == [True, True]
