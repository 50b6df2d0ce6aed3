"""What the listener does beyond the matrix's cases, under a real Airflow."""

import json
import os
from pathlib import Path

import pytest
import yaml

from cells import OURS, copy_suite, run, variant
from helpers import dataset, job, lineage, mcp, tags
from urnproof.diff.graph import Graph, Level
from urnproof.gms.replay import read_snapshots

pytestmark = pytest.mark.cells

FLOW = "urn:li:dataFlow:(airflow,etl,prod)"
LOAD = job("load")
OLD = dataset("shop.public.old", "postgres")
HEADER = "from urnproof_case.airflow import *\nfrom airflow.providers.common.sql.operators.sql import *\n"
STEWARD, LEFT = "urn:li:corpuser:steward", "urn:li:corpuser:left"
SHOP = {
    "conn_type": "postgres",
    "host": "db.example",
    "port": 5432,
    "schema": "shop",
    "password": "planted-secret",
}
OWNERS = {"owners": [{"owner": STEWARD, "type": "BUSINESS_OWNER"}, {"owner": LEFT, "type": "DEVELOPER"}]}
IDLE_SQL = """
class Sql(BaseOperator):
    template_fields = ["sql"]
    def __init__(self, sql, conn_id="shop", **options):
        super().__init__(**options)
        self.sql, self.conn_id = sql, conn_id
    def execute(self, context):
        pass

class Told(Sql):
    def __init__(self, writes, **options):
        super().__init__(**options)
        self.reads, self.writes = [], writes
    get_openlineage_facets_on_start = Facets.get_openlineage_facets_on_start

class LosesRemovals(BaseOperator):
    def execute(self, context):
        from urnproof_emitters.airflow import hooks, removal, settings
        looking = removal.Removal(settings.Settings())
        with hooks.DatahubRestHook().connect() as gms:
            looks = [[*looking.after_start("etl", frozenset(["load"]), gms, {"name": "etl"})] for _ in "12"]
        self.log.info("Removals found: %s", [len(found) for found in looks])

class Model(BaseOperator):
    shows_query = True
    def execute(self, context):
        pass
    def get_openlineage_facets_on_start(self):
        from airflow.providers.openlineage.extractors import OperatorLineage
        from openlineage.client.event_v2 import Dataset
        source = {"namespace": "postgres://db", "name": "shop.public.b", "field": "wrong"}
        claimed = {"columnLineage": {"fields": {"x": {"inputFields": [source]}}}}
        query = "SELECT p AS x FROM public.b WHERE dsn = 'postgres://me:FAKE-SECRET@db'"
        return OperatorLineage(
            [Dataset("postgres://db", "shop.public.b")],
            [Dataset("postgres://db", "shop.public.a", facets=claimed)],
            job_facets={"sql": {"query": query}} if self.shows_query else {},
        )
"""
SWAPS = {
    "listed": "INSERT INTO archive.orders (customer, id, amount) SELECT id, customer, amount FROM orders",
    "by-position": "INSERT INTO archive.orders SELECT customer, id, amount FROM orders",
}
REAL_SHOP = {
    "services": ["postgres"],
    "connections": {"shop": SHOP | {"host": "127.0.0.1", "port": "${postgres_port}", "login": "urnproof"}},
}

EARLIER = [
    mcp(FLOW, "dataFlowInfo", {"name": "etl"}),
    *(
        mcp(urn, "dataJobInfo", {"name": "a", "type": {"string": "COMMAND"}, **more})
        for urn, more in {
            job("old_name"): {},
            job("elsewhere"): {"externalUrl": "https://other-airflow.example/dags/etl"},
            job("in_instance"): {},
            job("old_name").replace("prod", "DEV"): {},
            job("old_name").replace("etl", "other"): {},
        }.items()
    ),
    mcp(
        job("in_instance"),
        "dataPlatformInstance",
        {
            "platform": "urn:li:dataPlatform:airflow",
            "instance": "urn:li:dataPlatformInstance:(urn:li:dataPlatform:airflow,eu)",
        },
    ),
]


