"""Asks a schema registry how the messages of a topic are laid out."""

import base64
import http.client
import json
from contextlib import closing
from typing import Any
from urllib.parse import quote

from urnproof_emitters.connection import Connection, Tls, unreachable
from urnproof_emitters.sinks.kafka_settings import KafkaSettings
from urnproof_emitters.transport import Passing, Unavailable


class SchemaRegistry:
    """It registers nothing. DataHub's own registry would answer any schema with the id of the server's."""

    def __init__(self, settings: KafkaSettings) -> None:
        config, headers = settings.registry_config, {"User-Agent": "urnproof-emitters"}
        if credentials := config.get("basic.auth.user.info"):
            headers["Authorization"] = f"Basic {base64.b64encode(credentials.encode()).decode()}"
        elif token := config.get("bearer.auth.token"):
            headers["Authorization"] = f"Bearer {token}"
        tls = Tls(True, *(config.get(f"ssl.{name}.location") for name in ("ca", "certificate", "key")))
        first = settings.registry_url.partition(",")[0]
        self._connection = Connection(first, headers, tls, "the schema registry")
        self._subject = f"{settings.topic}-value"
        self.abort = self._connection.abort

    def latest(self, timeout: float) -> tuple[int, Any]:
        """The id of the topic's newest schema, and that schema. Raises Unavailable."""
        name = f"the schema registry at {self._connection.url}"
        path = f"/subjects/{quote(self._subject, safe='')}/versions/latest"
        try:
            with closing(self._connection):
                status, body, _ = self._connection.request("GET", path, None, timeout)
        except (OSError, http.client.HTTPException) as error:
            raise unreachable(f"{name} cannot be reached: {error!r}", error) from None
        if status == 404:
            raise Unavailable(f"{name} has no schema for {self._subject}. Check its address and the topic")
        if status != 200:
            raise (Passing if status in (408, 429) or status >= 500 else Unavailable)(
                f"{name} answers {status}"
            )
        try:
            answer = json.loads(body)
            return int(answer["id"]), json.loads(answer["schema"])
        except (ValueError, KeyError, TypeError):
            raise Unavailable(f"{name} answers 200, but not as a schema registry does") from None
