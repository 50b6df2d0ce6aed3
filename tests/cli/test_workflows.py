"""The workflows, the action and the contributor's guide: their commands are run as they are written."""

import json
import os
import re
import shlex
import shutil
import subprocess

import pytest
import yaml

from cells import copy_suite, narrow
from helpers import ROOT, command
from urnproof.commands import init

WORKFLOWS = ROOT / ".github/workflows"
CASES = ["dagster/assets", "dagster/short-key"]


def load(path):
    return yaml.safe_load(path.read_text())


class Runner:
    """As much of GitHub's runner as the steps need. `values` are those of the expressions."""

    def __init__(self, temp):
        self.files = {name: temp / name for name in ("GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        self.env = (
            os.environ | {name: str(path) for name, path in self.files.items()} | {"RUNNER_TEMP": str(temp)}
        )
        # So that only an installed urnproof is found, and uv.
        (temp / "bin").mkdir()
        (temp / "bin/uv").symlink_to(ROOT / ".venv/bin/uv")
        others = [
            directory for directory in os.get_exec_path() if not shutil.which("urnproof", path=directory)
        ]
        self.env["PATH"] = os.pathsep.join([str(temp / "bin"), *others])

    def steps(self, steps, folder, values, env=None):
        """The exit code of each step that runs a command, and all that they print."""
        codes, printed = [], ""
        for step in (step for step in steps if "run" in step):
            given = (env or {}) | step.get("env", {})
            given = {
                name: re.sub(r"\$\{\{ (.*?) }}", lambda found: values[found[1]], text)
                for name, text in given.items()
            }
            assert "${{" not in step["run"], "an expression in a script could run as code"
            flags = ["-e", "-o", "pipefail"] if step.get("shell") == "bash" else ["-e"]
            done = subprocess.run(
                ["bash", *flags, "-c", step["run"]],
                cwd=folder,
                env=self.env | given,
                capture_output=True,
                text=True,
            )
            codes.append(done.returncode)
            printed += done.stdout + done.stderr
        return codes, printed

    def read(self, name):
        return self.files[name].read_text()


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    """With urnproof installed as the set-up action does, which is from a wheel."""
    made, action = Runner(tmp_path_factory.mktemp("runner")), ROOT / ".github/actions/setup"
    codes, printed = made.steps(
        load(action / "action.yml")["runs"]["steps"], ROOT, {"github.action_path": str(action)}
    )
    assert codes == [0], printed
    made.env["PATH"] = made.read("GITHUB_PATH").strip() + os.pathsep + made.env["PATH"]
    return made


@pytest.fixture
def small(tmp_path):
    return narrow(copy_suite(tmp_path / "checkout"), ["dagster1.13"], CASES)


def test_actionlint_finds_nothing():
    if not (program := shutil.which("actionlint")):
        pytest.skip("actionlint is not installed")
    files = [*WORKFLOWS.glob("*.yml"), ROOT / "harness/urnproof/commands/templates/workflow.yml"]
    done = subprocess.run([program, *files], cwd=ROOT, capture_output=True, text=True)
    assert (len(files), done.returncode, done.stdout) == (5, 0, "")


@pytest.mark.cells
def test_a_tier_runs_as_a_job_for_each_cell_and_is_merged_and_gated(runner, small):
    workflow = load(WORKFLOWS / "tier.yml")

    def job(name, **values):
        own = workflow["jobs"][name]
        values = {"inputs.tier": "quick", "inputs.gate": "urnproof", "matrix.cell": values.get("cell")}
        return runner.steps(own["steps"], small, values, workflow["env"] | own.get("env", {}))

    assert job("plan")[0] == [0]
    cells = json.loads(runner.read("GITHUB_OUTPUT").strip().removeprefix("cells="))
    assert cells == ["dagster1.13-official", "dagster1.13-urnproof", "dagster1.13-none"]
    for cell in cells:
        assert job("cell", cell=cell)[0] == [0]
        shutil.move(small / "reports", small / "shards" / cell)
    codes, printed = job("merge")
    assert codes == [0, 0], printed
    assert "## urnproof: OK: 4 match, 2 known" in runner.read("GITHUB_STEP_SUMMARY")
    assert {file.name for file in (small / "report").iterdir()} == {"report.html", "summary.md", "junit.xml"}
    # The next night, the job of our own cell is lost.
    shutil.rmtree(small / "shards/dagster1.13-urnproof")
    assert job("merge")[0][1] == 1


@pytest.mark.cells
def test_the_other_jobs_look_for_releases_and_build_wheels(runner, small, tmp_path):
    codes, printed = runner.steps(load(WORKFLOWS / "nightly.yml")["jobs"]["releases"]["steps"], small, {})
    assert (codes, "dagster" in printed) == ([0], True), printed
    for name in ("harness", "pyproject.toml", "README.md", "LICENSE"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, small / name)
    assert runner.steps(load(WORKFLOWS / "release.yml")["jobs"]["wheels"]["steps"], small, {})[0] == [0]
    assert sorted(wheel.name.partition("-")[0] for wheel in (small / "dist").glob("*.whl")) == [
        "urnproof",
        "urnproof_emitters",
    ]


@pytest.mark.cells
def test_a_plugins_repository_gates_itself_with_the_action(runner, small, tmp_path):
    action, repository = load(ROOT / "action.yml"), shutil.copytree(ROOT / "emitters", tmp_path / "plugin")
    values = {f"inputs.{name}": declared.get("default") for name, declared in action["inputs"].items()}
    values |= {"inputs.cells": "dagster* !*-none", "inputs.suite": str(small)}
    codes, printed = runner.steps(action["runs"]["steps"][2:], repository, values)
    assert (codes, "PASSED" in printed) == ([0], True), printed
    source = repository / "urnproof_emitters/urns.py"
    source.write_text(
        source.read_text().replace('"dataJob", flow_urn, name', '"dataJob", flow_urn, name.upper()')
    )
    codes, printed = runner.steps(action["runs"]["steps"][2:], repository, values)
    assert (codes, "REFUSED" in printed) == ([1], True), printed
    assert "changed URN: case" in runner.read("GITHUB_STEP_SUMMARY")


@pytest.mark.cells
def test_from_a_wheel_in_an_empty_folder_init_and_its_workflow_go_green(runner, tmp_path):
    def shell(line):
        return runner.steps([{"run": line}], tmp_path, {})

    assert shell("urnproof init")[0] == [0]
    steps = load(tmp_path / ".github/workflows/urnproof.yml")["jobs"]["urns"]["steps"]
    codes, printed = runner.steps(
        [step for step in steps if "pip install" not in step.get("run", "")], tmp_path, {}
    )
    assert (codes, "OK: 1 match" in printed) == ([0, 0, 0], True), printed
    assert str(tmp_path) not in (tmp_path / "fixtures/providers" / init.CASE / "case.yaml").read_text()
    example = tmp_path / "dags/example.py"
    example.write_text(example.read_text().replace("lake/orders", "lake/Orders"))
    codes, printed = shell("urnproof run --changed")
    assert (codes, "changed URN: case" in printed) == ([1], True), printed
    codes, printed = shell("urnproof init")
    assert (codes, "overwrites nothing" in printed) == ([2], True)
    # The wheel carries the emitters' source.
    assert runner.steps(
        [{"run": "urnproof run --cell dagster1.13-urnproof --case dagster/assets"}], tmp_path / "dags", {}
    )[0] == [0]


@pytest.mark.cells
def test_the_guide_leads_from_a_red_nightly_to_an_accepted_golden(small):
    source = small / "fixtures/providers/dagster/assets/definitions.py"
    source.write_text(source.read_text().replace('group_name="ingest"', 'group_name="landing"'))
    assert command("run", "--tier", "nightly", "--out", "nightly", cwd=small).returncode == 1
    guide = (ROOT / "CONTRIBUTING.md").read_text()
    lines = re.findall(r"^ *\$ urnproof (.*?)(?: +# exits (\d))?$", guide, re.MULTILINE)
    assert len(lines) >= 6
    for line, code in lines:
        finished = command(*shlex.split(line), cwd=small)
        assert finished.returncode == int(code or 0), f"{line}\n{finished.stdout}"
    [golden] = (small / "golden/dagster/assets").glob("[0-9a-f]*.json")
    assert "asset_group:landing" in golden.read_text()
