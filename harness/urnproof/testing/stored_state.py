"""Compares what a GMS would hold after an output with what it would hold after a golden file."""

from contextvars import ContextVar
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from urnproof.errors import InputError
from urnproof.files import read_text, write_atomically

if TYPE_CHECKING:
    from urnproof.metadata.snapshot import Snapshot

# Set by pytest's --urnproof-update.
UPDATE = ContextVar("update", default=False)
_EMPTY = (["[]"], ["[", "]"])


def assert_matches_golden(
    output_path: "str | PathLike[str] | Snapshot",
    golden_path: str | PathLike[str],
    *,
    level: Literal["urns", "graph", "aspects"] = "aspects",
    update: bool | None = None,
) -> None:
    """Fail, with the causes, unless a GMS would hold the same after the output as after the golden.

    With `update`, which by default follows pytest's `--urnproof-update`, a golden that is missing or differs
    is replaced.
    """
    __tracebackhide__ = True
    import warnings

    from urnproof.diff.findings import render
    from urnproof.diff.graph import Level
    from urnproof.diff.snapshots import diff, loss_findings
    from urnproof.gms.replay import read_snapshots
    from urnproof.metadata.snapshot import Snapshot

    golden, update = Path(golden_path), UPDATE.get() if update is None else update
    try:
        actual = output_path if isinstance(output_path, Snapshot) else read_snapshots(Path(output_path))[0]
    except InputError as error:
        raise AssertionError(str(error)) from None
    # An empty output passes only against a golden that somebody has made empty.
    if not (actual.entities or actual.losses or (golden.exists() and read_text(golden).split() in _EMPTY)):
        raise AssertionError("nothing was stored, so there is nothing to compare")
    try:
        compared = diff(read_snapshots(golden)[0], actual, Level(level))
        problem = compared.to_text() if compared.findings else None
        if compared.notes and not problem:
            warnings.warn(f"{golden}: {render(compared.notes)}", stacklevel=2)
    except InputError as error:
        problem = str(error)
    if problem and not update:
        raise AssertionError(
            f"the output does not match {golden}\n{problem}\nTo update it: pytest --urnproof-update"
        )
    if problem and not isinstance(output_path, Snapshot):
        write_atomically(golden, read_text(Path(output_path)).encode())
    elif problem:
        # A snapshot's file holds only what was stored, so it could never match a run that loses writes.
        if lost := [loss for loss in actual.losses if loss.kind != "damaged"]:
            raise AssertionError(f"{golden} is not updated:\n{render(loss_findings(lost))}")
        write_atomically(golden, actual.to_json())
