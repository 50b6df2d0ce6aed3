"""A scratch copy of a project's folder, to build from.

A build in the folder itself would leave files there, and would pick up those of an earlier build.
"""

import shutil
import stat
from pathlib import Path

from urnproof.errors import InputError
from urnproof.files import is_left_behind


def make(project: Path, scratch: Path) -> Path:
    """Copy the project into `scratch`, and return the copy.

    The rest of its repository is linked around it, for builds that read a file above them or ask git for
    their version.
    """
    project = project.resolve()
    top = next((folder for folder in (project, *project.parents) if (folder / ".git").exists()), project)
    original, copy = top, scratch / top.name

    def unwanted(parent: str, names: list[str]) -> list[str]:
        paths = [Path(parent, name) for name in names]
        return [path.name for path in paths if path == scratch or not _is_source(path, project)]

    try:
        for step in project.relative_to(top).parts:
            copy.mkdir()
            for neighbour in original.iterdir():
                if neighbour.name != step:
                    (copy / neighbour.name).symlink_to(neighbour)
            original, copy = original / step, copy / step
        shutil.copytree(project, copy, ignore=unwanted)
        # The original may be read-only, and the build writes beside the sources.
        for path in (copy, *copy.rglob("*")):
            path.chmod(path.stat().st_mode | stat.S_IWUSR)
        if project == top and (top / ".git").is_dir():
            (copy / ".git").symlink_to(top / ".git")
    except OSError as error:
        raise InputError(f"{project}: cannot copy it for a build: {error}") from None
    return copy


def _is_source(path: Path, project: Path) -> bool:
    if not path.is_dir():
        return path.is_file()
    leads_up = path.is_symlink() and path.parent.resolve().is_relative_to(path.resolve())
    return not (leads_up or is_left_behind(path, project) or (path / "pyvenv.cfg").exists())
