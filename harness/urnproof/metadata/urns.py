"""The syntax of DataHub URNs."""

import re
from functools import lru_cache
from typing import NamedTuple

PREFIX = "urn:li:"
# A column of a column is the deepest real URN. The limit keeps recursion over parts shallow.
MAX_NESTING = 16

_HEAD = re.compile(r"urn:li:([A-Za-z][A-Za-z0-9]*):(.+)", re.DOTALL)
_PUNCTUATION = re.compile(r"[(),]")
_ESCAPE = re.compile(r"\\u(1[0-9a-f]{4}|[0-9a-fA-F]{4})")


class InvalidUrn(ValueError):
    """The text cannot be split into an entity type and the parts of a key."""


class Urn(NamedTuple):
    type: str
    parts: tuple[str, ...]

    def __str__(self) -> str:
        key = self.parts[0] if len(self.parts) == 1 else f"({','.join(self.parts)})"
        return f"{PREFIX}{self.type}:{key}"


@lru_cache(maxsize=1 << 17)
def parse(text: str) -> Urn:
    head = _HEAD.fullmatch(text)
    if not head:
        raise InvalidUrn("it does not have the form urn:li:<type>:<key>")
    entity_type, key = head.groups()
    if text.count(PREFIX) > MAX_NESTING:
        raise InvalidUrn(f"it nests more than {MAX_NESTING} URNs")
    if key[0] != "(":
        if "(" in key or ")" in key:
            _split(key)
        return Urn(entity_type, (key,))
    if key[-1] != ")":
        raise InvalidUrn("its key does not end with the closing parenthesis")
    parts = _split(key[1:-1])
    if "" in parts:
        raise InvalidUrn("a part of its key is empty")
    return Urn(entity_type, tuple(parts))


def _split(key: str) -> list[str]:
    if "(" not in key and ")" not in key:
        return key.split(",")
    parts, start, depth = [], 0, 0
    for mark in _PUNCTUATION.finditer(key):
        if mark[0] != ",":
            depth += 1 if mark[0] == "(" else -1
            if depth < 0:
                break
        elif depth == 0:
            parts.append(key[start : mark.start()])
            start = mark.end()
    if depth:
        raise InvalidUrn("its parentheses do not balance")
    return [*parts, key[start:]]


def entity_type(urn: str) -> str:
    return urn.split(":", 3)[2]


def parent(urn: str) -> str | None:
    """The flow of a job or the dataset of a column, which is part of the child's own URN."""
    if urn.startswith(("urn:li:dataJob:", "urn:li:schemaField:")):
        return parse(urn).parts[0]
    return None


def unescape(text: str) -> str:
    """Undo the second round of JSON escaping that DataHub's client gives a non-ASCII `entityUrn`."""
    return _ESCAPE.sub(lambda escape: chr(min(int(escape[1], 16), 0x10FFFF)), text)


def short_name(urn: str) -> str:
    """`platform,name` for a dataset, with `,ENV` unless that is PROD. For a job, its own name without the
    cases' module.
    """
    kind, parts = parse(urn)
    if kind == "dataset":
        return ",".join([parts[0].rpartition(":")[2], parts[1], *({parts[2]} - {"PROD"})])
    return parts[1].removeprefix("definitions/") if kind == "dataJob" else urn
