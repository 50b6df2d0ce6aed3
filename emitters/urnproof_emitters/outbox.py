"""Sends writes from a background thread with a bounded queue, so that Airflow is not held up."""

import contextlib
import logging
import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from urnproof_emitters.delivery import FIRST_PAUSE, Delivery
from urnproof_emitters.proposals import EVENTS, IF_ABSENT, Proposal, Value
from urnproof_emitters.transport import Passing, Refused, Unavailable

log = logging.getLogger(__name__)
# It is quiet until its level is lowered. Airflow 3 would drop a message below INFO.
writes_log = logging.getLogger(f"{__name__}.writes")
writes_log.setLevel(logging.WARNING)

MAX_QUEUED_BYTES = 32 << 20
# A process that lives on, as a scheduler does, keeps trying for so long.
PERSISTENCE_SECONDS = 120
# A proposal that this process sent so lately is not sent again.
REMEMBERED_SECONDS = 600
_MAX_REMEMBERED = 50_000
# Nobody waits for more than so many attempts at an address where nothing listens.
_KNOCKS = 3
# Nor is an attempt broken off when less than this is left for the next.
_SHORTEST_ATTEMPT = 0.2

# A URN and the name of one of its aspects.
Place = tuple[str, str]
# Proposals that depend on what is stored. It gets {} if nothing is, and None if it cannot be read.
Derive = Callable[[Value | None], Iterable[Proposal]]


class Parcel(NamedTuple):
    """Writes to send together, and perhaps an aspect that must be read for them.

    `prelude` and `sequel` get that aspect, and return more writes to send before or after the parcel's own.
    If there is neither, the aspect is read in an idle moment and kept for the sequel of a later parcel.
    `removals` is called once the parcel is sent, and gets what the prelude got. If it fails, nothing else is
    lost.
    """

    proposals: Sequence[Proposal]
    reads: Place | None = None
    prelude: Derive | None = None
    sequel: Derive | None = None
    removals: Callable[[Delivery, Value | None], Iterable[Proposal]] | None = None


class _Aborted(Exception):
    pass


