"""`compare`, `capture` and `init`: the commands for a user's own pipelines."""

import dataclasses
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from urnproof.cli import options
from urnproof.cli.options import Command
from urnproof.errors import Exit

if TYPE_CHECKING:
    from urnproof.run.comparing import Plan
    from urnproof.run.options import Options
    from urnproof.suite.cases import Own

_SOURCE = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_CELL = "A cell (see `urnproof cells`), python:PATH or image:NAME."


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [each.partition("=") for each in given]
    if not all(name and equals for name, equals, _ in pairs):
        raise click.BadParameter("expected NAME=VALUE")
    return {name.strip(): value for name, _, value in pairs}


_PAIRS: dict[str, Any] = {"multiple": True, "metavar": "NAME=VALUE", "callback": _pairs}
# `compare` has each of these a second time, for the later side alone.
_PER_SIDE: dict[str, dict[str, Any]] = {
    "with": {
        "multiple": True,
        "metavar": "REQUIREMENT",
        "help": "Replace a pin of the cell, or add a package.",
    },
    "requirements": {"type": _FILE, "help": "Your requirements.txt."},
    "constraints": {"type": _FILE, "help": "Your constraints file."},
    "airflow-cfg": {"type": _FILE, "help": "Your airflow.cfg. Only what bears on names is taken."},
    "setting": {**_PAIRS, "help": "A key of [datahub], or of the sensor's config."},
}
_SHARED: dict[str, dict[str, Any]] = {
    "connections": {"type": _FILE, "help": "As `airflow connections export` writes: .json, .yaml or .env."},
    "variables": {"type": _FILE, "help": "As `airflow variables export` writes, or .yaml or .env."},
    "python-path": {"multiple": True, "type": _SOURCE, "help": "Another folder of helper modules."},
    "env": {**_PAIRS, "help": "A variable for the cell, which inherits none."},
    "execute": {"is_flag": True, "help": "Run the bodies of tasks and ops too."},
    "allow-host": {
        "multiple": True,
        "metavar": "HOST[:PORT]",
        "help": "Let it be dialled, with your credentials.",
    },
}
_deadline = click.option(
    "--deadline",
    type=click.FloatRange(1, 3000),
    default=600,
    show_default=True,
    help="Seconds for each DAG, or for all Dagster jobs.",
)


def _world(*, after: bool = False) -> Callable[[Command], Command]:
    later = {
        f"after-{name}": each | {"help": f"--{name} for the later side."} for name, each in _PER_SIDE.items()
    }

    def decorate(command: Command) -> Command:
        for name, each in reversed((_PER_SIDE | _SHARED | (later if after else {})).items()):
            command = click.option(f"--{name}", **each)(command)
        return command

    return decorate


def _own(path: Path, given: dict[str, Any]) -> "Own":
    from urnproof.suite.cases import Own

    files = {name: str(given[name]) for name in ("airflow_cfg", "connections", "variables") if given[name]}
    paths, hosts = list(map(str, given["python_path"])), list(given["allow_host"])
    return Own(path=str(path), python_path=paths, execute=given["execute"], allow_hosts=hosts, **files)


def _settings(given: dict[str, Any]) -> dict[str, Any]:
    """The sensor's config takes booleans."""
    return {
        key: {"true": True, "false": False}.get(text.lower(), text) for key, text in given["setting"].items()
    }


def _plan(path: Path, cell: str, given: dict[str, Any]) -> "Plan":
    from urnproof.run import capture, sides
    from urnproof.run.comparing import Plan
    from urnproof.suite.suite import Suite

    side = sides.resolve(
        Suite.with_cell(given["suite"], cell),
        cell,
        given["with"],
        given["requirements"],
        given["constraints"],
    )
    return Plan(
        side,
        capture.spec_for(
            side, _own(path, given), given["env"], _settings(given), given["deadline"], options.say
        ),
    )


def _runner(folder: Path, given: dict[str, Any], python: str) -> "Options":
    container = options.container(given["runner"], given["image"], [python])
    return dataclasses.replace(options.for_runner(folder, given["jobs"]), image=container)


