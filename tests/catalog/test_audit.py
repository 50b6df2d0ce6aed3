"""`urnproof audit` on files and on a GMS, and DataHub's own command on what it writes."""

import csv
import json

import pytest

from catalogs import ingested, naming, urn
from helpers import FLOW, job, lineage, mcp, status, tags, write
from urnproof.catalog import mapping, reading
from urnproof.diff.migration import Change
from urnproof.errors import InputError
from urnproof.gms import live, replay
from urnproof.gms.deployment import Deployment
from urnproof.gms.faults import Fault
from urnproof.gms.server import MockGms

ORDERS, UPPER, SHORT = "postgres,shop.public.orders", "postgres,SHOP.PUBLIC.ORDERS", "postgres,public.orders"
TOKEN = "token-that-must-not-leak"
SPLIT = [
    ingested(ORDERS),
    naming(UPPER, SHORT, "kafka,=lonely"),
    tags(urn(UPPER), "pii"),
    mcp(urn(UPPER), "editableDatasetProperties", {"description": "by hand"}),
]


@pytest.fixture
def gms(mock_gms, tmp_path):
    mock_gms.seed(write(tmp_path / "catalog.json", SPLIT))
    return mock_gms


def test_a_file_and_a_server_give_the_same_and_the_server_is_only_read(cli, gms, tmp_path):
    outputs = []
    for source in ("catalog.json", gms.url):
        finished = cli("audit", source)
        assert finished.returncode == 1
        outputs.append({path.name: path.read_text() for path in (tmp_path / "reports/audit").glob("urns*")})
    assert outputs[0] == outputs[1]
    assert not any(request.write for request in gms.requests)
    assert [json.loads(outputs[0][name]) for name in ("urns-mapping.json", "urns-mapping-2.json")] == [
        [{"source": urn(source), "target": urn(ORDERS)}] for source in (UPPER, SHORT)
    ]
    rows = {row["old_urn"]: row for row in csv.DictReader(outputs[0]["urns.csv"].splitlines())}
    assert (rows[urn(UPPER)]["written_by"], rows[urn(UPPER)]["stranded"]) == (
        job("load"),
        "tags pii; a description",
    )
    said = finished.stdout
    assert all(
        part in said for part in ("etl.load", "stranded on it: tags pii", "connection_naming", "time series")
    )
    assert said.splitlines()[-1] == "2 splits: 2 mapped, 0 ambiguous; 1 dataset with no candidate"
    commands = [line.split()[4:] for line in said.splitlines() if line.startswith("  datahub migrate")]
    files = [f"reports/audit/urns-mapping{end}.json" for end in ("", "-2")]
    assert commands == [
        [file, "--on-conflict", "patch", *more] for more in (["--dry-run"], []) for file in files
    ]


def test_a_server_before_the_release_that_can_migrate_gets_no_command(cli, mock_gms, tmp_path):
    mock_gms.reset(Deployment(version="1.5.0"))
    mock_gms.seed(write(tmp_path / "catalog.json", SPLIT))
    said = cli("audit", mock_gms.url).stdout
    assert ("The server is v1.5.0" in said, "datahub migrate" in said) == (True, False)


@pytest.mark.parametrize(
    ("records", "code", "last"),
    [
        ([ingested(ORDERS), naming(ORDERS, "kafka,t")], 0, "No split; 1 dataset with no candidate"),
        (
            [ingested(ORDERS), ingested("postgres,crm.public.orders"), naming(SHORT)],
            1,
            "0 mapped, 1 ambiguous",
        ),
        ([], 3, "Not proved: it holds no dataset and no lineage"),
        ([ingested(ORDERS)], 3, "Not proved: it holds no lineage"),
        (
            [ingested(ORDERS), naming(ORDERS), naming(UPPER) | {"changeType": "upsert"}],
            3,
            "read only in part",
        ),
        ([naming(UPPER)], 3, "no dataset that ingestion created"),
    ],
)
def test_what_was_not_seen_is_no_pass_and_no_old_mapping_stays(cli, tmp_path, records, code, last):
    write(tmp_path / "catalog.json", records)
    for name in ("urns-mapping.json", "urns-mapping-2.json", "urns-mapping-mine.json"):
        write(tmp_path / name, [])
    finished = cli("audit", "catalog.json", "--out", ".")
    assert (finished.returncode, last in finished.stdout.splitlines()[-1]) == (code, True)
    assert [path.name for path in tmp_path.glob("urns-mapping*")] == ["urns-mapping-mine.json"]


