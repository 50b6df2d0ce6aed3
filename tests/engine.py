"""A Docker engine for the tests, and images that are made from this machine's own files."""

import contextlib
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import docker
import pytest

from helpers import wait_for

_NO_NETWORK = [
    "--bridge=none",
    "--iptables=false",
    "--ip6tables=false",
    "--ip-forward=false",
    "--ip-masq=false",
]


def _answers(address):
    with (
        contextlib.suppress(docker.errors.DockerException),
        contextlib.closing(docker.DockerClient(address)) as client,
    ):
        return client.ping()
    return False


@contextlib.contextmanager
def running():
    """The address of an engine: one of our own if we may start it, else the machine's."""
    if os.geteuid() or not shutil.which("dockerd"):
        address = os.environ.get("DOCKER_HOST", "unix:///var/run/docker.sock")
        if not _answers(address):
            pytest.skip("no Docker engine answers, and only root can start dockerd")
        yield address
        return
    with tempfile.TemporaryDirectory(prefix="engine-", ignore_cleanup_errors=True) as root:
        address, log = f"unix://{root}/socket", Path(root, "log")
        places = [
            f"--data-root={root}/data",
            f"--exec-root={root}/exec",
            f"--pidfile={root}/pid",
            f"--host={address}",
        ]
        with log.open("wb") as output:
            daemon = subprocess.Popen(["dockerd", *places, *_NO_NETWORK], stdout=output, stderr=output)
        try:
            wait_for(lambda: daemon.poll() is not None or _answers(address))
            if daemon.poll() is not None:
                pytest.skip(f"dockerd cannot run here: {log.read_text()[-300:]}")
            yield address
        finally:
            daemon.terminate()
            daemon.wait(60)


def import_python(address, python, name, packages=None):
    """An image with that Python as /usr/local's, and with `packages`, a site-packages folder, if given."""
    ask = "import sys; print(sys.base_prefix); print('python%d.%d' % sys.version_info[:2])"
    prefix, version = subprocess.check_output([python, "-c", ask], text=True).splitlines()
    program, library = Path(prefix, "bin", version), Path(prefix, "lib", version)
    system = next(Path(libc).parent for libc in re.findall(r"=> (/\S*libc\.so\S*)", _linked([program])))
    # Wheels count on these being in any image.
    common = [
        file
        for pattern in (
            "libstdc++",
            "libgcc_s",
            "librt",
            "libdl",
            "libpthread",
            "libutil",
            "libz",
            "libresolv",
        )
        for file in system.glob(f"{pattern}.so.?")
    ]
    needed = re.findall(r"(/\S+) \(0x", _linked([program, "/bin/sh", *library.glob("lib-dynload/*.so")]))
    skipped = ("site-packages", "test", "idlelib", "tkinter", "ensurepip")
    with (
        tempfile.TemporaryFile() as archive,
        contextlib.closing(docker.DockerClient(address, timeout=600)) as client,
    ):
        with tarfile.open(fileobj=archive, mode="w", dereference=True) as tar:
            tar.add(program, "usr/local/bin/python3")
            for file in library.iterdir():
                if file.name not in skipped and not file.name.startswith("config-"):
                    tar.add(file, f"usr/local/lib/{version}/{file.name}")
            for needed_file in {*needed, *map(str, common), "/bin/sh", "/usr/share/zoneinfo/UTC"}:
                tar.add(
                    needed_file,
                    f"{system}/{Path(needed_file).name}"
                    if needed_file.startswith(prefix) and "libpython" in needed_file
                    else needed_file,
                )
            if packages:
                tar.add(packages, f"usr/local/lib/{version}/site-packages")
        archive.seek(0)
        client.api.import_image_from_data(archive.read(), name, changes=["ENV PATH=/usr/local/bin:/bin"])
    return name


def _linked(programs):
    return subprocess.run(["ldd", *programs], capture_output=True, text=True).stdout
