"""Gives the partitions and files of a table in a file store one name, as DataHub's `path_specs` do."""

import fnmatch
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from urnproof_emitters import naming, platforms, urns

_TABLE = "{table}"
_WILDCARD = re.compile(r"\*|\{[^}]*\}")


class _Spec(NamedTuple):
    platform: str
    # It has the folder above the table, and the table.
    pattern: re.Pattern[str]
    excluded: tuple[str, ...]
    fixed_characters: int


class PathSpecs(NamedTuple):
    specs: tuple[_Spec, ...] = ()

    def name(self, platform: str, path: str) -> str:
        """The name of the table that holds a path, or else the path. Anything may follow the table."""
        for spec in self.specs:
            found = spec.platform == platform and spec.pattern.match(path)
            if found and not any(fnmatch.fnmatchcase(path, pattern) for pattern in spec.excluded):
                return found[1] + found[2]
        return path

    def urn(self, urn: str) -> str:
        """The same for a URN. Any other text is returned as it is."""
        if not self.specs or urns.problem(urn) or urns.kind(urn) != "dataset":
            return urn
        platform, path, env = urns.dataset_parts(urn)
        return urns.dataset(platform, self.name(platform, path), env)


def read(given: Any) -> PathSpecs:
    """Read a list of a recipe's path specs, or of their `include` alone. Raises ValueError."""
    if isinstance(given, str) or not isinstance(given, Sequence):
        raise ValueError("a list is needed")
    specs = []
    for entry in given:
        include = entry.get("include") if isinstance(entry, Mapping) else entry
        excluded = (entry.get("exclude") or []) if isinstance(entry, Mapping) else []
        if not isinstance(excluded, list) or not all(isinstance(text, str) for text in (include, *excluded)):
            raise ValueError("each entry needs a path as its `include`, and may have a list as its `exclude`")
        place = _place(str(include))
        # Without a table, DataHub makes a dataset of each file.
        if _TABLE in place.name:
            before, _, after = place.name.partition(_TABLE)
            folder, slash, start = before.rpartition("/")
            around = _pattern(folder + slash), _pattern(start), _pattern(after.partition("/")[0])
            pattern = re.compile("({}){}([^/]+){}(?:/|$)".format(*around))
            names = tuple(_place(path).name if "://" in path else path for path in excluded)
            specs.append(_Spec(place.platform, pattern, names, len(_WILDCARD.sub("", before))))
    return PathSpecs(tuple(sorted(specs, key=lambda spec: -spec.fixed_characters)))


def _place(path: str) -> naming.Dataset:
    place = naming.from_uri(f"file://{path}" if path.startswith("/") else path)
    if place.unknown or place.platform not in platforms.BUCKETS | platforms.FILES:
        raise ValueError(f"'{path}' is no path in a file store")
    return place


def _pattern(glob: str) -> str:
    return "[^/]*".join(map(re.escape, _WILDCARD.split(glob)))
