"""`compare`, `capture` and `init`: the commands for a user's own pipelines."""

import dataclasses
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from urnproof.cli import options
from urnproof.cli.options import Command
from urnproof.errors import Exit

if TYPE_CHECKING:
    from urnproof.checks.coverage import Coverage
    from urnproof.commands.compare import Plan
    from urnproof.runner.options import Options
    from urnproof.suite.cases import UserPipelines

_SOURCE = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_CELL = "A cell (see `urnproof cells`), python:PATH or image:NAME."


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [text.partition("=") for text in given]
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
    "requirements": {
        "multiple": True,
        "type": _FILE,
        "help": "Your requirements.txt, pyproject.toml or uv.lock.",
    },
    "constraints": {"type": _FILE, "help": "Your constraints file."},
    "airflow-cfg": {"type": _FILE, "help": "Your airflow.cfg. Only what bears on names is taken."},
    "setting": {**_PAIRS, "help": "A key of [datahub], or of the sensor's config."},
    "connections": {
        "type": _FILE,
        "help": "Airflow's .json, .yaml or .env, or Astro's airflow_settings.yaml.",
    },
    "variables": {"type": _FILE, "help": "Likewise."},
    "python-path": {"multiple": True, "type": _SOURCE, "help": "Another folder of helper modules."},
    "plugins": {"type": _SOURCE, "help": "Your Airflow plugins. Default: the `plugins` beside `dags`."},
    "env": {**_PAIRS, "help": "A variable for the cell, which inherits none."},
}
_SHARED: dict[str, dict[str, Any]] = {
    "execute": {"is_flag": True, "help": "Run the bodies of tasks and ops too."},
    "allow-host": {
        "multiple": True,
        "metavar": "HOST[:PORT]",
        "help": "Let it be dialled, with your credentials.",
    },
    "not-secret": {
        "multiple": True,
        "metavar": "NAME",
        "help": "A variable or extra that only looks secret.",
    },
    "unchecked": {"type": _FILE, "help": "A file that names the tasks which may go unchecked, and why."},
}
_deadline = click.option(
    "--deadline",
    type=click.FloatRange(1, 3000),
    default=600,
    show_default=True,
    help="Seconds for each DAG, or for all Dagster jobs.",
)
_strict = click.option(
    "--strict",
    is_flag=True,
    expose_value=False,
    help="Exit 3 where a task is not checked. That is the default.",
)


def _user_options(*, after: bool = False) -> Callable[[Command], Command]:
    later = {
        f"after-{name}": keywords | {"help": f"--{name} for the later side."}
        for name, keywords in _PER_SIDE.items()
    }

    def decorate(command: Command) -> Command:
        for name, keywords in reversed((_PER_SIDE | _SHARED | (later if after else {})).items()):
            command = click.option(f"--{name}", **keywords)(command)
        return command

    return decorate


def _own(path: Path, given: dict[str, Any]) -> "UserPipelines":
    from urnproof.suite.cases import UserPipelines

    names = ("airflow_cfg", "connections", "variables", "unchecked", "plugins", "rules")
    return UserPipelines(
        path=str(path),
        python_path=list(map(str, given["python_path"])),
        execute=given["execute"],
        allow_hosts=list(given["allow_host"]),
        not_secret=list(given["not_secret"]),
        **{name: str(given[name]) for name in names if given.get(name)},
    )


def _settings(given: dict[str, Any]) -> dict[str, Any]:
    """The values of --setting, with `true` and `false` as booleans, which the sensor's config needs."""
    return {
        key: {"true": True, "false": False}.get(text.lower(), text) for key, text in given["setting"].items()
    }


def _plan(path: Path, cell: str, given: dict[str, Any]) -> "Plan":
    from urnproof.commands import capture
    from urnproof.commands.compare import Plan
    from urnproof.environments import user_environment
    from urnproof.suite.suite import Suite

    side = user_environment.resolve(
        Suite.with_cell(given["suite"], cell),
        cell,
        given["with"],
        given["requirements"],
        given["constraints"],
        options.say,
        given.get("imported", ()),
    )
    return Plan(
        side,
        capture.spec_for(
            side, _own(path, given), given["env"], _settings(given), given["deadline"], options.say
        ),
        frozenset(given["setting"]),
    )


