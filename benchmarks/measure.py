"""Timing a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    exit_code: int
    output: str


def measure(command: Sequence[str | Path], repeats: int = 1) -> Cost:
    """The fastest of `repeats` runs, by the wall clock."""
    return min(_once(command) for _ in range(repeats))


def _once(command: Sequence[str | Path]) -> Cost:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        env = {"HOME": home, "PATH": os.defpath, "LANG": "C.UTF-8", "DATAHUB_TELEMETRY_ENABLED": "false"}
        started = time.perf_counter()
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
        return Cost(seconds, megabytes, process.returncode, output.read().decode())
