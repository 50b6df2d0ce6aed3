"""Servers that a case needs beside the GMS, each on a free loopback port."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from urnproof.run import athena


class Service(NamedTuple):
    """`env` tells the case's clients where it is."""

    port: int
    env: dict[str, str]


def start(name: str) -> AbstractContextManager[Service]:
    return {"athena": _athena}[name]()


@contextmanager
def _athena() -> Iterator[Service]:
    with athena.serve() as port:
        yield Service(
            port,
            {
                "AWS_ENDPOINT_URL_ATHENA": f"http://127.0.0.1:{port}",
                "AWS_DEFAULT_REGION": "us-east-1",
                "AWS_ACCESS_KEY_ID": "urnproof",
                "AWS_SECRET_ACCESS_KEY": "urnproof",
            },
        )
