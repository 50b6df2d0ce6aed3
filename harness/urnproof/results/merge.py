"""Reading the results of several shards as those of one run, and what changed since an earlier one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from urnproof.checks.verdict import Verdict
from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.results.model import FILE, FORMAT, REPRODUCED, Result, Results, case_folder

_WORST_FIRST = [Verdict.DIFFERS, Verdict.ERROR, Verdict.KNOWN, Verdict.MATCH, Verdict.SKIPPED]


class Unreadable(InputError):
    """A results file that is cut short or is not valid."""


class _Head(msgspec.Struct):
    format: int


def files(paths: Sequence[Path]) -> list[Path]:
    """The results files among these paths. A folder stands for every results.json below it."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not (inside := sorted(_below(path)) if path.is_dir() else [path] * path.exists()):
            raise InputError(
                f"{path}: {f'there is no {FILE} in it' if path.is_dir() else 'there is no such file'}"
            )
        found |= {file.resolve(): file for file in inside}
    return list(found.values())


def _below(folder: Path) -> Iterator[Path]:
    for file in folder.rglob(FILE):
        if file.parent == folder or file.resolve().parent.parts[-2:] != REPRODUCED.parts:
            yield file


def _with_harmless_command(result: Result) -> Result:
    """Some files of format 1 have commands with no `--out`, which would replace the results of the run."""
    if not result.command or " --out " in result.command:
        return result
    command = f"{result.command} --out {REPRODUCED}"
    following = [command if line == result.command else line for line in result.next]
    return msgspec.structs.replace(result, command=command, next=following)


def read(path: Path) -> Results:
    try:
        text = read_text(path)
        if (found := msgspec.json.decode(text, type=_Head).format) != FORMAT:
            raise InputError(f"{path}: it has format {found}, and this release reads format {FORMAT}")
        run = msgspec.json.decode(text, type=Results)
        return msgspec.structs.replace(run, results=list(map(_with_harmless_command, run.results)))
    except msgspec.ValidationError as error:
        raise Unreadable(f"{path}: it does not hold results: {error}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"{path}: it is cut off, or no JSON: {error}") from None
    except InputError as error:
        raise Unreadable(str(error)) from None


def missing_shards(runs: Sequence[Results]) -> list[str]:
    seen: dict[int, set[int]] = defaultdict(set)
    for number, total in (run.shard for run in runs if run.shard):
        seen[total].add(number)
    return [
        f"the results of shard {number}/{total} are missing"
        for total, numbers in sorted(seen.items())
        for number in range(1, min(total, 1000) + 1)
        if number not in numbers
    ]


@dataclass(frozen=True)
class Merged:
    run: Results
    parts: list[Results]
    folders: dict[tuple[str, str, str], Path]

    def kept(self, result: Result, name: str) -> Path | None:
        """A file that the case left beside its results.

        Paths inside the results are not trusted, and never opened.
        """
        root = self.folders[result.key]
        for path in (
            case_folder(root, result.cell, result.case) / name,
            case_folder(root, result.cell, name),
        ):
            if "\0" not in str(path) and path.is_file() and path.resolve().is_relative_to(root.resolve()):
                return path
        return None


def merge(paths: Sequence[Path]) -> Merged:
    return joined({path: read(path) for path in files(paths)})


def joined(runs: Mapping[Path, Results]) -> Merged:
    """The contents of several results files as one. Of two results for one case, the worse is kept."""
    chosen: dict[tuple[str, str, str], tuple[Result, Path]] = {}
    problems = [
        *(problem for run in runs.values() for problem in run.problems),
        *missing_shards(list(runs.values())),
    ]
    for path, run in sorted(runs.items(), key=lambda entry: entry[1].shard or (0, 0)):
        for result in run.results:
            other = chosen.setdefault(result.key, (result, path.parent))[0]
            if _WORST_FIRST.index(result.verdict) < _WORST_FIRST.index(other.verdict):
                chosen[result.key] = result, path.parent
    results = [result for result, _ in chosen.values()]
    seconds = round(sum(run.seconds for run in runs.values()), 3)
    origins = list(dict.fromkeys(origin for run in runs.values() for origin in run.origins))
    whole = Results(results=results, problems=list(dict.fromkeys(problems)), seconds=seconds, origins=origins)
    return Merged(whole, list(runs.values()), {key: folder for key, (_, folder) in chosen.items()})
