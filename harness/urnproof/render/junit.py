"""Results as JUnit XML: a suite for each cell, and a test for each case."""

from collections import Counter
from xml.etree import ElementTree as xml

from urnproof.checks.verdict import Verdict
from urnproof.diff.findings import printable
from urnproof.render import terminal
from urnproof.results.model import Result, Results

_TAGS = {Verdict.DIFFERS: "failure", Verdict.ERROR: "error", Verdict.SKIPPED: "skipped"}


def _add(parent: xml.Element, tag: str, **attributes: str) -> xml.Element:
    """Add an element. Control characters are replaced, since XML cannot hold them even when escaped."""
    return xml.SubElement(parent, tag, {name: printable(text) for name, text in attributes.items()})


def _case(suite: xml.Element, result: Result) -> None:
    name = f"{result.case} (real)" if result.mode == "real" else result.case
    case = _add(suite, "testcase", classname=result.cell, name=name, time=f"{result.seconds:.3f}")
    if not result.passed:
        message = result.reason or "; ".join(finding.summary for finding in result.findings)
        # An unlocked cell only warns.
        tag = "skipped" if result.advisory else _TAGS[result.verdict]
        _add(case, tag, message=message[:1000]).text = terminal.failure(result)
    elif result.known:
        _add(case, "system-out").text = "\n".join(
            printable(f"{known.cause}: {known.reason}") for known in result.known
        )


def render(run: Results) -> bytes:
    root = xml.Element("testsuites", name="urnproof", time=f"{run.seconds:.3f}")
    suites: dict[str, xml.Element] = {}
    for result in run.results:
        if result.cell not in suites:
            suites[result.cell] = _add(root, "testsuite", name=result.cell)
        _case(suites[result.cell], result)
    if run.problems:
        own = _add(root, "testsuite", name="suite")
        for problem in run.problems:
            _add(_add(own, "testcase", classname="suite", name=problem), "failure", message=problem)
    for totalled in (root, *root):
        tally = Counter(element.tag for element in totalled.iter())
        for name, tag in (
            ("tests", "testcase"),
            ("failures", "failure"),
            ("errors", "error"),
            ("skipped", "skipped"),
        ):
            totalled.set(name, str(tally[tag]))
    xml.indent(root)
    return bytes(xml.tostring(root, "utf-8", xml_declaration=True)) + b"\n"