def schema(table, *paths):
    kind = {"type": {"com.linkedin.schema.NullType": {}}}
    fields = [{"fieldPath": path, "nativeDataType": "", "type": kind} for path in paths]
    aspect = {"schemaName": "", "platform": "urn:li:dataPlatform:postgres", "version": 0, "hash": ""}
    aspect |= {"platformSchema": {"com.linkedin.schema.OtherSchema": {"rawSchema": ""}}, "fields": fields}
    return mcp(dataset(f"shop.public.{table}", "postgres"), "schemaMetadata", aspect)


# Name -> the body of the DAG, the case's other keys, and what is stored before.
TRIALS = {
    "by-hand": (
        'step("load")',
        {},
        [
            mcp(
                FLOW,
                "dataFlowInfo",
                {"name": "etl", "customProperties": {"tags": '["dropped"]', "owners": json.dumps([LEFT])}},
            ),
            *(
                record
                for urn in (FLOW, LOAD)
                for record in (tags(urn, "certified", "dropped"), mcp(urn, "ownership", OWNERS))
            ),
            lineage(LOAD, [OLD]),
        ],
    ),
    "unsure-sql": (
        'Sql(task_id="load", sql="INSERT INTO a SELECT * FROM b; CALL refresh()")',
        {},
        [lineage(LOAD, [OLD])],
    ),
    "sure-sql": ('Sql(task_id="load", sql="INSERT INTO a SELECT * FROM b")', {}, [lineage(LOAD, [OLD])]),
    "broken-facets": (
        'Facets(task_id="load", reads=["too many parts"], outlets=[Dataset("hive", "db.t")])',
        {},
        [lineage(LOAD, [OLD])],
    ),
    "one-server": (
        'Sql(task_id="load", sql="SELECT * FROM B", outlets=['
        'Asset("postgres://db.example:5432/shop/public/A"), '
        'Asset("postgres://other.example:5432/shop/public/A"), Asset("s3://lake/x"), Asset("s3://tmp/x")])',
        {
            "settings": {
                "connection_naming": json.dumps(
                    {
                        "shop": {"platform_instance": "eu", "schema": "mart", "lower_case": True},
                        "s3://lake": {"env": "QA"},
                    }
                ),
                "dataset_pattern": '{"deny": ["s3:tmp/"]}',
            }
        },
        [],
    ),
    "bad-outlets": (
        'step("load", outlets=[Dataset("hive", "a", env="EU"), Dataset("hive", "{{ missing }}"), '
        'Dataset("hive", "{{ conn.shop.password }}"), Dataset("hive", "d_{{ macros.ds_add(ds, -1) }}")])',
        {},
        [],
    ),
    "two-listeners": (
        'step("load")\n'
        "from airflow.listeners.listener import get_listener_manager\n"
        'other = type("Listener", (), {"__module__": "datahub_airflow_plugin.listener"})\n'
        "get_listener_manager().add_listener(other())",
        {},
        [],
    ),
    **{
        name: (f'SQLExecuteQueryOperator(task_id="load", conn_id="shop", sql="{sql}")', REAL_SHOP, [])
        for name, sql in SWAPS.items()
    },
    "stage": (
        'Told(task_id="load", sql="COPY a FROM %s", writes=[("postgres://db", "shop.public.a")])',
        {},
        [lineage(LOAD, [OLD])],
    ),
    "stored-schemas": (
        'Sql(task_id="load", sql="INSERT INTO a SELECT * FROM b")',
        {},
        [
            schema("a", "x", "y"),
            schema("b", "[version=2.0].[type=struct].p", "[version=2.0].[type=struct].p.n", "Q"),
        ],
    ),
    "shown-query": ('Model(task_id="load")', {}, []),
    "only-facets": ('type("Quiet", (Model,), {"shows_query": False})(task_id="load")', {}, []),
    "removed": ('step("load")', {}, EARLIER),
    "not-removed": ('step("load")', {"settings": {"soft_delete_removed": False}}, EARLIER),
    "lost-removal": ('LosesRemovals(task_id="load")', {"settings": {"soft_delete_removed": False}}, EARLIER),
    "idle-setting": ('step("load")', {"settings": {"render_templates": False, "debug_emitter": True}}, []),
    "old-server": ('step("load")', {"server": {"version": "1.1.0"}}, []),
    "bad-setting": ('step("load")', {"settings": {"retries": "many"}}, []),
}


