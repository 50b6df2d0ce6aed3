"""A result's lineage as the report draws it."""

from typing import Any

from urnproof.checks import truth
from urnproof.results.model import Result


def of(result: Result) -> dict[str, Any] | None:
    """The nodes and edges, each with its `change` and whether that is `accepted`.

    A renamed entity is one node with both of its `names`. An edge that the case knows to be `wrong` says so,
    as does a dataset that only such edges lead to.
    """
    if not (drawn := result.picture):
        return None
    became, names = dict(drawn.renames), [urn for urn, _ in drawn.nodes]
    nodes: dict[int, dict[str, Any]] = {}
    for at, (urn, change) in enumerate(drawn.nodes):
        # A flow is no part of the lineage, and is drawn only if it differs.
        if at not in became and not (change == "same" and urn.startswith("urn:li:dataFlow:")):
            nodes[at] = {"names": [urn], "change": change, "accepted": result.passed}
    for at in nodes.keys() & drawn.accepted_nodes:
        nodes[at]["accepted"] = True
    for old, new in became.items():
        nodes[new] |= {"names": [names[old], names[new]], "change": "renamed"}
    edges: dict[tuple[int, int], dict[str, Any]] = {}
    listed, violations = set(drawn.accepted_edges), set(result.violations)
    for at, (of, to, change) in enumerate(drawn.edges):
        ends = became.get(of, of), became.get(to, to)
        edge = edges.setdefault(
            ends, {"change": change, "accepted": result.passed or at in listed, "wrong": False}
        )
        # Removed under the old name, and added under the new one.
        edge["change"] = change if edge["change"] == change else "same"
        if violations and change != "removed":
            edge["wrong"] = truth.is_called_wrong(names[of], names[to], violations)
    suspect, sound = (
        {
            at
            for ends, edge in edges.items()
            if edge["change"] != "removed" and edge["wrong"] is wrong
            for at in ends
        }
        for wrong in (True, False)
    )
    for at in suspect - sound:
        nodes[at]["wrong"] = names[at].startswith("urn:li:dataset:")
    places = {at: place for place, at in enumerate(nodes)}
    return {
        "nodes": list(nodes.values()),
        "edges": [edge | {"ends": [places[at] for at in ends]} for ends, edge in edges.items()],
    }
