"""Whether stored results prove that an emitter may be released."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from urnproof.report.results import Inputs, Result, Verdict

Key = tuple[str, str, str]


class Objection(NamedTuple):
    key: Key
    why: str


def objections(required: Mapping[Key, Inputs | None], results: Iterable[Result]) -> list[Objection]:
    """One for each required cell, case and mode that has not passed with exactly its present inputs."""
    offered: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        offered[result.cell, result.case].append(result)
    whys = {key: _why(inputs, offered[key[:2]]) for key, inputs in required.items()}
    return [Objection(key, why) for key, why in whys.items() if why]


def _why(wanted: Inputs | None, offered: list[Result]) -> str | None:
    if wanted is None:
        return "unpinned: the emitter must be a wheel, a folder or one exact version"
    if not offered:
        return "missing"
    current = [each for each in offered if each.inputs == wanted]
    if not current:
        changed = min((_changed(each.inputs, wanted) for each in offered), key=len)
        return (
            f"stale: it ran with another {' and '.join(changed)}" if changed else "stale: it has no digests"
        )
    failed = sorted(
        {each.verdict.value for each in current if each.verdict in (Verdict.DIFFERS, Verdict.ERROR)}
    )
    if not any(each.passed for each in current):
        return failed[0] if failed else f"skipped: {current[0].reason}"
    return f"conflicting: one result passes and another is `{failed[0]}`" if failed else None


def _changed(had: Inputs | None, wanted: Inputs) -> list[str]:
    names = [name for name in Inputs.__struct_fields__ if had and getattr(had, name) != getattr(wanted, name)]
    return [{"divergences": "set of divergences"}.get(name, name) for name in names]