class Outbox:
    def __init__(self, connect: Callable[[], Delivery]) -> None:
        """`connect` is called in the sending thread, at first and after each failure."""
        self._connect = connect
        self._delivery: Delivery | None = None
        self._start_afresh()
        # What is queued is the parent's to send, and its thread may have held the lock.
        os.register_at_fork(after_in_child=self._start_afresh)

    def _start_afresh(self) -> None:
        self._changed = threading.Condition(threading.Lock())
        self._queue: list[Parcel] = []
        self._bytes = self._unsent = self._knocks = 0
        self._sending = self._aborted = False
        self._awaited_until = 0.0
        self._failure: Exception | None = None
        self._sent: dict[tuple[str, ...], tuple[int, float]] = {}
        self._read_ahead: dict[Place, Value | None] = {}
        # The server's version is asked after a parcel with a prelude, which only a scheduler sends.
        self._knows_version = False

    def put(self, parcel: Parcel) -> None:
        with self._changed:
            full = self._bytes + _size(parcel) > MAX_QUEUED_BYTES
            idle = not (full or self._sending)
            if not full:
                self._queue.append(parcel)
                self._count([parcel], 1)
                self._sending = True
        if full:
            log.warning("DataHub: the queue is full, so %d proposals are dropped", len(parcel.proposals))
        elif idle:
            try:
                # It ends when the queue is empty, so a process that forks later has no thread of ours.
                threading.Thread(target=self._drain, name="urnproof-outbox", daemon=True).start()
            except RuntimeError:
                self._sending = False
                raise

    def wait(self, until: float) -> None:
        """Wait until everything is sent, or at most `until` this time of the monotonic clock."""
        with self._changed:
            self._awaited_until, self._knocks = until, 0
            self._changed.notify_all()
            while self._sending and self._knocks < _KNOCKS and (left := until - time.monotonic()) > 0:
                self._changed.wait(min(left, FIRST_PAUSE))
                self._abort_if_stalled(until)
            self._awaited_until = 0
            unsent, failure = self._sending and self._unsent, self._failure
        if unsent:
            why = failure or "there is no answer yet"
            log.warning("DataHub: %d proposals are dropped if this process ends now: %s", unsent, why)

    def _abort_if_stalled(self, until: float) -> None:
        """Break off an attempt that has used half of the time that was left, so that there is time for
        another.
        """
        delivery, now = self._delivery, time.monotonic()
        if delivery and (since := delivery.busy_since) and _SHORTEST_ATTEMPT < until - now < now - since:
            self._aborted = True
            delivery.transport.abort()

    def _pause(self, failure: Passing, seconds: float) -> None:
        """Pause between attempts. The pause is shortened while a task waits for us."""
        began = time.monotonic()
        with self._changed:
            self._failure, self._knocks = failure, self._knocks + 1 if failure.is_down else 0
            self._changed.notify_all()
            if self._aborted:
                raise _Aborted
            while True:
                if self._awaited_until:
                    share = 0 if failure.is_down else (self._awaited_until - began) / 3
                    seconds = min(seconds, max(share, FIRST_PAUSE))
                if (left := began + seconds - time.monotonic()) <= 0:
                    return
                self._changed.wait(left)

    def _count(self, parcels: list[Parcel], sign: int) -> None:
        self._bytes += sign * sum(map(_size, parcels))
        self._unsent += sign * sum(len(parcel.proposals) + bool(parcel.sequel) for parcel in parcels)

    def _drain(self) -> None:
        while True:
            with self._changed:
                parcels, self._queue, self._aborted = self._queue, [], False
                if not parcels:
                    self._sending, self._failure = False, None
                    self._changed.notify_all()
                    return
            try:
                later = self._send(parcels)
            except _Aborted:
                # The next attempt takes along what has been queued since. A slow GMS may store it unanswered.
                later = parcels
                self._sent.clear()
            except Exception as error:
                count = sum(len(parcel.proposals) for parcel in parcels)
                trace = not isinstance(error, Unavailable | ValueError)
                log.warning("DataHub: %d proposals are dropped: %s", count, error, exc_info=trace)
                later = []
                self._disconnect()
            with self._changed:
                self._count(parcels, -1)
                self._count(later, 1)
                self._queue[:0] = later

    def _disconnect(self) -> None:
        if self._delivery:
            self._delivery.close()
        self._delivery = None
        # Part of a failed delivery may have been stored.
        self._sent.clear()

    def _send(self, parcels: list[Parcel]) -> list[Parcel]:
        """Send the parcels, and return those whose sequels still need a read.

        They are sent last, so that a read which fails loses nothing else.
        """
        delivery = self._delivery = self._delivery or self._connect()
        delivery.pause, delivery.deadline = self._pause, time.monotonic() + PERSISTENCE_SECONDS
        fresh: list[Proposal] = []
        later, removals = [], []
        has_more = any(parcel.proposals for parcel in parcels)
        for parcel in parcels:
            if parcel.reads and parcel.prelude:
                if not (stored := _read(delivery, parcel.reads)):
                    # It may have been deleted, and with it more of what we have sent.
                    self._sent.clear()
                fresh += filter(self._is_new, parcel.prelude(stored))
                removals += [partial(parcel.removals, delivery, stored)] if parcel.removals else []
            fresh += filter(self._is_new, parcel.proposals)
            if not (parcel.reads and parcel.sequel):
                # What was read for an earlier try of the task is out of date.
                if parcel.reads:
                    self._read_ahead.pop(parcel.reads, None)
                continue
            if parcel.reads in self._read_ahead:
                fresh += parcel.sequel(self._read_ahead.pop(parcel.reads))
            elif has_more:
                later.append(parcel._replace(proposals=()))
            else:
                fresh += parcel.sequel(_read(delivery, parcel.reads))
        _deliver(delivery, fresh)
        for find in removals:
            try:
                _deliver(delivery, list(filter(self._is_new, find())))
            except _Aborted:
                raise
            except Exception as error:  # noqa: BLE001
                log.warning("DataHub: removed flows and jobs stay in the catalog: %s", error)
                self._sent.clear()
        if not later:
            with contextlib.suppress(Unavailable, Refused, _Aborted):
                self._use_idle_time(delivery, parcels)
        return later

    def _use_idle_time(self, delivery: Delivery, parcels: list[Parcel]) -> None:
        last = parcels[-1]
        if last.reads and not (last.prelude or last.sequel or self._queue or self._awaited_until):
            self._read_ahead = {last.reads: _read(delivery, last.reads, once=True)}
        if not (self._knows_version or self._queue) and any(parcel.prelude for parcel in parcels):
            if warning := delivery.age_warning():
                log.warning("DataHub: %s", warning)
            self._knows_version = True

    def _is_new(self, proposal: Proposal) -> bool:
        """Whether this write has not been sent lately. It is remembered as sent."""
        key, now = proposal[: 3 if proposal.aspect in EVENTS else 2], time.monotonic()
        known, expires = self._sent.get(key, (0, 0.0))
        if expires > now and (known == hash(proposal) or proposal.change == IF_ABSENT):
            return False
        if len(self._sent) >= _MAX_REMEMBERED:
            self._sent.clear()
        self._sent[key] = hash(proposal), now + REMEMBERED_SECONDS
        return True


def wait_for_all(outboxes: Sequence[Outbox], until: float) -> None:
    """Wait for several outboxes at the same time, since each retries faster only while it is waited for."""
    others = [threading.Thread(target=other.wait, args=[until], daemon=True) for other in outboxes[1:]]
    for thread in others:
        thread.start()
    for first in outboxes[:1]:
        first.wait(until)
    for thread in others:
        thread.join()


def _deliver(delivery: Delivery, proposals: list[Proposal]) -> None:
    for proposal in proposals if writes_log.isEnabledFor(logging.INFO) else ():
        writes_log.info("DataHub: sending %s %s %s", proposal.urn, proposal.aspect, proposal.body)
    for refusal in delivery.send(proposals):
        log.warning("DataHub cannot store %s", refusal)


def _read(delivery: Delivery, place: Place, *, once: bool = False) -> Value | None:
    urn, aspect = place
    stored = delivery.read([urn], [aspect], once=once)
    return None if stored is None else stored.get(urn, {}).get(aspect, {})


def _size(parcel: Parcel) -> int:
    # With what Python keeps beside the text.
    return sum(len(proposal.urn) + len(proposal.body) + 200 for proposal in parcel.proposals)
