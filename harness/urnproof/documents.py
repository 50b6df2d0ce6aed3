"""YAML files read into typed records, with errors that name the file, the key and the nearest valid name."""

import fnmatch
import functools
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect

from urnproof.errors import InputError, nearest
from urnproof.files import read_text

T = TypeVar("T")

MAX_NODES = 1_000_000
MAX_DEPTH = 100

_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


class Document(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class _Loader(yaml.CSafeLoader):
    """A loader that refuses a repeated key.

    PyYAML would keep the later one, and silently drop a stack or a task.
    """

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        None, None, f"the key '{key.value}' occurs twice", key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def load(path: Path, shape: type[T]) -> T:
    return convert(parse(read_text(path), path), shape, path)


def convert(content: Any, shape: type[T], path: Path) -> T:
    _check_names(content, _type_info(shape), path, "")
    try:
        return msgspec.convert(content, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}") from None


def parse(text: str, path: Path) -> Any:
    try:
        depth = 0
        # libyaml builds a document by recursion in C, which deep nesting would crash.
        for event in yaml.parse(text, _Loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise InputError(f"{path}: it is nested more than {MAX_DEPTH} levels deep")
        content = yaml.load(text, _Loader)
        if content is None:
            raise InputError(f"{path}: the file is empty")
        for visited, _ in enumerate(_nodes(content)):
            if visited > MAX_NODES:
                raise InputError(f"{path}: it holds more than {MAX_NODES:,} values")
        return content
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{path}: {line}{error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    except RecursionError:
        raise InputError(f"{path}: it is nested too deeply") from None


def _nodes(value: Any) -> Iterator[Any]:
    pending = [value]
    while pending:
        yield (node := pending.pop())
        pending += node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()


def _check_names(value: Any, shape: inspect.Type, path: Path, key: str) -> None:
    """Refuse unknown keys and values. msgspec would too, but without naming map entries or
    suggesting a fix.
    """
    if isinstance(shape, inspect.UnionType):
        for member in shape.types:
            if not (isinstance(member, inspect.LiteralType) and value is None):
                _check_names(value, member, path, key)
    elif isinstance(shape, inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field for field in shape.fields}
        for name, held in value.items():
            check_name(str(name), fields, "key", path, f"{key}.{name}")
            _check_names(held, fields[name].type, path, f"{key}.{name}")
        with _at(path, key):
            msgspec.convert(value, shape.cls)
    elif isinstance(shape, inspect.DictType) and isinstance(value, dict):
        for name, held in value.items():
            _check_names(name, shape.key_type, path, f"{key}.{name}")
            _check_names(held, shape.value_type, path, f"{key}.{name}")
    elif isinstance(shape, inspect.ListType) and isinstance(value, list):
        for index, held in enumerate(value):
            _check_names(held, shape.item_type, path, f"{key}[{index}]")
    elif isinstance(shape, inspect.LiteralType) and isinstance(value, str):
        check_name(value, list(map(str, shape.values)), "value", path, key)


@contextmanager
def _at(path: Path, key: str) -> Iterator[None]:
    try:
        yield
    except msgspec.ValidationError as error:
        reason, _, below = str(error).partition(" - at `$")
        quote = (
            ' Quote it, as in "3.10".' if reason.startswith("Expected `str") and "`float`" in reason else ""
        )
        raise mistake(path, key + below.rstrip("`"), f"{reason}.{quote}") from None


def mistake(path: Path, key: str, reason: str) -> InputError:
    return InputError(f"{path}: {key.lstrip('.')}: {reason}" if key else f"{path}: {reason}")


def check_name(name: str, valid: Collection[str], what: str, path: Path, key: str) -> None:
    if name not in valid:
        raise mistake(path, key, f"unknown {what} '{name}'. {nearest(name, valid)}")


def matches(name: str, patterns: Sequence[str]) -> bool:
    """Whether a name fits one of the globs and none of those that start with `!`."""
    return bool(_expression(*patterns).match(name))


@functools.cache
def _expression(*patterns: str) -> re.Pattern[str]:
    wanted = [fnmatch.translate(pattern) for pattern in patterns if not pattern.startswith("!")]
    barred = [f"(?!{fnmatch.translate(pattern[1:])})" for pattern in patterns if pattern.startswith("!")]
    return re.compile(f"{''.join(barred)}(?:{'|'.join(wanted)})")


def check_patterns(patterns: Sequence[str], names: Collection[str], what: str, where: str) -> None:
    """Refuse a glob that matches nothing, since a typo would quietly narrow what is checked."""
    for pattern in patterns:
        if not any(fnmatch.fnmatchcase(name, pattern.removeprefix("!")) for name in names):
            hint = nearest(re.sub(r"[!*?]", "", pattern), names)
            raise InputError(f"{where}: no {what} matches '{pattern}'. {hint}")
