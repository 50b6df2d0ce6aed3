"""Our sensor beside the official one: the ticks that deliver one run of a chain of assets, each with SQL.

The run is made once, and both sensors then read the same Dagster instance. Official is left out where its
tick would take many minutes.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import msgspec

from urnproof.checks.invariants import finished_runs
from urnproof.environments import database, virtualenv
from urnproof.environments.installer import Installer
from urnproof.gms.faults import Fault
from urnproof.gms.server import MockGms
from urnproof.processes import Processes
from urnproof.suite.suite import Suite

STACK = "dagster1.13"
SIZES, LATENCIES = [3, 200, 2000], [0.0, 0.02]
ASSETS = """
from dagster import MaterializeResult, asset, define_asset_job
from urnproof_case.dagster import definitions

def make(n):
    prefix = ["prod", "snowflake", "shop", "marts"]
    query = f"INSERT INTO shop.marts.t{{n}} SELECT id, amount FROM shop.marts.t{{n - 1}}"
    deps = [[*prefix, f"t{{n - 1}}"]] if n % 20 else []
    decorate = asset(name=f"t{{n}}", key_prefix=prefix, group_name=f"g{{n // 20}}", deps=deps)
    return decorate(lambda: MaterializeResult(metadata={{"Query": query}}))

defs = definitions(assets=[make(n) for n in range({})], jobs=[define_asset_job("refresh")])
"""
# Executes the job. Or ticks once, restores the instance that holds the run, and ticks until nothing is sent.
DRIVER = """
import json, shutil, sys, time
from pathlib import Path
from urnproof_driver.dagster import fast, runs

location = runs.Location(Path.cwd(), "module")
daemon = fast.Daemon(location, location.repository.sensor_defs)
if sys.argv[1] == "run":
    runs.run_one(location, daemon, {"pipeline": "refresh", "config": {}, "steps": []}, 1)
    sys.exit()
daemon.prime(cold=False)
shutil.copytree("ran", "home", dirs_exist_ok=True)
daemon.catch_up()
"""


class Cost(NamedTuple):
    seconds: float
    longest: float
    requests: int


def drive(suite: Suite, emitter: str, folder: Path, verb: str, gms: MockGms) -> list[float]:
    cell = suite.cell(f"{STACK}-{emitter}")
    with Processes() as processes, tempfile.NamedTemporaryFile() as log:
        installer = Installer(processes, log)
        environment = virtualenv.prepare(cell, installer, print)
        shutil.rmtree(folder / "home", ignore_errors=True)
        shutil.copytree(database.template(cell, environment, installer, print), folder / "home")
    env = virtualenv.variables(environment.python, folder, *environment.overlays) | {
        "DAGSTER_HOME": str(folder / "home"),
        "URNPROOF_API": msgspec.json.encode(cell.api).decode(),
        "URNPROOF_SENSOR": json.dumps({"datahub_client_config": {"server": gms.url}}),
        "URNPROOF_SENSOR_NAME": "datahub",
    }
    (folder / "journal.ports").write_text(str(gms.port))
    (folder / "journal").write_text("")
    done = subprocess.run([environment.python, "-c", DRIVER, verb], env=env, cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[-3000:]
    notes = map(json.loads, (folder / "journal").read_text().splitlines())
    return [note["seconds"] for note in notes if "held" in note]


def cost(suite: Suite, emitter: str, folder: Path, size: int, latency: float) -> Cost:
    with MockGms() as gms:
        gms.inject(Fault(latency=latency))
        # The first tick sets the cursor, and the last finds nothing.
        ticks = drive(suite, emitter, folder, "tick", gms)[1:-1]
        assert finished_runs(gms.snapshot()) == size + 1
        return Cost(sum(ticks), max(ticks), len(gms.requests))


def main() -> None:
    suite = Suite(Path(__file__).parent.parent)
    print(
        "| Assets | Latency | Ours | Longest tick | Requests | Official | Requests | Ratio |\n"
        + "| --- " * 8
        + "|"
    )
    for size in map(int, sys.argv[1:]) if sys.argv[1:] else SIZES:
        with tempfile.TemporaryDirectory() as scratch, MockGms() as idle:
            folder = Path(scratch)
            (folder / "definitions.py").write_text(ASSETS.format(size))
            drive(suite, "none", folder, "run", idle)
            (folder / "home").rename(folder / "ran")
            for latency in LATENCIES:
                ours = cost(suite, "urnproof", folder, size, latency)
                row = f"| {size:,} | {latency * 1000:g} ms | {ours.seconds:.2f} s | {ours.longest:.2f} s"
                row += f" | {ours.requests}"
                if size * latency > 10:
                    print(f"{row} | not run | | |", flush=True)
                    continue
                theirs = cost(suite, "official", folder, size, latency)
                ratio = theirs.seconds / ours.seconds
                print(f"{row} | {theirs.seconds:.2f} s | {theirs.requests:,} | {ratio:.0f}x |", flush=True)


if __name__ == "__main__":
    main()
