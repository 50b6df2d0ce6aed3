"""Fails unless our listener stores the same tables on every release of the OpenLineage provider.

python scripts/provider_parity.py reports/results.json
"""

import sys
from collections import defaultdict
from pathlib import Path

from urnproof.diff.graph import Edge, Graph, Level
from urnproof.gms.replay import read_snapshots
from urnproof.results import merge

NEEDED = {"airflow2.9-ol1.7", "airflow2.11-ol2.11", "airflow2.11-ol2.20"}
# These are compared within a major release. Airflow 2 removes the container from an Azure Asset's URI, and
# only there does `enable_extractors` turn facets off.
BY_MAJOR_RELEASE = ("listener/asset-schemes", "listener/asset-schemes-dev", "listener/no-extractors")


def main(path: Path) -> int:
    stored: dict[str, dict[frozenset[Edge], set[str]]] = defaultdict(lambda: defaultdict(set))
    for result in merge.read(path).results:
        stack, emitter = result.place
        if (
            emitter == "urnproof"
            and stack.startswith("airflow")
            and result.snapshot
            and not result.case.startswith("outage/")
        ):
            silent = not result.measures["entities"]
            entities = {} if silent else read_snapshots(Path(result.snapshot))[0].entities
            edges = Graph.of(entities, Level.GRAPH).edges
            is_apart = result.case in BY_MAJOR_RELEASE and stack.startswith("airflow2")
            stored[result.case + " on Airflow 2" * is_apart][
                frozenset(edge for edge in edges if edge.kind in ("input", "output", "after"))
            ].add(stack)
    differing = {case: forms for case, forms in stored.items() if len(forms) > 1}
    for case, forms in differing.items():
        print(f"{case} differs between", " and ".join(", ".join(sorted(stacks)) for stacks in forms.values()))
    covered = sum(set().union(*forms.values()) >= NEEDED for forms in stored.values())
    print(f"{len(stored) - len(differing)} of {len(stored)} cases are the same on all their stacks.")
    print(f"{covered} ran on all of {', '.join(sorted(NEEDED))}.")
    return 1 if differing or not covered else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
