"""Makes patches of large aspects quick.

The aspect is kept split by key, so a patch costs time only for the items that it names.

The patch is applied, by the same code as any other, to an excerpt that holds just those items.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from jsonpointer import JsonPointer, JsonPointerException

from urnproof.gms import patch
from urnproof.gms.patch import Keying, Patch
from urnproof.metadata import validation
from urnproof.metadata.canonical import is_set
from urnproof.metadata.schema import Value, registry

# With fewer items than this, copying the whole aspect for each patch is as quick.
LARGE = 16

Key = tuple[str, ...]
# Sets one entry of a dict, in a way that the store can undo.
Put = Callable[[dict[Any, Any], Any, Any], object]

_COLUMN_KEY = ("transformOperation", "downstreams")


class Pieces:
    """An aspect split into pieces, each the list of a field's items that have one key.

    A removed piece is an empty list.
    """

    def __init__(self, aspect: str, value: Value, keying: Keying) -> None:
        self._aspect, self.keying = aspect, keying
        self._maps: set[str] = set()
        # Field -> the fields of an item that make its key.
        self._keys: dict[str, Sequence[str]] = {}
        record = registry().aspects[aspect].record
        for field in record["fields"]:
            name, held = field["name"], registry().resolve(field["type"])
            if name not in value:
                continue
            if isinstance(held, dict) and held["type"] == "map":
                self._maps.add(name)
                self._keys[name] = [""]
            elif name == patch.COLUMNS and keying.columns:
                self._keys[name] = _COLUMN_KEY
            elif name in keying.keys and is_set(record, field):
                self._keys[name] = keying.keys[name] or [""]
        self._rest = {name: held for name, held in value.items() if name not in self._keys}
        self._pieces = {name: self._split(name, value[name]) for name in self._keys}

    @classmethod
    def of(cls, aspect: str, value: Value, keying: Keying, change: Patch) -> "Pieces | None":
        """Split an aspect.

        None if it is small, or if even an empty patch would merge or regroup its items.
        """
        if sum(len(held) for held in value.values() if isinstance(held, list | dict)) < LARGE:
            return None
        nothing = Patch([], change.array_primary_keys, change.force_generic_patch)
        unchanged = validation.clean(aspect, patch.apply(aspect, value, nothing), []) == value
        return cls(aspect, value, keying) if unchanged else None

    def whole(self) -> Value:
        joined = {name: self._join(name, list(pieces)) for name, pieces in self._pieces.items()}
        return {name: held for name, held in self._rest.items() if held is not None} | joined

    def apply(self, change: Patch, unknown: validation.Unknown, put: Put) -> bool | None:
        """Apply a patch, and say whether the aspect changed.

        None, with nothing done, if the patch needs the whole aspect.
        """
        if (named := self._named(change)) is None:
            return None
        excerpt: Value = {
            name: [] if isinstance(held, list) and name not in named else held
            for name, held in self._rest.items()
            if held is not None
        } | {name: self._join(name, list(named.get(name, ()))) for name in self._pieces}
        patched = validation.clean(self._aspect, patch.apply(self._aspect, excerpt, change), unknown)
        updates: list[tuple[dict[Any, Any], Any, Any]] = []
        for name, keys in named.items():
            if name not in self._pieces:
                updates.append((self._rest, name, patched.get(name)))
                continue
            pieces = self._split(name, patched[name])
            repeated = self._keys[name] is not _COLUMN_KEY and len(pieces) < len(patched[name])
            if repeated or not pieces.keys() <= keys.keys():
                # An item's own key is not the one in its path, so it may collide with any other.
                return None
            updates += [(self._pieces[name], key, pieces.get(key, [])) for key in keys]
        changes = [(holder, key, held) for holder, key, held in updates if holder.get(key) != held]
        changed = any(holder is self._rest or held or holder.get(key) for holder, key, held in changes)
        for update in changes:
            put(*update)
        return changed

    def _named(self, change: Patch) -> dict[str, dict[Key, None]] | None:
        """The fields that the patch touches, each with the keys of the pieces."""
        named: dict[str, dict[Key, None]] = defaultdict(dict)
        for operation in change.patch:
            try:
                name, *steps = JsonPointer(operation["path"]).parts
            except JsonPointerException:
                return None
            key = tuple(steps[: len(self._keys.get(name, ()))])
            if "from" in operation or len(key) < len(self._keys.get(name, ())):
                return None
            if name not in self._keys and isinstance(self._rest.get(name), list | dict | None) and steps:
                return None
            named[name][key] = None
        # A list that is set in one go may hold repeats, which the next patch would merge.
        return None if any(name in self.keying.keys for name in named.keys() - self._keys.keys()) else named

    def _split(self, name: str, held: Any) -> dict[Key, list[Any]]:
        if name in self._maps:
            return {(key,): [entry] for key, entry in held.items()}
        pieces: dict[Key, list[Any]] = defaultdict(list)
        fields = self._keys[name]
        for item in held:
            if fields is _COLUMN_KEY:
                pieces[item["transformOperation"], item["downstreams"][0]].append(item)
            else:
                pieces[tuple(patch.key_of(item, field) for field in fields)].append(item)
        return dict(pieces)

    def _join(self, name: str, keys: list[Key]) -> Any:
        pieces = self._pieces[name]
        if name in self._maps:
            return {key[0]: entry for key in keys for entry in pieces.get(key, ())}
        return [item for key in keys for item in pieces.get(key, ())]
