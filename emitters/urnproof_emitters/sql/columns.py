"""Finds the target columns that are filled by a selected expression of the same name.

SQL fills columns by position, but OpenLineage's parser matches them by name. Its column lineage is right only
where the two agree.
"""

from collections.abc import Callable, Iterator, Sequence

from . import MAX_CHARACTERS
from .cursor import Cursor, Unsure
from .dialects import Dialect, dialect_of
from .tokens import END, GROUP, SET_OPERATORS, SUBQUERY, Token, TooDeep, split, words

_VERBS = words("SELECT INSERT REPLACE CREATE UPDATE DELETE MERGE") | {END}
_LIST_ENDS = SET_OPERATORS | words("FROM INTO WHERE ORDER LIMIT") | {END}
_STAR = "*"
_UNKNOWN = -1

# In lower case and in order. An expression that does not end in a name has "".
Names = list[str]


def filled_by_name(sql: str, platform: str, schema: Sequence[str]) -> Callable[[str], bool]:
    """A function that says whether a target column is filled by name.

    `schema` is the target's columns in order, or empty if unknown.
    """
    try:
        names = _agreeing(sql, dialect_of(platform), [column_name.lower() for column_name in schema])
    except (TooDeep, Unsure):
        names = set()
    return lambda name: names is None or name.lower() in names


def _agreeing(sql: str, dialect: Dialect, schema: Names) -> set[str] | None:
    """The target columns for which position and name agree. None means all of them."""
    if len(sql) > MAX_CHARACTERS:
        raise Unsure
    statements = split(sql, dialect)
    selecting = [
        statement.tokens for statement in statements if any(map(_selects, _levels(statement.tokens)))
    ]
    if len(selecting) > 1 or any(statement.fault for statement in statements):
        raise Unsure
    if not selecting:
        return None
    cursor = Cursor(selecting[0])
    while cursor.key() not in _VERBS:
        cursor.next()
    ctes = cursor.tokens[: cursor.position]
    target = _target(cursor, dialect, schema)
    query = cursor.tokens[cursor.position :]
    if len(query) == 1:
        query = query[0].inside
    levels = [*_levels(ctes), *_levels(query)]
    has_ctes = any(level and level[0].key == "WITH" for level in levels)
    for level in levels:
        if _renames(level) or (level is not query and _selects(level) and _is_mixed(level, has_ctes)):
            raise Unsure
    branches = _branches(query)
    if target is None and len(branches) == 1:
        return None
    names = branches[0] if target is None else target
    places = _places(branches)
    return {name for place, name in enumerate(names) if places.get(name) == {place}}


def _levels(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    waiting = [tokens]
    while waiting:
        yield (level := waiting.pop())
        waiting += [token.inside for token in level if token.inside]


def _selects(level: Sequence[Token]) -> bool:
    return any(token.key == "SELECT" for token in level)


def _target(cursor: Cursor, dialect: Dialect, schema: Names) -> Names | None:
    """Read the target's column names, moving the cursor from the verb to the query.

    None if the query names the columns.
    """
    if cursor.key() == "SELECT":
        return None
    if cursor.take("CREATE"):
        while cursor.key() not in ("TABLE", "VIEW", END):
            cursor.next()
        cursor.next()
        cursor.take("IF", "NOT", "EXISTS")
        cursor.name(dialect)
        listed = _listed(cursor)
        while not (cursor.take("AS") or cursor.key() in ("SELECT", END)):
            cursor.next()
        return listed
    if cursor.key() not in ("INSERT", "REPLACE"):
        raise Unsure
    cursor.skip(words("INSERT OR REPLACE IGNORE OVERWRITE INTO TABLE"))
    cursor.name(dialect)
    if cursor.take("AS"):
        cursor.next()
    listed = _listed(cursor)
    if cursor.key() not in ("SELECT", "WITH", SUBQUERY):
        raise Unsure
    return schema if listed is None else listed


def _listed(cursor: Cursor) -> Names | None:
    if cursor.key() != GROUP:
        return None
    return [item[0].text.lower() for item in _items(cursor.next().inside)]


def _items(tokens: Sequence[Token]) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    for token in tokens:
        if token.key == ",":
            items.append([])
        else:
            items[-1].append(token)
    return list(filter(None, items))


def _branches(query: Sequence[Token]) -> list[Names]:
    """What each SELECT of a set operation selects."""
    cursor, branches = Cursor(query), []
    while cursor.key() != END:
        if cursor.next().key != "SELECT":
            continue
        start = cursor.position
        while cursor.key() not in _LIST_ENDS or (cursor.key(-1), cursor.key()) == ("DISTINCT", "FROM"):
            cursor.next()
        selected = query[start : cursor.position]
        # The parser lets the columns of such a subquery replace those of its query.
        if any(map(_selects, _levels(selected))):
            raise Unsure
        branches.append([_name(item[-1]) for item in _items(selected)])
    if len(branches) != 1 + sum(token.key in SET_OPERATORS for token in query):
        raise Unsure
    return branches


def _name(last: Token) -> str:
    if last.key == _STAR:
        return _STAR
    return last.text.lower() if last.is_name else ""


def _places(branches: list[Names]) -> dict[str, set[int]]:
    places: dict[str, set[int]] = {}
    for names in branches:
        known = names.index(_STAR) if _STAR in names else len(names)
        for place, name in enumerate(names):
            places.setdefault(name, set()).add(place if place < known else _UNKNOWN)
    places.pop("", None)
    return places


def _is_mixed(inner: Sequence[Token], has_ctes: bool) -> bool:
    """Whether the parser may take a column of an inner query for another, or the query writes."""
    branches = _branches(inner)
    places = _places(branches)
    # What a star hides, it looks for in the other branches and in any CTE.
    if inner[0].key not in ("SELECT", "WITH") or (_STAR in places and (has_ctes or len(branches) > 1)):
        return True
    return any(len(place) > 1 for place in places.values())


def _renames(level: Sequence[Token]) -> bool:
    """Whether a CTE or a subquery has a list of column names, which the parser passes over."""
    cursor = Cursor([token for token in level if token.key not in ("AS", "NOT", "MATERIALIZED")])
    while cursor.key() != END:
        if cursor.at_name() and cursor.key(1) == GROUP and SUBQUERY in (cursor.key(-1), cursor.key(2)):
            return True
        cursor.next()
    return False
