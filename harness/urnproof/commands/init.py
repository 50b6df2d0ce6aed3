"""`urnproof init`: a suite of the user's own pipelines, with a matrix, locks, goldens and a workflow."""

import contextlib
import itertools
import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import yaml

from urnproof.commands import capture, record
from urnproof.commands.accept import Review
from urnproof.commands.run import Check
from urnproof.diff.findings import printable
from urnproof.environments import locking
from urnproof.environments.user_environment import Side
from urnproof.errors import InputError, RunError
from urnproof.files import read_text, write_atomically
from urnproof.producers import FOR_USERS
from urnproof.render import coverage, terminal
from urnproof.reporters.masking import replace_url_secrets
from urnproof.results.model import Result, coverage_of
from urnproof.runner.options import Options
from urnproof.suite import user_config
from urnproof.suite.cases import Spec, UserPipelines, with_user_config
from urnproof.suite.matrix import OFFICIAL, Cell
from urnproof.suite.suite import Selection, Suite

CASE = "own/pipelines"

_TEMPLATES = Path(__file__).with_name("templates")


def orchestrator_of(source: Path | None) -> str:
    """The producer that most of the files use. With no source, it is one that has an example."""
    if source is None:
        return next(producer.name for producer in FOR_USERS if producer.example)
    files = [source] if source.is_file() else sorted(source.glob("*.py")) + sorted(source.glob("*/*.py"))
    texts = [file.read_bytes() for file in files[:200] if file.is_file()]
    return max(FOR_USERS, key=lambda producer: sum(map(producer.is_used_by, texts))).name


def newest_cell(reference: Suite, orchestrator: str) -> str:
    whole = [cell for cell in reference.matrix.cells.values() if not (cell.spec.latest or cell.spec.cases)]
    return [
        cell.name for cell in whole if (cell.emitter, cell.spec.orchestrator) == (OFFICIAL, orchestrator)
    ][-1]


def resolved(sides: Sequence[Side], options: Options) -> list[Cell]:
    try:
        return [capture.settled(side, options).cell for side in sides]
    except RunError as error:
        raise InputError(str(error)) from None


def _yaml(content: Any) -> bytes:
    return yaml.safe_dump(
        msgspec.to_builtins(content), sort_keys=False, allow_unicode=True, default_flow_style=None
    ).encode()


def files(
    root: Path,
    cells: Sequence[Cell],
    own: UserPipelines,
    env: dict[str, str],
    settings: dict[str, Any],
    *,
    example: bool,
) -> dict[Path, bytes]:
    """The files of the new suite, by path.

    They point at the user's code and do not copy it. With `example`, they include a DAG.
    """
    if wrong := [cell.name for cell in cells if cell.emitter != OFFICIAL or cell.spec.latest]:
        raise InputError(
            f"--cell: {wrong[0]} is not a locked `{OFFICIAL}` cell, and only those record goldens"
        )
    if len(orchestrators := {cell.spec.orchestrator for cell in cells}) > 1:
        raise InputError("--cell: the cells are of different orchestrators")
    [orchestrator], folder = orchestrators, root / "fixtures" / "providers" / CASE
    made = {root / ".github/workflows/urnproof.yml": (_TEMPLATES / "workflow.yml").read_bytes()}
    if example:
        producer = cells[0].spec.producer
        if not producer.example:
            raise InputError(f"name the file or folder that holds your {producer.title} definitions")
        made[root / "dags" / "example.py"] = producer.example.encode()

    config = Path(own.airflow_cfg) if own.airflow_cfg else None
    if not example:
        # Here a mistake is reported under the path that the user gave, and before anything is written.
        given = Spec(guards="", orchestrator=orchestrator, own=own, env=env, settings=settings)
        with_user_config(given, Path(), lambda _: None)
    env, settings = user_config.without_secrets(config, env, own.not_secret), user_config.passed_on(settings)

    def from_case(path: str) -> str:
        return Path(os.path.relpath(Path(path).resolve(), folder.resolve())).as_posix()

    paths = {
        name: from_case(path)
        for name in ("path", "airflow_cfg", "connections", "variables", "unchecked", "plugins")
        if (path := getattr(own, name))
    }
    own = msgspec.structs.replace(own, python_path=list(map(from_case, own.python_path)), **paths)
    case = {
        "guards": "Our own pipelines keep their URNs and their lineage.",
        "orchestrator": orchestrator,
        "own": own,
    }
    made[folder / "case.yaml"] = _yaml(
        case | {key: value for key, value in (("env", env), ("settings", settings)) if value}
    )
    stacks = {}
    for earlier, cell in zip([None, *cells], cells, strict=False):
        changes: dict[str, Any] = {"cases": [], "note": None, "upgrades": [earlier.stack] if earlier else []}
        stacks[cell.stack] = msgspec.structs.replace(
            cell.spec, emitters={OFFICIAL: cell.requirement}, **changes
        )
        # The lock is resolved again from these pins.
        made[root / "fixtures" / "locks" / cell.lock.name] = (cell.resolved or read_text(cell.lock)).encode()
    made[root / "matrix.yaml"] = _yaml(
        {
            "format": 1,
            # A new description or schedule is no change of lineage.
            "level": "graph",
            "tiers": {"quick": {"cells": ["*"]}},
            "emitters": {OFFICIAL: {orchestrator: cells[-1].api}},
            "stacks": stacks,
        }
    )
    for path in (root / "matrix.yaml", *(root / "fixtures" / "locks" / cell.lock.name for cell in cells)):
        _refuse_password(made[path].decode(), path)
    return made


