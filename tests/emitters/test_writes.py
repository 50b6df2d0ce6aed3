"""What our writes do to what is stored, on the oldest and the newest server and on the quickstart's."""

import pytest
from servers import sender

from helpers import RUN, STAMP, column, column_edge, dataset, job, lineage, mcp, write
from urnproof.diff.graph import Graph, Level
from urnproof.gms.deployment import Deployment
from urnproof.gms.server import MockGms
from urnproof_emitters import edges, proposals

A, B, C, D = (dataset(name) for name in "abcd")
LOAD, ACTOR = job("load"), "urn:li:corpuser:airflow"
SERVERS = {
    "newest": (Deployment(), True),
    "sync": (Deployment(), False),
    "quickstart": (Deployment(quickstart=True), True),
    "oldest": (Deployment(version="1.2.0"), True),
}
THEIR_COLUMNS = {
    "none": [],
    "with an operation": [column_edge(column(C, "x"), column(D, "y")) | {"transformOperation": "SUM"}],
    "with no operation": [column_edge(column(C, "x"), column(D, "y"))],
    "two downstreams": [column_edge(column(C, "x"), "") | {"downstreams": [column(D, "y"), column(D, "z")]}],
}


class Catalog:
    def __init__(self, gms, asynchronous, folder):
        self.gms, self.folder, self.aspect = gms, folder, gms.aspect
        self.send = sender(gms.url, asynchronous=asynchronous).send

    def seed(self, *records):
        self.gms.seed(write(self.folder / "seed.json", records))

    def edges(self, of, kind):
        found = Graph.of(self.gms.snapshot().entities, Level.GRAPH).edges
        return {edge.to for edge in found if (edge.of, edge.kind) == (of, kind)}


@pytest.fixture(params=SERVERS)
def catalog(request, tmp_path):
    deployment, asynchronous = SERVERS[request.param]
    with MockGms(deployment=deployment) as gms:
        yield Catalog(gms, asynchronous, tmp_path)
    assert gms.losses == []


def test_an_owner_with_two_roles_keeps_both(catalog):
    roles = [
        {"owner": "urn:li:corpuser:steward", "type": "NONE", "typeUrn": f"urn:li:ownershipType:{role}"}
        for role in ("business", "stewardship")
    ]
    catalog.seed(mcp(LOAD, "ownership", {"owners": roles}))
    catalog.send(proposals.owners(LOAD, ACTOR, [ACTOR, "urn:li:corpuser:steward"]))
    assert len(catalog.aspect(LOAD, "ownership")["owners"]) == 4
    catalog.send(proposals.owners(LOAD, ACTOR, [], [ACTOR, "urn:li:corpuser:steward"]))
    assert catalog.aspect(LOAD, "ownership")["owners"] == roles


def test_a_tag_from_two_sources_keeps_both_and_only_ours_are_replaced(catalog):
    theirs = [
        {"tag": "urn:li:tag:pii", "attribution": STAMP | {"source": source, "sourceDetail": {}}}
        for source in ("urn:li:dataHubAction:classifier", "urn:li:dataHubAction:propagation")
    ]
    catalog.seed(mcp(A, "globalTags", {"tags": theirs}))
    catalog.send(proposals.tags(A, ["urn:li:tag:plain"]))
    for name in ("old", "new"):
        catalog.send(proposals.attributed_tags(A, ACTOR, [f"urn:li:tag:{name}"], complete=True))
    assert catalog.edges(A, "tag") == {"urn:li:tag:pii", "urn:li:tag:plain", "urn:li:tag:new"}
    assert catalog.aspect(A, "globalTags")["tags"][:2] == theirs


def test_the_copies_of_a_mapped_task_add_up_in_the_field_that_the_ui_shows(catalog):
    for table in (A, B, C):
        catalog.send([proposals.present(LOAD), *edges.of_run(RUN, [table], [], complete=False)])
    assert catalog.aspect(RUN, "dataProcessInstanceInput") == {"inputs": [A, B, C]}


