"""`run`, `cells` and `lock`."""

import sys
from pathlib import Path
from typing import Literal

import click

from urnproof.cli import options
from urnproof.errors import Exit


@click.command()
@options.tier
@options.cell
@options.case
@options.emitter
@click.option("--level", type=options.LEVELS, help="Default: aspects for official cells, graph for others.")
@click.option("--mode", type=click.Choice(["fast", "real"]), help="real: under a real scheduler or daemon.")
@options.out
@options.jobs
@options.suite
@click.option(
    "--python", type=options.FILE, help="The interpreter of a virtualenv that holds the one cell's lock."
)
def run(
    tier: str | None,
    cells: tuple[str, ...],
    cases: tuple[str, ...],
    emitter: str | None,
    level: str | None,
    mode: Literal["fast", "real"] | None,
    out: Path,
    jobs: int | None,
    suite: Path | None,
    python: Path | None,
) -> None:
    """Run cases in real orchestrators and compare with the goldens.

    With neither --tier nor --cell, the tier is `quick`.
    """
    from urnproof.compare.graph import Level
    from urnproof.report import terminal
    from urnproof.run.check import Check
    from urnproof.suite.suite import Selection, Suite

    check = Check(Suite(suite), Level(level) if level else None, emitter)
    results = check.run(
        check.plan(Selection(tier, cells, cases, mode)), options.for_runner(out, jobs, python)
    )
    click.echo(f"\n{terminal.summary(results)}")
    sys.exit(results.exit_code)


@click.command()
@options.tier
@options.as_json
@options.suite
def cells(tier: str | None, as_json: bool, suite: Path | None) -> None:
    """List the cells, a name a line."""
    import json

    from urnproof.suite.suite import Selection, Suite

    loaded = Suite(suite)
    selected = loaded.select_cells(Selection(tier, ["*"]))
    described = [
        {
            "name": cell.name,
            "stack": cell.stack,
            "emitter": cell.emitter,
            "orchestrator": cell.spec.orchestrator,
            "python": cell.spec.python,
            "tiers": loaded.matrix.tiers_of(cell.name),
        }
        for cell in selected
    ]
    click.echo(json.dumps(described, indent=2) if as_json else "\n".join(cell.name for cell in selected))


@click.command()
@options.tier
@options.cell
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a lock is out of date.")
@click.option("--upgrade", is_flag=True, help="Resolve afresh, and do not keep the pins that still fit.")
@options.suite
def lock(tier: str | None, cells: tuple[str, ...], check: bool, upgrade: bool, suite: Path | None) -> None:
    """Bring the cells' locks in line with matrix.yaml."""
    from urnproof.files import write_atomically
    from urnproof.run import locking
    from urnproof.suite.suite import Selection, Suite

    loaded = Suite(suite)
    if not check:
        loaded.check_writable()
    selected = loaded.select_cells(Selection(tier, cells or ["*"]))
    tools = [loaded.matrix.tools] if loaded.matrix.tools and not (tier or cells) else []
    stale = False
    for cell, text in locking.resolve(loaded.matrix, [*selected, *tools], upgrade=upgrade):
        changed = text != locking.current(cell)
        if changed and not check:
            write_atomically(cell.lock, text.encode())
        stale |= changed and check
        click.echo(
            f"{cell.name}: {'out of date' if changed and check else 'written' if changed else 'unchanged'}"
        )
    sys.exit(Exit.DIFFERS if stale else Exit.OK)
