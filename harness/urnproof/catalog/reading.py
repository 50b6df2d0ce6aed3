"""Takes the inventory of an MCP file or of a live GMS."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from urnproof.catalog.inventory import CURATED, DATASET, LINEAGE, Inventory
from urnproof.diff.findings import count
from urnproof.diff.graph import Edge
from urnproof.errors import InputError, RunError
from urnproof.gms import wire
from urnproof.gms.live import Interrupted, LiveGms
from urnproof.gms.replay import collector_paused, read_writes
from urnproof.metadata import validation

Status = Callable[[str], None]

_RECORDS_A_REPORT = 100_000
# A schema is large, so it is read only of the datasets that still look as if nothing ingested them.
_OF_EVERY_DATASET = ("datasetProperties", "subTypes", "container", "dataPlatformInstance")
_OF_ORPHANS = (*CURATED, "subTypes", "container", "schemaMetadata", "status", "siblings")


class Read(NamedTuple):
    """`orphans` are the datasets that lineage names and ingestion never created, each with its edges."""

    inventory: Inventory
    edges: int
    orphans: dict[str, list[Edge]]


def read(source: str, status: Status) -> Read:
    inventory = Inventory()
    try:
        with collector_paused():
            if source.lower().startswith(("http://", "https://")):
                return _from_server(source, inventory, status)
            inventory.take(_counted(read_writes(Path(source)), status))
            return with_orphans(inventory)
    except wire.Malformed as error:
        raise InputError(f"{source}: {error}") from None


def _counted(writes: Iterator[wire.Write], status: Status) -> Iterator[wire.Write]:
    for number, write in enumerate(writes):
        if not number % _RECORDS_A_REPORT:
            status(f"{number:,} records read")
        yield write


def with_orphans(inventory: Inventory) -> Read:
    orphans, edges, ingested = defaultdict(list), 0, inventory.ingested
    for edge in inventory.edges():
        edges += 1
        for urn in (edge.to, edge.of):
            if urn not in ingested and urn.startswith(DATASET):
                orphans[urn].append(edge)
    return Read(
        inventory, edges, {urn: found for urn, found in orphans.items() if not validation.key_problem(urn)}
    )


def _from_server(url: str, inventory: Inventory, status: Status) -> Read:
    gms = LiveGms(url, status)
    try:
        inventory.version = gms.version() or "unknown"
    except Interrupted as error:
        raise RunError(f"{url}: {error}") from None
    steps = ["dataset", "dataFlow", *(name for name in LINEAGE if name != "dataset"), "orphan"]
    for number, step in enumerate(steps):
        try:
            if step == "orphan":
                # The search leaves out what is soft-deleted or not indexed yet, and this does not.
                asked = sorted(with_orphans(inventory).orphans.keys() - set(gms.refused))
                inventory.take(gms.aspects("dataset", asked, _OF_ORPHANS))
            else:
                _take_all(gms, step, inventory)
        except Interrupted as error:
            left = [name for name in steps[number:] if name != "orphan"]
            part = f"each {', '.join(left)}" if left else "each dataset that only lineage names"
            inventory.unread.append(f"{part}: {error}")
            break
    if refused := sorted(set(gms.refused)):
        more = f" and {len(refused) - 3:,} more" if refused[3:] else ""
        need = "the token needs the privilege View Entity Page or Get Entity"
        inventory.unread.append(
            f"{count(len(refused), 'entity')}, for which {need} (403): {', '.join(refused[:3])}{more}"
        )
    found = with_orphans(inventory)
    for urn in refused:
        found.orphans.pop(urn, None)
    return found


def _take_all(gms: LiveGms, entity_type: str, inventory: Inventory) -> None:
    listed = gms.urns(entity_type)
    if entity_type in ("dataFlow", "dataJob"):
        inventory.pipelines.update(listed)
    if entity_type == "dataset":
        inventory.datasets.update(listed)
    if lineage := LINEAGE.get(entity_type):
        inventory.take(
            gms.aspects(entity_type, listed, [lineage, *_OF_EVERY_DATASET * (entity_type == "dataset")])
        )
