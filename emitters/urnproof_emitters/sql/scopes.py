"""Which CTEs and aliases are in sight at a place in a query."""

from typing import NamedTuple

from .cursor import Name, Unsure, local_key
from .dialects import Dialect
from .tokens import QUOTED

# A plain WITH may recurse in these.
_IMPLICIT_RECURSION = ("snowflake", "mssql", "oracle", "ansi")


class Ctes(NamedTuple):
    """The CTEs of a WITH clause that are visible inside its CTE number `place`, or after the last."""

    outer: "Ctes | None"
    names: dict[str, tuple[int, str]]
    recursive: bool
    place: int
    after_union: bool = False


class Aliases(NamedTuple):
    outer: "Aliases | None"
    names: dict[str, bool]
    """Whether each could as well be the name of a schema."""


class Scope(NamedTuple):
    ctes: Ctes | None = None
    aliases: Aliases | None = None


def _in_sight(ctes: Ctes, place: int, family: str) -> bool:
    if place < ctes.place or family == "sqlite" or (ctes.recursive and family in ("postgres", "bigquery")):
        return True
    if place == ctes.place and ctes.after_union:
        return ctes.recursive or family in _IMPLICIT_RECURSION
    if ctes.recursive or (place == ctes.place and family in ("mssql", "ansi")):
        raise Unsure("a name that may be a table's or a CTE's")
    return False


def is_cte(name: Name, scope: Scope, dialect: Dialect) -> bool:
    if len(name.parts) > 1:
        return False
    key = local_key(name.parts[0], dialect)
    ctes = scope.ctes
    while ctes:
        if (found := ctes.names.get(key)) and _in_sight(ctes, found[0], dialect.family):
            # Whether case matters is a setting of these servers.
            if found[1] != name.parts[0] and dialect.family in ("mysql", "mssql", "ansi"):
                raise Unsure("a name that differs from a CTE's only in case")
            return True
        ctes = ctes.outer
    return False


def is_path(name: Name, scope: Scope, dialect: Dialect) -> bool:
    """Whether this is the `t.items` of `FROM t, t.items`."""
    if len(name.parts) == 1 or dialect.family not in ("bigquery", "redshift", "ansi"):
        return False
    if name.first.key == QUOTED and "." in name.first.text:
        return False
    aliases = scope.aliases
    while aliases:
        ambiguous = aliases.names.get(name.parts[0].lower())
        if ambiguous is not None:
            if ambiguous or dialect.family == "ansi":
                raise Unsure("a name that may start with a schema or with an alias")
            return True
        aliases = aliases.outer
    return False
