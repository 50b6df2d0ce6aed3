"""The mock's answers, request by request."""

import http.client
import json
import signal
import socket
import subprocess
import time
from urllib.parse import quote

import pytest

from helpers import (
    BIN,
    SHARED,
    command,
    dataset,
    event,
    mcp,
    needs_shared,
    on_wire,
    patch,
    schema,
    status,
    stored,
    tags,
    write,
)
from urnproof.errors import InputError
from urnproof.gms.faults import Fault
from urnproof.gms.replay import read_snapshots
from urnproof.gms.server import MAX_BODY, MockGms

A, B = dataset("a"), dataset("b")


def call(gms, method, target, body=None, headers=None, timeout=30):
    connection = http.client.HTTPConnection(
        "127.0.0.1", gms if isinstance(gms, int) else gms.port, timeout=timeout
    )
    try:
        connection.request(
            method, target, body if isinstance(body, bytes | None) else json.dumps(body), headers or {}
        )
        reply = connection.getresponse()
        return reply.status, json.loads(reply.read() or "null")
    finally:
        connection.close()


def restli(gms, *records, later=False, **options):
    sent = [on_wire(record) if "json" in record["aspect"] else record for record in records]
    body = {"proposal": sent[0]} if len(sent) == 1 else {"proposals": sent}
    action = "ingestProposal" if len(sent) == 1 else "ingestProposalBatch"
    return call(gms, "POST", f"/aspects?action={action}", body | {"async": str(later).lower()}, **options)[0]


def openapi(gms, record):
    aspect = {"value": record["aspect"]["json"], "headers": record.get("headers")}
    body = [{"urn": record["entityUrn"], record["aspectName"]: aspect}]
    return call(gms, "POST", f"/openapi/v3/entity/{record['entityType']}?async=false", body)[0]


REFUSED = {
    "a URN over 512 characters": (status(dataset("é" * 80)), 200, 400),
    "trailing whitespace": (status("urn:li:tag:x "), 200, 400),
    "a unit separator": (status(dataset("a\u241fb")), 200, 400),
    "a comma in a name": (status(dataset("a,b")), 200, 400),
    "an unknown env": (status(dataset("a", env="prod")), 200, 400),
    "unbalanced parentheses": (status(dataset("a(")), 400, 400),
    "an unknown entity type": (status("urn:li:thing:a"), 422, 400),
    "another entity type": (status(A) | {"entityType": "chart"}, 422, 400),
    "an aspect of another type": (mcp(A, "dataFlowInfo", {"name": "x"}), 422, 200),
    "a missing field": (mcp(A, "globalTags", {}), 422, 400),
    "a wrong type": (status(A, "yes"), 422, 400),
    "a bad symbol": (event(1, "FINE"), 422, 400),
    "a URN of the wrong type": (mcp(A, "globalTags", {"tags": [{"tag": B}]}), 422, 400),
    "an owner that is no user": (mcp(A, "ownership", {"owners": [{"owner": B, "type": "NONE"}]}), 422, 400),
    "a duplicate fieldPath": (schema(A, "x", "x"), 422, 400),
    "a failed precondition": (status(A, headers={"If-Version-Match": "3"}), 422, 412),
}


@pytest.mark.parametrize(("record", "on_restli", "on_openapi"), REFUSED.values(), ids=REFUSED)
def test_a_refused_write_gets_the_servers_status_and_is_reported(record, on_restli, on_openapi):
    for send, expected in ((restli, on_restli), (openapi, on_openapi)):
        with MockGms() as gms:
            assert send(gms, record) == expected
        assert gms.snapshot().entities == {}
        assert [(loss.kind, loss.urn) for loss in gms.losses] == [
            ("dropped" if expected == 200 else "rejected", record["entityUrn"])
        ]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (status(A, change="DELETE"), 200),
        (status(A, change="RESTATE"), 200),
        (status(A) | {"aspect": {"value": "{}", "contentType": "text/plain"}}, 200),
        (status(A) | {"aspect": {"value": "{", "contentType": "application/json"}}, 500),
        (event(1) | {"changeType": "CREATE"}, 500),
    ],
)
def test_what_only_restli_can_get_wrong(record, expected, mock_gms):
    assert restli(mock_gms, record) == expected
    assert (len(mock_gms.losses), mock_gms.snapshot().entities) == (1, {})


def test_aspect_text_must_be_a_string_of_bytes(mock_gms):
    text = json.dumps({"description": "日本"}, ensure_ascii=False)
    assert restli(mock_gms, mcp(A, "datasetProperties", {}) | {"aspect": {"value": text}}) == 400


