"""`urnproof accept`: review what `record` proposed, and take it. No other code writes to `golden/`."""

import signal
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from urnproof.commands.record import proposals
from urnproof.diff import findings
from urnproof.diff.snapshots import diff
from urnproof.documents import check_patterns, matches
from urnproof.errors import InputError
from urnproof.files import write_atomically
from urnproof.metadata import urns
from urnproof.suite import divergences
from urnproof.suite.goldens import Golden
from urnproof.suite.matrix import OFFICIAL
from urnproof.suite.secrets import Secrets
from urnproof.suite.suite import Suite, store_of


@dataclass(frozen=True)
class _Proposal:
    emitter: str
    case: str
    stack: str
    old: Golden | None
    new: Golden


class Review:
    """The selected proposals. They are all checked before any is taken."""

    def __init__(self, suite: Suite, out: Path, cells: Sequence[str], cases: Sequence[str]) -> None:
        suite.check_writable()
        check_patterns(cells, suite.matrix.cells, "cell", f"{suite.matrix.path}: --cell")
        check_patterns(cases, suite.cases, "case", "--case")
        self._suite, self._proposed = suite, proposals(out)
        self._goldens = [
            _Proposal(emitter, case, stack, store_of(suite.goldens, emitter).find(case, stack), new)
            for emitter in (OFFICIAL, *self._proposed.approved_emitters())
            for case in store_of(self._proposed, emitter).cases()
            for stack in sorted(store_of(self._proposed, emitter).index(case))
            if matches(case, cases) and matches(f"{stack}-{emitter}", cells)
            if (new := store_of(self._proposed, emitter).find(case, stack))
        ]
        for golden in self._goldens:
            if golden.new.edited:
                raise InputError(
                    f"{golden.new.path}: it was edited, and goldens come only from runs; record it again"
                )
        # Drafts and leftovers belong to no one cell or case, so only an unfiltered review takes them.
        whole = not (cells or cases)
        drafts = sorted(self._proposed.root.glob("divergences/*.yaml")) if whole else []
        self._drafts = {path: divergences.load(path, suite.matrix.stacks, suite.cases) for path in drafts}
        self._merged = {
            path: _merge(suite.divergence_file(path.stem), new.divergences)
            for path, new in self._drafts.items()
        }
        self._unused = list(suite.unused()) if whole else []

    @property
    def empty(self) -> bool:
        return not (self._goldens or self._drafts or self._unused)

    def show(self) -> Iterator[str]:
        alike: dict[tuple[str, Path | None, Path], list[_Proposal]] = defaultdict(list)
        for golden in self._goldens:
            alike[golden.case, golden.old.path if golden.old else None, golden.new.path].append(golden)
        for group in alike.values():
            names = ", ".join(proposal.stack for proposal in group)
            first, case = group[0], self._suite.cases.get(group[0].case)
            whose = "" if first.emitter == OFFICIAL else f"approved output of {first.emitter}: "
            change = _change(first, case.spec.secrets if case else Secrets())
            source = f", from {' and '.join(first.new.built_from)}" if first.new.built_from else ""
            yield f"{whose}{first.case} on {names}{source}\n{textwrap.indent(change, '  ')}"
        for path, entries in self._drafts.items():
            yield f"divergences of {path.stem}\n{textwrap.indent(divergences.dump(entries).decode(), '  ')}"
        for store, name, stacks in self._unused:
            what = ", ".join(stacks) or "files that are not in the index"
            place = (store.root / name).relative_to(self._suite.goldens.root)
            yield f"{place}\n  unused, to be removed: {what}"

    def take(self) -> None:
        with _uninterrupted():
            for golden in self._goldens:
                store_of(self._suite.goldens, golden.emitter).put(
                    golden.case,
                    golden.stack,
                    golden.new.text().encode(),
                    golden.new.recorded_by,
                    golden.new.built_from,
                )
                store_of(self._proposed, golden.emitter).remove(golden.case, golden.stack)
            for path, entries in self._merged.items():
                write_atomically(self._suite.divergences_path(path.stem), divergences.dump(entries))
                path.unlink()
            for store, case, stacks in self._unused:
                store.remove(case, *stacks)


def _merge(current: divergences.File, new: list[divergences.Entry]) -> divergences.File:
    """Add new entries to a file.

    A cause that is already listed gains the new scopes and takes the new reason.
    """
    merged = {entry.cause: entry for entry in current.divergences}
    for entry in new:
        earlier = merged.get(entry.cause)
        merged[entry.cause] = (
            msgspec.structs.replace(earlier, reason=entry.reason, where=earlier.where + entry.where)
            if earlier
            else entry
        )
    return msgspec.structs.replace(current, divergences=list(merged.values()))


def _change(proposal: _Proposal, secrets: Secrets) -> str:
    new = proposal.new.snapshot()
    try:
        old = proposal.old.snapshot(secrets) if proposal.old else None
    except InputError:
        old = None
    if old is None:
        named = [urn for urn in sorted(new.entities) if urns.entity_type(urn) != "dataProcessInstance"]
        noun = "golden" if proposal.emitter == OFFICIAL else "output"
        heading = f"new {noun} of {findings.count(len(new.entities), 'entity')}; besides runs:"
        return "\n".join([heading, *(f"  {findings.printable(urn)}" for urn in named)])
    versions = ", ".join(f"{name} {version}" for name, version in proposal.new.recorded_by.items())
    said = ", and saying how each aspect was written" if old.kinds is None else ""
    return findings.render(diff(old, new).findings) or f"the same snapshot, now recorded by {versions}{said}"


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C until the block has ended, so that `golden/` is never left half written."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
