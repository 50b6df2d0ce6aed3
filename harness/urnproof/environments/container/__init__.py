"""Running a driver in a Docker container that has no network.

The harness starts `shim.py`, which stands for the driver: it has the container's input and output, and when
it is killed the container's input closes, which ends the container.
"""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from urnproof.errors import InputError, RunError


class Access(NamedTuple):
    """The folders and ports of this machine that a container may use.

    Each case adds its own loopback ports.
    """

    writable: Sequence[Path]
    readable: Sequence[Path] = ()
    ports: Sequence[int] = ()


def wrap(
    image: str, command: Sequence[str], env: Mapping[str, str], home: Path, access: Access
) -> tuple[list[str], dict[str, str]]:
    mounts = {str(path): "ro" for path in access.readable} | {str(path): "rw" for path in access.writable}
    order = {
        "image": image,
        "command": command,
        "env": env,
        "home": str(home),
        "mounts": mounts,
        "ports": access.ports,
    }
    # The shim needs the user's variables to find the engine. The container gets none of them.
    return [sys.executable, str(Path(__file__).with_name("shim.py"))], {
        **os.environ,
        "URNPROOF_ORDER": json.dumps(order),
    }


def output_of(name: str, command: Sequence[str]) -> tuple[str, bytes]:
    """The image's id, and what the command prints in it. An image that is not here is pulled."""
    import docker
    from docker.errors import ContainerError, DockerException, ImageNotFound

    try:
        engine = docker.from_env()
    except DockerException as error:
        raise RunError(f"no Docker engine answers. Start one, or set DOCKER_HOST. ({error})") from None
    try:
        try:
            image = engine.images.get(name)
        except ImageNotFound:
            image = engine.images.pull(name)
        assert image.id
        return image.id, engine.containers.run(
            image.id, entrypoint=list(command), network_mode="none", remove=True
        )
    except ContainerError:
        raise InputError(f"the image {name}: {command[0]} fails in it") from None
    except DockerException as error:
        raise RunError(
            f"the image {name} cannot be run: {getattr(error, 'explanation', None) or error}"
        ) from None
    finally:
        engine.close()
