"""The mock GMS: an HTTP server on a thread of its own, in front of a store."""

import asyncio
import contextlib
import hmac
import re
import socket
import ssl
import struct
import threading
import time
import uuid
from collections.abc import Callable, Coroutine
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web

from urnproof.errors import InputError, RunError
from urnproof.gms import routes
from urnproof.gms.deployment import Deployment
from urnproof.gms.faults import Fault, Schedule
from urnproof.gms.replay import read_writes
from urnproof.gms.store import Store
from urnproof.metadata.schema import Value
from urnproof.metadata.snapshot import SEEDED, Clock, Loss, Snapshot

# DataHub's client splits batches at 15 MiB, and its server caps one JSON string at 16 million characters.
MAX_BODY = 32 << 20
REMOVED = "<removed>"
# The `method` of a write that came as a message of Kafka.
PRODUCE = "PRODUCE"

_SECRET_NAME = r"[\w-]*(?:auth|token|key|secret|password|cookie|signature)[\w-]*"
_SECRET_HEADER = re.compile(_SECRET_NAME, re.IGNORECASE)
_SECRET_PARAMETER = re.compile(rf"(?<=[?&])({_SECRET_NAME})=[^&]*", re.IGNORECASE)
# Inside an aspect the quotes are escaped, so this finds only the parameter of a Rest.li write.
_ASYNC_PARAMETER = re.compile(r'"async":\s*"?true')


class Request(msgspec.Struct):
    """One request as it arrived, without its credentials. A status of 0 means that it has had no answer."""

    method: str
    target: str
    headers: dict[str, str]
    body: str
    status: int
    write: bool
    time: float

    @property
    def is_async(self) -> bool:
        """Whether a write lets the server answer before it has stored it. That is OpenAPI's default."""
        if self.target.startswith("/openapi/"):
            return "async=false" not in self.target.lower()
        return bool(_ASYNC_PARAMETER.search(self.body))

    def aspects(self) -> list[tuple[str, str]]:
        """The name and the text of each aspect in a Rest.li write of proposals."""
        try:
            sent = msgspec.json.decode(self.body)
            proposals = sent["proposals"] if "proposals" in sent else [sent["proposal"]]
            return [(str(proposal["aspectName"]), str(proposal["aspect"]["value"])) for proposal in proposals]
        except (msgspec.DecodeError, KeyError, TypeError, RecursionError):
            return []


