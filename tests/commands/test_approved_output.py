"""An emitter is held to its own approved output, to the real clock, and to how it writes."""

import shutil
import zipfile

import pytest

from cells import DAGSTER, OURS, copy_suite, environment, narrow, run
from helpers import ROOT, command
from urnproof.suite.suite import Selection, Suite

CASE, CELL = "dagster/assets", "dagster1.13-urnproof"
SPOIL = """
_upsert = upsert
def upsert(urn, aspect, **fields):
    return _upsert(urn, aspect, **fields | {{key: {value} for key in {keys} if key in fields}})
"""


def test_our_emitters_have_approved_output_for_every_case_that_stores_any():
    suite = Suite(ROOT)
    pairs = [
        pair
        for pair in suite.plan(Selection(cells=["*-urnproof"]))
        if suite.records("urnproof", pair.cell.stack, pair.case.name)
    ]
    assert len(pairs) > 500
    assert [
        (pair.cell.name, pair.case.name) for pair in pairs if not suite.approved(pair.cell, pair.case)
    ] == []


@pytest.fixture
def small(tmp_path):
    return narrow(copy_suite(tmp_path / "suite"), ["dagster1.13"], [CASE])


def append(path, text):
    path.write_text(path.read_text() + text)


@pytest.mark.cells
def test_a_change_below_the_graph_is_refused_until_it_is_approved(small):
    append(
        small / "emitters/urnproof_emitters/proposals.py", SPOIL.format(keys=["description"], value="'wrong'")
    )
    finished, results = run(small, "--cell", CELL)
    assert (finished.returncode, results[CASE]["approved"]) == (1, "differs")
    assert "unlike the approved output, datasetProperties.description differs" in finished.stdout
    assert f"urnproof record --cell {CELL} --case {CASE} --emitter urnproof" in finished.stdout
    assert command("gate", "reports", "--emitter", "urnproof", cwd=small).returncode == 1
    assert "Proposed 1 approved output" in command("record", "--emitter", "urnproof", cwd=small).stdout
    assert "approved output of urnproof" in command("accept", cwd=small).stdout
    assert "another approved output" in command("gate", "reports", "--emitter", "urnproof", cwd=small).stdout
    assert run(small, "--cell", CELL)[1][CASE]["approved"] == "same"
    assert command("record", "--emitter", "official", cwd=small).returncode == 2


@pytest.mark.cells
def test_approved_output_excuses_no_wrong_name_and_having_none_is_no_failure(small):
    shutil.rmtree(small / "golden/approved")
    finished, results = run(small, "--cell", CELL)
    assert (finished.returncode, "approved" in results[CASE]) == (0, False)
    source = small / "emitters/urnproof_emitters/urns.py"
    source.write_text(
        source.read_text().replace('"dataJob", flow_urn, name', '"dataJob", flow_urn, name.upper()')
    )
    assert [
        command(*line, cwd=small).returncode for line in (["record", "--emitter=urnproof"], ["accept"])
    ] == [0, 0]
    finished, results = run(small, "--cell", CELL)
    assert (finished.returncode, results[CASE]["approved"]) == (1, "same")


@pytest.mark.cells
def test_events_that_are_twenty_years_early_are_refused(small):
    spoil = SPOIL.format(keys=["timestampMillis"], value="fields[key] - 631_152_000_000")
    append(small / "emitters/urnproof_emitters/proposals.py", spoil)
    finished, _ = run(small, "--cell", CELL)
    assert (finished.returncode, "timestampMillis is a time before the run began" in finished.stdout) == (
        1,
        True,
    )


@pytest.mark.cells
def test_an_outage_in_which_the_emitter_never_tried_is_an_error(suite):
    append(suite / "emitters/urnproof_emitters/outbox.py", "Outbox.put = lambda self, parcel: None\n")
    _, results = run(
        suite, "--cell", OURS, "--case", "outage/airflow-500", "--case", "outage/airflow-refusing"
    )
    assert [(result["verdict"], "never tried" in result["reason"]) for result in results.values()] == [
        ("error", True)
    ] * 2


UPSERTING = """
from datahub.emitter.mcp import MetadataChangeProposalWrapper as _Wrapper
from datahub.metadata.schema_classes import UpstreamLineageClass as _Lineage
import json as _json

_emit = DataHubGraph.emit_mcp

def _upserting(graph, mcp, *arguments, **options):
    if (mcp.changeType, mcp.aspectName) == ("PATCH", "upstreamLineage"):
        stored = graph.get_aspect(mcp.entityUrn, _Lineage)
        upstreams = {one.dataset: one.to_obj() for one in (stored.upstreams if stored else ())}
        upstreams |= {step["value"]["dataset"]: step["value"] for step in _json.loads(mcp.aspect.value)}
        whole = _Lineage.from_obj({"upstreams": list(upstreams.values())})
        mcp = _Wrapper(entityUrn=mcp.entityUrn, aspect=whole)
    return _emit(graph, mcp, *arguments, **options)

DataHubGraph.emit_mcp = _upserting
"""


@pytest.mark.cells
def test_the_official_sensor_with_its_patch_of_lineage_made_an_upsert_is_refused(small, tmp_path):
    [site] = environment(DAGSTER).python.parent.parent.glob("lib/*/site-packages")
    [info] = site.glob("acryl_datahub_dagster_plugin-*.dist-info")
    wheel = tmp_path / info.name.replace(".dist-info", "-py3-none-any.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for path in (*(site / "datahub_dagster_plugin").rglob("*.py"), info / "METADATA", info / "WHEEL"):
            more = UPSERTING if path.name == "datahub_sensors.py" else ""
            archive.writestr(path.relative_to(site).as_posix(), path.read_text() + more)
        archive.writestr(f"{info.name}/RECORD", "".join(f"{name},,\n" for name in archive.namelist()))
    finished, results = run(small, "--cell", DAGSTER, "--emitter", wheel)
    assert "write" in [finding["kind"] for finding in results[CASE]["findings"]], finished.stdout
    assert "upstreamLineage is replaced (UPSERT)" in finished.stdout
    assert command("gate", "reports", "--emitter", wheel, cwd=small).returncode == 1
