import os

import pytest
from hypothesis import settings

from cells import copy_suite

os.environ["DATAHUB_TELEMETRY_ENABLED"] = "false"
os.environ["no_proxy"] = ",".join(filter(None, [os.environ.get("no_proxy"), "127.0.0.1"]))
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture
def suite(tmp_path):
    """A copy of the reference suite that a test may spoil."""
    return copy_suite(tmp_path / "my suite")


def pytest_collection_modifyitems(items):
    """Files that run an orchestrator go first, so that no worker is left with a long one at the end."""
    slow = {item.path for item in items if item.get_closest_marker("cells")}
    items.sort(key=lambda item: item.path not in slow)
