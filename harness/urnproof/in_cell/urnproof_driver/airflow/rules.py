"""Reads from a task the values that the user's rules ask for. The harness makes names of them."""

import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from urnproof_driver import Message, journal

_COMMAND_FIELDS = ("cmds", "arguments", "command", "bash_command", "application_args")
_ENVIRONMENT_FIELDS = ("env", "env_vars", "environment")

_rules: list[Message] = []


def use(rules: list[Message]) -> None:
    _rules[:] = rules


def note_values(task: Any) -> None:
    classes = [base.__name__ for base in type(task).__mro__]
    for number, rule in enumerate(_rules):
        is_of_class = any(fnmatchcase(name, rule["operator"]) for name in classes)
        if is_of_class and fnmatchcase(f"{task.dag_id}.{task.task_id}", rule["tasks"]):
            values = {key: _values(task, key) for key in rule["keys"]}
            journal.note_of(task, rule=number, values=values)


def _values(task: Any, key: str) -> list[str]:
    if key.startswith("-"):
        return list(_option(task, key))
    first, *rest = key.split(".")
    value = _environment(task) if first == "env" else getattr(task, first, None)
    for step in rest:
        if isinstance(value, list | tuple) and step.isdigit():
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else getattr(value, step, None)
    parts = value if isinstance(value, list | tuple) else [value]
    return [str(part) for part in parts if isinstance(part, str | int) and part != ""]


def _environment(task: Any) -> Message:
    found: Message = {}
    for given in (getattr(task, field, None) or {} for field in _ENVIRONMENT_FIELDS):
        # A pod's are a list of objects.
        found |= given if isinstance(given, dict) else {entry.name: entry.value for entry in given}
    return found


def _option(task: Any, flag: str) -> Iterator[str]:
    """The values of a command line's option, written as `--flag=value` or as `--flag value`."""
    words = []
    for given in (getattr(task, field, None) or [] for field in _COMMAND_FIELDS):
        for text in map(str, given if isinstance(given, list | tuple) else [given]):
            # One argument may be a whole command, as after `bash -c`.
            words += _split(text) if re.search(r"\s-", text) else [text]
    for word, following in zip(words, [*words[1:], "-"], strict=False):
        if word.startswith(f"{flag}="):
            yield word.partition("=")[2]
        elif word == flag and not following.startswith("-"):
            yield following


def _split(command: str) -> list[str]:
    lexer = shlex.shlex(command.replace("\\\n", " "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        return list(lexer)
    except ValueError:
        return command.split()
