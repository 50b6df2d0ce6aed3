"""A free loopback port, for a server that cannot pick its own. The harness uses this too."""

import socket


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
