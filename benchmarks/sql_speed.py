"""How fast the emitters' SQL parser finds tables, beside sqlglot on the same input.

sqlglot builds a whole syntax tree, which is more work. It is the way to get tables from it.
"""

import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from importlib.metadata import version

import sqlglot
from sqlglot import exp

from urnproof_emitters.sql import parse

SMALL = "INSERT INTO mart.daily SELECT day, SUM(total) FROM shop.orders JOIN shop.users USING (id) GROUP BY 1"


def model(ctes: int) -> str:
    steps = ",\n".join(
        f"step_{n + 1} AS (SELECT p.id, COALESCE(s.total, 0) + p.total AS total, 'step {n}' AS label "
        f"FROM step_{n} p LEFT JOIN raw.source_{n} s ON s.id = p.id WHERE s.day > DATE '2024-01-01')"
        for n in range(ctes)
    )
    query = f"WITH step_0 AS (SELECT * FROM raw.base),\n{steps} SELECT * FROM step_{ctes}"
    return f"CREATE TABLE mart.model AS {query}"


def ours(sql: str) -> object:
    parsed = parse(sql, "postgres")
    assert parsed.statements
    assert not parsed.incomplete
    return parsed


def theirs(sql: str) -> object:
    return [list(tree.find_all(exp.Table)) for tree in sqlglot.parse(sql, read="postgres") if tree]


def seconds(find: Callable[[str], object], sql: str) -> float:
    number = max(1, 20_000 // len(sql))
    return min(timeit.repeat(partial(find, sql), number=number, repeat=3)) / number


def first_use(code: str) -> float:
    program = f"import time; started = time.perf_counter(); {code}; print(time.perf_counter() - started)"
    return min(float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(5))


def report(name: str, our_seconds: float, their_seconds: float) -> None:
    ratio = their_seconds / our_seconds
    print(f"| {name} | {our_seconds * 1000:,.2f} ms | {their_seconds * 1000:,.2f} ms | {ratio:.1f} |")


def main() -> None:
    print(f"| Input | urnproof | sqlglot {version('sqlglot')} | Ratio |\n|---|---|---|---|")
    report(
        "Import and first statement",
        first_use(f"from urnproof_emitters.sql import parse; parse({SMALL!r}, 'postgres')"),
        first_use(f"import sqlglot; sqlglot.parse({SMALL!r}, read='postgres')"),
    )
    inputs = {
        "One statement": SMALL,
        "50 CTEs": model(50),
        "5,000 CTEs": model(5000),
        "2,000 statements": f"{SMALL};\n" * 2000,
    }
    for name, sql in inputs.items():
        report(f"{name}, {len(sql):,} characters", seconds(ours, sql), seconds(theirs, sql))


if __name__ == "__main__":
    main()
