import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from helpers import command, wait_for
from urnproof.environments import cache
from urnproof.errors import RunError
from urnproof.processes import Processes

BUILDER = """
import os, signal, sys
from urnproof.environments import cache
from urnproof.processes import Processes

def build(folder, held):
    (folder / sys.argv[1]).touch()
    with open(cache.root() / "builds", "a") as builds:
        builds.write("x")
    if sys.argv[1] == "half":
        os.kill(os.getpid(), signal.SIGKILL)

print(*sorted(file.name for file in cache.folder("thing", build, Processes()).iterdir()))
"""


def build(name):
    return subprocess.run([sys.executable, "-c", BUILDER, name], capture_output=True, text=True)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("URNPROOF_CACHE", str(tmp_path))


def test_runs_that_start_together_build_once():
    with ThreadPoolExecutor(6) as pool:
        assert {run.stdout for run in pool.map(build, ["whole"] * 6)} == {"whole\n"}
    assert (cache.root() / "builds").read_text() == "x"


def test_a_build_that_was_killed_is_done_again_from_nothing():
    assert build("half").returncode == -signal.SIGKILL
    assert build("whole").stdout == "whole\n"


def test_a_process_that_left_its_group_and_its_parent_is_still_killed(tmp_path):
    script = "import subprocess; print(subprocess.Popen(['sleep', '600'], start_new_session=True).pid)"
    with Processes() as processes, (tmp_path / "log").open("wb") as log:
        processes.call("start it", [sys.executable, "-c", script], os.environ, log, 60)
        stray = psutil.Process(int((tmp_path / "log").read_text()))
        assert stray.is_running()
    wait_for(lambda: not stray.is_running() or stray.status() == psutil.STATUS_ZOMBIE)


def test_a_command_has_a_deadline(tmp_path):
    with (
        Processes() as processes,
        (tmp_path / "log").open("wb") as log,
        pytest.raises(RunError, match="did not end"),
    ):
        processes.call("rest", ["sleep", "600"], os.environ, log, 0.1)


def test_pruning_takes_what_is_old_and_leaves_what_is_in_use_or_not_ours(tmp_path):
    for name in ("envs/old", "envs/recent", "envs/busy", "notes/mine"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "file").write_bytes(b"x" * 2_000_000)
        for suffix in ("lock", "built"):
            (tmp_path / f"{name}.{suffix}").touch()
    cache.folder("envs/busy", None, Processes())
    for name in ("envs/old", "envs/busy", "notes/mine"):
        os.utime(tmp_path / f"{name}.built", (0, 0))
    assert re.search(r"envs +3 +6.0 MB", command("cache").stdout)
    assert "Removed 1 folder not used for 14 days. 1 more are in use" in command("cache", "--prune").stdout
    kept = sorted(path.parent.name for path in tmp_path.glob("*/*/file"))
    assert kept == ["busy", "mine", "recent"]
    assert "Removed 1 folder" in command("cache", "--prune", "--older-than", "0").stdout
