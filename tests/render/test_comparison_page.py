"""The pages of `urnproof compare` and `urnproof audit`, in a real browser."""

import pytest
from pages import DEVICES, assert_usable, copied
from runs import HOSTILE

from helpers import command, dataset, job, lineage, mcp, tags, write
from urnproof.checks.coverage import COMPARED, NOT_CHECKED, Coverage, Task
from urnproof.diff.migration import Change, Migration
from urnproof.producers import PRODUCERS
from urnproof.render import comparison_page
from urnproof.render.comparison import Comparison, Remedy, Sources

SETTING = "normalize_object_storage_urns"
UNDEFINED = "its operator cannot give its lineage: the connection `shop` isn't defined"


def comparison(size):
    """So many datasets move for one of two causes, each in one of 100 DAGs."""
    changes = [
        Change(
            "case" if n % 2 else "bucket 'lake' added",
            dataset(f"raw/{n}.csv", "s3"),
            dataset(f"RAW/{n}.csv" if n % 2 else f"lake/raw/{n}.csv", "s3"),
        )
        for n in range(size)
    ]
    sources = Sources(
        {change.old: [(f"dag{n % 100}", f"load{n}")] for n, change in enumerate(changes)},
        {f"dag{n}": f"team/file{n}.py" for n in range(100)},
    )
    remedy = Remedy(f"{SETTING} = false", *PRODUCERS["airflow"].place_of({SETTING: False}))
    seen = Coverage(
        [Task("dag0", "load0", "Copy", COMPARED), Task("dag1", HOSTILE, "Sql", NOT_CHECKED, UNDEFINED)]
    )
    remedies = {change.old: remedy for change in changes[::2]}
    return Comparison(
        "old", "new", 100, Migration(changes, [], [], [], size), remedies, seen, [], [], None, sources=sources
    )


@pytest.fixture
def shown(tmp_path, opened):
    def show(size, **device):
        (tmp_path / "compare.html").write_bytes(comparison_page.render(comparison(size)))
        return opened(tmp_path / "compare.html", **device)

    return show


def test_a_move_names_its_task_its_file_and_where_the_setting_goes(shown):
    page = shown(1)
    moved, unseen = page.locator(".card").all()
    for text in (moved.inner_text(), comparison(1).to_text()):
        assert all(
            part in text
            for part in (
                "dag0.load0",
                "team/file0.py",
                "under [datahub] in airflow.cfg",
                f"AIRFLOW__DATAHUB__{SETTING.upper()}",
            )
        )
    assert moved.locator("mark").all_inner_texts() == ["lake/"]
    assert copied(page, page.get_by_role("button", name="Copy")) == f"[datahub]\n{SETTING} = false"
    assert all(
        part in unseen.inner_text()
        for part in ("the connection `shop`", "--connections FILE", "</script><img")
    )
    assert page.locator("img").count() == 0


def test_thousands_of_urns_can_be_searched_and_grouped_by_dag(shown):
    page = shown(10_000)
    rows = page.locator(".card tbody tr")
    assert rows.count() == 41
    page.get_by_role("button", name="Show more").first.click()
    assert rows.count() == 121
    page.fill("#find", "raw/9999.CSV")
    assert "dag99.load9999" in rows.inner_text()
    page.fill("#find", "file7.py")
    page.select_option("#by", "DAG or job")
    page.reload()
    assert page.locator("h3").all_inner_texts() == ["dag7 team/file7.py · 100 rows"]
    page.go_back()
    assert page.locator("h3").all_inner_texts() == ["5,000 datasets duplicated: case · 100 of them here"]


@pytest.mark.parametrize("device", DEVICES)
def test_it_fits_the_screen_and_is_accessible(shown, device):
    page = shown(4, **device)
    assert_usable(page)
    page.select_option("#by", "DAG or job")
    assert_usable(page)


@pytest.mark.parametrize("device", DEVICES[::3])
def test_the_page_of_an_audit_has_its_splits_and_commands(tmp_path, opened, device):
    right, wrong = dataset("<img src=x>.b.c"), dataset("<IMG SRC=X>.B.C")
    write(
        tmp_path / "catalog.json",
        [
            mcp(right, "datasetProperties", {}),
            lineage(job("load"), [wrong, dataset("sftp://me:FAKE-SECRET@far/a", "file")]),
            tags(wrong, "pii"),
        ],
    )
    command("audit", "catalog.json", "--out", ".", cwd=tmp_path)
    assert "FAKE-SECRET" not in (tmp_path / "audit.html").read_text()
    page = opened(tmp_path / "audit.html", **device)
    assert all(
        part in page.locator(".card").first.inner_text() for part in (right, wrong, "etl.load", "tags pii")
    )
    assert copied(page, page.get_by_role("button", name="Copy").first).endswith("patch --dry-run")
    assert_usable(page)
