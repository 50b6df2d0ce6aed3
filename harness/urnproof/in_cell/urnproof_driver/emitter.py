"""Checks that the code which was loaded really is the cell's emitter."""

import importlib.metadata
import sys
from functools import cache
from pathlib import Path

from urnproof_driver import Failure


@cache
def files(distribution: str) -> frozenset[Path]:
    try:
        installed = importlib.metadata.distribution(distribution)
    except importlib.metadata.PackageNotFoundError:
        raise Failure(f"the emitter did not load: {distribution} is not installed") from None
    return frozenset(Path(str(installed.locate_file(file))) for file in installed.files or ())


def owns(distribution: str, module: str) -> bool:
    path = getattr(sys.modules.get(module), "__file__", None)
    return path is not None and Path(path) in files(distribution)


def module_named(distribution: str, name: str) -> str | None:
    """The distribution's `<package>.<name>`, if it has such a module."""
    for path in sorted(files(distribution)):
        if path.name == f"{name}.py" and path.parent.parent.name == "site-packages":
            return f"{path.parent.name}.{name}"
    return None
