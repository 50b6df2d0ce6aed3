import ast
import sys

from helpers import ROOT
from urnproof.suite import locks
from urnproof.suite.suite import Suite


def test_it_adds_only_its_extra_to_a_stack_and_changes_no_package():
    """The lock is resolved with the emitter and holds all but the emitter itself."""
    cells = Suite(ROOT).matrix.cells
    controls = [cell for cell in cells.values() if cell.emitter == "none"]
    assert len(controls) > 15
    for control in controls:
        ours, bare = locks.read(cells[f"{control.stack}-urnproof"]), locks.read(control)
        extra = set() if control.stack.startswith("airflow2.9") else {"sqlglot"}
        extra |= {"confluent-kafka", "fastavro"} if control.stack.endswith("-kafka") else set()
        assert (bare.items() <= ours.items(), ours.keys()) == (True, bare.keys() | extra), control.stack
    assert "\ndependencies = []\n" in (ROOT / "emitters/pyproject.toml").read_text()


def test_it_imports_only_the_standard_library_and_its_orchestrator():
    package = ROOT / "emitters/urnproof_emitters"
    for path in package.rglob("*.py"):
        allowed = {*sys.stdlib_module_names, package.name, path.relative_to(package).parts[0]}
        if path.match("sql/columns/[!_]*.py"):
            allowed.add("sqlglot")
        if path.match("sinks/kafka.py"):
            allowed |= {"confluent_kafka", "fastavro"}
        if path.match("dagster/snowflake.py"):
            allowed |= {"dagster_snowflake", "dagster_snowflake_pandas"}
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
                modules = (
                    [node.module] if isinstance(node, ast.ImportFrom) else [name.name for name in node.names]
                )
                assert {name.partition(".")[0] for name in modules} <= allowed, path
