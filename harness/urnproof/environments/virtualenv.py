"""A cell's environment: its virtualenv, and the clean variables that its processes get."""

import dataclasses
import importlib.metadata
import os
import platform
import re
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from urnproof.environments import builds, cache, container, subset
from urnproof.environments.container import Access
from urnproof.environments.installer import Installer, local_builds
from urnproof.environments.interpreters import Interpreter
from urnproof.errors import RunError
from urnproof.files import digest, folder_digest, read_text, write_atomically
from urnproof.producers import PRODUCERS
from urnproof.suite import locks
from urnproof.suite.matrix import HARNESS, REPORTERS, Cell, Locked, Packages, distribution

DRIVERS = Path(__file__).parent.parent / "in_cell"

Say = Callable[[str], None]


@dataclass(frozen=True)
class Environment:
    """An installed environment.

    `key` is the digest of its packages, and `overlays` are folders of further packages, such as a plugin that
    was built from source.
    """

    python: Path
    key: str
    versions: dict[str, str]
    overlays: tuple[Path, ...] = ()
    image: str | None = None
    # What a container must see for `python` to work.
    needs: tuple[Path, ...] = ()
    # The orchestrator is the user's own, and not that of the cell's lock.
    foreign: bool = False
    compiled: bool = True

    def under(self, overlay: Path, key: str) -> "Environment":
        versions = self.versions | _installed(overlay)
        overlays = (overlay, *self.overlays)
        return dataclasses.replace(self, key=digest(self.key, key), versions=versions, overlays=overlays)

    def driver(
        self, arguments: Sequence[str], home: Path, env: Mapping[str, str], access: Access
    ) -> tuple[list[str], dict[str, str]]:
        """The command and the variables that run the driver. `access` applies only in a container."""
        command = [str(self.python), "-m", "urnproof_driver", *arguments]
        clean = variables(self.python, home, *self.overlays) | dict(env)
        clean |= {} if self.compiled else {"URNPROOF_KEEP_BYTECODE": "1"}
        if not self.image:
            return command, clean
        readable = [*access.readable, DRIVERS, *self.needs, *self.overlays]
        return container.wrap(self.image, command, clean, home, access._replace(readable=readable))


def variables(python: Path, home: Path, *overlays: Path) -> dict[str, str]:
    """The variables of a cell's processes.

    None is inherited, so no credential, proxy or setting of the user's reaches a cell.
    """
    return {
        "PATH": f"{python.parent}{os.pathsep}/usr/local/bin{os.pathsep}{os.defpath}",
        "HOME": str(home),
        "TMPDIR": str(home),
        "USER": "urnproof",
        "LOGNAME": "urnproof",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        # Its sitecustomize closes the network to every Python process that inherits this.
        "PYTHONPATH": os.pathsep.join(map(str, [DRIVERS, *overlays])),
        "PYTHONHASHSEED": "0",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUNBUFFERED": "1",
        "PYTHONUTF8": "1",
        "URNPROOF_JOURNAL": str(home / "journal"),
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_GCE_CHECK": "true",
        **{name: value for producer in PRODUCERS.values() for name, value in producer.telemetry_off.items()},
        "DATAHUB_TELEMETRY_ENABLED": "false",
        "DO_NOT_TRACK": "1",
        "SCARF_ANALYTICS": "false",
        # On macOS, asking the system for its proxies crashes a forked process.
        "NO_PROXY": "*",
    }


def prepare(
    wanted: Locked,
    installer: Installer,
    say: Say,
    python: Path | None = None,
    image: Interpreter | None = None,
) -> Environment:
    """Build the environment, or take it from the cache. With `python`, check that one and use it."""
    if not isinstance(wanted, Cell):
        return _locked(wanted, read_text(wanted.lock), installer, say, python)
    if image and image.has(wanted.spec.producer):
        return _with_source(wanted, _beside(wanted, image, installer), installer)
    lock = "" if wanted.spec.latest else read_text(wanted.lock)
    if wheels := _wheels(wanted):
        environment = _below_wheels(wanted, wheels, lock, installer, say, python)
    else:
        if wanted.replaced or wanted.spec.latest:
            lock = wanted.resolved or installer.resolve(wanted.requirements, wanted.spec, prefer=lock)
        environment = _locked(
            wanted, lock, installer, say, python, compiled=bool(image) or not wanted.resolved
        )
    environment = _on_image(wanted, environment, image, installer) if image else environment
    for name, wheel in wheels.items():
        environment = with_package(environment, f"{name} @ {wheel.as_uri()}", wanted.spec.python, installer)
    return _with_source(wanted, environment, installer)


