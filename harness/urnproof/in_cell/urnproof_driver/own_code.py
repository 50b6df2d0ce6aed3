"""Looks through a user's functions, without running them, for the words that they use."""

import contextlib
import types
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from urnproof_driver import reads


def words(code: types.CodeType) -> Iterator[str]:
    """The names, parameters and texts in a function."""
    yield from (*code.co_names, *code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
    yield from _in_constants(code.co_consts)


def _in_constants(constants: Iterable[object]) -> Iterator[str]:
    for constant in constants:
        if isinstance(constant, types.CodeType):
            yield from words(constant)
        elif isinstance(constant, tuple):
            yield from _in_constants(constant)
        elif isinstance(constant, str):
            yield constant


def words_in_reach(start: object) -> set[str]:
    """The words of a function, and of all the user's functions, classes and constants that it refers to."""
    found: set[str] = set()
    pending: list[Any] = [start]
    seen: dict[int, object] = {}
    while pending:
        if id(held := pending.pop()) in seen:
            continue
        seen[id(held)] = held
        if isinstance(held, str):
            found.add(held)
        elif isinstance(held, dict):
            pending += [*held, *held.values()]
        elif isinstance(held, partial | types.MethodType | staticmethod | classmethod):
            pending.append(held.func if isinstance(held, partial) else held.__func__)
        elif isinstance(held, type):
            pending += [
                part
                for base in held.__mro__
                for part in vars(base).values()
                if not isinstance(part, str | dict)
            ]
        elif isinstance(held, types.FunctionType):
            pending.append(getattr(held, "__wrapped__", None))
            if reads.is_users(held.__code__.co_filename):
                found.update(own := set(words(held.__code__)))
                pending += _referred_to(held, own)
    return found


def _referred_to(function: types.FunctionType, names: set[str]) -> Iterator[object]:
    yield from function.__annotations__.values()
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):
            yield cell.cell_contents
    for held in (function.__globals__.get(name) for name in names):
        yield held
        if isinstance(held, types.ModuleType) and reads.is_users(getattr(held, "__file__", None) or ""):
            yield from (vars(held).get(name) for name in names)
