"""What the sensor does beyond the matrix's cases, under a real Dagster. Each call is a new process."""

import json
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from helpers import ROOT, dataset
from urnproof.diff.graph import Graph, Level
from urnproof.diff.snapshots import diff
from urnproof.environments import database, virtualenv
from urnproof.environments.installer import Installer
from urnproof.gms.deployment import Deployment
from urnproof.gms.faults import Fault
from urnproof.metadata.urns import short_name
from urnproof.processes import Processes
from urnproof.suite.suite import Suite

pytestmark = pytest.mark.cells

SCRIPT = Path(__file__).with_name("in_dagster.py")
HEADER = """
import os
from dagster import *
from urnproof_case.dagster import cancel_run
from urnproof_emitters.dagster import *

def sensor_for(name="s", settings={}, client={}, **options):
    client = {"server": os.environ["DATAHUB_GMS_URL"], "retry_max_times": 0, **client}
    config = DatahubDagsterSourceConfig(datahub_client_config=client, **settings)
    return make_datahub_sensor(config, name, **options)

@op
def work(context):
    if context.job_name == "bad":
        raise RuntimeError("meant to fail")
    if context.job_name == "stopped":
        cancel_run(context)

@job
def good(): work()
@job
def bad(): work()
@job
def stopped(): work()

def define(*sensors, jobs=(), **more):
    jobs = [good, bad, stopped, *jobs]
    return Definitions(sensors=sensors, jobs=jobs, executor=in_process_executor, **more)
"""


