"""`compare` takes a project as it is, and a second time runs only what has changed."""

import csv
import json

import pytest

from cells import AIRFLOW, OURS, compare, lay_out
from helpers import command, dataset

pytestmark = pytest.mark.cells

PROJECT = {
    "dags/etl.py": """
        from airflow.operators.bash import BashOperator
        from weekly import Weekly
        from airflow import DAG
        weekly = Weekly("0 0 * * 1", timezone="UTC")
        def dag(name): return DAG(name, start_date=datetime(2024, 1, 1), schedule=weekly)
        with dag("etl"):
            Facets(task_id="land", writes=[("s3://lake", "in.csv")])
            step("dated", outlets=[Dataset("hive", "{{ macros.lake.zone() }}.t_{{ ds_nodash }}")])
            line = "load --table={{ var.value.table }} && exit 1"
            BashOperator(task_id="shell", bash_command=line, env={"DB": "raw"})
            step("load_orders", op_kwargs={"tables": ["a", "b"]})
    """,
    "plugins/weekly.py": """
        from pathlib import Path
        from airflow.listeners import hookimpl
        from airflow.plugins_manager import AirflowPlugin
        from airflow.timetables.trigger import CronTriggerTimetable
        class Weekly(CronTriggerTimetable): pass
        class Heard:
            @hookimpl
            def on_dag_run_success(self): print("the listener was called")
        def zone(): return "landing"
        class Lake(AirflowPlugin):
            name, macros, timetables, listeners = "lake", [zone], [Weekly], [Heard()]
    """,
    "plugins/broken.py": "import absent_module",
    "Dockerfile": "FROM quay.io/astronomer/astro-runtime:13.2.0",
    "config/variables-prod.json": '{"table": "orders"}',
    "config/variables-dev.json": '{"table": "scratch"}',
    "urnproof-rules.yaml": """
        format: 1
        rules:
          - {operator: Bash*, writes: ["hive,{env.DB}.{--table}"]}
          - {tasks: "*.load_*", reads: ["s3://lake/{op_kwargs.tables}"]}
          - {tasks: absent, reads: ["s3://lake/x"]}
    """,
}


def test_a_project_is_found_with_its_plugins_rules_and_dated_names(tmp_path):
    lay_out(tmp_path, **PROJECT)
    finished = command("compare", "--after", OURS, cwd=tmp_path)
    written = json.loads((tmp_path / "reports/compare/compare.json").read_text())
    assert (finished.returncode, written["before"]) == (1, AIRFLOW), finished.stdout
    assert [part["name"] for part in written["not_loaded"]] == ["plugins/broken.py"]
    assert [(edge["task"], edge["verb"], edge["dataset"]) for edge in written["missing_lineage"]] == [
        ("load_orders", "reads", "s3,lake/a"),
        ("load_orders", "reads", "s3,lake/b"),
        ("shell", "writes", "hive,raw.orders"),
    ]
    assert "rules[2] names no dataset" in finished.stdout
    assert written["families"] == {dataset("landing.t_20240101", "hive"): dataset("landing.t_{date}", "hive")}
    assert dataset("landing.t_{date}", "hive") in finished.stdout
    assert "the listener was called" in (tmp_path / "reports/compare/cells/after/capture.log").read_text()


def test_a_second_compare_reuses_only_what_no_change_can_affect(tmp_path):
    def source(name, table):
        return f"""
            from pathlib import Path
            with dag({name!r}): step("t", outlets=[Dataset("hive", {table})])
        """

    def again():
        finished = compare(tmp_path, OURS, OURS, "--after-path", "later/dags")
        return finished.stdout, (tmp_path / "reports/compare/after.json").read_text()

    files = {
        "a.py": source("a", "'a'"),
        "b.py": source("b", "Path(__file__).with_name('b.txt').read_text()"),
        "b.txt": "b",
    }
    lay_out(
        tmp_path,
        **{f"{folder}/{name}": text for folder in ("dags", "later/dags") for name, text in files.items()},
    )
    assert "reused" not in again()[0]
    assert again()[0].count("reused, as nothing") == 2
    lay_out(tmp_path, **{"later/dags/a.py": source("a", "'moved'")})
    said, partly = again()
    assert (
        "before: reused" in said,
        "after: 1 pipeline reused" in said,
        dataset("moved", "hive") in said,
    ) == (True,) * 3
    (tmp_path / "reports/compare/cells/after/capture.msgpack").write_text("spoilt")
    assert again()[1] == partly
    lay_out(tmp_path, **{"later/dags/b.txt": "renamed"})
    said = again()[0]
    assert (dataset("renamed", "hive") in said, "after: 1 pipeline" in said) == (True, False)


def test_the_csv_has_a_row_for_each_edge(tmp_path):
    both = 'with dag("etl"):\n    step("t", outlets=[Dataset("hive", "a")])\n    step("u"{})'
    lay_out(
        tmp_path,
        **{"dags/etl.py": both.format(""), "later/etl.py": both.format(', inlets=[Dataset("hive", "a")]')},
    )
    assert compare(tmp_path, OURS, OURS, "--after-path", "later").returncode == 1
    with (tmp_path / "reports/compare/urns.csv").open(encoding="utf-8", newline="") as file:
        assert [(row["change"], row["new_urn"]) for row in csv.DictReader(file)] == [
            ("edge gained", dataset("a", "hive"))
        ]
