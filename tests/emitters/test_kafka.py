"""Delivery over Kafka, to the harness's service."""

import json
import os
import socket
import sys
import threading
import time

import pytest
from servers import sender, serving

from helpers import FLOW, dataset, job
from urnproof.gms.faults import Fault
from urnproof.gms.server import MockGms
from urnproof.services.kafka import KafkaGms
from urnproof_emitters import edges, proposals, sinks
from urnproof_emitters.delivery import Delivery
from urnproof_emitters.gms import Gms
from urnproof_emitters.proposals import present, upsert
from urnproof_emitters.sinks import kafka_settings
from urnproof_emitters.transport import Passing, Unavailable

A, B, C = (dataset(name) for name in "abc")
LOCAL = {"bootstrap": "127.0.0.1:1", "schema_registry_url": "http://127.0.0.1:1"}
PASSWORD = "password-that-must-not-leak"


@pytest.fixture
def gms(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with KafkaGms() as started:
        yield started


def producer(gms, reader=None, timeout=20, retries=0, top=(), **connection):
    settings = kafka_settings.read({"connection": gms.kafka["connection"] | connection, **dict(top)})
    return Delivery(sinks.SinkTransport(sinks.opened(settings), reader), timeout, retries)


def test_every_kind_of_write_stores_what_it_stores_over_rest(gms):
    sent = [
        upsert(dataset("größen.集計.😀"), "datasetProperties", name="é😀"),
        upsert(FLOW, "dataFlowInfo", name="first"),
        *proposals.tags(FLOW, ["urn:li:tag:a"]),
        *edges.of_job(job("load"), [A], [B], [], complete=True),
        *edges.of_columns(job("load"), edges.JOB_ASPECT, [column_edge()], {}, complete=True),
        *(present(dataset(f"t{number}")) for number in range(450)),
    ]
    late = [upsert(FLOW, "dataFlowInfo", name="second").if_absent()]
    with MockGms() as rest:
        for delivery in (producer(gms), sender(rest.url)):
            assert delivery.send(sent) + delivery.send(late) == []
        assert gms.snapshot() == rest.snapshot()
    assert gms.aspect(FLOW, "dataFlowInfo")["name"] == "first"
    assert {request.method for request in gms.requests} == {"PRODUCE"}


def column_edge():
    return tuple(f"urn:li:schemaField:({urn},id)" for urn in (A, B))


def test_the_writes_of_one_urn_keep_their_order(gms):
    producer(gms).send(upsert(A, "datasetProperties", name=str(number)) for number in range(500))
    assert gms.snapshot().entities[A]["datasetProperties"]["name"] == "499"


def test_a_write_that_is_too_large_or_not_unicode_is_named_and_the_others_are_stored(gms):
    large = upsert(B, "datasetProperties", description="x" * 1_100_000)
    broken = present(dataset("\udc80"))
    refused = producer(gms).send([present(A), large, broken, present(C)])
    assert [B in refused[0], "too large" in refused[0], len(refused)] == [True, True, 2]
    assert gms.snapshot().entities.keys() == {A, C}


@pytest.mark.parametrize("fault", ["refuse", "reset"])
def test_a_broker_that_is_down_is_named_at_once_and_nothing_arrives_late(gms, fault):
    gms.inject(Fault(connection=fault))
    delivery = producer(gms, timeout=3600)
    with pytest.raises(
        Passing, match=f"the Kafka broker at 127.0.0.1:{gms.ports['broker']} cannot be"
    ) as raised:
        delivery.send([present(A)])
    assert raised.value.is_down
    gms.heal()
    delivery.send([present(B)])
    assert gms.snapshot().entities.keys() == {B}


def test_a_broker_that_comes_back_gets_the_write(gms):
    gms.inject(Fault(connection="refuse", seconds=0.5))
    assert producer(gms, retries=None).send([present(A)]) == []
    assert A in gms.snapshot().entities


def test_one_dead_address_among_the_brokers_is_no_failure(gms):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        both = f"127.0.0.1:{dead.getsockname()[1]},127.0.0.1:{gms.ports['broker']}"
        for number in range(5):
            producer(gms, bootstrap=both).send([present(dataset(f"t{number}"))])
    assert len(gms.snapshot().entities) == 5


def test_a_broker_that_hangs_is_given_up_at_the_time_limit_or_when_told(gms):
    gms.inject(Fault(connection="hang"))
    with pytest.raises(Passing, match="has not answered in time"):
        producer(gms, timeout=0.3).send([present(A)])
    patient = producer(gms, timeout=3600)
    threading.Timer(1, patient.transport.abort).start()
    with pytest.raises(Passing):
        patient.send([present(A)])


@pytest.mark.skipif(sys.platform != "linux", reason="It counts threads in /proc")
@pytest.mark.parametrize("fault", [None, "refuse"])
def test_no_thread_of_the_client_outlives_a_write(gms, fault):
    def threads():
        return len(os.listdir("/proc/self/task"))  # noqa: PTH208

    delivery = producer(gms)
    delivery.send([present(A)])
    before, kept = threads(), []
    if fault:
        gms.inject(Fault(connection=fault))
    for _ in range(5):
        try:
            delivery.send([present(B)])
        except Passing as failure:
            kept.append(failure)
    deadline = time.monotonic() + 10
    while threads() > before and time.monotonic() < deadline:
        time.sleep(0.01)
    assert (threads() <= before, len(kept)) == (True, 5 if fault else 0)


def test_it_reads_only_from_a_gms_that_is_named_and_well(gms):
    producer(gms).send([present(A)])
    assert producer(gms).read([A], ["status"]) is None
    assert producer(gms).age_warning() is None
    with pytest.raises(Unavailable, match="needs the address of a GMS"):
        list(producer(gms).search(["DATASET"]))
    assert producer(gms, Gms(gms.url)).read([A], ["status"]) == {A: {"status": {"removed": False}}}
    with MockGms() as sick:
        sick.inject(Fault(status=503))
        assert producer(gms, Gms(sick.url), retries=5).read([A], ["status"]) is None
        assert len(sick.requests) == 1


def test_a_topic_with_no_schema_gets_no_message(gms):
    with pytest.raises(Unavailable, match="has no schema for typo-value"):
        producer(gms, top={"topic_routes": {"MetadataChangeProposal": "typo"}}).send([present(A)])
    assert (gms.snapshot().entities, gms.check()) == ({}, None)


@pytest.mark.parametrize(
    ("config", "header"),
    [({"basic.auth.user.info": "a:b"}, "Basic YTpi"), ({"bearer.auth.token": "t"}, "Bearer t")],
)
def test_the_registry_gets_its_credentials_and_a_stranger_is_named(gms, config, header):
    with serving() as server, pytest.raises(Unavailable, match="but not as a schema registry does"):
        producer(gms, schema_registry_url=f"{server.url}/api/", schema_registry_config=config).send(
            [present(A)]
        )
    [seen] = server.seen
    assert seen.target == "/api/subjects/MetadataChangeProposal_v1-value/versions/latest"
    assert seen.headers["Authorization"] == header


def test_a_bad_property_of_the_producer_is_named_without_the_password(gms):
    with pytest.raises(Unavailable, match=r"producer_config: .*sasl\.pasword") as raised:
        producer(gms, producer_config={"sasl.pasword": PASSWORD}).send([present(A)])
    assert PASSWORD not in str(raised.value)


@pytest.mark.parametrize(
    ("given", "host", "cause"),
    [
        ({"connection": LOCAL}, "broker", "the broker is given twice"),
        ({}, None, "connection.bootstrap, is missing"),
        ({}, "broker", "connection.schema_registry_url is missing"),
        ({"connection": json.dumps(LOCAL)}, None, "connection must be a mapping"),
        ({"connection": LOCAL | {"boostrap": "x"}}, None, "the key 'boostrap' of connection is none of"),
        ({"connection": LOCAL, "topic_routes": {"mcp": "x"}}, None, "the key 'mcp' of topic_routes"),
        ({"connection": LOCAL | {"schema_registry_config": {"proxy": "x"}}}, None, "the key 'proxy'"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(given, host, cause, monkeypatch):
    monkeypatch.delenv("KAFKA_SCHEMAREGISTRY_URL", raising=False)
    with pytest.raises(ValueError, match=cause):
        kafka_settings.read(given, host)


def test_the_registry_may_come_from_the_variable_that_datahub_reads(monkeypatch):
    monkeypatch.setenv("KAFKA_SCHEMAREGISTRY_URL", "http://registry")
    assert kafka_settings.read({}, "broker:9092").registry_url == "http://registry"


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "urnproof_emitters.sinks.kafka", raising=False)
    monkeypatch.setitem(sys.modules, "confluent_kafka", None)
    with pytest.raises(ValueError, match="Kafka needs the extra `kafka`"):
        sinks.opened(kafka_settings.read({"connection": LOCAL}))
