"""A Python that the harness did not install: one of the user's own, or the one in an image."""

import subprocess
from pathlib import Path

import msgspec
from packaging.utils import canonicalize_name

from urnproof.environments import container
from urnproof.errors import InputError
from urnproof.files import digest
from urnproof.producers.interface import Producer

_PROBE = """
import importlib.metadata as m, json, os, sys
packages = {dist.metadata["Name"] or "unnamed": dist.version or "0" for dist in list(m.distributions())[::-1]}
print(json.dumps({"executable": sys.executable, "base": os.path.realpath(sys.executable),
                  "version": "%d.%d" % sys.version_info[:2], "packages": packages}))
"""


class Interpreter(msgspec.Struct, frozen=True):
    """A Python and its packages.

    `base` is the real file behind `executable`, and `image` the id of the image that holds it, if any.
    """

    executable: str
    base: str
    version: str
    packages: dict[str, str]
    name: str = ""
    image: str | None = None

    def has(self, producer: Producer) -> bool:
        return producer.distribution in self.packages

    @property
    def digest(self) -> str:
        return digest(self.image or self.executable, *sorted(map("==".join, self.packages.items())))


def at(python: Path) -> Interpreter:
    try:
        done = subprocess.run(
            [python.absolute(), "-I", "-c", _PROBE], capture_output=True, timeout=120, env={}
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"{python}: it does not run as a Python: {error}") from None
    return _read(done.stdout, str(python), None)


def in_image(name: str) -> Interpreter:
    image, output = container.output_of(name, ["python3", "-c", _PROBE])
    return _read(output, f"the image {name}", image)


def _read(output: bytes, name: str, image: str | None) -> Interpreter:
    try:
        found = msgspec.json.decode(output.strip().rpartition(b"\n")[2], type=Interpreter)
    except msgspec.DecodeError:
        raise InputError(f"{name}: it does not answer as Python 3.10 or later does") from None
    if tuple(map(int, found.version.split("."))) < (3, 10):
        raise InputError(f"{name}: it has Python {found.version}, and the drivers need 3.10 or later")
    packages = {str(canonicalize_name(package)): version for package, version in found.packages.items()}
    return msgspec.structs.replace(found, packages=packages, name=name, image=image)
