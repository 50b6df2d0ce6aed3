"""`golden/divergences/<emitter>.yaml`: each accepted cause of difference, with its reason and its scope."""

from collections.abc import Callable, Collection, Sequence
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
    """A set of exact differences. Every one must occur on each of these stacks, in each of these cases."""

    stacks: list[str] = []
    cases: Annotated[list[str], msgspec.Meta(min_length=1)]

    def covers(self, stack: str, case: str) -> bool:
        return matches(stack, self.stacks) and matches(case, self.cases)


class Entry(Document, frozen=True):
    cause: str
    reason: str
    where: Annotated[list[Scope], msgspec.Meta(min_length=1)]
    # The plugin does not work on the stacks of this entry, so its goldens there are no reference for others.
    broken: bool = False

    def breaks(self, stack: str) -> bool:
        return self.broken and any(matches(stack, scope.stacks) for scope in self.where)


class File(Document, frozen=True, kw_only=True):
    format: Literal[1]
    # Another emitter whose divergences hold for this one too, as for a fork of it.
    like: str | None = None
    # The causes in that emitter's list that this one does not share.
    unlike: list[str] = []
    divergences: list[Entry] = []


def load(path: Path, stacks: Collection[str], cases: Collection[str]) -> File:
    """The file as it is written. A missing file lists nothing."""
    content = documents.load(path, File) if path.exists() else File(format=1)
    if content.unlike and not content.like:
        raise mistake(path, "unlike", "it needs `like`, which names the emitter that has these causes")
    seen = set()
    for index, entry in enumerate(content.divergences):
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
    return content


def with_inherited(path: Path, file_of: Callable[[str], File], heirs: Sequence[str] = ()) -> list[Entry]:
    """The entries of a file, after those that it inherits. `heirs` are the emitters that led to it."""
    content = file_of(path.stem)
    if content.like is None:
        return content.divergences
    if content.like in (path.stem, *heirs):
        raise mistake(path, "like", f"{content.like} inherits from this list, directly or through another")
    check_name(content.like, [other.stem for other in path.parent.glob("*.yaml")], "emitter", path, "like")
    inherited = with_inherited(path.with_name(f"{content.like}.yaml"), file_of, [*heirs, path.stem])
    for cause in content.unlike:
        check_name(cause, [entry.cause for entry in inherited], "cause", path, "unlike")
    return [*(entry for entry in inherited if entry.cause not in content.unlike), *content.divergences]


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
            raise mistake(path, key, f"{value} is not a valid URN: {problem}")


def select(entries: list[Entry], stack: str, case: str, golden_stack: str | None = None) -> list[Divergence]:
    """The divergences of a case on a stack.

    `golden_stack` is given where another stack's golden stands in for a broken one. The differences that are
    listed from that golden then hold here too. The violations that are listed there do not.
    """
    found = []
    for entry in entries:
        for scope in entry.where:
            if scope.covers(stack, case):
                found.append(Divergence(entry.cause, entry.reason, scope))
            elif golden_stack and scope.covers(golden_stack, case) and scope.concern_golden:
                found.append(
                    Divergence(entry.cause, entry.reason, msgspec.structs.replace(scope, violations=[]))
                )
    return found


def dump(file: File) -> bytes:
    content = msgspec.to_builtins(file)
    for entry in content.get("divergences", ()):
        entry["where"] = [
            {key: scope[key] for key in ("stacks", "cases") if key in scope} | scope
            for scope in entry["where"]
        ]
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=110).encode()
