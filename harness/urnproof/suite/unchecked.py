"""The file in which a user accepts, by name and with a reason, what cannot be checked."""

from collections import defaultdict
from pathlib import Path
from typing import Literal

import msgspec
import yaml

from urnproof import documents
from urnproof.checks.coverage import Acceptance, Coverage, Task
from urnproof.documents import Document, matches, mistake

DRAFT = "unchecked.draft.yaml"


class Entry(Document, frozen=True, kw_only=True):
    """Tasks and files that are accepted for one reason.

    `cause` is what urnproof reported. `stacks` are globs, and default to all.
    """

    cause: str = ""
    reason: str | None
    stacks: list[str] = []
    tasks: list[str] = []
    files: list[str] = []


class _File(Document, frozen=True):
    format: Literal[1]
    accepted: list[Entry]


def load(path: Path) -> list[Entry]:
    entries = documents.load(path, _File).accepted
    for index, entry in enumerate(entries):
        if not (entry.reason or "").strip():
            raise mistake(path, f"accepted[{index}]", "write its `reason`, or delete it")
        if not (entry.tasks or entry.files):
            raise mistake(path, f"accepted[{index}]", "it names no task and no file")
    return entries


def select(entries: list[Entry], *stacks: str) -> list[Acceptance]:
    return [
        Acceptance(name, entry.reason or "")
        for entry in entries
        if any(matches(stack, entry.stacks) for stack in stacks)
        for name in (*entry.tasks, *entry.files)
    ]


def draft(coverage: Coverage) -> bytes:
    """The file that would accept all that is not accepted yet, with the reasons left empty."""
    entries, by_cause = [], defaultdict(list)
    for gap in coverage.open_gaps:
        by_cause[gap.why].append(gap)
    for cause, gaps in by_cause.items():
        tasks = [gap.name for gap in gaps if isinstance(gap, Task)]
        files = [gap.name for gap in gaps if not isinstance(gap, Task)]
        entries.append(Entry(cause=cause, reason="", tasks=tasks, files=files))
    content = msgspec.to_builtins(_File(1, entries))
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=110).encode()
