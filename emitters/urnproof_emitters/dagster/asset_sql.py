"""The lineage in the SQL that an asset reports."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from urnproof_emitters import naming, platforms, schemas, sql, time_limit, urns
from urnproof_emitters.edges import ColumnEdge
from urnproof_emitters.sql import Table, columns


class AssetSql:
    """The asset's own `table` gives the dialect, the env and the database.

    `doubt` says why `reads` and `writes` may not be all.
    """

    def __init__(self, text: str, table: str) -> None:
        self._table = table
        self._platform, own, self._env = urns.dataset_parts(table)
        self._followed = sql.follow(text, self._platform)
        parsed, parts = self._followed.parsed, own.split(".")
        rules = platforms.TABLES.get(self._platform, platforms.Tables(0))
        # What comes before the table's own parts is a platform instance.
        depth = 0 if rules.may_be_deeper else rules.depth
        self._instance, parts = ".".join(parts[:-depth]) if depth else None, parts[-depth:]
        self._defaults: list[str | None] = [*parts[:-1]]
        if self._defaults and (parts[-1].lower(),) not in {
            tuple(map(str.lower, name)) for name in parsed.writes
        }:
            # Nothing shows that the session's schema is the asset's.
            self._defaults[-1] = "public" if self._platform in ("postgres", "redshift") else None
        self.doubt = parsed.incomplete
        self._urns = {name: urn for name in (*parsed.reads, *parsed.writes) if (urn := self._urn(name))}
        self.reads, self.writes = (
            {self._urns[name] for name in names if name in self._urns}
            | set(filter(None, map(self._file, uris)))
            for names, uris in ((parsed.reads, parsed.loaded), (parsed.writes, parsed.unloaded))
        )

    def _urn(self, written: Table) -> str | None:
        is_linked = len(written) > 3
        named = naming.table(self._platform, written[is_linked:], "", () if is_linked else self._defaults)
        if named.unknown:
            self.doubt = self.doubt or f"no database or schema is known for {'.'.join(written)}"
        if named.unknown or named.is_system_table:
            return None
        urn = urns.dataset(self._platform, named.name, self._env, None if is_linked else self._instance)
        # The key or the converter may spell the asset's own table in another case.
        return self._table if urn.lower() == self._table.lower() else urn

    def _file(self, uri: str) -> str | None:
        named = naming.from_uri(naming.folder_of_pattern(uri))
        self.doubt = self.doubt or named.unknown or None
        return None if named.unknown else urns.dataset(named.platform, named.name, self._env)

    @property
    def tables(self) -> set[str]:
        return set(self._urns.values())

    def fills_columns(self) -> bool:
        """Whether it fills the asset's table from others."""
        return bool(self.tables - self.writes - {self._table}) and self._table in self.writes

    def column_edges(
        self, asset: str, stored: Mapping[str, Sequence[str]], seconds: float
    ) -> tuple[set[ColumnEdge], bool]:
        """The edges from other tables into the asset's columns, and whether they are all."""
        if seconds <= 0:
            return set(), False
        located, sources = self._urns, self.tables - self.writes - {self._table}

        def known(tables: Collection[Table]) -> dict[Table, Sequence[str]]:
            return {table: stored.get(located.get(table, ""), ()) for table in tables}

        def spelled(column: columns.Column) -> str:
            return schemas.spelled(located[column.table], column.name, stored)

        try:
            traced = time_limit.within(seconds, partial(columns.trace, self._followed, known))
        except TimeoutError:
            return set(), False
        edges = {
            (urns.field(located[source.table], spelled(source)), urns.field(asset, spelled(filled)))
            for source, filled in traced.edges
            if located.get(filled.table) == self._table and located.get(source.table) in sources
        }
        return edges, not traced.incomplete