def test_an_unknown_field_is_removed_and_reported(mock_gms):
    assert restli(mock_gms, mcp(A, "status", {"removed": True, "why": "old"})) == 200
    assert mock_gms.aspect(A, "status") == {"removed": True}
    assert [(loss.kind, loss.reason) for loss in mock_gms.losses] == [
        ("trimmed", "the schema has no field Status.why")
    ]


def test_a_422_fails_the_whole_batch_and_a_bad_urn_only_itself(mock_gms):
    restli(mock_gms, status(A))
    assert restli(mock_gms, status(A, True), status(B), event(1), status(B, "yes")) == 422
    assert mock_gms.snapshot().entities == stored(status(A)).entities
    assert restli(mock_gms, status(dataset("x", env="EU")), status(B)) == 200
    assert set(mock_gms.snapshot().entities) == {A, B}


def test_create_and_conditions(mock_gms):
    def removed(**options):
        return restli(mock_gms, status(A, True, **options))

    assert restli(mock_gms, status(A, change="CREATE_ENTITY", headers={"if-version-match": "-1"})) == 200
    assert restli(mock_gms, tags(A) | {"changeType": "CREATE"}) == 200
    assert [removed(change="CREATE"), removed(change="CREATE_ENTITY")] == [422, 422]
    assert removed(change="CREATE", headers={"If-None-Match": "*"}) == 200
    assert removed(headers={"If-Unmodified-Since": "2001-01-01T00:00:00Z"}) == 422
    assert removed(headers={"If-Modified-Since": "2999-01-01T00:00:00Z"}) == 422
    assert mock_gms.aspect(A, "status") == {"removed": False}
    assert removed(headers={"If-Version-Match": "1", "If-Modified-Since": "2001-01-01T00:00:00Z"}) == 200
    assert removed(headers={"If-Version-Match": "1"}) == 422
    assert mock_gms.aspect(A, "status") == {"removed": True}


def test_an_async_write_that_fails_late_still_gets_200(mock_gms):
    restli(mock_gms, status(A))
    assert restli(mock_gms, status(A, True, change="CREATE"), patch(A, "subTypes"), later=True) == 200
    assert [loss.kind for loss in mock_gms.losses] == ["dropped", "dropped", "fragile"]


def test_what_the_server_adds_answers_reads_and_stays_out_of_snapshots(mock_gms):
    target = f"/aspects/{quote(A, safe='')}?aspect=datasetKey&version=0"
    assert call(mock_gms, "GET", target)[0] == 404
    restli(mock_gms, status(A))
    key = {"platform": "urn:li:dataPlatform:snowflake", "name": "a", "origin": "PROD"}
    assert call(mock_gms, "GET", target) == (
        200,
        {"version": 0, "aspect": {"com.linkedin.metadata.key.DatasetKey": key}},
    )
    assert mock_gms.snapshot().entities == {A: {"status": {"removed": False}}}


@pytest.mark.parametrize(
    ("method", "target", "body"),
    [
        ("GET", "/nowhere", None),
        ("POST", "/entities?action=search", {}),
        ("POST", "/api/graphql", {"query": "{ me { urn } }"}),
        ("POST", "/api/graphql", {"query": "scrollAcrossEntities", "variables": {"query": "sales"}}),
    ],
)
def test_what_it_cannot_answer_gets_a_404_and_is_noted(method, target, body, mock_gms):
    assert call(mock_gms, method, target, body)[0] == 404
    assert mock_gms.unknown_routes[0].startswith(f"{method} {target}")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"{}",
        b'{"proposal": {}}',
        b"\xff",
        b'{"x":' + b"[" * 10**6,
        b'{"x":"' + b'\\"[' * 10**6,
    ],
)
def test_a_broken_or_deep_body_gets_a_400(body, mock_gms):
    assert call(mock_gms, "POST", "/aspects?action=ingestProposal", body)[0] == 400


def test_an_oversized_body_is_refused_before_it_is_sent(mock_gms):
    assert (
        call(
            mock_gms, "POST", "/aspects?action=ingestProposal", headers={"Content-Length": str(MAX_BODY + 1)}
        )[0]
        == 413
    )


