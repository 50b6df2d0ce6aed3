"""Each invariant and the truth check, where it holds and where it does not."""

import msgspec
import pytest

from helpers import FLOW, RUN, dataset, event, job, lineage, mcp, status, stored, tags
from urnproof.checks import truth
from urnproof.checks.truth import Edges
from urnproof.producers.interface import Api
from urnproof.runner import observations
from urnproof.runner.execution import Ended, Execution, Note
from urnproof.suite.cases import Spec

A, B, JOB = dataset("db.a", "hive"), dataset("db.b", "hive", "DEV"), job("load")
SOUND = [status(FLOW), lineage(JOB, [A], [B]), tags(JOB, "mine")]


def violations(after, *, before=(), ends="success", tries=None, journal=(), **spec):
    run = {"pipeline": "etl", "ends": ends, "tasks": {"load": ends}}
    loaded = msgspec.convert({"guards": "-", "orchestrator": "airflow", "runs": [run], **spec}, Spec)
    ended = [Ended("etl", ends, {"load": ends}, tries or {})]
    states = [stored(*before), stored(*before, *after)]
    executed = Execution(states[-1], states, ended, [], list(journal), {}, [])
    return [violation.text for violation in observations.violations(loaded, Api(), executed)]


def test_a_sound_run_violates_nothing():
    assert violations([*SOUND, event(1), event(2, "SUCCESS")]) == []


def test_only_a_failed_run_may_not_replace_lineage():
    assert violations([lineage(JOB, [A])], before=SOUND) == []
    assert violations([lineage(JOB, [A])], before=SOUND, ends="failed") == [
        f"erased by a failed run: output {B} of {JOB}"
    ]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("capture_tags_info", "erased by a run with capture_tags_info off"),
        ("capture_ownership_info", "erases what others wrote"),
    ],
)
def test_a_seeded_tag_must_stay(setting, words):
    assert violations([tags(JOB)], before=SOUND, settings={setting: False}) == [
        f"{words}: tag urn:li:tag:mine of {JOB}"
    ]


def test_an_edge_from_the_ui_must_stay():
    seed = [status(FLOW), lineage(JOB, [B], inputDatasetEdges=[{"destinationUrn": A}])]
    assert violations([lineage(JOB)], before=seed) == [f"erases what others wrote: input {A} of {JOB}"]


def test_a_run_may_not_take_the_urn_of_another_jobs_run():
    def run_of(parent):
        return mcp(
            RUN, "dataProcessInstanceRelationships", {"parentTemplate": parent, "upstreamInstances": []}
        )

    assert violations([run_of(JOB)], before=[*SOUND, run_of(JOB)]) == []
    assert violations([run_of(JOB)], before=[*SOUND, run_of(job("other"))]) == [
        f"wrong: a run of {JOB} has the URN of one of {job('other')}"
    ]


@pytest.mark.parametrize(("calls", "found"), [(0, ["fewer"]), (1, []), (2, ["more"])])
def test_what_a_case_counts_must_be_as_in_the_control(calls, found):
    assert violations(SOUND, journal=[Note(count="callbacks")] * calls, counts={"callbacks": 1}) == [
        f"there are {word} callbacks than 1" for word in found
    ]


def test_every_attempt_must_end():
    [text] = violations([*SOUND, event(1), event(2), event(3, "SUCCESS")])
    assert text.startswith("starts and never ends")


def test_a_job_needs_its_flow():
    assert violations(SOUND[1:]) == [f"never written, though its jobs are: {FLOW}"]


def test_an_extra_try_is_harm():
    assert violations(SOUND, tries={"load": 2}) == ["etl.load has 2 tries, not 1"]


@pytest.mark.parametrize(
    ("name", "met", "missed"), [("held_at_most", 11, 9), ("threads_at_most", 5, 4), ("finished_runs", 1, 2)]
)
def test_the_assertions_of_an_outage(name, met, missed):
    journal = [Note(held="tasks", seconds=10, threads=5)]
    found = [
        violations([event(1), event(2, "SUCCESS")], journal=journal, outage={name: limit})
        for limit in (met, missed)
    ]
    assert list(map(len, found)) == [0, 1]


def test_truth_wants_every_edge_and_no_other():
    def wrong(catalog=None, **edges):
        return [
            violation.text
            for violation in truth.violations({"load": Edges(**edges)}, stored(*SOUND), catalog)
        ]

    assert wrong(reads=["hive,db.a"], writes=["hive,db.b,DEV"]) == []
    assert wrong({"hive,db.b"}, reads=["hive,db.a"], writes=["hive,db.b"]) == [
        "missing: load writes hive,db.b",
        "wrong: load writes hive,db.b,DEV, which ingestion does not create",
    ]


def test_truth_covers_edges_between_datasets_in_jobs_that_it_does_not_name():
    upstream = mcp(B, "upstreamLineage", {"upstreams": [{"dataset": A, "type": "COPY"}]})
    assert len(list(truth.violations({}, stored(*SOUND, upstream), None))) == 3
