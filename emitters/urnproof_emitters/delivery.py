"""Gets writes stored over any transport. It batches them, retries, and skips those that are refused."""

import itertools
import math
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from urnproof_emitters import urns
from urnproof_emitters.proposals import IF_ABSENT, UPSERT, Proposal, Value
from urnproof_emitters.transport import Forbidden, Invalid, Passing, Refused, Stored, Transport, Unavailable

T = TypeVar("T")

# Before it, a server drops our patches or fails on them, though it has answered 200.
OLDEST_SERVER = (1, 2)
# DataHub's own client sends at most 200 at once. The size is below what proxies commonly allow.
BATCH, _BATCH_BYTES = 200, 800_000
FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0
_VERSION_SECONDS = 3
_PAGE = 1000
_SCROLL = """query($types: [EntityType!], $orFilters: [AndFilterInput!], $batchSize: Int, $scrollId: String) {
  scrollAcrossEntities(
    input: {query: "*", types: $types, orFilters: $orFilters, count: $batchSize, scrollId: $scrollId}
  ) { nextScrollId searchResults { entity { urn } } }
}"""

# Given the failure and the seconds to wait, returns when the next attempt may begin.
Pause = Callable[[Passing, float], None]


class Delivery:
    """Sends and reads through one transport.

    Nothing is tried or awaited after `deadline`, a time of the monotonic clock. Not thread-safe.
    """

    def __init__(
        self, transport: Transport, timeout: float, retries: int | None = None, deadline: float = math.inf
    ) -> None:
        """`timeout` is for each attempt. Without a number of `retries`, it tries until the deadline."""
        self.transport, self._timeout, self._retries = transport, timeout, retries
        self.deadline = deadline
        self.pause: Pause = lambda failure, seconds: time.sleep(seconds)
        # When the attempt that is under way began.
        self.busy_since: float | None = None
        self._last_accepted: list[Proposal] = []

    def close(self) -> None:
        self.transport.close()

    def send(self, proposals: Iterable[Proposal], witnesses: Sequence[Proposal] = ()) -> list[str]:
        """Send the writes, in order for each URN, and describe any that can never be stored.

        Raises Unavailable.

        A write that gets 403 is skipped only if a later one is accepted. Otherwise the token may have lost
        all its rights for a while. `witnesses` are harmless writes that may be sent, early or again, to find
        that out.
        """
        refused: list[str] = []
        forbidden: list[str] = []
        for batch in _batches(_storable(compacted(proposals), refused)):
            for part, refusal in self._write(batch):
                if isinstance(refusal, Forbidden):
                    forbidden.append(f"{part[0].urn}: the token needs the privilege Edit Entity: {refusal}")
                elif refusal:
                    refused.append(f"{part[0].aspect} of {part[0].urn}: {refusal}")
                else:
                    self._last_accepted = [part[-1]]
                    refused += forbidden
                    forbidden.clear()
        if forbidden and all(self._refusal([witness]) for witness in (*self._last_accepted, *witnesses)):
            raise Unavailable(f"nothing may be written, such as {forbidden[0]}")
        return refused + forbidden

    def read(self, wanted: Sequence[str], aspects: Sequence[str], *, once: bool = False) -> Stored | None:
        """Read aspects of entities that are all of one type.

        None if the token, a proxy or the transport does not allow reads.
        """
        found: Stored = {}
        for start in range(0, len(wanted), BATCH):
            call = partial(self.transport.read, wanted[start : start + BATCH], aspects)
            try:
                found |= self._attempts(call, 0 if once else self._retries)
            except Passing:
                raise
            except (Unavailable, Refused):
                return None
        return found

    def query(self, graphql: str, **variables: object) -> Value:
        """Raises Unavailable or Refused. It gives up soon, as search may be down while writes work."""
        return self._attempts(partial(self.transport.query, graphql, variables), self._retries or 1)

    def search(self, types: Sequence[str], **fields: str | None) -> Iterator[str]:
        """The entities of these GraphQL types that are not soft-deleted, and have the values that are set."""
        rules = [{"field": name, "values": [value]} for name, value in fields.items() if value]
        page: Value = {"nextScrollId": None}
        while True:
            asked = {"orFilters": [{"and": rules}], "batchSize": _PAGE, "scrollId": page["nextScrollId"]}
            page = self.query(_SCROLL, types=types, **asked)["scrollAcrossEntities"]
            yield from (result["entity"]["urn"] for result in page["searchResults"] or ())
            if not (page["nextScrollId"] and page["searchResults"]):
                return

    def age_warning(self) -> str | None:
        """A warning if the server is too old, else None. Raises Unavailable or Refused."""
        version = self._attempts(lambda timeout: self.transport.version(min(timeout, _VERSION_SECONDS)), 0)
        # DataHub Cloud numbers its releases 0.3.N, and a build from source may have no number.
        found = re.match(r"v?(?!0\.3\.)(\d+)\.(\d+)", str(version))
        if not found or (int(found[1]), int(found[2])) >= OLDEST_SERVER:
            return None
        oldest = ".".join(map(str, OLDEST_SERVER))
        return f"the server is {version}, and one before {oldest} drops our lineage, tags and owners unseen"

    def _write(self, batch: list[Proposal]) -> Iterator[tuple[list[Proposal], Refused | None]]:
        """Write a batch, splitting it while it is refused.

        Yields each part with its refusal, or None if it was stored.
        """
        refusal = self._refusal(batch)
        parts = _parts(batch, refusal) if refusal else [batch]
        if len(parts) == 1:
            yield batch, refusal
        else:
            for part in parts:
                yield from self._write(part)

    def _refusal(self, batch: list[Proposal]) -> Refused | None:
        try:
            self._attempts(partial(self.transport.write, batch), self._retries)
        except Refused as refusal:
            return refusal
        return None

    def _attempts(self, call: Callable[[float], T], retries: int | None) -> T:
        failure, pause = Passing("DataHub has not answered in time"), FIRST_PAUSE
        for number in itertools.count():
            if (left := self.deadline - time.monotonic()) <= 0:
                break
            self.busy_since = time.monotonic()
            try:
                return call(min(self._timeout, left))
            except Passing as error:
                failure = error
            finally:
                self.busy_since = None
            if number == retries:
                break
            # Workers that failed together should not all come back together.
            seconds = min(max(pause * random.uniform(0.75, 1), failure.retry_after), _LONGEST_PAUSE)
            self.pause(failure, max(min(seconds, self.deadline - time.monotonic()), 0))
            pause = min(2 * pause, _LONGEST_PAUSE)
        raise failure


