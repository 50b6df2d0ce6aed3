"""The column edges of a task: from its SQL where it has some, and else from its facets."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from urnproof_emitters import naming, schemas, sql, urns
from urnproof_emitters.airflow.operator_lineage import Observed
from urnproof_emitters.airflow.sources.facets import Facets
from urnproof_emitters.edges import ColumnEdge
from urnproof_emitters.sql import Table, columns
from urnproof_emitters.transport import Unavailable

# From the URNs of datasets to their columns in DataHub.
ReadSchemas = Callable[[Collection[str]], Mapping[str, Sequence[str]]]

# OpenLineage names a target's column after what such SQL selects, where a database goes by position.
_SELECTS = re.compile(r"\b(?:sel|select|merge|update)\b", re.IGNORECASE)
_RESULT = ("result of the query",)


class Columns(NamedTuple):
    """`doubt` says why these may not be all."""

    edges: set[ColumnEdge]
    doubt: str | None = None


class _Finder:
    def __init__(self, seen: Observed, told: Facets, read_schemas: ReadSchemas) -> None:
        self._seen, self._told, self._read_schemas = seen, told, read_schemas
        self._stored: Mapping[str, Sequence[str]] = {}
        self._doubt: str | None = None

    def from_facets(self) -> Columns:
        known = self._seen.of_facets
        named = (
            [self._field(known.get(column.dataset), column.name) for column in edge]
            for edge in self._told.columns
        )
        return Columns({(source, target) for source, target in named if source and target})

    def from_query(self, query: str) -> Columns:
        """Trace the SQL that the facets show, among the datasets that they name."""
        known = self._seen.of_facets
        if not (outputs := [output for output in self._told.outputs if output in known]):
            return Columns(set())
        followed = sql.follow(query, naming.from_openlineage(*outputs[0]).platform)
        names = {urn: naming.parts_of(name.name.lower()) for name, urn in known.items()}
        located: dict[Table, str] = {}
        for table in (*followed.parsed.reads, *followed.parsed.writes):
            written = [part.lower() for part in table]
            fitting = [urn for urn, name in names.items() if name[-len(written) :] == written[-len(name) :]]
            located |= {table: fitting[0]} if len(fitting) == 1 else {}
        # The facets say so if the query's columns are the output's, as with a dbt model.
        by_name = len(outputs) == 1 and self._told.columns and not followed.parsed.writes
        return self.from_script(
            followed, located | {_RESULT: known[outputs[0]]}, _RESULT if by_name else None
        )

    def from_script(
        self, followed: sql.Followed, located: Mapping[Table, str], destination: Table | None
    ) -> Columns:
        def known(tables: Collection[Table]) -> dict[Table, Sequence[str]]:
            wanted = {table: located[table] for table in tables if table in located}
            try:
                self._stored = self._read_schemas(set(wanted.values()))
            except (Unavailable, ValueError, TimeoutError) as error:
                self._doubt = f"DataHub's schemas cannot be read: {error}"
            # A facet has just been asked of the server.
            told = {self._seen.of_facets.get(name): held for name, held in self._told.schemas.items()}
            return {table: told.get(urn) or self._stored.get(urn, ()) for table, urn in wanted.items()}

        traced = columns.trace(followed, known, destination)
        named = (
            [self._field(located.get(column.table), column.name) for column in edge] for edge in traced.edges
        )
        edges = {(source, target) for source, target in named if source and target and source != target}
        return Columns(edges, traced.incomplete or self._doubt)

    def _field(self, dataset: str | None, name: str) -> str | None:
        return dataset and urns.field(dataset, schemas.spelled(dataset, name, self._stored))


def find(
    seen: Observed, told: Facets | None, destination: Table | None, read_schemas: ReadSchemas
) -> Columns:
    told = told or Facets([], [], [], None)
    finder = _Finder(seen, told, read_schemas)
    if seen.followed and any(step.named for step in seen.followed.steps):
        return finder.from_script(seen.followed, seen.of_sql, destination)
    return (
        finder.from_query(told.query) if told.query and _SELECTS.search(told.query) else finder.from_facets()
    )
