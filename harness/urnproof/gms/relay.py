"""Stands between a cell and a real GMS. The cell sees neither that server's address nor its token."""

import dataclasses
import ssl
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

import msgspec
from aiohttp import web

from urnproof.errors import Exit, InputErrorInCell, RunError, UrnproofError
from urnproof.gms import routes, wire
from urnproof.gms.deployment import Deployment
from urnproof.gms.live import LiveGms
from urnproof.gms.replay import read_writes
from urnproof.gms.server import MockGms
from urnproof.gms.store import Store
from urnproof.metadata import urns, validation
from urnproof.metadata.schema import registry
from urnproof.metadata.snapshot import Snapshot

# A server stores async writes and indexes events later. If what it holds has not become what the mock holds,
# it is taken as final once it has been the same for this long.
_SETTLED_SECONDS, _POLL_SECONDS = 15, 0.25


class Relay(MockGms):
    """A mock that passes each request on, and whose snapshot is read back from the server.

    Its own store only tells which entities a write is about. One that the server has is never written.
    """

    def __init__(self, server: LiveGms, token: str, tls: ssl.SSLContext | None) -> None:
        super().__init__(token=token, tls=tls)
        self._server = server
        self._written: set[str] = set()
        self._failure: UrnproofError | None = None

    def seed(self, path: str | PathLike[str]) -> None:
        super().seed(path)
        self._claim()
        for write in read_writes(Path(path)):
            self._server.store(write)

    def _answer(
        self, request: web.BaseRequest, found: tuple[routes.Route, str] | None, body: bytes
    ) -> routes.Reply:
        if self._failure:
            return routes.error(403, "urnproof has stopped this case")
        known = len(self._store.urns())
        own = super()._answer(request, found, body)
        # The id of a trace is the mock's own.
        if not found or own.status == 401 or "/trace/" in request.path:
            return own
        is_delete = request.method == "DELETE" or request.query.get("action") == "delete"
        if found[0].writes and (own.status >= 400 or (is_delete and len(self._store.urns()) == known)):
            return own
        try:
            self._claim()
            status, content = self._server.request(request.method, request.raw_path, body)
        except UrnproofError as error:
            self._failure = error
            return routes.error(403, "urnproof has stopped this case")
        return routes.Reply(status, msgspec.Raw(content) if content else None)

    def _claim(self) -> None:
        """Take the entities that are new to the store as this case's. Raises if the server has one."""
        named = {*self._store.urns(), *(loss.urn for loss in self._store.losses)}
        new = {urn for urn in named - self._written if not validation.key_problem(urn)}
        if taken := sorted(self._existing(new)):
            raise InputErrorInCell(
                f"--gms: a case would write {taken[0]}, which the server has. Use an empty one"
            )
        self._written |= new

    def _existing(self, wanted: Iterable[str]) -> set[str]:
        keys = {urn: [registry().entities[urns.entity_type(urn)].key.name] for urn in wanted}
        return {write.urn for write in self._read(keys)}

    def _read(self, aspects: Mapping[str, Iterable[str]]) -> Iterator[wire.Write]:
        """These aspects of each entity, as the server has them."""
        alike = defaultdict(list)
        for urn, names in aspects.items():
            series = {name for name in names if registry().aspects[name].timeseries}
            for name in series:
                yield from self._server.events(urn, name)
            if versioned := tuple(sorted(set(names) - series)):
                alike[urns.entity_type(urn), versioned].append(urn)
        for (entity_type, versioned), listed in alike.items():
            yield from self._server.aspects(entity_type, listed, versioned)
        if self._server.refused:
            raise RunError(f"--gms: the token may not read {self._server.refused[0]}")

    def snapshot(self) -> Snapshot:
        """What the server holds of the aspects that were written, without those that it adds by itself."""
        expected = super().snapshot()
        try:
            return expected if self._failure else self._settled(expected)
        except UrnproofError as error:
            self._failure = error
            return expected

    def _settled(self, expected: Snapshot) -> Snapshot:
        last, since = None, time.monotonic()
        while True:
            held = Store()
            held.apply(list(self._read(expected.entities)))
            now = held.snapshot().entities
            if now != last:
                last, since = now, time.monotonic()
            if now == expected.entities or time.monotonic() - since > _SETTLED_SECONDS:
                return dataclasses.replace(expected, entities=now)
            time.sleep(_POLL_SECONDS)

    def end_case(self) -> None:
        """Remove all that the case wrote, and raise what stopped it."""
        failure, self._failure = self._failure, RunError("the case has ended")
        try:
            if self._written:
                # A write that is still on its way would bring a removed entity back.
                stored = super().snapshot()
                self._settled(
                    Snapshot({urn: stored.entities[urn] for urn in self._written & stored.entities.keys()})
                )
            for urn in sorted(self._written):
                self._server.delete(urn)
                self._written.remove(urn)
        except UrnproofError as error:
            left = "".join(f"\n  {urn}" for urn in sorted(self._written))
            raise Abandoned(f"--gms: {error}. These may be left on the server:{left}") from None
        if failure:
            raise failure

    def reset(self, deployment: Deployment | None = None) -> None:
        super().reset(deployment)
        self._failure = None


class Abandoned(InputErrorInCell):
    """The server could not be cleaned, so no further case may write to it."""

    exit_code = Exit.COULD_NOT_RUN