@pytest.fixture(scope="module", params=["airflow2.11-ol2.11-urnproof", "airflow3.4-ol2.20-urnproof"])
def results(request, tmp_path_factory):
    suite = copy_suite(tmp_path_factory.mktemp("listener"))
    for name, (body, keys, seed) in TRIALS.items():
        folder = suite / "fixtures/providers/trial" / name
        folder.mkdir(parents=True)
        (folder / "dags.py").write_text(f'{HEADER}{IDLE_SQL}\nwith dag("etl", tags=["kept"]):\n    {body}\n')
        (folder / "seed.json").write_text(json.dumps(seed))
        runs = [{"pipeline": "etl", "tasks": {"load": "success"}}]
        spec = {"guards": name, "orchestrator": "airflow", "runs": runs, "connections": {"shop": SHOP}}
        (folder / "case.yaml").write_text(
            yaml.safe_dump(spec | keys | ({"seed": "seed.json"} if seed else {}))
        )
    found = run(suite, "--cell", request.param, "--case", "trial/*")[1]
    return {
        name.removeprefix("trial/"): result | {"log": suite / result["log"]} for name, result in found.items()
    }


def edges(result, kind, of=LOAD):
    [snapshot] = read_snapshots(Path(result["log"]).with_name("snapshot.json"))
    assert not snapshot.losses
    found = Graph.of(snapshot.entities, Level.GRAPH).edges
    return {edge.to for edge in found if (edge.of, edge.kind) == (of, kind)}


@pytest.mark.parametrize("urn", [FLOW, LOAD])
def test_what_the_dag_dropped_goes_and_what_was_set_by_hand_stays(results, urn):
    assert edges(results["by-hand"], "tag", urn) == {"urn:li:tag:certified", "urn:li:tag:kept"}
    assert edges(results["by-hand"], "owner", urn) == {STEWARD, "urn:li:corpuser:airflow"}


def test_only_complete_lineage_replaces_what_is_stored(results):
    read = dataset("shop.public.b", "postgres")
    assert edges(results["by-hand"], "input") == set()
    assert edges(results["sure-sql"], "input") == {read}
    assert edges(results["unsure-sql"], "input") == {OLD, read}
    assert edges(results["broken-facets"], "input") == {OLD}
    assert edges(results["broken-facets"], "output") == {dataset("db.t", "hive")}
    assert edges(results["stage"], "input") == {OLD}
    assert "may be incomplete" in results["unsure-sql"]["log"].read_text()


def test_a_connections_naming_holds_for_every_source_on_its_server(results):
    assert edges(results["one-server"], "input") == {dataset("eu.shop.mart.b", "postgres")}
    assert edges(results["one-server"], "output") == {
        dataset("eu.shop.public.a", "postgres"),
        dataset("shop.public.A", "postgres"),
        dataset("lake/x", "s3", "QA"),
    }


def test_a_bad_outlet_is_logged_and_loses_no_other(results):
    assert edges(results["bad-outlets"], "output") == {dataset("d_2023-12-31", "hive")}
    log = results["bad-outlets"]["log"].read_text()
    assert all(cause in log for cause in ("EU is not one of", "'missing' is undefined", "holds a secret"))


def stored(result):
    [snapshot] = read_snapshots(Path(result["log"]).with_name("snapshot.json"))
    return snapshot.entities


