import contextlib
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import column, column_edge, dataset, job, lineage, mcp, patch, stored, tags, writes
from urnproof.gms import large_aspects
from urnproof.gms.store import Problem, Refusal, Store
from urnproof.metadata import validation

A, B, JOB = dataset("lake/a", "s3"), dataset("lake/b", "s3"), job("t")
ANN = "urn:li:corpuser:ann"


def step(urn):
    return urn.replace("~", "~0").replace("/", "~1")


def held(*records):
    snapshot = stored(*records)
    assert not snapshot.losses
    return snapshot.entities[records[-1]["entityUrn"]][records[-1]["aspectName"]]


def test_a_patched_input_is_an_edge_beside_the_upserted_list():
    value = held(
        lineage(JOB, [A]),
        patch(JOB, "dataJobInputOutput", ("add", f"/inputDatasetEdges/{step(B)}", {"destinationUrn": B})),
    )
    assert (value["inputDatasets"], value["inputDatasetEdges"]) == ([A], [{"destinationUrn": B}])


def test_adding_twice_replaces_and_removing_what_is_absent_is_harmless():
    def add(kind):
        return patch(A, "upstreamLineage", ("add", f"/upstreams/{step(B)}", {"dataset": B, "type": kind}))

    value = held(
        add("COPY"), add("VIEW"), patch(A, "upstreamLineage", ("remove", "/upstreams/urn:li:dataset:none"))
    )
    assert [(upstream["dataset"], upstream["type"]) for upstream in value["upstreams"]] == [(B, "VIEW")]


def test_owners_are_keyed_by_owner_and_then_type():
    adds = [
        ("add", f"/owners/{ANN}/{kind}", {"owner": ANN, "type": kind}) for kind in ("DEVELOPER", "DATAOWNER")
    ]
    both = patch(A, "ownership", *adds)
    assert len(held(both)["owners"]) == 2
    assert held(both, patch(A, "ownership", ("remove", f"/owners/{ANN}/DEVELOPER")))["owners"] == [
        {"owner": ANN, "type": "DATAOWNER"}
    ]
    assert held(both, patch(A, "ownership", ("remove", f"/owners/{ANN}")))["owners"] == []


def test_a_patch_can_name_its_own_keys():
    body = {
        "arrayPrimaryKeys": {"tags": ["attribution\u241fsource", "tag"]},
        "patch": [
            {"op": "remove", "path": "/tags//urn:li:tag:x"},
            {"op": "add", "path": "/tags//urn:li:tag:z", "value": {"tag": "urn:li:tag:z"}},
        ],
    }
    assert held(tags(A, "x", "y"), mcp(A, "globalTags", body, "PATCH")) == held(tags(A, "y", "z"))


def test_column_lineage_is_merged_by_downstream():
    x, y, out = column(A, "x"), column(A, "y"), column(B, "out")
    add = ("add", f"/fineGrainedLineages/NONE/{step(out)}/NONE/{step(y)}", {"confidenceScore": 0.5})
    [edge] = held(
        lineage(JOB, fineGrainedLineages=[column_edge(x, out)]), patch(JOB, "dataJobInputOutput", add)
    )["fineGrainedLineages"]
    assert (edge["upstreams"], edge["downstreams"], edge["confidenceScore"]) == ([x, y], [out], 0.5)


def test_the_tags_of_a_column_are_keyed_too():
    def add(name):
        path = f"/editableSchemaFieldInfo/id/globalTags/tags/urn:li:tag:{name}"
        return patch(A, "editableSchemaMetadata", ("add", path, {"tag": f"urn:li:tag:{name}"}))

    assert held(add("x"), add("y"))["editableSchemaFieldInfo"] == [
        {"fieldPath": "id", "globalTags": held(tags(A, "x", "y"))}
    ]


TWO_DOWNSTREAMS = column_edge(column(A, "x"), column(B, "y")) | {
    "downstreams": [column(B, "y"), column(B, "z")]
}


