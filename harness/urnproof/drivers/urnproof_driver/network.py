"""Keeps Python code in a cell to the servers that the harness started. C libraries pass it by."""

import socket
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from urnproof_driver import journal

_LOOPBACK = ("127.0.0.1", "::1", "localhost")


def _ports() -> Path:
    return journal.path().with_suffix(".ports")


def allow(ports: Iterable[int]) -> None:
    """Open exactly these loopback ports, to every process that shares the journal."""
    draft = _ports().with_suffix(".draft")
    draft.write_text(" ".join(map(str, ports)))
    draft.replace(_ports())


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _refuse(host: object, port: object) -> OSError:
    journal.note(refused=f"{host}:{port}")
    return PermissionError(f"urnproof did not start a server at {host}:{port}, so it may not be dialled")


def close() -> None:
    def guarded(method: Callable[..., Any]) -> Callable[..., Any]:
        def dial(self: socket.socket, *arguments: Any) -> Any:
            if self.family in (socket.AF_INET, socket.AF_INET6):
                host, port = arguments[-1][:2]
                if host not in _LOOPBACK or not (
                    _ports().exists() and str(port) in _ports().read_text().split()
                ):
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
