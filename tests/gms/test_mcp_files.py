import dataclasses
import json

import pytest

from helpers import ROOT, SHARED, command, dataset, needs_shared, on_wire, status, stored, tags, write
from urnproof.diff.snapshots import diff
from urnproof.gms.replay import read_snapshots

RECORDS = [status(dataset("größe")), on_wire(tags(dataset("b"), "x"))]
PRETTY = json.dumps(RECORDS, indent=2, ensure_ascii=False)
LINES = "\n".join(map(json.dumps, RECORDS))


@pytest.mark.parametrize(
    "text",
    [
        PRETTY,
        f"\ufeff{PRETTY}",
        PRETTY.replace("\n", "\r\n"),
        f"\n\n{PRETTY}\n\n",
        LINES,
        "\ufeff" + LINES.replace("\n", "\r\n\r\n") + "\r\n",
    ],
    ids=["clean", "bom", "crlf", "empty lines", "json lines", "json lines from windows"],
)
def test_a_file_reads_the_same_however_it_was_saved(text, tmp_path):
    path = tmp_path / "mcps.json"
    path.write_bytes(text.encode())
    assert read_snapshots(path) == [dataclasses.replace(stored(*RECORDS), kinds=None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1: the file is empty"),
        (PRETTY[:200].encode(), "line 8: Input data was truncated"),
        (LINES[:-9].encode(), "line 2: Input data was truncated"),
        (PRETTY.replace('"status",', '"status"').encode(), "line 7: JSON is malformed"),
        (b"name,env\n", "line 1: JSON is malformed"),
        (b'{"name": "package"}', "record 1: it has no entityType"),
        (b"[1]", "$[0]"),
        (json.dumps([RECORDS[0], RECORDS[0] | {"aspect": None}]).encode(), "record 2: the MCP has no aspect"),
        (PRETTY.encode("utf-16"), "byte 0 is not UTF-8"),
        (b'[{"x": ' + b"[" * 200_000, "nested more than"),
    ],
    ids=lambda parameter: parameter if isinstance(parameter, str) else "",
)
def test_a_bad_file_exits_2_with_the_file_and_the_place(content, message, tmp_path):
    bad = tmp_path / "bad.json"
    bad.write_bytes(content)
    run = command("diff", write(tmp_path / "good.json", RECORDS), bad)
    assert run.returncode == 2
    assert run.stdout.startswith(f"error: {bad}: ")
    assert message in run.stdout


def test_a_missing_file_exits_2(tmp_path):
    run = command("diff", tmp_path / "a.json", tmp_path / "a.json")
    assert (run.returncode, "a.json: cannot read it" in run.stdout) == (2, True)


GOLDENS = sorted(path for path in (ROOT / "golden").glob("*/*/*.json") if path.name != "index.json")


def test_datahub_reads_every_golden_and_loses_nothing(tmp_path):
    from datahub.ingestion.sink.file import write_metadata_file
    from datahub.ingestion.source.file import read_metadata_file

    assert GOLDENS
    for golden in GOLDENS:
        write_metadata_file(tmp_path / "again.json", read_metadata_file(golden))
        assert not diff(*read_snapshots(golden, tmp_path / "again.json")).findings, golden


def test_the_goldens_are_byte_stable():
    assert [path for path in GOLDENS if read_snapshots(path)[0].to_json() != path.read_text().encode()] == []


def test_datahubs_own_command_compares_our_goldens(tmp_path):
    golden = next(path for path in GOLDENS if path.parent.name == "inlets-outlets")
    changed = tmp_path / "changed.json"
    changed.write_text(golden.read_text().replace("shop.public.orders", "shop.public.other"))
    home = {"HOME": str(tmp_path), "DATAHUB_TELEMETRY_ENABLED": "false"}
    same, other = (
        command("check", "metadata-diff", golden, records, program="datahub", env=home)
        for records in (golden, changed)
    )
    assert (same.returncode, "Urn" in same.stdout) == (0, False)
    assert "Urn removed" in other.stdout


@needs_shared
def test_each_public_golden_equals_itself():
    paths = sorted(SHARED.glob("public-goldens/*.json"))
    assert paths
    for path in paths:
        first, second = read_snapshots(path) + read_snapshots(path)
        assert first.entities, path
        assert not diff(first, second).findings, path


def test_an_empty_list_equals_only_another_and_says_so(tmp_path):
    empty, other = write(tmp_path / "empty.json", []), write(tmp_path / "other.json", [status(dataset("a"))])
    same = command("diff", empty, empty)
    assert (same.returncode, "neither side stores anything" in same.stdout) == (0, True)
    assert [command("diff", *files).returncode for files in ((empty, other), (other, empty))] == [1, 1]
