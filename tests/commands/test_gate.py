"""Shards, merging, the gate and `--changed`, on real runs of a small suite."""

import json
import shlex
import shutil

import pytest

from cells import copy_suite, narrow, run
from helpers import command

pytestmark = pytest.mark.cells

CASES = ["dagster/assets", "dagster/short-key", "dagster/declared-lineage", "dagster/cancel"]
OURS = ["--cell", "dagster1.13-urnproof"]


@pytest.fixture(scope="module")
def sharded(tmp_path_factory):
    suite = narrow(copy_suite(tmp_path_factory.mktemp("gate")), ["dagster1.13"], CASES)
    for number in (1, 2):
        finished = command("run", *OURS, "--shard", f"{number}/2", "--out", f"shards/{number}", cwd=suite)
        assert finished.returncode == 0, finished.stdout
    return suite


@pytest.fixture
def suite(sharded, tmp_path):
    """At another path, as the job that merges has it."""
    return shutil.copytree(sharded, tmp_path / "merging job")


def gate(suite, *more):
    return command("gate", "shards", *more, "--emitter", "urnproof", cwd=suite)


def append(path, text):
    path.write_text(path.read_text() + text)


def edit_result(suite, shard="shards/1", **changes):
    path = suite / shard / "results.json"
    content = json.loads(path.read_text())
    content["results"][0] |= changes
    path.write_text(json.dumps(content))


def test_two_shards_merged_are_one_run_and_pass_the_gate(suite):
    assert command("report", "shards", "--merged", "merged.json", cwd=suite).returncode == 0
    merged, whole = json.loads((suite / "merged.json").read_text())["results"], run(suite, *OURS)[1].values()

    def lasting(results):
        varying = ("seconds", "log", "snapshot", "measures")
        return [{key: value for key, value in result.items() if key not in varying} for result in results]

    assert (len(merged), lasting(merged)) == (4, lasting(whole))
    passed = gate(suite)
    assert (passed.returncode, "PASSED: urnproof has all 4 results" in passed.stdout) == (0, True)


def test_other_line_ends_and_what_tools_leave_behind_change_no_digest(suite):
    for path in (
        suite / "emitters/urnproof_emitters/urns.py",
        suite / "fixtures/locks/dagster1.13-urnproof.txt",
    ):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (suite / "emitters/dist").mkdir()
    (suite / "emitters/dist/old.whl").write_text("")
    assert gate(suite).returncode == 0


def _golden(suite):
    [path] = (suite / "golden/dagster/assets").glob("[0-9a-f]*.json")
    path.write_text(path.read_text().replace("shop.raw.orders", "shop.raw.Orders"))


def _divergence(suite):
    path = suite / "golden/divergences/urnproof.yaml"
    path.write_text(path.read_text().replace("fewer than three", "few"))


def _cut(suite):
    path = suite / "shards/2/results.json"
    path.write_bytes(path.read_bytes()[:-20])


def _conflict(suite):
    shutil.copytree(suite / "shards/1", suite / "shards/again")
    edit_result(suite, "shards/again", verdict="differs")


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (
            lambda suite: append(suite / "emitters/urnproof_emitters/urns.py", "#"),
            "4 results stale: it ran with another emitter",
        ),
        (_golden, "1 result stale: it ran with another golden"),
        (_divergence, "1 result stale: it ran with another set of divergences"),
        (
            lambda suite: append(suite / "fixtures/locks/dagster1.13-urnproof.txt", "idle==1\n"),
            "another lock",
        ),
        (
            lambda suite: append(suite / "fixtures/providers/dagster/cancel/definitions.py", "#"),
            "1 result stale: it ran with another case",
        ),
        (lambda suite: append(suite / "matrix.yaml", "level: urns\n"), "another level"),
        (lambda suite: shutil.rmtree(suite / "shards/2"), "shard 2/2 are missing"),
        (
            lambda suite: edit_result(suite, verdict="skipped", reason="no server"),
            "1 result skipped: no server",
        ),
        (lambda suite: edit_result(suite, verdict="error"), "1 result with the verdict `error`"),
        (lambda suite: edit_result(suite, inputs=None), "it has no digests"),
        (_cut, "it is cut off"),
        (_conflict, "1 result conflicting"),
    ],
)
def test_the_gate_refuses_and_says_what_to_run(suite, change, said):
    change(suite)
    refused = gate(suite)
    assert (refused.returncode, said in refused.stdout) == (1, True), refused.stdout
    assert "next: urnproof run --cell dagster1.13-urnproof" in refused.stdout


@pytest.mark.parametrize("name", ["mode", "harness"])
def test_the_gate_refuses_another_mode_or_harness(suite, name):
    inputs = json.loads((suite / "shards/1/results.json").read_text())["results"][0]["inputs"]
    edit_result(suite, inputs=inputs | {name: "other"})
    assert f"1 result stale: it ran with another {name}" in gate(suite).stdout


def test_what_the_gate_says_to_run_satisfies_it(suite):
    append(suite / "fixtures/providers/dagster/cancel/definitions.py", "#")
    [advice] = [line for line in gate(suite).stdout.splitlines() if line.startswith("next: ")]
    assert command(*shlex.split(advice)[2:], cwd=suite).returncode == 0
    assert gate(suite, "reports/again").returncode == 0


def test_the_gate_is_never_passed_by_nothing(suite):
    assert command("gate", "shards", "--emitter", "official", cwd=suite).returncode == 1
    assert "unpinned" in command("gate", "shards", "--emitter", "urnproof-emitters>=0", cwd=suite).stdout
    for arguments in (["--emitter", "none"], ["--emitter", "urnproof", "--cell", "*-official"]):
        assert command("gate", "shards", *arguments, cwd=suite).returncode == 2


def test_changed_reruns_only_what_was_edited_or_failed(suite):
    def rerun():
        return sorted(
            case for case, result in run(suite, *OURS, "--changed")[1].items() if not result.get("reused")
        )

    assert (len(rerun()), rerun()) == (4, [])
    spec = suite / "fixtures/providers/dagster/cancel/case.yaml"
    spec.write_text(spec.read_text().replace("slow: failed", "slow: success"))
    assert [rerun(), rerun()] == [["dagster/cancel"]] * 2
    assert command("gate", "reports", "--emitter", "urnproof", cwd=suite).returncode == 1
