import logging
import os
import ssl
import threading
import traceback

import pytest
import trustme
from servers import serving, urns_in

from helpers import dataset, job, wait_for
from urnproof.gms.faults import Fault
from urnproof.gms.server import MockGms
from urnproof_emitters import outbox, proposals
from urnproof_emitters.connection import Tls
from urnproof_emitters.gms import Gms, Unavailable
from urnproof_emitters.outbox import Outbox, Parcel
from urnproof_emitters.proposals import present, upsert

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
        assert Gms(server.url + "/gms/", TOKEN).send(sent + sent[:10]) == []
    assert [len(urns_in(each)) for each in server.seen] == [200, 200, 50]
    assert {each.target for each in server.seen} == {"/gms/aspects?action=ingestProposalBatch"}
    assert len({each.client for each in server.seen}) == 1
    assert server.seen[0].headers["Authorization"] == f"Bearer {TOKEN}"


def test_the_last_write_wins_also_if_it_repeats_an_earlier_one(mock_gms):
    Gms(mock_gms.url).send([present(A), upsert(A, "status", removed=True), present(A)])
    assert mock_gms.aspect(A, "status") == {"removed": False}


def test_non_ascii_names_arrive_whole_in_a_batch_and_singly(mock_gms):
    urn = dataset("größen.集計.😀")
    Gms(mock_gms.url).send([upsert(urn, "datasetProperties", name="é😀"), upsert(A, "status", removed="no")])
    assert mock_gms.aspect(urn, "datasetProperties")["name"] == "é😀"


def test_one_bad_aspect_loses_nothing_else(mock_gms):
    too_long = dataset("x" * 600)
    refused = Gms(mock_gms.url).send(
        [present(A), upsert(B, "status", removed="no"), present(too_long), present(C)]
    )
    assert set(mock_gms.snapshot().entities) == {A, C}
    assert ["longer than 512" in refused[0], B in refused[1], len(refused)] == [True, True, 2]


def test_a_server_with_no_batch_action_gets_single_proposals():
    with serving(lambda seen: (400 if "Batch" in seen.target else 200, b"{}")) as server:
        assert Gms(server.url).send([present(A), present(B)]) == []
    assert [urns_in(each) for each in server.seen[1:]] == [[A], [B]]


@pytest.mark.parametrize("status", [400, 403, 500])
def test_a_status_is_blamed_on_an_aspect_only_while_others_are_taken(status):
    everything = [present(each) for each in (A, B, C, D)]
    with serving(lambda seen: (status if A in urns_in(seen) else 200, b"{}")) as server:
        [refusal] = Gms(server.url, retries=0).send(everything)
    assert A in refusal
    with serving(lambda seen: (status, b"{}")) as server, pytest.raises(Unavailable):
        Gms(server.url, retries=0).send(everything)
    assert len(server.seen) == 4
    # The outage begins after the first single proposal.
    with (
        serving(lambda seen: (200 if len(server.seen) == 2 else status, b"{}")) as server,
        pytest.raises(Unavailable),
    ):
        Gms(server.url, retries=0).send(everything)


@pytest.mark.parametrize(
    ("fault", "requests"), [(Fault(status=503), 3), (Fault(status=429), 3), (Fault(status=401), 1)]
)
def test_retries_are_bounded_and_only_for_what_may_pass(mock_gms, fault, requests):
    mock_gms.inject(fault)
    with pytest.raises(Unavailable, match=str(fault.status)):
        Gms(mock_gms.url, retries=2).send([present(A)])
    assert len(mock_gms.requests) == requests


def test_a_request_that_hangs_is_sent_again(mock_gms):
    mock_gms.inject(Fault(connection="hang", times=1))
    Gms(mock_gms.url, timeout=0.5).send([present(A)])
    assert mock_gms.aspect(A, "status")


def test_a_connection_that_the_server_closed_costs_no_retry():
    with serving(hangs_up=True) as server:
        gms = Gms(server.url, retries=0)
        for urn in (A, B, C):
            gms.send([present(urn)])
    assert [urns_in(each) for each in server.seen] == [[A], [B], [C]]


def test_a_login_page_is_no_acceptance():
    with (
        serving(lambda seen: (200, b"<html>Sign in</html>")) as server,
        pytest.raises(Unavailable, match="not as a GMS"),
    ):
        Gms(server.url).send([present(A)])


def test_the_token_follows_no_redirect():
    with serving() as elsewhere, serving(lambda seen: (307, b"", {"Location": elsewhere.url})) as server:
        with pytest.raises(Unavailable, match="redirect"):
            Gms(server.url, TOKEN).send([present(A)])
        assert elsewhere.seen == []


