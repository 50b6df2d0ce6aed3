"""Delivery to a file, which DataHub's own ingestion must be able to read."""

import codecs
import fcntl
import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from servers import sender

from helpers import FLOW, command, dataset, job
from urnproof.gms.replay import read_snapshots
from urnproof.gms.server import MockGms
from urnproof_emitters import edges, proposals, sinks
from urnproof_emitters.delivery import Delivery
from urnproof_emitters.proposals import present, upsert
from urnproof_emitters.transport import Passing, Unavailable

A, B = dataset("a"), dataset("b")
EARLIER = json.dumps([present(A).record()], indent=2)


def writer(path, timeout=30):
    return Delivery(sinks.SinkTransport(sinks.opened(str(path)), None), timeout, 0)


def urns_in(path):
    return [record["entityUrn"] for record in json.loads(path.read_bytes())]


def test_ingesting_the_file_stores_what_rest_would(tmp_path, mock_gms):
    batches = [
        [upsert(FLOW, "dataFlowInfo", name="é😀"), *proposals.tags(FLOW, ["urn:li:tag:a"])],
        [upsert(FLOW, "dataFlowInfo", name="second").if_absent(), present(FLOW), present(job("load"))],
        list(edges.of_job(job("load"), [A], [B], [], complete=True)),
    ]
    path, recipe = tmp_path / "mcps.json", tmp_path / "recipe.yaml"
    with MockGms() as rest:
        for batch in batches:
            assert writer(path).send(batch) + sender(rest.url).send(batch) == []
        wanted = rest.snapshot().entities
    sink = {"type": "datahub-rest", "config": {"server": mock_gms.url}}
    recipe.write_text(json.dumps({"source": {"type": "file", "config": {"path": str(path)}}, "sink": sink}))
    env = {"HOME": str(tmp_path), "DATAHUB_TELEMETRY_ENABLED": "false"}
    ingested = command("ingest", "run", "--no-default-report", "-c", recipe, program="datahub", env=env)
    assert ingested.returncode == 0, ingested.stdout
    stored = mock_gms.snapshot().entities
    assert {urn: {name: stored[urn].get(name) for name in held} for urn, held in wanted.items()} == wanted
    assert read_snapshots(path)[0].entities == wanted


@pytest.mark.parametrize(
    ("content", "earlier"),
    [
        (b"", []),
        (b" \r\n", []),
        (codecs.BOM_UTF8, []),
        (b"[]", []),
        (b"[ ]" + b"\n" * 1000, []),
        (EARLIER.encode(), [A]),
        (codecs.BOM_UTF8 + EARLIER.replace("\n", "\r\n").encode() + b"\r\n\r\n", [A]),
    ],
)
def test_a_file_as_people_save_it_is_added_to(tmp_path, content, earlier):
    (path := tmp_path / "mcps.json").write_bytes(content)
    for _ in range(2):
        writer(path).send([present(B)])
    assert urns_in(path) == [*earlier, B, B]


@pytest.mark.parametrize(
    "content", [b"notes", b"{}", b"[1]", EARLIER[:-2].encode(), EARLIER.encode("utf-16"), b" " * 5000 + b"x"]
)
def test_any_other_file_is_named_and_left_as_it_is(tmp_path, content):
    (path := tmp_path / "mcps.json").write_bytes(content)
    with pytest.raises(Unavailable, match=f"{path} is not a whole JSON list"):
        writer(path).send([present(B)])
    assert path.read_bytes() == content


def test_a_full_disk_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    (path := tmp_path / "mcps.json").write_text(EARLIER)
    write = os.pwrite
    monkeypatch.setattr(os, "pwrite", lambda descriptor, data, start: write(descriptor, data[:20], start))
    with pytest.raises(Unavailable, match="there is no room left"):
        writer(path).send([present(B)])
    assert path.read_text() == EARLIER


def test_a_folder_that_is_missing_is_named(tmp_path):
    with pytest.raises(Unavailable, match=r"absent/mcps\.json cannot be written: No such file"):
        writer(tmp_path / "absent/mcps.json").send([present(A)])


def test_writers_at_the_same_time_lose_nothing(tmp_path):
    path, urns = tmp_path / "mcps.json", [dataset(f"t{number}") for number in range(300)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda urn: writer(path).send([present(urn)]), urns))
    assert sorted(urns_in(path)) == sorted(urns)


def test_a_lock_is_waited_for_only_until_the_time_limit(tmp_path):
    with (path := tmp_path / "mcps.json").open("w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with pytest.raises(Passing, match="is locked by another process"):
            writer(path, timeout=0.05).send([present(A)])
