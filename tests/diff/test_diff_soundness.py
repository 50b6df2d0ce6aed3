"""Faults that a comparer must catch, and harmless changes that it must let pass."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import (
    FLOW,
    RUN,
    STAMP,
    column,
    column_edge,
    compare,
    dataset,
    event,
    job,
    lineage,
    mcp,
    on_wire,
    patch,
    schema,
    status,
    stored,
    summaries,
    tags,
    write,
)
from urnproof.diff.snapshots import diff
from urnproof.gms.replay import read_snapshots

A, B, JOB = dataset("db.s.a"), dataset("db.s.b"), job("load")
FULL, EMPTY = lineage(JOB, [A], [B]), lineage(JOB)
ADD, REMOVE = ("add", "/tags/urn:li:tag:x", {"tag": "urn:li:tag:x"}), ("remove", "/tags/urn:li:tag:x")


def described(text=None, **more):
    return mcp(A, "datasetProperties", {"description": text, **more})


def path(*steps):
    return mcp(A, "browsePathsV2", {"path": [{"id": step} for step in steps]})


def owned(**stamp):
    owner = {"owner": "urn:li:corpuser:ann", "type": "DEVELOPER"}
    return mcp(A, "ownership", {"owners": [owner], "lastModified": stamp})


def run_properties(**properties):
    return mcp(
        RUN, "dataProcessInstanceProperties", {"name": "r", "created": STAMP, "customProperties": properties}
    )


FAULTS = {
    "an empty lineage write lands last": ([EMPTY, FULL], [FULL, EMPTY]),
    "a stale value is written again": (
        [described("old"), described("new")],
        [described("old"), described("new"), described("old")],
    ),
    "an UPSERT follows a PATCH": (
        [tags(A, "y"), patch(A, "globalTags", ADD)],
        [patch(A, "globalTags", ADD), tags(A, "y")],
    ),
    "patch operations are reversed": (
        [patch(A, "globalTags", REMOVE, ADD)],
        [patch(A, "globalTags", ADD, REMOVE)],
    ),
    "an entity is left soft-deleted": ([status(A, True), status(A)], [status(A), status(A, True)]),
    "a start is stamped after its end": ([event(1), event(2, "SUCCESS")], [event(3), event(2, "SUCCESS")]),
    "an event is recorded twice": (
        [event(1), event(5, "SUCCESS")],
        [event(1), event(2), event(5, "SUCCESS")],
    ),
    "a browse path is reordered": ([path("db", "s")], [path("s", "db")]),
    "schema fields are reordered": ([schema(A, "x", "y")], [schema(A, "y", "x")]),
    "a field is duplicated": ([schema(A, "x", "y")], [schema(A, "x", "y", "y")]),
    "an edge is duplicated": ([FULL], [lineage(JOB, [A, A], [B])]),
    "1 stands for true": ([status(A, True)], [status(A, 1)]),
    "a number is sent as text": ([owned(**STAMP)], [owned(**STAMP | {"time": "1"})]),
    "the entityType is wrong": ([status(A)], [status(A) | {"entityType": "chart"}]),
    "a required timestamp is removed": ([owned(**STAMP)], [owned(actor=STAMP["actor"])]),
    "the actor changes": ([owned(**STAMP)], [owned(time=1, actor="urn:li:corpuser:other")]),
    "a property with two underscores changes": (
        [described(customProperties={"__a": "1"})],
        [described(customProperties={"__a": "2"})],
    ),
    "such a property changes inside an event": tuple(
        [
            mcp(
                A,
                "operation",
                {
                    "timestampMillis": 1,
                    "lastUpdatedTimestamp": 1,
                    "operationType": "INSERT",
                    "customProperties": {"__a": text},
                },
            )
        ]
        for text in "12"
    ),
    "a clock property is no time": (
        [run_properties(end_date="2024-01-01 00:00:00+00:00")],
        [run_properties(end_date="None")],
    ),
    "a logical date changes": (
        [run_properties(execution_date="2024-01-01 00:00:00")],
        [run_properties(execution_date="2024-01-02 00:00:00")],
    ),
    "an aspect is missing": ([status(A), described("x")], [status(A)]),
    "a write is dropped for its env": ([status(A)], [status(A), status(dataset("t", env="EU-WEST"))]),
    "a dropped write changes": ([mcp(A, "custom", {"a": 1})], [mcp(A, "custom", {"a": 2})]),
    "an unknown field changes": ([described(extra=1)], [described(extra=2)]),
    "the golden holds a write that is dropped": ([status(A), status(dataset("t", env="prod"))], [status(A)]),
}


@pytest.mark.parametrize(("golden", "actual"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_caught_in_both_directions(golden, actual):
    assert summaries(golden, actual)
    assert summaries(actual, golden)
    assert not summaries(golden, golden)


MCE = {
    "proposedSnapshot": {
        "com.linkedin.pegasus2avro.metadata.snapshot.DatasetSnapshot": {
            "urn": A,
            "aspects": [
                {"com.linkedin.pegasus2avro.common.Status": {"removed": False}},
                {
                    "com.linkedin.pegasus2avro.schema.SchemaMetadata": json.loads(
                        json.dumps(schema(A, "x")["aspect"]["json"]).replace(
                            "linkedin.", "linkedin.pegasus2avro."
                        )
                    )
                },
            ],
        }
    }
}


def from_client(version):
    return status(A, systemMetadata={"lastObserved": len(version), "properties": {"clientVersion": version}})


HARMLESS = {
    "wire form": ([FULL], [on_wire(FULL)]),
    "an MCE": ([status(A), schema(A, "x")], [MCE]),
    "null for absent": ([mcp(A, "datasetProperties", {})], [described(None)]),
    "a default left out": ([described("x", customProperties={}, tags=[])], [described("x")]),
    "an early write that is replaced": ([FULL], [EMPTY, FULL]),
    "the client's version": ([from_client("1.0")], [from_client("1.7.0")]),
    "the order of a set": (
        [lineage(JOB, [A, B]), tags(A, "x", "y")],
        [tags(A, "y", "x"), lineage(JOB, [B, A])],
    ),
    "clock values": (
        [owned(**STAMP), event(1), event(2, "SUCCESS")],
        [owned(**STAMP | {"time": 5}), event(70), event(90, "SUCCESS")],
    ),
    "the times of a run": (
        [run_properties(duration="0.5", start_date="2024-01-01T00:00:00Z")],
        [run_properties(duration="12", start_date="2030-05-05 01:02:03.4+00:00")],
    ),
    "events that arrive out of order": ([event(1), event(2, "SUCCESS")], [event(2, "SUCCESS"), event(1)]),
    "a request that is repeated exactly": ([event(1)], [event(1), event(1)]),
    "a PATCH for an UPSERT": ([tags(A, "x")], [patch(A, "globalTags", ADD)]),
    "a key aspect for the URN": (
        [status(FLOW)],
        [
            status(FLOW)
            | {
                "entityUrn": None,
                "entityKeyAspect": {"json": {"orchestrator": "airflow", "flowId": "etl", "cluster": "prod"}},
            }
        ],
    ),
}


@pytest.mark.parametrize(("golden", "actual"), HARMLESS.values(), ids=HARMLESS)
def test_a_harmless_change_passes(golden, actual, tmp_path):
    compared = diff(*read_snapshots(write(tmp_path / "a.json", golden), write(tmp_path / "b.json", actual)))
    assert (compared.findings, compared.notes) == ([], [])


def test_the_levels_nest():
    spelled = lineage(JOB, [], [B], inputDatasetEdges=[{"destinationUrn": A}])
    swapped = lineage(JOB, [B], [A])
    found = {
        name: [bool(summaries([FULL], actual, level)) for level in ("urns", "graph", "aspects")]
        for name, actual in {
            "spelling": [spelled],
            "edge": [swapped],
            "deleted": [FULL, status(A, True)],
        }.items()
    }
    assert found == {
        "spelling": [False, False, True],
        "edge": [False, True, True],
        "deleted": [True, True, True],
    }


TABLES = st.builds(
    dataset,
    st.sampled_from(["a", "A", "db.a", "b", "é"]),
    st.sampled_from(["s3", "hive"]),
    st.sampled_from(["PROD", "DEV"]),
)
JOBS = st.builds(job, st.sampled_from(["x", "y"]))
WORDS = st.sampled_from(["a", "A", "b", "c"])
WRITES = st.lists(
    st.one_of(
        st.builds(status, TABLES | JOBS, st.booleans()),
        st.builds(lineage, JOBS, st.lists(TABLES, max_size=3), st.lists(TABLES, max_size=2)),
        st.builds(
            lambda urn, up, down: lineage(urn, fineGrainedLineages=[column_edge(up, down)]),
            JOBS,
            *[st.builds(column, TABLES, WORDS)] * 2,
        ),
        st.builds(lambda urn, names: tags(urn, *names), TABLES | JOBS, st.lists(WORDS, max_size=3)),
        st.builds(lambda urn, step: patch(urn, "globalTags", step), TABLES, st.sampled_from([ADD, REMOVE])),
        st.builds(lambda urn, names: schema(urn, *names), TABLES, st.lists(WORDS, unique=True)),
        st.builds(lambda steps: path(*steps), st.lists(WORDS, max_size=3)),
        st.builds(event, st.integers(1, 5), st.sampled_from([None, "SUCCESS", "FAILURE"])),
        st.builds(lambda text: run_properties(state=text), WORDS),
        st.just(owned(**STAMP)),
    ),
    min_size=1,
    max_size=12,
)


@given(WRITES, st.randoms(use_true_random=False))
def test_reordering_independent_writes_never_makes_a_difference(writes, random):
    def target(record):
        return record["entityUrn"], record["aspectName"]

    queues = {key: [write for write in writes if target(write) == key] for key in map(target, writes)}
    turns = random.sample(list(map(target, writes)), len(writes))
    shuffled = [queues[key].pop(0) for key in turns]
    assert stored(*shuffled).to_json() == stored(*writes).to_json()
    assert not summaries(writes, shuffled)


def leaves(value):
    for key, held in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(held, dict | list):
            yield from leaves(held)
        elif key not in ("time", "timestampMillis"):
            yield value, key


@given(WRITES, st.data())
def test_changing_any_stored_value_but_a_clock_always_makes_a_difference(writes, data):
    golden = json.loads(stored(*writes).to_json())
    actual = copy.deepcopy(golden)
    holder, key = data.draw(st.sampled_from(list(leaves(actual))))
    old = holder[key]
    if isinstance(old, str):
        holder[key] = data.draw(
            st.sampled_from([old + "x", old.replace("PROD", "QA") if "PROD" in old else f"x{old}"])
        )
    else:
        holder[key] = not old if isinstance(old, bool) else old + 1
    assert summaries(golden, actual)


@given(WRITES, WRITES)
def test_there_are_findings_exactly_when_the_snapshots_differ(golden, actual):
    assert bool(summaries(golden, actual)) == (stored(*golden) != stored(*actual))


@given(WRITES, st.data())
def test_leaving_out_one_write_is_found_exactly_when_it_mattered(golden, data):
    index = data.draw(st.integers(0, len(golden) - 1))
    actual = golden[:index] + golden[index + 1 :]
    assert bool(compare(golden, actual).findings) == (stored(*golden) != stored(*actual))


@given(WRITES)
def test_a_snapshot_reads_back_as_itself(writes):
    snapshot = stored(*writes)
    assert stored(*json.loads(snapshot.to_json())) == snapshot
