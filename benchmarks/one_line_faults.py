"""Lists the one-line faults that can be made in a Python file.

mutmut and cosmic-ray are built around a test command, and neither has all of these kinds of fault.
"""

import ast
import copy
import re
from collections.abc import Iterator
from typing import NamedTuple

_LOG_CALL = re.compile(r"(\w+\.)*(log|logger|logging)\.(debug|info|warning|error|exception)|warnings\.warn")
_CONDITIONS = (ast.If, ast.IfExp, ast.While, ast.Assert)


class Fault(NamedTuple):
    """One expression, and what takes its place. `harmless` says why that can change nothing, if it cannot."""

    file: str
    kind: str
    node: ast.expr
    replacement: str
    statement_line: int
    harmless: str | None

    def applied(self, source: bytes) -> bytes:
        """The source with the fault in it. Every other line keeps its number."""
        lines, node = source.splitlines(keepends=True), self.node
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        before = b"".join(lines[:first]) + lines[first][: node.col_offset]
        after = lines[last][node.end_col_offset :] + b"".join(lines[last + 1 :])
        return before + b"(" + self.replacement.encode() + b"\n" * (last - first) + b")" + after


def in_file(file: str, source: bytes) -> list[Fault]:
    return list(_below(file, ast.parse(source), 0, None))


def _below(file: str, node: ast.AST, line: int, harmless: str | None) -> Iterator[Fault]:
    line = node.lineno if isinstance(node, ast.stmt) else line
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    harmless = harmless or _why_harmless(node)
    if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
        yield from (fault for child in node.orelse for fault in _below(file, child, line, harmless))
        return
    for kind, target, replacement in _changes(node):
        yield Fault(file, kind, target, replacement, line, harmless)
    # Python 3.11 gives the parts of an f-string no positions of their own, so it is changed as a whole.
    if isinstance(node, ast.JoinedStr):
        return
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _below(file, child, line, harmless or _why_text_is_harmless(node, child))


def _only_logs(node: ast.AST) -> bool:
    if isinstance(node, ast.If):
        return all(map(_only_logs, [*node.body, *node.orelse]))
    call = node.value if isinstance(node, ast.Expr) else node
    return isinstance(call, ast.Call) and bool(_LOG_CALL.fullmatch(ast.unparse(call.func)))


def _why_harmless(node: ast.AST) -> str | None:
    if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
        return "it changes only what `import *` gives"
    return "it changes only a log" if _only_logs(node) else None


def _why_text_is_harmless(parent: ast.AST, child: ast.AST) -> str | None:
    called = ast.unparse(parent.func) if isinstance(parent, ast.Call) else ""
    if called.endswith("Field") and isinstance(child, ast.keyword) and child.arg == "description":
        return "it changes only the help of a setting"
    if called.endswith(("Error", "Exception", "SkipReason")) and isinstance(
        child, ast.Constant | ast.JoinedStr
    ):
        return "it changes only the wording of a message"
    return None


def _changes(node: ast.AST) -> Iterator[tuple[str, ast.expr, str]]:
    tests = [node.test] if isinstance(node, _CONDITIONS) else []
    for test in node.ifs if isinstance(node, ast.comprehension) else tests:
        yield "condition flipped", test, f"not ({ast.unparse(test)})"
    if isinstance(node, ast.Constant) and (other := _other_value(node.value)) is not None:
        yield "constant changed", node, repr(other)
    if isinstance(node, ast.JoinedStr):
        yield "constant changed", node, f"{ast.unparse(node)} + 'x'"
    if isinstance(node, ast.Dict):
        for value in node.values:
            if isinstance(value, ast.Name | ast.Attribute):
                yield "table entry changed", value, "None"
    if isinstance(node, ast.Call):
        yield from (("argument dropped", node, ast.unparse(call)) for call in _with_one_argument_less(node))
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        yield "call removed", node.value, "None"


def _other_value(value: object) -> object:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    return f"{value}x" if isinstance(value, str) else None


def _with_one_argument_less(call: ast.Call) -> Iterator[ast.Call]:
    """Without each keyword argument in turn, and without the last of several positional ones."""
    for keyword in call.keywords:
        shorter = copy.copy(call)
        shorter.keywords = [other for other in call.keywords if other is not keyword]
        yield shorter
    if len(call.args) > 1:
        yield ast.Call(call.func, call.args[:-1], call.keywords)
