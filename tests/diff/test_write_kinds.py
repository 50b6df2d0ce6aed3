"""Whether an aspect was replaced or only patched, and whether its clocks tell the time."""

import json
import time

import pytest

from helpers import FLOW, command, dataset, event, mcp, patch, stored, summaries, write, writes
from urnproof.checks.invariants import clocks_are_true
from urnproof.gms.store import Store

TAG = {"tag": "urn:li:tag:a"}
TABLE = dataset("a")
UPSERT = mcp(TABLE, "globalTags", {"tags": [TAG]})
PATCH = patch(TABLE, "globalTags", ("add", "/tags/urn:li:tag:a", TAG))
CREATE = UPSERT | {"changeType": "CREATE", "headers": {"If-None-Match": "*"}}


@pytest.mark.parametrize(
    ("records", "kind"),
    [
        ([PATCH, PATCH], "patched"),
        ([PATCH, UPSERT], "replaced"),
        ([UPSERT, PATCH], "replaced"),
        ([CREATE], "created"),
        ([CREATE, PATCH], "patched"),
        ([UPSERT, CREATE], "replaced"),
    ],
)
def test_the_write_that_can_erase_most_gives_the_kind(records, kind):
    assert stored(*records).kind(TABLE, "globalTags") == kind


def test_the_kind_differs_only_at_the_level_aspects():
    said = "write: globalTags is replaced (UPSERT) on 1 entity, and was patched (PATCH)"
    assert [summaries([PATCH], [UPSERT], level) for level in ("aspects", "graph")] == [[said], []]


def test_a_seed_is_no_write_of_the_emitters(mock_gms, tmp_path):
    mock_gms.seed(write(tmp_path / "seed.json", [UPSERT]))
    assert mock_gms.snapshot().kind(TABLE, "globalTags") == "seeded"


def test_a_snapshots_file_keeps_the_kind_and_one_that_does_not_say_matches_any(tmp_path):
    for name, record in (("patched", PATCH), ("replaced", UPSERT)):
        (tmp_path / name).write_bytes(stored(record).to_json())
    silent = [dict(record, systemMetadata=None) for record in json.loads((tmp_path / "patched").read_text())]
    write(tmp_path / "silent", [{key: value for key, value in record.items() if value} for record in silent])
    write(tmp_path / "stream", [PATCH])
    pairs = ["patched replaced", "replaced patched", "patched stream", "silent patched", "silent replaced"]
    assert [command("diff", *pair.split(), cwd=tmp_path).returncode for pair in pairs] == [1, 1, 0, 0, 0]


def test_a_time_outside_the_run_is_a_violation():
    now = time.time()
    millis, store = int(now * 1000), Store()
    stamp = {"actor": "urn:li:corpuser:a"}
    right = [event(millis), mcp(FLOW, "ownership", {"owners": [], "lastModified": stamp | {"time": 0}})]
    store.apply(writes(*right))
    assert list(clocks_are_true(store.clocks(), now - 1, now + 1)) == []
    ending = event(millis + 3_600_000, "SUCCESS")
    ending["aspect"]["json"]["durationMillis"] = 3_600_000
    in_seconds = mcp(TABLE, "ownership", {"owners": [], "lastModified": stamp | {"time": int(now)}})
    store.apply(writes(ending, in_seconds))
    assert [violation.text for violation in clocks_are_true(store.clocks(), now - 1, now + 1)] == [
        "dataProcessInstanceRunEvent.durationMillis does not fit the run's length",
        "dataProcessInstanceRunEvent.timestampMillis is a time after the run ended",
        "ownership.time is a time before the run began",
    ]
