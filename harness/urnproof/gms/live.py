"""A live GMS, through DataHub's client. Only the relay of `run --gms` calls what writes."""

import contextlib
import logging
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
import yaml

from urnproof.errors import InputError, RunError
from urnproof.files import read_text
from urnproof.gms import wire
from urnproof.metadata import urns

_BATCH, _SECONDS, _RETRIES, _MAX_EVENTS = 500, 60, 3, 1_000
# To find the URNs for which a batch is refused, it is halved. After so many refusals, a batch is given up
# whole.
_MAX_REFUSALS = 200
_TOKEN_VARIABLE, _TOKEN_FILE = "DATAHUB_GMS_TOKEN", "~/.datahubenv"


class Interrupted(RunError):
    """The server stopped answering, or answered with an error."""


class LiveGms:
    """`refused` collects the URNs that the token may not read."""

    def __init__(self, url: str, status: Callable[[str], None]) -> None:
        if (parts := urlsplit(url)).username is not None or parts.query or not parts.hostname:
            raise InputError(
                f"the address must be http(s)://host[:port][/path]. Put a token in {_TOKEN_VARIABLE}"
            )
        os.environ["DATAHUB_TELEMETRY_ENABLED"] = "false"
        from datahub.ingestion.graph.client import DataHubGraph
        from datahub.ingestion.graph.config import DatahubClientConfig

        # Each of its retries would be a line on the terminal.
        logging.getLogger("urllib3").setLevel(logging.ERROR)
        self._url, self._status = url.rstrip("/"), status
        self._token, self._token_source = _token(self._url)
        self.refused: list[str] = []
        self._refusals = 0
        config = DatahubClientConfig(
            server=self._url, token=self._token, timeout_sec=_SECONDS, retry_max_times=_RETRIES
        )
        self._graph = DataHubGraph(config)

    def version(self) -> str | None:
        with self._explained():
            answer = self._graph.session.get(f"{self._url}/config")
            answer.raise_for_status()
            config = answer.json()
            if "noCode" not in config:
                raise InputError(
                    f"{self._url}: it is no GMS. For DataHub's frontend, add /api/gms to its address"
                )
            return next((about.get("version") for about in config.get("versions", {}).values()), None)

    def urns(self, entity_type: str) -> list[str]:
        """Those that are not soft-deleted, by the search index."""
        found: list[str] = []
        with self._explained():
            for urn in self._graph.get_urns_by_filter(entity_types=[entity_type], skip_cache=True):
                found.append(urn)
                if not len(found) % _BATCH:
                    self._status(f"listing each {entity_type}: {len(found):,}")
        return found

    def aspects(self, entity_type: str, urns: Sequence[str], names: Sequence[str]) -> Iterator[wire.Write]:
        """What is stored, as the writes that would store it."""
        for start in range(0, len(urns), _BATCH):
            self._status(f"reading each {entity_type}: {start:,} of {len(urns):,}")
            with self._explained(f", after {start:,} of {len(urns):,}"):
                writes = list(self._batch(entity_type, urns[start : start + _BATCH], names))
            yield from writes

    def events(self, urn: str, aspect: str) -> Iterator[wire.Write]:
        entity_type = urns.entity_type(urn)
        asked = {"urn": urn, "entity": entity_type, "aspect": aspect, "limit": _MAX_EVENTS}
        for event in self._action("/aspects?action=getTimeseriesAspectValues", asked)["value"]["values"]:
            yield wire.Write(entity_type, urn, aspect, event["aspect"]["value"].encode())

    def store(self, write: wire.Write) -> None:
        aspect = {
            "value": write.body.decode("latin-1"),
            "contentType": wire.JSON_PATCH if write.change == "PATCH" else wire.JSON,
        }
        proposal = {
            "entityType": urns.entity_type(write.urn),
            "entityUrn": write.urn,
            "changeType": write.change,
            "aspectName": write.aspect,
            "aspect": aspect,
        }
        self._action("/aspects?action=ingestProposal", {"proposal": proposal, "async": "false"})

    def delete(self, urn: str) -> None:
        self._action("/entities?action=delete", {"urn": urn})

    def request(self, method: str, target: str, body: bytes) -> tuple[int, bytes]:
        with self._explained():
            answer = self._graph.session.request(method, self._url + target, data=body)
            return answer.status_code, answer.content

    def _action(self, target: str, sent: object) -> Any:
        with self._explained():
            answer = self._graph.session.post(self._url + target, data=msgspec.json.encode(sent))
            answer.raise_for_status()
            return answer.json()

    def _batch(self, entity_type: str, urns: Sequence[str], names: Sequence[str]) -> Iterator[wire.Write]:
        # The client's own method makes typed objects, which is slow and fails on a server of another release.
        answer = self._graph.session.post(
            f"{self._url}/openapi/v3/entity/{entity_type}/batchGet?systemMetadata=true",
            data=msgspec.json.encode([{"urn": urn, **{name: {} for name in names}} for urn in urns]),
        )
        if answer.status_code != 403:
            answer.raise_for_status()
            for write in wire.openapi_writes(entity_type, answer.content, "UPSERT"):
                yield msgspec.structs.replace(write, run_id=write.run_id or wire.NO_RUN_ID)
            return
        self._refusals += 1
        if len(urns) == 1 or self._refusals > _MAX_REFUSALS:
            self.refused += urns
            return
        for half in (urns[: len(urns) // 2], urns[len(urns) // 2 :]):
            yield from self._batch(entity_type, half, names)

    @contextlib.contextmanager
    def _explained(self, progress: str = "") -> Iterator[None]:
        from datahub.configuration.common import GraphError, OperationalError

        try:
            yield
        # The errors of `requests` are OSErrors.
        except (OSError, OperationalError, GraphError, ValueError) as error:
            status = getattr(getattr(error.__cause__ or error, "response", None), "status_code", None)
            if status == 401:
                raise InputError(f"{self._url}: it answers 401. {self._token_source}") from None
            why = f"it answers {status}" if status else _cause(error)
            raise Interrupted((why.replace(self._token, "***") if self._token else why) + progress) from None


def _cause(error: Exception) -> str:
    if isinstance(error, ValueError):
        return "its answer is not that of a GMS"
    text = str(error)
    # The rest of such a message repeats the address, and names the library's objects.
    inner = re.search(
        r"Connection refused|timed out|Connection aborted|Failed to resolve|certificate verify failed", text
    )
    return f"it cannot be reached ({inner[0].lower()})" if inner else text[:300]


def _token(url: str) -> tuple[str | None, str]:
    """The token, and what to say if the server refuses it. A stored one goes only to its own server."""
    token, source = os.environ.get(_TOKEN_VARIABLE, "").strip(), _TOKEN_VARIABLE
    if not token and (path := Path(_TOKEN_FILE).expanduser()).is_file():
        try:
            stored: Any = yaml.safe_load(read_text(path))["gms"]
            is_same = urlsplit(stored["server"].lower())[:2] == urlsplit(url.lower())[:2]
        except (yaml.YAMLError, KeyError, TypeError, AttributeError):
            # The parser's message would quote the file.
            raise InputError(f"{path}: it must be YAML with `gms`, which has `server` and `token`") from None
        if not is_same:
            return None, f"{_TOKEN_FILE} is for another server, so set {_TOKEN_VARIABLE}"
        token, source = str(stored.get("token") or "").strip(), _TOKEN_FILE
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"{source}: the token holds a line break or a character beyond ASCII")
    if not token:
        return None, f"It needs a token: set {_TOKEN_VARIABLE}, or run `datahub init`"
    return token, f"The token from {source} is wrong or has expired"
