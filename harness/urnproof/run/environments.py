"""A cell's environment: its virtualenv, and the clean variables that its processes get."""

import os
import platform
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from packaging.utils import canonicalize_name
from packaging.version import Version

from urnproof.errors import RunError
from urnproof.files import folder_digest, read_text
from urnproof.run import cache
from urnproof.run.installer import Installer
from urnproof.suite import locks
from urnproof.suite.matrix import Cell, Locked

DRIVERS = Path(__file__).parent.parent / "drivers"
# Raise it when a driver's `prepare` changes, so that cached templates are made again.
_TEMPLATE_VERSION = "2"
# Migrating Airflow's database takes about 10 s on an idle machine.
_PREPARE_DEADLINE = 600

Say = Callable[[str], None]


@dataclass(frozen=True)
class Environment:
    """`key` is the digest of what is installed. `overlay` holds an emitter that was built from its source."""

    python: Path
    key: str
    versions: dict[str, str]
    overlay: Path | None = None


def variables(python: Path, home: Path, overlay: Path | None = None) -> dict[str, str]:
    """Nothing is inherited: no credential, proxy or setting of the user's reaches a cell."""
    return {
        "PATH": f"{python.parent}{os.pathsep}/usr/local/bin{os.pathsep}{os.defpath}",
        "HOME": str(home),
        "TMPDIR": str(home),
        "USER": "urnproof",
        "LOGNAME": "urnproof",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        # Its sitecustomize closes the network to every Python process that inherits this.
        "PYTHONPATH": os.pathsep.join(map(str, filter(None, [DRIVERS, overlay]))),
        "PYTHONHASHSEED": "0",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUNBUFFERED": "1",
        "PYTHONUTF8": "1",
        "URNPROOF_JOURNAL": str(home / "journal"),
        "AWS_EC2_METADATA_DISABLED": "true",
        "DAGSTER_DISABLE_TELEMETRY": "true",
        "DATAHUB_TELEMETRY_ENABLED": "false",
        "DO_NOT_TRACK": "1",
        "SCARF_ANALYTICS": "false",
        # On macOS, asking the system for its proxies crashes a forked process.
        "NO_PROXY": "*",
    }


def prepare(wanted: Locked, installer: Installer, say: Say, python: Path | None = None) -> Environment:
    """Build the environment, or take it from the cache. With `python`, check that one and use it."""
    lock = read_text(wanted.lock)
    if isinstance(wanted, Cell) and wanted.replaced:
        lock = installer.resolve(wanted.requirements, wanted.spec, prefer=lock)
    key = cache.digest(lock, wanted.spec.python, sys.platform, platform.machine())

    def install(folder: Path, held: int) -> None:
        say(f"{wanted.name}: installing")
        installer.install(lock, wanted.spec.python, folder, held)

    def has_python(folder: Path) -> bool:
        return (folder / "bin" / "python").exists()

    python = (
        python or cache.folder(f"envs/{key}", install, installer.processes, has_python) / "bin" / "python"
    )
    versions = _check(python, wanted.spec.python, lock)
    if not (isinstance(wanted, Cell) and wanted.source):
        return Environment(python, key, versions)
    build = cache.digest(folder_digest(wanted.source), wanted.spec.python)
    overlay = _overlay(wanted.source, build, python, installer)
    if wanted.distribution not in (built := _installed(overlay)):
        raise RunError(
            f"{wanted.source} builds {', '.join(built)}, and the matrix asks for {wanted.distribution}"
        )
    return Environment(python, cache.digest(key, build), versions | built, overlay)


def _overlay(source: Path, build: str, python: Path, installer: Installer) -> Path:
    """Apart from the virtualenv, so that an edit of the emitter costs one build and no cell an install."""

    def install(folder: Path, held: int) -> None:
        wheel, target = installer.build(source, folder), f"--target={folder / 'site-packages'}"
        options = ("--no-deps", "--compile-bytecode", f"--python={python}", target)
        installer.uv(f"install {wheel.name}", "pip", "install", *options, wheel, pass_fds=[held])

    return cache.folder(f"emitters/{build}", install, installer.processes) / "site-packages"


def _installed(site: Path) -> dict[str, str]:
    names = (path.name.removesuffix(".dist-info").partition("-") for path in site.glob("*.dist-info"))
    return {str(canonicalize_name(name)): version for name, _, version in names}


def template(cell: Cell, environment: Environment, installer: Installer, say: Say) -> Path:
    """A folder with the orchestrator's empty database, which each case copies."""

    def make(folder: Path, held: int) -> None:
        say(f"{cell.name}: creating the orchestrator's database")
        command = [
            str(environment.python),
            "-m",
            "urnproof_driver",
            "prepare",
            cell.spec.orchestrator,
            str(folder),
        ]
        with tempfile.TemporaryDirectory(prefix="urnproof-") as home:
            env, what = variables(environment.python, Path(home)), "create the orchestrator's database"
            installer.processes.call(
                what, command, env, installer.log, _PREPARE_DEADLINE, cwd=home, pass_fds=[held]
            )

    # The schema depends on the orchestrator and its providers alone, so the cells of a stack share it.
    parts = sorted(
        f"{name}=={version}" for name, version in environment.versions.items() if _owns_tables(name)
    )
    return cache.folder(f"templates/{cache.digest(_TEMPLATE_VERSION, *parts)}", make, installer.processes)


def _owns_tables(name: str) -> bool:
    return name.startswith("apache-airflow") or name == "dagster"


def _check(python: Path, minor: str, lock: str) -> dict[str, str]:
    """The installed versions. A result for other versions than the lock's would be about another cell."""
    prefix = python.parent.parent
    site = prefix / "lib" / f"python{minor}" / "site-packages"
    if not (site.is_dir() and (prefix / "pyvenv.cfg").exists()):
        raise RunError(f"{python} is not the interpreter of a virtualenv of Python {minor}")
    versions = _installed(site)
    # Some pins depend on the patch release of Python.
    release = re.search(r"^version(?:_info)? = ([\d.]*\d)", read_text(prefix / "pyvenv.cfg"), re.MULTILINE)
    for name, pinned in locks.pins(lock, release[1] if release else minor).items():
        if name not in versions or ("://" not in pinned and Version(versions[name]) != Version(pinned)):
            found = versions.get(name, "none")
            raise RunError(
                f"{prefix} has {name} {found} and the lock has {pinned}; delete it to build it again"
            )
    return versions
