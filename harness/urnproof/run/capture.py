"""Running the user's own DAGs or jobs in a cell."""

from collections.abc import Mapping
from pathlib import Path

from urnproof.errors import InputError, RunError
from urnproof.files import write_atomically
from urnproof.run import execution, runner
from urnproof.run.execution import Execution, Work
from urnproof.run.processes import Processes
from urnproof.run.runner import Options
from urnproof.suite import locks
from urnproof.suite.matrix import Cell


def capture(
    source: Path, cell: Cell, options: Options, *, execute: bool, env: Mapping[str, str], deadline: float
) -> Execution:
    if cell.stack.orchestrator == "dagster":
        if not execute:
            raise InputError(
                "a Dagster job can be captured only by running its ops; pass --execute to allow that"
            )
        if source.is_dir() and not (source / "definitions.py").exists():
            raise InputError(
                f"{source}: the folder has no definitions.py; name the file that holds the definitions"
            )
    locks.read(cell)
    write_atomically(options.setup_log(cell), b"")
    log = options.setup_log(cell)
    try:
        with Processes() as processes, runner.session(cell, env, options, processes) as session:
            log = session.folder / "capture.log"
            options.say(f"{cell.name}: running {source}")
            executed = execution.execute(session.server, cell, Work(source, deadline, execute=execute), log)
        if not executed.runs:
            raise InputError(f"{source}: it defines no DAG or job")
        if not executed.snapshot.entities:
            raise RunError("the emitter loaded but stored nothing")
    except RunError as error:
        raise RunError(f"{error}\nlog: {log}") from None
    return executed
