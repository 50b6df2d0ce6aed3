"""`audit`: the command that reads a user's own catalog."""

import sys
from pathlib import Path

import click

from urnproof.cli import options


@click.command()
@click.argument("catalog", metavar="FILE|URL")
@click.option(
    "--out",
    type=options.FOLDER,
    default="reports/audit",
    show_default=True,
    help="For the page, the CSV and the mapping.",
)
def audit(catalog: str, out: Path) -> None:
    """Find the datasets that lineage names in one way and ingestion in another.

    It reads an MCP file or a live GMS, and changes nothing. The token comes from DATAHUB_GMS_TOKEN or
    ~/.datahubenv.
    """
    from urnproof.commands import audit

    shown = options.progress()
    click.get_current_context().call_on_close(shown.clear)
    found = audit.audit(catalog, out, shown.advance)
    shown.clear()
    options.say(f"Wrote {out / 'audit.html'}, {out / 'urns.csv'}\n")
    click.echo(found.to_text())
    sys.exit(found.exit_code)