def _wheels(cell: Cell) -> dict[str, Path]:
    """The user's local builds. Each is an overlay, so that an edit costs no new virtualenv."""
    found = {distribution(wanted): builds.local_wheel(wanted) for wanted in cell.requirements}
    return {name: wheel for name, wheel in found.items() if wheel}


def _below_wheels(
    cell: Cell, wheels: Mapping[str, Path], lock: str, installer: Installer, say: Say, python: Path | None
) -> Environment:
    """All that the user's local builds need. Where the cell's own virtualenv has that, it is borrowed."""
    others = [wanted for wanted in cell.requirements if not builds.local_wheel(wanted)]

    def resolve() -> str:
        # For every platform, as the lock is. Some of its pins depend on the patch release of Python.
        insist, options = locks.without(lock, wheels), ["--universal"]
        solved = installer.resolve(cell.requirements, cell.spec, prefer=lock, insist=insist, options=options)
        return locks.without(solved, wheels)

    def keep(folder: Path, _: int) -> None:
        (folder / "lock.txt").write_text(resolve())

    if lock and all(builds.identity(wanted) for wanted in others if wanted not in cell.spec.packages):
        asked = [wanted.partition("@")[0] for wanted in cell.requirements if wanted not in others]
        wants = [*others, *asked, *map(builds.needs, wheels.values())]
        key = digest(lock, cell.spec.python, *cell.spec.without, *wants)
        needed = read_text(cache.folder(f"resolved/{key}", keep, installer.processes) / "lock.txt")
    else:
        needed = resolve()
    pinned, locked = (locks.pins(text, cell.spec.python) for text in (needed, lock))
    if not pinned.items() <= locked.items():
        return _locked(cell, needed, installer, say, python)
    whole = _locked(cell, lock, installer, say, python)
    prefix, unwanted = whole.python.parent.parent, locked.keys() - pinned.keys()
    borrowed = subset.without(prefix, whole.key, unwanted, installer.processes)
    versions = {name: version for name, version in whole.versions.items() if name not in unwanted}
    return Environment(borrowed / "bin" / "python", digest(whole.key, needed), versions, needs=(prefix,))


def with_package(base: Environment, requirement: str, python: str, installer: Installer) -> Environment:
    """Add one package as an overlay, without its dependencies."""
    return _overlaid(base, digest(requirement, python), lambda _: [requirement], python, installer)


def _locked(
    wanted: Locked, lock: str, installer: Installer, say: Say, python: Path | None, *, compiled: bool = True
) -> Environment:
    """Unless it is `compiled`, its bytecode is made as it is imported. A container could not keep that."""
    key = digest(lock, wanted.spec.python, sys.platform, platform.machine(), *local_builds(lock).values())

    def install(folder: Path, held: int) -> None:
        pinned = locks.pins(lock, wanted.spec.python)
        emitter = wanted.distribution if isinstance(wanted, Cell) else None
        main = [
            f"your {name}" if "://" in pinned[name] else f"{name} {pinned[name]}"
            for name in dict.fromkeys([distribution(wanted.requirements[0]), emitter])
            if name and name in pinned
        ]
        say(f"{wanted.name}: installing {', '.join(main)} and {len(pinned) - len(main)} more packages")
        installer.install(lock, wanted.spec.python, folder, held, compiled=compiled)

    def has_python(folder: Path) -> bool:
        return (folder / "bin" / "python").exists()

    python = (
        python or cache.folder(f"envs/{key}", install, installer.processes, has_python) / "bin" / "python"
    )
    return Environment(python, key, _check(python, wanted.spec.python, lock), compiled=compiled)


def _on_image(cell: Cell, built: Environment, image: Interpreter, installer: Installer) -> Environment:
    """The packages that were installed here, in a virtualenv whose Python is the image's."""
    if image.version != cell.spec.python:
        raise RunError(f"{image.name} has Python {image.version}, and the stack needs {cell.spec.python}")
    packages = built.python.parent.parent.resolve()

    def link(folder: Path, _: int) -> None:
        (folder / "bin").mkdir()
        (folder / "bin" / "python").symlink_to(image.base)
        (folder / "lib").symlink_to(packages / "lib")
        (folder / "pyvenv.cfg").write_text(f"home = {Path(image.base).parent}\n")

    folder = cache.folder(f"contained/{digest(str(packages), image.base)}", link, installer.processes)
    return dataclasses.replace(
        built, python=folder / "bin" / "python", image=image.image, needs=(folder, packages, *built.needs)
    )


