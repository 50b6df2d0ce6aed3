"""`report` and `gate`: the commands that read stored results."""

import sys
from pathlib import Path

import click

from urnproof.cli import options
from urnproof.errors import Exit

_results = click.argument("results", nargs=-1, required=True, type=click.Path(path_type=Path))


@click.command()
@_results
@click.option(
    "--earlier",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Put what changed since these first. Several runs also give a trend.",
)
@click.option("--html", "html_file", type=options.FILE, help="Write one self-contained page.")
@click.option(
    "--markdown", "markdown_file", type=options.FILE, help="Write a summary for a job or a pull request."
)
@click.option("--junit", "junit_file", type=options.FILE, help="Write JUnit XML.")
@click.option("--merged", "merged_file", type=options.FILE, help="Write the merged results.")
@options.verbose
@options.suite
def report(
    results: tuple[Path, ...],
    earlier: tuple[Path, ...],
    html_file: Path | None,
    markdown_file: Path | None,
    junit_file: Path | None,
    merged_file: Path | None,
    verbose: bool,
    suite: Path | None,
) -> None:
    """Merge the results of any number of shards, and render them.

    RESULTS are results.json files, or folders that hold some. The exit code is that of the merged run.
    """
    from urnproof.commands.report import Targets, write
    from urnproof.render import terminal

    run, changes = write(results, earlier, Targets(html_file, markdown_file, junit_file, merged_file), suite)
    click.echo(terminal.summary(run, changes, verbose=verbose))
    sys.exit(run.exit_code)


@click.command()
@_results
@click.option(
    "--emitter",
    "emitters",
    multiple=True,
    required=True,
    metavar="NAME",
    help="One of the matrix, or all that `run --emitter` was given.",
)
@options.tier
@options.cell
@options.suite
def gate(
    results: tuple[Path, ...],
    emitters: tuple[str, ...],
    tier: str | None,
    cells: tuple[str, ...],
    suite: Path | None,
) -> None:
    """Decide from stored results whether an emitter may be released.

    Every case in every locked cell of the emitter, or in those of --tier and --cell, must have passed with
    the code, locks and goldens as they are now.
    """
    from urnproof.commands import gate
    from urnproof.suite.suite import Suite

    decision = gate.decide(Suite(suite), results, emitters, tier, cells)
    click.echo(decision.text)
    sys.exit(Exit.OK if decision.passed else Exit.DIFFERS)
