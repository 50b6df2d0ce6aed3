"""Runs in the tools environment: moto, and DataHub's own ingestion."""

import os
import runpy
import sys
from pathlib import Path
from typing import Any

from urnproof_driver import network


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
    from datahub.upgrade import upgrade

    async def no_version_check(*_: Any, **__: Any) -> None:
        return None

    # No setting turns off this look at the internet.
    vars(upgrade)["retrieve_version_stats"] = no_version_check
    from datahub.entrypoints import main

    network.allow([int(port)])
    # The Glue source takes no endpoint from its recipe.
    os.environ.update(PORT=port, OUTPUT=output, AWS_ENDPOINT_URL=f"http://127.0.0.1:{port}")
    sys.argv = ["datahub", "ingest", "--config", str(Path(recipe)), "--no-default-report", "--no-progress"]
    main()  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    command: Any = {"moto": moto, "ingest": ingest}[sys.argv[1]]
    command(*sys.argv[2:])
