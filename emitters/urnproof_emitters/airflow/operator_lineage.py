"""The tables and columns that a task touched, from its OpenLineage facets and its SQL together."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from urnproof_emitters import naming, urns
from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.namer import Found, Namer
from urnproof_emitters.airflow.settings import Override, Settings
from urnproof_emitters.airflow.sources import statements
from urnproof_emitters.airflow.sources.facets import Column, Facets
from urnproof_emitters.airflow.sources.statements import Script, Table

Identity = tuple[str, str]


class Observed(NamedTuple):
    """The tables and columns that a task touched. `doubt` says why they may not be all."""

    inputs: set[str]
    outputs: set[str]
    columns: set[tuple[str, str]]
    doubt: str | None


class _Parsed(NamedTuple):
    """A table from the SQL parser.

    `found` is None if a default that it needs is unknown, and `relative` is set if its name was completed
    with a default.
    """

    found: Found | None
    ending: str
    relative: bool


def combine(
    settings: Settings, namer: Namer, task: Any, told: Facets | None, script: Script | None
) -> Observed:
    """Merge the lineage from facets and from SQL. It is complete if at least one of the two is sure of its
    answer.
    """
    doubts = [f"OpenLineage: {told.doubt or 'it names no dataset'}"] if told else []
    sure = bool(told and not told.doubt and (told.inputs or told.outputs))
    told = told or Facets([], [], [], None)
    named = {dataset: namer.from_openlineage(*dataset) for dataset in (*told.inputs, *told.outputs)}
    sides = [
        [named[input] for input in told.inputs],
        _without_results(settings, namer, task, [named[output] for output in told.outputs]),
    ]
    # Where both name a table, the parser's letter case is used: it is the same on every provider.
    spelling: dict[Identity, Found] = {}
    if script:
        override = settings.connection_naming.get(script.conn_id or "", Override())
        reads, writes, doubt = statements.tables(script, override)
        parsed = [[_resolved(namer, script, table) for table in side] for side in (reads, writes)]
        if not doubt:
            sides = [_without_namesakes(*tables) for tables in zip(sides, parsed, strict=True)]
        if settings.supplement_with_sql_parser:
            for side, own in zip(sides, parsed, strict=True):
                for addition in list(_additions(side, own)):
                    if addition.found:
                        side.append(spelling.setdefault(_identity(addition.found), addition.found))
                    else:
                        doubt = doubt or f"no default database or schema is known for {addition.ending}"
            doubts.append(f"SQL: {doubt}")
            sure = sure or not doubt

    def urn(found: Found) -> str | None:
        return namer.urn(spelling.get(_identity(found), found), script)

    def field(column: Column) -> str | None:
        found = named[column.dataset]
        name = column.name.lower() if found.dataset.platform in naming.LOWER_CASE else column.name
        return (dataset := urn(found)) and urns.field(dataset, name)

    inputs, outputs = (set(filter(None, map(urn, side))) for side in sides)
    edges = ((field(upstream), field(downstream)) for upstream, downstream in told.columns)
    columns = {(upstream, downstream) for upstream, downstream in edges if upstream and downstream}
    return Observed(inputs, outputs, columns, None if sure else "; ".join(doubts) or None)


def _identity(found: Found) -> Identity:
    return found.dataset.platform, found.dataset.name.lower()


def _ending(found: Found) -> str:
    return found.dataset.name.rpartition(".")[2].lower()


def _resolved(namer: Namer, script: Script, table: Table) -> _Parsed:
    found = namer.from_sql(script.server, table.written, table.qualified) if table.qualified else None
    relative = sum(map(bool, table.written)) < naming.DEPTHS[script.server.platform]
    return _Parsed(found, _ending(found) if found else table.written[-1].lower(), relative)


def _without_namesakes(told: list[Found], parsed: list[_Parsed]) -> list[Found]:
    """Drop tables that only share a name.

    For an unqualified `orders`, provider 1.7 lists that table of every schema, but only the default schema's
    is meant.
    """
    meant = {_identity(table.found) for table in parsed if table.found}
    listed = set(map(_identity, told))
    settled = {
        table.ending
        for table in parsed
        if table.relative and table.found and _identity(table.found) in listed
    }
    platforms = {platform for platform, _ in meant}
    return [
        facet
        for facet in told
        if _identity(facet) in meant
        or _ending(facet) not in settled
        or facet.dataset.platform not in platforms
    ]


def _additions(told: list[Found], parsed: list[_Parsed]) -> Iterator[_Parsed]:
    """The parsed tables to add to OpenLineage's.

    It has asked the server, so where it found a table in another schema than the default, it is right.
    """
    absolute = {_identity(table.found) for table in parsed if table.found and not table.relative}
    listed = set(map(_identity, told))
    placed = {_ending(facet) for facet in told if _identity(facet) not in absolute}
    for table in parsed:
        if not (table.relative and table.ending in placed) or (
            table.found and _identity(table.found) in listed
        ):
            yield table


def _without_results(settings: Settings, namer: Namer, task: Any, writes: list[Found]) -> list[Found]:
    """Remove Athena's folder for query results from the outputs. It is not a dataset."""
    folder = versions.is_a(task, "AthenaOperator") and task.output_location
    if not folder:
        return writes
    if execution := getattr(task, "query_execution_id", None):
        # Amazon's provider 8 replaces the folder with the result file.
        folder = folder.partition(execution)[0]
    results = namer.from_uri(folder)
    inside = ("s3", f"{results.dataset.name}/")
    kept = [
        write
        for write in writes
        if (write.dataset.platform, f"{write.dataset.name}/"[: len(inside[1])]) != inside
    ]
    return [*kept, results] if settings.athena_include_result_location or namer.official else kept
