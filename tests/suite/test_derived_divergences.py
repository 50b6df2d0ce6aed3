"""The golden and the divergences that apply where official is broken, or where a list is inherited."""

import dataclasses

import pytest
import yaml

from cells import narrow, run
from urnproof.errors import InputError
from urnproof.suite.suite import Suite

BROKEN, WORKING, CASE = "airflow2.11-ol2.20", "airflow2.11-ol2.11", "postgres/mixed-case"


def applied(folder, emitter, **listed):
    """The stack of the golden, and the causes that are excused, on the broken stack."""
    for name, content in listed.items():
        (folder / f"golden/divergences/{name}.yaml").write_text(yaml.safe_dump({"format": 1, **content}))
    suite = Suite(folder)
    cell, case = dataclasses.replace(suite.cell(f"{BROKEN}-lite"), emitter=emitter), suite.cases[CASE]
    return suite.reference(case, cell)[1], {divergence.cause for divergence in suite.excused(cell, case)}


def entry(cause, stack, **excuses):
    return {"cause": cause, "reason": "A reason.", "where": [{"stacks": [stack], "cases": [CASE], **excuses}]}


def test_official_keeps_its_own_golden_and_others_get_the_nearest_working_one(suite):
    assert applied(suite, "official") == (BROKEN, {"provider-2.20"})
    assert applied(suite, "new") == (WORKING, set())


def test_differences_from_that_golden_carry_over_and_violations_do_not(suite):
    listed = [
        entry("difference", WORKING, added=["urn:li:tag:a"]),
        entry("violation", WORKING, violations=["a secret is sent in status"]),
        entry("own", BROKEN, violations=["a secret is sent in status"]),
    ]
    assert applied(suite, "fork", fork={"divergences": listed}) == (WORKING, {"difference", "own"})


def test_a_fork_is_broken_like_official_until_it_says_otherwise(suite):
    assert applied(suite, "fork", fork={"like": "official"}) == (BROKEN, {"provider-2.20"})
    assert applied(suite, "fork", fork={"like": "official", "unlike": ["provider-2.20"]}) == (WORKING, set())


@pytest.mark.parametrize(
    ("listed", "said"),
    [
        ({"fork": {"like": "oficial"}}, "fork.yaml: like: unknown emitter 'oficial'. .*'official'"),
        ({"fork": {"like": "official", "unlike": ["nothing"]}}, "unlike: unknown cause 'nothing'"),
        ({"fork": {"unlike": ["provider-2.20"]}}, "unlike: it needs `like`"),
        ({"fork": {"like": "other"}, "other": {"like": "fork"}}, "other.yaml: like: fork inherits from this"),
    ],
)
def test_a_mistake_in_inheriting_is_named(suite, listed, said):
    with pytest.raises(InputError, match=said):
        applied(suite, "fork", **listed)


@pytest.mark.cells
def test_a_case_with_no_reference_at_all_is_an_error(suite):
    narrow(suite, [WORKING], ["airflow/owners-tags"])
    broken = entry("broken", WORKING, violations=["anything"]) | {"broken": True}
    broken["where"][0]["cases"] = ["*"]
    (suite / "golden/divergences/official.yaml").write_text(
        yaml.safe_dump({"format": 1, "divergences": [broken]})
    )
    finished, results = run(suite, "--cell", f"{WORKING}-urnproof")
    assert (finished.returncode, "no usable golden" in results["airflow/owners-tags"]["reason"]) == (3, True)
