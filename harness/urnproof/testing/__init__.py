"""For other projects' tests: compare an MCP file, or what a mock GMS holds, with a golden file.

pytest imports this in every project that has urnproof installed, so the modules import the rest only on use.
"""

import importlib
from typing import Any

from urnproof.testing.drop_in import assert_metadata_files_equal, check_golden_file, check_goldens_stream
from urnproof.testing.stored_state import UPDATE, assert_matches_golden

__all__ = [
    "UPDATE",
    "assert_matches_golden",
    "assert_metadata_files_equal",
    "check_golden_file",
    "check_goldens_stream",
]


def __getattr__(name: str) -> Any:
    """DataHub's other test helpers and constants, so that this module can be imported as `mce_helpers`."""
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(importlib.import_module("datahub.testing.mce_helpers"), name)
