"""A finding is one cause of difference, with the places where it shows."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import msgspec

from urnproof.metadata.canonical import encode
from urnproof.reporters.masking import replace_url_secrets

# In the order of reporting: identity, then edges, then fields.
Kind = Literal["renamed", "entity", "loss", "edge", "aspect", "field", "write", "truth", "invariant", "stale"]

_PLACES_SHOWN = 5
_VALUE_WIDTH = 300


class Place(msgspec.Struct, frozen=True):
    """Where a difference shows. A value of None is absent on that side."""

    urn: str
    aspect: str
    field: str
    expected: Any
    actual: Any


class Finding(msgspec.Struct, frozen=True):
    kind: Kind
    summary: str
    places: list[Place]
    edges: int = 0


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun[:-1]}ies" if noun.endswith("y") else f"{number:,} {noun}s"


def printable(text: str) -> str:
    """Text that is safe to print: control characters are escaped, and passwords in URLs are masked."""
    text = replace_url_secrets(text)
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


def _shown(value: Any, other: Any) -> str:
    if value is None:
        return "(absent)"
    if isinstance(value, str) and value.startswith("urn:li:") and value == value.strip():
        return value
    text, other_text = encode(value).decode(), encode(other).decode()
    if len(text) <= _VALUE_WIDTH:
        return text
    same = next(
        (at for at, pair in enumerate(zip(text, other_text, strict=False)) if pair[0] != pair[1]), None
    )
    start = max(0, (min(len(text), len(other_text)) if same is None else same) - _VALUE_WIDTH // 3)
    end = start + _VALUE_WIDTH
    return f"{'...' if start else ''}{text[start:end]}{'...' if end < len(text) else ''}"


def _lines(finding: Finding) -> Iterator[str]:
    affected = (
        f" ({count(finding.edges, 'edge')} affected)" if finding.edges and finding.kind != "edge" else ""
    )
    yield f"{finding.kind}: {finding.summary}{affected}"
    for place in finding.places[:_PLACES_SHOWN]:
        yield f"  at {'  '.join(filter(None, (place.urn, place.aspect, place.field)))}"
        if place.expected is not None or place.actual is not None:
            yield f"    expected  {_shown(place.expected, place.actual)}"
            yield f"    actual    {_shown(place.actual, place.expected)}"
    if len(finding.places) > _PLACES_SHOWN:
        yield f"  and {len(finding.places) - _PLACES_SHOWN:,} more (the JSON form has them all)"


def render(findings: Iterable[Finding]) -> str:
    return "\n".join(printable(line) for finding in findings for line in _lines(finding))
