"""What each op of a run read and wrote, merged from the four routes in docs/dagster.md."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from dagster import DagsterEventType, PathMetadataValue

from urnproof_emitters import naming, proposals, schemas, urns
from urnproof_emitters.dagster import assets, internals, upstreams
from urnproof_emitters.dagster.asset_sql import AssetSql
from urnproof_emitters.dagster.config import DatahubDagsterSourceConfig
from urnproof_emitters.dagster.datasets import checked
from urnproof_emitters.dagster.history import History
from urnproof_emitters.dagster.internals import Key, Op
from urnproof_emitters.delivery import Delivery
from urnproof_emitters.proposals import Proposal
from urnproof_emitters.sql import columns
from urnproof_emitters.transport import Unavailable

INPUTS, OUTPUTS = "datahub.inputs", "datahub.outputs"
# For the SQL of all assets of a run.
_COLUMN_SECONDS = 12


@dataclass
class Touched:
    """The datasets that an op read and wrote.

    Outputs are grouped by the asset that they belong to, if any.
    """

    inputs: set[str] = field(default_factory=set)
    by_asset: dict[Key | None, set[str]] = field(default_factory=lambda: defaultdict(set))

    @property
    def outputs(self) -> set[str]:
        return set().union(*self.by_asset.values())

    def add(self, other: "Touched") -> None:
        self.inputs |= other.inputs
        for key, found in other.by_asset.items():
            self.by_asset[key] |= found


class Lineage:
    """The lineage of a run. `gaps` are the reasons why it may be incomplete.

    `proposals` are the writes that describe its assets, and `made` has the edges of each.
    """

    def __init__(
        self, config: DatahubDagsterSourceConfig, known: assets.Assets, history: History, delivery: Delivery
    ) -> None:
        self._config, self._assets, self._history, self._delivery = config, known, history, delivery
        self._sql: list[tuple[upstreams.Made, str, AssetSql]] = []
        # By op, for what holds for all its steps, and by step.
        self._common: dict[str, Touched] = defaultdict(Touched)
        self._own: dict[str, Touched] = defaultdict(Touched)
        self._merged: dict[str, Touched] = defaultdict(Touched)
        self._planned: set[Key] = set()
        self._materialized: set[Key] = set()
        self.gaps: list[str] = []
        self.proposals: list[Proposal] = []
        self.made: dict[str, upstreams.Made] = {}

    @contextlib.contextmanager
    def guarded(self, what: str) -> Iterator[None]:
        """Turn an error from a user's function or value into a gap, so that the rest of the run is still
        sent.
        """
        try:
            yield
        except Unavailable:
            raise
        except Exception as error:  # noqa: BLE001
            self.gaps.append(f"{what}: {type(error).__name__}: {error}")

    def add_extracted(self, extracted: Mapping[str, Any], ops: Mapping[str, Op]) -> None:
        for name, found in extracted.items():
            if internals.op_of(name) not in ops:
                self.gaps.append(f"the extractor names '{name}', which is not an op of this run")
                continue
            touched = (self._common if name in ops else self._own)[name]
            touched.inputs |= self._valid("the extractor", found.inputs)
            touched.by_asset[None] |= self._valid("the extractor", found.outputs)

    def collect(self, ops: Mapping[str, Op]) -> None:
        for op in ops.values():
            self._planned |= op.assets
            self._declared(op)
        for name, step in self._history.steps.items():
            for entry in step.events:
                with self.guarded(name):
                    self._event(internals.op_of(name), self._own[name], entry)
        self._trace_columns()
        for name, touched in (*self._common.items(), *self._own.items()):
            self._merged[internals.op_of(name)].add(touched)
        for op in ops.values():
            for upstream, key in (taken for taken in op.upstreams if taken[1] != internals.CHECK):
                # An op also reads what the op before it wrote, or the one asset that it takes from it.
                earlier = self._merged[upstream]
                read = earlier.by_asset[key] | earlier.by_asset[None] if key else earlier.outputs
                self._common[op.name].inputs |= read
                self._merged[op.name].inputs |= read

    def _trace_columns(self) -> None:
        traceable = [entry for entry in self._sql if entry[2].fills_columns()]
        if traceable and not columns.is_installed():
            for made, _, _ in traceable:
                made.has_all_columns = False
            return
        stored = schemas.read(self._delivery, {urn for *_, script in traceable for urn in script.tables})
        # A long run is read again on each tick until it is sent, and must leave that tick time to send.
        deadline = time.monotonic() + _COLUMN_SECONDS
        for made, urn, script in traceable:
            edges, is_all = script.column_edges(urn, stored, deadline - time.monotonic())
            made.columns |= edges
            made.has_all_columns &= is_all

    def of_op(self, name: str) -> Touched:
        return self._merged[name]

    def of_step(self, step_key: str) -> Touched:
        touched = Touched()
        touched.add(self._common[internals.op_of(step_key)])
        touched.add(self._own[step_key])
        return touched

    def has_all_assets(self, op: Op) -> bool:
        """Whether the run produced every asset of the op.

        An optional one that it left out is still the op's output.
        """
        return op.assets <= self._materialized

    def _valid(self, source: str, given: Any) -> set[str]:
        found = set()
        for candidate in [given] if isinstance(given, str) or not isinstance(given, Iterable) else given:
            with self.guarded(source):
                found.add(self._config.path_specs.urn(checked(candidate)))
        return found

    def _declared(self, op: Op) -> None:
        touched = self._common[op.name]
        by_asset = [(key, asset.metadata) for key in op.assets if (asset := self._assets.defined(key))]
        for key, metadata in by_asset:
            self._take(touched, key, metadata, op.name)
        of_assets = {urn for key, _ in by_asset for urn in touched.by_asset[key]}
        for port in (*op.inputs, *op.outputs):
            self._take(touched, None, port.metadata, op.name)
        # Until 1.12 an output has its asset's metadata too.
        touched.by_asset[None] -= of_assets

    def _take(self, touched: Touched, key: Key | None, metadata: Mapping[str, Any], source: str) -> None:
        for name, side in ((INPUTS, touched.inputs), (OUTPUTS, touched.by_asset[key])):
            if name in metadata:
                side |= self._valid(f"{name} of {source}", assets.plain(metadata[name]))

    def _event(self, op: str, touched: Touched, entry: Any) -> None:
        kind = entry.dagster_event_type
        if kind is DagsterEventType.ASSET_MATERIALIZATION:
            self._materialized.add(tuple(entry.asset_materialization.asset_key.path))
            if self._config.capture_asset_materialization:
                self._materialization(touched, entry.asset_materialization, int(entry.timestamp * 1000))
        elif kind is DagsterEventType.ASSET_OBSERVATION:
            self._materialized.add(tuple(entry.asset_observation.asset_key.path))
            if self._config.capture_asset_materialization:
                self._observation(op, touched, entry.asset_observation)
        elif isinstance(path := internals.io_metadata(entry).get("path"), PathMetadataValue) and path.value:
            named = (
                naming.from_uri(path.value)
                if "://" in path.value
                else naming.from_openlineage("file", path.value)
            )
            side = touched.inputs if kind is DagsterEventType.LOADED_INPUT else touched.by_asset[None]
            if not named.unknown:
                side |= self._valid(op, urns.dataset(named.platform, named.name, self._config.env))

    def _stands_for(self, key: Key) -> set[str]:
        """The dataset by which a job refers to an asset that it reads."""
        if self._config.emit_assets:
            return {checked(self._assets.urn(key))}
        table = self._config.capture_dataset_from_asset_key and self._assets.table(key)
        return {table} if table else set()

    def _observation(self, op: str, touched: Touched, event: Any) -> None:
        key = tuple(event.asset_key.path)
        defined = self._assets.defined(key)
        is_own = bool(defined and defined.op == op.partition(".")[0])
        touched.inputs |= set() if is_own else self._stands_for(key)
        # dagster-dbt reports a test in this way, and all that it says is about the test.
        is_test = str(assets.plain(event.metadata.get("unique_id"))).startswith(("test.", "unit_test."))
        if self._config.emit_assets and not (is_own and is_test):
            shown = {} if is_test else assets.properties(event.metadata)
            self.proposals += self._assets.describe(key, None, shown, observed=True)

    def _materialization(self, touched: Touched, event: Any, millis: int) -> None:
        key, gaps = tuple(event.asset_key.path), len(self.gaps)
        urn, defined = checked(self._assets.urn(key)), self._assets.defined(key)
        self._take(touched, key, event.metadata, "/".join(key))
        reads, writes, script = self._tables(key, event.metadata, millis)
        if self._config.emit_assets:
            self._describe(key, event, reads, writes, is_sure=len(self.gaps) == gaps)
            touched.by_asset[key].add(urn)
            if script and not self.made[urn].columns:
                self._sql.append((self.made[urn], urn, script))
        else:
            touched.inputs |= reads
            touched.by_asset[key] |= writes
        # The assets that it depends on may be outside this run.
        for dependency in set(defined.dependencies if defined else ()) - self._planned:
            touched.inputs |= self._stands_for(dependency)

    def _tables(
        self, key: Key, metadata: Mapping[str, Any], millis: int
    ) -> tuple[set[str], set[str], AssetSql | None]:
        """The tables that an asset reads, those that it writes, and its SQL."""
        config, name = self._config, "/".join(key)
        reads, writes, table, found = set(), set(), None, None
        with self.guarded(name):
            if "datahub_urn" in metadata:
                writes.add(table := config.path_specs.urn(checked(assets.plain(metadata["datahub_urn"]))))
            elif (table := self._assets.table(key, metadata)) and config.capture_dataset_from_asset_key:
                writes.add(table)
        text = next(
            (assets.plain(value) for label, value in metadata.items() if label.lower() == "query"), None
        )
        if isinstance(text, str) and table and config.enable_asset_query_metadata_parsing:
            found = AssetSql(text, table)
            self.gaps += [f"the SQL of {name}: {found.doubt}"] if found.doubt else []
            writes |= self._valid(name, found.writes)
            # A table that the script fills and then reads would make a cycle.
            reads |= self._valid(name, found.reads) - writes
            if config.emit_queries and (found.reads or found.writes):
                self.proposals += assets.query(text, self._assets.urn(key), table, reads | writes, millis)
        return reads, writes, found

    def _describe(self, key: Key, event: Any, reads: set[str], writes: set[str], *, is_sure: bool) -> None:
        config, urn, defined = self._config, self._assets.urn(key), self._assets.defined(key)
        metadata = dict(event.metadata)
        # Each partition may have tables of its own, and another code location does not know the dependencies.
        sees_all = defined and event.partition is None and config.enable_asset_query_metadata_parsing
        made = self.made.setdefault(urn, upstreams.Made(self._history.outcome == "SUCCESS"))
        made.complete &= bool(is_sure and sees_all)
        made.sources |= reads
        made.tables |= writes
        if defined and (defined.has_siblings or "dbt" in defined.kinds):
            # The edges of an op that makes several assets do not say which of them needs which.
            made.sources |= self._valid("/".join(key), map(self._assets.urn, defined.dependencies))
        for label in (assets.COLUMN_LINEAGE, assets.SCHEMA):
            if defined and label in defined.metadata:
                metadata.setdefault(label, defined.metadata[label])
        if hasattr(assets.plain(metadata.get(assets.COLUMN_LINEAGE)), "deps_by_column"):
            made.columns.update(
                self._assets.column_edges(key, assets.plain(metadata.pop(assets.COLUMN_LINEAGE)))
            )
        if hasattr(assets.plain(metadata.get(assets.SCHEMA)), "columns"):
            documented = defined and defined.metadata.get(assets.SCHEMA)
            self.proposals.append(assets.schema(urn, metadata.pop(assets.SCHEMA), documented))
        shown = assets.properties(metadata)
        shown |= {upstreams.TABLES: "\n".join(sorted(made.tables))} if made.tables else {}
        self.proposals += self._assets.describe(key, event.description, shown)
        if config.materialize_dependencies:
            self.proposals += map(proposals.dataset_key, sorted((reads | writes) - {urn}))
