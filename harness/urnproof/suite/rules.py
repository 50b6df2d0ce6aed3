"""The file in which a user says which arguments of a pod, a command or a callable name a dataset."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from urnproof import documents
from urnproof.documents import Document, mistake

FILE = "urnproof-rules.yaml"

# `{key}`, or `{key|default}`.
_PLACE = re.compile(r"\{([^{}|]*)(?:\|([^{}]*))?\}")
_KEY = re.compile(r"--?[\w-]+|[A-Za-z]\w*(\.(?!_)[\w-]+)*")
_MAX_NAMES = 1000


class Rule(Document, frozen=True, kw_only=True):
    """`operator` is a glob on a task's class or one of its bases, and `tasks` one on `dag.task`."""

    operator: str = "*"
    tasks: str = "*"
    reads: list[str] = []
    writes: list[str] = []

    @property
    def keys(self) -> list[str]:
        return sorted({place[1] for name in (*self.reads, *self.writes) for place in _PLACE.finditer(name)})


class _File(Document, frozen=True):
    format: Literal[1]
    rules: list[Rule]


def load(path: Path) -> list[Rule]:
    rules = documents.load(path, _File).rules
    for index, rule in enumerate(rules):
        where = f"rules[{index}]"
        if not (rule.reads or rule.writes):
            raise mistake(path, where, "it has neither `reads` nor `writes`")
        for key in itertools.filterfalse(_KEY.fullmatch, rule.keys):
            raise mistake(
                path, where, f"{{{key}}} is no --option, env.NAME or argument such as op_kwargs.table"
            )
        for name in (*rule.reads, *rule.writes):
            bare = _PLACE.sub("x", name)
            if "{" in bare or "}" in bare:
                raise mistake(path, where, f"'{name}' has a brace without its partner")
            if not (re.match(r"[\w-]+(,|://).", bare) or _PLACE.match(name)):
                raise mistake(path, where, f"'{name}' is neither platform,name nor a URI")
    return rules


def filled(pattern: str, values: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """The pattern with each combination of its keys' values. A key with no value or default gives none."""
    choices = {
        place[0]: values.get(place[1]) or list(filter(None, [place[2]])) for place in _PLACE.finditer(pattern)
    }
    for chosen in itertools.islice(itertools.product(*choices.values()), _MAX_NAMES):
        yield _fill(pattern, dict(zip(choices, chosen, strict=True)))


def _fill(pattern: str, chosen: Mapping[str, str]) -> str:
    return _PLACE.sub(lambda place: chosen[place[0]], pattern)
