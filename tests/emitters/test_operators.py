"""Our operators and hook end as DataHub's do in its reference cases, with only their imports changed."""

import re

import pytest
import yaml

from cells import OURS, run, variant
from urnproof.gms.replay import read_snapshots

pytestmark = pytest.mark.cells

# In place of DataHub's client, which our cells lack.
CLASSES = """
from urnproof_emitters.airflow.hooks import DatahubRestHook
from urnproof_emitters.airflow.operators import *
from urnproof_emitters.urns import dataset

make_dataset_urn = lambda platform, name: dataset(platform, name, "PROD")
AssertionResultClass = lambda kind: {"type": kind}
AssertionRunEventClass = lambda **fields: ("assertionRunEvent", fields)
OperationClass = lambda at, kind, updated, **fields: (
    "operation", dict(timestampMillis=at, operationType=kind, lastUpdatedTimestamp=updated, **fields)
)
MetadataChangeProposalWrapper = lambda entityUrn, aspect: (
    {"entityUrn": entityUrn, "aspectName": aspect[0], "aspect": {"json": aspect[1]}}
)
"""
EMITS = """
with dag("emits", default_args={"datahub_conn_id": "datahub_rest_default"}, params={"text": 'a "b"'}):
    aspect = "datasetProperties", {"description": "{{ params.text }}"}
    described = MetadataChangeProposalWrapper(OLD, aspect)
    DatahubEmitterOperator(task_id="rendered", mces=[described])
    DatahubEmitterOperator(task_id="refused", mces=[MetadataChangeProposalWrapper(OLD, ("absent", {}))])
"""


@pytest.mark.parametrize("cell", [OURS, "airflow3.4-ol2.20-urnproof"])
def test_each_task_ends_as_with_datahubs_classes(suite, cell):
    case, folder = "operators/circuit-breakers", suite / "fixtures/providers/trial/ours"
    runs = yaml.safe_load((suite / "fixtures/providers" / case / "case.yaml").read_text())["runs"]
    runs.append(
        {"pipeline": "emits", "tasks": {"rendered": "success", "refused": "failed"}, "ends": "failed"}
    )
    # With a setting that official lacks, the case is judged without a golden.
    judged = {"settings": {"retries": 3}, "truth": {"source": "the tasks name no dataset", "edges": {}}}
    variant(suite, case, "ours", code=EMITS, imports=None, requires=[], runs=runs, **judged)
    source = re.sub(r"(?m)^from datahub.*\n", "", (folder / "dags.py").read_text())
    (folder / "dags.py").write_text(CLASSES + source)
    result = run(suite, "--cell", cell, "--case", "trial/ours")[1]["trial/ours"]
    assert result["verdict"] != "error", result["reason"]
    assert [text for text in result.get("violations", ()) if " ends as " in text] == []
    [snapshot] = read_snapshots((suite / result["log"]).with_name("snapshot.json"))
    old = snapshot.entities["urn:li:dataset:(urn:li:dataPlatform:hive,old,PROD)"]
    assert old["datasetProperties"]["description"] == 'a "b"'
