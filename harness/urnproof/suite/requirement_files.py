"""A project's requirements, from pip's files, `pyproject.toml`, `uv.lock` or a plain `setup.py`."""

import ast
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from packaging.requirements import InvalidRequirement, Requirement

from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.suite.matrix import distribution

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_OPTION = re.compile(r"(-r|--requirement|-c|--constraint)[ =]*(.+)")
_OWN_PROJECT = re.compile(r"(-e|--editable)?[ =]*\./?(\[.*\])?")
_MAX_NESTING = 20

Say = Callable[[str], None]


class Line(NamedTuple):
    """A requirement. One that only `constrains` installs nothing."""

    text: str
    constrains: bool = False


def read(path: Path, say: Say, *, constrains: bool = False) -> list[Line]:
    reader = {".toml": _pyproject, ".lock": _uv_lock, ".py": _setup}.get(path.suffix.lower())
    try:
        lines = list(reader(path) if reader else _pip(path, say, 0))
    except (tomllib.TOMLDecodeError, SyntaxError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"{path}: its requirements cannot be read ({type(error).__name__}: {error})"
        ) from None
    return [Line(checked(line.text, path), constrains or line.constrains) for line in lines]


def merged(paths: Sequence[Path], say: Say) -> list[Line]:
    """The requirements of several files. Where two name a package, the later file wins."""
    lines: list[Line] = []
    for path in paths:
        later = read(path, say)
        named = {distribution(line.text) for line in later if not line.constrains}
        lines = [line for line in lines if distribution(line.text) not in named] + later
    return lines


def checked(text: str, where: object) -> str:
    try:
        return str(Requirement(text))
    except (InvalidRequirement, TypeError):
        raise InputError(
            f"{where}: '{text}' is not a requirement. Give a folder or a URL as 'name @ URL'"
        ) from None


def _pip(path: Path, say: Say, depth: int) -> Iterator[Line]:
    if depth > _MAX_NESTING:
        raise InputError(f"{path}: files include each other more than {_MAX_NESTING} deep")
    for line in read_text(path).replace("\\\n", " ").splitlines():
        line = re.sub(r"(^|\s)#.*|\s--hash[= ]\S+", "", line).strip()
        if option := _OPTION.fullmatch(line):
            target, constrains = option[2].strip("\"'"), "c" in option[1][:3]
            if "://" not in target:
                included = _pip(path.parent / target, say, depth + 1)
                yield from (Line(inner.text, constrains or inner.constrains) for inner in included)
            elif constrains:
                # As a rule it is Airflow's own constraints for one release.
                say(f"{path}: the constraints at {target} are not read, as the cell's lock plays their part")
            else:
                raise InputError(
                    f"{path}: {option[1]} {target}: urnproof reads no URL. Save that file, and name its path"
                )
        elif _OWN_PROJECT.fullmatch(line) and path.with_name("pyproject.toml").is_file():
            yield from _pyproject(path.with_name("pyproject.toml"))
        elif line.startswith("-"):
            name = re.split("[ =]", line)[0]
            raise InputError(
                f"{path}: {name} is not supported. For an index, set UV_INDEX or UV_DEFAULT_INDEX"
            )
        elif line:
            yield Line(checked(line, path))


def _pyproject(path: Path) -> Iterator[Line]:
    content = tomllib.loads(read_text(path))
    listed = content.get("project", {}).get("dependencies")
    poetry = content.get("tool", {}).get("poetry", {}).get("dependencies")
    if listed is None and poetry is None:
        raise InputError(f"{path}: it lists no dependencies under [project] or [tool.poetry]")
    if not isinstance(listed or [], list):
        raise InputError(f"{path}: project.dependencies must be a list")
    yield from map(Line, listed or ())
    for name, given in ({} if listed else poetry or {}).items():
        options: dict[str, Any] = (
            given if isinstance(given, dict) else {"version": given if isinstance(given, str) else "*"}
        )
        if name != "python" and not options.get("optional") and "path" not in options:
            yield Line(_with_extras(name, options.get("extras")) + _from_poetry(options.get("version", "*")))


def _with_extras(name: str, extras: list[str] | None) -> str:
    return f"{name}[{','.join(extras)}]" if extras else name


def _from_poetry(version: str) -> str:
    if found := re.fullmatch(r"([~^])(\d[\d.]*)", version):
        parts = found[2].split(".")
        fixed = 2 if found[1] == "~" or parts[0] == "0" else 1
        return f">={found[2]},=={'.'.join(parts[:fixed])}.*"
    return "" if version == "*" else f"=={version}" if version[0].isdigit() else version


def _uv_lock(path: Path) -> Iterator[Line]:
    """The project's own dependencies at their locked versions. The rest of the lock only constrains."""
    packages: list[dict[str, Any]] = tomllib.loads(read_text(path))["package"]
    own = [package for package in packages if package["source"].keys() & {"editable", "virtual", "directory"}]
    versions: dict[str, list[str]] = {}
    for package in packages:
        if "registry" in package["source"]:
            versions.setdefault(package["name"], []).append(package["version"])
    # A package with several has one for each Python or platform, and is left to the resolver.
    pins = {name: f"=={found[0]}" for name, found in versions.items() if len(found) == 1}
    for wanted in (wanted for package in own for wanted in package.get("dependencies", ())):
        if wanted["name"] in versions:
            marker = f"; {wanted['marker']}" if "marker" in wanted else ""
            yield Line(
                _with_extras(wanted["name"], wanted.get("extra")) + pins.get(wanted["name"], "") + marker
            )
    yield from (Line(name + pin, constrains=True) for name, pin in pins.items())


def _setup(path: Path) -> Iterator[Line]:
    """A list that is written out in `install_requires`. The file is not run."""
    found = [
        node.value
        for node in ast.walk(ast.parse(read_text(path)))
        if isinstance(node, ast.keyword) and node.arg == "install_requires"
    ]
    if not (found and isinstance(found[0], ast.List | ast.Tuple)):
        raise InputError(f"{path}: it has no install_requires that is a plain list")
    yield from map(Line, ast.literal_eval(found[0]))
