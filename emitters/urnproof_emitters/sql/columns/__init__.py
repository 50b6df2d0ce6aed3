"""Column lineage of a script. It needs sqlglot, from the extra `columns`, which this module does not import.

Which tables a statement names is decided by our own parser, so sqlglot never adds or removes one.
"""

import importlib.util
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from urnproof_emitters.sql import Followed, Table

NOT_INSTALLED = "it needs the extra urnproof-emitters[columns]"

# The columns of those of the tables that it knows, in order and as they are spelled.
Schemas = Callable[[Collection[Table]], Mapping[Table, Sequence[str]]]


class Column(NamedTuple):
    table: Table
    name: str


class Traced(NamedTuple):
    """Edges from one column to another. `incomplete` says why a statement's may be missing."""

    edges: set[tuple[Column, Column]]
    incomplete: str | None = None


def is_installed() -> bool:
    return importlib.util.find_spec("sqlglot") is not None


def trace(script: Followed, schemas: Schemas, destination: Table | None = None) -> Traced:
    """Find the edges that are certain. The rows of a last, plain query go into `destination`."""
    if not any(step.named and (step.filled or destination) for step in script.steps):
        return Traced(set())
    if not is_installed():
        return Traced(set(), NOT_INSTALLED)
    from urnproof_emitters.sql.columns.tracing import Tracer

    return Tracer(script, schemas, destination).run()
