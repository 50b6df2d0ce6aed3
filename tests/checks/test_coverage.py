"""What became of each task, from a snapshot and a driver's doubts, and how that is told."""

import json

import pytest

from helpers import FLOW, command, dataset, job, lineage, mcp, status, stored
from urnproof.checks import coverage
from urnproof.checks.attribution import Attribution, Defined, Doubt
from urnproof.checks.coverage import Acceptance, Coverage, Task, Unread
from urnproof.checks.verdict import Verdict
from urnproof.errors import InputError
from urnproof.results.model import Result, Results
from urnproof.suite import unchecked

DEFINED = [Defined("etl", "load", "Sql", declares=True), Defined("etl", "mail", "Bash", declares=False)]
LOAD = lineage(job("load"), [dataset("a")])


def outcomes(*records, doubts=()):
    return [task.why or task.outcome for task in Attribution(stored(*records), DEFINED).tasks(doubts)]


def test_a_task_is_compared_only_if_a_dataset_of_it_was_captured():
    assert outcomes(LOAD) == ["compared", "declares none"]
    assert outcomes(status(job("load"))) == [coverage.NO_DATASET, "declares none"]


def test_the_doubt_nearest_to_the_cause_is_given():
    doubts = [
        Doubt("etl", "", "it logs", "plugin", if_declared=True),
        Doubt("etl", "load", "no x", "template"),
    ]
    assert outcomes(LOAD, doubts=doubts) == ["no x", "declares none"]
    assert outcomes(LOAD, doubts=[Doubt("etl", "", "dies", "pipeline"), *doubts]) == ["dies", "dies"]


@pytest.mark.parametrize(
    ("lost", "unseen"),
    [
        (lineage(job("mail"), [dataset("b", env="LIVE")]), [False, True]),
        (mcp(dataset("a"), "status", {"removed": "no"}), [True, False]),
        (mcp(FLOW, "dataFlowInfo", {}), [True, True]),
        (status(dataset("stranger", env="LIVE")), [True, True]),
    ],
)
def test_a_lost_write_falls_on_its_task_and_else_on_all(lost, unseen):
    assert [lost["entityUrn"] in why for why in outcomes(LOAD, lost)] == unseen


@pytest.mark.parametrize(
    "name", ["{{ var.value.t }}", "%7B%7B ds %7D%7D", "<leaked secret>", "URNPROOF_UNKNOWN.t", "127.0.0.77/x"]
)
def test_a_name_that_is_not_the_real_one_is_not_checked(name):
    assert "name" in outcomes(lineage(job("load"), [dataset(name)]))[0]


def test_a_platform_instance_and_dagsters_module_do_not_hide_a_task():
    for flow, task in (("eu.etl", "load"), ("other.definitions/etl", "definitions/load")):
        snapshot = stored(lineage(job(task, f"urn:li:dataFlow:(x,{flow},prod)"), [dataset("a")]))
        assert Attribution(snapshot, DEFINED, "eu").tasks([])[0].outcome == "compared"


def one(outcome, why=""):
    return Coverage([Task("etl", "load", "Sql", outcome, why)])


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (one("compared"), one("not checked", "it fails"), one("not checked", "after, it fails")),
        (one("compared"), one("not checked", coverage.NO_DATASET), one("compared")),
        (one("declares none"), one("declares none"), one("declares none")),
        (one("not checked", "x"), one("not checked", "x"), one("not checked", "x")),
        (Coverage(), one("compared"), one("compared")),
    ],
)
def test_two_sides_give_one_outcome(before, after, expected):
    assert coverage.of_both(before, after) == expected


def test_only_what_was_compared_or_accepted_proves_anything():
    seen = Coverage(
        [*one("not checked", "x").tasks, Task("etl", "b", "Sql", "compared")], [Unread("a.py", "y")]
    )
    assert seen.shortfall == "1 task not checked and 1 file not loaded"
    accepted, stale = seen.accept(
        [Acceptance(name, "why") for name in ("etl.load", "a.py", "etl.b", "etl.gone")]
    )
    assert (accepted.shortfall, stale) == (None, ["etl.b", "etl.gone"])
    nothing, _ = one("not checked", "x").accept([Acceptance("etl.load", "why")])
    assert nothing.shortfall == one("declares none").shortfall == "no task's lineage was compared"


def test_a_draft_is_taken_only_with_its_reasons(tmp_path):
    path = tmp_path / "unchecked.yaml"
    path.write_bytes(unchecked.draft(one("not checked", "x")))
    with pytest.raises(InputError, match=r"unchecked.yaml: accepted\[0\]: write its `reason`"):
        unchecked.load(path)
    path.write_text(path.read_text().replace("reason: ''", "reason: No database.\n  stacks: [airflow2*]"))
    entries = unchecked.load(path)
    assert [unchecked.select(entries, stack) for stack in ("airflow2.9", "airflow3.0")] == [
        [("etl.load", "No database.")],
        [],
    ]


def test_every_view_of_a_run_opens_with_the_counts(tmp_path):
    results = [
        Result("a-official", "x/y", Verdict.MATCH, 0, coverage=one("not checked", "it fails")),
        Result("a-official", "x/z", Verdict.SKIPPED, 0),
    ]
    Results(results=results).write(tmp_path)
    finished = command("report", ".", "--markdown", "r.md", "--html", "r.html", cwd=tmp_path)
    counts = "1 task: 0 compared, 0 declare none, 1 not checked; 1 case did not run"
    assert (finished.returncode, finished.stdout.splitlines()[0]) == (0, counts)
    assert [counts in (tmp_path / name).read_text() for name in ("r.md", "r.html")] == [True, True]
    stored_run = json.loads((tmp_path / "results.json").read_text())
    assert (list(stored_run)[:2], stored_run["coverage"]["by_operator"]["Sql"]["not_checked"]) == (
        ["format", "coverage"],
        1,
    )
