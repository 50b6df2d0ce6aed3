"""Goes through a script's statements, and follows columns through its temporary and staging tables."""

import contextvars
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import sqlglot
from sqlglot import exp

from urnproof_emitters.sql import Followed, Table
from urnproof_emitters.sql.columns import Column, Schemas, Traced
from urnproof_emitters.sql.columns.fills import Fill, Fills, defined_columns
from urnproof_emitters.sql.columns.resolving import REST, Resolver, Result
from urnproof_emitters.sql.dialects import dialect_of
from urnproof_emitters.sql.session import Holder, Step
from urnproof_emitters.sql.stored import Stored

_DIALECTS = {
    **dict.fromkeys(["cockroachdb", "timescaledb", "vertica"], "postgres"),
    **dict.fromkeys(["mariadb", "tidb"], "mysql"),
    "athena": "trino",
    "glue": "spark",
    "mssql": "tsql",
}
# In the others, an INSERT with no list and too few values skips columns, or fails.
_FILLS_FROM_THE_LEFT = ("postgres", "redshift")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?s\b")

_is_tracing = contextvars.ContextVar("urnproof_tracing", default=False)
# Its warnings quote the SQL, secrets and all.
logging.getLogger("sqlglot").addFilter(lambda _: not _is_tracing.get())


