import importlib
import json
import sys
from pathlib import Path

from urnproof_driver import forkserver


def main() -> None:
    command, orchestrator, argument = sys.argv[1:]
    driver = importlib.import_module(f"urnproof_driver.{orchestrator}")
    if command == "prepare":
        driver.prepare(Path(argument))
    else:
        forkserver.serve(driver, json.loads(argument))


if __name__ == "__main__":
    main()
