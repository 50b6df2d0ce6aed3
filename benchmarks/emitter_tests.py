"""Runs the tests of our emitters on a copy of the project that has one fault in it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Literal

from one_line_faults import Fault

# The harness too, as `capture` builds the emitter of the project that the harness is in.
_COPIED = ("docs", "emitters", "fixtures", "golden", "harness", "tests")
# The start of a file's path in the package -> the tests that run it under an orchestrator, quickest first.
_IN_CELLS = {
    ("airflow/", "platforms"): ["emitters/test_arguments.py"],
    ("naming", "platforms", "path_specs"): ["emitters/test_ingested_names.py"],
    ("airflow/operators/", "airflow/hooks", "datahub_client"): ["emitters/test_operators.py"],
    ("airflow/", "outbox", "schemas"): [
        "commands/test_operator_families.py",
        "emitters/test_reported_faults.py",
        "emitters/test_listener.py",
    ],
    ("dagster/", "datahub_client"): ["emitters/test_sensor.py"],
}
# A fault can make a test wait for good.
_SECONDS = 300


class EmitterTests:
    def __init__(self, project: Path, scratch: Path) -> None:
        self._root = scratch
        for name in _COPIED:
            shutil.copytree(project / name, scratch / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("matrix.yaml", "pyproject.toml"):
            shutil.copy(project / name, scratch)

    def first_to_catch(self, fault: Fault, kind: Literal["parser", "plain", "in cells"]) -> str | None:
        """The first test of this kind that fails with the fault. It must pass without."""
        inner = fault.file.partition("/")[2]
        files = [name for starts, names in _IN_CELLS.items() if inner.startswith(starts) for name in names]
        chosen = {
            "parser": ["tests/emitters", "-k", "test_sql and not oldest"] * inner.startswith("sql/"),
            "plain": ["tests/emitters", "-m", "not cells", "-k", "not test_sql"],
            "in cells": [f"tests/{name}" for name in files],
        }[kind]
        path = self._root / "emitters" / fault.file
        source = path.read_bytes()
        try:
            path.write_bytes(fault.applied(source))
            failed = self._failure(chosen) if chosen else None
        finally:
            path.write_bytes(source)
        if failed and failed.startswith("tests/") and self._failure([failed]):
            raise RuntimeError(f"{failed} does not pass without a fault")
        return failed

    def _failure(self, chosen: list[str]) -> str | None:
        packages = os.pathsep.join(str(self._root / name) for name in ("emitters", "harness"))
        env = os.environ | {"PYTHONPATH": packages, "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, "-m", "pytest", "--exitfirst", "--quiet", "--tb=no", "-rfE", *chosen]
        try:
            finished = subprocess.run(
                command,
                cwd=self._root,
                env=env,
                capture_output=True,
                text=True,
                timeout=_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return "a test that does not end"
        found = re.search(r"(?m)^(?:FAILED|ERROR) ([^\s\[]+)", finished.stdout)
        if finished.returncode and not found:
            raise RuntimeError(finished.stdout + finished.stderr)
        return found[1] if found else None
