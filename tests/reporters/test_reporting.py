"""The reporting framework, through the real command and a real recipe."""

import json
import os
import re
import signal
import subprocess
import sys

import psutil
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from cells import copy_suite, narrow
from helpers import BIN, ROOT, command, wait_for
from urnproof.environments.virtualenv import DRIVERS
from urnproof.gms import routes
from urnproof.gms.faults import Fault
from urnproof.reporters import Context, Status
from urnproof.reporters.datahub import DatahubProvider
from urnproof.reporters.masking import MASK, Masker

SECRET = "planted-secret-value"
RUN = ["run", "--cell", "datahub1.7-official"]
RESULT, SUMMARY = "dataHubExecutionRequestResult", "datahubIngestionRunSummary"
FILE = {"type": "file", "config": {"filename": "run.json"}}


@pytest.fixture(autouse=True)
def _no_default_server(monkeypatch, tmp_path):
    monkeypatch.delenv("DATAHUB_GMS_URL", raising=False)
    monkeypatch.setenv("DATAHUB_SKIP_CONFIG", "true")
    monkeypatch.setenv("TOKEN", SECRET)


@pytest.fixture
def suite(tmp_path):
    return narrow(copy_suite(tmp_path / "suite"), ["datahub1.7"], ["datahub/named"])


def configure(suite, **top):
    (suite / "matrix.yaml").write_text(
        yaml.safe_dump(yaml.safe_load((suite / "matrix.yaml").read_text()) | top)
    )


def sent(gms):
    """The aspects that were accepted, in order."""
    assert gms.losses == []
    accepted = [aspect for request in gms.requests if request.status == 200 for aspect in request.aspects()]
    return {name: json.loads(text) for name, text in accepted}


def _differs(suite):
    recipe = suite / "fixtures/providers/datahub/named/recipe.yaml"
    recipe.write_text(recipe.read_text().replace("shop.totals", SECRET.replace("planted", "x")))


@pytest.mark.cells
@pytest.mark.parametrize(
    ("spoil", "code", "status", "job_status"),
    [
        (lambda suite: None, 0, "SUCCESS", "COMPLETED"),
        (_differs, 1, "FAILURE", "FAILED"),
        (lambda suite: (suite / "fixtures/locks/datahub1.7-official.txt").unlink(), 2, "FAILURE", "FAILED"),
    ],
)
def test_each_ending_is_reported_with_its_status_and_no_secret(
    suite, mock_gms, spoil, code, status, job_status
):
    mock_gms.token = SECRET
    api = {"server": mock_gms.url, "token": "${TOKEN}", "extra_headers": {"X-Team": "planted-secret-header"}}
    configure(suite, pipeline_name="nächtlich", datahub_api=api, reporting=[FILE])
    spoil(suite)
    finished = command(*RUN, cwd=suite)
    assert finished.returncode == code, finished.stdout
    found, written = sent(mock_gms), (suite / "run.json").read_text()
    assert list(found)[:3] == ["dataHubIngestionSourceInfo", "dataHubExecutionRequestInput", RESULT]
    assert (found[RESULT]["status"], found[SUMMARY]["runStatus"], json.loads(written)["status"]) == (
        status,
        job_status,
        status,
    )
    assert found["dataHubIngestionSourceInfo"]["name"] == "[CLI] urnproof [nächtlich]"
    assert (
        "urn:li:dataJob:(urn:li:dataFlow:(datahub,nächtlich,prod),urnproof_run_summary)"
        in mock_gms.snapshot().entities
    )
    assert (found[SUMMARY]["numErrors"], found[SUMMARY]["totalMemory"]) == (
        int(code > 0),
        psutil.virtual_memory().total,
    )
    assert found[SUMMARY].get("numWorkUnitsCreated") == (None if code == 2 else 1)
    # The mock puts <removed> for its token.
    assert not re.search("planted-secret|<removed>", json.dumps(found) + written + finished.stdout)


