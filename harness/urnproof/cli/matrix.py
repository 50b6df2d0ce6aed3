"""`run`, `cells`, `lock` and `update`."""

import dataclasses
import re
import sys
from pathlib import Path
from typing import Literal

import click

from urnproof.cli import options
from urnproof.errors import Exit, InputError


def _shard(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    found = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text or "")
    if text is not None and not (found and 1 <= int(found[1]) <= int(found[2])):
        raise click.BadParameter("expected I/N, with I from 1 to N")
    return (int(found[1]), int(found[2])) if found else None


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
@click.option("--shard", metavar="I/N", callback=_shard, help="Run only the Ith of N equal parts.")
@click.option("--changed", is_flag=True, help="Reuse the passed results in --out whose inputs are the same.")
@click.option("--coverage", is_flag=True, help="Report the lines of each emitter that no case reached.")
@click.option("--gms", metavar="URL", help="Run against this scratch DataHub, one case at a time.")
@click.option(
    "--allow-writes", is_flag=True, help="Agree that --gms writes entities there, and deletes them."
)
@options.runner
@click.option("--report-to", metavar="datahub|FILE", help="Also report the run there.")
@click.option("--no-report", is_flag=True, help="Report to none of the providers in matrix.yaml.")
@click.option("--dry-run", is_flag=True, help="Check the settings and list the plan. Run and report nothing.")
@options.verbose
def run(
    tier: str | None,
    cells: tuple[str, ...],
    cases: tuple[str, ...],
    emitters: tuple[str, ...],
    level: str | None,
    mode: Literal["fast", "real"] | None,
    out: Path,
    jobs: int | None,
    suite: Path | None,
    python: Path | None,
    shard: tuple[int, int] | None,
    changed: bool,
    coverage: bool,
    gms: str | None,
    allow_writes: bool,
    runner: str,
    image: str | None,
    report_to: str | None,
    no_report: bool,
    dry_run: bool,
    verbose: bool,
) -> None:
    """Run cases in real orchestrators and compare with the goldens.

    With neither --tier nor --cell, the tier is `quick`.
    """
    from urnproof.commands.reporting import Reporting
    from urnproof.commands.run import Check, for_real_server
    from urnproof.diff.graph import Level
    from urnproof.gms.live import LiveGms
    from urnproof.render import terminal
    from urnproof.render.reach import reach_table
    from urnproof.results.model import Results
    from urnproof.results.reach import Reach
    from urnproof.suite import suite as suites
    from urnproof.suite.matrix import ReportingSettings

    if report_to and no_report:
        raise click.UsageError("--report-to and --no-report exclude each other")
    if coverage and changed:
        raise click.UsageError("--coverage needs every case to run, so it excludes --changed")
    if gms and not (allow_writes or dry_run):
        raise click.UsageError(
            "--gms writes entities to that server, and deletes them. Agree with --allow-writes"
        )
    if gms and (changed or level or (jobs or 1) > 1):
        raise click.UsageError(
            "--gms runs every case, alone and at the level graph: leave out --changed, --level and --jobs"
        )
    if gms:
        level, jobs = Level.GRAPH.value, 1
    emitter = " ".join(emitters)
    asked = {"tier": tier, "cells": cells, "cases": cases, "emitter": emitter, "mode": mode, "shard": shard}
    loaded: suites.Suite | InputError
    try:
        loaded = suites.Suite(suite)
        wanted, place = loaded.matrix.reporting, loaded.matrix.path
    except InputError as error:
        # It is raised below, where --report-to hears of it.
        loaded, wanted, place = error, ReportingSettings(), Path()
    reporting = Reporting(wanted, place, {key: value for key, value in asked.items() if value}, options.say)
    if not no_report:
        reporting.create(report_to)

    selection = suites.Selection(tier, cells, cases, mode)

    def planned() -> tuple[Check, suites.Plan]:
        if isinstance(loaded, InputError):
            raise loaded
        check = Check(loaded, Level(level) if level else None, emitters)
        plan = check.plan(selection)
        plan = for_real_server(plan) if gms else plan
        return check, suites.shard(plan, *shard) if shard else plan

    def work() -> Results:
        check, plan = planned()
        container = options.container(runner, image, [pair.cell.spec.python for pair in plan])
        settings = options.for_runner(out, jobs, python, verbose=verbose)
        reach, server = Reach() if coverage else None, LiveGms(gms, lambda _: None) if gms else None
        if server:
            options.say(f"The server is {server.version() or 'of no known release'}")
        settings = dataclasses.replace(
            reporting.logged(settings), changed=changed, image=container, reach=reach, server=server
        )
        results = check.run(plan, settings, shard, selection)
        if reach:
            click.echo(reach_table(reach.write(out), out) + "\n")
        click.echo(terminal.summary(results, verbose=verbose))
        return results

    if dry_run:
        click.echo("\n".join(f"{pair.cell.name}  {pair.case.name}  {pair.mode}" for pair in planned()[1]))
    else:
        sys.exit(reporting.around(work))


@click.command()
@options.tier
@options.as_json
@options.suite
def cells(tier: str | None, as_json: bool, suite: Path | None) -> None:
    """List the cells, one name on each line."""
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
            "latest": cell.spec.latest,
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
    from urnproof.commands.lock import refresh
    from urnproof.suite.suite import Suite

    stale = False
    for name, is_outdated in refresh(Suite(suite), tier, cells, write=not check, upgrade=upgrade):
        stale |= is_outdated and check
        click.echo(f"{name}: {('out of date' if check else 'written') if is_outdated else 'unchanged'}")
    sys.exit(Exit.DIFFERS if stale else Exit.OK)


@click.command()
@click.option("--apply", is_flag=True, help="Add the stacks to matrix.yaml, and their locks to the suite.")
@options.out
@options.suite
def update(apply: bool, out: Path, suite: Path | None) -> None:
    """Propose locked stacks for new releases of the orchestrators, the provider and the official plugins."""
    import shlex

    from urnproof.commands import update as updating
    from urnproof.suite.suite import Suite

    loaded, folder = Suite(suite), out / "proposed" / "stacks"
    if apply:
        loaded.check_writable()
    proposals = list(updating.propose(loaded.matrix))
    where = ["--suite", str(suite)] if suite else []
    for proposal in proposals:
        updating.write(proposal, loaded.matrix, None if apply else folder)
        click.echo(f"New: {', '.join(proposal.news)}\n{proposal.text}")
        if apply:
            verb = "run" if proposal.stack.borrows else "record"
            click.echo(
                f"Added. Next: {shlex.join(['urnproof', verb, *where, '--cell', f'{proposal.name}-*'])}\n"
            )
    if not proposals:
        click.echo("The matrix has the newest releases.")
    elif not apply:
        click.echo(
            f"Locked in {folder}. Take them with: {shlex.join(['urnproof', 'update', *where, '--apply'])}"
        )
