"""How a GMS applies a batch of writes: as one transaction, or each write by itself.

A sync request is a transaction. An async one goes through Kafka, where the default consumer takes one write
at a time and the quickstart's takes a batch. Writes that only the quickstart would lose are reported as
`fragile`.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

import msgspec

from urnproof.gms.store import FOUND_LATE, Problem, Refusal, Store
from urnproof.gms.wire import Write

# They end a transaction. A condition that fails in a consumer's batch costs only its own write.
_THROWN = frozenset([Problem.PATCH, Problem.PATCH_RESULT, Problem.SCHEMA, Problem.MALFORMED])
_WHOLE_BATCH = "its whole batch is lost with it"


def apply(store: Store, writes: Sequence[Write], fatal: Container[Problem], *, later: bool) -> list[Write]:
    """Apply a batch, and return the writes that were stored.

    A `fatal` problem that is found before the reply raises Refusal.
    """
    if not later:
        return _transaction(store, _untangled(store, writes), fatal, "rejected")
    early = {problem for problem in Problem if problem in fatal and problem not in FOUND_LATE}
    if store.deployment.quickstart:
        return _consumed_together(store, writes, early)
    tangles, shares_batch = list(_tangles(store, writes)), len(writes) > 1
    try:
        stored = store.apply(writes, early)
    except Refusal as refusal:
        if refusal.problem in _THROWN and shares_batch:
            store.lose("fragile", f"it gets 200, and {_WHOLE_BATCH}", refusal.write)
        raise
    for at, reason in tangles:
        store.lose("fragile", reason, writes[at])
    for dropped in store.dropped if shares_batch else ():
        if dropped.problem in _THROWN:
            store.lose("fragile", _WHOLE_BATCH, dropped.write)
    return stored


def _consumed_together(store: Store, writes: Sequence[Write], early: set[Problem]) -> list[Write]:
    """Apply an async batch as the quickstart does. It checks only the envelopes before it replies."""
    for write in writes:
        if (refusal := store.refusal_on_sight(write)) and refusal.problem in early - _THROWN:
            store.lose("rejected", str(refusal), write)
            raise refusal.named()
    try:
        return _transaction(store, _untangled(store, writes), _THROWN, "dropped")
    except Refusal as thrown:
        for write in writes:
            if write is not thrown.write and not store.is_timeseries(write):
                store.lose("dropped", "another write of its batch fails in the consumer", write)
        return []


def _transaction(store: Store, writes: Sequence[Write], fatal: Container[Problem], kind: str) -> list[Write]:
    """Apply a batch as a transaction.

    Every write is validated first. Time series are sent before the rest, and stay if that fails.
    """
    losses = set(store.losses) if len(writes) > 1 else None
    try:
        return store.apply(writes, fatal, kind)
    except Refusal as refusal:
        if losses is None or (refusal.problem not in FOUND_LATE and kind == "rejected"):
            raise
        for write in writes if kind == "rejected" else ():
            if (earlier := store.refusal_on_sight(write)) and earlier.problem in fatal:
                store.losses = losses
                store.lose(kind, str(earlier), write)
                raise earlier.named() from None
        store.apply(filter(store.is_timeseries, writes))
        raise


def _untangled(store: Store, writes: Sequence[Write]) -> list[Write]:
    """Writes that, applied one by one, have the effect that these have in one transaction."""
    changed: dict[int, Write | None] = {}
    for at, reason in _tangles(store, writes):
        store.lose("dropped", reason, writes[at])
        is_skipped = _is_conditional_create(writes[at]) and reason is _FEEDS
        changed[at] = (
            msgspec.structs.replace(writes[at], change="UPSERT", headers=None) if is_skipped else None
        )
    return [kept for at, write in enumerate(writes) if (kept := changed.get(at, write))]


_FEEDS = "the patch after this skipped CREATE is applied to its value, and not to what was stored"
_OBSOLETE = "it is taken for obsolete, as a CREATE follows that is then skipped"


def _is_conditional_create(write: Write) -> bool:
    headers = {name.lower(): text for name, text in (write.headers or {}).items()}
    return write.change == "CREATE" and headers.get("if-none-match") == "*"


def _tangles(store: Store, writes: Sequence[Write]) -> Iterator[tuple[int, str]]:
    """The index of each write that a skipped CREATE spoils, with the reason.

    A transaction applies every write in memory, and only then skips a CREATE of something that exists.
    """
    contested = {
        (write.urn, write.aspect) for write in writes if write.headers and _is_conditional_create(write)
    }
    places = defaultdict(list)
    for at, write in enumerate(writes if contested else ()):
        if (write.urn, write.aspect) in contested:
            places[write.urn, write.aspect].append(at)
    for indexes in places.values():
        chain = [writes[at] for at in indexes]
        skipped = [
            _is_conditional_create(write)
            and (write.body != chain[step - 1].body if step else store.holds_other_than(write))
            for step, write in enumerate(chain)
        ]
        if skipped[-1]:
            yield from (
                (at, _OBSOLETE) for at, is_skipped in zip(indexes, skipped, strict=True) if not is_skipped
            )
            continue
        for step, write in enumerate(chain[1:]):
            if skipped[step] and write.change == "PATCH":
                yield indexes[step], _FEEDS
