"""A catalog that real tools have split is audited, and mended by DataHub's own command."""

import pytest
import yaml

from cells import AIRFLOW, run
from helpers import ROOT
from urnproof.diff.graph import Graph, Level
from urnproof.metadata.urns import short_name
from urnproof.processes import Processes
from urnproof.services.pool import Services
from urnproof.suite.suite import Suite

pytestmark = pytest.mark.cells


def test_after_the_migration_every_edge_lands_on_an_ingested_dataset(suite, cli, mock_gms, tmp_path):
    finished, results = run(
        suite, "--cell", AIRFLOW, "--case", "amazon/s3-copy", "--case", "postgres/mixed-case"
    )
    if skipped := [result["reason"] for result in results.values() if result["verdict"] == "skipped"]:
        pytest.skip(skipped[0])
    assert finished.returncode == 0, finished.stdout
    with (
        Processes() as processes,
        Services(Suite(ROOT), processes, tmp_path / "log", print, print) as services,
    ):
        for name in ("postgres/postgres", "aws/s3"):
            recipe = suite / f"fixtures/services/{name}.recipe.yaml"
            sink = {"type": "datahub-rest", "config": {"server": "${OUTPUT}"}}
            recipe.write_text(yaml.safe_dump(yaml.safe_load(recipe.read_text()) | {"sink": sink}))
            services.ingest(recipe, mock_gms.url)
    ingested, unknown_to_ingestion = set(mock_gms.snapshot().entities), list(mock_gms.unknown_routes)
    for result in results.values():
        mock_gms.seed(suite / result["snapshot"])

    def astray():
        edges = Graph.of(mock_gms.snapshot().entities, Level.GRAPH).edges
        return {
            short_name(edge.to)
            for edge in edges
            if edge.kind in ("input", "output") and edge.to not in ingested
        }

    assert astray() == {"s3,raw/a.csv", "s3,curated/a.csv", "postgres,shop.public.mixedcase"}
    first = cli("audit", mock_gms.url)
    assert (first.returncode, first.stdout.splitlines()[-1]) == (1, "3 splits: 3 mapped, 0 ambiguous")
    for line in (line for line in first.stdout.splitlines() if line.startswith("  datahub migrate")):
        assert len(astray()) == 3
        moved = cli(*line.split()[1:], "--force", program="datahub", DATAHUB_GMS_URL=mock_gms.url)
        assert moved.returncode == 0, moved.stdout
    second = cli("audit", mock_gms.url)
    assert (second.returncode, second.stdout.splitlines()[-1], astray()) == (0, "No split", set())
    assert mock_gms.unknown_routes == unknown_to_ingestion
