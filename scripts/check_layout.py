"""Fails if a package has grown too large, or if code outside `producers/` asks which producer it deals with.

python scripts/check_layout.py
"""

import ast
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parent.parent
MAX_MODULES = 15
PRODUCER_NAMES = ("airflow", "dagster")
MAY_NAME_PRODUCERS = {"producers", "in_cell"}


def crowded_packages(root: Path) -> Iterator[str]:
    modules = [path for top in ("harness", "emitters") for path in root.glob(f"{top}/urnproof*/**/*.py")]
    for folder, size in Counter(path.parent for path in modules if path.name != "__init__.py").items():
        if size > MAX_MODULES:
            yield f"{folder.relative_to(root)}: it has {size} modules. Split it; the limit is {MAX_MODULES}"


def named_producers(root: Path) -> Iterator[str]:
    for path in sorted(root.glob("harness/urnproof/**/*.py")):
        name = path.relative_to(root)
        for node in (
            ast.walk(ast.parse(path.read_bytes())) if MAY_NAME_PRODUCERS.isdisjoint(name.parts) else ()
        ):
            if isinstance(node, ast.Constant) and node.value in PRODUCER_NAMES:
                yield f"{name}:{node.lineno}: it names {node.value!r}. Ask the `Producer` interface instead"


def problems(root: Path) -> list[str]:
    return [*crowded_packages(root), *named_producers(root)]


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]) if sys.argv[1:] else ROOT)) or 0)
