import os

import pytest

from helpers import command


@pytest.fixture
def cli(tmp_path):
    """Runs a command with no configuration of DataHub's but the given variables."""

    def run(*arguments, program="urnproof", **variables):
        env = {name: value for name, value in os.environ.items() if not name.startswith("DATAHUB")}
        env |= {"HOME": str(tmp_path), "DATAHUB_TELEMETRY_ENABLED": "false", "NO_PROXY": "127.0.0.1"}
        return command(*arguments, program=program, cwd=tmp_path, env=env | variables)

    return run
