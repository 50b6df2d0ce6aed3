"""Made-up results for the tests of reports."""

from helpers import command, dataset, job, lineage, stored
from urnproof.checks.verdict import Verdict
from urnproof.diff import lineage_graph
from urnproof.diff.graph import Level
from urnproof.diff.snapshots import diff
from urnproof.results.model import Result

HOSTILE = "</script><img src=x onerror=alert(1)>`|\x1b[31m\x00]]>"
BEFORE = stored(lineage(job("load"), [dataset("raw/a.csv", "s3")], [dataset("shop.totals")]))
AFTER = stored(lineage(job("load"), [dataset("lake/raw/a.csv", "s3")], [dataset("shop.totals")]))
OLD, NEW = "airflow3.1-ol2.11-dh1.6", "airflow3.1-ol2.11"


def result(stack, emitter, case, verdict=Verdict.MATCH, **more):
    more = {
        "parity": "same",
        "truth": "right",
        "picture": lineage_graph.draw(BEFORE, BEFORE),
        "golden": "g.json",
    } | more
    return Result(
        f"{stack}-{emitter}", case, verdict, 1.5, stack=stack, command=f"urnproof run --case {case}", **more
    )


def moved(stack, emitter, case, before=BEFORE, after=AFTER, listed=(), **more):
    compared = diff(before, after, Level.GRAPH, listed)
    drawn = lineage_graph.explained(lineage_graph.draw(before, after), compared.delta, listed)
    return result(
        stack,
        emitter,
        case,
        Verdict.DIFFERS,
        findings=compared.findings,
        picture=drawn,
        parity="differs",
        truth="wrong",
        **more,
    )


def report(folder, *more):
    return command("report", "shards", "--earlier", "earlier", *more, cwd=folder)
