"""Made-up catalogs."""

from helpers import job, lineage, mcp, writes
from urnproof.catalog import reading, splits
from urnproof.catalog.inventory import Inventory


def urn(short):
    """`platform,name`, perhaps with `,ENV`."""
    platform, name, env = f"{short},PROD".split(",")[:3]
    return f"urn:li:dataset:(urn:li:dataPlatform:{platform},{name},{env})"


def ingested(short, run_id="a-run"):
    return mcp(urn(short), "datasetProperties", {"name": "t"}, systemMetadata={"runId": run_id})


def in_instance(short, instance):
    platform = f"urn:li:dataPlatform:{short.partition(',')[0]}"
    placed = {"platform": platform, "instance": f"urn:li:dataPlatformInstance:({platform},{instance})"}
    return mcp(urn(short), "dataPlatformInstance", placed)


def naming(*shorts):
    return lineage(job("load"), map(urn, shorts))


def splits_of(*records):
    inventory = Inventory()
    inventory.take(writes(*records))
    return {split.urn: split for split in splits.find(inventory, reading.with_orphans(inventory).orphans)}
