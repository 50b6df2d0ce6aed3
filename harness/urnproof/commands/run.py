"""`urnproof run`: run each case, and check it against its golden, its expected edges and the invariants."""

import dataclasses
import shlex
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from functools import cached_property
from pathlib import Path

import msgspec

from urnproof.checks.verdict import Verdict
from urnproof.diff.graph import Level
from urnproof.environments import builds, identity, user_plugin
from urnproof.environments.interpreters import Interpreter
from urnproof.errors import InputError, RunError, nearest
from urnproof.files import write_atomically
from urnproof.gms.deployment import Deployment
from urnproof.processes import Processes
from urnproof.results import model
from urnproof.results.digests import Digests, forget, remember, reusable
from urnproof.results.files_read import FilesRead
from urnproof.results.model import Inputs, Origin, Result, Results
from urnproof.runner import judging, parallel
from urnproof.runner.execution import Execution
from urnproof.runner.judging import Judgement
from urnproof.runner.options import Options
from urnproof.runner.session import Session
from urnproof.services.pool import Services
from urnproof.suite import unchecked
from urnproof.suite.cases import INGESTION, Case, Outage, UserPipelines
from urnproof.suite.matrix import CONTROL, OFFICIAL, Cell, distribution
from urnproof.suite.suite import Pair, Plan, Selection, Suite


def command(suite: Suite, verb: str, cell: str, pair: Pair, *more: str) -> str:
    where = ["--suite", str(suite.named)] if suite.named else []
    return shlex.join(["urnproof", verb, *where, "--cell", cell, "--case", pair.case.name, *more])


def accept_advice(session: Session, case: Case, result: Result) -> list[str]:
    """Draft the file that would accept what was not checked, and say how to use it."""
    if not (result.coverage and result.coverage.open_gaps):
        return []
    draft = session.log(case).with_name(unchecked.DRAFT)
    write_atomically(draft, unchecked.draft(result.coverage))
    place = f"`own.unchecked` in {case.folder / 'case.yaml'}"
    return [f"# to accept that, write the reasons in a copy of {draft}, and name it as {place}"]


def _commit() -> str | None:
    """The commit that is checked out in the current folder, with `-dirty` if its files were changed."""
    asked = ["git", "describe", "--always", "--abbrev=12", "--exclude=*", "--dirty"]
    try:
        return subprocess.check_output(asked, stderr=subprocess.DEVNULL, text=True, timeout=10).strip()
    except (OSError, subprocess.SubprocessError):
        return None


def for_real_server(plan: Plan) -> Plan:
    """The cases that need no injected fault and no other kind of server."""
    specs = ((pair, pair.case.spec) for pair in plan)
    kept = [
        pair
        for pair, spec in specs
        if not spec.outage and spec.server == Deployment() and spec.gms != "kafka"
    ]
    if not kept:
        raise InputError(
            "--gms: every selected case needs a fault or a kind of server that only the mock can give"
        )
    return kept


def _can_run(case: Case, replaced: Cell) -> bool:
    # A build of a known emitter that has lost its package must fail, and not be passed over.
    is_stranger = replaced.emitter == replaced.distribution
    package = case.spec.imports if is_stranger else None
    return case.suits(replaced.api) and not (
        package and builds.lacks_package(replaced.requirement or "", package)
    )