def _discover(
    path: Path | None, before: str | None, after: str, given: dict[str, Any]
) -> tuple[Path, str, list[str]]:
    """Fill in the options that were not given from the project in this folder, and say what was found.

    Returns the pipelines, the earlier side, and the pins that are for that side alone.
    """
    from urnproof.commands import capture, discovery
    from urnproof.suite import exports
    from urnproof.suite.suite import Suite

    suite = Suite.with_cell(given["suite"], after)
    is_cell = ":" not in after
    producer, found = discovery.project(Path(), path, suite.cell(after).spec.producer if is_cell else None)
    said = {"pipelines": str(found.path)}
    for name, file in found.files.items():
        if name == "env":
            given["env"] = exports.environment(file) | given["env"]
        elif given[name]:
            continue
        else:
            given[name] = file
        said[name.replace("_", ".")] = str(file)
    if not given["requirements"] and (is_cell or ":" not in (before or "")):
        given["requirements"] = found.requirements
        said["requirements"] = ", ".join(map(str, found.requirements))
    given["python_path"] = (*given["python_path"], *found.python_path)
    given["imported"], pins = found.packages, list[str]()
    said |= {
        "imports from": ", ".join(map(str, found.python_path)),
        "imported packages": ", ".join(found.packages),
    }
    if not before:
        before, pins, why = discovery.earlier(suite, producer, given["requirements"], found.release)
        if pins and not capture.can_have(suite, before, pins, options.for_runner(Path(), 1)):
            pins, why = [], f"{why}. Its plugin cannot be installed beside {', '.join(pins)}"
        said["before"] = " ".join([before, *(f"--with {pin}" for pin in pins), f"({why})"])
    options.say("\n".join(["Found", *(f"  {name:<19}{text}" for name, text in said.items() if text)]))
    return found.path, before, pins


def _refuse_packages(given: dict[str, Any], prefix: str = "") -> None:
    """Refuse package options for a side that is the user's own Python or image, where they would change
    nothing.
    """
    for name in ("with", "requirements", "constraints"):
        if given[prefix + name]:
            option = f"--{prefix}{name}".replace("_", "-")
            raise click.UsageError(f"{option} would change nothing: python: and image: are used as they are")


def _draft_acceptance(seen: "Coverage", folder: Path) -> None:
    from urnproof.files import write_atomically
    from urnproof.suite import unchecked

    if seen.open_gaps:
        write_atomically(draft := folder / unchecked.DRAFT, unchecked.draft(seen))
        options.say(
            f"To accept what is not checked, write the reasons in a copy of {draft}: --unchecked FILE"
        )


def _runner(folder: Path, given: dict[str, Any], python: str) -> "Options":
    container = options.container(given["runner"], given["image"], [python])
    return dataclasses.replace(options.for_runner(folder, given["jobs"]), image=container)


@click.command()
@click.argument("path", type=_SOURCE, required=False)
@click.option("--after", required=True, metavar="CELL", help=_CELL)
@click.option("--before", metavar="CELL", help="Likewise. Default: the versions that your project pins.")
@click.option("--after-path", type=_SOURCE, help="The pipelines of the later side, if they are elsewhere.")
@click.option(
    "--catalog",
    metavar="FILE|URL",
    help="An MCP file or a GMS. Marks edges to datasets that it lacks, and writes urns-mapping.json.",
)
@click.option("--rules", type=_FILE, help="Says which arguments of pods and callables name a dataset.")
@_strict
@click.option(
    "--out",
    type=options.FOLDER,
    default="reports/compare",
    show_default=True,
    help="For the page, the CSV, the JSON and logs.",
)
@_user_options(after=True)
@_deadline
@options.runner
@options.jobs
@options.suite
def compare(
    path: Path | None,
    before: str | None,
    after: str,
    after_path: Path | None,
    catalog: str | None,
    out: Path,
    **given: Any,
) -> None:
    """List the URNs of your own DAGs or jobs that an upgrade or a switch would move.

    Without PATH or --before, the project in this folder supplies them, and its requirements, plugins,
    variables and connections.

    Importing them runs their top-level code. No task body runs, and none of your servers is dialled.
    """
    from urnproof.catalog import mapping
    from urnproof.commands import compare
    from urnproof.files import write_atomically
    from urnproof.render import comparison_page

    pins: list[str] = []
    if not (path and before):
        path, before, pins = _discover(path, before, after, given)
    later = {
        key.removeprefix("after_"): value
        for key, value in given.items()
        if key.startswith("after_") and value
    }
    later |= {
        "with": (*given["with"], *given["after_with"]),
        "setting": given["setting"] | given["after_setting"],
        "env": given["env"] | given["after_env"],
    }
    earlier = given | {"with": (*pins, *given["with"])}
    plans = _plan(path, before, earlier), _plan(after_path or path, after, given | later)
    if plans[1].side.interpreter:
        _refuse_packages(given, "after_")
    if all(plan.side.interpreter for plan in plans):
        _refuse_packages(given)
    known = compare.read_catalog(catalog, options.progress().advance) if catalog else None
    written = (out / "compare.html", out / "urns.csv", out / "compare.json")
    for stale in filter(Path.is_file, (*written, out / "before.json", out / "after.json")):
        stale.unlink()
    mapping.remove_files(out)
    found = compare.compare(*plans, _runner(out, given, plans[0].side.cell.spec.python))
    found = compare.with_catalog(found, known, out) if known else found
    options.progress().clear()
    for target, content in zip(
        written, (comparison_page.render(found), found.to_csv(), found.to_json()), strict=True
    ):
        write_atomically(target, content)
    _draft_acceptance(found.coverage, out)
    options.say(f"Wrote {', '.join(map(str, written))}\n")
    click.echo(found.to_text())
    sys.exit(found.exit_code)


