"""Which GMS the mock stands for: its release, its switches, and what the token may write."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Annotated, Any

import msgspec

from urnproof.metadata import urns

# The newest release whose source the mock follows.
NEWEST = "1.6.0.15"
# Lucene refuses a longer term, and with it the update of the whole entity in the search index.
MAX_TERM_BYTES = 32_766

# What a server can do -> the first release that can.
_SINCE = {
    "If-None-Match": "0.15.0",
    "a run's platform instance": "1.0.0",
    "generic patch": "1.1.0",
    "missing key": "1.2.0",
    "empty last step": "1.6.0",
    "a scroll of relationships": "1.6.0",
    "key from the path": "1.6.0.15",
    "status template": "1.6.0.15",
}
_ENVS_SINCE = dict.fromkeys(["PRD", "SBX", "SIT", "TST"], "1.2.0") | {"CERT": "1.6.0.11"}


class Deployment(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A kind of server.

    `quickstart` turns on that setup's batch consumer, alternate validation and strict URNs.

    `forbidden` are the entity types on which the token lacks the privilege Edit Entity. A batch of
    reads is refused if one of its URNs holds a text of `unreadable`.
    """

    version: Annotated[str, msgspec.Meta(pattern=r"^\d+(\.\d+){1,3}$")] = NEWEST
    quickstart: bool = False
    forbidden: tuple[str, ...] = ()
    unreadable: tuple[str, ...] = ()

    def has(self, ability: str) -> bool:
        return _release(self.version) >= _release(_SINCE[ability])

    def unknown_env(self, text: str) -> str | None:
        """A message if the text holds a dataset URN with an env that this release does not know yet."""
        found = (pattern := _later_envs(self.version)) and pattern.search(text)
        return f"{self.version} has no env {found[1]}" if found else None


@cache
def _release(version: str) -> tuple[int, ...]:
    return (*map(int, version.split(".")), 0, 0, 0)[:4]


@cache
def _later_envs(version: str) -> re.Pattern[str] | None:
    later = [env for env, since in _ENVS_SINCE.items() if _release(version) < _release(since)]
    return re.compile(rf'urn:li:dataset:\([^,"]+,[^,"]+,({"|".join(later)})\)') if later else None


@lru_cache(maxsize=1 << 16)
def strict_urn_problem(urn: str) -> str | None:
    """Why a server with strict URNs refuses one that is otherwise valid."""
    parts = urns.parse(urn).parts
    if len(parts) == 1 and "," in parts[0]:
        return "it holds a comma"
    for part in parts:
        is_exempt = part.startswith("urn:li:") or "%28" in part or "%29" in part
        if not is_exempt and ("(" in part or ")" in part):
            return "it holds brackets that are not escaped"
    return None


def long_descriptions(value: Any) -> Iterator[int]:
    """The sizes of the descriptions, of an entity or its columns, that are too long for the search index."""
    columns = (*value.get("fields", ()), *value.get("editableSchemaFieldInfo", ()))
    for holder in (value, *columns):
        text = holder.get("description") if isinstance(holder, dict) else None
        if isinstance(text, str) and (size := len(text.encode(errors="replace"))) > MAX_TERM_BYTES:
            yield size
