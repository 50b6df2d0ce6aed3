"""Python runs this at the start of every process in a cell."""

import os

from urnproof_driver import network, reads

network.close()
reads.resume()
if os.environ.get("URNPROOF_LENT"):
    from urnproof_driver.dagster import sensors

    sensors.lend_names()
