"""The broker's address as clients see it. All that they send passes here, so that it can be cut off."""

import asyncio
import contextlib
import socket
import struct

_HOST = "127.0.0.1"


class Front:
    """Its methods run on one event loop."""

    def __init__(self, broker_port: int) -> None:
        self._broker_port, self.port = broker_port, 0
        self._bind()
        self._listener: asyncio.Server | None = None
        self._clients: set[asyncio.Task[object]] = set()
        self._fault: str | None = None
        self.was_dialled = False

    async def behave(self, fault: str | None) -> None:
        """Break off open connections, and meet clients with this `Fault.connection`, or with none."""
        if self._listener and fault == self._fault:
            return
        await self.close()
        self._bind()
        self._fault = fault
        if fault != "refuse":
            self._listener = await asyncio.start_server(self._serve, sock=self._socket)

    async def close(self) -> None:
        if self._listener:
            self._listener.close()
        self._listener = None
        self._socket.close()
        for client in self._clients:
            client.cancel()
        await asyncio.gather(*self._clients, return_exceptions=True)

    def _bind(self) -> None:
        # Bound but not listening, the socket refuses connections and keeps the port ours.
        self._socket = socket.socket()
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._socket.bind((_HOST, self.port))
        self.port = self._socket.getsockname()[1]

    async def _serve(self, client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        task = asyncio.current_task()
        assert task
        self.was_dialled = True
        self._clients.add(task)
        task.add_done_callback(self._clients.discard)
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(to_client):
            if self._fault == "hang":
                await client.read()
            if self._fault:
                return
            broker, to_broker = await asyncio.open_connection(_HOST, self._broker_port)
            with contextlib.closing(to_broker):
                # The broker names its own address in its answers, and clients would go there.
                real, own = (_HOST.encode() + struct.pack(">i", n) for n in (self._broker_port, self.port))
                await asyncio.gather(_copy(client, to_broker), _copy(broker, to_client, real, own))


async def _copy(
    source: asyncio.StreamReader, to: asyncio.StreamWriter, old: bytes = b"", new: bytes = b""
) -> None:
    """Pass on each of Kafka's frames, which begin with their length, with `new` in the place of `old`."""
    with contextlib.suppress(OSError, asyncio.IncompleteReadError), contextlib.closing(to):
        while True:
            length = await source.readexactly(4)
            frame = await source.readexactly(int.from_bytes(length, "big"))
            to.write(length + (frame.replace(old, new) if old else frame))
            await to.drain()
