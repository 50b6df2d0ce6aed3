"""Records doubts, which are reasons not to trust what was captured of a task.

Plugins catch their errors and only log them, so their log is watched for failures.
"""

import logging
import re
import sys
import threading
import traceback
from pathlib import Path
from typing import Any, Literal

from urnproof_driver import emitter, journal

Rank = Literal["pipeline", "template", "unknown", "plugin", "state", "partial", "columns"]

# Airflow's words for what a user has not given.
_UNDEFINED = {
    "connection": r"conn_id `(.+?)` isn't defined",
    "variable": r"\bVariable (\S+) (?:does not exist|not found)",
}
# Warnings after which all is still sent.
_HARMLESS = re.compile(r"Dataset .* not materialized|sanitized to|datasets are put in|is installed beside")
# The official plugin has OpenLineage's provider ask the operator, and the provider logs a failure itself.
_EXTRACTORS = "/airflow/providers/openlineage/extractors/"
_MAX_CAUSE = 300

# The pipeline and the task that this process is running. Between the tasks of a pipeline the task is empty.
_running: list[str] = []


def doubt(pipeline: str, task: str, why: str, rank: Rank, *, if_declared: bool = False) -> None:
    """Record a doubt.

    With no `task` it holds for the whole pipeline, and with `if_declared` only for tasks that declare
    lineage.
    """
    journal.note(
        doubt={"pipeline": pipeline, "task": task, "why": why, "rank": rank, "if_declared": if_declared}
    )


def now_running(*place: str) -> None:
    _running[:] = place


def cause(error: BaseException) -> str:
    for kind, pattern in _UNDEFINED.items():
        if found := re.search(pattern, str(error)):
            return shortened(f"the {kind} `{found[1]}` isn't defined")
    return shortened(f"{type(error).__name__}: {error}".removesuffix(": "))


def shortened(text: str) -> str:
    """The text as one short line.

    It is cut between words, so that no part of a secret is left that masking would miss.
    """
    line = " ".join(text.split())
    return line if len(line) <= _MAX_CAUSE else f"{line[:_MAX_CAUSE].rpartition(' ')[0]} ..."


def plugin_fails(how: str, *, if_declared: bool = False) -> None:
    if _running:
        doubt(_running[0], _running[1], f"the plugin {how}", "plugin", if_declared=if_declared)


def watch_plugin(distribution: str) -> None:
    """From now on, record a doubt for each warning or error that the plugin logs, and each of its threads
    that crashes.
    """
    files = emitter.files(distribution)
    make_record, on_thread_error = logging.getLogRecordFactory(), threading.excepthook

    def record(*arguments: Any, **options: Any) -> logging.LogRecord:
        made = make_record(*arguments, **options)
        if (made.levelno or 0) >= logging.WARNING:
            is_own = Path(made.pathname) in files
            if (is_own or _EXTRACTORS in made.pathname) and not _HARMLESS.search(message := _message(made)):
                plugin_fails(f"logs: {message}", if_declared=not is_own)
        return made

    def thread_died(death: Any) -> None:
        if any(Path(frame.filename) in files for frame in traceback.extract_tb(death.exc_traceback)):
            plugin_fails(f"raises {cause(death.exc_value)}")
        on_thread_error(death)

    logging.setLogRecordFactory(record)
    threading.excepthook = thread_died


def _message(record: logging.LogRecord) -> str:
    try:
        text = record.getMessage().partition("Traceback")[0].strip()
    except (TypeError, ValueError):
        text = str(record.msg)
    error = record.exc_info[1] if record.exc_info else sys.exc_info()[1]
    if error is None:
        return shortened(text)
    return shortened(f"{text.replace(str(error), '').rstrip(' .:')}: {type(error).__name__}: {error}")
