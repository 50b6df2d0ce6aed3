"""Whether stored results prove that an emitter may be released."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from urnproof.checks.verdict import Verdict
from urnproof.results.model import Inputs, Result

Key = tuple[str, str, str]
# Why a result is no evidence for the files that its pipelines read, as they are now. None if it is.
Outdated = Callable[[Result], str | None]


class Objection(NamedTuple):
    key: Key
    why: str


def objections(
    required: Mapping[Key, Inputs | None], results: Iterable[Result], outdated: Outdated
) -> tuple[list[Objection], list[Result]]:
    """An objection for each required cell, case and mode that has not passed with exactly its present inputs.

    Also returns one result for each that has run with those inputs.
    """
    offered: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        offered[result.cell, result.case].append(result)
    found, evidence = [], []
    for key, wanted in required.items():
        same = [result for result in offered[key[:2]] if wanted and result.inputs == wanted]
        current = [result for result in same if not outdated(result)]
        evidence += current[:1]
        why = (
            f"stale: {outdated(same[0])}" if same and not current else _why(wanted, offered[key[:2]], current)
        )
        found += [Objection(key, why)] if why else []
    return found, evidence


def _why(wanted: Inputs | None, offered: list[Result], current: list[Result]) -> str | None:
    if wanted is None:
        return "unpinned: the emitter must be a wheel, a folder or one exact version"
    if not offered:
        return "missing"
    if not current:
        changed = min((_changed(result.inputs, wanted) for result in offered), key=len)
        return (
            f"stale: it ran with another {' and '.join(changed)}" if changed else "stale: it has no digests"
        )
    failed = sorted(
        {result.verdict.value for result in current if result.verdict in (Verdict.DIFFERS, Verdict.ERROR)}
    )
    if not any(result.passed for result in current):
        return f"with the verdict `{failed[0]}`" if failed else f"skipped: {current[0].reason}"
    return f"conflicting: one result passes and another is `{failed[0]}`" if failed else None


def _changed(had: Inputs | None, wanted: Inputs) -> list[str]:
    names = [name for name in Inputs.__struct_fields__ if had and getattr(had, name) != getattr(wanted, name)]
    return [
        {"divergences": "set of divergences", "approved": "approved output"}.get(name, name) for name in names
    ]
