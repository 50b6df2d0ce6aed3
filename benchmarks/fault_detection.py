"""How many mechanical one-line faults in the official plugins, or in ours, are caught?

    python benchmarks/fault_detection.py [--seed TEXT] [--faults N] [--cell GLOB]... [--most-cases N]

It runs the cells once to learn which case reaches which line. Then it puts each fault into a private copy of
the plugin, and runs the cases that reach its line until one does not pass. With cells of our emitters, their
tests count too. See docs/suite-reach.md.
"""

import ast
import dataclasses
import random
import re
import subprocess
import tempfile
import uuid
import zipfile
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import click

import one_line_faults
from emitter_tests import EmitterTests
from one_line_faults import Fault
from urnproof.commands.run import Check
from urnproof.environments import virtualenv
from urnproof.environments.installer import Installer
from urnproof.errors import UrnproofError
from urnproof.files import write_atomically
from urnproof.processes import Processes
from urnproof.results.reach import Reach, Sources
from urnproof.runner import measuring, session
from urnproof.runner.options import Options
from urnproof.services.pool import Services
from urnproof.suite.matrix import Cell
from urnproof.suite.suite import Pair, Selection, Suite

CELLS = ("airflow3.4-*-official", "dagster1.13-official", "dagster1.13-snowflake-official")
# A case that reaches many of the lines this near to a fault is likely to be about that code.
NEAR = 15
# Airflow imports these as it looks for providers, which a cell does once, before any case.
LOADED_EARLY = ("datahub_airflow_plugin/__init__.py", "datahub_airflow_plugin/_version.py")


class Bench:
    """Runs cases on private copies of the plugins, into which one fault at a time is put."""

    def __init__(self, check: Check, options: Options, stack: ExitStack) -> None:
        self._check, self._options = check, options
        self._processes = stack.enter_context(Processes())
        self._services = Services(check.suite, self._processes, options.out / "services.log", print, print)
        stack.enter_context(self._services)
        self._sessions: dict[Hashable, session.Session] = {}
        # Sessions that have the plugin loaded do not outlive a fault. The others load it in each case.
        self._lasting, self._passing = stack.enter_context(ExitStack()), stack.enter_context(ExitStack())
        self._passing_kinds: list[Hashable] = []
        self.last_cause = ""
        self._paths: dict[str, Path] = {}
        self.sources: dict[str, bytes] = {}

    def find_sources(self, plan: Sequence[Pair]) -> None:
        for cell in {pair.cell.distribution: pair.cell for pair in plan}.values():
            found = installed(cell, self._processes)
            self._paths |= {file: found.root / file for file in found.files}
        self.sources = {file: path.read_bytes() for file, path in self._paths.items()}

    def first_to_catch(self, fault: Fault | None, pairs: Sequence[Pair]) -> Pair | None:
        """The first case that does not pass with the fault in the plugin."""
        path = self._paths[fault.file] if fault else None
        is_early = bool(fault and fault.file in LOADED_EARLY)
        self._end_sessions(lasting_too=is_early)
        try:
            if fault and path:
                # A new file, as uv links all files that have the same content, in every environment.
                write_atomically(path, fault.applied(self.sources[fault.file]))
                for compiled in path.parent.glob(f"__pycache__/{path.stem}.*"):
                    compiled.unlink()
            return self._first_to_fail(pairs)
        finally:
            if fault and path:
                write_atomically(path, self.sources[fault.file])
            self._end_sessions(lasting_too=is_early)

    def _end_sessions(self, *, lasting_too: bool) -> None:
        self._passing.close()
        while self._passing_kinds:
            del self._sessions[self._passing_kinds.pop()]
        if lasting_too:
            self._lasting.close()
            self._sessions.clear()

    def _first_to_fail(self, pairs: Sequence[Pair]) -> Pair | None:
        jobs = self._options.jobs
        with ThreadPoolExecutor(jobs) as pool:
            running = []
            for pair in pairs:
                try:
                    started = self._session(pair)
                except UrnproofError:
                    return pair
                running.append(pool.submit(self._failure, started, pair))
                # A real orchestrator takes one case at a time.
                while len(running) >= (1 if pair.mode == "real" else jobs):
                    if failure := running.pop(0).result():
                        return failure
            return next(filter(None, (future.result() for future in running)), None)

    def _failure(self, started: session.Session, pair: Pair) -> Pair | None:
        try:
            result = self._check.judge(started, self._services, pair).result
        except UrnproofError as error:
            self.last_cause = str(error)
            return pair
        if not result.passed:
            self.last_cause = result.reason or result.findings[0].summary
        return None if result.passed else pair

    def _session(self, pair: Pair) -> session.Session:
        cell, spec = pair.cell, pair.case.spec
        if (kind := session.kind(cell, pair.mode, spec)) not in self._sessions:
            lasts = pair.mode == "fast" and cell.spec.producer.loads_installed_plugins
            starting = session.start(cell, pair.mode, spec, self._options, self._processes, [])
            self._sessions[kind] = (self._lasting if lasts else self._passing).enter_context(starting)
            self._passing_kinds += [] if lasts else [kind]
        return self._sessions[kind]


def installed(cell: Cell, processes: Processes) -> Sources:
    with tempfile.NamedTemporaryFile() as log:
        return measuring.sources(cell, virtualenv.prepare(cell, Installer(processes, log), print))


def private_wheel(cell: Cell, folder: Path) -> str:
    """A wheel of the cell's plugin. One more file makes it unique, so no other run shares its folder."""
    with Processes() as processes:
        root = installed(cell, processes).root
    [metadata] = root.glob(f"{(cell.distribution or '').replace('-', '_')}-*.dist-info")
    wheel = folder / f"{metadata.stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(f"{cell.api.package}/private-copy.txt", uuid.uuid4().hex)
        for path in (*(root / str(cell.api.package)).rglob("*.py"), *metadata.iterdir()):
            archive.write(path, path.relative_to(root))
    return str(wheel)


