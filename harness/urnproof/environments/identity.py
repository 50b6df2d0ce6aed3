"""Digests of what a cell will have installed, worked out without installing it."""

from urnproof.environments import builds
from urnproof.environments.installer import local_builds
from urnproof.environments.interpreters import Interpreter
from urnproof.files import digest, folder_digest, read_text, value_digest
from urnproof.results.digests import Installed
from urnproof.suite.matrix import Cell


def installed(cell: Cell, image: Interpreter | None) -> Installed | None:
    """The digests of a cell's packages.

    None if their versions are not known beforehand, as for a `latest` cell or a range.
    """
    build = folder_digest(cell.source.resolve()) if cell.source else cell.requirement or ""
    if cell.replaced:
        emitter = build if cell.source else builds.identity(build)
        parts = [emitter, *sorted(map(builds.identity, cell.companions))]
        build = " ".join(parts) if all(parts) else ""
    if cell.spec.latest or (cell.replaced and not build):
        return None
    if image and image.has(cell.spec.producer):
        packages = image.digest
    else:
        lock = read_text(cell.lock)
        packages = value_digest(digest(lock), cell.spec.python, cell.spec.without, local_builds(lock))
    return Installed(emitter=value_digest(build, cell.api), lock=packages)
