"""Takes the statements out of a DO block of PL/pgSQL. All that it may run count, whatever its conditions."""

from collections.abc import Container, Iterator, Sequence

from .cursor import Cursor, Unsure
from .session import Session
from .tokens import END, STRING, Source, Token, literal, split, words

_CONDITIONS = words("IF ELSIF ELSEIF WHEN CASE WHILE")
_ONLY_EXPRESSIONS = words("END RAISE NULL RETURN EXIT CONTINUE GET ASSERT PERFORM")


def statements(block: Source, session: Session) -> Iterator[Source]:
    strings = [token for token in block.tokens if token.key == STRING]
    if len(strings) != 1 or {token.key for token in block.tokens} - {"DO", "LANGUAGE", "PLPGSQL", STRING}:
        raise Unsure("a DO block in another language")
    is_declaring = False
    for source in split(literal(strings[0]), session.dialect):
        if source.fault:
            raise Unsure(source.fault)
        cursor = Cursor(source.tokens)
        while True:
            if (key := cursor.key()) in ("DECLARE", "BEGIN", "ELSE", "LOOP", "EXCEPTION"):
                is_declaring = cursor.next().key == "DECLARE"
            elif key in _CONDITIONS:
                yield _evaluated(_until(cursor, ("THEN", "LOOP"))[1:])
            elif key in ("FOR", "FOREACH"):
                session.variables.update(token.text.lower() for token in _until(cursor, ("IN",))[1:])
                rows = _until(cursor, ("LOOP",))
                is_query = rows and rows[0].key in ("SELECT", "WITH", "EXECUTE")
                yield Source("", list(rows), None) if is_query else _evaluated(rows)
            else:
                break
        rest = source.tokens[cursor.position :]
        if rest and (is_declaring or cursor.key(1) in (":", "=")):
            session.variables.add(rest[0].text.lower())
            yield _evaluated(rest[1:])
        elif key in _ONLY_EXPRESSIONS:
            yield _evaluated(rest[1:])
        elif rest:
            yield Source(source.text[rest[0].start - source.start :], _without_variables(rest), None)


def _until(cursor: Cursor, ends: Container[str]) -> Sequence[Token]:
    start = cursor.position
    while (key := cursor.next().key) not in ends:
        if key == END:
            raise Unsure("a DO block that is not understood")
    return cursor.tokens[start : cursor.position - 1]


def _evaluated(expression: Sequence[Token]) -> Source:
    return Source("", [Token("SELECT"), *expression], None)


def _without_variables(tokens: list[Token]) -> list[Token]:
    """In a block, the INTO of a query or of RETURNING names variables."""
    cursor = Cursor(tokens)
    while (key := cursor.next().key) != END:
        if key == "INTO" and cursor.key(-2) not in ("INSERT", "MERGE"):
            start = cursor.position - 1
            cursor.take("STRICT")
            cursor.position += 1
            while cursor.take(",") or cursor.take("."):
                cursor.position += 1
            return tokens[:start] + tokens[cursor.position :]
    return tokens
