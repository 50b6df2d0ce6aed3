"""Keeps a cell to the servers that the harness started, and to the hosts that the user has allowed."""

import os
import socket
import struct
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from urnproof_driver import journal

_LOOPBACK = ("127.0.0.1", "::1", "localhost")
# `host:port` or `host:None`, with spaces between them. A process adds the addresses that it has resolved.
_HOSTS = "URNPROOF_HOSTS"


def _ports() -> Path:
    return journal.path().with_suffix(".ports")


def allow(ports: Iterable[int]) -> None:
    """Open exactly these loopback ports, to every process that shares the journal."""
    draft = _ports().with_suffix(".draft")
    draft.write_text(" ".join(map(str, ports)))
    draft.replace(_ports())


def allow_hosts(hosts: Iterable[tuple[object, object]]) -> None:
    os.environ[_HOSTS] = " ".join([os.environ.get(_HOSTS, ""), *(f"{host}:{port}" for host, port in hosts)])


def _is_allowed(host: object, port: object) -> bool:
    return not {f"{host}:{port}".lower(), f"{host}:none".lower()}.isdisjoint(
        os.environ.get(_HOSTS, "").lower().split()
    )


def confine(ports: Iterable[int]) -> None:
    """Have the kernel refuse TCP to any other port, to C libraries and other programs too.

    That is Landlock, from Linux 6.7 on. Elsewhere this does nothing. Call it before any thread starts.
    """
    if sys.platform != "linux":
        return
    import ctypes

    create, add_rule, restrict, connect_tcp, port_rule, no_new_privileges = 444, 445, 446, 2, 2, 38
    libc, size = ctypes.CDLL(None), ctypes.c_size_t
    if (rules := libc.syscall(size(create), struct.pack("QQ", 0, connect_tcp), size(16), 0)) < 0:
        return
    for port in ports:
        libc.syscall(size(add_rule), rules, port_rule, struct.pack("QQ", connect_tcp, port), 0)
    libc.prctl(no_new_privileges, size(1), size(0), size(0), size(0))
    libc.syscall(size(restrict), rules, 0)
    os.close(rules)


def confine_libpq() -> None:
    """Point libpq at an address where it gives up at once.

    Without Landlock, nothing else stops it from dialling a host.
    """
    os.environ["PGHOSTADDR"] = "urnproof lets no database be dialled"


def _refuse(host: object, port: object) -> OSError:
    journal.note(refused=f"{host}:{port}")
    return PermissionError(f"urnproof did not start a server at {host}:{port}, so it may not be dialled")


def close() -> None:
    """Make Python's own sockets refuse all other addresses, with an error that says why."""

    def guarded(method: Callable[..., Any]) -> Callable[..., Any]:
        def dial(self: socket.socket, *arguments: Any) -> Any:
            if self.family in (socket.AF_INET, socket.AF_INET6):
                host, port = arguments[-1][:2]
                ours = host in _LOOPBACK and _ports().exists() and str(port) in _ports().read_text().split()
                if not (ours or _is_allowed(host, port)):
                    raise _refuse(host, port)
                if ours:
                    journal.note(dialled=int(port))
            return method(self, *arguments)

        return dial

    resolve = socket.getaddrinfo

    def getaddrinfo(host: Any, port: Any, *arguments: Any, **options: Any) -> Any:
        if not (allowed := _is_allowed(host, port)) and host not in (None, socket.gethostname(), *_LOOPBACK):
            raise _refuse(host, port)
        found = resolve(host, port, *arguments, **options)
        if allowed:
            allow_hosts({address[4][:2] for address in found if not _is_allowed(*address[4][:2])})
        return found

    def gethostbyname(host: str) -> str:
        return str(getaddrinfo(host, None, socket.AF_INET)[0][4][0])

    socket.gethostbyname = gethostbyname
    for name in ("connect", "connect_ex", "sendto"):
        setattr(socket.socket, name, guarded(getattr(socket.socket, name)))
    socket.getaddrinfo = getaddrinfo
