"""Starts a container, and relays its input, its output and its loopback connections.

It is run as a script.
"""

import contextlib
import json
import os
import socket
import sys
import threading
from pathlib import Path
from typing import Any

import docker
from docker.errors import DockerException
from docker.types import LogConfig, Mount
from docker.utils.socket import STDERR, frames_iter

sys.path.insert(0, str(Path(__file__).parents[2] / "in_cell"))
from urnproof_driver import relay


def _let_out(door: socket.socket, allowed: set[int]) -> None:
    def dial(inside: socket.socket) -> socket.socket:
        # The container says which port, and only the harness says which are open.
        if (port := int.from_bytes(inside.recv(2, socket.MSG_WAITALL), "big")) not in allowed:
            raise PermissionError(port)
        return socket.create_connection(("127.0.0.1", port))

    relay.forward(door, dial)


def _feed(channel: socket.socket, allowed: set[int]) -> None:
    with contextlib.suppress(OSError), open(0, "rb", buffering=0) as lines:
        for line in lines:
            allowed.update(json.loads(line).get("ports", ()))
            channel.sendall(line)
        channel.shutdown(socket.SHUT_WR)


def main() -> int:
    order = json.loads(os.environ["URNPROOF_ORDER"])
    allowed, path = set(order["ports"]), f"{order['home']}/.relay"
    door = socket.create_server(path, family=socket.AF_UNIX)
    threading.Thread(target=_let_out, args=[door, allowed], daemon=True).start()
    python, *arguments = order["command"]
    engine = docker.from_env().api
    limits = engine.create_host_config(
        auto_remove=True,
        network_mode="none",
        read_only=True,
        tmpfs={"/tmp": "exec"},
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
        # Airflow's images keep their packages readable for this group.
        group_add=[0],
        mounts=[
            Mount(folder, folder, "bind", read_only=mode == "ro") for folder, mode in order["mounts"].items()
        ],
        log_config=LogConfig(type="none"),
    )
    created = engine.create_container(
        order["image"],
        entrypoint=[python, "-m", relay.__name__, path, json.dumps(order["ports"]), *arguments],
        command=[],
        environment=order["env"],
        user=f"{os.getuid()}:{os.getgid()}",
        working_dir=order["home"],
        hostname="localhost",
        stdin_open=True,
        healthcheck={"test": ["NONE"]},
        labels={"urnproof": "cell"},
        host_config=limits,
    )
    attached: Any = engine.attach_socket(created, {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1})
    channel = getattr(attached, "_sock", attached)
    channel.settimeout(None)
    engine.start(created)
    threading.Thread(target=_feed, args=[channel, allowed], daemon=True).start()
    for stream, data in frames_iter(attached, tty=False):  # type: ignore[no-untyped-call]
        output = sys.stderr.buffer if stream == STDERR else sys.stdout.buffer
        output.write(data)
        output.flush()
    # The container has removed itself, and its exit code with it.
    code = Path(f"{path}.exit")
    return int(code.read_text()) if code.exists() else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except DockerException as error:
        sys.exit(f"Docker: {getattr(error, 'explanation', None) or error}")
