"""Sending in the background, with one thread and a bounded queue, for callers that must not be held up."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from urnproof_emitters.gms import Gms, Unavailable
from urnproof_emitters.proposals import EVENTS, IF_ABSENT, Proposal, Value

log = logging.getLogger(__name__)

MAX_QUEUED_BYTES = 32 << 20
# A proposal that this process sent so lately is not sent again.
REMEMBERED_SECONDS = 600
_MAX_REMEMBERED = 50_000


class Parcel(NamedTuple):
    """`prelude` is given the first proposal's aspect as it is stored, and gives proposals to send before."""

    proposals: Sequence[Proposal]
    prelude: Callable[[Value], list[Proposal]] | None = None


class Outbox:
    def __init__(self, connect: Callable[[], Gms], patience: float, *, threaded: bool = True) -> None:
        """`connect` is called by the sender, and again after a failure. `patience` bounds `wait`."""
        self._connect, self._patience, self._threaded = connect, patience, threaded
        self._gms: Gms | None = None
        self._start_afresh()
        # What is queued is the parent's to send, and its thread may have held the lock.
        os.register_at_fork(after_in_child=self._start_afresh)

    def _start_afresh(self) -> None:
        self._changed = threading.Condition(threading.Lock())
        self._queue: list[Parcel] = []
        self._bytes = self._unsent = 0
        self._sending = False
        self._due: float | None = None
        self._sent: dict[tuple[str, ...], tuple[int, float]] = {}

    def put(self, parcel: Parcel) -> None:
        size = _size(parcel)
        with self._changed:
            full = self._bytes + size > MAX_QUEUED_BYTES
            idle = not (full or self._sending)
            if not full:
                self._queue.append(parcel)
                self._bytes += size
                self._unsent += len(parcel.proposals)
                self._sending, self._due = True, time.monotonic() + self._patience
        if full:
            log.warning("DataHub: the queue is full, so %d proposals are dropped", len(parcel.proposals))
        elif idle and self._threaded:
            self._start_sender()
        elif idle:
            self._drain()

    def _start_sender(self) -> None:
        try:
            # It ends when the queue is empty, so a process that forks later has no thread of ours.
            threading.Thread(target=self._drain, name="urnproof-outbox", daemon=True).start()
        except RuntimeError:
            self._sending = False
            raise

    def wait(self) -> None:
        """Until all is sent, or `patience` has passed since the last `put`."""
        with self._changed:
            due, self._due = self._due, None
            if due is None or self._changed.wait_for(lambda: not self._sending, due - time.monotonic()):
                return
            unsent = self._unsent
        log.warning(
            "DataHub: %d proposals are not sent after %g s, and are dropped if this process ends first",
            unsent,
            self._patience,
        )

    def _drain(self) -> None:
        while True:
            with self._changed:
                parcels, self._queue = self._queue, []
                if not parcels:
                    self._sending = False
                    self._changed.notify_all()
                    return
            count = sum(len(parcel.proposals) for parcel in parcels)
            try:
                self._send(parcels)
            except Exception as error:
                trace = not isinstance(error, Unavailable | ValueError)
                log.warning("DataHub: %d proposals are dropped: %s", count, error, exc_info=trace)
                self._disconnect()
            with self._changed:
                self._bytes -= sum(map(_size, parcels))
                self._unsent -= count

    def _disconnect(self) -> None:
        if self._gms:
            self._gms.close()
        self._gms = None
        # Part of a failed delivery may have been stored.
        self._sent.clear()

    def _send(self, parcels: list[Parcel]) -> None:
        gms = self._gms = self._gms or self._connect()
        fresh: list[Proposal] = []
        for parcel in parcels:
            if parcel.prelude:
                fresh += filter(self._is_new, parcel.prelude(self._stored(gms, parcel.proposals[0])))
            fresh += filter(self._is_new, parcel.proposals)
        for refusal in gms.send(fresh):
            log.warning("DataHub cannot store %s", refusal)

    def _stored(self, gms: Gms, proposal: Proposal) -> Value:
        try:
            stored = gms.aspect(proposal.urn, proposal.aspect)
        except Unavailable as error:
            if error.status != 403:
                raise
            # A token that may only write.
            return {}
        if stored is None:
            # It may have been deleted, and with it more of what we have sent.
            self._sent.clear()
        return stored or {}

    def _is_new(self, proposal: Proposal) -> bool:
        """Also remembers it."""
        key, now = proposal[: 3 if proposal.aspect in EVENTS else 2], time.monotonic()
        known, expires = self._sent.get(key, (0, 0.0))
        if expires > now and (known == hash(proposal) or proposal.change == IF_ABSENT):
            return False
        if len(self._sent) >= _MAX_REMEMBERED:
            self._sent.clear()
        self._sent[key] = hash(proposal), now + REMEMBERED_SECONDS
        return True


def _size(parcel: Parcel) -> int:
    # With what Python keeps beside the text.
    return sum(len(each.urn) + len(each.body) + 200 for each in parcel.proposals)
