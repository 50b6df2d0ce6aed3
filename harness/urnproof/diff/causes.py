"""Names the part of a URN that changed, such as its letter case or its platform."""

import os.path
import re
from collections.abc import Container
from typing import NamedTuple
from urllib.parse import unquote

from urnproof.metadata import urns
from urnproof.metadata.schema import registry

_PART_NAMES = {"origin": "env", "cluster": "env", "orchestrator": "platform", "fieldPath": "column name"}
# As Azure has it after a container's name.
_ACCOUNT = re.compile(r"^([^/@]*)@[^/]*")


class Cause(NamedTuple):
    """The innermost URN that changed, which for a column may be its dataset, and how it changed."""

    old: str
    new: str
    change: str


def decoded(text: str) -> str:
    return unquote(urns.unescape(text)) if "%" in text or "\\" in text else text


def without_account(name: str) -> str:
    return _ACCOUNT.sub(r"\1", name)


def cause(old: str, new: str, instances: Container[str]) -> Cause:
    """How `old` became `new`.

    `instances` are the known platform instances, to tell them from a catalog prefix.
    """
    before, after = urns.parse(old), urns.parse(new)
    if before.type != after.type:
        return Cause(old, new, f"entity type {before.type} -> {after.type}")
    if urns.parent(old) and before.parts[1:] == after.parts[1:]:
        return cause(before.parts[0], after.parts[0], instances)
    changes = []
    fields = registry().entities[before.type].key.record["fields"]
    for field, was, now in zip(fields, before.parts, after.parts, strict=True):
        part = _PART_NAMES.get(field["name"], "name")
        if was == now:
            continue
        if field["name"] == "platform" or part in ("platform", "env"):
            label = "env" if part == "env" else "platform"
            changes.append(f"{label} {was.rpartition(':')[2]} -> {now.rpartition(':')[2]}")
        elif "Urn" in field:
            changes.append(cause(was, now, instances).change)
        elif before.type == "dataProcessInstance":
            changes.append("run id")
        else:
            changes += _name_changes(was, now, part, before.type, instances)
    return Cause(old, new, ", ".join(dict.fromkeys(changes)) or "spelling")


def _name_changes(was: str, now: str, part: str, entity_type: str, instances: Container[str]) -> list[str]:
    if was.endswith("/") != now.endswith("/") and was.strip("/") and now.strip("/"):
        rest = [name.rstrip("/") for name in (was, now)]
        changes = _name_changes(rest[0], rest[1], part, entity_type, instances) if rest[0] != rest[1] else []
        return [*changes, f"trailing slash {'dropped' if was.endswith('/') else 'added'}"]
    if (was.startswith("/") and now.endswith(was)) or (now.startswith("/") and was.endswith(now)):
        was, now = (name.removeprefix("/") for name in (was, now))
    if ("@" in was) != ("@" in now) and without_account(was) == without_account(now):
        return [f"account {'dropped' if '@' in was else 'added'}"]
    (old_head, _, old_rest), (new_head, _, new_rest) = was.partition("."), now.partition(".")
    is_instance = entity_type == "dataFlow" or (old_head in instances and new_head in instances)
    if is_instance and old_rest and old_rest == new_rest and old_head.casefold() != new_head.casefold():
        return [f"instance '{old_head}' -> '{new_head}'"]
    plain_was, plain_now = decoded(was), decoded(now)
    short, long = sorted((plain_was, plain_now), key=len)
    prefix, tail = long[: len(long) - len(short)], long[len(long) - len(short) :]
    if tail.casefold() != short.casefold() or prefix[-1:] not in ("", ".", "/"):
        shared = len(os.path.commonprefix([was, now]))  # noqa: RUF071
        if {was[shared : shared + 1], now[shared : shared + 1]} == {".", "_"} and was[shared + 1 :] == now[
            shared + 1 :
        ]:
            return [f"'{was[shared]}' -> '{now[shared]}' in the {part}"]
        return [part]
    changes = []
    if prefix:
        verb = "added" if long is plain_now else "dropped"
        changes.append(f"{_prefix_name(prefix, short, entity_type, instances)} '{prefix[:-1] or '/'}' {verb}")
    if tail != short:
        changes.append("case")
    if (was != plain_was) != (now != plain_now) or not changes:
        changes.append("escaping")
    return changes


def _prefix_name(prefix: str, rest: str, entity_type: str, instances: Container[str]) -> str:
    if prefix.endswith("/"):
        return "bucket" if entity_type == "dataset" and prefix != "/" else "path prefix"
    if entity_type not in ("dataset", "dataFlow"):
        return "prefix"
    # A name of three parts already has its catalog, and a flow never has one.
    is_instance = prefix[:-1] in instances or entity_type == "dataFlow" or rest.count(".") >= 2
    return "instance" if is_instance else "catalog prefix"
