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
"""
SWAPS = {
    "listed": "INSERT INTO archive.orders (customer, id, amount) SELECT id, customer, amount FROM orders",
    "by-position": "INSERT INTO archive.orders SELECT customer, id, amount FROM orders",
}
REAL_SHOP = {
    "services": ["postgres"],
    "connections": {"shop": SHOP | {"host": "127.0.0.1", "port": "${postgres_port}", "login": "urnproof"}},
}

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


@pytest.mark.parametrize("name", SWAPS)
def test_columns_that_swap_places_get_no_edge_by_their_names(results, name):
    if results[name]["verdict"] == "skipped":
        pytest.skip(results[name]["reason"])
    [snapshot] = read_snapshots(Path(results[name]["log"]).with_name("snapshot.json"))
    [edge] = snapshot.entities[LOAD]["dataJobInputOutput"]["fineGrainedLineages"]
    assert edge["upstreams"] == [f"urn:li:schemaField:({dataset('shop.public.orders', 'postgres')},amount)"]
    assert edge["downstreams"] == [
        f"urn:li:schemaField:({dataset('shop.archive.orders', 'postgres')},amount)"
    ]


def test_another_listener_is_named(results):
    said = "acryl-datahub-airflow-plugin is installed beside urnproof-emitters"
    assert said in results["two-listeners"]["log"].read_text()
    assert said not in results["by-hand"]["log"].read_text()


def test_a_bad_setting_shows_as_a_broken_plugin(results):
    assert "[datahub] retries" in results["bad-setting"]["reason"]


def test_a_server_that_is_too_old_is_named(results):
    assert results["old-server"]["log"].read_text().count("the server is v1.1.0") == 1
    assert "the server is" not in results["by-hand"]["log"].read_text()


@pytest.mark.parametrize("name", ["sure-sql", "broken-facets", "listed"])
def test_a_task_makes_at_most_three_writes_and_one_read(results, name):
    if results[name]["verdict"] == "skipped":
        pytest.skip(results[name]["reason"])
    lines = results[name]["log"].with_name("requests.jsonl").read_text().splitlines()
    methods = [request["method"] for request in map(json.loads, lines) if request["target"] != "/config"]
    # The scheduler makes one of each.
    assert (2 <= methods.count("POST") <= 4, methods.count("GET") <= 2) == (True, True)


def test_a_gms_that_flaps_and_is_well_again_within_the_wait_gets_everything(suite):
    seeds = range(int(os.environ.get("FLAPPING_SEEDS", "8")))
    for seed in seeds:
        outage = {"faults": [{"flapping": seed, "seconds": 1 + seed % 6}], "loses_nothing": True}
        variant(suite, "outage/airflow-503", f"flapping-{seed}", outage=outage)
    found = run(suite, "--cell", OURS, "--case", "trial/*", "--jobs", "8")[1]
    assert [result["verdict"] for result in found.values()] == ["match"] * len(seeds)
