"""Python runs this at the start of every process in a cell."""

from urnproof_driver import network

network.close()
