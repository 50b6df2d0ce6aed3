"""Small servers that misbehave in ways that the mock GMS does not."""

import contextlib
import http.server
import json
import math
import select
import socket
import threading
from typing import NamedTuple

from urnproof_emitters.delivery import Delivery
from urnproof_emitters.gms import Gms


class Seen(NamedTuple):
    method: str
    target: str
    headers: dict
    body: dict
    client: int


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def _note(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or b"{}")
        self.server.seen.append(
            Seen(self.command, self.path, dict(self.headers), body, self.client_address[1])
        )
        return self.server.seen[-1]

    def do_POST(self):
        status, body, headers = (*self.server.answer(self._note()), {})[:3]
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        self.close_connection = self.server.hangs_up

    do_GET = do_POST

    def do_CONNECT(self):
        with socket.create_connection(("127.0.0.1", int(self._note().target.rpartition(":")[2]))) as far:
            self.send_response(200)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)
        self.close_connection = True

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(answer=lambda seen: (200, b"{}"), *, hangs_up=False):
    """`answer` gives a status, a body and perhaps headers. It is also a proxy that tunnels to loopback."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.seen, server.answer, server.hangs_up = [], answer, hangs_up
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.block_on_close = False
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def urns_in(seen):
    return [proposal["entityUrn"] for proposal in seen.body.get("proposals") or [seen.body["proposal"]]]


def sender(url, token=None, *, timeout=10, retries=2, deadline=math.inf, **options):
    return Delivery(Gms(url, token, **options), timeout, retries, deadline)
