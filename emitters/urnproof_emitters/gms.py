"""The transport to a GMS's REST API."""

import http.client
import json
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from urnproof_emitters.connection import Connection, Tls, unreachable
from urnproof_emitters.proposals import Proposal, Value
from urnproof_emitters.transport import Forbidden, Invalid, Passing, Stored, Unavailable
from urnproof_emitters.urns import kind

EMIT_MODES = {"ASYNC": True, "ASYNC_WAIT": True, "SYNC_PRIMARY": False, "SYNC_WAIT": False}


class Gms:
    def __init__(
        self,
        url: str,
        token: str | None = None,
        *,
        tls: Tls | None = None,
        headers: Mapping[str, str] | None = None,
        asynchronous: bool = True,
    ) -> None:
        sent = {
            "Content-Type": "application/json",
            "User-Agent": "urnproof-emitters",
            "X-RestLi-Protocol-Version": "2.0.0",
            **({"Authorization": f"Bearer {token.strip()}"} if token and token.strip() else {}),
            **(headers or {}),
        }
        self._secrets = [text.strip() for text in (token, *(headers or {}).values()) if text and text.strip()]
        self._connection = Connection(url, sent, tls or Tls())
        self._mode = str(asynchronous).lower()
        self.abort, self.close = self._connection.abort, self._connection.close

    def write(self, batch: Sequence[Proposal], timeout: float) -> None:
        fields: Value
        if len(batch) == 1:
            action, fields = "ingestProposal", {"proposal": batch[0].record()}
        else:
            action, fields = "ingestProposalBatch", {"proposals": list(map(Proposal.record, batch))}
        self._call(f"/aspects?action={action}", fields | {"async": self._mode}, timeout)

    def read(self, urns: Sequence[str], aspects: Sequence[str], timeout: float) -> Stored:
        if len(urns) == len(aspects) == 1:
            path = f"/aspects/{quote(urns[0], safe='')}?aspect={aspects[0]}&version=0"
            held = (self._call(path, None, timeout, may_be_absent=True) or {}).get("aspect", {})
            return {urns[0]: {aspects[0]: next(iter(held.values()))}} if held else {}
        asked = [{"urn": urn, **{name: {} for name in aspects}} for urn in urns]
        found = self._call(f"/openapi/v3/entity/{kind(urns[0])}/batchGet", asked, timeout)
        return {
            entity["urn"]: {name: entity[name]["value"] for name in aspects if name in entity}
            for entity in found
        }

    def query(self, graphql: str, variables: Value, timeout: float) -> Value:
        answer = self._call("/api/graphql", {"query": graphql, "variables": variables}, timeout)
        if errors := answer.get("errors"):
            raise Invalid(self._hidden(f"{self._name} answers {errors[0].get('message')}")[:500])
        return dict(answer["data"])

    def version(self, timeout: float) -> str | None:
        versions = self._call("/config", None, timeout).get("versions", {})
        return next((about.get("version") for about in versions.values()), None)

    @property
    def _name(self) -> str:
        return f"the GMS at {self._connection.url}"

    def _call(self, path: str, sent: object, timeout: float, *, may_be_absent: bool = False) -> Any:
        body = None if sent is None else json.dumps(sent, separators=(",", ":")).encode()
        try:
            status, text, retry_after = self._connection.request(
                "POST" if body else "GET", path, body, timeout
            )
        except (OSError, http.client.HTTPException) as error:
            raise unreachable(self._hidden(f"{self._name} cannot be reached: {error!r}"), error) from None
        answer = _parsed(text)
        # A login page in front of the GMS answers 200 too.
        if 200 <= status < 300 and answer is not None:
            return answer
        if status == 404 and may_be_absent:
            return None
        error_body = answer if isinstance(answer, dict) else {}
        said = self._hidden(str(error_body.get("message", "")))[:500] or _why(status)
        reason = f"{self._name} answers {status} {said}".strip()
        if status in (408, 429) or status >= 500:
            raise Passing(reason, retry_after=float(retry_after) if retry_after.isdecimal() else 0)
        # A proxy may answer 400 to everything, but not in Rest.li's form.
        if status in (413, 422) or (status == error_body.get("status") == 400 and "message" in error_body):
            raise Invalid(reason)
        raise Forbidden(reason) if status == 403 else Unavailable(reason)

    def _hidden(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def _why(status: int) -> str:
    if 300 <= status < 400:
        return "with a redirect, which is not followed; configure the final address"
    return "but not as a GMS does" if status < 300 else ""


def _parsed(body: bytes) -> Any:
    try:
        answer = json.loads(body or b"{}")
    except (ValueError, RecursionError):
        return None
    return answer if isinstance(answer, dict | list) else None
