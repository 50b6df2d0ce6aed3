"""The long-running processes of a real orchestrator, and the folders in which they find each case."""

import shutil
import subprocess
import sys
from pathlib import Path

from urnproof_driver import Failure


def is_running(pid: int) -> bool:
    try:
        # The name comes before the state, and may hold anything.
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Process:
    def __init__(self, name: str, arguments: list[str], home: Path) -> None:
        self.name, self.log = name, home / f"{name}.log"
        with self.log.open("ab") as output:
            self.popen = subprocess.Popen(
                [sys.executable, *arguments], cwd=home / "work", stdout=output, stderr=output
            )

    def check(self) -> None:
        """Raise if the process has stopped.

        A case's fork is not its parent, and so cannot simply wait for it.
        """
        if is_running(self.popen.pid):
            return
        lines = self.log.read_text(errors="replace").strip().splitlines()
        raise Failure(f"the {self.name} stopped: {' '.join(lines[-3:])}")


def lay_out(source: Path, home: Path, keep: str = "") -> Path:
    """Put a case where the booted processes look for code, and empty their working folder."""
    for stale in [*(home / "source").iterdir(), *(home / "work").iterdir()]:
        if not stale.is_dir():
            stale.unlink()
        elif stale != home / "work" / keep:
            shutil.rmtree(stale)
    if source.is_dir():
        return Path(shutil.copytree(source, home / "source", dirs_exist_ok=True))
    return Path(shutil.copy(source, home / "source"))


def make_folders(home: Path) -> None:
    for name in ("source", "work"):
        (home / name).mkdir()


def hand_over_logs(home: Path) -> None:
    """Move what the booted processes have logged into the case's own log."""
    for log in sorted(home.rglob("*.log")):
        if text := log.read_text(errors="replace"):
            print(f"--- {log.relative_to(home)}\n{text}")
            log.write_text("")