def test_the_token_comes_from_the_usual_places_and_goes_only_to_its_server(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("DATAHUB_GMS_TOKEN", raising=False)

    def refusal():
        with pytest.raises(InputError, match="401") as raised:
            reading.read(server.url, print)
        assert TOKEN not in str(raised.value)
        return str(raised.value)

    with MockGms(token=TOKEN) as server:
        assert "It needs a token" in refusal()
        (tmp_path / ".datahubenv").write_text(f"gms: {{server: 'http://127.0.0.1:1', token: {TOKEN}}}")
        assert "is for another server" in refusal()
        (tmp_path / ".datahubenv").write_text(f"gms: {{server: '{server.url}/', token: {TOKEN}}}")
        assert reading.read(server.url, print).inventory.unread == []
        monkeypatch.setenv("DATAHUB_GMS_TOKEN", f"{TOKEN}-2")
        assert "The token from DATAHUB_GMS_TOKEN is wrong" in refusal()


def test_a_403_on_some_urns_names_them_and_maps_nothing(cli, mock_gms, tmp_path):
    mock_gms.reset(Deployment(unreadable=("secret",)))
    mock_gms.seed(write(tmp_path / "catalog.json", [*SPLIT, ingested("hive,secret")]))
    finished = cli("audit", mock_gms.url)
    assert (finished.returncode, list(tmp_path.glob("reports/audit/urns-mapping*"))) == (3, [])
    assert f"(403): {urn('hive,secret')}\n" in finished.stdout
    assert "2 mapped" in finished.stdout


@pytest.mark.parametrize(
    ("fault", "unread"),
    [
        (Fault(status=503, after=3, times=1), []),
        (Fault(status=503, after=4), ["each dataJob, chart, dashboard: it answers 503"]),
        (
            Fault(connection="reset", after=2),
            ["each dataset, dataFlow, dataJob, chart, dashboard: it cannot be reached"],
        ),
    ],
)
def test_a_passing_fault_is_retried_and_an_outage_says_what_was_not_read(gms, monkeypatch, fault, unread):
    monkeypatch.setattr(live, "_RETRIES", 1)
    gms.inject(fault)
    found = reading.read(gms.url, print).inventory.unread
    assert [text[: len(start)] for text, start in zip(found, unread, strict=True)] == unread


@pytest.mark.parametrize(
    "form",
    [
        json.dumps,
        lambda records: json.dumps(records, indent=2),
        lambda records: "\n".join(map(json.dumps, records)),
    ],
)
def test_a_file_is_read_in_pieces_wherever_they_end(tmp_path, monkeypatch, form):
    nested = [{"entityType": "a"}, {"entityType": "b"}]
    records = [
        mcp(urn(f"hive,t{n}"), "status", {"text": '}, {"entityType"', "list": nested}) for n in range(20)
    ]
    (path := tmp_path / "catalog.json").write_text(text := form(records))
    for size in (7, 100, 333):
        monkeypatch.setattr(replay, "_BLOCK_BYTES", size)
        assert [found.urn for found in replay.read_writes(path)] == [
            record["entityUrn"] for record in records
        ]
    path.write_text(text.replace('t15,PROD)"', 't15,PROD)"?'))
    line = text.count("\n", 0, text.index("t15,PROD")) + 1
    with pytest.raises(InputError, match=f"line {line}: "):
        list(replay.read_writes(path))


def test_the_mapping_of_an_upgrade_moves_each_job_and_nothing_that_was_ingested(cli, mock_gms, tmp_path):
    moved = FLOW.replace("etl", "eu.etl")
    records = [
        ingested(ORDERS),
        status(FLOW),
        naming(ORDERS, "s3,a"),
        status(job("retired")),
        lineage(job("fresh")),
        lineage(job("fresh", moved), [urn("s3,new")]),
    ]
    mock_gms.seed(write(tmp_path / "catalog.json", records))
    changes = [
        Change("instance 'eu' added", FLOW, moved),
        Change("case", urn(ORDERS), urn(UPPER)),
        Change("bucket 'lake' added", urn("s3,a"), urn("s3,lake/a")),
        Change("bucket 'lake' added", urn("s3,not_in_the_catalog"), urn("s3,lake/not_in_the_catalog")),
    ]
    read = reading.read(mock_gms.url, print)
    pairs, unsafe = mapping.of_upgrade(changes, read)
    assert [change for change, _ in unsafe] == [changes[1]]
    for line in mapping.write(pairs, read, tmp_path).commands[2:]:
        assert (
            cli(*line.split()[1:], "--force", program="datahub", DATAHUB_GMS_URL=mock_gms.url).returncode == 0
        )
    after = reading.read(mock_gms.url, print).inventory
    assert after.pipelines == {moved, *(job(name, moved) for name in ("load", "retired", "fresh"))}
    assert {edge.to for edge in after.edges()} == set(map(urn, [ORDERS, "s3,lake/a", "s3,new"]))
