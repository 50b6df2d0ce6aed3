"""`record` and `accept`."""

import shlex
import sys
from pathlib import Path

import click

from urnproof.cli import options
from urnproof.errors import Exit, InputError


@click.command()
@options.tier
@options.cell
@options.case
@click.option("--divergences", is_flag=True, help="Propose divergences for cells that differ, not goldens.")
@click.option("--goldens", is_flag=True, help="With --emitter: propose goldens from that official build.")
@click.option(
    "--emitter",
    "emitters",
    multiple=True,
    metavar="NAME|WHEEL|DIR|REQUIREMENT",
    help="Propose this emitter's approved output, or what --divergences or --goldens says.",
)
@options.out
@options.jobs
@options.suite
def record(
    tier: str | None,
    cells: tuple[str, ...],
    cases: tuple[str, ...],
    divergences: bool,
    goldens: bool,
    emitters: tuple[str, ...],
    out: Path,
    jobs: int | None,
    suite: Path | None,
) -> None:
    """Propose goldens from two equal runs of each official cell.

    With --emitter, propose that emitter's approved output instead. With neither --tier nor --cell, every
    stack is recorded.
    """
    from urnproof.checks.verdict import Verdict
    from urnproof.commands import record as recording
    from urnproof.commands.run import Check
    from urnproof.diff.findings import count
    from urnproof.render import terminal
    from urnproof.results.model import Results
    from urnproof.suite.suite import Selection, Suite

    if goldens and divergences:
        raise click.UsageError("--goldens and --divergences exclude each other")
    check, selection = Check(Suite(suite)), Selection(tier, cells or ["*"], cases)
    check, plan = (
        Check.for_emitter(check.suite, emitters, selection) if emitters else (check, check.plan(selection))
    )
    if not plan:
        raise InputError(f"--emitter: the selection holds no cell of {emitters[0]}")
    where = [
        *(["--suite", str(suite)] if suite else []),
        *(["--out", str(out)] if out != Path("reports") else []),
    ]
    accept = shlex.join(["urnproof", "accept", *where])
    if divergences:
        results, drafts = recording.divergence_drafts(check, plan, options.for_runner(out, jobs))
        failed = [result for result in results if result.verdict in (Verdict.ERROR, Verdict.SKIPPED)]
        files = ", ".join(map(str, drafts))
        closing = (
            f"Write a cause and a reason for each entry in {files}, then run: {accept}" if drafts else None
        )
    else:
        is_approval = bool(emitters) and not goldens
        if is_approval:
            results, proposed = recording.approved_output(
                check, plan, options.for_runner(out, jobs), emitters
            )
        else:
            results, proposed = recording.goldens(check, plan, options.for_runner(out, jobs))
        what = count(len(proposed), "approved output" if is_approval else "golden")
        failed = [result for result in results if not result.passed]
        lines = [*recording.proposal_lines(proposed), f"Proposed {what}. Review and take with: {accept}"]
        closing = "\n".join(lines) if proposed else None
    click.echo(
        "\n\n".join([*terminal.leaks(results), *terminal.failures(failed), closing or "Nothing to propose."])
    )
    sys.exit(Results(results=failed, problems=[], seconds=0).exit_code if failed else Exit.OK)


@click.command()
@options.cell
@options.case
@click.option("--dry-run", is_flag=True, help="Show the change and take nothing.")
@options.out
@options.suite
def accept(
    cells: tuple[str, ...], cases: tuple[str, ...], dry_run: bool, out: Path, suite: Path | None
) -> None:
    """Show what `record` proposed, and take it into golden/."""
    from urnproof.commands.accept import Review
    from urnproof.suite.suite import Suite

    review = Review(Suite(suite), out, cells, cases)
    if review.empty:
        raise InputError(f"{out / 'proposed'}: nothing is proposed for this selection. Run: urnproof record")
    click.echo("\n\n".join(review.show()))
    if not dry_run:
        review.take()
    click.echo("\nNothing was taken." if dry_run else "\nTaken into golden/.")
