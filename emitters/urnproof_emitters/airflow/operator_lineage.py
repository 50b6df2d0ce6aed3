"""The tables that a task touched, from its OpenLineage facets and its SQL together."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from urnproof_emitters import naming, platforms
from urnproof_emitters.airflow import versions
from urnproof_emitters.airflow.namer import Found, Namer
from urnproof_emitters.airflow.settings import Settings
from urnproof_emitters.airflow.sources import statements
from urnproof_emitters.airflow.sources.facets import Facets, Named
from urnproof_emitters.airflow.sources.statements import Script

if TYPE_CHECKING:
    from urnproof_emitters.sql import Followed, Table

Identity = tuple[str, str]


class Observed(NamedTuple):
    """The datasets that a task touched. `doubt` says why they may not be all.

    `of_facets` and `of_sql` have the URNs under the names that these sources gave them.
    """

    inputs: set[str]
    outputs: set[str]
    doubt: str | None
    of_facets: dict[Named, str]
    of_sql: dict["Table", str]
    followed: "Followed | None"


class _Parsed(NamedTuple):
    """A table from the SQL parser.

    `found` is None if a default that it needs is unknown, and `relative` is set if its name was completed
    with a default.
    """

    written: "Table"
    found: Found | None
    ending: str
    relative: bool


def combine(
    settings: Settings, namer: Namer, task: Any, told: Facets | None, script: Script | None
) -> Observed:
    """Merge the lineage from facets and from SQL.

    It is complete if one of the two is sure of its answer, and no SQL was left unparsed.
    """
    doubts = [f"OpenLineage: {told.doubt or 'it names no dataset'}"] if told else []
    sure = bool(told and not told.doubt and (told.inputs or told.outputs))
    told = told or Facets([], [], [], None)
    named = {dataset: namer.from_openlineage(*dataset, script) for dataset in (*told.inputs, *told.outputs)}
    sides = [
        [named[input] for input in told.inputs],
        _without_results(settings, namer, task, [named[output] for output in told.outputs]),
    ]
    unnamed = [found for found in named.values() if found.unknown and not namer.is_left_out(found.dataset)]
    if unnamed:
        doubts, sure = [f"OpenLineage: a dataset is left out, as {unnamed[0].unknown}"], False
    sides = [[found for found in side if not found.unknown] for side in sides]
    spelling: dict[Identity, Found] = {}
    followed, parsed = None, list[list[_Parsed]]()
    if script:
        followed, parsed = _parse(settings, namer, script)
        doubt = followed.parsed.incomplete
        if not doubt:
            sides = [_without_namesakes(*tables) for tables in zip(sides, parsed, strict=True)]
        if settings.supplement_with_sql_parser:
            # The parser's letter case is the same on every provider, but where SQL ignores it.
            spelling = {_identity(found): found for side in sides for found in side if _ignores_case(found)}
            files = (followed.parsed.loaded, followed.parsed.unloaded)
            for side, own, uris in zip(sides, parsed, files, strict=True):
                unplaced = _supplement(side, own, spelling)
                doubt = doubt or unplaced
                side += (namer.from_uri(naming.folder_of_pattern(uri)) for uri in uris)
            doubts.append(f"SQL: {doubt}")
            if followed.parsed.incomplete and not script.legacy:
                doubts, sure = doubts[-1:], False
            sure = sure or not doubt
    endings = {table.ending for side in parsed for table in side if table.found}
    for found in unnamed:
        if _ending(found) not in endings:
            namer.warn_of(found)

    def spelled(found: Found) -> Found:
        return spelling.get(_identity(found), found)

    kept = {found: urn for side in sides for found in map(spelled, side) if (urn := namer.urn(found))}
    inputs, outputs = ({kept[found] for found in map(spelled, side) if found in kept} for side in sides)
    of_facets = {name: kept[spelled(found)] for name, found in named.items() if spelled(found) in kept}
    of_sql = {table.written: urn for side in parsed for table in side if (urn := _placed(table, kept))}
    followed = followed if settings.supplement_with_sql_parser else None
    return Observed(inputs, outputs, None if sure else "; ".join(doubts) or None, of_facets, of_sql, followed)


def _parse(settings: Settings, namer: Namer, script: Script) -> tuple["Followed", list[list[_Parsed]]]:
    """The script, with the tables that it reads and those that it writes."""
    from urnproof_emitters import sql

    dialect = statements.dialect(settings, script)
    unread = sql.Followed(sql.Parsed((), "it is legacy SQL"), dialect)
    followed = unread if script.legacy else sql.follow(script.sql, dialect)
    sides = followed.parsed.reads, [*followed.parsed.writes, *filter(None, [script.destination])]
    return followed, [[_resolved(namer, script, table) for table in side] for side in sides]


def _supplement(side: list[Found], parsed: list[_Parsed], spelling: dict[Identity, Found]) -> str | None:
    """Add the parser's tables to a side, and note their spelling. Returns why one could not be named."""
    doubt = None
    for addition in list(_additions(side, parsed)):
        if addition.found:
            side.append(spelling.setdefault(_identity(addition.found), addition.found))
        else:
            doubt = doubt or f"no default database or schema is known for {addition.ending}"
    return doubt


def _ignores_case(found: Found) -> bool:
    rules = platforms.TABLES.get(found.dataset.platform)
    return bool(rules and rules.ignores_case)


def _placed(table: _Parsed, kept: dict[Found, str]) -> str | None:
    """The URN of a parsed table: its own, or that of the one table under which OpenLineage has found it."""
    own = {urn for found, urn in kept.items() if table.found and _identity(found) == _identity(table.found)}
    fitting = own or {urn for found, urn in kept.items() if table.relative and _ending(found) == table.ending}
    return fitting.pop() if len(fitting) == 1 else None


def _identity(found: Found) -> Identity:
    return found.dataset.platform, found.dataset.name.lower()


def _ending(found: Found) -> str:
    return found.dataset.name.rpartition(".")[2].lower()


def _resolved(namer: Namer, script: Script, written: "Table") -> _Parsed:
    found = namer.from_sql(script, written)
    relative = sum(map(bool, written)) < platforms.TABLES[script.server.platform].depth and len(written) < 4
    return _Parsed(written, None if found.unknown else found, _ending(found), relative)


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
    parsed_platforms = {platform for platform, _ in meant}
    return [
        facet
        for facet in told
        if _identity(facet) in meant
        or _ending(facet) not in settled
        or facet.dataset.platform not in parsed_platforms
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
