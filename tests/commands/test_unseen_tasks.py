"""On a user's own pipelines, lineage that goes unseen in any way ends as "not checked", with its cause."""

import json

import pytest

from cells import AIRFLOW, DAGSTER, NEWEST, OURS, compare, lay_out
from helpers import command, dataset

pytestmark = pytest.mark.cells

TASKS = """
    from airflow.hooks.base import BaseHook
    from airflow.providers.openlineage.extractors import OperatorLineage
    from openlineage.client.run import Dataset as Named
    MARK = Path(__file__).with_name("ran")
    def ran(*_, **__): MARK.touch()
    def table(name): return [Dataset("hive", name)]

    class Copy(BaseOperator):
        template_fields = ("target",)
        def __init__(self, target, part=0, **options):
            super().__init__(**options)
            self.target = target
        def execute(self, context): pass
        def get_openlineage_facets_on_start(self):
            return OperatorLineage(outputs=[Named("hive://h", f"db.{self.target}")])

    class Late(BaseOperator):
        def execute(self, context): context["ti"].task.outlets = table("late")

    with dag("etl", user_defined_macros={"earlier": lambda ti: getattr(ti, "xcom" + "_pull")("seen")}):
        step("seen", outlets=table("db.seen"))
        step("plain")
        Copy(task_id="templated", target="{{ var.value.landing }}")
        Copy(task_id="variable", target="{{ var.value.missing }}")
        step("variable_without_lineage", op_args=["{{ var.value.missing }}"])
        Copy.partial(task_id="mapped_variable", target="{{ var.value.missing }}").expand(part=[1])
        Copy(task_id="macro_pulls", target="t{{ earlier(ti) }}")
        Copy(task_id="called", target=ran)
        Late(task_id="late")
        Late(task_id="late_again")
        Sql(task_id="sql", conn_id="shop", sql="INSERT INTO totals SELECT * FROM orders")
        step("secret_name", outlets=table(Variable.get("token_table")))
        shop = BaseHook.get_connection("shop")
        step("host", outlets=table(f"{shop.host}.{shop.port}.{shop.login}.{shop.extra_dejson['zone']}"))
        task(lambda item: 1, task_id="map").expand(item=task(lambda: [1], task_id="list")().map(ran))
    with dag("bad_env"): step("rejected", outlets=[Dataset("hive", "db.t", env="production")])
"""
EXPECTED = {
    "seen": "compared",
    "templated": "compared",
    "host": "compared",
    "plain": "declares none",
    "list": "declares none",
    "map": "declares none",
    "variable": "missing",
    "variable_without_lineage": "missing",
    "mapped_variable": "missing",
    "macro_pulls": "a task's or a function's result",
    "called": "a function's result",
    "late": "may set them when it runs",
    "late_again": "may set them when it runs",
    "sql": "the columns behind SELECT *",
    "secret_name": "a name holds a secret",
    "rejected": "PRODUCTION",
}


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unseen")
    lay_out(
        folder,
        **{
            "dags/etl.py": TASKS,
            "variables.json": json.dumps({"landing": "zone", "token_table": "db.FAKE-SECRET"}),
            "connections.yaml": "shop: postgres://me:FAKE-SECRET@db.example.invalid:5432/shop?zone=eu",
        },
    )
    world = ["--variables", "variables.json", "--connections", "connections.yaml"]
    finished = compare(folder, AIRFLOW, NEWEST, *world)
    return folder, finished, json.loads((folder / "reports/compare/compare.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_task_has_its_outcome_on_airflow_2_and_3(trial, name):
    [task] = [task for task in trial[2]["tasks"] if task["task"] == name]
    assert EXPECTED[name] in task.get("why", task["outcome"])
    one_sided = task.get("why", "").startswith(("before, ", "after, ")) and "; after, " not in task["why"]
    assert not one_sided


def test_the_answer_opens_with_counts_that_add_up_and_is_not_green(trial):
    _, finished, written = trial
    counts = f"{len(EXPECTED)} tasks: 4 compared, 3 declare none, 9 not checked; the columns of 1 not checked"
    assert (finished.returncode != 0, f"\n\n{counts}\n  operator " in finished.stdout) == (True, True)
    assert written["coverage"]["by_operator"]["Copy"] == {
        "compared": 1,
        "declares_none": 0,
        "not_checked": 4,
        "accepted": 0,
    }


def test_no_function_ran_no_secret_is_kept_and_a_connections_address_is_in_its_name(trial):
    kept = [path for path in (trial[0] / "reports").rglob("*") if path.is_file()]
    assert [path for path in kept if b"fake-secret" in path.read_bytes().lower()] == []
    assert not (trial[0] / "dags/ran").exists()
    for side in ("before", "after"):
        snapshot = (trial[0] / f"reports/compare/{side}.json").read_text()
        assert dataset("db.example.invalid.5432.me.eu", "hive") in snapshot


@pytest.mark.parametrize("cell", [AIRFLOW, "airflow2.11-ol2.11-lite", OURS])
def test_a_hook_that_fails_is_seen_though_the_plugin_only_logs_it(tmp_path, cell):
    source = """
        class Unnamed(type(Dataset("hive", "db.t"))):
            @property
            def urn(self): raise RuntimeError("no name")
        with dag("etl"): step("load", outlets=[Dataset("hive", "db.t"), Unnamed("hive", "db.u")])
    """
    lay_out(tmp_path, **{"dags/etl.py": source})
    finished = command("capture", "dags", "--cell", cell, "--out", "s.json", cwd=tmp_path)
    assert (finished.returncode, (tmp_path / "s.json").exists()) == (3, True), finished.stdout
    assert "not checked: etl.load: the plugin " in finished.stdout
    assert "no name" in finished.stdout


def test_a_captured_move_of_a_task_that_is_not_checked_is_reported(tmp_path):
    source = 'with dag("export"): Sql(task_id="dump", conn_id="shop", sql="SELECT 1", outlets=[Asset("file:///data/out.csv")])'
    lay_out(tmp_path, **{"dags/export.py": source})
    finished = compare(tmp_path, AIRFLOW, NEWEST)
    assert (finished.returncode, dataset("/data/out.csv", "file") in finished.stdout) == (1, True)


def test_a_task_is_accepted_by_name_and_a_stale_entry_fails(tmp_path):
    seen = 'with dag("etl"):\n    step("seen", outlets=[Dataset("hive", "db.t")])\n'
    lay_out(tmp_path, **{"dags/etl.py": seen + '    Sql(task_id="sql", conn_id="shop", sql="SELECT 1")'})
    assert compare(tmp_path, AIRFLOW, AIRFLOW).returncode == 3
    draft = (tmp_path / "reports/compare/unchecked.draft.yaml").read_text()
    (tmp_path / "unchecked.yaml").write_text(draft.replace("reason: ''", "reason: It reads no table."))
    accepted = compare(tmp_path, AIRFLOW, AIRFLOW, "--unchecked", "unchecked.yaml")
    assert (accepted.returncode, "1 not checked (1 accepted)" in accepted.stdout) == (0, True)
    assert command("init", "--cell", AIRFLOW, "--unchecked", "unchecked.yaml", cwd=tmp_path).returncode == 0
    lay_out(tmp_path, **{"dags/etl.py": seen + '    step("sql")'})
    for stale in (
        compare(tmp_path, AIRFLOW, AIRFLOW, "--unchecked", "unchecked.yaml"),
        command("run", cwd=tmp_path),
    ):
        assert (stale.returncode, "accepted as not checked" in stale.stdout) == (1, True), stale.stdout


def test_a_comparison_of_no_lineage_proves_nothing(tmp_path):
    lay_out(tmp_path, **{"dags/etl.py": 'with dag("etl"): step("plain")'})
    finished = compare(tmp_path, AIRFLOW, AIRFLOW)
    assert (finished.returncode, "Nothing moves" in finished.stdout) == (3, False)


@pytest.mark.parametrize(
    ("cell", "more", "said"),
    [
        (AIRFLOW, ["--after-setting", "platform_instanse=eu"], "nearest valid name is 'platform_instance'"),
        (NEWEST, ["--env", "AIRFLOW__DATAHUB__CLUSTR=DEV"], "nearest valid name is 'cluster'"),
        (AIRFLOW, ["--after-setting", "dataset_naming=official"], "not read by the later side's plugin"),
        (DAGSTER, ["--setting", "platform_instanse=eu"], "nearest valid name is 'platform_instance'"),
        (AIRFLOW, ["--after-requirements", "next.txt"], "--after-with 'apache-airflow==3.0.6'"),
    ],
)
def test_what_would_be_tried_in_vain_is_refused(tmp_path, cell, more, said):
    files = {"dags/etl.py": 'with dag("etl"): step("t")', "dags/definitions.py": ""}
    lay_out(tmp_path, **files, **{"next.txt": "apache-airflow==3.0.6"})
    finished = compare(tmp_path, cell, cell, *more)
    assert (finished.returncode, said in finished.stdout) == (2, True), finished.stdout


def test_a_sensor_that_only_logs_its_failure_is_seen(tmp_path):
    source = f"""
        from dagster import *
        @op(out=Out(metadata={{"datahub.outputs": [{dataset("shop.orders")!r}]}}))
        def load(): return 1
        @graph
        def inner(): return load()
        @job(executor_def=in_process_executor)
        def nightly(): inner()
        @sensor(job=nightly)
        def to_datahub(): pass
        @repository
        def first(): return [nightly, to_datahub]
        @repository
        def second(): return [nightly]
    """
    lay_out(tmp_path, **{"definitions.py": source})
    finished = command("capture", ".", "--cell", DAGSTER, "--execute", "--out", "s.json", cwd=tmp_path)
    assert finished.returncode == 3
    for said in (
        "nightly.inner.load: the plugin logs",
        "KeyError: 'load'",
        "repository second",
        "sensor to_datahub",
    ):
        assert said in finished.stdout


def test_their_sensors_converter_and_extractor_are_used_by_either_plugin(tmp_path):
    source = """
        from dagster import Definitions, asset
        from datahub.ingestion.graph.client import DatahubClientConfig
        from datahub.metadata.urns import DatasetUrn
        from datahub_dagster_plugin.client.dagster_generator import DatahubDagsterSourceConfig, DatasetLineage
        from datahub_dagster_plugin.sensors.datahub_sensors import make_datahub_sensor
        @asset
        def orders(): pass
        extracted = DatasetLineage({DatasetUrn("hive", "extracted")}, set())
        config = DatahubDagsterSourceConfig(
            datahub_client_config=DatahubClientConfig(server="http://127.0.0.1:1", token="FAKE-SECRET"),
            platform_instance="eu",
            env="DEV",
            asset_keys_to_dataset_urn_converter=lambda key: DatasetUrn("hive", f"converted.{key[-1]}"),
            asset_lineage_extractor=lambda *_: {"orders": extracted},
        )
        defs = Definitions([orders], sensors=[make_datahub_sensor(config)])
    """
    lay_out(tmp_path, **{"definitions.py": source})
    finished = compare(
        tmp_path, DAGSTER, "dagster1.13-urnproof", "--execute", "--setting", "env=QA", path="."
    )
    assert "1 task: 1 compared" in finished.stdout
    for side in ("before", "after"):
        snapshot = (tmp_path / f"reports/compare/{side}.json").read_text()
        names = ("eu.definitions/__ASSET_JOB,QA", "hive,converted.orders", "hive,extracted", "FAKE-SECRET")
        assert [name in snapshot for name in names] == [True, True, True, False]