def test_a_token_is_required_and_never_logged():
    with MockGms(token="s3cret") as gms:
        assert call(gms, "GET", "/config?access_token=s3cret")[0] == 200
        assert restli(gms, status(A)) == 401
        assert restli(gms, status(A), headers={"Authorization": "Bearer wr0ng", "X-Api-Key": "k3y"}) == 401
        assert restli(gms, tags(A, "s3cret"), headers={"Authorization": "Bearer s3cret"}) == 200
    assert [request.status for request in gms.requests] == [200, 401, 401, 200]
    assert [secret for secret in ("s3cret", "wr0ng", "k3y") if secret in repr(gms.requests)] == []
    assert "globalTags" in gms.requests[-1].body


def test_a_seed_must_be_valid(mock_gms, tmp_path):
    with pytest.raises(InputError, match=r"seed\.json.*no valid env"):
        mock_gms.seed(write(tmp_path / "seed.json", [status(A), status(dataset("x", env="EU"))]))
    assert mock_gms.snapshot().entities == {}


def test_a_status_fault_strikes_when_and_as_often_as_asked(mock_gms):
    mock_gms.inject(Fault(status=503, only="writes", after=1, times=2))
    assert call(mock_gms, "GET", "/config")[0] == 200
    assert [restli(mock_gms, status(dataset(name))) for name in "abcd"] == [200, 503, 503, 200]
    assert set(mock_gms.snapshot().entities) == {dataset("a"), dataset("d")}


def test_latency_delays_the_reply(mock_gms):
    mock_gms.inject(Fault(latency=0.2))
    started = time.monotonic()
    assert restli(mock_gms, status(A)) == 200
    assert time.monotonic() - started >= 0.19


@pytest.mark.parametrize(
    ("kind", "error"),
    [("refuse", ConnectionRefusedError), ("reset", ConnectionResetError), ("hang", TimeoutError)],
)
def test_a_connection_fault_lasts_until_it_is_healed(kind, error, mock_gms):
    mock_gms.inject(Fault(connection=kind))
    with pytest.raises(error):
        restli(mock_gms, status(A), timeout=0.3)
    assert [request.status for request in mock_gms.requests] == ([] if kind == "refuse" else [0])
    mock_gms.heal()
    assert restli(mock_gms, status(B)) == 200
    assert set(mock_gms.snapshot().entities) == {B}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serve_dumps_its_state_and_says_what_was_lost(stop, tmp_path):
    seed, dump, log = (
        write(tmp_path / "seed.json", [status(A)]),
        tmp_path / "dump.json",
        tmp_path / "log.jsonl",
    )
    line = [
        BIN / "urnproof",
        "serve",
        "--seed",
        seed,
        "--dump",
        dump,
        "--log",
        log,
        "--fault",
        "status=429,times=1",
    ]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            port = int(url.removeprefix("http://127.0.0.1:"))
            assert [restli(port, status(urn)) for urn in (B, B, dataset("x", env="EU"))] == [429, 200, 200]
        finally:
            server.send_signal(stop)
        output = server.communicate(timeout=30)[0]
    assert server.returncode == 0
    assert "a GMS drops 1 write and reports success" in output
    [dumped] = read_snapshots(dump)
    assert (dumped.entities, dumped.kinds) == (
        stored(status(A), status(B)).entities,
        {(A, "status"): "seeded"},
    )
    assert len(log.read_text().splitlines()) == 3


def test_serve_refuses_bad_arguments(mock_gms):
    taken, fault = command("serve", "--port", mock_gms.port), command("serve", "--fault", "slow=1")
    assert (taken.returncode, "cannot listen" in taken.stdout) == (3, True)
    assert (fault.returncode, "latency" in fault.stdout) == (2, True)


@needs_shared
@pytest.mark.parametrize("sample", sorted(SHARED.glob("wire-samples/*.http")), ids=lambda path: path.stem)
def test_the_clients_recorded_requests_are_understood(sample, mock_gms):
    requests = sample.read_text().split("HTTP/1.1\n")
    starts = [request.rstrip().splitlines()[-1] for request in requests[:-1]]
    for start, rest in zip(starts, requests[1:], strict=True):
        head, _, after = rest.partition("\n\n")
        length = [int(line.split(":")[1]) for line in head.splitlines() if line.startswith("Content-Length")]
        status_code = call(mock_gms, *start.split(), after.encode()[: sum(length)])[0]
        assert status_code in (200, 202) or (status_code == 404 and start.startswith("GET /aspects")), start
    assert starts
    assert mock_gms.unknown_routes == []


def test_it_listens_on_loopback_only(mock_gms):
    import psutil

    listening = [
        connection.laddr.ip
        for connection in psutil.Process().net_connections()
        if connection.laddr.port == mock_gms.port
    ]
    assert listening == [socket.gethostbyname("localhost")]
