"""Runs in the tools environment: moto, and DataHub's own ingestion."""

import os
import runpy
import sys
from typing import Any
from urllib.parse import urlsplit

from urnproof_driver import datahub, network


def moto(fill: str) -> None:
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    port = server.get_host_and_port()[1]
    network.allow([port])
    runpy.run_path(fill)["fill"](f"http://127.0.0.1:{port}")
    print(port, flush=True)
    sys.stdin.read()


def ingest(recipe: str, port: str, output: str) -> None:
    network.allow([int(port), *filter(None, [urlsplit(output).port])])
    # The Glue source takes no endpoint from its recipe.
    os.environ.update(PORT=port, OUTPUT=output, AWS_ENDPOINT_URL=f"http://127.0.0.1:{port}")
    sys.exit(datahub.command("ingest", "--config", recipe, "--no-default-report", "--no-progress"))


if __name__ == "__main__":
    command: Any = {"moto": moto, "ingest": ingest}[sys.argv[1]]
    command(*sys.argv[2:])
