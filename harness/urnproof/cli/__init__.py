"""The command line. Each command parses its arguments, calls one function and prints.

Commands import what they need when they run, which keeps `--help` and `diff` quick.
"""

import signal
import sys
from typing import Any

import click

from urnproof.cli import files, goldens, matrix, own, results
from urnproof.errors import UrnproofError

_INTERRUPTED = 130


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stop in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(stop) is signal.SIG_DFL:
                signal.signal(stop, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except UrnproofError as error:
            click.echo(f"error: {error}", err=True)
            sys.exit(error.exit_code)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            sys.exit(_INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[
        matrix.run,
        results.report,
        results.gate,
        matrix.cells,
        matrix.lock,
        matrix.update,
        goldens.record,
        goldens.accept,
        files.diff,
        own.compare,
        own.capture,
        own.init,
        files.serve,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="urnproof")
def main() -> None:
    """Prove that DataHub's Airflow and Dagster plugins keep their URNs.

    Exit codes: 0 all is well, 1 a difference or a refusal, 2 bad usage or input, 3 something could not run.
    """
