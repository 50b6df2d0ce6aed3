"""Tasks that were not checked and files that were not loaded, grouped by their cause."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from urnproof.checks.coverage import COMPARED, Task, Unread
from urnproof.diff.findings import printable

_MAX_CAUSES, _MAX_NAMES = 40, 8
# A pattern for a cause -> what to give `compare` or `capture` to remove it.
_OPTIONS = {
    r"the connection `.*` isn't defined": "Define it in a file, and give that as --connections FILE",
    r"the variable `.*` isn't defined": "Define it in a file, and give that as --variables FILE",
    r"needs a server|that may not be dialled": "To let it reach that server, give --allow-host HOST:PORT",
    r"without running it|result of another task|once it has run|or a run": "To run the tasks, give --execute",
    r"a name holds a secret": "If it is no secret, give --not-secret NAME",
    r"No module named": "Add its package with --with, or its folder with --python-path",
}


def label(gap: Task | Unread) -> str:
    if isinstance(gap, Unread):
        return "not loaded"
    return "columns not checked" if gap.outcome == COMPARED else "not checked"


def by_cause(gaps: Iterable[Task | Unread]) -> list[tuple[str, str, str, list[str]]]:
    """For each cause: its label, its text, the user's reason if it is accepted, and the names.

    Accepted ones come last.
    """
    names = defaultdict(list)
    for gap in gaps:
        names[label(gap), gap.why, gap.accepted].append(gap.name)
    groups = [(*cause, listed) for cause, listed in names.items()]
    return sorted(groups, key=lambda group: (bool(group[2]), group[0] != "not loaded", -len(group[3])))


def helping_option(why: str) -> str:
    return next((advice for pattern, advice in _OPTIONS.items() if re.search(pattern, why)), "")


def gap_lines(gaps: Iterable[Task | Unread], *, with_options: bool = False) -> Iterator[str]:
    groups = by_cause(gaps)
    for kind, why, accepted, names in groups[:_MAX_CAUSES]:
        more = f" and {len(names) - _MAX_NAMES:,} more" if len(names) > _MAX_NAMES else ""
        yield printable(f"{kind}: {', '.join(names[:_MAX_NAMES])}{more}: {why}")
        if accepted:
            yield printable(f"  accepted: {' '.join(accepted.split())}")
        elif with_options and (advice := helping_option(why)):
            yield f"  {advice}"
    if len(groups) > _MAX_CAUSES:
        yield f"and {len(groups) - _MAX_CAUSES:,} more causes"
