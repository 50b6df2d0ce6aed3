"""The page of `urnproof report`, in a real browser."""

import itertools

import msgspec
import pytest
from pages import DEVICES, assert_usable, copied
from playwright.sync_api import expect
from runs import HOSTILE, NEW, OLD, moved, report, result

from helpers import ROOT, command, dataset, job, lineage, mcp, stored
from urnproof.checks.verdict import Verdict
from urnproof.commands.run import Check
from urnproof.diff.divergence import Divergence, Excuses
from urnproof.results.model import Origin, Results
from urnproof.suite.suite import Selection, Suite

ORIGIN = Origin("2026-03-04T05:06:07+00:00", "0123456789ab", "--tier quick", "quick")
A, B, C = (dataset(name) for name in "abc")
# Whether a point of any arrow lies well inside a box.
BEHIND_A_BOX = """() => {
    const boxes = [...document.querySelectorAll("svg rect")].map((box) => box.getBoundingClientRect());
    const points = [...document.querySelectorAll("svg .line")].flatMap((line) =>
        Array.from({ length: 50 }, (_, at) =>
            line.getPointAtLength(line.getTotalLength() * at / 50).matrixTransform(line.getScreenCTM())));
    return points.some(({ x, y }) =>
        boxes.some((box) => x > box.left + 3 && x < box.right - 3 && y > box.top + 3 && y < box.bottom - 3));
}"""


@pytest.fixture
def shown(tmp_path, opened):
    """Opens the report of these results, after that of each list in `earlier`."""

    def show(results, *earlier, origin=ORIGIN):
        Results(results=results, origins=[origin]).write(tmp_path / "now")
        for number, was in enumerate(earlier):
            Results(results=was).write(tmp_path / f"was/{number}")
        command("report", "now", "--html", "report.html", *["--earlier", "was"] * bool(earlier), cwd=tmp_path)
        return opened(tmp_path / "report.html")

    return show


@pytest.fixture
def red(folder, opened):
    report(folder, "--html", "report.html")
    return lambda **device: opened(folder / "report.html", **device)


@pytest.fixture(scope="module")
def quick():
    """Results that prove our emitters on the quick tier."""
    check, plan = Check.for_emitter(Suite(ROOT), ["urnproof"], Selection("quick"))
    return [
        msgspec.structs.replace(
            result(pair.cell.stack, "urnproof", pair.case.name),
            mode=pair.mode,
            inputs=inputs,
            emitter="ours==1",
        )
        for pair, inputs in zip(plan, check.inputs(plan), strict=True)
    ]


