"""What `--emitter` is given, as requirements. A folder or a wheel becomes a wheel in the cache."""

import email
import hashlib
import shutil
import subprocess
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.request import url2pathname

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from urnproof.environments import cache
from urnproof.environments.installer import Installer
from urnproof.errors import InputError
from urnproof.files import digest
from urnproof.processes import Processes
from urnproof.reporters.masking import replace_url_secrets


class Build(NamedTuple):
    """`requirement` differs for each new build. `origin` says where it came from, without a path."""

    requirement: str
    origin: str


def prepare(given: str, processes: Processes) -> Build:
    """Build a project folder, keep a wheel, or check a requirement."""
    path = Path(given)
    if path.is_dir():
        with tempfile.TemporaryDirectory(prefix="urnproof-") as scratch, tempfile.NamedTemporaryFile() as log:
            built = Installer(processes, log).build(path, Path(scratch))
            return _kept(built, f"the folder {path.resolve().name}{_commit(path)}", processes)
    if path.suffix == ".whl" and "://" not in given:
        return _kept(path, f"the wheel {path.name}", processes)
    try:
        return Build(str(Requirement(given)), replace_url_secrets(given))
    except InvalidRequirement:
        raise InputError(
            f"--emitter: '{given}' is not a wheel, a folder or a requirement. Give a URL as 'name @ URL'."
        ) from None


def _commit(folder: Path) -> str:
    with suppress(OSError, subprocess.CalledProcessError):
        git = ["git", "--no-optional-locks", "-C", str(folder)]
        commit, changes = (
            subprocess.run([*git, *words], check=True, capture_output=True).stdout.strip()
            for words in (["rev-parse", "--short=12", "HEAD"], ["status", "--porcelain", "."])
        )
        return f" at commit {commit.decode()}{', with changes' if changes else ''}"
    return ""


def _kept(wheel: Path, origin: str, processes: Processes) -> Build:
    try:
        name = parse_wheel_filename(wheel.name)[0]
        key = digest(wheel.name, needs(wheel), *_contents(wheel))
    except (InvalidWheelFilename, InvalidRequirement, zipfile.BadZipFile, OSError) as error:
        raise InputError(f"{wheel}: it is not a wheel that can be read: {error}") from None

    def copy(folder: Path, _: int) -> None:
        shutil.copy(wheel, folder)

    kept = cache.folder(f"wheels/{key}", copy, processes) / wheel.name
    return Build(f"{name} @ {kept.as_uri()}", f"{origin} (build {key})")


def _contents(wheel: Path) -> list[str]:
    """The digest of each file that can affect a run.

    Two builds of one source differ in their file times, and may differ in the rest of their metadata.
    """
    with zipfile.ZipFile(wheel) as archive:
        return [
            f"{member} {hashlib.sha256(archive.read(member)).hexdigest()}"
            for member in sorted(archive.namelist())
            if ".dist-info/" not in member or member.endswith("/entry_points.txt")
        ]


def needs(wheel: Path) -> str:
    """All that a resolver reads of a wheel, in a fixed order."""
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if name.endswith(".dist-info/METADATA")]
        metadata = email.message_from_bytes(b"".join(archive.read(name) for name in names))
    wanted = sorted(str(Requirement(line)) for line in metadata.get_all("Requires-Dist", []))
    return "\n".join([wheel.name, metadata.get("Requires-Python", ""), *wanted])


def local_wheel(requirement: str) -> Path | None:
    """The cached wheel that a requirement from `prepare` names, if it names one."""
    url = Requirement(requirement).url or ""
    is_cached = url.startswith(f"{(cache.root() / 'wheels').as_uri()}/")
    return Path(url2pathname(url.removeprefix("file://"))) if is_cached else None


def lacks_package(requirement: str, package: str) -> bool:
    """Whether a build is known not to hold a top-level package. Only a local one can be looked into."""
    if not (wheel := local_wheel(requirement)):
        return False
    with zipfile.ZipFile(wheel) as archive:
        return not any(name.startswith(f"{package}/") for name in archive.namelist())


def identity(requirement: str) -> str:
    """Text that identifies the build on any machine.

    Empty for a range or a URL, whose contents may change.
    """
    if wheel := local_wheel(requirement):
        return f"{wheel.parent.name}/{wheel.name}"
    clauses = Requirement(requirement).specifier
    return requirement if any(pin.operator == "==" and "*" not in pin.version for pin in clauses) else ""
