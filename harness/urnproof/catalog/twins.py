"""Finds the flows and jobs that a catalog has under two URNs."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from urnproof.diff import causes
from urnproof.metadata import urns, validation

# The cluster that DataHub's OpenLineage endpoint gives a flow, unless it is told another.
_NO_CLUSTER = "default"


class Twins(NamedTuple):
    cause: str
    one: str
    other: str


def _plain(text: str) -> str:
    return causes.decoded(text).casefold()


def find(pipelines: Collection[str]) -> Iterator[Twins]:
    """Flows in two clusters are two deployments. With an instance in front of one name, or in two spellings,
    they are twins, as are their jobs.
    """
    valid = sorted(urn for urn in pipelines if not validation.key_problem(urn))
    keys = {
        flow: tuple(map(_plain, urns.parse(flow).parts))
        for flow in {urns.parent(urn) or urn for urn in valid}
    }
    known = set(keys.values())
    clusters = defaultdict(set)
    for orchestrator, name, cluster in known:
        clusters[orchestrator, name].add(cluster)

    def identity(flow: str) -> tuple[str, ...]:
        orchestrator, name, cluster = keys[flow]
        if cluster == _NO_CLUSTER and len(others := clusters[orchestrator, name] - {cluster}) == 1:
            [cluster] = others
        bare = orchestrator, name.partition(".")[2], cluster
        return bare if bare in known else (orchestrator, name, cluster)

    groups = defaultdict(list)
    for urn in valid:
        if flow := urns.parent(urn):
            # OpenLineage puts the flow's name in front of the job's.
            groups[identity(flow), _plain(urns.parse(urn).parts[1]).removeprefix(f"{keys[flow][1]}.")].append(
                urn
            )
        else:
            groups[identity(urn), ""].append(urn)
    for group in groups.values():
        first, *others = sorted(group, key=len)
        yield from (Twins(causes.cause(first, other, ()).change, first, other) for other in others)