@pytest.mark.cells
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_stopped_is_cancelled(suite, mock_gms, stop):
    configure(suite, datahub_api={"server": mock_gms.url}, reporting=[FILE])
    recipe = suite / "fixtures/providers/datahub/named/recipe.yaml"
    recipe.unlink()
    os.mkfifo(recipe.with_name(".waits"))
    spec = recipe.with_name("case.yaml")
    spec.write_text(spec.read_text().replace("recipe.yaml", ".waits"))
    process = subprocess.Popen(
        [BIN / "urnproof", *RUN], cwd=suite, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_for(lambda: list(suite.glob("reports/cells/*/*/*/run.log")) and mock_gms.snapshot().entities)
    assert json.loads((suite / "run.json").read_text())["status"] == "UNKNOWN"
    process.send_signal(stop)
    assert process.wait(60) == 130
    assert (sent(mock_gms)[RESULT]["status"], json.loads((suite / "run.json").read_text())["status"]) == (
        "CANCELLED",
    ) * 2


@pytest.mark.cells
@pytest.mark.parametrize("fault", [Fault(connection="refuse"), Fault(connection="hang"), Fault(status=500)])
def test_a_gms_that_is_down_only_warns_unless_it_is_required(suite, mock_gms, fault):
    mock_gms.inject(fault)
    reporter = {"type": "datahub", "config": {"datahub_api": {"server": mock_gms.url}, "wait_sec": 1}}
    configure(suite, reporting=[reporter, FILE])
    finished = command(*RUN, cwd=suite)
    assert (finished.returncode, "warning: the reporter 'datahub' failed" in finished.stdout) == (0, True)
    assert json.loads((suite / "reports/results.json").read_text())["results"][0]["verdict"] == "match"
    assert json.loads((suite / "run.json").read_text())["status"] == "SUCCESS"
    configure(suite, reporting=[reporter | {"required": True}, FILE])
    assert command(*RUN, cwd=suite).returncode == 3
    assert json.loads((suite / "run.json").read_text())["status"] == "FAILURE"


@pytest.mark.parametrize(
    ("reporter", "said"),
    [
        ({"type": "fiel"}, "reporting[0].type: unknown provider 'fiel'. The nearest valid name is 'file'"),
        (
            {"type": "file", "config": {"filename": "a", "format": "yaml"}},
            "reporting[0].config: the format 'yaml'",
        ),
        ({"type": "datahub", "config": {"datahub_api": {"sever": "x"}}}, "datahub_api: unknown key 'sever'"),
    ],
)
def test_a_bad_config_is_refused_when_it_is_read(suite, reporter, said):
    configure(suite, reporting=[reporter])
    finished = command(*RUN, "--dry-run", cwd=suite)
    assert (finished.returncode, "matrix.yaml: " in finished.stdout, said in finished.stdout) == (
        2,
        True,
        True,
    )


def test_a_dry_run_and_no_report_report_nothing_and_a_broken_matrix_still_gives_the_file(suite, mock_gms):
    configure(suite, datahub_api={"server": mock_gms.url}, reporting=[FILE])
    assert command(*RUN, "--dry-run", cwd=suite).stdout == "datahub1.7-official  datahub/named  fast\n"
    assert command("run", "--cell", "nothing", "--no-report", cwd=suite).returncode == 2
    assert (mock_gms.requests, (suite / "run.json").exists(), (suite / "reports").exists()) == (
        [],
        False,
        False,
    )
    (suite / "matrix.yaml").write_text("format: [")
    assert command(*RUN, "--report-to", "run.json", cwd=suite).returncode == 2
    assert "matrix.yaml" in json.loads((suite / "run.json").read_text())["report"]["error"]


def report_once(config, report=None, **context):
    context = Context("run-1", "urnproof", "1", {"a": 1}, **context)
    provider = DatahubProvider.create({"wait_sec": 60} | config, context)
    provider.on_start(context)
    provider.on_completion(Status.SUCCESS, report or {}, context)


def test_the_server_is_the_sinks_then_the_providers_then_the_pipelines_then_the_default(
    mock_gms, monkeypatch
):
    right, wrong = {"server": mock_gms.url}, {"server": f"{mock_gms.url}/wrong"}
    with pytest.raises(LookupError, match="no server is configured"):
        report_once({})
    monkeypatch.setenv("DATAHUB_GMS_URL", wrong["server"])
    report_once({"sink": {"type": "datahub-rest", "config": right}, "datahub_api": wrong}, datahub_api=wrong)
    report_once({"datahub_api": right}, datahub_api=wrong)
    report_once({}, datahub_api=right)
    monkeypatch.setenv("DATAHUB_GMS_URL", mock_gms.url)
    report_once({"report_recipe": False})
    assert sum(name == RESULT for request in mock_gms.requests for name, _ in request.aspects()) == 4
    assert (mock_gms.unknown_routes, sent(mock_gms)["dataHubExecutionRequestInput"]["args"]["recipe"]) == (
        [],
        "",
    )


def test_another_sink_gets_the_result_too(tmp_path):
    report_once({"sink": {"type": "file", "config": {"filename": str(tmp_path / "out.json")}}})
    names = [record["aspectName"] for record in json.loads((tmp_path / "out.json").read_text())]
    assert (names[1:3], names[-1]) == (["dataHubExecutionRequestInput", RESULT], SUMMARY)


def test_a_server_that_is_not_capable_gets_nothing(mock_gms, monkeypatch):
    monkeypatch.setattr(routes, "answer", lambda *_: routes.Reply(200, {"noCode": "true"}))
    with pytest.raises(RuntimeError, match="statefulIngestionCapable"):
        report_once({"datahub_api": {"server": mock_gms.url}})
    assert not any(request.write for request in mock_gms.requests)


def test_a_request_that_was_lost_is_sent_again_before_its_result_and_a_long_report_is_cut(mock_gms):
    mock_gms.inject(Fault(status=401, only="writes", times=1))
    report = {"summary": "short", "failures": ["x" * 1000] * 1000}
    report_once({"datahub_api": {"server": mock_gms.url}}, report, log="the last line")
    found = sent(mock_gms)
    assert list(found)[1:3] == ["dataHubExecutionRequestInput", RESULT]
    assert (len(found[RESULT]["report"]), found[RESULT]["report"][-13:]) == (800_000, "the last line")
    assert json.loads(found[RESULT]["structuredReport"]["serializedValue"])["summary"] == "short"


def test_the_provider_in_the_docs_is_found_and_called(suite, tmp_path):
    docs = (ROOT / "docs/reporting.md").read_text()
    (package := tmp_path / "package").mkdir()
    for text, name in re.findall(r"```(?:python|toml)\n(# (\S+)\n.*?)```", docs, re.DOTALL):
        (package / name).write_text(text)
    assert (
        command("pip", "install", "--quiet", "--target", tmp_path / "site", package, program="uv").returncode
        == 0
    )
    configure(suite, reporting=[{"type": "chat", "config": {"channel": "#data"}}])
    finished = command(
        "run", "--cell", "nothing", cwd=suite, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    )
    assert re.search(r"#data: urnproof-\S+ has started\n#data: FAILURE, .*no cell matches", finished.stdout)


def test_a_real_recipe_stores_a_summary_of_what_its_sink_wrote_beside_datahubs_own_report(mock_gms, tmp_path):
    tables = [f"shop.t{number}" for number in range(260)]
    source = {"tables": tables, "platform_instance": "emea", "note": "careful", "logs": ["note"]}
    recipe = {
        "run_id": "run-1",
        "pipeline_name": "tables",
        "source": {"type": "urnproof_case.datahub.Tables", "config": source},
        "sink": {"type": "datahub-rest", "config": {"server": mock_gms.url}},
        "reporting": [{"type": "urnproof", "required": True}],
    }
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))
    (tmp_path / "journal.ports").write_text(str(mock_gms.port))
    env = {"PYTHONPATH": str(DRIVERS), "URNPROOF_JOURNAL": str(tmp_path / "journal"), "HOME": str(tmp_path)}
    script = "from urnproof_driver.datahub import command; exit(command('ingest', '-c', 'recipe.json'))"
    subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=env | {"DATAHUB_TELEMETRY_ENABLED": "false"},
        check=True,
    )
    summary, entities = sent(mock_gms)[SUMMARY], mock_gms.snapshot().entities
    datasets = [aspects for urn, aspects in entities.items() if urn.startswith("urn:li:dataset:")]
    assert (len(datasets), sum(map(len, datasets))) == (260, 520)
    counts = [
        summary[name] for name in ("numEntities", "numAspects", "numEvents", "numWarnings", "numErrors")
    ]
    # One warning is the source's. DataHub adds the other, for a source that names no platform.
    assert (counts, summary["platformInstanceId"]) == ([260, 520, 520, 2, 0], "emea")
    # The source and the request came from DataHub's own reporter, and ours would have named them the same.
    from urnproof.reporters import aspects

    context = Context("run-1", recipe["source"]["type"], "1", {}, "tables", "emea")
    assert {aspects.source_urn(context), aspects.request_urn(context)} <= entities.keys()


