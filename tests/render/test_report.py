"""Every format of `urnproof report`."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from runs import NEW, moved, report, result

from helpers import command
from urnproof.checks.verdict import Verdict
from urnproof.render import markdown
from urnproof.results import history
from urnproof.results.model import Origin, Result, Results, case_folder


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


def test_a_command_that_an_earlier_release_stored_replaces_no_results(tmp_path):
    again = "urnproof run --cell a1-official --case a/b"
    stored = {"cell": "a1-official", "case": "a/b", "verdict": "differs", "seconds": 1, "command": again}
    stored["next"] = [again, "urnproof record --divergences"]
    (tmp_path / "results.json").write_text(json.dumps({"format": 1, "results": [stored]}))
    assert command("report", ".", cwd=tmp_path).stdout.split("\n\n")[1].splitlines()[1:] == [
        f"  next: {again} --out reports/reproduced",
        "  To accept it instead, which writes files:",
        "    urnproof record --divergences",
    ]


def test_a_reproduction_is_no_part_of_the_run(tmp_path):
    Results(results=[result(NEW, "official", "a/b")]).write(tmp_path / "reports")
    Results(results=[moved(NEW, "official", "a/b")]).write(tmp_path / "reports/reproduced")
    assert [
        command("report", path, cwd=tmp_path).returncode for path in ("reports", "reports/reproduced")
    ] == [0, 1]


def test_earlier_shards_are_one_run_and_runs_go_by_their_dates(tmp_path):
    def write(name, day, case, **more):
        origin = Origin(f"2026-01-0{day}T00:00:00+00:00")
        Results(results=[result(NEW, "official", case)], origins=[origin], **more).write(tmp_path / name)

    write("a", 3, "a/one")
    write("b", 1, "a/one", shard=(1, 2))
    write("c", 1, "a/two", shard=(2, 2))
    write("d", 2, "a/three")
    runs = history.read([tmp_path / name for name in "abcd"])
    assert [(file.parent.name, len(run.results)) for file, run in runs] == [("b", 2), ("d", 1), ("a", 1)]
