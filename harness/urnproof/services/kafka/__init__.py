"""A mock GMS with Kafka and a schema registry in front of it."""

import asyncio
import io
import ssl
import threading
import time
from typing import Any

import fastavro
import msgspec
from aiohttp import web

from urnproof.errors import RunError
from urnproof.gms import routes
from urnproof.gms.deployment import Deployment
from urnproof.gms.faults import Fault
from urnproof.gms.server import PRODUCE, REMOVED, MockGms, Request
from urnproof.metadata.snapshot import Snapshot
from urnproof.services.kafka.cluster import Cluster
from urnproof.services.kafka.front import Front
from urnproof.services.kafka.registry import TOPIC, Registry

_ACTION = {"action": "ingestProposal"}


class KafkaGms(MockGms):
    """Each message is stored as an async write, and is among the `requests` with the method PRODUCE.

    Messages are consumed before each request and each snapshot. Faults strike the broker, and not the GMS.
    """

    def __init__(self, *, token: str | None = None, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(token=token, tls=tls)
        self._consuming = threading.Lock()
        self._failure: RunError | None = None
        self._recovery: asyncio.Task[None] | None = None

    @property
    def ports(self) -> dict[str, int]:
        return super().ports | {"broker": self._front.port, "registry": self._registry_port}

    @property
    def kafka(self) -> dict[str, Any]:
        """The settings with which DataHub's Kafka sink reaches it."""
        return {
            "connection": {
                "bootstrap": f"127.0.0.1:{self._front.port}",
                "schema_registry_url": f"http://127.0.0.1:{self._registry_port}",
            }
        }

    @property
    def was_tried(self) -> bool:
        return super().was_tried or self._registry.was_asked or self._front.was_dialled

    def __enter__(self) -> "KafkaGms":
        self._cluster, self._registry = Cluster(), Registry()
        self._front = Front(self._cluster.port)
        super().__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._cluster.close()

    def reset(self, deployment: Deployment | None = None) -> None:
        self._consume()
        self._failure = None
        self._registry.was_asked = self._front.was_dialled = False
        super().reset(deployment)

    def snapshot(self) -> Snapshot:
        self._consume()
        return super().snapshot()

    def check(self) -> None:
        if self._failure:
            raise self._failure
        super().check()

    def inject(self, fault: Fault) -> None:
        self._call(self._strike(fault))

    def heal(self) -> None:
        self._call(self._front.behave(None))

    async def _strike(self, fault: Fault) -> None:
        async def recover(seconds: float) -> None:
            await asyncio.sleep(seconds)
            await self._front.behave(None)

        await self._front.behave(fault.connection)
        if fault.seconds:
            self._recovery = self._loop.create_task(recover(fault.seconds))

    async def _start(self) -> None:
        await super()._start()
        await self._front.behave(None)
        self._registry_web = web.Server(self._registry.handle, access_log=None)
        self._registry_listener = await self._loop.create_server(self._registry_web, "127.0.0.1", 0)
        self._registry_port: int = self._registry_listener.sockets[0].getsockname()[1]

    async def _stop(self) -> None:
        if self._recovery:
            self._recovery.cancel()
        await self._front.close()
        self._registry_listener.close()
        self._registry_web.pre_shutdown()
        await self._registry_web.shutdown(1)
        await super()._stop()

    def _answer(
        self, request: web.BaseRequest, found: tuple[routes.Route, str] | None, body: bytes
    ) -> routes.Reply:
        self._consume()
        return super()._answer(request, found, body)

    def _consume(self) -> None:
        with self._consuming:
            try:
                for topic, message in self._cluster.unread():
                    self._store_message(topic, message)
            except RunError as error:
                self._failure = self._failure or error

    def _store_message(self, topic: str, message: bytes) -> None:
        if topic != TOPIC:
            raise RunError(f"a message went to the topic {topic}, and the mock GMS consumes only {TOPIC}")
        try:
            if message[:1] != b"\0":
                raise ValueError("it does not begin with the byte 0 and a schema's id")
            schema = self._registry.schema(int.from_bytes(message[1:5], "big"))
            proposal = fastavro.schemaless_reader(io.BytesIO(message[5:]), schema)
        except (ValueError, EOFError, IndexError) as error:
            raise RunError(
                f"a GMS could not read a message of {TOPIC}: {error or 'it is cut short'}"
            ) from None
        body = msgspec.json.encode({"proposal": _as_restli(proposal), "async": "true"})
        found = routes.find("POST", "/aspects", _ACTION["action"])
        assert found
        with self._lock:
            reply = routes.answer(found[0], routes.Call(self._store, found[1], _ACTION, body))
        text = body.decode().replace(self.token or REMOVED, REMOVED)
        self.requests.append(Request(PRODUCE, topic, {}, text, reply.status, True, time.time()))


def _as_restli(value: Any) -> Any:
    """A decoded Avro value as Rest.li spells it: with no nulls, and one character for each byte."""
    if isinstance(value, dict):
        return {key: _as_restli(part) for key, part in value.items() if part is not None}
    return value.decode("latin-1") if isinstance(value, bytes) else value
