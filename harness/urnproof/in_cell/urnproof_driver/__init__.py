"""Runs inside a cell, where the harness is not installed: only the standard library and the orchestrator.

A driver module has `prepare(folder)`, which fills a template folder once for each environment,
`warm(setup)`, which imports what all cases share, and `run(setup, job)`, called in a fork for each case.
"""

import sysconfig
from pathlib import Path
from typing import Any

Message = dict[str, Any]

# What a pipeline gets for a value that cannot be known without running it. The harness looks for it in names.
UNKNOWN = "urnproof_unknown"


class Failure(Exception):
    """The case cannot be run. The message says why."""


def fixed_paths(work: Path, source: Path) -> dict[str, str]:
    """Exact texts that depend on where this case ran, each with the text to put in its place."""
    # A provider may put a traceback into a facet, and that names the files of the cell's packages.
    folders = {"work": work, "source": source, "packages": sysconfig.get_path("purelib")}
    return {f"{folder}/": f"/urnproof/{name}/" for name, folder in folders.items()}
