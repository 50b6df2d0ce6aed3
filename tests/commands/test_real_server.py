"""`run --gms`, against `urnproof serve` in another process."""

import contextlib
import os
import subprocess

import pytest

from cells import DAGSTER, OURS, run, variant
from helpers import BIN, command, dataset, status, wait_for, write
from urnproof.gms import relay
from urnproof.gms.faults import Fault
from urnproof.gms.live import LiveGms
from urnproof.gms.replay import read_snapshots

TOKEN = "token-that-must-not-leak"
ENV = os.environ | {"DATAHUB_GMS_TOKEN": TOKEN}
OTHER, ORDERS = dataset("theirs"), dataset("shop.public.orders", "postgres")


@contextlib.contextmanager
def served(folder, *held):
    """The options for a server that holds these datasets. It must hold just them afterwards."""
    seed, dump = write(folder / "seed.json", list(map(status, held))), folder / "dump.json"
    line = [BIN / "urnproof", "serve", "--port=0", f"--token={TOKEN}", f"--seed={seed}", f"--dump={dump}"]
    with subprocess.Popen(
        [*line, f"--log={folder / 'requests'}"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield "--gms", server.stdout.readline().strip(), "--allow-writes"
        finally:
            server.terminate()
    before, after = read_snapshots(seed, dump)
    assert after.entities == before.entities


def test_it_needs_the_users_agreement(tmp_path):
    finished = command("run", "--gms", "http://127.0.0.1:1", cwd=tmp_path)
    assert (finished.returncode, "--allow-writes" in finished.stdout) == (2, True)


@pytest.mark.cells
def test_cases_pass_and_leave_the_server_as_it_was(suite, tmp_path):
    chosen = [
        "--cell",
        OURS,
        "--cell",
        DAGSTER,
        "--case",
        "airflow/failure",
        "--case",
        "dagster/failure-*",
        "--case",
        "outage/*",
    ]
    with served(tmp_path, OTHER) as options:
        finished, results = run(suite, *chosen, *options, env=ENV)
    assert (finished.returncode, sorted(case for _, case in results)) == (
        0,
        ["airflow/failure", "dagster/failure-after-success"],
    )
    assert "ingestProposal" in (tmp_path / "requests").read_text()
    assert not any("inputs" in result for result in results.values())
    assert not any(TOKEN in path.read_text() for path in (suite / "reports").rglob("*.*") if path.is_file())


@pytest.mark.cells
def test_an_entity_that_exists_is_never_written(suite, tmp_path):
    with served(tmp_path, ORDERS) as options:
        finished = command("run", "--cell", OURS, "--case", "airflow/failure", *options, cwd=suite, env=ENV)
    assert (finished.returncode, f"would write {ORDERS}" in finished.stdout) == (2, True)


@pytest.mark.cells
def test_an_interrupt_leaves_nothing_behind(suite, tmp_path):
    code = '\nimport time\nwith dag("waits"):\n    task(task_id="long")(lambda: time.sleep(600))()\n'
    runs = [{"pipeline": "waits", "tasks": {"long": "success"}}]
    variant(
        suite, "airflow/failure", "waits", code=f"\nfrom urnproof_case.airflow import task{code}", runs=runs
    )
    with served(tmp_path, OTHER) as options:
        line = [BIN / "urnproof", "run", "--cell", OURS, "--case", "trial/waits", *options]
        with subprocess.Popen(line, cwd=suite, env=ENV) as running:
            wait_for(lambda: "dataJobInfo" in (tmp_path / "requests").read_text())
            # A job in the background ignores SIGINT, and the command takes this as the same.
            running.terminate()
        assert running.returncode == 130


def test_the_verdict_is_of_what_the_server_holds(mock_gms, tmp_path, monkeypatch):
    monkeypatch.setattr(relay, "_SETTLED_SECONDS", 0)
    with relay.Relay(server := LiveGms(mock_gms.url, print), "token", None) as between:
        between.seed(write(tmp_path / "seed.json", [status(OTHER), status(ORDERS)]))
        server.delete(ORDERS)
        assert list(between.snapshot().entities) == [OTHER]
        mock_gms.inject(Fault(status=400, only="writes"))
        with pytest.raises(relay.Abandoned, match=r"(?s)may be left on the server:.*theirs"):
            between.end_case()
