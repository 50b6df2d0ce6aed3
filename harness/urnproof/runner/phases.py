"""The channel by which a driver says how far a case has come, and waits while the harness looks at the GMS or
injects faults. The stand-ins for databases ask their questions on it too.
"""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import msgspec


@contextmanager
def listen(reached: Callable[[str], None]) -> Iterator[int]:
    """Call `reached` with each phase that is announced on the port: `begin`, `ran` after each run, `end`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def serve() -> None:
            with suppress(OSError):
                while True:
                    with listener.accept()[0] as connection, suppress(Exception):
                        connection.sendall(_answer(connection.makefile("rb").readline(), reached))

        threading.Thread(target=serve, daemon=True).start()
        try:
            yield listener.getsockname()[1]
        finally:
            with suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)


def _answer(line: bytes, reached: Callable[[str], None]) -> bytes:
    message = msgspec.json.decode(line)
    if "phase" in message:
        reached(message["phase"])
        return b"{}"
    # It takes a quarter of a second to import, which few cases need.
    from urnproof.services import statements

    return msgspec.json.encode(statements.read(**message))
