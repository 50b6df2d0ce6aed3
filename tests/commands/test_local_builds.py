"""A maintainer's day: edit the official plugin's folder, run, gate, and propose goldens from it."""

import json
import shutil
import tempfile

import pytest

from cells import DAGSTER, NEWEST, PLUGINS, copy_suite, environment, narrow, run
from helpers import ROOT, command
from urnproof.commands.run import Check
from urnproof.environments import virtualenv
from urnproof.environments.installer import Installer
from urnproof.processes import Processes
from urnproof.suite.suite import Selection, Suite

pytestmark = pytest.mark.cells

CASE, PACKAGE = "dagster/assets", "datahub_dagster_plugin"
GENERATOR = f"src/{PACKAGE}/client/dagster_generator.py"
# Like DataHub's own, it keeps its requirements in a set, so their order differs from build to build.
SETUP = """
import setuptools
setuptools.setup(
    name="acryl-datahub-dagster-plugin",
    version="1.7.0.17",
    package_dir={"": "src"},
    packages=setuptools.find_namespace_packages(where="src"),
    install_requires=list({"dagster", "dagit", "pydantic", "acryl-datahub[datahub-rest,sql-parser]"}),
)
"""


@pytest.fixture
def suite(tmp_path):
    return narrow(copy_suite(tmp_path / "suite"), ["dagster1.12", "dagster1.13"], [CASE])


@pytest.fixture
def plugin(tmp_path):
    """The official plugin as a project's folder, made from the cell's installed copy."""
    [installed] = environment(DAGSTER).python.parent.parent.glob(f"lib/*/site-packages/{PACKAGE}")
    folder = tmp_path / "my plugin"
    shutil.copytree(installed, folder / "src" / PACKAGE, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "setup.py").write_text(SETUP)
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_folder_is_left_alone_gated_and_never_built_stale(suite, plugin):
    before = sorted(plugin.rglob("*"))
    chosen = ("--cell", DAGSTER, "--emitter", plugin)
    finished, _ = run(suite, *chosen, "--coverage")
    assert finished.returncode == 0, finished.stdout
    assert sorted(plugin.rglob("*")) == before
    assert "installing" not in finished.stdout
    assert command("gate", "reports", *chosen, cwd=suite).returncode == 0

    [files] = json.loads((suite / "reports/coverage.json").read_text())["emitters"].values()
    lines = (plugin / GENERATOR).read_text().splitlines()
    missed = [lines[number - 1].strip() for number in files[GENERATOR.removeprefix("src/")]["missed"]]
    assert ('scheme = "gcs"' in missed, "return dataflow" in missed) == (True, False)

    shutil.copytree(plugin / "src", plugin / "build/lib")
    (plugin / GENERATOR).unlink()
    assert "another emitter" in command("gate", "reports", *chosen, cwd=suite).stdout
    assert "the emitter did not load" in run(suite, *chosen)[1][CASE]["reason"]
    # The release that the build replaces must not show through.
    (plugin / "src" / PACKAGE).rename(plugin / "src/renamed")
    assert "the emitter did not load" in run(suite, *chosen)[1][CASE]["reason"]


def test_a_build_that_needs_what_the_lock_has_borrows_the_cells_environment(tmp_path):
    # This lock has pins that depend on the patch release of Python.
    (tmp_path / "setup.py").write_text(
        'import setuptools; setuptools.setup(name="acryl-datahub-airflow-plugin", version="2", py_modules=[])'
    )
    cell = Check(Suite(ROOT), emitters=[str(tmp_path)]).plan(Selection(cells=[NEWEST]))[0].cell
    with Processes() as processes, tempfile.NamedTemporaryFile() as log:
        python = virtualenv.prepare(cell, Installer(processes, log), print).python
    assert python.readlink() == environment(NEWEST).python
    assert list(python.parent.parent.glob("lib/*/site-packages/datahub_airflow_plugin")) == []


def test_a_second_build_goes_into_the_same_cell(suite, plugin, tmp_path):
    edit(plugin / GENERATOR, "import pydantic\n", "import pydantic\nimport idle\n")
    chosen = ("--cell", DAGSTER, "--emitter", PLUGINS / "idle", "--emitter", plugin)
    assert run(suite, *chosen)[0].returncode == 0
    assert command("gate", "reports", *chosen, cwd=suite).returncode == 0
    assert command("gate", "reports", *chosen[:2], *chosen[4:], cwd=suite).returncode == 1
    for other, said in ((tmp_path / "absent", "is not a wheel"), (plugin, "is given twice")):
        refused = command("run", "--emitter", other, *chosen, cwd=suite)
        assert (refused.returncode, said in refused.stdout) == (2, True), refused.stdout


def test_goldens_come_from_a_build_of_the_official_plugin_and_say_so(suite, plugin):
    edit(plugin / GENERATOR, 'ASSET_SUBTYPE = "Asset"', 'ASSET_SUBTYPE = "Table"')
    chosen = ("--cell", DAGSTER, "--emitter", plugin)
    assert "--goldens" in run(suite, *chosen)[1][CASE]["next"][-1]
    for other in (PLUGINS / "idle", "urnproof", suite / "emitters"):
        assert (
            command("record", "--goldens", "--cell", DAGSTER, "--emitter", other, cwd=suite).returncode == 2
        )
    assert f"changed  {CASE} on dagster1.13" in command("record", "--goldens", *chosen, cwd=suite).stdout
    assert "from the folder my plugin (build " in command("accept", cwd=suite).stdout
    golden = Suite(suite).goldens.find(CASE, "dagster1.13")
    assert str(plugin.parent) not in golden.path.with_name("index.json").read_text()
    assert run(suite, *chosen)[0].returncode == 0
    released = run(suite, "--cell", DAGSTER)[1][CASE]
    assert (released["verdict"], "the folder my plugin" in released["reason"]) == ("differs", True)
