import pytest

from helpers import column, column_edge, dataset, job, lineage, mcp, patch, stored, tags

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
    assert [(each["dataset"], each["type"]) for each in value["upstreams"]] == [(B, "VIEW")]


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
