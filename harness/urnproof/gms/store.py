"""What a GMS does with writes. The HTTP server and the reader of MCP files share this one store."""

import time
from collections.abc import Container, Iterable
from datetime import datetime
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

import msgspec

from urnproof.gms import wire
from urnproof.gms.deployment import MAX_TERM_BYTES, NEWEST, Deployment, long_descriptions, strict_urn_problem
from urnproof.gms.wire import Write
from urnproof.metadata import urns, validation
from urnproof.metadata.canonical import canonical, canonical_events, clock_values, encode, without_clocks
from urnproof.metadata.schema import Value, registry
from urnproof.metadata.snapshot import REPLACED, WRITE_KINDS, Clock, Entities, Loss, Snapshot, WriteKinds

if TYPE_CHECKING:
    from urnproof.gms.large_aspects import Pieces

# The change types that a proposal may have, each with the kind of write that it is.
_KINDS = {
    "UPSERT": REPLACED,
    "UPDATE": REPLACED,
    "CREATE": "created",
    "CREATE_ENTITY": "created",
    "PATCH": "patched",
}


class Problem(Enum):
    """Why a write is not stored. Each endpoint maps these to its own statuses."""

    URN_SYNTAX = auto()
    URN = auto()
    ENTITY_TYPE = auto()
    ASPECT_NAME = auto()
    SCHEMA = auto()
    UNSUPPORTED = auto()
    MALFORMED = auto()
    # These depend on what is stored, so a server finds them only after it has answered an async write.
    EXISTS = auto()
    PRECONDITION = auto()
    PATCH = auto()
    PATCH_RESULT = auto()


FOUND_LATE = frozenset([Problem.EXISTS, Problem.PRECONDITION, Problem.PATCH, Problem.PATCH_RESULT])


class Refusal(Exception):
    write: Write

    def __init__(self, problem: Problem, reason: str) -> None:
        super().__init__(reason)
        self.problem = problem

    def named(self) -> "Refusal":
        """A copy with the write's URN and aspect in its message."""
        refusal = Refusal(self.problem, f"{self.write.urn} {self.write.aspect}: {self}")
        refusal.write = self.write
        return refusal


class Version:
    """The latest version of an aspect. One that is held in `pieces` is put together when it is read."""

    __slots__ = ("_value", "modified", "number", "pieces")

    def __init__(
        self, value: Value | None, number: int, modified: float, pieces: "Pieces | None" = None
    ) -> None:
        self._value, self.number, self.modified, self.pieces = value, number, modified, pieces

    @property
    def value(self) -> Value:
        if self._value is None:
            assert self.pieces
            self._value = self.pieces.whole()
        return self._value


# (aspect, JSON text) -> the cleaned value and its unknown fields.
Memo = dict[tuple[str, bytes], tuple[Value, validation.Unknown]]