@pytest.mark.parametrize(
    ("before", "bad", "reason"),
    [
        ([], patch(A, "subTypes", ("add", "/typeNames/0", "View")), "no patch template"),
        ([tags(A, "x")], patch(A, "globalTags", ("add", "/tags/y", {"tag": "y"})), "no valid URN"),
        ([tags(A, "x")], patch(A, "globalTags", ("add", "/tags/y", 5)), "does not fit"),
        ([tags(A, "x")], patch(A, "globalTags", ("explode", "/tags")), "explode"),
        ([tags(A, "x")], patch(A, "globalTags", ("add", "/a" * 5000, 1)), "segments"),
        (
            [lineage(JOB, fineGrainedLineages=[TWO_DOWNSTREAMS])],
            patch(JOB, "dataJobInputOutput"),
            "one downstream",
        ),
    ],
)
def test_a_patch_that_fails_changes_nothing_and_is_reported(before, bad, reason):
    snapshot = stored(*before, bad)
    [loss] = snapshot.losses
    assert reason in loss.reason
    assert snapshot.entities == stored(*before).entities


TABLES = [dataset(f"t{number}") for number in range(24)]
_table, _name = st.sampled_from([*TABLES, "no urn"]), st.sampled_from("abcdefghijklmnopqrstuvwxyz")


def _upstream(urn, kind="COPY"):
    return {"dataset": urn, "type": kind}


def _column_path(upstream, name):
    return f"/fineGrainedLineages/NONE/{column(A, name).replace('/', '~1')}/NONE/{column(upstream, 'x')}"


OPERATIONS = {
    "upstreamLineage": st.one_of(
        st.builds(
            lambda urn, kind: ("add", f"/upstreams/{urn}", _upstream(urn, kind)),
            _table,
            st.sampled_from(["COPY", "VIEW"]),
        ),
        st.builds(lambda key, urn: ("add", f"/upstreams/{key}", _upstream(urn)), _table, _table),
        st.builds(lambda urn: ("remove", f"/upstreams/{urn}"), _table),
        st.builds(lambda urn: ("replace", f"/upstreams/{urn}/type", "VIEW"), _table),
        st.builds(lambda urn: ("add", "/upstreams", [_upstream(urn)] * 20), _table),
        st.builds(
            lambda urn, name, score: ("add", _column_path(urn, name), {"confidenceScore": score}),
            _table,
            _name,
            st.sampled_from([0.5, 1.0]),
        ),
        st.builds(lambda urn, name: ("remove", _column_path(urn, name)), _table, _name),
    ),
    "datasetProperties": st.one_of(
        st.builds(lambda key, text: ("add", f"/customProperties/{key}", text), _name, _name),
        st.builds(lambda key: ("remove", f"/customProperties/{key}"), _name),
        st.builds(lambda text: ("add", "/description", text), _name),
        st.just(("remove", "/description")),
        st.builds(lambda text: ("add", f"/tags/{text}", text), _name),
    ),
}
LARGE = {
    "upstreamLineage": {"upstreams": [_upstream(urn) for urn in TABLES[:20]]},
    "datasetProperties": {"customProperties": {str(number): "" for number in range(20)}},
}


@given(st.sampled_from(list(LARGE)), st.data())
def test_a_large_aspect_is_patched_in_pieces_exactly_as_it_is_whole(aspect, data):
    one_patch = st.lists(OPERATIONS[aspect], min_size=1, max_size=3)
    batches = data.draw(st.lists(st.lists(one_patch, min_size=1, max_size=2), max_size=12))

    def states(large):
        store = Store()
        store.apply(writes(mcp(A, aspect, LARGE[aspect])))
        with mock.patch.object(large_aspects, "LARGE", large):
            for batch in batches:
                # A patch that fails undoes the others of its batch.
                with contextlib.suppress(Refusal):
                    store.apply(writes(*(patch(A, aspect, *steps) for steps in batch)), {Problem.PATCH})
                yield store.snapshot().entities, len(store.losses) > 0

    assert list(states(16)) == list(states(10**9))


def test_a_patch_costs_no_more_as_the_aspect_grows():
    def items_validated(count):
        tables = [dataset(f"t{number}") for number in range(count)]
        adds = [patch(A, "upstreamLineage", ("add", f"/upstreams/{urn}", _upstream(urn))) for urn in tables]
        with mock.patch.object(validation, "clean", wraps=validation.clean) as clean:
            assert len(held(*adds)["upstreams"]) == count
        return sum(len(call.args[1]["upstreams"]) for call in clean.call_args_list)

    assert items_validated(1000) - items_validated(500) == 500