class Location:
    def __init__(self, folder, gms, cell):
        self.folder, self.gms = folder, gms
        with Processes() as processes, tempfile.NamedTemporaryFile() as log:
            cell, installer = Suite(ROOT).cell(cell), Installer(processes, log)
            environment = virtualenv.prepare(cell, installer, print)
            shutil.copytree(database.template(cell, environment, installer, print), folder / "home")
        self.python = environment.python
        self.env = virtualenv.variables(self.python, folder, *environment.overlays)
        self.env |= {"DAGSTER_HOME": str(folder / "home"), "DATAHUB_GMS_URL": gms.url}
        (folder / "journal.ports").write_text(str(gms.port))

    def define(self, code, header=HEADER):
        (self.folder / "pipelines.py").write_text(header + code)

    def __call__(self, *arguments, fails=False, **env):
        command = [self.python, SCRIPT, *arguments]
        done = subprocess.run(command, env=self.env | env, cwd=self.folder, capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stderr[-3000:]
        return done.stdout + done.stderr

    def edges(self, *kinds):
        found = Graph.of(self.gms.snapshot().entities, Level.GRAPH).edges
        named = [edge for edge in found if edge.kind in kinds and "dataProcessInstance" not in edge.of]
        return {
            (short_name(edge.of).removeprefix("pipelines/"), edge.kind, short_name(edge.to)) for edge in named
        }

    def outcomes(self):
        """Of the runs of flows, by the flow's name."""
        edges = Graph.of(self.gms.snapshot().entities, Level.GRAPH).edges
        flows = {
            edge.of: edge.to
            for edge in edges
            if edge.kind == "parent" and edge.to.startswith("urn:li:dataFlow")
        }
        ended = [edge for edge in edges if edge.kind == "outcome" and edge.of in flows]
        return Counter((re.search(r"/(\w+),", flows[edge.of])[1], edge.to) for edge in ended)


@pytest.fixture
def location(tmp_path, mock_gms):
    return Location(tmp_path, mock_gms, "dagster1.13-urnproof")


def writes(gms):
    return [request for request in gms.requests if "ingestProposal" in request.target]


def accepted_events(gms):
    bodies = [json.loads(request.body) for request in writes(gms) if request.status == 200]
    sent = [proposal for body in bodies for proposal in body.get("proposals") or [body["proposal"]]]
    return Counter(
        json.dumps(proposal) for proposal in sent if proposal["aspectName"] == "dataProcessInstanceRunEvent"
    )


def test_fifty_mixed_runs_are_stored_once_each_through_an_outage_and_restarts(location, mock_gms):
    location.define("defs = define(sensor_for())")
    location("tick", "s")
    location("run", *["bad", "good", "stopped", "good", "bad"] * 10)
    mock_gms.inject(Fault(connection="refuse", after=20))
    assert "wait for the next tick" in location("tick", "s")
    assert location.outcomes().total() == 20
    assert "cannot be reached" in location("tick", "s", fails=True)
    mock_gms.heal()
    location("tick", "s", "s")
    assert location.outcomes() == {
        ("good", "STARTED, SUCCESS"): 20,
        ("bad", "STARTED, FAILURE"): 20,
        ("stopped", "STARTED, SKIPPED"): 10,
    }
    # A start and an end, of the run and of its step.
    assert list(accepted_events(mock_gms).values()) == [1] * 200


def test_a_large_run_is_carried_over_ticks_and_a_part_of_it_erases_nothing(location, mock_gms):
    location.define("""
def make(n):
    return asset(name=f"a{n}", deps=[f"a{n - 1}"] if n else [])(lambda: None)
settings = {"connect_ops_to_ops": True}
assets = list(map(make, range(30)))
defs = define(sensor_for(settings=settings), assets=assets, jobs=[define_asset_job("all_of")])
""")
    location("tick", "s")
    location("run", "all_of")
    location("tick", "s", WORKING_SECONDS="0")
    assert (len(writes(mock_gms)), location.outcomes()) == (1, {})
    location("tick", "s", "s", "s", WORKING_SECONDS="0")
    assert location.outcomes() == {("all_of", "STARTED, SUCCESS"): 1}
    assert set(accepted_events(mock_gms).values()) == {1}
    before = location.edges("input", "output", "after")
    assert {("a7", "input", "dagster,a6"), ("a7", "after", "pipelines/a6")} <= before
    location("run", "all_of:a7")
    location("tick", "s")
    assert (location.edges("input", "output", "after"), location.outcomes().total()) == (before, 2)


def test_a_run_that_can_never_be_sent_and_a_broken_extractor_block_nothing(location):
    location.define("""
from urnproof_emitters.dagster import internals
read = internals.job
internals.job = lambda instance, run: 1 / 0 if run.job_name == "bad" else read(instance, run)

def extractor(context, generator, graph):
    wrong = {"aspectName": "status", "aspect": {"json": {"removed": 7}}}
    graph.emit_mcp({"entityUrn": str(DatasetUrn("hive", "a")), **wrong})
    if graph.exists(DatasetUrn("hive", "b")):
        raise KeyError("meant to fail")
    return {"work": DatasetLineage(["no urn"], {DatasetUrn("hive", "b")})}

defs = define(sensor_for(settings={"asset_lineage_extractor": extractor}))
""")
    location("tick", "s")
    location("run", "bad", "good", "good")
    log = location("tick", "s")
    assert location.outcomes() == {("good", "STARTED, SUCCESS"): 2}
    assert location.edges("output") == {("work", "output", "hive,b")}
    assert all(
        words in log
        for words in ("is tried again", "cannot store status", "not a dataset URN", "meant to fail")
    )
    assert location("tick", *"s" * 6).count("is given up") == 1


@pytest.mark.nightly
def test_whatever_way_the_gms_flaps_it_ends_up_with_what_a_healthy_one_gets(location, mock_gms):
    location.define("""
from urnproof_emitters import delivery
delivery.FIRST_PAUSE = delivery._LONGEST_PAUSE = 0.001

@asset(key_prefix=["prod", "postgres", "shop", "public"])
def totals(context):
    earlier = context.instance.get_latest_materialization_event(context.asset_key)
    table = "new" if earlier else "old"
    return MaterializeResult(metadata={"Query": f"INSERT INTO totals SELECT * FROM {table}"})

client = {"timeout_sec": 0.05, "retry_max_times": 2}
defs = define(sensor_for(client=client), assets=[totals], jobs=[define_asset_job("refresh")])
""")
    location("tick", "s")
    location("run", "refresh", "bad", "refresh")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    line = [location.python, SCRIPT, "catch-up", "s"]
    with subprocess.Popen(line, env=location.env, cwd=location.folder, text=True, **pipes) as sensor:

        def stored_with(fault):
            mock_gms.reset()
            mock_gms.inject(fault)
            print(file=sensor.stdin, flush=True)
            assert "caught up\n" in sensor.stdout
            return mock_gms.snapshot()

        healthy = stored_with(Fault())
        assert location.outcomes().total() == 3
        assert [
            seed for seed in range(200) if diff(healthy, stored_with(Fault(flapping=seed))).findings
        ] == []


def test_a_table_that_an_asset_fills_no_more_loses_its_edge(location):
    location.define("""
@asset
def totals():
    return MaterializeResult(metadata={"datahub_urn": str(DatasetUrn("hive", os.environ["TABLE"]))})
defs = define(sensor_for(), assets=[totals], jobs=[define_asset_job("refresh")])
""")
    location("tick", "s")
    for table in ("shop.old", "shop.new"):
        location("run", "refresh", TABLE=table)
        location("tick", "s")
        assert location.edges("upstream") == {(f"hive,{table}", "upstream", "dagster,totals")}


def test_it_writes_to_a_file_with_no_gms_and_keeps_its_cursor_while_it_cannot(location, mock_gms):
    location.define(
        'defs = define(make_datahub_sensor(DatahubDagsterSourceConfig(file=EnvVar("MCPS")), "s"))'
    )
    location("tick", "s", MCPS="mcps.json")
    location("run", "good")
    assert "absent/mcps.json cannot be written" in location("tick", "s", fails=True, MCPS="absent/mcps.json")
    location("tick", "s", MCPS="mcps.json")
    mock_gms.seed(location.folder / "mcps.json")
    assert (location.outcomes(), mock_gms.requests) == ({("good", "STARTED, SUCCESS"): 1}, [])


def test_a_server_that_is_too_old_is_named_once(location, mock_gms):
    mock_gms.reset(Deployment(version="1.1.0"))
    location.define("defs = define(sensor_for())")
    assert location("tick", "s", "s").count("the server is v1.1.0") == 1


def test_it_monitors_what_it_is_asked_to(location, mock_gms):
    location.define("""
elsewhere = [JobSelector("other", "__repository__", "good"), CodeLocationSelector("other")]
defs = define(
    sensor_for("some", monitored_jobs=[bad, *elsewhere]), sensor_for("every", monitor_all_code_locations=True)
)
""")
    location("tick", "some", "every")
    location("run", "bad", "good")
    location("tick", "some")
    assert location.outcomes() == {("bad", "STARTED, FAILURE"): 1}
    location("tick", "every")
    assert location.outcomes().total() == 2


def test_it_goes_on_from_the_cursor_of_a_run_status_sensor(location):
    location.define("""
theirs = run_status_sensor(DagsterRunStatus.SUCCESS, name="theirs")(lambda context: None)
defs = define(sensor_for(), theirs)
""")
    location("run", "good")
    location("tick", "theirs")
    location("run", "bad")
    shutil.copy(location.folder / "theirs.cursor", location.folder / "s.cursor")
    location("tick", "s")
    assert location.outcomes() == {("bad", "STARTED, FAILURE"): 1}


def test_the_examples_in_the_docs_give_their_lineage(tmp_path, mock_gms):
    location = Location(tmp_path, mock_gms, "dagster1.13-snowflake-urnproof")
    location.env |= {"DATAHUB_GMS_TOKEN": "token", "SNOWFLAKE_PASSWORD": "password"}
    examples = "\n".join(
        re.findall(r"```python\n(.*?)```", (ROOT / "docs/dagster.md").read_text(), re.DOTALL)
    )
    fake = "import fakesnow\nFAKE = fakesnow.patch(nop_regexes=['^DELETE FROM'])\nFAKE.__enter__()\n"
    ending = """
from dagster import define_asset_job, in_process_executor
jobs = [nightly_export, define_asset_job("refresh")]
defs = Definitions([totals, regions], sensors=defs.sensors, jobs=jobs, executor=in_process_executor)
"""
    location.define(examples + ending, fake)
    location("tick", "datahub_sensor")
    location("run", "refresh", "nightly_export")
    location("tick", "datahub_sensor")
    totals = "dagster,prod.snowflake.shop.marts.totals"
    assert location.edges("input", "output", "upstream") == {
        ("prod__snowflake__shop__marts__totals", "output", totals),
        (totals, "upstream", "snowflake,shop.raw.orders"),
        ("snowflake,shop.marts.totals", "upstream", totals),
        ("marts__regions", "output", "dagster,marts.regions"),
        ("snowflake,shop.marts.regions", "upstream", "dagster,marts.regions"),
        ("export", "input", "postgres,shop.public.orders"),
        ("export", "output", "s3,lake/orders"),
        ("export", "output", "dagster,reports.orders"),
    }
    shown = mock_gms.aspect(dataset("marts.regions", "dagster"), "datasetProperties")["customProperties"]
    assert shown["datahub_url"].startswith("https://datahub.example.com/dataset/urn:li:dataset:")
    assert mock_gms.losses == []


def test_an_asset_has_its_table_columns_and_links_from_its_definition_and_its_sql(location, mock_gms):
    location.define("""
schema = TableSchema([TableColumn("amount", "int")])

@asset(key_prefix="raw", metadata={"dagster/column_schema": schema})
def orders(): pass

@asset(deps=[orders], kinds={"snowflake"}, metadata={
    "dagster/table_name": 'SHOP."MARTS".TOTALS',
    "dagster/column_lineage": TableColumnLineage({"total": [TableColumnDep(orders.key, "amount")]}),
})
def totals(): pass

@asset(key_prefix=["prod", "snowflake", "shop", "marts"])
def visits():
    query = "CREATE TABLE visits AS SELECT n AS m FROM raw.events; COPY INTO 's3://lake/v/dt=1/' FROM visits"
    return MaterializeResult(metadata={"Query": query})

@op(ins={"limit": In(int, description="At most", metadata={"db_password": "FAKE"})})
def export(limit=1): pass
@job
def exports(): export()

settings = {"dagster_url": "https://dagster.example", "path_specs": ["s3://lake/{table}"]}
defs = define(sensor_for(settings=settings), jobs=[exports], assets=[orders, totals, visits])
""")
    location("tick", "s")
    location("run", "__ASSET_JOB", "exports")
    location("tick", "s")
    stored = {short_name(urn): aspects for urn, aspects in mock_gms.snapshot().entities.items()}
    visits = "dagster,prod.snowflake.shop.marts.visits"
    assert {edge for edge in location.edges("upstream") if edge[2].startswith("dagster")} == {
        ("snowflake,shop.marts.totals", "upstream", "dagster,totals"),
        ("snowflake,shop.marts.visits", "upstream", visits),
        ("s3,lake/v", "upstream", visits),
    }
    [field] = stored["dagster,raw.orders"]["schemaMetadata"]["fields"]
    assert field["fieldPath"] == "amount"
    for asset, source in (("dagster,totals", "raw.orders,PROD),amount)"), (visits, "raw.events,PROD),n)")):
        [edge] = stored[asset]["upstreamLineage"]["fineGrainedLineages"]
        assert edge["upstreams"][0].endswith(source)
    links = re.findall(r'"externalUrl": "https://dagster.example([^"]*)', json.dumps(stored))
    assert {link for link in links if not link.startswith("/runs/")} == {
        *("/assets", "/assets/raw/orders", "/assets/totals", "/assets/prod/snowflake/shop/marts/visits"),
        *("/jobs/exports", "/jobs/exports/export"),
    }
    shown = stored["pipelines/export"]["dataJobInfo"]["customProperties"]
    port = {"type": "Int", "description": "At most", "metadata": {"db_password": "***"}}
    assert (json.loads(shown["input.limit"]), "output.result" in shown) == (port, True)


def test_an_extractor_and_oauth_use_datahubs_client_where_it_is_installed(tmp_path, mock_gms):
    code = """
def extractor(context, generator, graph):
    [flow] = graph.get_urns_by_filter(entity_types=["dataFlow"])
    return {"work": DatasetLineage([], [DatasetUrn("hive", flow.split(",")[1].replace("/", "."))])}

auth = {"type": "static", "config": {"token": "from-the-provider"}}
defs = define(sensor_for(settings={"asset_lineage_extractor": extractor}, client={"auth": auth}))
"""
    location = Location(tmp_path, mock_gms, "dagster1.13-official")
    location.env["PYTHONPATH"] += f":{ROOT / 'emitters'}"
    mock_gms.token = "from-the-provider"
    location.define(code)
    location("tick", "s")
    location("run", "good", "good")
    location("tick", "s")
    assert ("work", "output", "hive,pipelines.good") in location.edges("output")
