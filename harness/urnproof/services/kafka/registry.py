"""A schema registry that keeps each schema it is given, as Confluent's does."""

import re
from importlib.resources import files
from typing import Any

import fastavro
import msgspec
from aiohttp import web

TOPIC = "MetadataChangeProposal_v1"


class Registry:
    """It starts with the schema that a GMS has registered. A schema's id is its place in the list, from 1."""

    def __init__(self) -> None:
        own = files("datahub") / "metadata" / "schemas" / "MetadataChangeProposal.avsc"
        self._schemas = [own.read_text(encoding="utf-8")]
        self._latest = {f"{TOPIC}-value": 1}
        self._parsed: dict[int, Any] = {}
        self.was_asked = False

    def schema(self, number: int) -> Any:
        """The parsed schema with this id. Raises ValueError."""
        if not 0 < number <= len(self._schemas):
            raise ValueError(f"the registry has no schema with the id {number}")
        if number not in self._parsed:
            self._parsed[number] = fastavro.parse_schema(msgspec.json.decode(self._schemas[number - 1]))
        return self._parsed[number]

    async def handle(self, request: web.BaseRequest) -> web.Response:
        self.was_asked = True
        found = re.fullmatch(r"/subjects/([^/]+)/versions(/latest)?", request.path)
        if found and request.method == "POST" and not found[2]:
            schema = (await request.json())["schema"]
            if schema not in self._schemas:
                self._schemas.append(schema)
            self._latest[found[1]] = self._schemas.index(schema) + 1
        if not (found and (number := self._latest.get(found[1]))):
            return web.json_response({"error_code": 40401, "message": "Subject not found."}, status=404)
        return web.json_response(
            {"subject": found[1], "version": number, "id": number, "schema": self._schemas[number - 1]}
        )
