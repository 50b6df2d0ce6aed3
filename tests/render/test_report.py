"""Every format of `urnproof report`, and the page in a real browser."""

import json
import os
import shutil
from xml.etree import ElementTree

import pytest

from helpers import command, dataset, job, lineage, stored
from urnproof.checks.verdict import Verdict
from urnproof.diff import lineage_graph
from urnproof.diff.graph import Level
from urnproof.diff.snapshots import diff
from urnproof.render import markdown
from urnproof.results.model import Known, Result, Results, case_folder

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


def moved(stack, emitter, case):
    findings, drawn = diff(BEFORE, AFTER, Level.GRAPH).findings, lineage_graph.draw(BEFORE, AFTER)
    return result(
        stack,
        emitter,
        case,
        Verdict.DIFFERS,
        findings=findings,
        picture=drawn,
        parity="differs",
        truth="wrong",
    )


@pytest.fixture
def folder(tmp_path):
    """Two shards of a red run, and the green one before it."""
    known = [Known("a-cause", HOSTILE)]
    first = [
        result(OLD, "official", "amazon/copy"),
        result(OLD, "official", "airflow/fixed", Verdict.KNOWN, known=known),
    ]
    second = [
        moved(NEW, "official", "amazon/copy"),
        result(NEW, "official", f"own/{HOSTILE}", Verdict.ERROR, reason=HOSTILE, picture=None),
        result(NEW, "lite", "postgres/cte", Verdict.SKIPPED, reason="no server"),
        result(
            "airflow-latest", "official", "airflow/fixed", Verdict.ERROR, reason="no install", advisory=True
        ),
    ]
    for number, results in enumerate([first, second], 1):
        Results(results=results, seconds=2, shard=(number, 2)).write(out := tmp_path / f"shards/{number}")
        (kept := case_folder(out, results[0].cell, "amazon/copy")).mkdir(parents=True)
        (kept / "run.log").write_text(f"the log's last words {HOSTILE}")
    was = [
        result(NEW, "official", "amazon/copy"),
        result(OLD, "official", "airflow/fixed", Verdict.ERROR),
        *second[1:],
    ]
    Results(results=was).write(tmp_path / "earlier")
    return tmp_path


def report(folder, *more):
    return command("report", "shards", "--earlier", "earlier", *more, cwd=folder)


def test_the_terminal_puts_news_first_and_prints_no_control_character(folder):
    finished = report(folder)
    assert finished.returncode == 1
    assert finished.stdout.partition("\n\n")[2].startswith(
        f"Newly broken:\n  differs {NEW}-official  amazon/copy\n\nFixed:\n  known"
    )
    assert "1 match, 1 known, 1 differs, 1 error, 1 skipped, 1 warning from unlocked cells" in finished.stdout
    assert not {"\x1b", "\x00"} & set(finished.stdout)


def test_an_unlocked_cell_only_warns():
    broken = result("airflow-latest", "official", "a/b", Verdict.DIFFERS, advisory=True)
    assert Results(results=[broken, result(NEW, "official", "a/b")]).exit_code == 0


def test_junit_is_xml_with_every_result(folder):
    report(folder, "--junit", "junit.xml")
    root = ElementTree.parse(folder / "junit.xml").getroot()
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["6", "1", "1", "2"]
    assert "bucket 'lake' added" in root.find(".//failure").get("message")
    assert "</script><img" in root.find(".//error").text


def test_markdown_keeps_names_in_code_and_fits_a_comment(folder):
    from markdown_it import MarkdownIt

    report(folder, "--markdown", "summary.md")
    shown = MarkdownIt("commonmark").enable("table").render((folder / "summary.md").read_text())
    assert "&lt;img src=x" in shown
    assert "<img" not in shown
    assert shown.index("Newly broken") < shown.index("DIFFERS") < shown.index("<table>")
    many = Results(results=[moved(NEW, f"fork{number}", "a/case") for number in range(200)] * 10)
    assert 50_000 < len(text := markdown.render(many, None)) <= markdown.MAX_LENGTH
    assert "The HTML report has" in text


