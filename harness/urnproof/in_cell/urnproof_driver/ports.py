"""A free loopback port, for a server that cannot pick its own. The harness uses this too."""

import contextlib
import random
import socket

# The kernel hands out none of these by itself, so no connection takes one before its server has started.
_UNASSIGNED = range(10_000, 32_768)


def free_port() -> int:
    """A loopback port that nothing uses now."""
    for port in random.SystemRandom().sample(_UNASSIGNED, 100):
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("no loopback port is free")
