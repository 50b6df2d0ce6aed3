"""`urnproof audit`: find the splits that a catalog has, and write the files that mend them."""

from pathlib import Path

from urnproof.catalog import mapping, reading, splits, twins
from urnproof.files import write_atomically
from urnproof.gms.replay import collector_paused
from urnproof.render.audit import Audit


def audit(source: str, out: Path, status: reading.Status) -> Audit:
    page, table = out / "audit.html", out / "urns.csv"
    # What an earlier audit wrote must not be taken for this one's, if it stops early.
    mapping.remove_files(out)
    for stale in filter(Path.is_file, (page, table)):
        stale.unlink()
    with collector_paused():
        read = reading.read(source, status)
        status("pairing")
        found = splits.find(read.inventory, read.orphans)
        plan = mapping.write(
            [mapping.Pair(split.urn, split.target) for split in found if split.target], read, out
        )
        twice = list(twins.find(read.inventory.pipelines - read.inventory.removed()))
        outcome = Audit(source, read, found, twice, plan)
        write_atomically(page, outcome.to_html())
        write_atomically(table, outcome.to_csv())
    return outcome