@given(st.text('abXY09 !%&+=/"\\é', min_size=6, max_size=20).filter(lambda text: len(text.strip()) >= 6))
def test_a_secret_is_masked_wherever_it_turns_up(secret):
    from urllib.parse import quote

    forms = [secret, quote(secret, safe=""), json.dumps(secret)[1:-1]]
    for masker in (
        Masker([{"a": [{"Password": secret}]}]),
        Masker([{"extra_headers": {"X": secret}}]),
        Masker([], [secret]),
    ):
        masked = masker.value({"log": [f"before <{form}> after" for form in forms]})
        assert masked == {"log": [f"before <{MASK}> after"] * 3}


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("postgresql://etl:p@ss:w@db/shop", f"postgresql://etl:{MASK}@db/shop"),
        ("pkg @ git+https://ghp_0123456789abcdef@example.com/a", f"pkg @ git+https://{MASK}@example.com/a"),
        ("https://a.example/b?sv=1&sig=abc%3D&x=1", f"https://a.example/b?sv=1&sig={MASK}&x=1"),
        ("Server=db;PWD=hunter2;Uid=me", f"Server=db;PWD={MASK};Uid=me"),
        ("{'Authorization': 'Bearer abc'}", f"{{'Authorization': {MASK}}}"),
        ("curl -H X-Api-Key: k123", f"curl -H X-Api-Key: {MASK}"),
        (
            "http://gms.example:8080/a@b and Basic authentication",
            "http://gms.example:8080/a@b and Basic authentication",
        ),
    ],
)
def test_secrets_that_only_a_text_shows_are_masked(text, masked):
    assert Masker().text(text) == masked


def test_the_reporters_import_only_the_standard_library_and_datahub():
    text = "".join(path.read_text() for path in (ROOT / "harness/urnproof/reporters").glob("*.py"))
    modules = set(re.findall(r"^ *(?:from|import) (\w+(?:\.reporters)?)", text, re.MULTILINE))
    assert modules - sys.stdlib_module_names == {"datahub", "urnproof.reporters"}
