"""Where servers differ from each other, and what a batch does to its writes."""

import json
import time

import pytest
from test_gms_contract import call, restli

from helpers import (
    RUN,
    column,
    column_edge,
    command,
    dataset,
    event,
    job,
    lineage,
    mcp,
    patch,
    status,
    wait_for,
)
from urnproof.gms.deployment import Deployment
from urnproof.gms.faults import Fault
from urnproof.gms.server import MockGms

A, B, LOAD = dataset("a"), dataset("b"), job("load")
IF_ABSENT = {"change": "CREATE", "headers": {"If-None-Match": "*"}}
TWO_DOWNSTREAMS = column_edge(column(A, "x"), "") | {"downstreams": [column(B, "y"), column(B, "z")]}
THROWS = patch(LOAD, "dataJobInputOutput", ("add", f"/inputDatasetEdges/{A}", {"destinationUrn": A}))
GENERIC = mcp(
    A,
    "globalTags",
    {
        "arrayPrimaryKeys": {"tags": ["tag"]},
        "patch": [{"op": "add", "path": "/tags/urn:li:tag:x", "value": {"tag": "urn:li:tag:x"}}],
    },
    "PATCH",
)


@pytest.fixture
def quickstart():
    with MockGms(deployment=Deployment(quickstart=True)) as gms:
        yield gms


def kinds(gms):
    return sorted(loss.kind for loss in gms.losses)


@pytest.mark.parametrize(("later", "name", "loss"), [(False, "new", "dropped"), (True, "old", "fragile")])
def test_a_skipped_create_feeds_the_patch_after_it_in_a_transaction(mock_gms, later, name, loss):
    restli(mock_gms, mcp(A, "datasetProperties", {"name": "old"}))
    create = mcp(A, "datasetProperties", {"name": "new"}, **IF_ABSENT)
    assert (
        restli(mock_gms, create, patch(A, "datasetProperties", ("add", "/description", "d")), later=later)
        == 200
    )
    assert (mock_gms.aspect(A, "datasetProperties")["name"], kinds(mock_gms)) == (name, [loss])


def test_a_patch_that_throws_fails_a_sync_batch_but_for_its_time_series(mock_gms):
    restli(mock_gms, lineage(LOAD, fineGrainedLineages=[TWO_DOWNSTREAMS]))
    assert restli(mock_gms, status(A), THROWS, event(1)) == 500
    assert set(mock_gms.snapshot().entities) == {LOAD, RUN}


def test_an_async_patch_that_throws_takes_its_batch_along_only_on_the_quickstart(mock_gms, quickstart):
    for gms in (mock_gms, quickstart):
        restli(gms, lineage(LOAD, fineGrainedLineages=[TWO_DOWNSTREAMS]))
        assert restli(gms, status(A), THROWS, later=True) == 200
    assert (bool(mock_gms.aspect(A, "status")), kinds(mock_gms)) == (True, ["dropped", "fragile"])
    assert (bool(quickstart.aspect(A, "status")), kinds(quickstart)) == (False, ["dropped", "dropped"])


def test_the_quickstart_finds_a_schema_error_only_after_its_reply(mock_gms, quickstart):
    assert [restli(gms, status(A), status(B, "yes"), later=True) for gms in (mock_gms, quickstart)] == [
        422,
        200,
    ]
    assert (quickstart.snapshot().entities, kinds(quickstart)) == ({}, ["dropped", "dropped"])


@pytest.mark.parametrize("urn", ["urn:li:tag:a,b", dataset("a(1).csv")])
def test_a_urn_that_only_a_strict_server_drops_is_reported_by_default(mock_gms, quickstart, urn):
    assert [restli(gms, status(urn)) for gms in (mock_gms, quickstart)] == [200, 200]
    assert (bool(mock_gms.aspect(urn, "status")), kinds(mock_gms)) == (True, ["fragile"])
    assert (quickstart.snapshot().entities, kinds(quickstart)) == ({}, ["dropped"])


def test_the_type_at_the_end_of_an_edge_is_checked(mock_gms):
    assert (
        restli(mock_gms, lineage(LOAD, inputDatasetEdges=[{"destinationUrn": "urn:li:corpuser:etl"}])) == 422
    )


@pytest.mark.parametrize(("letters", "lost"), [(16_383, []), (16_384, ["unindexed"])])
def test_a_description_that_cannot_be_indexed_is_reported(mock_gms, letters, lost):
    assert restli(mock_gms, mcp(A, "datasetProperties", {"description": "é" * letters})) == 200
    assert kinds(mock_gms) == lost


@pytest.mark.parametrize(
    ("record", "too_old", "first"),
    [
        (status(dataset("a", env="CERT")), "1.6.0", "1.6.0.11"),
        (status(dataset("a", env="PRD")), "1.1.0", "1.2.0"),
        (lineage(LOAD, [dataset("a", env="PRD")]), "1.1.0", "1.2.0"),
        (GENERIC, "1.0.0", "1.1.0"),
        (mcp(RUN, "dataPlatformInstance", {"platform": "urn:li:dataPlatform:airflow"}), "0.15.0", "1.0.0"),
    ],
)
def test_a_release_takes_only_what_it_knows(record, too_old, first):
    for version in (too_old, first):
        with MockGms(deployment=Deployment(version=version)) as gms:
            restli(gms, record)
            assert f'"v{version}"' in json.dumps(call(gms, "GET", "/config")[1])
        assert (bool(gms.snapshot().entities), bool(gms.losses)) == (version == first, version == too_old)


def test_one_forbidden_urn_fails_its_whole_request():
    with MockGms(deployment=Deployment(forbidden=("dataset",))) as gms:
        assert restli(gms, status(LOAD), status(A)) == 403
        assert gms.snapshot().entities == {}
        assert restli(gms, status(LOAD)) == 200


@pytest.mark.parametrize("option", [("--forbid", "datset"), ("--server-version", "newest")])
def test_a_server_that_does_not_exist_is_refused(option):
    finished = command("serve", *option)
    assert (finished.returncode, option[1] in finished.stdout) == (2, True)


def answer(gms):
    try:
        return call(gms, "GET", "/health", timeout=0.3)[0]
    except TimeoutError:
        return "hang"
    except OSError:
        return "broken"


@pytest.mark.parametrize("fault", [{"status": 503}, {"connection": "refuse"}])
def test_a_fault_can_last_for_a_time(mock_gms, fault):
    began = time.monotonic()
    mock_gms.inject(Fault(**fault, seconds=0.5))
    wait_for(lambda: answer(mock_gms) == 200)
    assert time.monotonic() - began >= 0.5


def test_flapping_repeats_with_its_seed(mock_gms):
    def answers(seed):
        mock_gms.reset()
        mock_gms.inject(Fault(flapping=seed))
        return [answer(mock_gms) for _ in range(40)]

    first = answers(3)
    assert set(first) == {200, 429, 500, 503, "hang", "broken"}
    assert answers(3) == first != answers(4)
