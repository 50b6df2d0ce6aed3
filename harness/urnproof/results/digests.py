"""Digests of all that decides a verdict, and the reuse of results for which they have not changed."""

import importlib.metadata
from functools import cache as memo
from pathlib import Path
from typing import NamedTuple

import msgspec

import urnproof
from urnproof.diff.graph import Level
from urnproof.errors import InputError
from urnproof.files import digest, folder_digest, value_digest, write_atomically
from urnproof.metadata.patch_files import whole_text
from urnproof.reporters.masking import replace_url_secrets
from urnproof.results.files_read import FilesRead
from urnproof.results.model import Inputs, Result, case_folder
from urnproof.suite.cases import Case, LoadedPipelines, source_folders
from urnproof.suite.goldens import Golden
from urnproof.suite.matrix import Cell
from urnproof.suite.secrets import HIDDEN, masked
from urnproof.suite.suite import BUNDLED, Pair, Suite

_FILE = "result.json"


class Installed(NamedTuple):
    """The digests of a cell's emitter and of its other packages."""

    emitter: str
    lock: str


def of_harness() -> str:
    # The mock GMS takes its schemas from DataHub's package, and the stand-ins their tables from sqlglot.
    libraries = map(importlib.metadata.version, ("acryl-datahub", "sqlglot"))
    return digest(folder_digest(Path(urnproof.__file__).parent, BUNDLED), *libraries)


class Digests:
    """Computes the digests of a result's inputs.

    They ignore paths and line ends, so they are the same in any checkout.
    """

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        # A user's own code may be at the root of their suite, where runs write.
        written = [(suite.root / name).resolve() for name in ("reports", "golden")]
        self._folder = memo(lambda folder: folder_digest(folder.resolve(), *written))
        self._file = memo(lambda path: digest(whole_text(path)))
        self._harness = of_harness()

    def of(self, pair: Pair, level: Level, installed: Installed) -> Inputs:
        cell, case = pair.cell, pair.case
        return Inputs(
            emitter=installed.emitter,
            lock=installed.lock,
            case=self._case(case),
            golden=self._golden(case, cell),
            divergences=value_digest(self._suite.excused(cell, case)),
            level=level.value,
            mode=pair.mode,
            harness=self._harness,
            approved=self._stored(self._suite.approved(cell, case)),
        )

    def _case(self, case: Case) -> str:
        fixtures, tools = self._suite.root / "fixtures" / "services", self._suite.matrix.tools
        sources = source_folders(case.spec) if case.spec.own else [case.source]
        folders = [case.folder, *sources, *(fixtures / name for name in case.spec.services)]
        spec = case.spec
        lock = [self._file(tools.lock)] if tools and case.spec.services and tools.lock.exists() else []
        accepted = spec.own.accepted if isinstance(spec.own, LoadedPipelines) else []
        given = msgspec.to_builtins([spec.settings, spec.env, spec.connections, spec.variables, accepted])
        # The job that gates may not have the secrets of the job that ran.
        mask = spec.secrets.masker(msgspec.json.encode(given).decode(), HIDDEN)
        return value_digest(*map(self._folder, folders), *lock, masked(given, mask))

    def _golden(self, case: Case, cell: Cell) -> str:
        reference = self._suite.reference(case, cell) if cell.requirement else None
        golden = reference and self._suite.goldens.find(reference[0].name, reference[1])
        return "missing" if reference and not golden else self._stored(golden or None)

    def _stored(self, golden: Golden | None) -> str:
        if golden is None:
            return "none"
        try:
            return digest(golden.path.name, self._file(golden.path))
        except InputError:
            return "missing"


def remember(out: Path, result: Result) -> None:
    if result.passed and result.inputs:
        text = replace_url_secrets(msgspec.json.encode(result).decode())
        write_atomically(case_folder(out, result.cell, result.case) / _FILE, text.encode())


def forget(out: Path, cell: str, case: str) -> None:
    if (path := case_folder(out, cell, case) / _FILE).is_file():
        path.unlink()


def reusable(out: Path, cell: str, case: str, inputs: Inputs | None, reads: FilesRead) -> Result | None:
    """The stored result, if it passed with these same inputs.

    A failure is never reused, as the machine may have caused it.
    """
    try:
        kept = msgspec.json.decode((case_folder(out, cell, case) / _FILE).read_bytes(), type=Result)
    except (OSError, msgspec.DecodeError):
        return None
    same = inputs and (kept.cell, kept.case, kept.inputs) == (cell, case, inputs)
    return (
        msgspec.structs.replace(kept, reused=True)
        if same and kept.passed and not reads.outdated(kept)
        else None
    )