class Store:
    """The aspects that a GMS holds.

    Stored values are never changed in place, so they can be shared. Not thread-safe.
    """

    def __init__(self, memo: Memo | None = None, deployment: Deployment | None = None) -> None:
        """Without a `deployment`, the store only replays files, and skips the checks that depend on the kind
        of server.
        """
        self.deployment, self._is_live = deployment or Deployment(), deployment is not None
        self._registry = registry()
        self._memo = memo
        self._versions: dict[str, dict[str, Version]] = {}
        self._events: dict[str, dict[str, dict[bytes, Value]]] = {}
        self._kinds: WriteKinds = {}
        self._run_ids: dict[tuple[str, str], str] = {}
        self._undo: list[tuple[dict[Any, Any], Any, Any]] | None = None
        self.losses: set[Loss] = set()
        # Of the last batch, why each write was dropped.
        self.dropped: list[Refusal] = []

    def apply(
        self, writes: Iterable[Write], fatal: Container[Problem] = (), kind: str = "rejected"
    ) -> list[Write]:
        """Apply writes one by one, and return those that were stored.

        A `fatal` problem undoes them all, is recorded as a loss of this `kind`, and raises Refusal.
        """
        stored = []
        self.dropped.clear()
        self._undo = [] if fatal else None
        for write in writes:
            try:
                if self._write(write):
                    stored.append(write)
            except Refusal as refusal:
                refusal.write = write
                if refusal.problem not in fatal:
                    self.lose("dropped", str(refusal), write)
                    self.dropped.append(refusal)
                    continue
                self.lose(kind, str(refusal), write)
                for holder, key, previous in reversed(self._undo or ()):
                    if previous is None:
                        holder.pop(key, None)
                    else:
                        holder[key] = previous
                raise refusal.named() from None
        return stored

    def refusal_on_sight(self, write: Write) -> Refusal | None:
        """The refusal that this write would get whatever is stored, if any."""
        try:
            self._check_envelope(write)
            if write.change != "PATCH":
                self._cleaned(write)
        except Refusal as refusal:
            refusal.write = write
            return refusal
        return None

    def is_timeseries(self, write: Write) -> bool:
        return write.aspect in self._registry.aspects and self._registry.aspects[write.aspect].timeseries

    def holds_other_than(self, write: Write) -> bool:
        current = self._versions.get(write.urn, {}).get(write.aspect)
        return bool(current and not self.refusal_on_sight(write) and current.value != self._cleaned(write)[0])

    def lose(self, kind: Any, reason: str, write: Write) -> None:
        try:
            content = encode(without_clocks(wire.decode(write.body)))
        except wire.Malformed:
            content = write.body
        self.losses.add(Loss(kind, reason, write.urn, write.aspect, content.decode(errors="replace")))

    def _put(self, holder: dict[Any, Any], key: Any, value: Any) -> Any:
        if self._undo is not None:
            self._undo.append((holder, key, holder.get(key)))
        holder[key] = value
        return value

    def _write(self, write: Write) -> bool:
        urn, name = write.urn, write.aspect
        timeseries = self._check_envelope(write)
        versions = self._versions.get(urn)
        current = versions.get(name) if versions else None
        unknown: validation.Unknown = []
        version: Version | None
        if write.change == "PATCH":
            # A patch may change the stored aspect in place, so its conditions come first.
            if write.headers:
                self._conditions_hold(write, versions, current)
            version = self._patched(write, current, unknown)
        else:
            value, unknown = self._cleaned(write)
            if (write.headers or write.change != "UPSERT") and not self._conditions_hold(
                write, versions, current
            ):
                if current:
                    self._note_kind(write)
                return False
            version = None if timeseries else _next_version(current, value)
        if versions is None:
            versions = self._put(self._versions, urn, {})
            if "\\u" in urn and urns.unescape(urn) != urn:
                self.losses.add(Loss("damaged", "non-ASCII characters in the URN are escaped twice", urn, ""))
        if timeseries:
            series = self._events.setdefault(urn, {}).setdefault(name, {})
            self._put(series, encode(value), value)
        else:
            self._note_kind(write, is_new=current is None)
            if self._is_live:
                # Even a write that changes nothing replaces it.
                self._put(self._run_ids, (urn, name), write.run_id or wire.NO_RUN_ID)
            if version is not current:
                self._put(versions, name, version)
        for field, held in unknown:
            content = encode(without_clocks(held)).decode()
            self.losses.add(Loss("trimmed", f"the schema has no field {field}", urn, name, content))
        if self._is_live:
            self._note_fragility(write, version)
        return True

    def _note_fragility(self, write: Write, version: Version | None) -> None:
        if problem := strict_urn_problem(write.urn):
            self.losses.add(Loss("fragile", f"the URN is not valid there: {problem}", write.urn, ""))
        if version and len(write.body) > MAX_TERM_BYTES and any(long_descriptions(version.value)):
            reason = f"a description is longer than {MAX_TERM_BYTES:,} bytes"
            self.losses.add(Loss("unindexed", reason, write.urn, write.aspect))

    def _check_release(self, write: Write, entity_type: str) -> None:
        deployment = self.deployment
        strict = deployment.quickstart and strict_urn_problem(write.urn)
        if problem := strict or deployment.unknown_env(write.urn):
            raise Refusal(Problem.URN, f"the URN is not valid: {problem}")
        if deployment.version == NEWEST:
            return
        if problem := deployment.unknown_env(write.body.decode(errors="replace")):
            raise Refusal(Problem.PATCH_RESULT if write.change == "PATCH" else Problem.SCHEMA, problem)
        is_of_run = (entity_type, write.aspect) == ("dataProcessInstance", "dataPlatformInstance")
        if is_of_run and not deployment.has("a run's platform instance"):
            raise Refusal(Problem.ASPECT_NAME, f"in {deployment.version} a run has no dataPlatformInstance")

    def _conditions_hold(
        self, write: Write, versions: dict[str, Version] | None, current: Version | None
    ) -> bool:
        if write.headers and not self.deployment.has("If-None-Match"):
            write = msgspec.structs.replace(write, headers=None)
        return _conditions_hold(write, versions, current)

    def _note_kind(self, write: Write, *, is_new: bool = False) -> None:
        """Record how an aspect was written.

        Of several kinds of write, the one that can erase most is kept.
        """
        kind, place = write.kind or _KINDS[write.change], (write.urn, write.aspect)
        earlier = self._kinds.get(place, REPLACED)
        if kind != earlier and (is_new or WRITE_KINDS.index(kind) > WRITE_KINDS.index(earlier)):
            self._put(self._kinds, place, kind)

    def _check_envelope(self, write: Write) -> bool:
        """Raise a Refusal, or say whether the aspect is a time series."""
        try:
            entity_type = urns.parse(write.urn).type
        except urns.InvalidUrn as error:
            raise Refusal(Problem.URN_SYNTAX, f"the URN is not valid: {error}") from None
        entity = self._registry.entities.get(entity_type)
        if entity is None:
            raise Refusal(Problem.ENTITY_TYPE, f"there is no entity type '{entity_type}'")
        if write.entity_type != entity_type and write.entity_type.lower() != entity_type.lower():
            raise Refusal(Problem.ENTITY_TYPE, f"entityType is '{write.entity_type}', unlike the URN's type")
        if problem := validation.entity_urn_problem(write.urn):
            raise Refusal(Problem.URN, f"the URN is not valid: {problem}")
        if write.change not in _KINDS:
            raise Refusal(Problem.UNSUPPORTED, f"a proposal cannot have the change type {write.change}")
        if write.kind is not None and write.kind not in WRITE_KINDS:
            raise Refusal(Problem.MALFORMED, f"'{write.kind}' is not a kind of write")
        if write.content_type != wire.JSON and (write.content_type, write.change) != (
            wire.JSON_PATCH,
            "PATCH",
        ):
            raise Refusal(Problem.UNSUPPORTED, f"the content type {write.content_type} is not supported")
        if write.aspect not in entity.aspects:
            raise Refusal(Problem.ASPECT_NAME, f"a {entity_type} has no aspect '{write.aspect}'")
        if self._is_live:
            self._check_release(write, entity_type)
        timeseries = self._registry.aspects[write.aspect].timeseries
        if timeseries and write.change != "UPSERT":
            raise Refusal(Problem.MALFORMED, "a time series takes only UPSERT")
        return timeseries

    def _cleaned(self, write: Write) -> tuple[Value, validation.Unknown]:
        key = (write.aspect, write.body)
        if self._memo and (known := self._memo.get(key)):
            return known
        unknown: validation.Unknown = []
        try:
            cleaned = validation.clean(write.aspect, wire.decode(write.body), unknown), unknown
        except wire.Malformed as error:
            raise Refusal(Problem.MALFORMED, f"the aspect cannot be read: {error}") from None
        except validation.Invalid as error:
            raise Refusal(Problem.SCHEMA, str(error)) from None
        if self._memo is not None:
            self._memo[key] = cleaned
        return cleaned

    def _patched(self, write: Write, current: Version | None, unknown: validation.Unknown) -> Version:
        from urnproof.gms import patch
        from urnproof.gms.large_aspects import Pieces

        try:
            change = patch.parse(write.body)
            if (change.array_primary_keys or change.force_generic_patch) and not self.deployment.has(
                "generic patch"
            ):
                raise Refusal(Problem.UNSUPPORTED, f"{self.deployment.version} takes no patch with keys")
            keying = patch.keying(write.aspect, change, self.deployment)
            # Only the newest release's patches are made quick for large aspects.
            is_quick = self.deployment.version == NEWEST
            if current and is_quick and not (current.pieces and current.pieces.keying == keying):
                current.pieces = Pieces.of(write.aspect, current.value, keying, change)
            changed = current.pieces.apply(change, unknown, self._put) if current and current.pieces else None
            if current and changed is not None:
                return Version(None, current.number + 1, time.time(), current.pieces) if changed else current
            unknown.clear()
            patched = patch.apply(write.aspect, current.value if current else None, change, self.deployment)
            return _next_version(current, validation.clean(write.aspect, patched, unknown))
        except wire.Malformed as error:
            raise Refusal(Problem.MALFORMED, f"the patch cannot be read: {error}") from None
        except (patch.PatchError, validation.Invalid) as error:
            problem = Problem.PATCH if isinstance(error, patch.PatchError) else Problem.PATCH_RESULT
            raise Refusal(problem, f"the patch fails: {error}") from None

    def delete(self, urn: str) -> tuple[int, int]:
        """Remove a whole entity, and count the aspects and the events that it had."""
        return len(self._versions.pop(urn, ())), sum(map(len, self._events.pop(urn, {}).values()))

    def urns(self) -> list[str]:
        return sorted(self._versions)

    def read(self, urn: str) -> dict[str, Version]:
        """An entity's aspects, with those that a server adds on its first write. Empty if there is none."""
        if urn not in self._versions:
            return {}
        key = validation.key_aspect(urn)
        added = {self._registry.entities[urns.entity_type(urn)].key.name: key}
        if platform := _platform(urn):
            added["dataPlatformInstance"] = {"platform": platform}
        return {name: Version(value, 1, 0) for name, value in added.items()} | self._versions[urn]

    def run_id(self, urn: str, aspect: str) -> str:
        return self._run_ids.get((urn, aspect), wire.NO_RUN_ID)

    def events(self, urn: str, aspect: str) -> list[Value]:
        """The events of a time series, newest first."""
        series = self._events.get(urn, {}).get(aspect, {})
        return sorted(series.values(), key=lambda event: event["timestampMillis"])[::-1]

    def snapshot(self) -> Snapshot:
        entities: Entities = {
            urn: {name: canonical(name, version.value) for name, version in versions.items()}
            for urn, versions in self._versions.items()
        }
        for urn, by_aspect in self._events.items():
            for name, series in by_aspect.items():
                if series:
                    entities[urn][name] = canonical_events(name, series.values())
        kinds = {
            (urn, name): kind
            for (urn, name), kind in self._kinds.items()
            if kind != REPLACED and name in entities.get(urn, ())
        }
        return Snapshot(entities, frozenset(self.losses), kinds)

    def clocks(self) -> set[Clock]:
        """Every time and duration that is stored. A snapshot masks them."""
        aspects = [
            (urn, name, version.value)
            for urn, held in self._versions.items()
            for name, version in held.items()
        ]
        aspects += [
            (urn, name, event)
            for urn, held in self._events.items()
            for name, series in held.items()
            for event in series.values()
        ]
        return {
            Clock(urn, name, *found) for urn, name, value in aspects for found in clock_values(name, value)
        }


