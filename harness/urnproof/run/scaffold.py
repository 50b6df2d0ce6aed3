"""`urnproof init`: a suite of the user's own pipelines, with a matrix, locks, goldens and a workflow."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import yaml

from urnproof.errors import InputError
from urnproof.files import read_text, write_atomically
from urnproof.report.results import Result
from urnproof.run import locking, record
from urnproof.run.accept import Review
from urnproof.run.options import Options
from urnproof.suite.cases import Own
from urnproof.suite.matrix import OFFICIAL, Cell
from urnproof.suite.suite import Selection, Suite

CASE = "own/pipelines"

_TEMPLATES = Path(__file__).with_name("templates")


def orchestrator_of(source: Path) -> str:
    files = [source] if source.is_file() else sorted(source.glob("*.py")) + sorted(source.glob("*/*.py"))
    texts = [each.read_bytes() for each in files[:200] if each.is_file()]
    return (
        "dagster"
        if sum(b"dagster" in text for text in texts) > sum(b"airflow" in text for text in texts)
        else "airflow"
    )


def newest_cell(reference: Suite, orchestrator: str) -> str:
    whole = [cell for cell in reference.matrix.cells.values() if not (cell.spec.latest or cell.spec.cases)]
    return [
        cell.name for cell in whole if (cell.emitter, cell.spec.orchestrator) == (OFFICIAL, orchestrator)
    ][-1]


def _yaml(content: Any) -> bytes:
    return yaml.safe_dump(
        msgspec.to_builtins(content), sort_keys=False, allow_unicode=True, default_flow_style=None
    ).encode()


def files(
    root: Path, cells: Sequence[Cell], own: Own | None, env: dict[str, str], settings: dict[str, Any]
) -> dict[Path, bytes]:
    """The user's code and configuration stay where they are. With none, there is an example DAG."""
    if wrong := [cell.name for cell in cells if cell.emitter != OFFICIAL or cell.spec.latest]:
        raise InputError(f"--cell: {wrong[0]} is no locked `{OFFICIAL}` cell, and only those record goldens")
    if len(orchestrators := {cell.spec.orchestrator for cell in cells}) > 1:
        raise InputError("--cell: the cells are of different orchestrators")
    [orchestrator], folder = orchestrators, root / "fixtures" / "providers" / CASE
    made = {root / ".github/workflows/urnproof.yml": (_TEMPLATES / "workflow.yml").read_bytes()}
    if own is None:
        if orchestrator != "airflow":
            raise InputError("name the file or folder that holds your Dagster definitions")
        own = Own(path=str(root / "dags"))
        made[root / "dags" / "example.py"] = (_TEMPLATES / "example.py.txt").read_bytes()

    def from_case(path: str) -> str:
        return Path(os.path.relpath(Path(path).resolve(), folder.resolve())).as_posix()

    paths = {
        name: from_case(path)
        for name in ("path", "airflow_cfg", "connections", "variables")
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
        made[root / "fixtures" / "locks" / cell.lock.name] = (
            f"{cell.constraints}\n{read_text(cell.lock)}".lstrip().encode()
        )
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
    return made


def create(root: Path, made: dict[Path, bytes], options: Options) -> list[Result]:
    """Write the files, then lock and record. Gives the results that failed; their goldens are not taken."""
    if taken := [path for path in made if path.exists()]:
        raise InputError(f"{taken[-1]}: it is there already, and `init` overwrites nothing")
    for path, content in made.items():
        write_atomically(path, content)
    write_atomically(options.out / ".gitignore", b"*\n")
    matrix = Suite(root).matrix
    for cell, lock in locking.resolve(matrix, list(matrix.cells.values()), upgrade=False):
        write_atomically(cell.lock, lock.encode())
    suite = Suite(root)
    results, proposed = record.goldens(suite, suite.plan(Selection(cells=["*"])), options)
    if proposed:
        Review(suite, options.out, (), ()).take()
    return [result for result in results if not result.passed]
