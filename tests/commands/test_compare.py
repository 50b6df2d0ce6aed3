"""`compare` and `capture` on a user's own pipelines."""

import csv
import json
import re
import socket
import tempfile
from pathlib import Path

import pytest

from cells import AIRFLOW, DAGSTER, NEWEST, OURS, compare, environment, lay_out
from helpers import ROOT, command, dataset, job, lineage, status, write
from urnproof.environments.installer import Installer
from urnproof.processes import Processes
from urnproof.services import postgres

pytestmark = pytest.mark.cells

FACETS = """
with dag("etl"):
    Facets(task_id="copy", reads=[("s3://lake", "raw/a.csv")], writes=[("gs://bkt", "p/x")])
"""


def rows(folder):
    with (folder / "reports/compare/urns.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_an_upgrade_names_its_causes_and_the_setting_that_prevents_them(tmp_path):
    lay_out(tmp_path, **{"dags/etl.py": FACETS})
    held = [status(dataset(name, "s3")) for name in ("lake/raw/a_csv", "lake/other")]
    write(tmp_path / "catalog.json", [*held, lineage(job("copy"), [dataset("raw/a.csv", "s3")])])
    finished = compare(tmp_path, AIRFLOW, NEWEST, "--catalog", "catalog.json")
    assert finished.returncode == 1, finished.stdout
    assert [(row["cause"], row["old_urn"], row["new_urn"], row["setting"]) for row in rows(tmp_path)] == [
        (
            "bucket 'lake' added",
            dataset("raw/a.csv", "s3"),
            dataset("lake/raw/a.csv", "s3"),
            "normalize_object_storage_urns = false",
        ),
        (
            "platform gs -> gcs, bucket 'bkt' added",
            dataset("p/x", "gs"),
            dataset("bkt/p/x", "gcs"),
            "normalize_object_storage_urns = false",
        ),
    ]
    assert "2 edges to a dataset that the catalog lacks" in finished.stdout
    assert "  in      etl.copy (etl.py)\n" in finished.stdout
    assert json.loads((tmp_path / "reports/compare/urns-mapping.json").read_text()) == [
        {"source": dataset("raw/a.csv", "s3"), "target": dataset("lake/raw/a.csv", "s3")}
    ]
    assert f"nearest {dataset('lake/raw/a_csv', 's3')}" in finished.stdout
    assert "bucket 'lake' added" in (tmp_path / "reports/compare/compare.html").read_text()
    assert (
        compare(
            tmp_path, AIRFLOW, NEWEST, "--after-setting", "normalize_object_storage_urns=false"
        ).returncode
        == 0
    )


def test_a_cell_against_itself_or_its_own_interpreter_exits_0(tmp_path):
    lay_out(tmp_path, **{"dags/etl.py": FACETS})
    finished = compare(tmp_path, AIRFLOW, f"python:{environment(AIRFLOW).python}")
    assert (finished.returncode, "Nothing moves in the 1 pipeline and 4 URNs" in finished.stdout) == (0, True)
    refused = compare(tmp_path, AIRFLOW, f"python:{environment('airflow2.11-ol2.11-none').python}")
    assert (refused.returncode, "one DataHub plugin, and has none" in refused.stdout) == (2, True)


@pytest.fixture
def database(tmp_path):
    """The port of a real Postgres, and a function that counts the connections that it has had."""
    with (
        Processes() as processes,
        tempfile.NamedTemporaryFile(buffering=0) as log,
        postgres.serve(ROOT / "fixtures/services/postgres/schema.sql", Installer(processes, log)) as port,
    ):
        start = Path(log.name).read_text().count("connection received")
        assert start, "it does not log its connections"
        yield port, lambda: Path(log.name).read_text().count("connection received") - start


def test_by_default_nothing_runs_and_none_of_the_users_servers_is_dialled(
    tmp_path, database, mock_gms, monkeypatch
):
    port, connections = database
    uri, mark = f"postgresql://urnproof:pw@127.0.0.1:{port}/shop", f"Path({str(tmp_path / 'ran')!r}).touch()"
    shop = {"conn_type": "postgres", "host": "127.0.0.1", "port": port, "schema": "shop", "login": "urnproof"}
    shop["extra"] = {"hostaddr": "127.0.0.1", "port": port}
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "inherited")
    lay_out(
        tmp_path,
        **{
            "dags/etl.py": f"""
                import os
                assert "AWS_SECRET_ACCESS_KEY" not in os.environ
                def touch(*_, **__): {mark}
                class Direct(Facets):
                    def get_openlineage_facets_on_start(self):
                        import psycopg2
                        from airflow.hooks.base import BaseHook
                        psycopg2.connect(BaseHook.get_connection("by_variable").get_uri())
                with dag("etl", on_success_callback=touch, default_args={{"on_success_callback": touch}}):
                    Sql(task_id="load", conn_id="shop", sql="INSERT INTO audit SELECT name FROM customers")
                    task(touch, pre_execute=touch, outlets=[Dataset("hive", "db.t")])()
                    Direct(task_id="direct")
            """,
            "airflow.cfg": f"""
                [database]
                sql_alchemy_conn = {uri}
                [datahub]
                conn_id = theirs
                gms_url = {mock_gms.url}
                [openlineage]
                transport = {json.dumps({"type": "http", "url": mock_gms.url})}
                [secrets]
                backend = airflow.providers.amazon.aws.secrets.secrets_manager.SecretsManagerBackend
                backend_kwargs = {json.dumps({"endpoint_url": mock_gms.url})}
                [logging]
                remote_logging = True
            """,
            "connections.json": json.dumps(
                {"shop": shop}
                | {
                    name: {"conn_type": "datahub-rest", "host": mock_gms.url}
                    for name in ("theirs", "datahub_rest_default")
                }
            ),
        },
    )
    world = [
        "--airflow-cfg",
        "airflow.cfg",
        "--connections",
        "connections.json",
        "--env",
        f"AIRFLOW_CONN_BY_VARIABLE={uri}",
    ]
    world += [
        "--env",
        f"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN={uri}",
        "--env",
        f"OPENLINEAGE_URL={mock_gms.url}",
    ]
    finished = compare(tmp_path, OURS, NEWEST, *world)
    # Official has column lineage for it, and our listener would need the table's columns.
    assert finished.returncode == 1, finished.stdout
    assert (connections(), mock_gms.requests, (tmp_path / "ran").exists()) == (0, [], False)
    unchecked = {row["cause"].partition(":")[0] for row in rows(tmp_path) if row["change"] == "not checked"}
    assert unchecked == {"etl.direct"}
    assert "1 task not checked" in finished.stdout
    allowed = ["--execute", "--allow-host", f"127.0.0.1:{port}", "--allow-host", f"127.0.0.1:{mock_gms.port}"]
    captured = command("capture", "dags", "--cell", OURS, "--out", "out.json", *world, *allowed, cwd=tmp_path)
    assert captured.returncode == 3, captured.stdout
    assert captured.stdout.count("not checked: ") == captured.stdout.count("not checked: etl.direct: ") == 1
    assert (connections() > 0, mock_gms.requests, (tmp_path / "ran").exists()) == (True, [], True)
    assert dataset("shop.public.audit", "postgres") in (tmp_path / "out.json").read_text()


