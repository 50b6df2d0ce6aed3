"""How fast `urnproof serve` stores MCPs, beside how fast DataHub's client can send them.

The client is timed against a server that does no work, which is the best that it can do. The requests
that it made are then sent again to the mock, from memory.
"""

import http.client
import json
import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from catalogs import catalog
from measure import BIN

Sent = list[tuple[str, bytes]]


def swallow(listener: socket.socket, sent: Sent) -> None:
    connection, _ = listener.accept()
    with connection, connection.makefile("rb") as stream:
        while line := stream.readline():
            length = 0
            while header := stream.readline().strip():
                if header.lower().startswith(b"content-length:"):
                    length = int(header.partition(b":")[2])
            sent.append((line.split()[1].decode(), stream.read(length)))
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}")


def client_rate(size: int, *, batch: bool, openapi: bool) -> tuple[float, Sent]:
    from datahub.emitter.mcp import MetadataChangeProposalWrapper
    from datahub.emitter.rest_emitter import DataHubRestEmitter

    mcps: list[Any] = [MetadataChangeProposalWrapper.from_obj(record) for record in catalog(size)]
    sent: Sent = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=swallow, args=(listener, sent), daemon=True).start()
        emitter = DataHubRestEmitter(
            f"http://127.0.0.1:{listener.getsockname()[1]}", openapi_ingestion=openapi
        )
        started = time.perf_counter()
        if batch:
            emitter.emit_mcps(mcps)
        else:
            for record in mcps:
                emitter.emit_mcp(record)
        seconds = time.perf_counter() - started
        emitter.close()
    return size / seconds, sent


def mock_rate(size: int, sent: Sent) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        dump = Path(scratch, "stored.json")
        with subprocess.Popen(
            [BIN / "urnproof", "serve", "--dump", dump], stdout=subprocess.PIPE, text=True
        ) as gms:
            try:
                assert gms.stdout
                connection = http.client.HTTPConnection(urlsplit(gms.stdout.readline().strip()).netloc)
                started = time.perf_counter()
                for target, body in sent:
                    connection.request("POST", target, body)
                    connection.getresponse().read()
                seconds = time.perf_counter() - started
            finally:
                gms.send_signal(signal.SIGTERM)
                gms.communicate()
        assert len(json.loads(dump.read_text())) == size
    return size / seconds


def main() -> None:
    os.environ |= {"DATAHUB_TELEMETRY_ENABLED": "false", "NO_PROXY": "127.0.0.1"}
    print("| MCPs a second | Mock stores | Client sends | Ratio |\n| --- | --- | --- | --- |")
    for name, size, batch, openapi in (
        ("Rest.li, one a request", 5000, False, False),
        ("Rest.li, in batches", 20_000, True, False),
        ("OpenAPI, one a request", 5000, False, True),
        ("OpenAPI, in batches", 20_000, True, True),
    ):
        client, sent = client_rate(size, batch=batch, openapi=openapi)
        mock = mock_rate(size, sent)
        print(f"| {name} | {mock:,.0f} | {client:,.0f} | {mock / client:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
