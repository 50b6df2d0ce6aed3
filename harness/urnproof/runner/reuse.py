"""Keeps a side's capture, and on the next `compare` reuses what no change can have affected."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import msgspec

from urnproof.diff.graph import mentioned
from urnproof.diff.lineage_graph import NAMED
from urnproof.files import value_digest, write_atomically
from urnproof.metadata import urns
from urnproof.metadata.snapshot import Snapshot
from urnproof.results import digests
from urnproof.results.files_read import FilesRead
from urnproof.runner.execution import Execution, Note
from urnproof.suite.cases import LoadedPipelines, Spec
from urnproof.suite.matrix import Cell
from urnproof.suite.secrets import HIDDEN, masked

# The machine may have caused a doubt of these ranks, so its pipeline always runs again.
_FAILURES = ("pipeline", "plugin", "state")


class _Kept(msgspec.Struct):
    inputs: str
    reads: dict[str, str]
    executed: Execution


class Earlier:
    """The last capture of one side, if its environment, settings and harness were the same as now."""

    def __init__(self, folder: Path, cell: Cell, environment_key: str, spec: Spec) -> None:
        own = spec.own
        assert isinstance(own, LoadedPipelines)
        given = [
            own.path,
            own.python_path,
            own.plugins,
            own.listed_rules,
            own.for_hooks,
            cell.api,
            spec.deadline,
        ]
        plain = msgspec.to_builtins([*given, spec.settings, spec.env, spec.connections, spec.variables])
        mask = spec.secrets.masker(msgspec.json.encode(plain).decode(), HIDDEN)
        self._inputs = value_digest(masked(plain, mask), environment_key, digests.of_harness())
        self._path, self._source = folder / "capture.msgpack", Path(own.path)
        # What a server or a task's body answers cannot be traced.
        self._may_keep = not (own.execute or own.allow_hosts)
        self._files = FilesRead(Path("/"), *folder.resolve().parents)
        try:
            kept = msgspec.msgpack.decode(self._path.read_bytes(), type=_Kept)
        except (OSError, msgspec.DecodeError):
            kept = None
        self._kept = kept if kept and kept.inputs == self._inputs and self._may_keep else None
        self._changed = self._files.changed(self._kept.reads) if self._kept else []

    @property
    def whole(self) -> Execution | None:
        """The capture, if nothing that it read has changed and nothing in it failed."""
        if self._kept and not (self._changed or _failed(self._kept.executed) or self._kept.executed.failed):
            return self._kept.executed
        return None

    def reusable(self) -> dict[str, str]:
        """The pipelines that need not run again, each with its file.

        Only files of pipelines may have changed, which no other code reads. Pipelines that share a dataset or
        a job with one of those run again too.
        """
        if not self._kept or self._kept.executed.leaks or self._kept.executed.snapshot.losses:
            return {}
        executed = self._kept.executed
        folder = self._source if self._source.is_dir() else self._source.parent
        files = {run.pipeline: run.file for run in executed.runs if run.file}
        own_files = {str(folder / name) for name in (*files.values(), *executed.failed)}
        shared = _shared(executed)
        if any(name in shared or not (name in own_files or name.endswith("/")) for name in self._changed):
            return {}
        stale = _failed(executed) | {
            name for name, file in files.items() if str(folder / file) in self._changed
        }
        stale = _with_neighbours(executed, stale)
        return {name: file for name, file in files.items() if name not in stale}

    def joined(self, fresh: Execution) -> Execution | None:
        """A capture with the reused pipelines added. None if they may not be the same after all."""
        assert self._kept
        old, names = self._kept.executed, set(fresh.reused)
        by_pipeline = _entities_by_pipeline(old)
        kept = set[str]().union(*(by_pipeline[name] for name in names))
        # A new file may be what an import or a search of an unchanged one now finds.
        if _shared(fresh) - _shared(old) or not _lasting(kept).isdisjoint(mentioned(fresh.snapshot.entities)):
            return None
        entities = {urn: aspects for urn, aspects in old.snapshot.entities.items() if urn in kept}
        kinds = {place: kind for place, kind in (old.snapshot.kinds or {}).items() if place[0] in kept}
        notes = [note for note in old.journal if note.read or _pipeline(note) in names]
        return dataclasses.replace(
            fresh,
            snapshot=Snapshot(
                entities | fresh.snapshot.entities,
                fresh.snapshot.losses,
                kinds | (fresh.snapshot.kinds or {}),
            ),
            runs=sorted(
                [*fresh.runs, *(run for run in old.runs if run.pipeline in names)],
                key=lambda run: run.pipeline,
            ),
            tasks=[*fresh.tasks, *(task for task in old.tasks if task.pipeline in names)],
            journal=[*fresh.journal, *notes],
            settings=sorted({*fresh.settings, *old.settings}),
        )

    def replace_with(self, executed: Execution) -> None:
        self._path.unlink(missing_ok=True)
        paths = {note.read for note in executed.journal if note.read}
        reads, changing = self._files.digests(paths, executed.started)
        is_refused = any(sent.write and sent.status != 200 for sent in executed.requests)
        if self._may_keep and not (changing or is_refused or any(note.untraced for note in executed.journal)):
            once = {
                msgspec.msgpack.encode(note): note
                for note in executed.journal
                if note.read or _pipeline(note)
            }
            requests = executed.requests if executed.leaks else []
            lean = dataclasses.replace(executed, states=[], requests=requests, journal=list(once.values()))
            write_atomically(self._path, msgspec.msgpack.encode(_Kept(self._inputs, reads, lean)))


def _pipeline(note: Note) -> str | None:
    about = note.doubt or note.of_task
    return about.pipeline if about else None


def _shared(executed: Execution) -> set[str | None]:
    return {note.read for note in executed.journal if note.shared}


def _failed(executed: Execution) -> set[str]:
    return {note.doubt.pipeline for note in executed.journal if note.doubt and note.doubt.rank in _FAILURES}


def _lasting(found: Collection[str]) -> set[str]:
    """Without users, tags and the like, which every pipeline writes alike."""
    return {urn for urn in found if urns.entity_type(urn) in NAMED}


def _entities_by_pipeline(executed: Execution) -> dict[str, set[str]]:
    """What each pipeline owns or refers to."""
    owned: dict[str, dict[str, dict[str, object]]] = defaultdict(dict)
    for urn, aspects in executed.snapshot.entities.items():
        if owner := executed.attribution.owner(urn):
            owned[owner[0]][urn] = aspects
    return defaultdict(set, {name: mentioned(entities) for name, entities in owned.items()})


def _with_neighbours(executed: Execution, pipelines: set[str]) -> set[str]:
    by_pipeline, users = _entities_by_pipeline(executed), defaultdict(set)
    for name, entities in by_pipeline.items():
        for urn in _lasting(entities):
            users[urn].add(name)
    found, pending = set(pipelines), list(pipelines)
    while pending:
        for urn in by_pipeline[pending.pop()]:
            pending += (new := users.pop(urn, set()) - found)
            found |= new
    return found
