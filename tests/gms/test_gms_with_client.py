"""The mock as DataHub's real client sees it."""

import pytest
from datahub.emitter.mcp import MetadataChangeProposalWrapper as Wrapper
from datahub.emitter.rest_emitter import DataHubRestEmitter, EmitMode
from datahub.ingestion.api.common import PipelineContext, RecordEnvelope
from datahub.ingestion.api.sink import NoopWriteCallback
from datahub.ingestion.graph.client import DatahubClientConfig, DataHubGraph
from datahub.ingestion.sink.datahub_rest import DatahubRestSink
from datahub.ingestion.source.file import read_metadata_file
from datahub.metadata import schema_classes as models
from datahub.specific.dataset import DatasetPatchBuilder
from datahub.sql_parsing.schema_resolver import SchemaResolver

from helpers import FLOW, RUN, SHARED, dataset, event, job, needs_shared, schema, status, stored, tags, write
from urnproof.diff.snapshots import diff
from urnproof.gms.replay import read_snapshots
from urnproof.metadata.snapshot import Snapshot

A, B = dataset("lake/a", "s3"), dataset("db.s.b")
PROTOCOLS = pytest.mark.parametrize("openapi", [False, True], ids=["restli", "openapi"])


@pytest.fixture
def graph(mock_gms):
    with DataHubGraph(DatahubClientConfig(server=mock_gms.url, retry_max_times=0)) as client:
        yield client
    assert mock_gms.unknown_routes == []


@needs_shared
@PROTOCOLS
@pytest.mark.parametrize("path", sorted(SHARED.glob("public-goldens/*.json")), ids=lambda path: path.stem)
def test_a_public_golden_equals_what_the_mock_holds_once_it_is_sent(path, openapi, mock_gms):
    emitter = DataHubRestEmitter(mock_gms.url, openapi_ingestion=openapi, retry_max_times=0)
    for record in read_metadata_file(path):
        if getattr(record, "changeType", None) == "PATCH":
            # A golden does not keep the content type that the patch builder gave it.
            record.aspect.contentType = "application/json-patch+json"
        emitter.emit(record, emit_mode=EmitMode.ASYNC)
    [golden] = read_snapshots(path)
    held = mock_gms.snapshot()
    assert diff(Snapshot(golden.entities), Snapshot(held.entities)).findings == []
    assert {(loss.urn, loss.aspect) for loss in held.losses} == {
        (loss.urn, loss.aspect) for loss in golden.losses
    }


@PROTOCOLS
@pytest.mark.parametrize("mode", list(EmitMode))
def test_every_emit_mode_stores_upserts_and_patches(mode, openapi, mock_gms):
    emitter = DataHubRestEmitter(mock_gms.url, openapi_ingestion=openapi)
    emitter.emit_mcps([Wrapper.from_obj(status(A)), Wrapper.from_obj(tags(A, "x"))], emit_mode=mode)
    for change in DatasetPatchBuilder(A).add_tag(models.TagAssociationClass("urn:li:tag:y")).build():
        emitter.emit_mcp(change, emit_mode=mode)
    assert mock_gms.snapshot() == stored(status(A), tags(A, "x", "y"))
    assert mock_gms.unknown_routes == []


def test_the_clients_damage_to_a_non_ascii_urn_is_kept_and_reported(mock_gms):
    DataHubRestEmitter(mock_gms.url).emit_mcp(Wrapper.from_obj(status(dataset("café"))))
    assert list(mock_gms.snapshot().entities) == [dataset("caf\\u00e9")]
    assert [loss.kind for loss in mock_gms.losses] == ["damaged"]


def test_the_rest_sink(mock_gms):
    records = [status(dataset(f"t{number}")) for number in range(250)]
    with DatahubRestSink.create({"server": mock_gms.url}, PipelineContext(run_id="test")) as sink:
        for record in records:
            sink.write_record_async(RecordEnvelope(Wrapper.from_obj(record), {}), NoopWriteCallback())
    assert sink.get_report().total_records_written == 250
    assert (mock_gms.snapshot(), mock_gms.unknown_routes) == (stored(*records), [])


def test_reads_of_seeded_state(graph, mock_gms, tmp_path):
    mock_gms.seed(
        write(tmp_path / "seed.json", [tags(A, "x"), schema(B, "id"), event(5), event(9, "SUCCESS")])
    )
    assert [association.tag for association in graph.get_tags(A).tags] == ["urn:li:tag:x"]
    assert graph.get_tags(B) is None
    assert (graph.exists(A), graph.exists(RUN), graph.exists(dataset("none"))) == (True, True, False)
    assert set(graph.get_entity_semityped(A, ["globalTags"])) == {"globalTags", "datasetKey"}
    assert list(graph.get_entities("dataset", [A, B], ["schemaMetadata"])) == [B]
    assert SchemaResolver(platform="snowflake", graph=graph).resolve_urn(B) == (B, {"id": "TEXT"})
    events = graph.get_timeseries_values(RUN, models.DataProcessInstanceRunEventClass, {})
    assert [event.timestampMillis for event in events] == [9, 5]
    started = graph.get_latest_timeseries_value(
        RUN, models.DataProcessInstanceRunEventClass, {"status": "STARTED"}
    )
    assert started.timestampMillis == 5


def test_the_scroll_filters_and_pages(graph, mock_gms, tmp_path):
    jobs = [job(f"t{number}") for number in range(5)]
    other = job("t", "urn:li:dataFlow:(dagster,etl,prod)")
    mock_gms.seed(write(tmp_path / "seed.json", [status(urn) for urn in (*jobs, other, FLOW, A)]))
    graph.soft_delete_entity(jobs[0])
    assert (
        list(graph.get_urns_by_filter(entity_types=["dataJob"], platform="airflow", batch_size=2)) == jobs[1:]
    )
    assert (
        list(graph.get_urns_by_filter(entity_types=["dataFlow"], platform="airflow", platform_instance="eu"))
        == []
    )


def test_deletes(graph, mock_gms, tmp_path):
    mock_gms.seed(write(tmp_path / "seed.json", [status(A), status(B), event(1)]))
    assert graph.hard_delete_entity(RUN) == (0, 1)
    delete = models.MetadataChangeProposalClass("dataset", "DELETE", entityUrn=A, aspectName="datasetKey")
    DataHubRestEmitter(mock_gms.url, openapi_ingestion=True).emit_mcp(delete)
    assert list(mock_gms.snapshot().entities) == [B]