def test_a_create_that_is_skipped_undoes_no_other_write(catalog):
    def info(name):
        return proposals.upsert(A, "datasetProperties", name=name)

    catalog.send([info("first")])
    catalog.send([info("second"), info("fallback").if_absent()])
    catalog.send(
        [info("fallback").if_absent(), *proposals.patch(A, "datasetProperties", {("description",): "new"})]
    )
    stored = catalog.aspect(A, "datasetProperties")
    assert (stored["name"], stored["description"]) == ("second", "new")


def test_a_jobs_old_table_goes_only_when_its_lineage_is_complete_and_an_edge_from_the_ui_never(catalog):
    catalog.seed(
        lineage(LOAD, [A], inputDatasetEdges=[{"destinationUrn": D, "properties": {"source": "UI"}}])
    )
    catalog.send(edges.of_job(LOAD, [B], [], [], complete=False))
    assert catalog.edges(LOAD, "input") == {A, B, D}
    catalog.send(edges.of_job(LOAD, [C], [], [], complete=True))
    assert catalog.edges(LOAD, "input") == {C, D}


@pytest.mark.parametrize("theirs", THEIR_COLUMNS.values(), ids=THEIR_COLUMNS)
def test_the_column_lineage_of_others_stays_as_it_is_and_ours_is_replaced(catalog, theirs):
    theirs = [entry | {"confidenceScore": 1.0} for entry in theirs]
    catalog.seed(lineage(LOAD, fineGrainedLineages=theirs))

    def ours_after(table, *, complete):
        columns = [(column(table, "a/b~c"), column(D, "x"))]
        stored = catalog.aspect(LOAD, edges.JOB_ASPECT)
        catalog.send(edges.of_job(LOAD, [table], [D], [], complete=complete))
        catalog.send(edges.of_columns(LOAD, edges.JOB_ASPECT, columns, stored, complete=complete))
        entries = catalog.aspect(LOAD, edges.JOB_ASPECT)["fineGrainedLineages"]
        assert entries[:-1] == theirs
        return entries[-1]["upstreams"]

    assert ours_after(A, complete=True) == [column(A, "a/b~c")]
    assert ours_after(B, complete=False) == [column(A, "a/b~c"), column(B, "a/b~c")]
    assert ours_after(B, complete=True) == [column(B, "a/b~c")]


def test_upstreams_replace_only_ours_of_the_same_role(catalog):
    catalog.seed(mcp(D, "upstreamLineage", {"upstreams": [{"dataset": A, "type": "TRANSFORMED"}]}))
    catalog.send([*edges.of_dataset(D, "source", [A, B]), *edges.of_dataset(D, "writer", [C])])
    assert catalog.edges(D, "upstream") == {A, B, C}
    catalog.send(edges.of_dataset(D, "source", [], complete=True))
    assert catalog.edges(D, "upstream") == {A, C}
    catalog.send(edges.of_dataset(D, "writer", [], [A, C]))
    assert catalog.edges(D, "upstream") == {A}


@pytest.mark.parametrize("letter", ["a", "é", "集", "😀"])
def test_a_long_description_is_cut_to_what_the_search_index_takes(catalog, letter):
    catalog.send(
        [proposals.upsert(A, "datasetProperties", description=proposals.description(letter * 99_000))]
    )
    stored = catalog.aspect(A, "datasetProperties")["description"]
    assert (stored[0], stored[-6:], 31_000 < len(stored.encode()) <= 32_000) == (letter, " (cut)", True)


@pytest.mark.parametrize("urn", [dataset("~" * 200), dataset("a(1).csv"), "urn:li:tag:a,b"])
def test_a_urn_that_a_server_would_drop_unseen_is_named_and_not_sent(catalog, urn):
    [refusal] = catalog.send([proposals.present(urn), proposals.present(A)])
    assert (refusal.startswith(urn), set(catalog.gms.snapshot().entities)) == (True, {A})
