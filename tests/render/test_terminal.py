"""What a run prints while it works and when it has ended."""

import io

from urnproof.checks.verdict import Verdict
from urnproof.diff.findings import Finding
from urnproof.render import terminal
from urnproof.render.progress import Progress
from urnproof.results.model import Known, Result, Results


def result(cell, case, verdict=Verdict.DIFFERS, *summaries, **more):
    findings = [Finding("renamed", summary, []) for summary in summaries]
    return Result(cell, case, verdict, 1, findings=findings, command=f"urnproof run --case {case}", **more)


def test_a_green_run_is_short_and_gives_its_reasons_on_request():
    known = [Known("marker", "It adds a tag.")]
    run = Results(
        results=[
            result(f"s{cell}-lite", f"c{case}", Verdict.KNOWN, known=known)
            for cell in range(10)
            for case in range(50)
        ]
    )
    assert len(terminal.summary(run).splitlines()) < 20
    assert ["It adds a tag." in terminal.summary(run, verbose=verbose) for verbose in (False, True)] == [
        False,
        True,
    ]


def test_each_cause_is_given_once_with_the_cases_that_it_hits():
    results = [
        result("s1-lite", "a", Verdict.DIFFERS, "1 dataset changed URN: case", "1 entity lost its owner"),
        result(
            "s1-lite", "b", Verdict.DIFFERS, "1,200 datasets changed URN: case", "2 entities lost its owner"
        ),
        result("s2-lite", "a", Verdict.DIFFERS, "3 datasets changed URN: case", "3 entities lost its owner"),
        result("s2-lite", "c", Verdict.DIFFERS, "1 dataset changed URN: env"),
        *(result(cell, "d", Verdict.ERROR, reason="it hung") for cell in ("s1-lite", "s2-lite")),
    ]
    results[1].findings.append(Finding("truth", "wrong: load reads hive,A", []))
    first, second, third = terminal.failures(results)
    assert first.splitlines() == [
        "DIFFERS  s1-lite  a and 2 more cases",
        "  renamed: 1 dataset changed URN: case",
        "  renamed: 1 entity lost its owner",
        "  next: urnproof run --case a",
        "  also in s1-lite: b",
        "  also in s2-lite: a",
    ]
    assert ("URN: env" in second, "also in s2-lite: d" in third) == (True, True)
    assert len(list(terminal.failures(results, verbose=True))) == len(results)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(stream, **options):
    progress = Progress(stream, **options)
    progress.status("s1-lite: starting")
    progress.finished(result("s1-lite", "a"), 1, 2)
    progress.say("s2-lite: installing")
    progress.finished(result("s2-lite", "a"), 2, 2)
    return stream.getvalue()


def test_progress_is_one_line_on_a_terminal_and_stays_out_of_a_short_log():
    on_terminal = shown(Terminal())
    assert "1 of 2 cases done, 1 not passed" in on_terminal
    assert (on_terminal.count("\n"), on_terminal.endswith("\r\x1b[K")) == (1, True)
    assert shown(io.StringIO()) == "s2-lite: installing\n"
    assert shown(io.StringIO(), verbose=True).count("\n") == 4