def create(root: Path, made: dict[Path, bytes], options: Options) -> list[Result]:
    """Write the files, then lock and record. If that raises, all that was written is taken away again.

    `options.out` must not exist yet.
    """
    if taken := [path for path in made if os.path.lexists(path)]:
        raise InputError(f"{taken[-1]}: it is there already, and `init` overwrites nothing")
    for folder in (root / "golden", root / "fixtures" / "providers"):
        if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
            raise InputError(
                f"{folder}: it is in use, and `init` overwrites nothing. "
                "Give the suite a folder of its own with --into"
            )
    new = {_first_missing(path) for path in (*made, options.out, root / "golden" / CASE)}
    try:
        for path, content in made.items():
            write_atomically(path, content)
        write_atomically(options.out / ".gitignore", b"*\n")
        matrix = Suite(root).matrix
        for cell, lock in locking.resolve(matrix, list(matrix.cells.values()), upgrade=False):
            _refuse_password(lock, cell.lock)
            write_atomically(cell.lock, lock.encode())
        suite = Suite(None if root == Path() else root)
        results, proposed = record.goldens(Check(suite), suite.plan(Selection(cells=["*"])), options)
        if proposed:
            Review(suite, options.out, (), ()).take()
    except BaseException:
        for path in new:
            with contextlib.suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise
    return results


def summary(root: Path, made: Sequence[Path], results: list[Result]) -> str:
    run = shlex.join(["urnproof", "run", *([] if root == Path() else ["--suite", str(root)])])
    if not all(result.coverage for result in results):
        closing = "No golden is recorded for that. Mend it, then run `urnproof record` and `urnproof accept`."
    elif not all(result.passed for result in results):
        closing = f"The suite guards the rest. `{run}` fails until all of the above is mended or accepted."
    elif coverage_of(results).shortfall:
        closing = f"No task declares lineage yet, so `{run}` proves nothing of any dataset and exits 3."
    else:
        closing = f"Commit them, and run: {run}"
    written = "\n".join(printable(f"Wrote {path}") for path in made)
    parts = [coverage.of_results(results), written, *terminal.leaks(results), *terminal.failures(results)]
    return "\n\n".join([*parts, closing])


def log_folder(root: Path) -> Path:
    """`reports/` or, if the user has one, a new folder in it."""
    names = (f"reports/init-{number}" for number in itertools.count(1))
    return next(
        root / name for name in itertools.chain(["reports"], names) if not os.path.lexists(root / name)
    )


def _first_missing(path: Path) -> Path:
    """The topmost of a path and its folders that does not exist yet."""
    return next(step for step in (*reversed(path.parents), path) if not os.path.lexists(step))


def _refuse_password(text: str, path: Path) -> None:
    if replace_url_secrets(text) != text:
        raise InputError(
            f"{path} would hold the password in a package's URL. Leave it out of the URL, and give it to uv "
            "through ~/.netrc or git's credential helper"
        )
