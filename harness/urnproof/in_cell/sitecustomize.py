"""Python runs this at the start of every process in a cell."""

import os

from urnproof_driver import network, reach, reads

network.close()
reads.resume()
reach.start()
if os.environ.get("URNPROOF_LENT"):
    from urnproof_driver.dagster import sensors

    sensors.lend_names()

if os.environ.get("URNPROOF_KEEP_BYTECODE"):
    import urnproof_bytecode

    urnproof_bytecode.keep_for_packages()
