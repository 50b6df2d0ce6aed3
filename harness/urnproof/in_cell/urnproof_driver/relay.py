"""The first process of a container. It runs the driver, and makes the harness's ports appear on loopback.

The container has no network. Each connection leaves through one Unix socket, in a folder that is shared.
"""

import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path


def _copy(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def forward(listener: socket.socket, dial: Callable[[socket.socket], socket.socket]) -> None:
    def serve(near: socket.socket) -> None:
        with contextlib.suppress(OSError), near, dial(near) as far:
            for end in (near, far):
                if end.family == socket.AF_INET:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            back = threading.Thread(target=_copy, args=[far, near], daemon=True)
            back.start()
            _copy(near, far)
            back.join()

    while True:
        threading.Thread(target=serve, args=[listener.accept()[0]], daemon=True).start()


def main() -> None:
    door, first_ports, *arguments = sys.argv[1:]
    opened: set[int] = set()

    def dial(near: socket.socket) -> socket.socket:
        far = socket.socket(socket.AF_UNIX)
        far.connect(door)
        far.sendall(near.getsockname()[1].to_bytes(2, "big"))
        return far

    def open_ports(ports: Iterable[int]) -> None:
        for port in set(ports) - opened:
            threading.Thread(
                target=forward, args=[socket.create_server(("127.0.0.1", port)), dial], daemon=True
            ).start()
            opened.add(port)

    def feed() -> None:
        assert driver.stdin
        with contextlib.suppress(BrokenPipeError), driver.stdin, open(0, "rb") as lines:
            for line in lines:
                open_ports(json.loads(line).get("ports", ()))
                driver.stdin.write(line)
                driver.stdin.flush()

    open_ports(json.loads(first_ports))
    driver = subprocess.Popen([sys.executable, *arguments], stdin=subprocess.PIPE, start_new_session=True)
    threading.Thread(target=feed, daemon=True).start()
    code = driver.wait()
    with contextlib.suppress(OSError):
        Path(f"{door}.exit").write_text(str(code))
    os._exit(0)


if __name__ == "__main__":
    main()
