"""What a template gets for another task's result, which no task has."""

from collections.abc import Iterator
from typing import Any

from urnproof_driver import UNKNOWN

# The harness looks for its first digits in names, so that it is still found after some arithmetic.
_NUMBER = 918_273_645_500


class Unknown:
    """Any part of it, and anything that is computed from it, is unknown too.

    `decided` counts how often something was made to depend on it that leaves no mark in the text.
    """

    decided = 0

    def __str__(self) -> str:
        return UNKNOWN

    def __repr__(self) -> str:
        return repr(UNKNOWN)

    def __format__(self, _: str) -> str:
        return UNKNOWN

    def _same(self, *_: Any, **__: Any) -> "Unknown":
        return self

    __call__ = __getitem__ = __neg__ = __round__ = _same
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __floordiv__ = __mod__ = (
        _same
    )

    def __getattr__(self, name: str) -> "Unknown":
        # Jinja asks a value whether it is safe to call, or wants a context.
        if name.startswith(("_", "jinja_")) or name in ("alters_data", "unsafe_callable"):
            raise AttributeError(name)
        return self

    def __iter__(self) -> Iterator["Unknown"]:
        yield self

    def __int__(self) -> int:
        return _NUMBER

    def __float__(self) -> float:
        return _NUMBER

    def _decide(self, *_: Any) -> bool:
        Unknown.decided += 1
        return True

    __bool__ = __contains__ = __eq__ = __lt__ = __le__ = __gt__ = __ge__ = _decide
    __hash__ = object.__hash__


def as_text(value: Any) -> Any:
    """A rendered field with text in the place of each unknown object."""
    if isinstance(value, Unknown):
        return UNKNOWN
    if type(value) in (list, tuple):
        return type(value)(map(as_text, value))
    return {key: as_text(part) for key, part in value.items()} if type(value) is dict else value


def shows_in(value: Any) -> bool:
    text = repr(value).lower()
    return UNKNOWN in text or str(_NUMBER)[:-3] in text
