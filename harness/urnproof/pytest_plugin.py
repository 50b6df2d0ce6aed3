"""pytest's side: a test for each cell and case of a `matrix.yaml`, the `mock_gms` fixture, the update flag.

pytest loads this in every project that has urnproof installed, so it imports the rest only on use.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from urnproof.errors import UrnproofError

if TYPE_CHECKING:
    from urnproof.gms.server import MockGms
    from urnproof.report.results import Result
    from urnproof.suite.cases import Case
    from urnproof.suite.matrix import Cell


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("urnproof")
    group.addoption(
        "--urnproof-tier", metavar="TIER", help="the tier of matrix.yaml to collect (default: quick)"
    )
    group.addoption("--urnproof-cell", metavar="GLOB", action="append", default=[], help="only these cells")
    group.addoption("--urnproof-emitter", metavar="WHEEL|DIR|REQUIREMENT", help="a plugin to run instead")
    group.addoption("--urnproof-out", metavar="DIR", default="reports", help="where results and logs go")
    group.addoption(
        "--urnproof-update", action="store_true", help="let assert_matches_golden rewrite its goldens"
    )


def pytest_configure(config: pytest.Config) -> None:
    from urnproof import testing

    # DataHub's own flag counts too, where a suite still registers it.
    update = config.getoption("--urnproof-update") or config.getoption("--update-golden-files", False)
    token = testing.UPDATE.set(bool(update))
    config.add_cleanup(lambda: testing.UPDATE.reset(token))


@pytest.fixture
def mock_gms() -> Iterator["MockGms"]:
    """A running mock GMS, empty, on a free loopback port. Point an emitter at `mock_gms.url`."""
    from urnproof.gms.server import MockGms

    with MockGms() as gms:
        yield gms


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # Only when it is named: a project's plain `pytest` should not install orchestrators.
    if file_path.name == "matrix.yaml" and parent.session.isinitpath(file_path):
        return MatrixFile.from_parent(parent, path=file_path)
    return None


class MatrixFile(pytest.File):
    _results: "dict[tuple[str, str], Result] | None" = None

    def collect(self) -> Iterator[pytest.Item]:
        from urnproof.run.check import Check
        from urnproof.suite.suite import Selection, Suite

        option = self.config.option
        try:
            suite = Suite(self.path.parent)
            self.check = Check(suite, emitter=option.urnproof_emitter)
            plan = self.check.plan(Selection(option.urnproof_tier, option.urnproof_cell))
            problems = suite.leftovers()
        except UrnproofError as error:
            raise self.CollectError(str(error)) from None
        if problems:
            raise self.CollectError("\n".join(problems))
        for cell, cases in plan:
            for case in cases:
                yield CaseItem.from_parent(self, name=f"{cell.name}[{case.name}]", cell=cell, case=case)

    def result(self, item: "CaseItem") -> "Result":
        """The first test runs all that are selected, in parallel. Under xdist each runs only itself."""
        from urnproof.run.runner import Options

        out = Path(self.config.option.urnproof_out)
        worker = getattr(self.config, "workerinput", None)
        if self._results is None or worker:
            items = [item] if worker else [each for each in self.session.items if each.parent is self]
            plan: dict[str, tuple[Cell, list[Case]]] = {}
            for each in items:
                assert isinstance(each, CaseItem)
                plan.setdefault(each.cell.name, (each.cell, []))[1].append(each.case)
            reporter = self.config.pluginmanager.get_plugin("terminalreporter")
            capture = self.config.pluginmanager.get_plugin("capturemanager")
            assert capture
            with capture.global_and_fixture_disabled():
                verbose = reporter and self.config.option.verbose >= 0
                say = reporter.write_line if reporter and verbose else lambda line: None
                options = Options(out / worker["workerid"] if worker else out, say=say)
                results = self.check.run(list(plan.values()), options).results
            self._results = {(each.cell, each.case): each for each in results}
        return self._results[item.cell.name, item.case.name]


class CaseItem(pytest.Item):
    def __init__(self, *, cell: "Cell", case: "Case", **options: Any) -> None:
        super().__init__(**options)
        self.cell, self.case = cell, case

    def runtest(self) -> None:
        from urnproof.report import terminal
        from urnproof.report.results import Verdict

        assert isinstance(self.parent, MatrixFile)
        result = self.parent.result(self)
        self.user_properties += [
            ("verdict", result.verdict.value),
            *(("known", k.cause) for k in result.known),
        ]
        if result.verdict is Verdict.SKIPPED:
            pytest.skip(result.reason or "")
        if not result.passed:
            pytest.fail(terminal.failure(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
