"""`golden/divergences/<emitter>.yaml`: each accepted cause of difference, with its reason and its scope."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import yaml

from urnproof import documents
from urnproof.diff.divergence import Divergence, Excuses, Link
from urnproof.diff.graph import KINDS
from urnproof.documents import Document, check_name, check_patterns, matches, mistake
from urnproof.metadata import validation


class Scope(Excuses, frozen=True, kw_only=True):
    """All that it lists must occur on every one of these stacks, in every one of these cases."""

    stacks: list[str] = []
    cases: Annotated[list[str], msgspec.Meta(min_length=1)]

    def covers(self, stack: str, case: str) -> bool:
        return matches(stack, self.stacks) and matches(case, self.cases)


class Entry(Document, frozen=True):
    cause: str
    reason: str
    where: Annotated[list[Scope], msgspec.Meta(min_length=1)]


class _File(Document, frozen=True):
    format: Literal[1]
    divergences: list[Entry]


def load(path: Path, stacks: Collection[str], cases: Collection[str]) -> list[Entry]:
    entries = documents.load(path, _File).divergences if path.exists() else []
    seen = set()
    for index, entry in enumerate(entries):
        key = f"divergences[{index}]"
        if not entry.cause.strip() or not entry.reason.strip():
            raise mistake(path, key, "write its `cause` and its `reason`, or delete it")
        if entry.cause in seen:
            raise mistake(path, key, f"the cause '{entry.cause}' is listed twice; give it one more `where`")
        seen.add(entry.cause)
        for number, scope in enumerate(entry.where):
            check_patterns(scope.stacks, stacks, "stack", f"{path}: {key}.where[{number}].stacks")
            check_patterns(scope.cases, cases, "case", f"{path}: {key}.where[{number}].cases")
            _check_values(scope, path, f"{key}.where[{number}]")
    return entries


def _check_values(scope: Scope, path: Path, key: str) -> None:
    listed = [*scope.rewritten, *scope.rewritten.values(), *scope.added, *scope.missing]
    if not (listed or scope.lacks or scope.violations):
        raise mistake(path, key, "it lists no difference")
    if any(old == new for old, new in scope.rewritten.items()):
        raise mistake(path, key, "it rewrites a URN to itself")
    for value in listed:
        if isinstance(value, Link):
            check_name(value.edge, KINDS, "kind of edge", path, key)
            if value.of is None and value.edge != "tag":
                raise mistake(path, key, f"the {value.edge} edge to {value.to} needs an `of`")
        elif problem := validation.key_problem(value):
            raise mistake(path, key, f"{value} is no valid URN: {problem}")


def select(entries: list[Entry], stack: str, case: str) -> list[Divergence]:
    return [
        Divergence(entry.cause, entry.reason, scope)
        for entry in entries
        for scope in entry.where
        if scope.covers(stack, case)
    ]


def dump(entries: list[Entry]) -> bytes:
    content = msgspec.to_builtins(_File(format=1, divergences=entries))
    for entry in content["divergences"]:
        entry["where"] = [
            {key: scope[key] for key in ("stacks", "cases") if key in scope} | scope
            for scope in entry["where"]
        ]
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=110).encode()
