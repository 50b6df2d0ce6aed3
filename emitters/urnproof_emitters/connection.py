"""One kept-alive HTTP connection to a server, through the proxy that the environment names."""

import base64
import contextlib
import http.client
import os
import socket
import ssl
import urllib.request
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from urnproof_emitters.transport import Passing, Unavailable

# No answer that we ask for comes near this.
_MAX_REPLY = 16 << 20


class Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: str


class Tls(NamedTuple):
    verify: bool = True
    ca_file: str | None = None
    client_certificate: str | None = None
    client_key: str | None = None

    def context(self) -> ssl.SSLContext:
        # Those who come from DataHub's client have their authority in this variable.
        authority = self.ca_file or os.environ.get("REQUESTS_CA_BUNDLE")
        if not self.verify:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        elif authority and os.path.isdir(authority):  # noqa: PTH112
            context = ssl.create_default_context(capath=authority)
        else:
            context = ssl.create_default_context(cafile=authority)
        if self.client_certificate:
            context.load_cert_chain(self.client_certificate, self.client_key)
        return context


def unreachable(reason: str, error: Exception) -> Unavailable:
    """The failure that an error of `Connection.request` stands for."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return Unavailable(reason)
    return Passing(reason, is_down=isinstance(error, ConnectionRefusedError | socket.gaierror))


class Connection:
    """An HTTP connection that follows no redirect, so its headers reach only this server. Not thread-safe."""

    def __init__(self, url: str, headers: Mapping[str, str], tls: Tls, server: str = "the GMS") -> None:
        parts = urlsplit(url.strip() if "://" in url else f"http://{url.strip()}")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.username is not None:
            raise ValueError(
                f"the address of {server} must be http(s)://host[:port][/path], with no password"
            )
        if not all(value.isascii() and value.isprintable() for value in headers.values()):
            # The error of http.client would quote the value.
            raise ValueError("the token or a header holds a line break or a character beyond ASCII")
        self.url = f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"
        self._parts, self._port = parts, parts.port or (443 if parts.scheme == "https" else 80)
        self._headers, self._tls = dict(headers), tls
        self._prefix = parts.path.rstrip("/")
        self._open: http.client.HTTPConnection | None = None
        self._process = os.getpid()
        self._aborted = False

    def request(self, method: str, path: str, body: bytes | None, timeout: float) -> Reply:
        """Send one request and read its answer. Raises OSError or HTTPException."""
        if self._process != os.getpid():
            # The socket is the parent's. Closing our copy says nothing on it.
            self.close()
            self._process = os.getpid()
        self._aborted = False
        if self._open and self._open.sock:
            try:
                return self._exchange(method, path, body, timeout)
            except (ConnectionError, ssl.SSLEOFError):
                # Otherwise the server had closed the idle connection.
                if self._aborted:
                    raise
        return self._exchange(method, path, body, timeout)

    def abort(self) -> None:
        """Break off the request that another thread is making."""
        self._aborted = True
        if opened := self._open and self._open.sock:
            with contextlib.suppress(OSError):
                # Past the method of a TLS socket, which is not safe between threads.
                socket.socket.shutdown(opened, socket.SHUT_RDWR)

    def close(self) -> None:
        if self._open:
            self._open.close()

    def _exchange(self, method: str, path: str, body: bytes | None, timeout: float) -> Reply:
        connection = self._open = self._open or self._connect()
        connection.timeout = timeout
        if connection.sock:
            connection.sock.settimeout(timeout)
        try:
            connection.request(method, self._prefix + path, body, self._headers)
            response = connection.getresponse()
            reply = Reply(response.status, response.read(_MAX_REPLY), response.headers.get("Retry-After", ""))
        except BaseException:
            connection.close()
            raise
        if not response.isclosed():
            connection.close()
        return reply

    def _connect(self) -> http.client.HTTPConnection:
        host, port, proxy_headers = self._parts.hostname or "", self._port, {}
        # Only the environment: on macOS, asking the system for its proxies crashes a forked process.
        proxies = urllib.request.getproxies_environment()
        proxy = proxies.get(self._parts.scheme) or proxies.get("all")
        if proxy and urllib.request.proxy_bypass_environment(f"{host}:{port}", proxies):  # type: ignore[attr-defined]
            proxy = None
        if proxy:
            via = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
            if via.scheme != "http" or not via.hostname:
                raise OSError(f"the proxy must be http://host[:port], not {via.scheme}://")
            host, port = via.hostname, via.port or 80
            if via.username:
                credentials = f"{unquote(via.username)}:{unquote(via.password or '')}".encode()
                proxy_headers["Proxy-Authorization"] = f"Basic {base64.b64encode(credentials).decode()}"
        if self._parts.scheme == "http":
            if proxy:
                self._prefix = self.url
                self._headers |= proxy_headers
            return http.client.HTTPConnection(host, port)
        secure = http.client.HTTPSConnection(host, port, context=self._tls.context())
        if proxy:
            secure.set_tunnel(self._parts.hostname or "", self._port, proxy_headers)
        return secure
