"""The orchestrators' own commands, in a cell's environment."""

import subprocess
from pathlib import Path

from urnproof.environments import virtualenv
from urnproof.processes import Processes

DEADLINE = 600


class Fresh:
    """A new home, in which the orchestrator's own commands run."""

    def __init__(self, python: Path, home: Path, processes: Processes, ports: list[int]) -> None:
        self.python, self.home, self.processes = python, home, processes
        self.env = virtualenv.variables(python, home)
        (home / "journal.ports").write_text(" ".join(map(str, ports)))

    def start(self, program: str, *arguments: str) -> subprocess.Popen[bytes]:
        with (self.home / "log").open("ab") as log:
            line = [self.python.with_name(program), *arguments]
            return self.processes.start(
                [str(word) for word in line], self.env, stdout=log, stderr=log, cwd=self.home
            )

    def call(self, program: str, *arguments: str) -> None:
        assert self.start(program, *arguments).wait(DEADLINE) == 0, (self.home / "log").read_text()[-3000:]
