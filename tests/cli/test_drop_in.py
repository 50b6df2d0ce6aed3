"""The helpers that stand in for DataHub's own give its verdicts."""

import pytest
from datahub.emitter.mcp import MetadataChangeProposalWrapper
from datahub.metadata.schema_classes import StatusClass
from datahub.testing import compare_metadata_json, pytest_hooks

from helpers import STAMP, dataset, mcp, patch, status, tags, write
from urnproof import testing

A = dataset("a")
JSON = r"root\[\d+\]\['aspect'\]\['json'\]"


def properties(name="a", **custom):
    return mcp(A, "datasetProperties", {"name": name, "customProperties": custom, "tags": []})


def mce(removed):
    snapshot = {"urn": A, "aspects": [{"com.linkedin.pegasus2avro.common.Status": {"removed": removed}}]}
    return {"proposedSnapshot": {"com.linkedin.pegasus2avro.metadata.snapshot.DatasetSnapshot": snapshot}}


def owned(time):
    return mcp(A, "ownership", {"owners": [], "ownerTypes": {}, "lastModified": STAMP | {"time": time}})


def named(value):
    return patch(A, "datasetProperties", ("add", "/name", value))


RUN = JSON + r"\['customProperties'\]\['run'\]"
# The golden, the output, the arguments, and whether they are equal.
VERDICTS = {
    "empty": ([], [], {}, True),
    "nothing written": ([status(A)], [], {}, False),
    "clock": ([owned(1)], [owned(2)], {}, True),
    "order": ([status(A), tags(A, "x", "y")], [tags(A, "y", "x"), status(A)], {}, True),
    "order counts": ([status(A), tags(A)], [tags(A), status(A)], {"ignore_order": False}, False),
    "repeated": ([status(A), status(A)], [status(A)], {}, True),
    "overwritten": ([properties("x"), properties()], [properties("y"), properties()], {}, False),
    "ignored": ([properties(run="1")], [properties(run="2")], {"ignore_paths": [RUN]}, True),
    "ignored and absent": ([properties(run="1")], [properties()], {"ignore_paths": [RUN]}, True),
    "beside the ignored": ([properties(run="1")], [properties("b", run="2")], {"ignore_paths": [RUN]}, False),
    "any record": (
        [status(A), properties()],
        [status(A), properties("b")],
        {"ignore_paths": [r"root\[0\]\['aspect'\]\['json'\]\['name'\]"]},
        True,
    ),
    "patch": ([named("x")], [named("y")], {}, False),
    "ignored patch": ([named("x")], [named("y")], {"ignore_paths_v2": ["/name"]}, True),
    "mce": ([mce(False)], [mce(True)], {}, False),
    "ignored in an mce": (
        [mce(False)],
        [mce(True)],
        {"ignore_paths": [r"\['aspects'\].+\['removed'\]"]},
        True,
    ),
    "mce as mcps": ([mce(False)], [status(A)], {"golden_mces_as_mcps": True}, True),
    "no mces": ([mce(False)], [mce(False)], {"fail_on_output_mces": True}, False),
}


def passes(helper, *arguments, **options):
    try:
        helper(*arguments, **options)
    except (AssertionError, pytest.fail.Exception):
        return False
    return True


@pytest.mark.parametrize(("golden", "output", "options", "is_equal"), VERDICTS.values(), ids=VERDICTS)
def test_the_verdict_is_datahubs(tmp_path, monkeypatch, golden, output, options, is_equal):
    settings = pytest_hooks.GoldenFileSettings(update_golden=False, copy_output=False)
    monkeypatch.setattr(compare_metadata_json, "get_golden_settings", lambda: settings)
    files = write(tmp_path / "output.json", output), write(tmp_path / "golden.json", golden)
    assert passes(testing.check_golden_file, None, *files, **options) is is_equal
    assert passes(compare_metadata_json.assert_metadata_files_equal, *files, **options) is is_equal


def test_a_reversed_browse_path_differs(tmp_path):
    def path(*ids):
        return mcp(A, "browsePathsV2", {"path": [{"id": name} for name in ids]})

    golden = write(tmp_path / "golden.json", [path("db", "schema")])
    output = write(tmp_path / "output.json", [path("schema", "db")])
    assert not passes(testing.assert_metadata_files_equal, output, golden)


def test_a_stream_is_compared_and_the_cause_named(tmp_path):
    golden = write(tmp_path / "golden.json", [status(A)])
    testing.check_goldens_stream([MetadataChangeProposalWrapper(entityUrn=A, aspect=StatusClass())], golden)
    moved = MetadataChangeProposalWrapper(entityUrn=dataset("a", env="DEV"), aspect=StatusClass())
    with pytest.raises(AssertionError, match="env PROD -> DEV"):
        testing.check_goldens_stream([moved], golden)


@pytest.mark.parametrize("conftest", ["", "from datahub.testing.pytest_hooks import pytest_addoption"])
def test_the_update_flag_works_whether_or_not_datahub_registers_it(pytester, conftest):
    pytester.makeconftest(conftest)
    write(pytester.path / "output.json", [status(A)])
    pytester.makepyfile("""
        from urnproof import testing as mce_helpers

        def test_source(pytestconfig):
            ignored = mce_helpers.IGNORE_PATH_TIMESTAMPS
            mce_helpers.check_golden_file(pytestconfig, "output.json", "golden.json", ignored)
    """)
    pytester.runpytest_subprocess().assert_outcomes(failed=1)
    pytester.runpytest_subprocess("--update-golden-files").assert_outcomes(passed=1)
    assert (pytester.path / "golden.json").read_text() == (pytester.path / "output.json").read_text()
