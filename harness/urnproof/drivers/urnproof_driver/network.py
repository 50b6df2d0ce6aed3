"""Keeps Python code in a cell to the servers that the harness started. C libraries pass it by."""

import socket
from collections.abc import Callable
from typing import Any

_LOOPBACK = ("127.0.0.1", "::1", "localhost")

open_ports: set[int] = set()
refused: list[str] = []


def _refuse(host: object, port: object) -> OSError:
    refused.append(f"{host}:{port}")
    return PermissionError(f"urnproof did not start a server at {host}:{port}, so it may not be dialled")


def close() -> None:
    def guarded(method: Callable[..., Any]) -> Callable[..., Any]:
        def dial(self: socket.socket, *arguments: Any) -> Any:
            if self.family in (socket.AF_INET, socket.AF_INET6):
                host, port = arguments[-1][:2]
                if host not in _LOOPBACK or port not in open_ports:
                    raise _refuse(host, port)
            return method(self, *arguments)

        return dial

    resolve = socket.getaddrinfo

    def getaddrinfo(host: Any, port: Any, *arguments: Any, **options: Any) -> Any:
        if host not in (None, socket.gethostname(), *_LOOPBACK):
            raise _refuse(host, port)
        return resolve(host, port, *arguments, **options)

    for name in ("connect", "connect_ex", "sendto"):
        setattr(socket.socket, name, guarded(getattr(socket.socket, name)))
    socket.getaddrinfo = getaddrinfo
