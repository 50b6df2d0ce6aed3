"""A new producer needs one module and one driver, and no change to any other file of the harness."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml

from cells import lay_out
from helpers import ROOT

PRODUCER = """
from urnproof.checks.invariants import Violation
from urnproof.producers.interface import Api, Producer

class ToyApi(Api, frozen=True, kw_only=True):
    platform: str

class Toy(Producer):
    name = title = "toy"
    api = ToyApi

    def violations(self, sent, api):
        return [Violation("toy", "a table is a draft") for urn in sent.snapshot.entities if "draft" in urn]

PRODUCER = Toy()
"""
DRIVER = """
import json, pathlib, urllib.request

def prepare(template): pass
def warm(setup): pass

def run(setup, job):
    table = pathlib.Path(job["source"], "table.txt").read_text()
    urn = f"urn:li:dataset:(urn:li:dataPlatform:{setup['api']['platform']},{table},PROD)"
    aspect = {"value": '{"removed": false}', "contentType": "application/json"}
    sent = dict(entityType="dataset", entityUrn=urn, changeType="UPSERT", aspectName="status", aspect=aspect)
    gms = job["emitter"]
    request = urllib.request.Request(f"{gms['url']}/aspects?action=ingestProposal")
    request.add_header("Authorization", f"Bearer {gms['token']}")
    urllib.request.urlopen(request, json.dumps({"proposal": sent}).encode())
    return {"runs": [{"pipeline": "load", "ends": "success", "tasks": {}}]}
"""
STACK = {"orchestrator": "toy", "python": "3.11", "packages": ["six"], "emitters": {"official": "idna"}}
MATRIX = {
    "format": 1,
    "tiers": {"quick": {"cells": ["*"]}},
    "emitters": {"official": {"toy": {"platform": "hive"}}},
    "stacks": {"toy1": STACK},
}
CASE = {
    "guards": "A table keeps its URN.",
    "orchestrator": "toy",
    "runs": [{"pipeline": "load", "tasks": {}}],
}


@pytest.mark.cells
def test_a_toy_producer_is_locked_recorded_and_checked(tmp_path):
    harness = shutil.copytree(ROOT / "harness/urnproof", tmp_path / "copy/urnproof")
    lay_out(harness, **{"producers/toy.py": PRODUCER, "in_cell/urnproof_driver/toy.py": DRIVER})
    suite, table = tmp_path / "suite", "fixtures/providers/toy/load/table.txt"
    files = {
        "matrix.yaml": yaml.safe_dump(MATRIX),
        "fixtures/providers/toy/load/case.yaml": yaml.safe_dump(CASE),
    }
    lay_out(suite, **files, **{table: "shop.orders"})

    def urnproof(verb, code):
        env = os.environ | {"PYTHONPATH": str(harness.parent)}
        line = [sys.executable, "-m", "urnproof", verb]
        finished = subprocess.run(line, cwd=suite, env=env, capture_output=True, text=True)
        assert finished.returncode == code, finished.stdout + finished.stderr

    for verb in ("lock", "record", "accept", "run"):
        urnproof(verb, 0)
    (suite / table).write_text("shop.orders_draft")
    urnproof("run", 1)
    [result] = json.loads((suite / "reports/results.json").read_text())["results"]
    assert [finding["kind"] for finding in result["findings"]] == ["renamed", "invariant"]