@dataclasses.dataclass(frozen=True)
class Check:
    """A run of a suite.

    `level` overrides each emitter's own, and `emitters` are wheels, folders or requirements to run in the
    cells.
    """

    suite: Suite
    level: Level | None = None
    emitters: Sequence[str] = ()

    @cached_property
    def built(self) -> list[builds.Build]:
        with ThreadPoolExecutor(1) as pool, Processes() as processes:
            building = [pool.submit(builds.prepare, given, processes) for given in self.emitters]
            if building:
                # A build takes seconds in other processes, in which time the whole suite can be read.
                self.suite.leftovers()
            return [build.result() for build in building]

    @property
    def emitter_options(self) -> list[str]:
        return [word for given in self.emitters for word in ("--emitter", given)]

    def plan(self, selection: Selection) -> Plan:
        """The cells and cases to run.

        With the user's emitter, the selected cells of a stack become one cell.
        """
        wanted = [build.requirement for build in self.built]
        plan = self.suite.plan(selection)
        if not wanted:
            return plan
        cells = {}
        plan = [pair for pair in plan if not pair.cell.spec.latest] or plan
        for pair in plan:
            if pair.cell.stack not in cells:
                cells[pair.cell.stack] = user_plugin.replace(self.suite.matrix, pair.cell, wanted)
        for given, requirement in zip(self.emitters, wanted, strict=True):
            name = distribution(requirement)
            if not any(name in map(distribution, cell.requirements) for cell in cells.values()):
                raise InputError(f"--emitter: {given} is the plugin of none of the selected cells")
        replaced = {
            (pair.cell.stack, pair.case.name): dataclasses.replace(pair, cell=cells[pair.cell.stack])
            for pair in plan
            if _can_run(pair.case, cells[pair.cell.stack])
        }
        if not replaced:
            raise InputError(
                f"--emitter: {self.emitters[0]} lacks a setting or a module of every selected case"
            )
        return list(replaced.values())

    @classmethod
    def for_emitter(cls, suite: Suite, given: Sequence[str], selection: Selection) -> tuple["Check", Plan]:
        """The plan for one emitter: a name in the matrix, for its own cells, or builds to put into the
        selected cells.
        """
        names = {cell.emitter for cell in suite.matrix.cells.values()} - {CONTROL}
        for text in given:
            if text in names and len(given) > 1:
                raise InputError(
                    f"--emitter: '{text}' names an emitter of the matrix, so it must stand alone"
                )
            if text not in names and not (Path(text).exists() or set(text) & set("=@<>")):
                raise InputError(
                    f"--emitter: '{text}' is not an emitter, wheel, folder or pin. {nearest(text, names)}"
                )
        check = cls(suite, emitters=() if given[0] in names else given)
        return check, [
            pair for pair in check.plan(selection) if check.emitters or pair.cell.emitter == given[0]
        ]

    def level_of(self, cell: Cell) -> Level:
        return (
            self.level
            or self.suite.matrix.level
            or (Level.ASPECTS if cell.emitter == OFFICIAL else Level.GRAPH)
        )

    def inputs(self, plan: Plan, image: Interpreter | None = None) -> list[Inputs | None]:
        digests, cells = Digests(self.suite), {pair.cell.name: pair.cell for pair in plan}
        installed = {name: identity.installed(cell, image) for name, cell in cells.items()}
        return [
            digests.of(pair, self.level_of(pair.cell), known)
            if (known := installed[pair.cell.name])
            else None
            for pair in plan
        ]

    def _origin(self, selection: Selection | None) -> Origin:
        now = datetime.now(timezone.utc).isoformat(timespec="seconds")
        if selection is None:
            return Origin(now, _commit(), built_from=tuple(self.emitters))
        tier = selection.effective_tier
        chosen = {
            "--tier": [tier],
            "--cell": selection.cells,
            "--case": selection.cases,
            "--mode": [selection.mode],
        }
        words = [
            word for option, values in chosen.items() for value in values if value for word in (option, value)
        ]
        whole = self.plan(Selection(tier, ["*"])) if self.emitters else []
        needed = sum(not pair.cell.spec.latest for pair in whole)
        return Origin(now, _commit(), shlex.join(words), tier, tuple(self.emitters), needed)

    def run(
        self,
        plan: Plan,
        options: Options,
        shard: tuple[int, int] | None = None,
        selection: Selection | None = None,
    ) -> Results:
        """`selection` is that of which the plan was made, if there is one."""
        started, origin = time.monotonic(), self._origin(selection)
        # A run that is cut short must not leave an earlier run's verdicts to be read as its own.
        if options.out.is_dir():
            (options.out / model.FILE).unlink(missing_ok=True)
        problems = self.suite.leftovers()
        keys = [(pair.cell.name, pair.case.name) for pair in plan]
        # A real server is an input that has no digest, so its results are no evidence for the gate.
        digests = [None] * len(plan) if options.server else self.inputs(plan, options.image)
        inputs = dict(zip(keys, digests, strict=True))
        reads = FilesRead(self.suite.root)
        found = {
            key: reusable(options.out, *key, inputs[key], reads) if options.changed else None for key in keys
        }
        pending = [pair for key, pair in zip(keys, plan, strict=True) if found[key] is None]
        if pending:
            for pair in pending:
                forget(options.out, pair.cell.name, pair.case.name)
            fresh = parallel.run(
                self.suite, pending, lambda *arguments: self.judge(*arguments).result, options, self.rerun
            )
            # If a file was edited meanwhile, nobody knows which version ran.
            later = dataclasses.replace(self, suite=Suite(self.suite.root)).inputs(pending, options.image)
            for result, after in zip(fresh, later, strict=True):
                key = result.cell, result.case
                found[key] = kept = msgspec.structs.replace(
                    result, inputs=after if after == inputs[key] else None, built_from=list(self.emitters)
                )
                remember(options.out, kept)
        seconds = round(time.monotonic() - started, 3)
        outcome = Results(
            results=list(filter(None, found.values())),
            problems=problems,
            seconds=seconds,
            shard=shard,
            origins=[origin],
        )
        outcome.write(options.out)
        return outcome

    def rerun(self, pair: Pair) -> str:
        """The command that runs one case again, and neither replaces nor reports any results."""
        more = self.emitter_options + (["--level", self.level.value] if self.level else [])
        more += ["--mode", "real"] * (pair.mode == "real")
        more += ["--no-report"] * bool(self.suite.matrix.reporting.reporting)
        return command(self.suite, "run", pair.cell.selector, pair, *more, "--out", str(model.REPRODUCED))

    def judge(self, session: Session, services: Services, pair: Pair) -> Judgement:
        cell, case = pair.cell, pair.case
        healthy = None
        if session.emitter and case.spec.outage and case.spec.outage.loses_nothing:
            faultless = dataclasses.replace(case, spec=msgspec.structs.replace(case.spec, outage=Outage()))
            healthy = session.execute(faultless, services).snapshot
        executed = dataclasses.replace(session.execute(case, services), healthy=healthy)
        if not session.emitter:
            return judging.of_control(pair, executed)
        catalog = None
        if case.spec.truth and case.spec.truth.source == INGESTION:
            catalog = services.catalog(case.spec.services)
            judging.check_against_ingestion(case.spec, catalog)
        reference = self.suite.reference(case, cell)
        recorded, stack = reference or (case, cell.golden_stack)
        record = command(
            self.suite, "record", f"{stack}-{OFFICIAL}", dataclasses.replace(pair, case=recorded)
        )
        golden = None
        if reference:
            if not (golden := self.suite.goldens.find(recorded.name, stack)):
                raise RunError(f"there is no golden for {stack}. Run: {record}")
        elif not (case.spec.silent or case.spec.outage or case.spec.truth):
            raise RunError(
                "the official plugin has no usable golden of this case, so it needs `truth` to prove anything"
            )
        level = self.level_of(cell)
        listed = self.suite.excused(cell, case)
        # Approved output is that of the cell's own versions, on the mock.
        approved = None if session.environment.foreign or session.live else self.suite.approved(cell, case)
        expected = [stored.snapshot(case.spec.secrets) if stored else None for stored in (golden, approved)]
        judged = judging.of_emitter(pair, executed, expected[0], level, listed, catalog, expected[1])
        approve = command(
            self.suite, "record", cell.selector, pair, *(self.emitter_options or ["--emitter", cell.emitter])
        )
        facts: dict[str, object] = {
            "emitter": session.emitter,
            "snapshot": str(session.snapshot_path(case)),
            "golden": golden and str(golden.path),
        }
        if case.spec.own:
            facts |= self._traces(case.spec.own, executed)
        edited = [
            (name, again)
            for stored, name, again in ((golden, "golden", record), (approved, "approved output", approve))
            if stored and stored.edited
        ]
        if edited:
            facts |= {
                "reason": f"the {edited[0][0]} has been edited since it was recorded",
                "next": [edited[0][1]],
            }
            facts |= {"verdict": Verdict.ERROR} if judged.result.passed else {}
        elif judged.result.verdict is Verdict.ERROR:
            facts["next"] = accept_advice(session, case, judged.result)
        elif judged.result.approved == "differs" and not (
            judged.unlisted or (judged.compared and judged.compared.findings)
        ):
            facts["next"] = [f"{approve}   # if the difference is right"]
        elif judged.result.verdict is Verdict.DIFFERS and not (case.twin_of or cell.spec.latest):
            moved = cell.emitter == OFFICIAL and judged.compared and judged.compared.findings
            if moved and self.emitters:
                record = command(
                    self.suite, "record", cell.selector, pair, "--goldens", *self.emitter_options
                )
            elif golden and golden.built_from:
                facts["reason"] = f"the golden was recorded from {', '.join(golden.built_from)}"
            propose = command(
                self.suite, "record", cell.selector, pair, "--divergences", *self.emitter_options
            )
            facts["next"] = [f"{record if moved else propose}   # if the difference is right"]
        return dataclasses.replace(judged, result=msgspec.structs.replace(judged.result, **facts))

    def _traces(self, own: UserPipelines, executed: Execution) -> dict[str, object]:
        """The digests of the files that a user's own pipelines read, and why that list may be incomplete."""
        paths = {note.read for note in executed.journal if note.read}
        reads, changing = FilesRead(self.suite.root).digests(paths, executed.started)
        causes = [changing, *(note.untraced for note in executed.journal)]
        causes += ["they may dial a server"] * bool(own.allow_hosts)
        return {"reads": reads, "untraced": next(filter(None, causes), None)}
