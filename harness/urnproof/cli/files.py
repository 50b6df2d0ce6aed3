"""`diff`, `capture` and `serve`: the commands that read or write MCP files."""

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

    from urnproof.compare import diff as comparing
    from urnproof.compare.graph import Level
    from urnproof.gms.replay import read_snapshots

    # The process is short and makes no cycles, so collecting would only cost time.
    gc.disable()
    expected, found = read_snapshots(golden, actual)
    compared = comparing.diff(expected, found, Level(level))
    click.echo(compared.to_json() if as_json else compared.to_text())
    sys.exit(Exit.DIFFERS if compared.findings else Exit.OK)


def _variables(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [each.partition("=") for each in given]
    if not all(name and equals for name, equals, _ in pairs):
        raise click.BadParameter("expected NAME=VALUE")
    return {name: value for name, _, value in pairs}


@click.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--cell", required=True, metavar="CELL", help="Where to run; see `urnproof cells`.")
@click.option("--out", required=True, type=options.FILE, help="The snapshot to write.")
@click.option("--execute", is_flag=True, help="Run the bodies of tasks and ops too.")
@click.option(
    "--env", multiple=True, metavar="NAME=VALUE", callback=_variables, help="A variable for the cell."
)
@click.option(
    "--deadline", type=click.FloatRange(1, 3000), default=600, show_default=True, help="In seconds."
)
@click.option("--logs", type=options.FOLDER, default="reports", show_default=True, help="For the logs.")
@options.suite
def capture(
    path: Path,
    cell: str,
    out: Path,
    execute: bool,
    env: dict[str, str],
    deadline: float,
    logs: Path,
    suite: Path | None,
) -> None:
    """Run the DAGs or jobs in a file or folder once each, and write the snapshot."""
    from urnproof.compare.diff import loss_findings
    from urnproof.compare.findings import count, printable, render
    from urnproof.files import write_atomically
    from urnproof.run import capture as capturing
    from urnproof.suite.suite import Suite

    settings = options.for_runner(logs, 1)
    executed = capturing.capture(
        path, Suite(suite).cell(cell), settings, execute=execute, env=env, deadline=deadline
    )
    write_atomically(out, executed.snapshot.to_json())
    for run in executed.runs:
        others = [f"{task} {state}" for task, state in sorted(run.tasks.items()) if state != "success"]
        click.echo(printable(f"{run.pipeline}: {run.ends}{' (' + ', '.join(others) + ')' if others else ''}"))
    for address in executed.refused:
        click.echo(printable(f"refused a connection to {address}"))
    if executed.snapshot.losses:
        click.echo(render(loss_findings(executed.snapshot.losses)))
    click.echo(f"Wrote {count(len(executed.snapshot.entities), 'entity')} to {out}")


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
def serve(
    port: int,
    host: str,
    seed: Path | None,
    dump: Path | None,
    log: Path | None,
    token: str | None,
    faults: tuple[str, ...],
) -> None:
    """Run the mock GMS alone. Its URL is the first line of output."""
    from urnproof.cli import serving

    sys.exit(serving.serve(host, port, seed, dump, log, token, faults))
