"""A virtualenv of links to another one's files, without some of its distributions.

A user's build cannot simply be laid over the plugin that it replaces: a package or an entry point that the
build has lost would still be found underneath.
"""

import importlib.metadata
import shutil
from collections.abc import Collection
from pathlib import Path

from packaging.utils import canonicalize_name

from urnproof.environments import cache
from urnproof.files import digest
from urnproof.processes import Processes


def without(prefix: Path, key: str, names: Collection[str], processes: Processes) -> Path:
    """A virtualenv like the one at `prefix`, whose packages have the digest `key`."""

    def make(folder: Path, _: int) -> None:
        [site] = prefix.glob("lib/python*/site-packages")
        hidden = {
            site / file
            for installed in importlib.metadata.distributions(path=[str(site)])
            if canonicalize_name(installed.name) in names
            for file in installed.files or ()
        }
        shutil.copy(prefix / "pyvenv.cfg", folder)
        _link(prefix / "bin", folder / "bin", set(), set())
        partly_hidden = {parent for path in hidden for parent in path.parents}
        _link(site, folder / site.relative_to(prefix), hidden, partly_hidden)

    return cache.folder(f"subsets/{digest(str(prefix), key, *sorted(names))}", make, processes)


def _link(source: Path, target: Path, hidden: set[Path], partly_hidden: set[Path]) -> None:
    for path in source.iterdir():
        if path in partly_hidden:
            _link(path, target / path.name, hidden, partly_hidden)
        elif path not in hidden and path.name != "__pycache__":
            target.mkdir(parents=True, exist_ok=True)
            (target / path.name).symlink_to(path)