def under(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def picture(shown, *arguments, **more):
    page = shown([moved(NEW, "official", "a/b", *arguments, **more)])
    page.locator(".grid button").click()
    return page


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_the_top_says_what_ran_and_what_the_gate_decides(shown, quick):
    page = shown(quick)
    assert page.locator("h1").inner_text() == f"✓ OK: {len(quick)} match"
    top = page.locator("main > .facts").inner_text()
    for fact in (
        "--tier quick",
        f"{len(quick)} results in",
        "The whole matrix has",
        "2026-03-04 05:06 UTC",
        ORIGIN.commit,
    ):
        assert fact in top
    gate = under(page, "The release gate").inner_text()
    assert f"PASSED: urnproof has all {len(quick)} results" in gate
    assert f"ours==1, digest {quick[0].inputs.emitter[:8]}" in gate


def test_a_part_of_a_red_run_is_no_pass(shown, quick):
    page = shown(quick[:1], [quick[0], msgspec.structs.replace(quick[1], verdict=Verdict.DIFFERS)])
    assert (
        page.locator("h1.warn")
        .inner_text()
        .endswith("1 earlier failure not run again; the gate refuses urnproof")
    )
    assert quick[1].case in under(page, "Failed earlier, and not run again").inner_text()
    assert f"{len(quick) - 1} results missing" in under(page, "The release gate").inner_text()
    assert "Nothing is newly broken" not in page.inner_text("main")


def test_a_skipped_case_is_no_pass(shown, quick):
    page = shown([*quick, result(NEW, "none", "a/b", Verdict.SKIPPED, reason="no server")])
    assert page.locator("h1.warn").inner_text().endswith("1 skipped; 1 case skipped")


@pytest.mark.parametrize(
    ("needed", "said", "state"),
    [(2, "REFUSED: ../mine needs 2", "warn"), (1, "Only `gate` can tell", "good")],
)
def test_a_build_that_the_results_name_is_judged_without_building_it(shown, quick, needed, said, state):
    own = msgspec.structs.replace(quick[0], built_from=["../mine"])
    page = shown([own], origin=msgspec.structs.replace(ORIGIN, built_from=("../mine",), gate_needs=needed))
    gate = under(page, "The release gate").inner_text()
    assert (said in gate, "from ../mine" in gate, page.get_attribute("h1", "class")) == (True, True, state)


def test_each_cause_is_told_once_and_whole_and_only_a_case_that_passed_is_newly_broken(shown):
    why = "it hung " + "for a very long time " * 20 + "until the end"
    failing = [result(NEW, "official", f"a/{number}", Verdict.ERROR, reason=why) for number in range(28)]
    page = shown(failing, [result(NEW, "official", f"a/{number}") for number in range(27)])
    broken = under(page, "Newly broken").inner_text()
    assert (broken.count(why), "27 results in 1 cell" in broken) == (1, True)
    assert under(page, "Failing, with no earlier result").get_by_role("button").all_inner_texts() == ["a/27"]


def test_the_scoreboard_counts_shared_cases_and_leads_to_the_wrong_ones(shown):
    ours = [result(NEW, "lite", "a/1"), result(NEW, "lite", "a/2", Verdict.ERROR, truth=None, parity=None)]
    results = [
        *ours,
        *(result(NEW, "official", f"a/{number}") for number in (2, 3)),
        moved(NEW, "official", "a/1"),
    ]
    page = shown(results, ours[:1], ours)
    scores, trend = under(page, "How often each plugin is right").locator("tbody").all()
    assert scores.locator(".soft").all_inner_texts() == ["1 of 2"] * 6
    assert trend.locator(".tag").all_inner_texts() == ["0 of 1", "1 of 2", "2 of 5"]
    scores.get_by_role("button").last.click()
    assert page.input_value("#only") == "truth: wrong"
    assert page.get_attribute(".grid button", "aria-label") == f"{NEW}-official, a/1: a wrong edge"


def test_the_keyboard_reaches_a_harmless_command_and_what_writes_stands_apart(shown):
    again = "urnproof run --case a/b"
    page = shown([moved(NEW, "official", "a/b", next=[again, "urnproof record --divergences"])])
    for wanted in ("a/b", "Copy"):
        for _ in range(20):
            page.keyboard.press("Tab")
            if page.inner_text(":focus") == wanted:
                break
        if wanted == "a/b":
            page.keyboard.press("Enter")
    assert copied(page, page.locator(":focus")) == f"{again} --out reports/reproduced"
    assert texts(page, "dialog mark") == ["lake/"]
    assert "record" not in page.inner_text("dialog").partition("which writes files")[0]
    assert page.inner_text("dialog").endswith("urnproof record --divergences")


def test_a_rename_shows_both_names_also_without_an_edge(shown):
    before, after = (
        stored(mcp(dataset(name), "status", {"removed": False})) for name in ("shop.a", "SHOP.A")
    )
    assert texts(picture(shown, before, after), "svg .renamed text") == [
        "\N{MINUS SIGN} snowflake: shop.a",
        "+ snowflake: SHOP.A",
    ]


def test_what_is_accepted_unlisted_and_wrong_look_different(shown):
    listed = [Divergence("more", "It finds more.", Excuses(missing=[B]))]
    before, after = (stored(lineage(job("load"), reads, [])) for reads in ([A, B], [A, C]))
    page = picture(shown, before, after, listed, violations=["wrong: load reads snowflake,a"])
    looks = {"accepted": "b", "unlisted": "c", "wrong": "a"}
    assert {name: texts(page, f"svg .node.{name} text")[0][-1] for name in looks} == looks
    colour = "(element) => getComputedStyle(element).color"
    assert len({page.locator(f"svg .edge.{name}").evaluate(colour) for name in looks}) == 3


def test_no_edge_runs_behind_a_box_and_a_cycle_is_drawn(shown):
    graph = stored(lineage(job("one"), [A, C], [B]), lineage(job("two"), [A, B], [C]))
    page = picture(shown, graph, graph)
    assert (page.locator("svg .edge").count(), page.evaluate(BEHIND_A_BOX)) == (6, False)


def test_a_large_graph_opens_on_what_differs_and_can_be_seen_whole(shown):
    chain = [lineage(job(f"j{n}"), [dataset(f"t{n // 3}")], [dataset(f"t{n + 1}")]) for n in range(150)]
    page = picture(shown, stored(*chain[:-1]), stored(*chain))
    assert page.locator("svg .edge").count() == 2
    page.get_by_label("Only what differs").uncheck()
    assert page.locator("svg .edge").count() == 300
    page.get_by_label("Shrink to fit").check()
    assert page.locator("svg").bounding_box()["height"] < page.viewport_size["height"]


def test_the_address_holds_the_filters_and_the_open_result(red):
    page = red()

    def state():
        return (
            page.input_value("#only"),
            page.input_value("#find"),
            page.locator(".grid button").count(),
            page.locator("dialog[open]").count(),
        )

    states = [state()]
    for step in (
        lambda: page.select_option("#only", "not passed"),
        lambda: page.locator("#find").press_sequentially("amazon"),
        lambda: page.click(".grid button"),
    ):
        step()
        states.append(state())
    assert states == [
        ("", "", 6, 0),
        ("not passed", "", 4, 0),
        ("not passed", "amazon", 1, 0),
        ("not passed", "amazon", 1, 1),
    ]
    page.reload()
    assert state() == states[3]
    for move, place in ((page.go_back, 2), (page.go_back, 1), (page.go_forward, 2), (page.go_forward, 3)):
        move()
        assert state() == states[place]
    page.keyboard.press("Escape")
    page.wait_for_url(lambda url: "open=" not in url)


def test_a_click_opens_what_was_under_the_pointer_and_headings_stay(shown):
    cases = [f"a-long-group/a-long-case-{number:02}" for number in range(60)]
    page = shown([result(stack, "official", case) for stack, case in itertools.product((OLD, NEW), cases)])
    mark = page.get_by_label(f"{NEW}-official, {cases[-1]}")
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.wait_for_function("() => document.querySelector('.grid thead').getBoundingClientRect().top > -1")
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    assert mark.bounding_box() == box
    page.mouse.click(box["x"] + 2, box["y"] + 2)
    assert page.inner_text("#detail") == f"{cases[-1]} {NEW}-official"


def test_arrow_keys_move_in_the_grid(red):
    page = red()
    page.focus(".grid button[tabindex='0']")
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    assert page.get_attribute(":focus", "aria-label") == f"{NEW}-official, amazon/copy: differs"


def test_find_matches_what_is_shown_and_nothing_else(red):
    page = red()
    expected = {
        "No Install": 1,
        "ol2.11-lite": 1,
        "LAKE/raw": 1,
        "a-cause": 1,
        "summary": 0,
        "nodes": 0,
        "accepted": 0,
    }
    found = {}
    for text in expected:
        page.fill("#find", text)
        found[text] = page.locator(".grid button").count()
    assert found == expected


def test_a_known_result_has_its_log_and_every_log_its_path(red):
    page = red()
    page.get_by_label(f"{OLD}-official, airflow/fixed").click()
    page.get_by_text("Its end").click()
    page.get_by_text("the log's last words").wait_for()
    assert f"shards/1/cells/{OLD}-official/airflow/fixed/run.log" in page.inner_text("dialog")


def test_users_text_stays_text(red):
    page = red()
    for mark in page.locator(".grid button").all():
        mark.click()
        page.get_by_role("button", name="Close").click()
    page.evaluate(
        "(text) => address.set({ open: text, stack: text, only: 'constructor', view: 'toString' })", HOSTILE
    )
    assert (page.locator("img").count(), "</script><img" in page.inner_text("dialog")) == (0, True)


@pytest.mark.parametrize("device", DEVICES)
def test_it_fits_the_screen_and_is_accessible(red, device):
    page = red(**device)
    assert page.locator("h2").all_inner_texts()[:4] == [
        "The release gate",
        "Newly broken",
        "Fixed",
        "Still not passing",
    ]
    page.get_by_text(f"{OLD} → {NEW}: 1 URN in 1 case").click()
    assert page.inner_text("#upgrades mark") == "lake/"
    assert_usable(page)
    under(page, "Newly broken").get_by_role("button").click()
    assert page.locator("dialog").bounding_box()["x"] >= 0
    assert_usable(page)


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
    assert len(listed) > 2000
    expect(page.locator(".grid button")).to_have_count(len(listed), timeout=60_000)
    assert page.locator("h1").inner_text().endswith("the gate refuses official, lite, urnproof")
