"""The usual places of a project's files."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

_REQUIREMENTS = ("requirements.txt", "requirements/requirements.txt", "dags/requirements.txt", "uv.lock")
# A project may have a file for each environment. The catalog that matters is production's.
_PREFERRED = "prod"
_NOT_DEPLOYED = re.compile(r"[-_.](ci|dev\w*|docs?|lint\w*|local|staging|test\w*)(?![a-z])", re.IGNORECASE)


class Project(NamedTuple):
    """What was found in a repository.

    `files` are by the name of the option that would give them. `packages` are those that its code imports and
    its platform installs, and `release` is the orchestrator's version, if something but its requirements
    tells.
    """

    path: Path
    files: dict[str, Path]
    python_path: list[Path]
    requirements: Sequence[Path] = ()
    packages: Sequence[str] = ()
    release: str | None = None


def first(folders: Sequence[Path], patterns: Iterable[str]) -> Path | None:
    """The file for the earliest pattern that has one."""
    for pattern in patterns:
        for folder in folders:
            if found := sorted(
                path for path in folder.glob(pattern) if path.is_file() and path.stat().st_size
            ):
                return next((path for path in found if _PREFERRED in path.name.lower()), found[0])
    return None


def requirements(folders: Sequence[Path]) -> list[Path]:
    """The main file, and those beside it that add to it, such as `requirements-composer.txt`."""
    declared = (path for folder in folders for path in (folder / "pyproject.toml", folder / "setup.py"))
    with_packages = (
        path
        for path in declared
        if path.is_file()
        and any(word in path.read_bytes() for word in (b"dependencies", b"install_requires"))
    )
    main = first(folders, _REQUIREMENTS) or next(with_packages, None)
    more = (path for folder in folders for path in sorted(folder.glob("requirements[-_.]*.txt")))
    return [*filter(None, [main]), *(path for path in more if not _NOT_DEPLOYED.search(path.stem))]


def import_folders(folders: Sequence[Path]) -> list[Path]:
    return [path for folder in folders for path in (folder, folder / "src") if path.is_dir()]
