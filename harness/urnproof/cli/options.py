"""Options that several commands share."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from urnproof.environments.interpreters import Interpreter
    from urnproof.render.progress import Progress
    from urnproof.runner.options import Options

Command = TypeVar("Command", bound=Callable[..., None])

LEVELS = click.Choice(["urns", "graph", "aspects"], case_sensitive=False)
FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)

suite = click.option(
    "--suite",
    type=FOLDER,
    help="A folder with a matrix.yaml. Default: this one if it has one, else the reference suite.",
)
tier = click.option("--tier", metavar="TIER", help="A tier of matrix.yaml.")
cell = click.option(
    "--cell", "cells", multiple=True, metavar="GLOB", help="Only these cells; !GLOB leaves out."
)
case = click.option(
    "--case", "cases", multiple=True, metavar="GLOB", help="Only these cases, as provider/case."
)
emitter = click.option(
    "--emitter",
    "emitters",
    multiple=True,
    metavar="WHEEL|DIR|REQUIREMENT",
    help="Your plugin, in the place of the selected cells' own. Repeat it for a library that goes with it.",
)
out = click.option(
    "--out", type=FOLDER, default="reports", show_default=True, help="For results, logs and proposals."
)
jobs = click.option("--jobs", "-j", type=click.IntRange(1), help="Cases at once. Default: one for each core.")
verbose = click.option(
    "--verbose", "-v", is_flag=True, help="Also print each case, and the reasons for known differences."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def runner(command: Command) -> Command:
    kind = click.Choice(["local", "docker"])
    image = click.option(
        "--image", help="For Docker: a plain Python image, or your own with the orchestrator."
    )
    return click.option("--runner", type=kind, default="local", help="docker: in containers.")(image(command))


def container(runner: str, image: str | None, pythons: list[str]) -> "Interpreter | None":
    from urnproof.environments import interpreters

    if runner == "local":
        if image:
            raise click.UsageError("--image needs --runner docker")
        return None
    return interpreters.in_image(image or f"python:{pythons[0]}-slim")


@cache
def progress(*, verbose: bool = False) -> "Progress":
    from urnproof.render.progress import Progress

    return Progress(sys.stderr, verbose=verbose)


def say(line: str) -> None:
    progress().say(line)


def for_runner(
    folder: Path, parallel: int | None, python: Path | None = None, *, verbose: bool = False
) -> "Options":
    from urnproof.runner.options import Options, cores

    shown = progress(verbose=True) if verbose else progress()
    click.get_current_context().call_on_close(shown.clear)
    return Options(
        folder, parallel or cores(), python and python.absolute(), say, shown.status, shown.finished
    )
