"""The channel by which a driver says how far a case has come, and waits while the harness looks at the GMS or
injects faults.
"""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def listen(reached: Callable[[str], None]) -> Iterator[int]:
    """Call `reached` with each phase that is announced on the port: `begin`, `ran` after each run, `end`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def serve() -> None:
            with suppress(OSError):
                while True:
                    with listener.accept()[0] as connection:
                        reached(connection.recv(64).decode())

        threading.Thread(target=serve, daemon=True).start()
        try:
            yield listener.getsockname()[1]
        finally:
            with suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)
