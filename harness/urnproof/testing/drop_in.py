"""DataHub's three golden-file helpers, with its arguments and its idea of equal: the same writes."""

import tempfile
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from urnproof.errors import InputError
from urnproof.files import read_text, write_atomically
from urnproof.testing.stored_state import UPDATE


def assert_metadata_files_equal(
    output_path: str | PathLike[str],
    golden_path: str | PathLike[str],
    ignore_paths: Sequence[str] = (),
    ignore_paths_v2: Sequence[str] = (),
    ignore_order: bool = True,
    golden_mces_as_mcps: bool = False,
    fail_on_output_mces: bool = False,
) -> None:
    """Fail, with the causes, unless the two files hold the same writes.

    `ignore_paths` are regular expressions over paths such as `root[3]['aspect']['json']['name']`.
    `ignore_paths_v2` are the `path`s of patch operations whose value is ignored. An MCE always equals its
    aspects as MCPs, so `golden_mces_as_mcps` only makes `ignore_paths` see the golden's MCEs in that form.
    """
    __tracebackhide__ = True
    from urnproof.testing.written import Ignored, Written, difference

    output, golden = Path(output_path), Path(golden_path)
    ignored = Ignored(ignore_paths, ignore_paths_v2, ignore_order)
    try:
        actual = Written.read(output, ignored, as_mcps=golden_mces_as_mcps)
    except InputError as error:
        raise AssertionError(str(error)) from None
    if fail_on_output_mces and actual.mces:
        raise AssertionError(f"{output} holds {actual.mces} MCE(s), and only MCPs are allowed")
    try:
        problem = difference(Written.read(golden, ignored, as_mcps=golden_mces_as_mcps), actual, ignored)
    except InputError as error:
        problem = str(error)
    if problem and UPDATE.get():
        write_atomically(golden, read_text(output).encode())
    elif problem:
        raise AssertionError(
            f"the output does not match {golden}\n{problem}\nTo update it: pytest --update-golden-files"
        )


def check_golden_file(pytestconfig: object, *arguments: Any, **options: Any) -> None:
    """`assert_metadata_files_equal`, after an argument that is not used."""
    __tracebackhide__ = True
    assert_metadata_files_equal(*arguments, **options)


def check_goldens_stream(
    outputs: Sequence[Any],
    golden_path: str | PathLike[str],
    ignore_paths: Sequence[str] = (),
    ignore_order: bool = True,
) -> None:
    """The same for a list of DataHub's MCP, MCE or work unit objects."""
    __tracebackhide__ = True
    from datahub.ingestion.sink.file import write_metadata_file

    with tempfile.TemporaryDirectory(prefix="urnproof-") as scratch:
        write_metadata_file(output := Path(scratch, "output.json"), outputs)
        assert_metadata_files_equal(output, golden_path, ignore_paths, ignore_order=ignore_order)
