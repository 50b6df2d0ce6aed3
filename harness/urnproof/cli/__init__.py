"""The command line. Each command parses its arguments, calls one function and prints.

Commands import what they need when they run, which keeps `--help` and `diff` quick.
"""

import signal
import sys
from pathlib import Path
from typing import Any, NoReturn

import click

from urnproof.cli import audit, cache, files, goldens, matrix, results, user_pipelines
from urnproof.errors import Exit, UrnproofError
from urnproof.reporters.masking import replace_url_secrets

_INTERRUPTED = 130


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stop in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(stop) is signal.SIG_DFL:
                signal.signal(stop, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except UrnproofError as error:
            _fail(str(error), error.exit_code)
        except click.ClickException as error:
            error.message = replace_url_secrets(error.message)  # type: ignore[misc]
            raise
        except (click.exceptions.Exit, click.Abort):
            raise
        except MemoryError:
            # Reported below, when the traceback no longer holds on to the memory.
            pass
        except Exception as error:  # noqa: BLE001
            # Python would exit with 1, which here means that a difference was found.
            _fail(_crash(error), Exit.COULD_NOT_RUN)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            sys.exit(_INTERRUPTED)
        return _fail("there is not enough memory to finish, so nothing is proved", Exit.COULD_NOT_RUN)


def _fail(message: str, code: Exit) -> NoReturn:
    click.echo(f"error: {replace_url_secrets(message)}", err=True)
    sys.exit(code)


def _crash(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    import traceback

    last = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(last.filename).name}, line {last.lineno}"
    return f"urnproof stopped on an unexpected {type(error).__name__} in {place}: {error}"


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
        user_pipelines.compare,
        user_pipelines.capture,
        user_pipelines.init,
        audit.audit,
        files.serve,
        cache.cache,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="urnproof")
def main() -> None:
    """Prove that DataHub's Airflow and Dagster plugins keep their URNs.

    Exit codes: 0 all is well, 1 a difference or a refusal, 2 bad usage or input, 3 something could not run.
    """
