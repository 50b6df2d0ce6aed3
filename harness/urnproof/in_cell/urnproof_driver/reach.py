"""For `--coverage`: notes which lines of the emitter each process of a case ran."""

import atexit
import json
import os
from typing import NoReturn

from urnproof_driver import journal

# The folder in which the emitter is installed, and the globs of its files there, as JSON.
VARIABLE = "URNPROOF_COVERAGE"

_measurement = None


def start() -> None:
    """Measure this process and its forks, if the run asks for that."""
    global _measurement
    if VARIABLE not in os.environ:
        return
    import coverage

    root, globs = json.loads(os.environ[VARIABLE])
    include = [f"{root}/{glob}" for glob in globs]
    _measurement = coverage.Coverage(data_file=None, config_file=False, include=include)
    _measurement.set_option("run:disable_warnings", ["no-data-collected"])
    _measurement.start()
    exit_now = os._exit

    def note_and_exit(status: int) -> NoReturn:
        try:
            note()
        finally:
            exit_now(status)

    # A forked worker ends with `_exit`, which runs no exit handlers.
    os._exit = note_and_exit
    atexit.register(note)


def note() -> None:
    """Add the lines that have run so far to the journal."""
    if _measurement:
        data, root = _measurement.get_data(), json.loads(os.environ[VARIABLE])[0]
        lines = {os.path.relpath(path, root): data.lines(path) for path in data.measured_files()}
        if any(lines.values()):
            journal.note(reached=lines)