def test_the_kernel_stops_an_address_that_is_written_in_the_code(tmp_path):
    import ctypes

    if ctypes.CDLL(None).syscall(444, None, 0, 1) < 4:
        pytest.skip("this kernel's Landlock has no rules for TCP")
    with socket.create_server(("127.0.0.1", 0)) as server:
        dial = f"import _socket; _socket.socket().connect({server.getsockname()})"
        lay_out(tmp_path, **{"dags/etl.py": FACETS, "dags/dial.py": f"# an airflow dag\n{dial}"})
        finished = command("capture", "dags", "--cell", AIRFLOW, "--out", "out.json", cwd=tmp_path)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert "dial.py: it does not import: PermissionError" in finished.stdout


def test_their_world_is_taken_and_a_broken_dag_costs_no_other(tmp_path):
    common = {
        "helpers/names.py": "TABLE = 'orders'",
        ".airflowignore": "ignored.py\n",
        "ignored.py": "dag(1 / 0)",
        "crashes.py": """
            import os
            class Crash(Facets):
                def get_openlineage_facets_on_start(self): os._exit(9)
            with dag("crashes"): Crash(task_id="t")
        """,
        "hangs.py": """
            import threading
            class Hang(Facets):
                def get_openlineage_facets_on_start(self): threading.Event().wait()
            with dag("hangs"): Hang(task_id="t")
        """,
        # What Airflow's own example DAGs have.
        "shapes.py": """
            from airflow.models.param import Param
            from airflow.example_dags.plugins.workday import AfterWorkdayTimetable
            from airflow import __version__
            from airflow.example_dags.plugins import decreasing_priority_weight_strategy as weights
            from airflow import DAG
            with DAG("timed", start_date=datetime(2024, 1, 1), schedule=AfterWorkdayTimetable()): step("t")
            with dag("shapes", params={"needed": Param(type="string", minLength=30)}):
                names = task(lambda: {"a": 1}, task_id="names", multiple_outputs=True)()
                task(lambda a: a, task_id="takes", inlets=[Asset("s3://nobody/writes")])(names["a"])
                listed = task(lambda: [1], task_id="listed")()
                mapped = task(lambda a: a, task_id="mapped").expand(a=listed)
                mapped >> step("on_failure", trigger_rule="one_failed")
                # Airflow 2 refuses, as the file is imported, a strategy that no plugin has registered.
                rules = weights.DecreasingPriorityStrategy(), f"{weights.__name__}.DecreasingPriorityStrategy"
                for name, rule in zip(("weighted", "by_path"), rules):
                    step(name, weight_rule=rule if __version__ > "3" else "upstream")
        """,
    }
    etl = """
        from helpers.names import TABLE
        from shared import PLATFORM
        with dag("etl"): step("load", outlets=[Dataset(PLATFORM, Variable.get("schema") + "." + TABLE{})])
    """
    lay_out(
        tmp_path / "dags", **common, **{"etl.py": etl.format(""), "=old.py": 'with dag("old"): step("t")'}
    )
    lay_out(
        tmp_path / "next", **common, **{"etl.py": etl.format(".upper()"), "=old.py": "import gone  # dag("}
    )
    lay_out(
        tmp_path,
        **{
            "lib/shared.py": "PLATFORM = 'hive'",
            "variables.env": "schema=shop\n",
            "a.cfg": "[datahub]\ncluster = DEV",
        },
    )
    world = [
        "--after-path",
        "next",
        "--python-path",
        "lib",
        "--variables",
        "variables.env",
        "--airflow-cfg",
        "a.cfg",
    ]
    finished = compare(tmp_path, AIRFLOW, NEWEST, *world, "--deadline", "8")
    assert finished.returncode == 1, finished.stdout
    assert sorted((row["change"], row["cause"], row["new_urn"]) for row in rows(tmp_path)) == [
        ("duplicated", "case", dataset("shop.ORDERS", "hive")),
        ("not checked", "crashes.t: its DAG's process dies with code 9", ""),
        ("not checked", "hangs.t: its DAG does not end within 8 s", ""),
        (
            "not checked",
            "old.t: only one side has its pipeline, and the other has a file that does not import",
            "",
        ),
        (
            "not compared",
            "'=old.py: after, it does not import: ModuleNotFoundError: No module named 'gone'",
            "",
        ),
    ]
    jobs = set(
        re.findall(
            r"\(airflow,shapes,DEV\),(\w+)",
            json.dumps(
                [
                    record["entityUrn"]
                    for record in json.loads((tmp_path / "reports/compare/after.json").read_text())
                    if record["aspectName"] == "dataJobInfo"
                ]
            ),
        )
    )
    assert jobs == {"names", "takes", "listed", "mapped", "on_failure", "weighted", "by_path"}