@click.command()
@click.argument("path", type=_SOURCE)
@click.option("--before", required=True, metavar="CELL", help=_CELL)
@click.option("--after", required=True, metavar="CELL", help="Likewise.")
@click.option("--after-path", type=_SOURCE, help="The pipelines of the later side, if they are elsewhere.")
@click.option("--catalog", type=_FILE, help="An MCP file. Marks edges to datasets that it lacks.")
@click.option("--strict", is_flag=True, help="Exit 3 also where a task is not checked.")
@click.option(
    "--out",
    type=options.FOLDER,
    default="reports/compare",
    show_default=True,
    help="For the HTML, the CSV and logs.",
)
@_world(after=True)
@_deadline
@options.runner
@options.jobs
@options.suite
def compare(
    path: Path,
    before: str,
    after: str,
    after_path: Path | None,
    catalog: Path | None,
    strict: bool,
    out: Path,
    **given: Any,
) -> None:
    """List the URNs of your own DAGs or jobs that an upgrade or a switch would move.

    Importing them runs their top-level code. No task body runs, and none of your servers is dialled.
    """
    from urnproof.files import write_atomically
    from urnproof.run import comparing

    later = {
        key.removeprefix("after_"): value
        for key, value in given.items()
        if key.startswith("after_") and value
    }
    later |= {
        "with": (*given["with"], *given["after_with"]),
        "setting": given["setting"] | given["after_setting"],
    }
    plans = _plan(path, before, given), _plan(after_path or path, after, given | later)
    known = comparing.read_catalog(catalog) if catalog else None
    written = (out / "compare.html", out / "urns.csv")
    for stale in filter(Path.is_file, written):
        stale.unlink()
    found = comparing.compare(*plans, known, _runner(out, given, plans[0].side.cell.spec.python))
    for target, content in zip(written, (found.to_html(), found.to_csv()), strict=True):
        write_atomically(target, content)
    options.say(f"Wrote {written[0]} and {written[1]}\n")
    click.echo(found.to_text())
    sys.exit(found.exit_code(strict=strict))


@click.command()
@click.argument("path", type=_SOURCE)
@click.option("--cell", required=True, metavar="CELL", help=_CELL)
@click.option("--out", required=True, type=options.FILE, help="The snapshot to write.")
@click.option("--logs", type=options.FOLDER, default="reports", show_default=True, help="For the logs.")
@_world()
@_deadline
@options.runner
@options.jobs
@options.suite
def capture(path: Path, cell: str, out: Path, logs: Path, **given: Any) -> None:
    """Run the DAGs or jobs in a file or folder once each, and write the snapshot."""
    from urnproof.compare.diff import loss_findings
    from urnproof.compare.findings import count, printable, render
    from urnproof.files import write_atomically
    from urnproof.run import capture as capturing

    side, spec = _plan(path, cell, given)
    executed = capturing.capture(side, spec, _runner(logs, given, side.cell.spec.python))
    lines = []
    for run in executed.runs:
        others = [f"{task} {state}" for task, state in sorted(run.tasks.items()) if state != "success"]
        lines.append(f"{run.pipeline}: {run.ends}{' (' + ', '.join(others) + ')' if others else ''}")
    lines += [f"not checked: {each.pipeline}.{each.task}: {each.why}" for each in executed.unchecked]
    lines += [f"refused a connection to {address}" for address in executed.refused]
    lines += [f"not captured: {name}: {why}" for name, why in executed.failed.items()]
    lines += render(loss_findings(executed.snapshot.losses)).splitlines()
    if executed.runs:
        write_atomically(out, executed.snapshot.to_json())
        lines.append(f"Wrote {count(len(executed.snapshot.entities), 'entity')} to {out}")
    click.echo("\n".join(map(printable, lines)))
    sys.exit(Exit.COULD_NOT_RUN if executed.failed else Exit.OK)


@click.command()
@click.argument("path", type=_SOURCE, required=False)
@click.option("--cell", "cells", multiple=True, metavar="CELL", help="An official cell. Default: the newest.")
@click.option(
    "--into", type=options.FOLDER, default=".", help="The folder of the new suite. Default: this one."
)
@_world()
@options.jobs
def init(path: Path | None, cells: tuple[str, ...], into: Path, jobs: int | None, **given: Any) -> None:
    """Make your own DAGs or jobs a suite, with a matrix, goldens and a workflow for GitHub Actions.

    PATH is `dags` if there is such a folder. With none, the suite gets an example DAG.
    """
    import shlex

    from urnproof.report import terminal
    from urnproof.run import scaffold, sides
    from urnproof.suite.suite import Suite, reference_folder

    path = path or next(filter(Path.is_dir, [into / "dags"]), None)
    reference = Suite(reference_folder())
    names = cells or [scaffold.newest_cell(reference, scaffold.orchestrator_of(path) if path else "airflow")]
    chosen = [
        sides.resolve(
            reference, reference.cell(name).name, given["with"], given["requirements"], given["constraints"]
        ).cell
        for name in names
    ]
    made = scaffold.files(into, chosen, _own(path, given) if path else None, given["env"], _settings(given))
    failed = scaffold.create(into, made, options.for_runner(into / "reports", jobs))
    where = [] if into == Path() else ["--suite", str(into)]
    closing = (
        "Mend that, then run `urnproof record` and `urnproof accept`."
        if failed
        else f"Commit them, and run: {shlex.join(['urnproof', 'run', *where])}"
    )
    click.echo("\n".join([*(f"Wrote {each}" for each in made), *terminal.failures(failed), closing]))
    sys.exit(Exit.COULD_NOT_RUN if failed else Exit.OK)