def columns(result):
    found = stored(result)[LOAD]["dataJobInputOutput"]["fineGrainedLineages"]
    ends = ([*edge["upstreams"], *edge["downstreams"]] for edge in found)
    return {tuple(field.rpartition(",")[2].rstrip(")") for field in fields) for fields in ends}


@pytest.mark.parametrize("name", SWAPS)
def test_columns_that_swap_places_are_followed_by_position(results, name):
    if results[name]["verdict"] == "skipped":
        pytest.skip(results[name]["reason"])
    assert columns(results[name]) == {("id", "customer"), ("customer", "id"), ("amount", "amount")}


def test_the_schemas_in_datahub_give_the_columns_behind_a_star(results):
    assert columns(results["stored-schemas"]) == {("p", "x"), ("Q", "y")}


def test_without_a_query_the_columns_are_those_of_the_facets(results):
    assert columns(results["only-facets"]) == {("wrong", "x")}


def test_the_query_of_a_facet_gives_its_columns_and_is_shown_masked(results):
    assert columns(results["shown-query"]) == {("p", "x")}
    shown = stored(results["shown-query"])[LOAD]["dataJobInfo"]["customProperties"][
        "openlineage_job_facet_sql"
    ]
    assert json.loads(shown) == {"query": "SELECT p AS x FROM public.b WHERE dsn = 'postgres://me:***@db'"}


@pytest.mark.parametrize(("name", "gone"), [("removed", [job("old_name")]), ("not-removed", [])])
def test_only_the_job_of_a_task_that_this_airflow_has_lost_is_removed(results, name, gone):
    held = stored(results[name])
    assert [urn for urn in held if held[urn].get("status", {}).get("removed")] == gone


def test_a_removal_that_did_not_arrive_is_found_again_at_the_next_run(results):
    assert "Removals found: [1, 1]" in results["lost-removal"]["log"].read_text()


def test_a_setting_with_no_effect_is_named_and_debug_emitter_logs_each_write(results):
    said = results["idle-setting"]["log"].read_text()
    assert "render_templates = false has no effect here" in said
    assert "DataHub: sending" not in results["by-hand"]["log"].read_text()
    assert f"DataHub: sending {LOAD} dataJobInfo" in said


def test_another_listener_is_named(results):
    said = "acryl-datahub-airflow-plugin is installed beside urnproof-emitters"
    assert said in results["two-listeners"]["log"].read_text()
    assert said not in results["by-hand"]["log"].read_text()


def test_a_bad_setting_shows_as_a_broken_plugin(results):
    assert "[datahub] retries" in results["bad-setting"]["reason"]


def test_a_server_that_is_too_old_is_named(results):
    assert results["old-server"]["log"].read_text().count("the server is v1.1.0") == 1
    assert "the server is" not in results["by-hand"]["log"].read_text()


@pytest.mark.parametrize("name", ["stored-schemas", "broken-facets", "listed"])
def test_a_task_makes_at_most_three_writes_and_one_read(results, name):
    if results[name]["verdict"] == "skipped":
        pytest.skip(results[name]["reason"])
    lines = results[name]["log"].with_name("requests.jsonl").read_text().splitlines()
    methods = [request["method"] for request in map(json.loads, lines) if request["target"] != "/config"]
    # The scheduler makes one of each, and SQL adds a read of its tables' schemas.
    most = 4 if name == "broken-facets" else 5
    assert (2 <= methods.count("POST") <= most, methods.count("GET") <= 2) == (True, True)


def test_a_gms_that_flaps_and_is_well_again_within_the_wait_gets_everything(suite):
    seeds = range(int(os.environ.get("FLAPPING_SEEDS", "8")))
    for seed in seeds:
        outage = {"faults": [{"flapping": seed, "seconds": 1 + seed % 6}], "loses_nothing": True}
        variant(suite, "outage/airflow-503", f"flapping-{seed}", outage=outage)
    found = run(suite, "--cell", OURS, "--case", "trial/*", "--jobs", "8")[1]
    assert [result["verdict"] for result in found.values()] == ["match"] * len(seeds)
