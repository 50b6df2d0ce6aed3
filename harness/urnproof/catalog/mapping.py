"""The files that `datahub migrate urns-mapping` takes, and the commands that give them to it."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from urnproof.catalog.inventory import DATASET
from urnproof.catalog.reading import Read
from urnproof.diff.migration import Change
from urnproof.files import write_atomically
from urnproof.metadata import urns

LEFT_BEHIND = (
    "tags and terms on a column's own entity, and on columns that have other names there",
    "time series: operations, profiles, usage, and the events of runs",
    "URNs that are the values of structured properties",
    "the old dataset's description, schema or other value, where the new one has its own",
)

_NAME = "urns-mapping"
_OURS = re.compile(rf"{_NAME}(-\d+)?\.json")
_FIRST_ABLE_RELEASE = (1, 6)


class Pair(NamedTuple):
    """`on_conflict` is what that command must do if the target exists."""

    source: str
    target: str
    on_conflict: str = "patch"


class Plan(NamedTuple):
    """The commands, in their order, and what to know before running them."""

    commands: Sequence[str] = ()
    notes: Sequence[str] = ()


def remove_files(folder: Path) -> None:
    """A mapping of an earlier run must not be taken for this one's."""
    for path in folder.glob(f"{_NAME}*.json"):
        if _OURS.fullmatch(path.name):
            path.unlink()


def write(pairs: Sequence[Pair], read: Read, folder: Path) -> Plan:
    """Write the files. That command refuses an empty one, and one in which a target occurs twice."""
    if not pairs:
        return Plan()
    if read.inventory.unread:
        return Plan(notes=["No mapping is written, as what was not read could make a pair wrong."])
    files, uses = defaultdict(list), Counter[str]()
    for pair in pairs:
        # A second flow or job for one target would overwrite the first.
        is_later = uses[pair.target] and not pair.target.startswith(DATASET)
        on_conflict = "preserve" if is_later else pair.on_conflict
        files[uses[pair.target], on_conflict].append({"source": pair.source, "target": pair.target})
        uses[pair.target] += 1
    commands = []
    for number, ((_, on_conflict), content) in enumerate(sorted(files.items()), 1):
        path = folder / (f"{_NAME}-{number}.json" if number > 1 else f"{_NAME}.json")
        write_atomically(path, msgspec.json.format(msgspec.json.encode(content)) + b"\n")
        commands.append(
            shlex.join(
                ["datahub", "migrate", _NAME, "--mapping-file", str(path), "--on-conflict", on_conflict]
            )
        )
    return _plan(commands, read.inventory.version)


def _plan(commands: list[str], version: str | None) -> Plan:
    # DataHub Cloud numbers its releases 0.3.N, and a build from source may have no number.
    release = re.match(r"v?(?!0\.3\.)(\d+)\.(\d+)", version or "")
    if release and (int(release[1]), int(release[2])) < _FIRST_ABLE_RELEASE:
        why = f"The server is {version}. Before 1.6, DataHub's command for this stops half done."
        return Plan(notes=[f"{why} Upgrade the server, and run this again."])
    needs = "They need acryl-datahub 1.7.0.17" + (
        "." if release else ", and a server of 1.6 or later: on an earlier one they stop half done."
    )
    notes = [
        f"{needs} They go to the server in DATAHUB_GMS_URL or ~/.datahubenv, and soft-delete the old URNs.",
        f"They leave behind: {'; '.join(LEFT_BEHIND)}.",
    ]
    return Plan([*(f"{command} --dry-run" for command in commands), *commands], notes)


def of_upgrade(changes: Iterable[Change], read: Read) -> tuple[list[Pair], list[tuple[Change, str]]]:
    """The pairs for the catalog's entities that an upgrade moves, and each move that is unsafe, with why."""
    inventory, pairs, unsafe = read.inventory, {}, []
    live = (inventory.datasets | inventory.pipelines) - inventory.removed()
    moves = [change for change in changes if change.old and change.new]
    for change in (move for move in moves if move.old in live or move.old in read.orphans):
        if why := _why_unsafe(change, inventory.ingested):
            unsafe.append((change, why))
        else:
            pairs[change.old] = change.new
    # The command moves no child, and a flow may have jobs that its pipeline no longer has.
    pairs = dict(_jobs_of_flows(pairs, inventory.pipelines & live)) | pairs
    # It cannot merge flows or jobs, and would overwrite one that the new emitter has written already.
    listed = [
        Pair(old, new, "preserve" if new in inventory.pipelines and new in live else "patch")
        for old, new in pairs.items()
    ]
    return sorted(listed), unsafe


def _why_unsafe(change: Change, ingested: Collection[str]) -> str | None:
    if not change.old.startswith(DATASET):
        return None
    if change.old in ingested:
        return "ingestion created the old dataset, which a move would delete"
    if urns.parse(change.old).parts[2] != urns.parse(change.new).parts[2]:
        return "the two are in different environments"
    return "the two names have too little in common" if "name" in change.cause.split(", ") else None


def _jobs_of_flows(moved: dict[str, str], pipelines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for urn in pipelines:
        if (flow := urns.parent(urn)) and flow in moved:
            yield urn, urn.replace(flow, moved[flow], 1)
