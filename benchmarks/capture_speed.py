"""`urnproof capture` on 50 and 500 DAGs of 10 tasks, beside `airflow dags test` on each DAG.

Ours is the wall time of the command, start-up included. The other side has the same plugin, a mock GMS and a
migrated database, and each of a random sample of the DAGs gets a folder to itself, so that nothing else is
parsed.

    python benchmarks/capture_speed.py [CELL]...
    python benchmarks/capture_speed.py --growth    # time and memory on 500 and 5,000 DAGs
"""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from fresh import Fresh
from measure import BIN
from urnproof.environments import virtualenv
from urnproof.environments.installer import Installer
from urnproof.gms.server import MockGms
from urnproof.processes import Processes
from urnproof.producers.airflow import AirflowApi
from urnproof.suite.matrix import Cell
from urnproof.suite.suite import Suite

CELLS = [
    f"{stack}-{emitter}"
    for emitter in ("urnproof", "official")
    for stack in ("airflow2.11-ol2.11", "airflow3.4-ol2.20")
]
SIZES, TASKS, SAMPLE = (50, 500), 10, 5
DAG = """
from datetime import datetime
from airflow import DAG
from airflow.models.baseoperator import BaseOperator
from {entities} import Dataset

class Step(BaseOperator):
    def execute(self, context): pass

with DAG("{name}", start_date=datetime(2024, 1, 1), schedule=None):
    steps = []
    for at, upstream in enumerate({upstreams}):
        reads, writes = (Dataset("snowflake", f"shop.{name}.t{{table}}") for table in (upstream, at))
        steps.append(Step(task_id=f"t{{at}}", inlets=[reads] * (at > 0), outlets=[writes]))
        if at:
            steps[upstream] >> steps[at]
"""


def write_dags(folder: Path, numbers: range, cell: Cell) -> None:
    assert isinstance(cell.api, AirflowApi)
    folder.mkdir()
    for number in numbers:
        chance = random.Random(number)
        upstreams = [chance.randrange(max(at, 1)) for at in range(TASKS)]
        (folder / f"d{number}.py").write_text(
            DAG.format(name=f"d{number}", upstreams=upstreams, entities=cell.api.entities)
        )


def ours(cell: Cell, size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        write_dags(Path(folder, "dags"), range(size), cell)
        line = [str(BIN / "urnproof"), "capture", "dags", f"--cell={cell.name}", "--out=out.json"]
        started = time.perf_counter()
        subprocess.run(line, cwd=folder, check=True, capture_output=True)
        seconds = time.perf_counter() - started
        stored = json.loads(Path(folder, "out.json").read_text())
        writers = [record for record in stored if record["aspectName"] == "dataJobInputOutput"]
        assert sum(bool(write["aspect"]["json"]["outputDatasets"]) for write in writers) == size * TASKS
        return seconds


def theirs(cell: Cell) -> float:
    with tempfile.TemporaryDirectory() as home, MockGms() as gms, Processes() as processes:
        with Path(home, "log").open("ab") as log:
            installed = virtualenv.prepare(cell, Installer(processes, log), print)
        fresh = Fresh(installed.python, Path(home), processes, [gms.port])
        fresh.env |= {
            "PYTHONPATH": os.pathsep.join([fresh.env["PYTHONPATH"], *map(str, installed.overlays)]),
            "AIRFLOW_HOME": home,
            "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
            "AIRFLOW_CONN_DATAHUB_REST_DEFAULT": json.dumps({"conn_type": "datahub-rest", "host": gms.url}),
        }
        fresh.call("airflow", "db", "migrate")
        times = []
        for number in random.Random(cell.name).sample(range(max(SIZES)), SAMPLE + 1):
            write_dags(folder := Path(home, f"dags{number}"), range(number, number + 1), cell)
            fresh.env["AIRFLOW__CORE__DAGS_FOLDER"] = str(folder)
            started = time.perf_counter()
            fresh.call("airflow", "dags", "test", f"d{number}", "2024-01-01")
            times.append(time.perf_counter() - started)
        # The first warms the caches.
        return statistics.mean(times[1:])


def growth(cell: Cell) -> None:
    print("| DAGs | Time | Largest process |\n| --- | --- | --- |")
    for size in (500, 5000):
        seconds = ours(cell, size)
        # It is the most so far, so the sizes must rise.
        kilobytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        print(f"| {size:,} | {seconds:.0f} s | {kilobytes / 1000:,.0f} MB |", flush=True)


def main() -> None:
    suite = Suite(Path(__file__).parent.parent)
    if sys.argv[1:] == ["--growth"]:
        growth(suite.cell(CELLS[0]))
        return
    print(
        "| Cell | 50 DAGs | 500 DAGs | Growth | Each of 500 | `dags test`, each | Ratio |\n"
        + "| --- " * 7
        + "|"
    )
    for cell in map(suite.cell, sys.argv[1:] or CELLS):
        ours(cell, 1)
        few, many = (ours(cell, size) for size in SIZES)
        per_dag, other = many / max(SIZES), theirs(cell)
        row = f"{few:.1f} s | {many:.0f} s | {many / few:.1f}x | {per_dag:.2f} s | {other:.1f} s"
        print(f"| {cell.name} | {row} | {other / per_dag:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