def test_the_token_is_in_no_error():
    echo = b'{"message": "bad token %s"}' % TOKEN.encode()
    with serving(lambda seen: (401, echo)) as server:
        for attempt in (
            lambda: Gms(server.url, TOKEN).send([present(A)]),
            lambda: Gms(server.url, f"{TOKEN}\nX-Other: 1"),
            lambda: Gms(server.url.replace("//", f"//user:{TOKEN}@")),
        ):
            with pytest.raises((Unavailable, ValueError)) as raised:
                attempt()
            assert TOKEN not in "".join(traceback.format_exception(raised.value))


def test_tls_is_verified(secure):
    gms, authority = secure
    with pytest.raises(Unavailable, match="CERTIFICATE_VERIFY_FAILED"):
        Gms(gms.url, TOKEN).send([present(A)])
    assert gms.requests == []
    Gms(gms.url, TOKEN, tls=Tls(ca_file=authority)).send([present(B)])
    Gms(gms.url, TOKEN, tls=Tls(verify=False)).send([present(C)])
    assert set(gms.snapshot().entities) == {B, C}


def test_proxies_are_honoured(secure, mock_gms, monkeypatch):
    gms, authority = secure
    with serving() as proxy:
        for name in ("http_proxy", "HTTPS_PROXY"):
            monkeypatch.setenv(name, proxy.url.replace("//", "//me:p%40ss@"))
        Gms(mock_gms.url).send([present(A)])
        Gms(gms.url, TOKEN, tls=Tls(ca_file=authority)).send([present(B)])
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Gms(mock_gms.url).send([present(C)])
    plain, tunnel = proxy.seen
    assert plain.target == f"{mock_gms.url}/aspects?action=ingestProposalBatch"
    assert (tunnel.method, "Authorization" in tunnel.headers) == ("CONNECT", False)
    assert {each.headers["Proxy-Authorization"] for each in proxy.seen} == {"Basic bWU6cEBzcw=="}
    assert (set(gms.snapshot().entities), set(mock_gms.snapshot().entities)) == ({B}, {C})


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_has_a_connection_and_a_queue_of_its_own():
    release = threading.Event()

    def answer(seen):
        release.wait(30 if urns_in(seen) == [A] else 0)
        return 200, b"{}"

    with serving(answer) as server:
        box = Outbox(lambda: Gms(server.url, timeout=60), 60)
        box.put(Parcel([present(A)]))
        wait_for(lambda: server.seen)
        box.put(Parcel([present(B)]))
        if not (child := os.fork()):
            box.put(Parcel([present(C)]))
            box.wait()
            os._exit(0)
        os.waitpid(child, 0)
        release.set()
        box.wait()
    first, forked, second = server.seen
    assert [urns_in(each) for each in server.seen] == [[A], [C], [B]]
    assert first.client == second.client != forked.client


def test_the_outbox_sends_no_repeat_unless_the_first_was_lost(mock_gms, caplog):
    box = Outbox(lambda: Gms(mock_gms.url, retries=0), 60)
    mock_gms.inject(Fault(status=503, times=1))
    for _ in range(3):
        box.put(Parcel([present(A)]))
        box.wait()
    assert [each.status for each in mock_gms.requests] == [503, 200]
    assert "1 proposals are dropped" in caplog.text


def test_a_backlog_has_one_thread_and_a_bounded_queue_and_its_drops_are_logged(mock_gms, caplog, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_QUEUED_BYTES", 3000)
    mock_gms.inject(Fault(latency=60))
    box = Outbox(lambda: Gms(mock_gms.url, timeout=120), 0.01)
    with caplog.at_level(logging.WARNING):
        for number in range(50):
            box.put(Parcel([present(dataset(f"t{number:02}"))]))
            box.wait()
    assert sum(each.name == "urnproof-outbox" for each in threading.enumerate()) == 1
    dropped = caplog.text.count("the queue is full")
    assert 30 < dropped < 50
    assert "are not sent after" in caplog.text
    mock_gms.heal()
    wait_for(lambda: len(mock_gms.snapshot().entities) == 50 - dropped)
    wait_for(lambda: all(each.name != "urnproof-outbox" for each in threading.enumerate()))


def test_incomplete_lineage_adds_to_what_is_stored_and_complete_lineage_replaces_it(mock_gms):
    gms, urn = Gms(mock_gms.url), job("load")
    columns = [(f"urn:li:schemaField:({each},a/b~c)", f"urn:li:schemaField:({D},x)") for each in (A, B)]
    gms.send(proposals.job_lineage(urn, [A], [D], [], columns[:1], complete=True))
    gms.send(proposals.job_lineage(urn, [B], [], [], columns[1:], complete=False))
    stored = mock_gms.aspect(urn, "dataJobInputOutput")
    assert (stored["inputDatasets"], stored["inputDatasetEdges"]) == ([A], [{"destinationUrn": B}])
    assert stored["fineGrainedLineages"][0]["upstreams"] == [up for up, _ in columns]
    gms.send(proposals.job_lineage(urn, [C], [], [], complete=True))
    assert A not in (text := str(mock_gms.aspect(urn, "dataJobInputOutput")))
    assert B not in text
    assert mock_gms.losses == []
