"""Shows how far a long command has come."""

import shutil
import threading
import time
from typing import TextIO

from urnproof.diff.findings import printable
from urnproof.results.model import Result

# In a log, such as that of a CI job, progress gets a line this often.
_LOG_SECONDS = 60
_CLEAR_LINE = "\r\x1b[K"


def case_line(result: Result, done: int, total: int) -> str:
    position = f"[{done:>{len(str(total))}}/{total}]"
    return f"{position} {result.verdict.value:<7} {result.cell}  {result.case}  ({result.seconds:.1f} s)"


class Progress:
    """On a terminal, progress is one line that is redrawn. With `verbose`, every step gets its own line."""

    def __init__(self, stream: TextIO, *, verbose: bool = False) -> None:
        self._stream, self._verbose, self._lock = stream, verbose, threading.Lock()
        self._redraws = stream.isatty() and not verbose
        self._shown = self._counts = ""
        self._failed = 0
        self._next_log_line = time.monotonic() + _LOG_SECONDS

    def say(self, message: str) -> None:
        """Print a message that stays."""
        self._write("".join(f"{printable(line)}\n" for line in message.split("\n")), self._shown)

    def status(self, activity: str) -> None:
        if self._verbose:
            self.say(activity)
        elif self._redraws:
            self._write("", printable(f"{self._counts}{activity}"))

    def finished(self, result: Result, done: int, total: int) -> None:
        self._failed += not result.passed
        counts = f"{done:,} of {total:,} cases done" + (
            f", {self._failed:,} not passed" if self._failed else ""
        )
        self._counts = f"{counts}; "
        if self._verbose:
            self.say(case_line(result, done, total))
        elif self._redraws:
            self.status(f"last: {result.cell} {result.case}")
        else:
            self.advance(counts)
        if done == total:
            self.clear()

    def advance(self, how_far: str) -> None:
        """Show it on a terminal, and now and then in a log."""
        if self._redraws:
            self.status(how_far)
        elif time.monotonic() > self._next_log_line:
            self._next_log_line = time.monotonic() + _LOG_SECONDS
            self.say(how_far)

    def clear(self) -> None:
        self._counts = ""
        self._write("", "")

    def _write(self, lines: str, status: str) -> None:
        with self._lock:
            # A line that wraps could not be cleared.
            status = status[: shutil.get_terminal_size().columns - 1]
            self._stream.write(f"{_CLEAR_LINE if self._shown else ''}{lines}{status}")
            self._stream.flush()
            self._shown = status
