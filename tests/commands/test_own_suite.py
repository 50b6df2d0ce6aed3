"""A suite that `init` makes: it harms no file, keeps no secret, and takes no stale evidence."""

import json
import shutil

import pytest

from cells import AIRFLOW, lay_out
from helpers import command

pytestmark = pytest.mark.cells

SEEN = 'with dag("etl"): step("load", outlets=[Dataset("hive", "db.orders")])'


def init(folder, *more):
    return command("init", "dags", "--cell", AIRFLOW, *more, cwd=folder)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


@pytest.mark.parametrize(
    ("files", "more"),
    [
        ({"c.json": '{"shop": "not a connection"}'}, ["--connections", "c.json"]),
        ({}, ["--setting", "clustr=DEV"]),
        ({"dags/etl.py": "# Airflow's, but it holds no DAG"}, []),
        ({"golden/their/tests/0a.json": "[]"}, []),
    ],
)
def test_after_bad_input_nothing_is_left(tmp_path, files, more):
    lay_out(tmp_path, **{"dags/etl.py": SEEN, "reports/.gitignore": "*.pdf\n"} | files)
    before = contents(tmp_path)
    finished = init(tmp_path, *more)
    assert (finished.returncode, contents(tmp_path)) == (2, before), finished.stdout


def test_the_rest_is_guarded_where_a_file_or_a_task_is_not_seen(tmp_path):
    sql = 'with dag("totals"): Sql(task_id="load", conn_id="shop", sql="INSERT INTO totals SELECT 1")'
    files = {"dags/etl.py": SEEN, "dags/sql.py": sql, "dags/broken.py": "dag(1 / 0)"}
    lay_out(tmp_path, **files, **{"reports/.gitignore": "*.pdf\n"})
    (tmp_path / "dags/link.py").symlink_to("gone.py")
    for finished in (init(tmp_path), command("run", cwd=tmp_path)):
        assert finished.returncode == 3, finished.stdout
        assert "not loaded: broken.py: it does not import" in finished.stdout
        assert "not checked: totals.load" in finished.stdout
    assert (tmp_path / "reports/.gitignore").read_text() == "*.pdf\n"
    # What is missing because its file no longer imports is no difference, and a changed name is one.
    for source, code in (("dag(1 / 0)", 3), (SEEN.replace("orders", "orders_v2"), 1)):
        lay_out(tmp_path, **{"dags/etl.py": source})
        assert command("run", cwd=tmp_path).returncode == code


LEAKY = """
    import os
    from airflow.hooks.base import BaseHook
    class Unload(Facets):
        template_fields = ("sql",)
        sql = "COPY t CREDENTIALS '{{ var.value.lake_secret }} {{ conn.shop.password }}'"
    print(os.environ["API_TOKEN"], Path(__file__).parents[1].joinpath("variables.json").read_text())
    with dag("unload", description=f"{os.environ['API_TOKEN']} https://me:FAKE-IN-CODE@example.invalid/"):
        Unload(task_id="copy", writes=[("s3://lake", "orders")])
"""


def test_no_secret_is_written_and_the_golden_does_not_depend_on_one(tmp_path):
    goldens = []
    for number in (1, 2):
        folder = tmp_path / str(number)
        lay_out(
            folder,
            **{"dags/unload.py": LEAKY, "variables.json": json.dumps({"lake_secret": f"FAKE-{number}-A"})},
        )
        env = [
            f"--env=API_TOKEN=FAKE-{number}-B",
            f"--env=AIRFLOW_CONN_SHOP=generic://me:FAKE-{number}-C@db/shop",
        ]
        runs = [init(folder, "--variables", "variables.json", *env), command("run", cwd=folder)]
        for finished in runs:
            assert (finished.returncode, "FAKE-" in finished.stdout) == (0, False), finished.stdout
            assert "the plugin sent a secret in dataJobInfo" in finished.stdout
        holders = [name for name, content in contents(folder).items() if content and b"FAKE-" in content]
        assert sorted(holders) == ["dags/unload.py", "variables.json"]
        goldens.append(contents(folder / "golden"))
    assert goldens[0] == goldens[1]
    assert b"CREDENTIALS '<leaked secret> <leaked secret>'" in b"".join(filter(None, goldens[0].values()))


READER = """
    import os, sys
    root = Path(__file__).parents[1]
    sys.path.append(str(root / "include"))
    from tables import TARGET
    names = [TARGET, (root / "dags/.hidden").read_text(), (root / "config/name.txt").read_text()]
    names += [*sorted(os.listdir(root / "models")), str((root / "flag").exists())]
    with dag("etl"): step("load", outlets=[Dataset("hive", name) for name in names])
"""


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    files = {"include/tables.py": "TARGET = 'a'", "dags/.hidden": "b", "config/name.txt": "c", "models/d": ""}
    lay_out(folder, **files, **{"dags/etl.py": READER})
    assert [init(folder).returncode, command("run", cwd=folder).returncode] == [0, 0]
    return folder


def gate(folder):
    return command("gate", "reports", "--emitter", "official", cwd=folder)


def test_unchanged_evidence_holds_in_another_checkout(reader, tmp_path):
    folder = shutil.copytree(reader, tmp_path / "checkout")
    lay_out(folder, **{"README.md": "Nothing reads this."})
    assert gate(folder).stdout.startswith("1 task: 1 compared")
    assert (gate(folder).returncode, "(1 reused)" in command("run", "--changed", cwd=folder).stdout) == (
        0,
        True,
    )


@pytest.mark.parametrize(
    "name", ["include/tables.py", "dags/.hidden", "config/name.txt", "models/new", "flag"]
)
def test_evidence_is_stale_when_anything_that_a_dag_read_has_changed(reader, tmp_path, name):
    folder = shutil.copytree(reader, tmp_path / "checkout")
    lay_out(folder, **{name: "TARGET = 'other'"})
    refused = gate(folder)
    assert (refused.returncode, "stale: its pipelines read " in refused.stdout) == (1, True)
    assert command("run", "--changed", cwd=folder).returncode == 1


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import subprocess; subprocess.run(['true'])", "start the program true"),
        ("import lxml.etree", "import lxml"),
    ],
)
def test_where_what_is_read_cannot_be_known_the_case_runs_again(reader, tmp_path, code, said):
    folder = shutil.copytree(reader, tmp_path / "checkout")
    lay_out(folder, **{"include/tables.py": f"{code}\nTARGET = 'a'"})
    assert command("run", cwd=folder).returncode == 0
    assert said in gate(folder).stdout
    again = command("run", "--changed", cwd=folder)
    assert (again.returncode, "reused" in again.stdout) == (0, False)
