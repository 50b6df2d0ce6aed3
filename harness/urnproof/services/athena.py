"""A stub of Amazon Athena in which every query succeeds and every table exists.

moto has no GetTableMetadata, which the operator needs for lineage. botocore speaks JSON-RPC to Athena
until 1.45 and REST from then on, so the stub speaks both.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote, urlsplit

from urnproof.services.interface import Service

_QUERY_ID = "00000000-0000-4000-8000-000000000001"


class _Server(ThreadingHTTPServer):
    output_location = ""


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        operation = self.headers.get("X-Amz-Target", "").rpartition(".")[2]
        match self.command, [unquote(step) for step in urlsplit(self.path).path.split("/")[1:]]:
            case "POST", ["query-executions"]:
                operation = "StartQueryExecution"
            case "GET", ["query-executions", _]:
                operation = "GetQueryExecution"
            case "GET", ["data-catalogs", _, "databases", database, "tables", table]:
                operation, request = "GetTableMetadata", {"DatabaseName": database, "TableName": table}
        reply = self._answer(operation, request)
        body = json.dumps(
            reply or {"message": f"the stub has no {self.command} {self.path} {operation}"}
        ).encode()
        self.send_response(200 if reply else 400)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def _answer(self, operation: str, request: dict[str, Any]) -> dict[str, Any] | None:
        if operation == "StartQueryExecution":
            self.server.output_location = request.get("ResultConfiguration", {}).get("OutputLocation", "")
            return {"QueryExecutionId": _QUERY_ID}
        if operation == "GetQueryExecution":
            result = {"OutputLocation": f"{self.server.output_location.rstrip('/')}/{_QUERY_ID}.csv"}
            status = {"State": "SUCCEEDED"}
            return {
                "QueryExecution": {
                    "QueryExecutionId": _QUERY_ID,
                    "Status": status,
                    "ResultConfiguration": result,
                }
            }
        if operation == "GetTableMetadata":
            table = request["TableName"]
            return {
                "TableMetadata": {
                    "Name": table,
                    "Columns": [{"Name": name, "Type": "bigint", "Comment": ""} for name in ("id", "amount")],
                    "Parameters": {"location": f"s3://lake/{request['DatabaseName']}/{table}"},
                }
            }
        return None

    def log_message(self, *_: Any) -> None:
        pass


class Athena(Service):
    name = "athena"

    @contextmanager
    def for_case(self) -> Iterator[int]:
        """Start a stub for this case alone, since it remembers the last query's output location."""
        with _Server(("127.0.0.1", 0), _Handler) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield server.server_port
            finally:
                server.shutdown()