def test_a_subdag_is_captured_and_a_file_that_does_not_import_is_never_green(tmp_path):
    subdag = """
        from airflow.operators.subdag import SubDagOperator
        def child(name):
            with dag(f"parent.{name}") as made: step("inner")
            return made
        children = {name: child(name) for name in ("a", "b")}
        with dag("parent"): [SubDagOperator(task_id=name, subdag=dag_) for name, dag_ in children.items()]
    """
    lay_out(tmp_path, **{"dags/sub.py": subdag, "dags/broken.py": "dag(1 / 0)"})
    finished = compare(tmp_path, AIRFLOW, AIRFLOW)
    assert finished.returncode == 3
    assert (
        "Not proved: 1 file not loaded. No move was seen in the rest, 3 pipelines and 7 URNs"
        in finished.stdout
    )


def test_dagster_is_compared_without_running_an_op_or_a_resource(tmp_path):
    definitions = f"""
        from pathlib import Path
        from dagster import *
        class Warehouse(ConfigurableResource):
            password: str
            def setup_for_execution(self, context): Path({str(tmp_path / "ran")!r}).touch()
        class Needed(Config):
            limit: int
            share: float
            names: list[str]
            whole: bool
        daily = DailyPartitionsDefinition("2024-01-01")
        @asset(key_prefix=["prod", "snowflake", "Shop", "Raw"], partitions_def=daily)
        def orders(warehouse: Warehouse, config: Needed): Path({str(tmp_path / "ran")!r}).touch()
        defs = Definitions([orders], resources={{"warehouse": Warehouse(password=EnvVar("PASSWORD"))}})
    """
    lay_out(
        tmp_path,
        **{
            "project/shop/__init__.py": definitions,
            "project/pyproject.toml": '[tool.dagster]\nmodule_name = "shop"',
        },
    )
    finished = compare(tmp_path, DAGSTER, "dagster1.13-urnproof", path="project")
    assert (finished.returncode, (tmp_path / "ran").exists()) == (1, False), finished.stdout
    assert [(row["change"], row["new_urn"]) for row in rows(tmp_path)] == [
        ("duplicated", dataset("shop.raw.orders"))
    ]
    assert compare(tmp_path, DAGSTER, DAGSTER, "--strict", path="project").returncode == 0


