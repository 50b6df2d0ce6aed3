import os
import shutil

import pytest
from runs import HOSTILE, NEW, OLD, moved, result

from urnproof.checks.verdict import Verdict
from urnproof.results.model import Known, Results, case_folder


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
        for case in ("amazon/copy", "airflow/fixed"):
            (kept := case_folder(out, results[0].cell, case)).mkdir(parents=True)
            (kept / "run.log").write_text(f"the log's last words {HOSTILE}")
    was = [
        result(NEW, "official", "amazon/copy"),
        result(OLD, "official", "airflow/fixed", Verdict.ERROR),
        *second[1:],
    ]
    Results(results=was).write(tmp_path / "earlier")
    return tmp_path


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
    contexts, troubles = [], []

    def open_file(path, **device):
        contexts.append(
            browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"], **device)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda happened: troubles.append(happened))
        page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_file
    for context in contexts:
        context.close()
    assert troubles == []