class MockGms:
    """Use it as a context manager. Its methods may be called from any thread."""

    def __init__(
        self,
        *,
        host: str = "127.0.0.1",
        port: int = 0,
        token: str | None = None,
        log: Callable[[Request], object] | None = None,
        tls: ssl.SSLContext | None = None,
        deployment: Deployment | None = None,
    ) -> None:
        """With a `token`, other callers get 401. With a `log`, requests go to it and not to `requests`."""
        self.host, self.port, self.token = host, port, token
        self.requests: list[Request] = []
        self.unknown_routes: list[str] = []
        self._log = log
        self._tls = tls
        self._store = Store(deployment=deployment or Deployment())
        self._lock = threading.Lock()
        self._schedules: list[Schedule] = []
        self._listener: asyncio.Server | None = None
        self._reopening: asyncio.Task[None] | None = None

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'https' if self._tls else 'http'}://{host}:{self.port}"

    @property
    def ports(self) -> dict[str, int]:
        """The ports that an emitter may need, by name."""
        return {"gms": self.port}

    @property
    def was_tried(self) -> bool:
        return bool(self.requests)

    def check(self) -> None:
        """Raise if it was sent something that it cannot answer for, so that what it stores proves nothing."""
        if self.unknown_routes:
            raise RunError(
                f"the emitter called what the mock GMS does not implement: {self.unknown_routes[0]}"
            )

    def __enter__(self) -> "MockGms":
        self._bind()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="mock-gms", daemon=True)
        self._thread.start()
        self._call(self._start())
        return self

    def __exit__(self, *_: object) -> None:
        self._call(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def reset(self, deployment: Deployment | None = None) -> None:
        """Forget all stored aspects and requests, and end every fault.

        With `deployment`, behave as that server from now on.
        """
        self.heal()
        with self._lock:
            self._store = Store(deployment=deployment or self._store.deployment)
            self.requests.clear()
            self.unknown_routes.clear()

    def seed(self, path: str | PathLike[str]) -> None:
        """Store the contents of an MCP file, all of which must be valid."""
        writes = list(read_writes(Path(path)))
        for write in writes:
            write.kind = SEEDED
        trial = Store()
        trial.apply(writes)
        if lost := sorted(loss for loss in trial.losses if loss.kind != "damaged"):
            raise InputError(f"{path}: a GMS would not keep {lost[0].urn} {lost[0].aspect}: {lost[0].reason}")
        with self._lock:
            earlier = set(self._store.losses)
            self._store.apply(writes)
            self._store.losses -= {
                loss for loss in self._store.losses - earlier if loss.kind in ("fragile", "unindexed")
            }

    def snapshot(self) -> Snapshot:
        with self._lock:
            return self._store.snapshot()

    def clocks(self) -> set[Clock]:
        with self._lock:
            return self._store.clocks()

    @property
    def losses(self) -> list[Loss]:
        with self._lock:
            return sorted(self._store.losses)

    def aspect(self, urn: str, name: str) -> Value | None:
        """A stored aspect as a read returns it, with its clock values."""
        with self._lock:
            version = self._store.read(urn).get(name)
        return msgspec.json.decode(msgspec.json.encode(version.value), type=Value) if version else None

    def inject(self, fault: Fault) -> None:
        self._schedules.append(Schedule(fault))
        if fault.connection == "refuse" and not fault.after:
            self._call(self._refuse(fault))

    def heal(self) -> None:
        """End every fault. Requests that hang are broken off."""
        self._schedules = []
        self._call(self._listen())

    def _call(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _bind(self) -> None:
        # Bound but not listening, the socket refuses connections and keeps the port ours.
        self._socket = socket.socket(socket.AF_INET6 if ":" in self.host else socket.AF_INET)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            self._socket.bind((self.host, self.port))
        except OSError as error:
            self._socket.close()
            raise RunError(f"cannot listen on {self.host} port {self.port}: {error.strerror}") from None
        self.port = self._socket.getsockname()[1]

    async def _start(self) -> None:
        self._web = web.Server(self._handle, access_log=None)
        self._released = asyncio.Event()
        await self._listen()

    async def _listen(self) -> None:
        self._released.set()
        self._released = asyncio.Event()
        if self._listener is None:
            self._listener = await self._loop.create_server(
                self._web, sock=self._socket, backlog=1024, ssl=self._tls
            )

    def _close_port(self) -> None:
        if self._listener is not None:
            self._listener.close()
        self._listener = None
        self._socket.close()
        for connection in self._web.connections:
            _reset(connection.transport)

    async def _refuse(self, fault: Fault) -> None:
        self._close_port()
        self._bind()
        if fault.seconds:
            self._schedules = [schedule for schedule in self._schedules if schedule.fault is not fault]
            self._reopening = self._loop.create_task(self._listen_after(fault.seconds))

    async def _listen_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        await self._listen()

    async def _stop(self) -> None:
        if self._reopening:
            self._reopening.cancel()
        self._close_port()
        self._released.set()
        await self._web.shutdown(1)

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        arrived = time.time()
        found = routes.find(request.method, request.rel_url.raw_path, request.query.get("action"))
        write = bool(found and found[0].writes)
        body, refusal = b"", None
        try:
            body = await _read_body(request)
        except _TooLarge:
            refusal = routes.error(413, f"the body is larger than {MAX_BODY >> 20} MiB")
        except (ConnectionError, web.RequestPayloadError):
            refusal = routes.Reply(0)
        entry = self._entry(request, body, write, arrived)
        if self._log is None:
            # Before the answer, which a fault may hold back for ever.
            self.requests.append(entry)
        answer = partial(self._answer, request, found, body)
        reply = refusal or await self._misbehave(write, answer) or answer()
        entry.status = reply.status
        if self._log:
            self._log(entry)
        if not reply.status:
            _reset(request.transport)
        return web.Response(
            status=reply.status or 500,
            body=None if reply.body is None else msgspec.json.encode(reply.body),
            content_type="application/json",
            # Without this header a client that waits for an async write does not ask how it went.
            headers={"traceparent": f"00-{uuid.uuid4().hex}-{1:016x}-01"} if reply.status == 202 else None,
        )

    async def _misbehave(self, write: bool, answer: Callable[[], routes.Reply]) -> routes.Reply | None:
        for fault in filter(None, [schedule.strike(write=write) for schedule in self._schedules]):
            if fault.latency or fault.connection == "hang":
                with contextlib.suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._released.wait(), None if fault.connection else fault.latency)
            if fault.connection == "refuse":
                await self._refuse(fault)
            if fault.connection == "unanswered":
                answer()
            if fault.connection:
                return routes.Reply(0)
            if fault.status:
                return routes.error(fault.status, "injected fault")
        return None

    def _answer(
        self, request: web.BaseRequest, found: tuple[routes.Route, str] | None, body: bytes
    ) -> routes.Reply:
        try:
            if found is None:
                raise routes.UnknownRoute("no such route")
            route, target = found
            if self.token and not route.public:
                given = request.headers.get("Authorization", "").encode(errors="replace")
                if not hmac.compare_digest(given, f"Bearer {self.token}".encode()):
                    return routes.error(401, "Unauthorized to perform this action.")
            with self._lock:
                return routes.answer(route, routes.Call(self._store, target, request.query, body))
        except routes.UnknownRoute as unknown:
            # Not a 5xx, which DataHub's client would retry for 28 seconds.
            self.unknown_routes.append(f"{request.method} {_target(request)} ({unknown})")
            return routes.error(404, f"the mock GMS does not implement this: {unknown}")

    def _entry(self, request: web.BaseRequest, body: bytes, write: bool, arrived: float) -> Request:
        headers = {
            name: REMOVED if _SECRET_HEADER.fullmatch(name) else _printable(value)
            for name, value in request.headers.items()
        }
        text = body.decode(errors="replace")
        if self.token:
            text = text.replace(self.token, REMOVED)
        return Request(request.method, _target(request), headers, text, 0, write, arrived)


class _TooLarge(Exception):
    pass


async def _read_body(request: web.BaseRequest) -> bytes:
    if (request.content_length or 0) > MAX_BODY:
        raise _TooLarge
    body = bytearray()
    while chunk := await request.content.readany():
        body += chunk
        if len(body) > MAX_BODY:
            raise _TooLarge
    return bytes(body)


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _target(request: web.BaseRequest) -> str:
    return _SECRET_PARAMETER.sub(rf"\1={REMOVED}", _printable(request.raw_path))


def _reset(transport: asyncio.Transport | None) -> None:
    if transport is not None and not transport.is_closing():
        linger = struct.pack("ii", 1, 0)
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        transport.abort()