def _next_version(current: Version | None, value: Value) -> Version:
    if current and current.value == value:
        return current
    return Version(value, current.number + 1 if current else 1, time.time())


def _platform(urn: str) -> str | None:
    entity_type, parts = urns.parse(urn)
    if entity_type == "dataJob":
        return _platform(parts[0])
    if entity_type in ("dataFlow", "chart", "dashboard"):
        return f"urn:li:dataPlatform:{parts[0].lower()}"
    return parts[0] if entity_type in ("dataset", "mlModel", "mlModelGroup", "mlFeatureTable") else None


def _conditions_hold(write: Write, versions: dict[str, Version] | None, current: Version | None) -> bool:
    """Check a write's conditions.

    False if it asked to be skipped because its target exists. Other failures raise Refusal.
    """
    headers = {name.lower(): text for name, text in (write.headers or {}).items()}
    if (write.change == "CREATE" and current) or (write.change == "CREATE_ENTITY" and versions is not None):
        if headers.get("if-none-match") == "*":
            return False
        raise Refusal(Problem.EXISTS, f"{write.change} of something that exists")
    version = str(current.number if current else -1)
    if (expected := headers.get("if-version-match", version)) != version:
        raise Refusal(Problem.PRECONDITION, f"expected version {expected}, and it is {version}")
    for name, must_be_newer in (("if-modified-since", True), ("if-unmodified-since", False)):
        if name in headers:
            try:
                since = msgspec.convert(headers[name], datetime).timestamp()
            except msgspec.ValidationError:
                raise Refusal(Problem.MALFORMED, f"{name} is not an ISO 8601 instant") from None
            if (current is not None and current.modified > since) != must_be_newer:
                raise Refusal(Problem.PRECONDITION, f"the condition {name} {headers[name]} does not hold")
    return True