@pytest.mark.parametrize(
    ("spoil", "code", "said"),
    [
        (lambda path: shutil.rmtree(path.parent), 1, "shard 2/2 are missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), 2, "results.json: it is cut off"),
        (lambda path: path.write_text("[]"), 2, "results.json: it does not hold results"),
        (lambda path: path.write_text('{"format": 2}'), 2, "it has format 2"),
        (
            lambda path: path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n")),
            1,
            "1 differs",
        ),
    ],
)
def test_a_spoilt_shard_is_never_green(folder, spoil, code, said):
    spoil(folder / "shards/2/results.json")
    finished = report(folder)
    assert (finished.returncode, said in finished.stdout) == (code, True), finished.stdout


def test_results_with_only_the_promised_fields_open(tmp_path):
    least = {
        "format": 1,
        "results": [{"cell": "a1-official", "case": "a/b", "verdict": "match", "seconds": 1}],
    }
    (tmp_path / "results.json").write_text(json.dumps(least))
    assert (
        command(
            "report", ".", "--html", "a.html", "--junit", "a.xml", "--markdown", "a.md", cwd=tmp_path
        ).returncode
        == 0
    )


def test_no_file_outside_the_results_is_put_in_the_page(folder):
    (folder / "run.log").write_text("private words")
    (link := case_folder(folder / "shards/2", f"{NEW}-official", "amazon/copy") / "run.log").unlink()
    link.symlink_to(folder / "run.log")
    outside = Result("..", "../..", Verdict.ERROR, 0, log=str(folder / "run.log"))
    Results(results=[outside]).write(folder / "shards/3")
    (folder / "shards/3/cells").mkdir()
    report(folder, "--html", "report.html")
    assert "private words" not in (folder / "report.html").read_text()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)):
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def opened(browser):
    """Opens a file with no network, and fails on any error, alert or other request."""
    context, troubles = browser.new_context(offline=True), []

    def open_file(path):
        page = context.new_page()
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda happened: troubles.append(happened))
        page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_file
    context.close()
    assert troubles == []


def test_the_page_explains_a_failure_by_keyboard_alone(folder, opened):
    report(folder, "--html", "report.html")
    page = opened(folder / "report.html")
    assert page.locator("h1").inner_text().startswith("✗ FAILED")
    assert page.locator("h2").all_inner_texts()[:3] == ["Newly broken", "Fixed", "Still not passing"]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    detail = page.locator("dialog[open]")
    assert detail.locator("mark").all_inner_texts() == ["lake/"]
    assert detail.locator("svg .added text").text_content() == "+ s3: lake/raw/a.csv"
    assert "1 added (thick), 1 removed (dashed)" in detail.inner_text()
    assert "urnproof run --case amazon/copy" in detail.inner_text()
    detail.locator("summary").press("Enter")
    detail.get_by_text("the log's last words").wait_for()
    page.keyboard.press("Escape")
    page.locator(".grid button[tabindex='0']").focus()
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    assert page.locator(":focus").get_attribute("aria-label") == f"{NEW}-official, amazon/copy: differs"


def test_the_page_filters_shows_upgrades_and_keeps_names_as_text(folder, opened):
    report(folder, "--html", "report.html")
    page = opened(folder / "report.html")
    signs = page.locator(".grid button")
    assert set(signs.all_inner_texts()) == set("✓≈✗!–")  # noqa: RUF001
    for at in range(signs.count()):
        signs.nth(at).click()
        page.keyboard.press("Escape")
    assert (page.locator("img").count(), page.get_by_role("rowheader", name="</script><img").count()) == (
        0,
        1,
    )
    page.select_option("#verdict", "not passed")
    assert signs.count() == 4
    page.fill("#text", "LAKE/raw")
    page.select_option("#view", "truth")
    assert signs.all_inner_texts() == ["✗"]
    page.get_by_text(f"{OLD} → {NEW}: 1 URN in 1 case").click()
    assert page.locator("#upgrades mark").inner_text() == "lake/"


def test_a_merged_file_alone_shows_the_upgrades(folder, opened):
    report(folder, "--merged", "elsewhere/results.json")
    command("report", "elsewhere", "--html", "report.html", cwd=folder)
    assert (
        f"{OLD} → {NEW}: 1 URN in 1 case" in opened(folder / "report.html").locator("#upgrades").inner_text()
    )


@pytest.mark.parametrize("verdict", [Verdict.ERROR, Verdict.SKIPPED])
def test_an_upgrade_with_a_case_that_did_not_run_is_not_called_unchanged(tmp_path, opened, verdict):
    results = [result(stack, emitter, "a/same") for stack in (OLD, NEW) for emitter in ("official", "lite")]
    results += [
        result(OLD, "official", "a/broken"),
        result(NEW, "official", "a/broken", verdict, picture=None),
    ]
    Results(results=results).write(tmp_path)
    command("report", ".", "--html", "report.html", cwd=tmp_path)
    shown = opened(tmp_path / "report.html").locator("#upgrades").inner_text()
    official, lite = shown.split("lite")
    assert "1 case did not run" in official
    assert "No change" not in official
    assert f"No change: {OLD} → {NEW} (1 case)" in lite


def test_the_page_holds_a_whole_nightly_run(tmp_path, opened):
    listed = [
        line.split()
        for line in command("run", "--tier", "nightly", "--dry-run", cwd=tmp_path).stdout.splitlines()
    ]
    Results(results=[result(*cell.rsplit("-", 1), case, mode=mode) for cell, case, mode in listed]).write(
        tmp_path
    )
    assert command("report", ".", "--html", "report.html", cwd=tmp_path).returncode == 0
    page = opened(tmp_path / "report.html")
    assert page.locator(".grid button").count() == len(listed) > 2000
    assert page.locator("h1").inner_text().startswith("✓ OK")