@click.command()
@click.argument("path", type=_SOURCE)
@click.option("--cell", required=True, metavar="CELL", help=_CELL)
@click.option("--out", required=True, type=options.FILE, help="The snapshot to write.")
@click.option("--logs", type=options.FOLDER, default="reports", show_default=True, help="For the logs.")
@_user_options()
@_deadline
@options.runner
@options.jobs
@options.suite
def capture(path: Path, cell: str, out: Path, logs: Path, **given: Any) -> None:
    """Run the DAGs or jobs in a file or folder once each, and write the snapshot."""
    from urnproof.commands import capture as capturing
    from urnproof.files import write_atomically

    side, spec, named = _plan(path, cell, given)
    if side.interpreter:
        _refuse_packages(given)
    executed = capturing.capture(side, spec, _runner(logs, given, side.cell.spec.python))
    options.progress().clear()
    capturing.require_settings(named, [executed], "the plugin")
    seen, stale = executed.coverage.accept(spec.acceptances(side.cell.stack))
    if executed.runs:
        write_atomically(out, executed.snapshot.to_json())
    _draft_acceptance(seen, logs)
    click.echo(capturing.summary(executed, seen, stale, out))
    sys.exit(Exit.DIFFERS if stale else Exit.COULD_NOT_RUN if seen.open_gaps else Exit.OK)


@click.command()
@click.argument("path", type=_SOURCE, required=False)
@click.option("--cell", "cells", multiple=True, metavar="CELL", help="An official cell. Default: the newest.")
@click.option(
    "--into", type=options.FOLDER, default=".", help="The folder of the new suite. Default: this one."
)
@_user_options()
@options.jobs
def init(path: Path | None, cells: tuple[str, ...], into: Path, jobs: int | None, **given: Any) -> None:
    """Make your own DAGs or jobs a suite, with a matrix, goldens and a workflow for GitHub Actions.

    PATH is `dags` if there is such a folder. With none, the suite gets an example DAG.
    """
    from urnproof.commands import init
    from urnproof.environments import user_environment
    from urnproof.results.model import Results
    from urnproof.suite.suite import Suite, reference_folder

    path = path or next(filter(Path.is_dir, [into / "dags"]), None)
    reference = Suite(reference_folder())
    names = cells or [init.newest_cell(reference, init.orchestrator_of(path))]
    packages = given["with"], given["requirements"], given["constraints"]
    running = options.for_runner(init.log_folder(into), jobs)
    sides = [
        user_environment.resolve(reference, reference.cell(name).name, *packages, options.say)
        for name in names
    ]
    chosen = init.resolved(sides, running)
    made = init.files(
        into, chosen, _own(path or into / "dags", given), given["env"], _settings(given), example=not path
    )
    # The case has no secret from --env. Where a host may be dialled, it takes them from here.
    os.environ.update({name: value for name, value in given["env"].items() if given["allow_host"]})
    results = init.create(into, made, running)
    click.echo(init.summary(into, list(made), results))
    sys.exit(Results(results=results).exit_code)
