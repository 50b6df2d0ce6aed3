"""`cache`."""

import click

_DAYS = 14


@click.command()
@click.option("--prune", is_flag=True, help="First remove what has not been used lately.")
@click.option(
    "--older-than",
    type=click.FloatRange(0),
    metavar="DAYS",
    help=f"With --prune: how long unused. 0 removes all. Default: {_DAYS}.",
)
def cache(prune: bool, older_than: float | None) -> None:
    """Show the environments and builds that are kept between runs."""
    from urnproof.commands import cache as caching

    if older_than is not None and not prune:
        raise click.UsageError("--older-than needs --prune")
    if prune:
        click.echo(caching.prune(_DAYS if older_than is None else older_than))
    for line in caching.show():
        click.echo(line)
