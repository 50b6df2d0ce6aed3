import ast
import sys

from helpers import ROOT
from urnproof.files import read_text
from urnproof.suite.suite import Suite


def test_it_adds_one_package_to_every_stack_and_changes_none():
    """The lock is resolved with the emitter and holds all but the emitter itself."""
    cells = Suite(ROOT).matrix.cells
    controls = [cell for cell in cells.values() if cell.emitter == "none"]
    assert len(controls) > 15
    for control in controls:
        assert read_text(cells[f"{control.stack}-urnproof"].lock) == read_text(control.lock), control.stack
    assert "\ndependencies = []\n" in (ROOT / "emitters/pyproject.toml").read_text()


def test_it_imports_only_the_standard_library_and_its_orchestrator():
    package = ROOT / "emitters/urnproof_emitters"
    for path in package.rglob("*.py"):
        allowed = {*sys.stdlib_module_names, package.name, path.parent.name}
        if path.match("dagster/snowflake.py"):
            allowed |= {"dagster_snowflake", "dagster_snowflake_pandas"}
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                modules = (
                    [node.module] if isinstance(node, ast.ImportFrom) else [name.name for name in node.names]
                )
                assert {name.partition(".")[0] for name in modules} <= allowed, path
