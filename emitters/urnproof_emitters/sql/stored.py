"""Follows the rows of lasting tables through the renames, swaps and drops of a script."""

from collections.abc import Iterator

# The parts of a name as far as they are known. With four, the first is a linked server.
Table = tuple[str, ...]


class Stored:
    """The rows of a lasting table. `first` is the name under which the script met or created them."""

    def __init__(self, name: Table, *, existed: bool) -> None:
        self.first = self.name = name
        self.existed, self.dropped = existed, False
        self.sources: set[Table] = set()

    @property
    def is_staging(self) -> bool:
        """Whether the script created them under a name that they do not keep."""
        return not self.existed and (self.dropped or self.name != self.first)

    @property
    def published_as(self) -> Table | None:
        """The table that a write to these rows ends up in."""
        return None if self.dropped and (self.is_staging or self.name != self.first) else self.name


class Catalog:
    """The lasting tables that a script has named so far."""

    def __init__(self, *, ignores_case: bool) -> None:
        self._ignores_case = ignores_case
        # None where the script has freed the name.
        self._by_name: dict[Table, Stored | None] = {}
        self._depths: dict[str, set[int]] = {}
        self._moved: dict[Stored, None] = {}

    def _key(self, name: Table) -> Table:
        return tuple(part.lower() for part in name) if self._ignores_case else name

    def find(self, name: Table) -> Stored:
        return self._by_name.get(self._key(name)) or self._put(Stored(name, existed=True))

    def create(self, name: Table, *, if_absent: bool) -> Stored:
        is_free = self._by_name.get(self._key(name), True) is None
        return self.find(name) if if_absent and not is_free else self._put(Stored(name, existed=False))

    def drop(self, name: Table) -> None:
        self.find(name).dropped = True
        self._by_name[self._key(name)] = None

    def rename(self, *pairs: tuple[Table, Table]) -> None:
        """Give each table its new name, all at once."""
        moving = [(self.find(old), new) for old, new in pairs]
        self._by_name |= {self._key(old): None for old, _ in pairs}
        for rows, name in moving:
            rows.name = name
            self._moved[self._put(rows)] = None

    def _put(self, rows: Stored) -> Stored:
        key = self._key(rows.name)
        self._by_name[key] = rows
        self._depths.setdefault(key[-1], set()).add(len(key))
        return rows

    def moves(self) -> Iterator[tuple[Table, Table]]:
        """From each table that was there before, to the other name that its rows end up under."""
        for rows in self._moved:
            if rows.existed and not rows.dropped and rows.name != rows.first:
                yield rows.first, rows.name

    def has_moves(self) -> bool:
        return bool(self._moved)

    def may_have_namesakes(self) -> bool:
        """Whether a table that moved is also named with more or fewer parts, and so may not be followed."""
        return any(len(self._depths[self._key(rows.first)[-1]]) > 1 for rows in self._moved)