def _beside(cell: Cell, found: Interpreter, installer: Installer) -> Environment:
    """Use an orchestrator that the user has installed.

    If it lacks the cell's emitter, that is added as an overlay.
    """
    if (
        rivals := sorted(cell.rivals & found.packages.keys())
        if cell.spec.producer.loads_installed_plugins
        else []
    ):
        raise RunError(f"{found.name} has {rivals[0]}, whose listener would run beside the cell's")
    environment = Environment(
        Path(found.executable), found.digest, found.packages, image=found.image, foreign=True
    )
    wanted = Requirement(cell.requirement) if cell.requirement and not cell.source else None
    held = found.packages.get(cell.distribution or "")
    if wanted and held and not wanted.url and wanted.specifier.contains(held, prereleases=True):
        wanted = None
    if not (packages := [*([str(wanted)] if wanted else []), *cell.source_needs, *cell.companions]):
        return environment
    spec = Packages(python=found.version, packages=packages)
    pins = {name: f"{name}=={version}" for name, version in found.packages.items()}
    fixed = "\n".join(pin for name, pin in pins.items() if cell.spec.producer.shapes_database(name))
    lock = installer.resolve(spec.packages, spec, prefer="\n".join(pins.values()), keep=fixed)
    missing = sorted(set(lock.splitlines()) - set(pins.values()))
    return _overlaid(
        environment, digest(found.version, *missing), lambda _: missing, found.version, installer
    )


def _with_source(cell: Cell, environment: Environment, installer: Installer) -> Environment:
    """Build the emitter from its source, as an overlay.

    An edit of the emitter then costs one build, and no new virtualenv.
    """
    if not (source := cell.source):
        return environment
    if source == REPORTERS:
        return _with_reporters(environment, installer)
    python = cell.spec.python
    build = digest(folder_digest(source), python)
    overlaid = _overlaid(
        environment, build, lambda folder: [str(installer.build(source, folder))], python, installer
    )
    if cell.distribution not in (built := _installed(overlaid.overlays[0])):
        raise RunError(f"{source} builds {', '.join(built)}, and the matrix asks for {cell.distribution}")
    return overlaid


def _with_reporters(base: Environment, installer: Installer) -> Environment:
    """Add this harness's reporters and entry points as an overlay, without the rest of it or its
    dependencies.
    """
    own = importlib.metadata.distribution(HARNESS)
    listed = {name: own.read_text(name) or "" for name in ("METADATA", "entry_points.txt")}

    def copy(folder: Path, _: int) -> None:
        shutil.copytree(REPORTERS, folder / HARNESS / REPORTERS.name)
        shutil.copy(REPORTERS.with_name("__init__.py"), folder / HARNESS)
        for name, text in listed.items():
            write_atomically(folder / f"{HARNESS}-{own.version}.dist-info" / name, text.encode())

    key = digest(folder_digest(REPORTERS), *listed.values())
    return base.under(cache.folder(f"emitters/{key}", copy, installer.processes), key)


def _overlaid(
    base: Environment, key: str, packages: Callable[[Path], list[str]], python: str, installer: Installer
) -> Environment:
    def install(folder: Path, held: int) -> None:
        options = (
            "--no-deps",
            "--compile-bytecode",
            f"--python={python}",
            f"--target={folder / 'site-packages'}",
        )
        installer.uv("install the emitter", "pip", "install", *options, *packages(folder), pass_fds=[held])

    return base.under(cache.folder(f"emitters/{key}", install, installer.processes) / "site-packages", key)


def _installed(site: Path) -> dict[str, str]:
    names = (path.name.removesuffix(".dist-info").partition("-") for path in site.glob("*.dist-info"))
    return {str(canonicalize_name(name)): version for name, _, version in names}


def _check(python: Path, minor: str, lock: str) -> dict[str, str]:
    """The installed versions.

    Raises if they are not the lock's, since the result would then be about another cell.
    """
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
