"""Running the user's own DAGs or jobs in a cell."""

from pathlib import Path

from urnproof.errors import InputError, RunError
from urnproof.files import write_atomically
from urnproof.run import session
from urnproof.run.execution import Execution, Work
from urnproof.run.options import Options
from urnproof.run.processes import Processes
from urnproof.suite import locks
from urnproof.suite.cases import Spec
from urnproof.suite.matrix import Cell


def capture(
    source: Path, cell: Cell, options: Options, *, execute: bool, env: dict[str, str], deadline: float
) -> Execution:
    if cell.requirement is None:
        raise InputError(f"{cell.name} has no emitter, so there is nothing to capture")
    if cell.spec.orchestrator == "dagster":
        if not execute:
            raise InputError(
                "a Dagster job can be captured only by running its ops; pass --execute to allow that"
            )
        if source.is_dir() and not (source / "definitions.py").exists():
            raise InputError(
                f"{source}: the folder has no definitions.py; name the file that holds the definitions"
            )
    if cell.spec.mode == "real" and not execute:
        raise InputError(
            f"{cell.name} runs only under a real scheduler, which runs task bodies; pass --execute"
        )
    locks.read(cell)
    log = options.setup_log(cell)
    write_atomically(log, b"")
    spec = Spec(guards="", orchestrator=cell.spec.orchestrator, env=env, deadline=deadline, runs=[])
    try:
        with Processes() as processes, session.start(cell, cell.spec.mode, spec, options, processes) as ready:
            log = ready.folder / "capture.log"
            options.say(f"{cell.name}: running {source}")
            executed = ready.perform(Work(source, spec, {}, execute), log)
        if not executed.runs:
            raise InputError(f"{source}: it defines no DAG or job")
        if not executed.snapshot.entities:
            raise RunError("the emitter loaded but stored nothing")
    except RunError as error:
        raise RunError(f"{error}\nlog: {log}") from None
    return executed
