"""Sending proposals to a GMS, in batches, so that one bad aspect loses nothing else."""

import http.client
import json
import math
import ssl
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from urnproof_emitters import urns
from urnproof_emitters.connection import Connection, Tls
from urnproof_emitters.proposals import IF_ABSENT, PATCH, Proposal, Value

EMIT_MODES = {"ASYNC": True, "ASYNC_WAIT": True, "SYNC_PRIMARY": False, "SYNC_WAIT": False}
MAX_RETRIES = 10

# DataHub's own client sends at most 200 at once. The size is below what proxies commonly allow.
BATCH, _BATCH_BYTES = 200, 900_000
_PASSING = frozenset([429, 500, 502, 503, 504])
_BAD_ASPECT = frozenset([413, 422])
# These may be about one aspect or about every request.
_DOUBTFUL = frozenset([400, 403, 500])
# An old server has no batch action.
_NO_BATCH = _BAD_ASPECT | _DOUBTFUL | {404, 405}
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0


class Unavailable(Exception):
    """The GMS takes nothing now. The same proposals may succeed later."""

    def __init__(self, reason: str, status: int = 0) -> None:
        super().__init__(reason)
        self.status = status


class Gms:
    """Not safe between threads."""

    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        timeout: float = 10,
        retries: int = 2,
        tls: Tls | None = None,
        headers: Mapping[str, str] | None = None,
        asynchronous: bool = True,
        lifetime: float = math.inf,
    ) -> None:
        """After `lifetime` seconds no request is begun or waited for."""
        sent = {
            "Content-Type": "application/json",
            "User-Agent": "urnproof-emitters",
            "X-RestLi-Protocol-Version": "2.0.0",
            **({"Authorization": f"Bearer {token.strip()}"} if token and token.strip() else {}),
            **(headers or {}),
        }
        self._secrets = [each.strip() for each in (token, *(headers or {}).values()) if each and each.strip()]
        self._connection = Connection(url, sent, tls or Tls())
        self._timeout, self._deadline = timeout, time.monotonic() + lifetime
        self._retries = min(retries, MAX_RETRIES)
        self._mode = f'"async":"{str(asynchronous).lower()}"'

    def close(self) -> None:
        self._connection.close()

    def send(self, proposals: Iterable[Proposal]) -> list[str]:
        """Send them in order, each once, and say which can never be stored. Raises Unavailable."""
        refused: list[str] = []
        for batch in _batches(_storable(without_repeats(proposals), refused)):
            try:
                self._post("ingestProposalBatch", f'"proposals":[{",".join(batch.values())}]')
            except Unavailable as error:
                if error.status not in _NO_BATCH:
                    raise
                refused += self._singly(batch, error)
        return refused

    def aspect(self, urn: str, name: str) -> Value | None:
        """None if it is not stored. Raises Unavailable."""
        try:
            found = self._call("GET", f"/aspects/{quote(urn, safe='')}?aspect={name}&version=0", None)
        except Unavailable as error:
            if error.status == 404:
                return None
            raise
        return next(iter(found.get("aspect", {}).values()), None)

    def _singly(self, batch: dict[Proposal, str], cause: Unavailable) -> Iterator[str]:
        doubtful: list[Proposal] = []
        accepted = None
        for proposal, text in batch.items():
            if not (error := self._try_one(text)):
                accepted = text
            elif error.status in _BAD_ASPECT:
                yield f"{proposal.aspect} of {proposal.urn}: {error}"
            else:
                doubtful.append(proposal)
                if accepted is None and len(doubtful) >= 3:
                    raise cause
        for proposal in doubtful:
            # It is the aspect's fault only if the GMS takes another just before it.
            if accepted is None or self._try_one(accepted):
                raise cause
            if error := self._try_one(batch[proposal]):
                yield f"{proposal.aspect} of {proposal.urn}: {error}"

    def _try_one(self, text: str) -> Unavailable | None:
        try:
            self._post("ingestProposal", f'"proposal":{text}', _PASSING - _DOUBTFUL)
        except Unavailable as error:
            if error.status not in _BAD_ASPECT | _DOUBTFUL:
                raise
            return error
        return None

    def _post(self, action: str, fields: str, passing: frozenset[int] = _PASSING) -> None:
        self._call("POST", f"/aspects?action={action}", f"{{{fields},{self._mode}}}".encode(), passing)

    def _call(self, method: str, path: str, body: bytes | None, passing: frozenset[int] = _PASSING) -> Any:
        where, pause = f"the GMS at {self._connection.url}", _FIRST_PAUSE
        for left in range(self._retries, -1, -1):
            if (timeout := min(self._timeout, self._deadline - time.monotonic())) <= 0:
                raise Unavailable(f"{where} has not answered in time")
            try:
                reply = self._connection.request(method, path, body, timeout)
            except (OSError, http.client.HTTPException) as error:
                failure = Unavailable(self._hidden(f"{where} cannot be reached: {error!r}"))
                if isinstance(error, ssl.SSLCertVerificationError):
                    break
            else:
                answer = _parsed(reply.body)
                # A login page in front of the GMS answers 200 too.
                if 200 <= reply.status < 300 and answer is not None:
                    return answer
                said = self._hidden(str(answer.get("message", "")))[:500] if answer else _why(reply.status)
                failure = Unavailable(f"{where} answers {reply.status} {said}".strip(), reply.status)
                if reply.status not in passing:
                    break
                if reply.retry_after.isdecimal():
                    pause = max(pause, float(reply.retry_after))
            if left:
                time.sleep(min(pause, _LONGEST_PAUSE))
                pause *= 2
        raise failure

    def _hidden(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def _why(status: int) -> str:
    if 300 <= status < 400:
        return "with a redirect, which is not followed; configure the final address"
    return "but not as a GMS does" if status < 300 else ""


def _parsed(body: bytes) -> Value | None:
    try:
        answer = json.loads(body or b"{}")
    except (ValueError, RecursionError):
        return None
    return answer if isinstance(answer, dict) else None


def without_repeats(proposals: Iterable[Proposal]) -> list[Proposal]:
    """Each at the place of its last occurrence, since the last write wins."""
    return list(dict.fromkeys(reversed(list(proposals))))[::-1]


def _storable(proposals: Iterable[Proposal], refused: list[str]) -> Iterator[Proposal]:
    """A GMS answers 200 to a URN that is too long, and drops it."""
    too_long: dict[str, bool] = {}
    for each in proposals:
        if each.urn not in too_long:
            too_long[each.urn] = urns.too_long(each.urn)
            if too_long[each.urn]:
                refused.append(f"{each.urn}: the URN is longer than {urns.MAX_LENGTH} characters")
        if not too_long[each.urn]:
            yield each


def _batches(proposals: Iterable[Proposal]) -> Iterator[dict[Proposal, str]]:
    batch: dict[Proposal, str] = {}
    size = 0
    for each in proposals:
        text = _wire(each)
        if batch and (len(batch) >= BATCH or size + len(text) > _BATCH_BYTES):
            yield batch
            batch, size = {}, 0
        batch[each] = text
        size += len(text)
    if batch:
        yield batch


def _wire(proposal: Proposal) -> str:
    content = "application/json-patch+json" if proposal.change == PATCH else "application/json"
    fields: Value = {
        "entityType": urns.kind(proposal.urn),
        "entityUrn": proposal.urn,
        "changeType": proposal.change,
        "aspectName": proposal.aspect,
        "aspect": {"value": proposal.body, "contentType": content},
    }
    if proposal.change == IF_ABSENT:
        fields["headers"] = {"If-None-Match": "*"}
    return json.dumps(fields, separators=(",", ":"))