def test_a_dagster_step_that_may_report_more_than_it_declares_is_not_checked(tmp_path):
    definitions = """
        from dagster import *
        def described(): return {"Query": "SELECT * FROM orders"}
        class Tables(ConfigurableIOManager):
            def handle_output(self, context, value): pass
            def load_input(self, context): pass
        @asset(key_prefix=["prod", "hive", "raw"])
        def counted(): return MaterializeResult(metadata={"rows": 1})
        @asset
        def queried(): return MaterializeResult(metadata=described())
        @asset(io_manager_key="tables")
        def stored(): return 1
        @op
        def announces(context): context.log_event(AssetMaterialization("made"))
        @job
        def plain(): announces()
        defs = Definitions([counted, queried, stored], jobs=[plain], resources={"tables": Tables()})
    """
    lay_out(tmp_path, **{"definitions.py": definitions})
    finished = command("capture", ".", "--cell", DAGSTER, "--out", "s.json", cwd=tmp_path)
    assert (finished.returncode, "4 tasks: 1 compared, 0 declare none, 3 not checked" in finished.stdout) == (
        3,
        True,
    ), finished.stdout
    for said in (
        "queried: its code uses `Query`",
        "stored: its IO manager",
        "announces: its code uses `AssetMat",
    ):
        assert said in finished.stdout
