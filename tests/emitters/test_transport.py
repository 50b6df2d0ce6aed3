"""Delivery over HTTP: batches, retries, refusals, TLS and proxies."""

import json
import os
import ssl
import time
import traceback

import pytest
import trustme
from servers import sender, serving, urns_in

from helpers import FLOW, dataset, job
from urnproof.gms.deployment import Deployment
from urnproof.gms.faults import Fault
from urnproof.gms.server import MockGms
from urnproof_emitters.connection import Tls
from urnproof_emitters.gms import Gms
from urnproof_emitters.proposals import present, upsert
from urnproof_emitters.transport import Forbidden, Invalid, Passing, Refused, Unavailable

TOKEN = "token-that-must-not-leak"
A, B, C, D = (dataset(name) for name in "abcd")


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def secure(tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with MockGms(tls=context, token=TOKEN) as gms:
        yield gms, str(tmp_path / "ca.pem")


def test_proposals_go_in_batches_on_one_connection_and_once_each():
    sent = [present(dataset(f"t{number}")) for number in range(450)]
    with serving() as server:
        assert sender(server.url + "/gms/", TOKEN).send(sent + sent[:10]) == []
    assert [len(urns_in(request)) for request in server.seen] == [200, 200, 50]
    assert {request.target for request in server.seen} == {"/gms/aspects?action=ingestProposalBatch"}
    assert len({request.client for request in server.seen}) == 1
    assert server.seen[0].headers["Authorization"] == f"Bearer {TOKEN}"


def test_the_last_write_wins_also_if_it_repeats_an_earlier_one(mock_gms):
    sender(mock_gms.url).send([present(A), upsert(A, "status", removed=True), present(A)])
    assert mock_gms.aspect(A, "status") == {"removed": False}


def test_non_ascii_names_arrive_whole_in_a_batch_and_singly(mock_gms):
    urn = dataset("größen.集計.😀")
    sender(mock_gms.url).send(
        [upsert(urn, "datasetProperties", name="é😀"), upsert(A, "status", removed="no")]
    )
    assert mock_gms.aspect(urn, "datasetProperties")["name"] == "é😀"


def test_one_bad_aspect_loses_nothing_else(mock_gms):
    too_long = dataset("x" * 600)
    refused = sender(mock_gms.url).send(
        [present(A), upsert(B, "status", removed="no"), present(too_long), present(C)]
    )
    assert set(mock_gms.snapshot().entities) == {A, C}
    assert ["longer than 512" in refused[0], B in refused[1], len(refused)] == [True, True, 2]


@pytest.mark.parametrize(
    ("fault", "requests"), [(Fault(status=503), 3), (Fault(status=429), 3), (Fault(status=401), 1)]
)
def test_retries_are_bounded_and_only_for_what_may_pass(mock_gms, fault, requests):
    mock_gms.inject(fault)
    with pytest.raises(Unavailable, match=str(fault.status)):
        sender(mock_gms.url, retries=2).send([present(A)])
    assert len(mock_gms.requests) == requests


def test_a_request_that_hangs_is_sent_again(mock_gms):
    mock_gms.inject(Fault(connection="hang", times=1))
    sender(mock_gms.url, timeout=0.5).send([present(A)])
    assert mock_gms.aspect(A, "status")


def test_a_connection_that_the_server_closed_costs_no_retry():
    with serving(hangs_up=True) as server:
        gms = sender(server.url, retries=0)
        for urn in (A, B, C):
            gms.send([present(urn)])
    assert [urns_in(request) for request in server.seen] == [[A], [B], [C]]


def test_a_login_page_is_no_acceptance():
    with (
        serving(lambda seen: (200, b"<html>Sign in</html>")) as server,
        pytest.raises(Unavailable, match="not as a GMS"),
    ):
        sender(server.url).send([present(A)])


def test_the_token_follows_no_redirect():
    with serving() as elsewhere, serving(lambda seen: (307, b"", {"Location": elsewhere.url})) as server:
        with pytest.raises(Unavailable, match="redirect"):
            sender(server.url, TOKEN).send([present(A)])
        assert elsewhere.seen == []


def test_the_token_is_in_no_error():
    echo = b'{"message": "bad token %s"}' % TOKEN.encode()
    with serving(lambda seen: (401, echo)) as server:
        for attempt in (
            lambda: sender(server.url, TOKEN).send([present(A)]),
            lambda: sender(server.url, f"{TOKEN}\nX-Other: 1"),
            lambda: sender(server.url.replace("//", f"//user:{TOKEN}@")),
        ):
            with pytest.raises((Unavailable, ValueError)) as raised:
                attempt()
            assert TOKEN not in "".join(traceback.format_exception(raised.value))


def test_tls_is_verified(secure):
    gms, authority = secure
    with pytest.raises(Unavailable, match="CERTIFICATE_VERIFY_FAILED"):
        sender(gms.url, TOKEN).send([present(A)])
    assert gms.requests == []
    sender(gms.url, TOKEN, tls=Tls(ca_file=authority)).send([present(B)])
    sender(gms.url, TOKEN, tls=Tls(verify=False)).send([present(C)])
    assert set(gms.snapshot().entities) == {B, C}


def test_proxies_are_honoured(secure, mock_gms, monkeypatch):
    gms, authority = secure
    with serving() as proxy:
        for name in ("http_proxy", "HTTPS_PROXY"):
            monkeypatch.setenv(name, proxy.url.replace("//", "//me:p%40ss@"))
        sender(mock_gms.url).send([present(A)])
        sender(gms.url, TOKEN, tls=Tls(ca_file=authority)).send([present(B)])
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        sender(mock_gms.url).send([present(C)])
    plain, tunnel = proxy.seen
    assert plain.target == f"{mock_gms.url}/aspects?action=ingestProposal"
    assert (tunnel.method, "Authorization" in tunnel.headers) == ("CONNECT", False)
    assert {request.headers["Proxy-Authorization"] for request in proxy.seen} == {"Basic bWU6cEBzcw=="}
    assert (set(gms.snapshot().entities), set(mock_gms.snapshot().entities)) == ({B}, {C})


@pytest.mark.parametrize("status", [400, 408, 429, 500, 502, 503])
def test_a_write_is_never_given_up_unless_the_server_calls_it_invalid(status):
    with (
        serving(lambda seen: (status if A in urns_in(seen) else 200, b"{}")) as server,
        pytest.raises(Unavailable, match=str(status)),
    ):
        sender(server.url, retries=0).send(map(present, (B, A, C)))


def test_without_a_number_of_retries_it_backs_off_until_the_deadline(mock_gms):
    mock_gms.inject(Fault(status=503, times=8))
    delivery, pauses = sender(mock_gms.url, retries=None, deadline=time.monotonic() + 600), []
    delivery.pause = lambda failure, seconds: pauses.append(seconds)
    delivery.send([present(A)])
    assert mock_gms.aspect(A, "status")
    assert (pauses[:6] == sorted(pauses[:6]), pauses[0] <= 0.1, 3 < pauses[-1] <= 5) == (True, True, True)
    delivery.deadline = time.monotonic()
    with pytest.raises(Unavailable):
        delivery.send([present(B)])


def test_a_forbidden_entity_type_costs_only_its_own_writes():
    with MockGms(deployment=Deployment(forbidden=("dataset",))) as gms:
        refused = sender(gms.url).send(map(present, (A, B, C, job("load"), D, FLOW)))
    assert set(gms.snapshot().entities) == {job("load"), FLOW}
    assert [text.split(": ")[0] for text in refused] == [A, B, C, D]
    assert "Edit Entity" in refused[0]


def test_a_token_that_may_write_nothing_is_an_outage():
    with (
        MockGms(deployment=Deployment(forbidden=("dataset", "dataFlow"))) as gms,
        pytest.raises(Unavailable, match="nothing may be written"),
    ):
        sender(gms.url).send([present(A), present(B)], witnesses=[present(FLOW)])


@pytest.mark.parametrize(("version", "warns"), [("0.15.0", True), ("1.1.0", True), ("1.2.0", False)])
def test_a_server_that_is_too_old_is_named(version, warns):
    with MockGms(deployment=Deployment(version=version)) as gms:
        assert (version in (sender(gms.url).age_warning() or "")) == warns


@pytest.mark.parametrize(
    ("status", "body", "error", "said"),
    [
        (408, b"", Passing, "answers 408"),
        (429, b"[]", Passing, "answers 429"),
        (500, b'{"message": "it broke"}', Passing, "answers 500 it broke"),
        (413, b"", Invalid, "answers 413"),
        (422, b"", Invalid, "answers 422"),
        (400, b'{"status": 400, "message": "bad"}', Invalid, "answers 400 bad"),
        (400, b'{"status": 400}', Unavailable, "answers 400"),
        (403, b"", Forbidden, "answers 403"),
        (404, b"", Unavailable, "answers 404"),
        (
            300,
            b"",
            Unavailable,
            "answers 300 with a redirect, which is not followed; configure the final address",
        ),
        (200, b"5", Unavailable, "answers 200 but not as a GMS does"),
    ],
)
def test_each_answer_is_told_apart_and_names_the_server(status, body, error, said):
    with serving(lambda _: (status, body)) as server, pytest.raises((Unavailable, Refused)) as raised:
        Gms(f"{server.url}/api/").write([present(A)], 5)
    assert (raised.type, str(raised.value)) == (error, f"the GMS at {server.url}/api {said}")
    assert server.seen[0].target == "/api/aspects?action=ingestProposal"


def test_a_write_carries_the_headers_and_the_mode():
    with serving() as server:
        Gms(server.url, " key ", headers={"X-Team": "a"}).write([present(A).if_absent()], 5)
        Gms(server.url.removeprefix("http://"), " ", asynchronous=False).write([present(A)], 5)
    first, second = server.seen
    expected = {"Authorization": "Bearer key", "X-Team": "a", "User-Agent": "urnproof-emitters"}
    expected |= {"Content-Type": "application/json", "X-RestLi-Protocol-Version": "2.0.0"}
    assert first.headers.items() >= expected.items()
    assert (first.body["async"], first.body["proposal"]["headers"]) == ("true", {"If-None-Match": "*"})
    assert (second.body["async"], "Authorization" in second.headers) == ("false", False)


@pytest.mark.parametrize(
    ("url", "token"), [("ftp://gms", ""), ("http://me:pw@gms", ""), ("http://", ""), ("gms", "a\nb")]
)
def test_an_address_or_a_token_that_cannot_be_used_is_refused(url, token):
    with pytest.raises(ValueError, match="line break" if token else "with no password"):
        Gms(url, token)


@pytest.mark.parametrize(("retry_after", "pauses"), [("", [0.1, 0.2, 0.4]), ("3", [3] * 3), ("60", [5] * 3)])
def test_the_pauses_double_and_heed_the_server(retry_after, pauses):
    with serving(lambda _: (429, b"", {"Retry-After": retry_after})) as server:
        delivery, taken = sender(server.url, retries=3), []
        delivery.pause = lambda failure, seconds: taken.append(seconds)
        with pytest.raises(Passing):
            delivery.send([present(A)])
    assert all(0.75 * most <= seconds <= most for seconds, most in zip(taken, pauses, strict=True))


def test_a_search_goes_through_every_page_and_a_refused_one_says_why():
    def answer(seen):
        at = seen.body["variables"]["scrollId"]
        page = {
            "nextScrollId": None if at else "more",
            "searchResults": [{"entity": {"urn": B if at else A}}],
        }
        return 200, json.dumps({"data": {"scrollAcrossEntities": page}}).encode()

    with serving(answer) as server:
        assert list(sender(server.url).search(["DATASET"], platform="p", instance=None)) == [A, B]
    assert server.seen[0].body["variables"]["orFilters"] == [
        {"and": [{"field": "platform", "values": ["p"]}]}
    ]
    refusal = json.dumps({"errors": [{"message": f"no {TOKEN}"}]}).encode()
    with serving(lambda _: (200, refusal)) as server, pytest.raises(Invalid, match=r"answers no \*\*\*$"):
        list(sender(server.url, TOKEN).search(["DATASET"]))


def test_large_writes_are_spread_over_requests():
    with serving() as server:
        sender(server.url).send(
            upsert(urn, "datasetProperties", description="x" * 300_000) for urn in (A, B, C, D)
        )
    assert list(map(urns_in, server.seen)) == [[A, B], [C, D]]
