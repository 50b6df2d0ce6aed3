"""Prepares a cell for `--coverage`."""

import importlib.metadata
import json
from collections.abc import Sequence
from pathlib import Path, PurePath

from urnproof.documents import matches
from urnproof.environments import virtualenv
from urnproof.environments.installer import Installer
from urnproof.environments.virtualenv import Environment
from urnproof.errors import RunError
from urnproof.results.reach import Sources
from urnproof.suite.matrix import Cell


def with_coverage(cell: Cell, environment: Environment, installer: Installer) -> Environment:
    """Add the release of coverage.py that the harness has, or the last before it that fits the cell."""
    wanted = f"coverage<={importlib.metadata.version('coverage')}"
    return virtualenv.with_package(environment, wanted, cell.spec.python, installer)


def sources(cell: Cell, environment: Environment) -> Sources:
    sites = [*environment.overlays, *environment.python.parent.parent.glob("lib/python*/site-packages")]
    for installed in importlib.metadata.distributions(name=cell.distribution, path=list(map(str, sites))):
        root = Path(str(installed.locate_file(""))).resolve()
        # An emitter that was copied, and not installed, has no list of its files.
        paths: Sequence[PurePath] = [*(installed.files or ())] or [
            path.relative_to(root) for path in root.rglob("*")
        ]
        names = sorted(path.as_posix() for path in paths if path.suffix == ".py" and ".." not in path.parts)
        left_out = [f"!{glob}" for glob in cell.spec.producer.example_files]
        return Sources(root, [name for name in names if matches(name, left_out)])
    raise RunError(f"--coverage: the files of {cell.distribution} are not on this machine")


def variables(found: Sources) -> dict[str, str]:
    """The variable that turns the driver's measurement on."""
    tops = {f"{name.partition('/')[0]}/*" if "/" in name else name for name in found.files}
    return {"URNPROOF_COVERAGE": json.dumps([str(found.root), sorted(tops)])}
