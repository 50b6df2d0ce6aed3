"""The layout check of `make lint` fails where it should."""

import subprocess
import sys

import pytest

from cells import lay_out
from helpers import ROOT

ASKS = 'is_airflow = name == "airflow"'


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"producers/one.py": ASKS, "in_cell/two.py": ASKS}, ""),
        ({"runner/one.py": ASKS}, "runner/one.py:1: it names 'airflow'"),
        ({f"runner/module{number}.py": "" for number in range(16)}, "runner: it has 16 modules"),
    ],
)
def test_a_named_producer_or_a_crowded_package_is_refused(tmp_path, files, said):
    lay_out(tmp_path / "harness/urnproof", **files)
    line = [sys.executable, ROOT / "scripts/check_layout.py", tmp_path]
    finished = subprocess.run(line, capture_output=True, text=True)
    assert (finished.returncode, said in finished.stderr) == (int(bool(said)), True)
