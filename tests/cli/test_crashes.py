"""Exit code 1 means a difference, so nothing that goes wrong may end with it."""

import os

import pytest
from click.testing import CliRunner

from helpers import dataset, status, write
from urnproof.cli import main
from urnproof.files import folder_digest
from urnproof.gms import replay


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (MemoryError(), "not enough memory"),
        (KeyError("x"), "unexpected KeyError in test_crashes.py"),
        (PermissionError(13, "Permission denied", "a/b"), "a/b: Permission denied"),
    ],
)
def test_a_crash_is_a_short_error_and_exit_3(tmp_path, monkeypatch, error, said):
    def crash(*_):
        raise error

    monkeypatch.setattr(replay, "read_snapshots", crash)
    monkeypatch.setattr("gc.disable", lambda: None)
    path = str(write(tmp_path / "a.json", [status(dataset("a"))]))
    result = CliRunner().invoke(main, ["diff", path, path])
    assert (result.exit_code, said in result.output, len(result.output.splitlines())) == (3, True, 1)


def test_a_folder_with_broken_links_loops_and_pipes_has_a_digest(tmp_path):
    (tmp_path / "link.py").symlink_to("gone.py")
    (tmp_path / "again").symlink_to(".")
    os.mkfifo(tmp_path / "pipe")
    before = folder_digest(tmp_path)
    (tmp_path / "gone.py").write_text("x")
    assert folder_digest(tmp_path) != before
