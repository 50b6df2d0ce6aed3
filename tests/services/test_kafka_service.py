"""The Kafka service with DataHub's own client, and what the Kafka cases have recorded."""

import pytest
from confluent_kafka import Producer
from datahub.emitter.kafka_emitter import DatahubKafkaEmitter, KafkaEmitterConfig
from datahub.emitter.mcp import MetadataChangeProposalWrapper
from datahub.metadata.schema_classes import DatasetPropertiesClass

from helpers import ROOT, dataset
from urnproof.diff.graph import Level
from urnproof.diff.snapshots import diff
from urnproof.errors import RunError
from urnproof.gms.faults import Fault
from urnproof.services.kafka import KafkaGms
from urnproof.services.kafka.registry import TOPIC
from urnproof.suite.secrets import Secrets
from urnproof.suite.suite import Suite

SUITE = Suite(ROOT)
# Without a GMS to read, ours sends no column lineage.
UNREAD = "kafka/columns"
# Over REST, DataHub's client escapes these names twice.
GARBLED = "kafka/non-ascii-names"


@pytest.fixture
def gms(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with KafkaGms(token="the-token") as started:
        yield started


def produce(gms, topic, *values, **config):
    client = Producer({"bootstrap.servers": gms.kafka["connection"]["bootstrap"], "log_level": 0, **config})
    for value in values:
        client.produce(topic, value, "key")
    assert client.flush(30) == 0
    return client


def test_it_stores_what_datahubs_client_produces(gms):
    emitter, urn = DatahubKafkaEmitter(KafkaEmitterConfig.model_validate(gms.kafka)), dataset("größen")
    emitter.emit(
        MetadataChangeProposalWrapper(entityUrn=urn, aspect=DatasetPropertiesClass(name="é the-token"))
    )
    emitter.flush()
    emitter.producers.clear()
    assert gms.snapshot().entities[urn]["datasetProperties"]["name"] == "é the-token"
    [sent] = gms.requests
    assert (sent.write, sent.is_async, "the-token" in sent.body, gms.check()) == (True, True, False, None)


@pytest.mark.parametrize(
    ("topic", "value", "cause"),
    [
        ("Other", b"x", "a message went to the topic Other"),
        (TOPIC, b"{}", "does not begin with the byte 0"),
        (TOPIC, b"\0\0\0\0\x09", "no schema with the id 9"),
        (TOPIC, b"\0\0\0\0\x01\0", "could not read a message"),
    ],
)
def test_a_message_that_no_gms_would_store_is_an_error(gms, topic, value, cause):
    produce(gms, topic, value)
    gms.snapshot()
    with pytest.raises(RunError, match=cause):
        gms.check()


def test_messages_that_the_broker_has_let_go_are_an_error(gms):
    produce(gms, TOPIC, *[b"x" * 900_000] * 8)
    gms.snapshot()
    with pytest.raises(RunError, match="lost messages"):
        gms.check()


def test_a_client_that_has_met_the_broker_cannot_pass_a_fault(gms):
    client = produce(gms, TOPIC, b"x")
    assert [broker.port for broker in client.list_topics(timeout=30).brokers.values()] == [
        gms.ports["broker"]
    ]
    gms.inject(Fault(connection="refuse"))
    client.produce(TOPIC, b"y", "key")
    assert client.flush(1) == 1
    client.purge()


def recorded(emitter, case, stack):
    store = SUITE.goldens if emitter == "official" else SUITE.goldens.approved(emitter)
    return store.find(case, stack).snapshot(Secrets())


@pytest.mark.parametrize(
    ("cell", "case"),
    [
        (cell.name, name)
        for cell in SUITE.matrix.cells.values()
        for name in SUITE.planned[cell.name]
        if name.startswith("kafka/") and cell.distribution
    ],
)
def test_the_graph_over_kafka_is_the_one_over_rest(cell, case):
    emitter, stack = SUITE.cell(cell).emitter, SUITE.cell(cell).stack
    base = "/".join(SUITE.cases[case].source.parts[-2:])
    # Official's names are held to ours, which are whole over both.
    is_garbled = (emitter, case) == ("official", GARBLED)
    over_rest = recorded("urnproof" if is_garbled else emitter, base, stack.removesuffix("-kafka"))
    compared = diff(over_rest, recorded(emitter, case, stack), level=Level.GRAPH)
    if (emitter, case) == ("urnproof", UNREAD):
        delta = compared.delta
        assert {edge.kind for edge in delta.missing_edges} == {"column"}
        assert not any([delta.renames, delta.added, delta.added_edges])
    else:
        assert compared.findings == []