@cache
def words_of(*folders: Path) -> set[str]:
    return {word for folder in folders for path in folder.glob("*.*") for word in words(path.read_text())}


def words(text: str) -> set[str]:
    return set(re.findall(r"\w{2,}", text.lower()))


def reaching(fault: Fault, source: bytes, plan: Sequence[Pair], reach: Reach) -> list[Pair]:
    """The cases that reach the fault's statement, the likeliest to catch it first.

    A case is likely if it reaches lines near the fault, or has words of its line, that few others do.
    """
    # Python reports a statement of several lines by any of them. A decorator comes before its statement.
    span = range(min(fault.statement_line, fault.node.lineno), (fault.node.end_lineno or 0) + 1)
    named = words(changed_text(fault)) | words(source.splitlines()[fault.node.lineno - 1].decode())
    traits: dict[int, set[int | str]] = {}
    for number, pair in enumerate(plan):
        if (lines := reach.by_case[pair.cell.name, pair.case.name][fault.file]).intersection(span):
            near = {line for line in lines if abs(line - fault.node.lineno) <= NEAR}
            traits[number] = {*near, *(named & words_of(pair.case.folder, pair.case.source))}
    commonness = Counter(trait for held in traits.values() for trait in held)

    def promise(number: int) -> tuple[bool, float]:
        is_quick = plan[number].mode == "fast" and not plan[number].case.spec.outage
        return is_quick, sum(1 / commonness[trait] for trait in traits[number])

    return [plan[number] for number in sorted(traits, key=promise, reverse=True)]


def drawn(sources: dict[str, bytes], seed: str, number: int) -> Iterator[Fault]:
    """Faults in random order, until `number` of them are not known to be harmless."""
    faults = [fault for file in sorted(sources) for fault in one_line_faults.in_file(file, sources[file])]
    print(f"{len(faults):,} faults are possible. The seed is {seed}.")
    random.Random(seed).shuffle(faults)
    for fault in faults:
        if number == 0:
            return
        number -= not fault.harmless
        yield fault


def changed_text(fault: Fault) -> str:
    before, after = ast.unparse(fault.node), fault.replacement
    if fault.kind == "argument dropped":
        call = ast.parse(after, mode="eval").body
        kept = set(map(ast.unparse, ast.iter_child_nodes(call)))
        dropped = (text for text in map(ast.unparse, ast.iter_child_nodes(fault.node)) if text not in kept)
        before = f"{next(dropped, '')} of {before.partition('(')[0]}"
    return before


def described(fault: Fault) -> str:
    return f"{fault.file}:{fault.node.lineno}\t{fault.kind}\t{changed_text(fault)[:80]}"


@click.command()
@click.option("--seed", help="Default: the hash of the last commit.")
@click.option("--faults", "number", type=click.IntRange(1), default=150, show_default=True)
@click.option("--cell", "cells", multiple=True, default=CELLS, show_default=True, metavar="GLOB")
@click.option("--case", "cases", multiple=True, metavar="GLOB")
@click.option("--most-cases", "most", type=click.IntRange(1), help="Give a fault up after so many cases.")
def main(
    seed: str | None, number: int, cells: tuple[str, ...], cases: tuple[str, ...], most: int | None
) -> None:
    seed = seed or subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
    suite, selection = Suite(), Selection(cells=cells, cases=cases)
    plugins = {pair.cell.requirement: pair.cell for pair in suite.plan(selection)}.values()
    if len({cell.spec.orchestrator for cell in plugins if cell.api.package}) < len(plugins):
        raise click.UsageError("--cell: select one release of one plugin for each of Airflow and Dagster")
    with ExitStack() as stack:
        options = Options(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="urnproof-"))))
        check = Check(suite, emitters=[private_wheel(cell, options.out) for cell in plugins])
        plan = check.plan(selection)
        reach = Reach()
        if failed := [
            result.case
            for result in check.run(plan, dataclasses.replace(options, reach=reach)).results
            if not result.passed
        ]:
            raise click.ClickException(f"these cases do not pass without a fault: {', '.join(failed)}")
        bench = Bench(check, options, stack)
        bench.find_sources(plan)
        is_ours = any(cell.source for cell in plugins)
        tests = EmitterTests(suite.matrix.path.parent, options.out / "project") if is_ours else None
        caught = 0
        for fault in drawn(bench.sources, seed, number):
            likeliest = reaching(fault, bench.sources[fault.file], plan, reach)[:most]
            name = tests.first_to_catch(fault, "parser") if tests and not fault.harmless else None
            pairs = [] if fault.harmless or name else likeliest
            catcher = bench.first_to_catch(fault, pairs)
            # A case that fails by itself, on a busy machine, has caught nothing.
            if catcher and bench.first_to_catch(None, [catcher]):
                raise click.ClickException(
                    f"{catcher.case.name} does not pass without a fault: {bench.last_cause}"
                )
            name = catcher.case.name if catcher else name
            if tests and not (name or fault.harmless):
                name = tests.first_to_catch(fault, "plain") or tests.first_to_catch(fault, "in cells")
            caught += bool(name)
            survived = f"SURVIVED {len(pairs)} cases" if pairs else "SURVIVED: no case reaches it"
            outcome = f"caught by {name}" if name else survived
            print(
                f"{described(fault)}\t{f'left out: {fault.harmless}' if fault.harmless else outcome}",
                flush=True,
            )
    print(f"Caught {caught} of {number} ({caught / number:.1%}).")


if __name__ == "__main__":
    main()