class Tracer:
    def __init__(self, script: Followed, schemas: Schemas, destination: Table | None) -> None:
        self._script, self._folding = script, dialect_of(script.platform)
        dialect = _DIALECTS.get(script.platform, script.platform)
        self._dialect = dialect if sqlglot.Dialect.get(dialect) else ""
        self._destination = Stored(destination, existed=True) if destination else None
        named = (holder for step in script.steps for holder in (*step.named.values(), *step.filled.values()))
        holders = dict.fromkeys([*named, *filter(None, [self._destination])])
        self._labels = {holder: f"table {number}" for number, holder in enumerate(holders)}
        self._holders = {label: holder for holder, label in self._labels.items()}
        lasting = [rows for rows in holders if isinstance(rows, Stored) and not rows.is_staging]
        known = schemas({rows.first for rows in lasting})
        # By label: the columns in order, where all are known.
        self._columns: dict[str, Sequence[str]] = {
            self._labels[rows]: known[rows.first] for rows in lasting if known.get(rows.first)
        }
        # For temporary and staging tables: by column in lower case, the lasting columns that have filled it.
        self._origins: dict[Holder, dict[str, set[Column]]] = defaultdict(lambda: defaultdict(set))
        self._edges: set[tuple[Column, Column]] = set()

    def run(self) -> Traced:
        incomplete, token = None, _is_tracing.set(True)
        for step in self._script.steps:
            try:
                self._step(step)
            except Exception as error:  # noqa: BLE001
                # Its message would quote the SQL.
                incomplete = incomplete or f"sqlglot cannot follow a statement ({type(error).__name__})"
        _is_tracing.reset(token)
        return Traced({(source, target) for source, target in self._edges if source != target}, incomplete)

    def _step(self, step: Step) -> None:
        for holder in step.filled.values() if step.empties else ():
            self._origins.pop(holder, None)
        destination = self._destination if step is self._script.steps[-1] else None
        is_new = any(not (isinstance(rows, Stored) and rows.existed) for rows in step.filled.values())
        if step.empties or not (is_new or (step.named and (step.filled or destination))):
            return
        tree = sqlglot.parse_one(_PLACEHOLDER.sub("NULL", step.text), self._dialect)
        if isinstance(tree, exp.Command):
            raise NotImplementedError
        spelled = self._spellings(tree.find_all(exp.Column))
        aliases = spelled | self._spellings(alias.args["alias"] for alias in tree.find_all(exp.Alias))
        label = partial(self._label, {**step.filled, **step.named})
        resolver = Resolver(self._dialect, label, self._columns, self._script.variables)
        for fill in Fills(tree, self._dialect):
            target = _holder(step.filled, fill.table) if fill.table else destination
            if not target:
                continue
            results = resolver.results(fill.query)
            names = list(self._names(fill, target, results, aliases))
            for name, result in zip(names, results, strict=False):
                sources = (self._lasting(*source, spelled) for source in result.sources)
                if name:
                    self._add(set[Column]().union(*sources), target, name)
            if is_new and not isinstance(tree, exp.Insert | exp.Update | exp.Merge):
                is_whole = len(names) == len(results) and all(names) and REST not in names
                self._columns |= {self._labels[target]: names} if is_whole else {}
        if is_new and isinstance(tree, exp.Create):
            self._define(step, tree)

    def _define(self, step: Step, tree: Any) -> None:
        """Note the columns of a table that is created empty."""
        if tree.expression or not (target := _holder(step.filled, tree.this.find(exp.Table))):
            return
        like = tree.find(exp.LikeProperty)
        copied = self._columns.get(self._label(step.named, like.this) or "") if like else []
        listed = [*map(self._spelled, defined_columns(tree))]
        if copied is not None and bool(copied) != bool(listed):
            self._columns[self._labels[target]] = copied or listed

    def _label(self, named: Mapping[Table, Holder], table: Any) -> str | None:
        holder = _holder(named, table)
        return self._labels[holder] if holder else None

    def _spelled(self, identifier: Any) -> str:
        fold = self._folding.fold_quoted if identifier.args.get("quoted") else self._folding.fold
        return fold(identifier.name)

    def _spellings(self, nodes: Iterable[Any]) -> dict[str, str]:
        identifiers = (node.this if isinstance(node, exp.Column) else node for node in nodes)
        return {found.name.lower(): self._spelled(found) for found in identifiers if found}

    def _as_stored(self, label: str, name: str) -> str:
        return next((known for known in self._columns.get(label, ()) if known.lower() == name.lower()), name)

    def _names(
        self, fill: Fill, target: Holder, results: Sequence[Result], spelled: Mapping[str, str]
    ) -> Iterator[str]:
        """The target's column for each result, as far as that is certain."""
        label = self._labels[target]
        if fill.by_name:
            for result in results:
                copied = (self._as_stored(*source) for source in result.sources if source[1] == result.name)
                yield self._as_stored(label, spelled.get(result.name) or next(copied, result.name))
            return
        stars = [place for place, result in enumerate(results) if result.name == REST]
        names = [self._as_stored(label, self._spelled(column)) for column in fill.columns]
        if not names:
            names = [name for name in self._columns.get(label, ()) if name.lower() not in fill.fixed]
            may_be_short = self._dialect in _FILLS_FROM_THE_LEFT and len(results) < len(names)
            if len(results) != len(names) and not may_be_short:
                return
        yield from names[: stars[0] if stars else None]

    def _lasting(self, label: str, name: str, spelled: Mapping[str, str]) -> set[Column]:
        """The columns of lasting tables that a column stands for."""
        holder = self._holders[label]
        if isinstance(holder, Stored) and not holder.is_staging:
            return {Column(holder.first, self._as_stored(label, spelled.get(name, name)))}
        origins = self._origins[holder]
        if name in origins:
            return set(origins[name])
        return {Column(source.table, spelled.get(name, name)) for source in origins.get(REST, ())}

    def _add(self, sources: set[Column], target: Holder, name: str) -> None:
        self._origins[target][name.lower()] |= sources
        if isinstance(target, Stored) and (table := target.published_as) and name != REST:
            self._edges |= {(source, Column(table, name)) for source in sources}


def _holder(named: Mapping[Table, Holder], table: Any) -> Holder | None:
    """The table of our parser that one of sqlglot's is."""
    if not isinstance(table, exp.Table):
        return None
    literal = table.this.find(exp.Literal) if table.this else None
    written = (literal.name if literal else ".".join(part.name for part in table.parts)).lower()
    fitting = {
        dotted: holder
        for name, holder in named.items()
        if (dotted := ".".join(filter(None, name)).lower().replace("#", "")).rpartition(".")[2]
        == written.replace("#", "").rpartition(".")[2]
    }
    return next(iter(fitting.values())) if len(fitting) == 1 else fitting.get(written)
