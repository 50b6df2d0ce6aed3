"""`update` and unlocked stacks, against a folder of made-up releases."""

import os
import zipfile

import pytest

from helpers import command
from urnproof.suite import locks
from urnproof.suite.suite import Suite

MATRIX = """\
format: 1
emitters:
  official: {airflow: {}}
stacks:
  # A comment that must stay.
  airflow3.4-ol2.20:
    orchestrator: airflow
    python: "3.11"
    packages: [apache-airflow==3.4.1, apache-airflow-providers-openlineage==2.20.2]
    emitters: {official: plugin==1.7, none: }

# The tiers come last.
tiers: {quick: {cells: ["*"]}}
"""


@pytest.fixture
def update(tmp_path):
    (tmp_path / "matrix.yaml").write_text(MATRIX)
    (index := tmp_path / "index").mkdir()

    def release(name, version, *needs):
        stem = f"{name.replace('-', '_')}-{version}"
        with zipfile.ZipFile(index / f"{stem}-py3-none-any.whl", "w") as wheel:
            lines = [
                "Metadata-Version: 2.1",
                f"Name: {name}",
                f"Version: {version}",
                *(f"Requires-Dist: {need}" for need in needs),
            ]
            wheel.writestr(f"{stem}.dist-info/METADATA", "\n".join(lines))

    def run(*arguments, releases=()):
        for published in releases:
            release(*published)
        env = os.environ | {
            "UV_FIND_LINKS": str(index),
            "UV_OFFLINE": "1",
            "UV_CACHE_DIR": str(tmp_path / "uv"),
        }
        finished = command("update", *arguments, cwd=tmp_path, env=env)
        assert finished.returncode == 0, finished.stdout
        return finished.stdout

    present = [
        ("apache-airflow", "3.4.1"),
        ("apache-airflow-providers-openlineage", "2.20.2"),
        ("plugin", "1.7", "apache-airflow<4"),
    ]
    assert "has the newest releases" in run(releases=[*present, ("apache-airflow", "3.5.0rc1")])
    return run


def test_a_new_release_is_proposed_locked_and_taken_only_on_request(update, tmp_path):
    assert "New: apache-airflow 3.5.0\nairflow3.5-ol2.20:" in update(releases=[("apache-airflow", "3.5.0")])
    assert (tmp_path / "matrix.yaml").read_text() == MATRIX
    assert (
        "apache-airflow==3.5.0"
        in (tmp_path / "reports/proposed/stacks/fixtures/locks/airflow3.5-ol2.20-none.txt").read_text()
    )
    assert "urnproof record --cell 'airflow3.5-ol2.20-*'" in update("--apply")
    cell = Suite(tmp_path).cell("airflow3.5-ol2.20-official")
    assert (locks.read(cell)["apache-airflow"], cell.spec.upgrades) == ("3.5.0", ["airflow3.4-ol2.20"])
    assert "# A comment that must stay." in (tmp_path / "matrix.yaml").read_text()
    assert "has the newest releases" in update()


def test_a_new_plugin_gets_a_stack_of_its_own(update):
    assert "New: plugin 1.8\nairflow3.4.1-ol2.20.2:" in update(releases=[("plugin", "1.8")])


def test_where_official_does_not_install_the_stack_borrows(update, tmp_path):
    update("--apply", releases=[("apache-airflow", "4.0.0")])
    stack = Suite(tmp_path).matrix.stacks["airflow4.0-ol2.20"]
    assert (stack.borrows, list(stack.emitters)) == ("airflow3.4-ol2.20", ["none"])