def _parts(batch: list[Proposal], refusal: Refused) -> list[list[Proposal]]:
    """Split a refused batch: into halves to find an invalid write, or by entity type and then by URN for a
    403.
    """
    if isinstance(refusal, Invalid):
        return list(filter(None, [batch[: len(batch) // 2], batch[len(batch) // 2 :]]))
    is_mixed = len({urns.kind(proposal.urn) for proposal in batch}) > 1
    groups = defaultdict(list)
    for proposal in batch:
        groups[urns.kind(proposal.urn) if is_mixed else proposal.urn].append(proposal)
    return list(groups.values())


def compacted(proposals: Iterable[Proposal]) -> list[Proposal]:
    """Remove repeated writes, keeping the last, and each CREATE of an aspect that another write covers.

    A server that skips a CREATE also skips the earlier writes of that aspect in the batch.
    """
    listed = list(dict.fromkeys(reversed(list(proposals))))[::-1]
    written = {proposal[:2] for proposal in listed if proposal.change == UPSERT}
    kept = []
    for proposal in listed:
        if proposal.change != IF_ABSENT or proposal[:2] not in written:
            kept.append(proposal)
        written.add(proposal[:2])
    return kept


def _storable(proposals: Iterable[Proposal], refused: list[str]) -> Iterator[Proposal]:
    problems: dict[str, str | None] = {}
    for proposal in proposals:
        if (urn := proposal.urn) not in problems:
            problems[urn] = urns.problem_as_entity(urn)
            refused += [f"{urn}: {problems[urn]}"] if problems[urn] else []
        if not problems[urn]:
            yield proposal


def _batches(proposals: Iterable[Proposal]) -> Iterator[list[Proposal]]:
    batch: list[Proposal] = []
    size = 0
    created: set[tuple[str, str]] = set()
    for proposal in proposals:
        # With its envelope, and the second escaping of its quotes.
        more = len(proposal.body) + proposal.body.count('"') + len(proposal.urn) + 200
        # A server would apply a patch to the value of a CREATE before it, though it skips that CREATE.
        if batch and (len(batch) >= BATCH or size + more > _BATCH_BYTES or proposal[:2] in created):
            yield batch
            batch, size, created = [], 0, set()
        batch.append(proposal)
        size += more
        if proposal.change == IF_ABSENT:
            created.add(proposal[:2])
    if batch:
        yield batch
