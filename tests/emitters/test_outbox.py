"""The listener's queue and its thread."""

import logging
import os
import threading
import time

import pytest
from servers import sender, serving, urns_in

from helpers import dataset, wait_for
from urnproof.gms.faults import Fault
from urnproof_emitters import outbox, time_limit
from urnproof_emitters.outbox import Outbox, Parcel
from urnproof_emitters.proposals import present

A, B, C = (dataset(name) for name in "abc")


def wait(box, seconds=60):
    box.wait(time.monotonic() + seconds)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_has_a_connection_and_a_queue_of_its_own():
    release = threading.Event()

    def answer(seen):
        release.wait(30 if urns_in(seen) == [A] else 0)
        return 200, b"{}"

    with serving(answer) as server:
        box = Outbox(lambda: sender(server.url, timeout=60))
        box.put(Parcel([present(A)]))
        wait_for(lambda: server.seen)
        box.put(Parcel([present(B)]))
        if not (child := os.fork()):
            box.put(Parcel([present(C)]))
            wait(box)
            os._exit(0)
        os.waitpid(child, 0)
        release.set()
        wait(box)
    first, forked, second = server.seen
    assert [urns_in(request) for request in server.seen] == [[A], [C], [B]]
    assert first.client == second.client != forked.client


def test_the_outbox_sends_no_repeat_unless_the_first_was_lost(mock_gms, caplog):
    box = Outbox(lambda: sender(mock_gms.url, retries=0))
    mock_gms.inject(Fault(status=503, times=1))
    for _ in range(3):
        box.put(Parcel([present(A)]))
        wait(box)
    assert [request.status for request in mock_gms.requests] == [503, 200]
    assert "1 proposals are dropped" in caplog.text


def test_a_backlog_has_one_thread_and_a_bounded_queue_and_its_drops_are_logged(mock_gms, caplog, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_QUEUED_BYTES", 3000)
    mock_gms.inject(Fault(latency=60))
    box = Outbox(lambda: sender(mock_gms.url, timeout=120))
    with caplog.at_level(logging.WARNING):
        for number in range(50):
            box.put(Parcel([present(dataset(f"t{number:02}"))]))
            wait(box, 0.01)
    assert sum(thread.name == "urnproof-outbox" for thread in threading.enumerate()) == 1
    dropped = caplog.text.count("the queue is full")
    assert 30 < dropped < 50
    assert "are dropped if this process ends now" in caplog.text
    mock_gms.heal()
    wait_for(lambda: len(mock_gms.snapshot().entities) == 50 - dropped)
    wait_for(lambda: all(thread.name != "urnproof-outbox" for thread in threading.enumerate()))


def test_nobody_waits_at_an_address_where_nothing_listens_and_the_thread_goes_on(mock_gms):
    mock_gms.inject(Fault(connection="refuse"))
    box = Outbox(lambda: sender(mock_gms.url, retries=None))
    box.put(Parcel([present(A)]))
    # If it waited this long, the test would not end.
    wait(box, 3600)
    assert mock_gms.requests == []
    mock_gms.heal()
    wait_for(lambda: mock_gms.aspect(A, "status"))


def test_an_attempt_that_hangs_leaves_time_for_another(mock_gms):
    mock_gms.inject(Fault(connection="hang", times=1))
    box = Outbox(lambda: sender(mock_gms.url, timeout=3600, retries=None))
    box.put(Parcel([present(A)]))
    wait(box, 4)
    assert mock_gms.aspect(A, "status")


def test_what_was_deleted_from_the_catalog_is_sent_again(mock_gms):
    box = Outbox(lambda: sender(mock_gms.url))
    for _ in range(2):
        mock_gms.reset()
        box.put(Parcel([present(A), present(B)], (A, "status"), prelude=lambda stored: []))
        wait(box)
        assert set(mock_gms.snapshot().entities) == {A, B}


@pytest.mark.parametrize(("raised", "seen"), [(KeyError("a"), KeyError), (SystemExit(3), RuntimeError)])
def test_an_error_in_a_call_with_a_time_limit_never_ends_the_task(raised, seen):
    def call():
        raise raised

    with pytest.raises(seen):
        time_limit.within(60, call)
