"""Builds the writes for lineage.

They replace only what we wrote before, and only if the lineage is `complete`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from urnproof_emitters.proposals import MARK, Changes, Proposal, Value, patch, upsert

JOB_ASPECT, DATASET_ASPECT = "dataJobInputOutput", "upstreamLineage"
READING_NEEDS = "That needs a token that may read it, and beside Kafka or a file the address of the GMS"

_COLUMNS = "fineGrainedLineages"
_UPSTREAM_KEYS = {"upstreams": [f"properties\u241f{MARK}", "query", "dataset"]}

# From one column to another.
ColumnEdge = tuple[str, str]


def of_run(run: str, inputs: Iterable[str], outputs: Iterable[str], *, complete: bool) -> Iterator[Proposal]:
    for aspect, field, datasets in (
        ("dataProcessInstanceInput", "inputs", sorted(inputs)),
        ("dataProcessInstanceOutput", "outputs", sorted(outputs)),
    ):
        if complete and datasets:
            yield upsert(run, aspect, **{field: datasets})
        else:
            yield from patch(run, aspect, {(field, urn): urn for urn in datasets}, {field: []})


def of_job(
    job: str, inputs: Iterable[str], outputs: Iterable[str], after: Iterable[str], *, complete: bool
) -> Iterator[Proposal]:
    """Patch a job's three plain lists.

    DataHub's UI and SDK add their edges to other fields, so those stay.
    """
    lists = {
        "inputDatasets": sorted(inputs),
        "outputDatasets": sorted(outputs),
        "inputDatajobs": sorted(after),
    }
    changes: Changes = (
        {(field,): listed for field, listed in lists.items()}
        if complete
        else {(field, urn): urn for field, listed in lists.items() for urn in listed}
    )
    return patch(job, JOB_ASPECT, changes, dict.fromkeys(lists, ()))


def of_dataset(
    dataset: str, role: str, added: Iterable[str], removed: Iterable[str] = (), *, complete: bool = False
) -> Iterator[Proposal]:
    """Patch a dataset's upstreams.

    Ours are marked with a `role`, and `complete` ones replace our earlier ones of that role.
    """
    changes: Changes = {("upstreams", role): None} if complete else {}
    changes |= {("upstreams", role, "", urn): None for urn in sorted(removed)}
    for urn in sorted(added):
        changes["upstreams", role, "", urn] = {
            "dataset": urn,
            "type": "TRANSFORMED",
            "properties": {MARK: role},
        }
    return patch(dataset, DATASET_ASPECT, changes, _UPSTREAM_KEYS)


def of_columns(
    urn: str, aspect: str, columns: Iterable[ColumnEdge], stored: Value | None, *, complete: bool
) -> Iterator[Proposal]:
    """Patch our column lineage and keep that of others.

    `stored` is the aspect as it was read. If it could not be read, no write is safe.
    """
    if stored is None:
        return
    entries = stored.get(_COLUMNS) or []
    theirs = [entry for entry in entries if entry.get("transformOperation") != MARK]
    wanted = set(columns)
    if not (wanted or (complete and len(theirs) < len(entries))):
        return
    if _survive_template(theirs):
        # The server applies it to what it holds by then, so tasks that end together lose nothing.
        changes: Changes = {(_COLUMNS, MARK): None} if complete else {}
        changes |= {
            (_COLUMNS, MARK, down, "NONE", up): {"confidenceScore": 1.0} for up, down in sorted(wanted)
        }
        yield from patch(urn, aspect, changes)
        return
    for entry in () if complete else entries:
        if entry.get("transformOperation") == MARK:
            wanted |= {(up, down) for up in entry["upstreams"] for down in entry["downstreams"]}
    sources = defaultdict(list)
    for up, down in sorted(wanted):
        sources[down].append(up)
    kinds = {"upstreamType": "FIELD_SET", "downstreamType": "FIELD", "transformOperation": MARK}
    ours = [kinds | {"upstreams": up, "downstreams": [down]} for down, up in sources.items()]
    # Naming any list's keys keeps the template out. This one is replaced whole, so it needs none.
    yield from patch(urn, aspect, {(_COLUMNS,): theirs + ours}, {_COLUMNS: []})


def _survive_template(entries: list[Value]) -> bool:
    """Whether the server's patch template would leave these entries as they are.

    It throws on an entry with several downstreams, and changes or merges entries that have no key of their
    own.
    """
    is_whole = all(
        len(entry.get("downstreams", ())) == 1 and entry.get("upstreams") and entry.get("transformOperation")
        for entry in entries
    )
    keys = Counter((e["transformOperation"], *e["downstreams"], e.get("query")) for e in entries if is_whole)
    return is_whole and len(keys) == len(entries)
