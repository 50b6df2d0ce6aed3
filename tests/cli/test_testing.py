"""`assert_matches_golden` and `mock_gms`, from another project's pytest."""

import pytest

from helpers import dataset, status, stored, write
from urnproof.testing import assert_matches_golden

TEST = """
from datahub.emitter.mcp import MetadataChangeProposalWrapper
from datahub.emitter.rest_emitter import DataHubRestEmitter
from datahub.metadata.schema_classes import StatusClass
from urnproof.testing import assert_matches_golden

def test_source(mock_gms):
    mcp = MetadataChangeProposalWrapper(entityUrn={urn!r}, aspect=StatusClass())
    DataHubRestEmitter(mock_gms.url).emit(mcp)
    assert_matches_golden(mock_gms.snapshot(), "golden.json")
"""


def test_a_golden_is_made_only_on_request_and_then_holds(pytester):
    pytester.makepyfile(test_source=TEST.format(urn=dataset("a")))
    pytester.runpytest_subprocess().stdout.fnmatch_lines(
        ["*golden.json: cannot read it*", "*--urnproof-update*"]
    )
    pytester.runpytest_subprocess("--urnproof-update").assert_outcomes(passed=1)
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
    pytester.makepyfile(test_source=TEST.format(urn=dataset("a", env="DEV")))
    pytester.runpytest_subprocess().stdout.fnmatch_lines(["*1 dataset changed URN: env PROD -> DEV*"])


def test_it_takes_datahubs_arguments_and_updates_only_what_differs(tmp_path):
    golden = write(tmp_path / "golden.json", [status(dataset("a"))])
    before = golden.read_text()
    same = write(tmp_path / "same.json", [status(dataset("a"), systemMetadata={"lastObserved": 1})])
    assert_matches_golden(output_path=same, golden_path=golden, update=True)
    assert golden.read_text() == before
    other = write(tmp_path / "other.json", [status(dataset("b"))])
    with pytest.raises(AssertionError, match="changed URN"):
        assert_matches_golden(other, str(golden))
    assert_matches_golden(other, golden, update=True)
    assert golden.read_text() == other.read_text()


def test_nothing_and_lost_writes_are_never_taken_as_a_golden(tmp_path):
    for snapshot, message in (
        (stored(), "nothing was stored"),
        (stored(status(dataset("a", env="EU"))), "drops"),
    ):
        with pytest.raises(AssertionError, match=message):
            assert_matches_golden(snapshot, tmp_path / "golden.json", update=True)
    assert list(tmp_path.iterdir()) == []


def test_a_loss_that_the_golden_shares_is_a_warning(tmp_path):
    golden = write(tmp_path / "golden.json", [status(dataset("a", env="EU"))])
    with pytest.warns(UserWarning, match="no valid env"):
        assert_matches_golden(golden, golden)
