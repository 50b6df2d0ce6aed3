"""Finds the fields in which two values of one aspect differ."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from urnproof.metadata.canonical import encode, is_set
from urnproof.metadata.schema import Type, full_name, registry

# (path, expected, actual). None is absent.
Difference = tuple[str, Any, Any]

# The field that tells the items of a set apart, so that two versions of an item can be compared.
_IDENTITIES = ("dataset", "destinationUrn", "owner", "tag", "urn", "fieldPath", "propertyUrn", "downstreams")


def differences(avro_type: Type, expected: Any, actual: Any, path: str = "") -> Iterator[Difference]:
    if expected == actual:
        return
    definition = registry().resolve(avro_type)
    if not isinstance(expected, dict | list) or not isinstance(actual, dict | list):
        yield path, expected, actual
    elif isinstance(definition, list):
        members = {full_name(member): member for member in definition}
        if expected.keys() == actual.keys():  # type: ignore[union-attr]
            [tag] = expected
            yield from differences(members[tag], expected[tag], actual[tag], path)
        else:
            yield path, expected, actual
    elif isinstance(expected, list) or isinstance(actual, list):
        yield from list_differences(list(expected), list(actual), path)
    elif definition["type"] == "map":
        for key in sorted(expected.keys() | actual.keys()):
            yield from differences(definition["values"], expected.get(key), actual.get(key), f"{path}.{key}")
    else:
        for field in definition["fields"]:
            name = field["name"]
            was, now, below = expected.get(name), actual.get(name), f"{path}.{name}" if path else name
            if was != now and was is not None and now is not None and is_set(definition, field):
                yield from _set_differences(registry().resolve(field["type"])["items"], was, now, below)
            else:
                yield from differences(field["type"], was, now, below)


def _surplus(items: list[Any], others: list[Any]) -> dict[bytes, list[Any]]:
    spare = Counter(map(encode, others))
    by_identity = defaultdict(list)
    for item in items:
        text = encode(item)
        spare[text] -= 1
        if spare[text] < 0:
            names = [name for name in _IDENTITIES if isinstance(item, dict) and name in item]
            by_identity[encode(item[names[0]]) if names else text].append(item)
    return by_identity


def _set_differences(
    item_type: Type, expected: list[Any], actual: list[Any], path: str
) -> Iterator[Difference]:
    missing, added = _surplus(expected, actual), _surplus(actual, expected)
    for identity in sorted(missing.keys() | added.keys()):
        was, now = missing.get(identity, []), added.get(identity, [])
        if len(was) == len(now) == 1:
            yield from differences(item_type, was[0], now[0], f"{path}[{identity.decode()}]")
        else:
            yield from ((f"{path}[]", item, None) for item in was)
            yield from ((f"{path}[]", None, item) for item in now)


def list_differences(expected: list[Any], actual: list[Any], path: str) -> Iterator[Difference]:
    """The differences between two lists.

    Equal starts and ends are set aside, so that one inserted item does not shift the rest.
    """
    shorter = min(len(expected), len(actual))
    start = next((at for at in range(shorter) if expected[at] != actual[at]), shorter)
    end = next((at for at in range(shorter - start) if expected[-1 - at] != actual[-1 - at]), shorter - start)
    was, now = expected[start : len(expected) - end], actual[start : len(actual) - end]
    if not (was and now):
        yield from ((f"{path}[{at}]", item, None) for at, item in enumerate(was, start))
        yield from ((f"{path}[{at}]", None, item) for at, item in enumerate(now, start))
    elif sorted(map(encode, was)) == sorted(map(encode, now)):
        yield f"{path} (order)", was, now
    elif len(was) != len(now):
        yield f"{path}[{start}:]", was, now
    else:
        for at, (old, new) in enumerate(zip(was, now, strict=True), start):
            if old != new:
                yield from _item_differences(old, new, f"{path}[{at}]")


def _item_differences(expected: Any, actual: Any, path: str) -> list[Difference]:
    if not isinstance(expected, dict):
        return [(path, expected, actual)]
    from deepdiff import DeepDiff
    from deepdiff.helper import notpresent

    tree = DeepDiff(
        expected,
        actual,
        view="tree",
        ignore_private_variables=False,
        zip_ordered_iterables=True,
        threshold_to_diff_deeper=0,
    )
    found = [
        (
            path
            + "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in level.path(output_format="list")),
            None if level.t1 is notpresent else level.t1,
            None if level.t2 is notpresent else level.t2,
        )
        for levels in tree.values()
        for level in levels
    ]
    # The items are known to differ. DeepDiff only says where, and is never what decides it.
    return sorted(found, key=lambda difference: difference[0]) or [(path, expected, actual)]
