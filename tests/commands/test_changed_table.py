"""In generated projects, one changed table name is never green, wherever it is kept."""

import json
import random
import shutil

import pytest

from cells import AIRFLOW, DAGSTER, NEWEST, lay_out
from helpers import command

pytestmark = pytest.mark.cells

OPERATOR = """
import sys
from airflow.hooks.base import BaseHook
from airflow.providers.openlineage.extractors import OperatorLineage
from openlineage.client.run import Dataset as Named
from openlineage_sql import parse
sys.path.append(str(Path(__file__).parents[1] / "include"))
import tables

class Query(BaseOperator):
    template_fields, template_ext = ("sql",), (".sql",)
    def __init__(self, sql, **options):
        super().__init__(**options)
        self.sql = sql
    def execute(self, context): pass
    def get_openlineage_facets_on_start(self):
        found = parse([self.sql])
        def named(side): return [Named("postgres://db", f"shop.public.{table.name}") for table in side]
        return OperatorLineage(named(found.in_tables), named(found.out_tables))
"""
# Where a table's name is kept -> the ways in which a task may come by it. NAME stands for the name itself.
AIRFLOW_PLACES = {
    "sql": [
        'Query(task_id="TASK", sql="INSERT INTO NAME SELECT 1")',
        'Query(task_id="TASK", sql="SELECT * FROM NAME")',
    ],
    "template": ['Query(task_id="TASK", sql="load.sql")'],
    "variable": [
        'Query(task_id="TASK", sql="SELECT * FROM {{ var.value.table }}")',
        'step("TASK", inlets=[Dataset("hive", Variable.get("table"))])',
    ],
    "module": [
        'step("TASK", outlets=[Dataset("hive", tables.TABLE)])',
        'step("TASK", outlets=[Asset(f"s3://lake/{tables.TABLE}")])',
    ],
    "connection": [
        'Query(task_id="TASK", sql="SELECT * FROM {{ conn.shop.extra_dejson.table }}")',
        'step("TASK", outlets=[Dataset("hive", BaseHook.get_connection("shop").host)])',
        'step("TASK", outlets=[Dataset("hive", BaseHook.get_connection("shop").schema)])',
    ],
}
DEFINITIONS = """
from dagster import Definitions, asset, in_process_executor
from datahub.metadata.urns import DatasetUrn
from datahub_dagster_plugin.sensors.datahub_sensors import DatahubDagsterSourceConfig, make_datahub_sensor
from tables import TABLE
@asset(name=TABLE)
def table(): pass
config = DatahubDagsterSourceConfig(
    datahub_client_config={{"server": "http://127.0.0.1:1"}},
    asset_keys_to_dataset_urn_converter=lambda key: DatasetUrn("hive", "{sensor}." + key[-1]),
)
defs = Definitions([table], sensors=[make_datahub_sensor(config)], executor=in_process_executor)
"""


def airflow_project(seed, names):
    rng = random.Random(seed)
    tasks = [
        rng.choice(ways).replace("TASK", place).replace("NAME", names[place])
        for place, ways in AIRFLOW_PLACES.items()
    ] + [f'step("plain{number}")' for number in range(rng.randrange(3))]
    rng.shuffle(tasks)
    cut, table = rng.randrange(1, len(tasks)), names["connection"]
    shop = {
        "conn_type": rng.choice(["postgres", "generic"]),
        "host": table,
        "schema": table,
        "extra": {"table": table},
    }
    return {
        **{
            f"dags/{name}.py": f'{OPERATOR}\nwith dag("{name}"): {rng.choice(["; ", " >> "]).join(part)}'
            for name, part in (("first", tasks[:cut]), ("second", tasks[cut:]))
        },
        "dags/load.sql": f"INSERT INTO {{{{ '{names['template']}' | lower }}}} SELECT 1",
        "include/tables.py": f"TABLE = {names['module']!r}",
        "variables.yaml": f"table: {names['variable']}",
        "connections.json": json.dumps({"shop": shop}),
    }


def dagster_project(_, names):
    return {
        "dags/definitions.py": DEFINITIONS.format(**names),
        "dags/tables.py": f"TABLE = {names['module']!r}",
    }


@pytest.mark.parametrize(
    ("seed", "cell"), [(1, AIRFLOW), pytest.param(2, NEWEST, marks=pytest.mark.nightly), (3, DAGSTER)]
)
def test_a_changed_table_is_never_green_and_no_change_is(tmp_path, seed, cell):
    rng, is_dagster = random.Random(seed), cell == DAGSTER
    project, places = (
        (dagster_project, ["sensor", "module"]) if is_dagster else (airflow_project, AIRFLOW_PLACES)
    )
    names = {place: f"t{rng.randrange(10**6)}" for place in places}

    def options(prefix="", folder="."):
        files = {"variables": "variables.yaml", "connections": "connections.json"}
        given = [f"--{prefix}{option}={folder}/{name}" for option, name in files.items()]
        return ["--execute"] if is_dagster else given

    lay_out(before := tmp_path / "before", **project(seed, names))
    made = command("init", "dags", "--cell", cell, *options(), cwd=before)
    assert made.returncode == 0, made.stdout
    assert command("run", cwd=before).returncode == 0
    for place in (None, *places):
        after = shutil.copytree(before, tmp_path / f"after {place}")
        lay_out(after, **project(seed, names | ({place: f"{names[place]}_v2"} if place else {})))
        sides = ["--before", cell, "--after", cell, "--after-path", after / "dags", *options("after-", after)]
        for finished in (
            command("compare", "dags", *options(), *sides, cwd=before),
            command("run", "--changed", cwd=after),
        ):
            assert finished.returncode == (1 if place else 0), f"{place}\n{finished.stdout}"
            assert not place or f"{names[place]}_v2" in finished.stdout
