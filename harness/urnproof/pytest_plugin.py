"""The pytest plugin: a test for each cell and case of a `matrix.yaml`, the `mock_gms` fixture, and the update
flag.

pytest loads this in every project that has urnproof installed, so it imports the rest only on use.
"""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from urnproof.errors import UrnproofError

if TYPE_CHECKING:
    from urnproof.gms.server import MockGms
    from urnproof.results.model import Result
    from urnproof.suite.suite import Pair

_DATAHUBS_FLAG = "--update-golden-files"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("urnproof")
    group.addoption(
        "--urnproof-tier", metavar="TIER", help="the tier of matrix.yaml to collect (default: quick)"
    )
    group.addoption("--urnproof-cell", metavar="GLOB", action="append", default=[], help="only these cells")
    group.addoption(
        "--urnproof-emitter",
        metavar="WHEEL|DIR|REQUIREMENT",
        action="append",
        default=[],
        help="a plugin to run instead",
    )
    group.addoption(
        "--urnproof-mode", choices=["fast", "real"], help="real: under a real scheduler or daemon"
    )
    group.addoption("--urnproof-out", metavar="DIR", default="reports", help="where results and logs go")
    group.addoption("--urnproof-update", action="store_true", help="let urnproof.testing rewrite its goldens")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser, args: list[str]) -> Generator[None, Any, Any]:
    """Register DataHub's update flag, if it is given and no conftest has. Twice would be an error."""
    outcome = yield
    if _DATAHUBS_FLAG in parser.parse_known_and_unknown_args(args)[1]:
        parser.addoption(_DATAHUBS_FLAG, action="store_true")
    return outcome


def pytest_configure(config: pytest.Config) -> None:
    from urnproof import testing

    update = config.getoption("--urnproof-update") or config.getoption(_DATAHUBS_FLAG, False)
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
        from urnproof.commands.run import Check
        from urnproof.suite.suite import Selection, Suite

        option = self.config.option
        try:
            suite = Suite(self.path.parent)
            self.check = Check(suite, emitters=option.urnproof_emitter)
            selection = Selection(option.urnproof_tier, option.urnproof_cell, mode=option.urnproof_mode)
            plan = self.check.plan(selection)
            problems = suite.leftovers()
        except UrnproofError as error:
            raise self.CollectError(str(error)) from None
        if problems:
            raise self.CollectError("\n".join(problems))
        for pair in plan:
            yield CaseItem.from_parent(self, name=f"{pair.cell.name}[{pair.case.name}]", pair=pair)

    def result(self, item: "CaseItem") -> "Result":
        """The result of one test.

        The first test runs all the selected cases in parallel. Under xdist each runs only itself.
        """
        from urnproof.render.progress import case_line
        from urnproof.runner.options import Options

        out = Path(self.config.option.urnproof_out)
        worker = getattr(self.config, "workerinput", None)
        if self._results is None or worker:
            items = [item] if worker else [item for item in self.session.items if item.parent is self]
            plan = [item.pair for item in items if isinstance(item, CaseItem)]
            reporter = self.config.pluginmanager.get_plugin("terminalreporter")
            capture = self.config.pluginmanager.get_plugin("capturemanager")
            assert capture
            with capture.global_and_fixture_disabled():
                verbose = reporter and self.config.option.verbose >= 0
                say = reporter.write_line if reporter and verbose else lambda line: None
                options = Options(
                    out / worker["workerid"] if worker else out,
                    say=say,
                    status=say,
                    finished=lambda *ended: say(case_line(*ended)),
                )
                results = self.check.run(plan, options).results
            self._results = {(result.cell, result.case): result for result in results}
        return self._results[item.pair.cell.name, item.pair.case.name]


class CaseItem(pytest.Item):
    def __init__(self, *, pair: "Pair", **options: Any) -> None:
        super().__init__(**options)
        self.pair = pair

    def runtest(self) -> None:
        from urnproof.checks.verdict import Verdict
        from urnproof.render import terminal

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
