"""`diff` and `serve`: the commands that read or write MCP files."""

import sys
from pathlib import Path

import click

from urnproof.cli import options
from urnproof.errors import Exit


@click.command()
@click.argument("golden", type=click.Path(path_type=Path))
@click.argument("actual", type=click.Path(path_type=Path))
@click.option(
    "--level", type=options.LEVELS, default="aspects", show_default=True, help="How much to compare."
)
@options.as_json
def diff(golden: Path, actual: Path, level: str, as_json: bool) -> None:
    """Compare what a GMS would hold after each of two MCP files."""
    import gc

    from urnproof.diff import snapshots as comparing
    from urnproof.diff.graph import Level
    from urnproof.gms.replay import read_snapshots

    # The process is short and makes no cycles, so collecting would only cost time.
    gc.disable()
    expected, found = read_snapshots(golden, actual)
    compared = comparing.diff(expected, found, Level(level))
    click.echo(compared.to_json() if as_json else compared.to_text())
    sys.exit(Exit.DIFFERS if compared.findings else Exit.OK)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--seed", type=options.FILE, help="An MCP file to store first.")
@click.option("--dump", type=options.FILE, help="Write the snapshot here on SIGINT or SIGTERM.")
@click.option("--log", type=options.FILE, help="Append each request here, as JSON Lines without credentials.")
@click.option(
    "--token", envvar="URNPROOF_GMS_TOKEN", show_envvar=True, help="Answer 401 without this bearer token."
)
@click.option(
    "--fault", "faults", multiple=True, metavar="KEY=VALUE,...", help="As in status=500,only=writes,times=3."
)
@click.option("--server-version", metavar="RELEASE", help="Behave as this release of DataHub, such as 1.2.0.")
@click.option("--quickstart", is_flag=True, help="With the switches that DataHub's quickstart turns on.")
@click.option("--forbid", multiple=True, metavar="ENTITY_TYPE", help="Answer 403 to a write of this type.")
def serve(
    port: int,
    host: str,
    seed: Path | None,
    dump: Path | None,
    log: Path | None,
    token: str | None,
    faults: tuple[str, ...],
    server_version: str | None,
    quickstart: bool,
    forbid: tuple[str, ...],
) -> None:
    """Run the mock GMS alone. Its URL is the first line of output."""
    from urnproof.commands import serve

    deployment = serve.deployment(server_version, quickstart, forbid)
    sys.exit(serve.serve(host, port, seed, dump, log, token, faults, deployment))
