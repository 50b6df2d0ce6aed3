"""`urnproof capture`: run the user's own DAGs or jobs once in a cell, and keep what the plugin sent."""

import dataclasses
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from urnproof.checks.coverage import Coverage
from urnproof.checks.gaps import gap_lines
from urnproof.diff.findings import count, printable, render
from urnproof.diff.snapshots import loss_findings
from urnproof.environments import user_locks, user_packages
from urnproof.environments.installer import Installer
from urnproof.environments.user_environment import Side
from urnproof.errors import RunError
from urnproof.files import write_atomically
from urnproof.processes import Processes
from urnproof.render import coverage
from urnproof.reporters.masking import replace_url_secrets
from urnproof.runner import session
from urnproof.runner.execution import Execution, Work, unknown_setting
from urnproof.runner.judging import stale_acceptances
from urnproof.runner.options import Options
from urnproof.runner.reuse import Earlier
from urnproof.suite import cases, user_config
from urnproof.suite.cases import Spec, UserPipelines
from urnproof.suite.suite import Suite

# Given more settings and the pipelines to keep to, it captures again, and runs no task body.
Again = Callable[[Mapping[str, Any], Sequence[str]], Execution]


def spec_for(
    side: Side,
    own: UserPipelines,
    env: dict[str, str],
    settings: dict[str, Any],
    deadline: float,
    say: Callable[[str], None],
) -> Spec:
    given = Spec(
        guards="",
        orchestrator=side.cell.spec.orchestrator,
        own=own,
        env=env,
        settings=settings,
        deadline=deadline,
    )
    return cases.with_user_config(given, Path(), say)


@contextmanager
def resolving(options: Options, processes: Processes) -> Iterator[Installer]:
    """An installer for resolving a user's packages, which comes before anything is installed."""
    options.status("resolving your packages")
    # uv's output may quote a URL with a password, so no log keeps it.
    with tempfile.NamedTemporaryFile(prefix="urnproof-", buffering=0) as log:
        try:
            yield Installer(processes, log)
        except RunError as error:
            raise RunError(replace_url_secrets(str(error))) from None


def is_installed_by_us(side: Side, options: Options) -> bool:
    return not (side.interpreter or (options.image and options.image.has(side.cell.spec.producer)))


def settled(side: Side, options: Options) -> Side:
    if not is_installed_by_us(side, options):
        return side
    with Processes() as processes, resolving(options, processes) as installer:
        return Side(user_locks.settled(side.cell, installer, options.say))


def can_have(suite: Suite, cell: str, pins: Sequence[str], options: Options) -> bool:
    """Whether the cell resolves with these pins in the place of its own."""
    try:
        settled(Side(user_packages.customised(suite.cell(cell), pins, (), None)), options)
    except RunError:
        return False
    return True


@contextmanager
def capturing(
    side: Side, spec: Spec, options: Options, processes: Processes, name: str, *, reuses: bool = False
) -> Iterator[tuple[Execution, Again]]:
    """Capture one side, and keep its cell running so that it can capture again.

    `name` is the folder for its logs. If it `reuses` the last capture there, the cell starts only if it must.
    """
    assert spec.own
    cell, source = dataclasses.replace(side.cell, name=name), Path(spec.own.path)
    options = dataclasses.replace(options, image=side.interpreter or options.image)
    log = options.setup_log(cell)
    write_atomically(log, b"")
    try:
        with ExitStack() as stack:

            @cache
            def started() -> session.Session:
                sources = cases.source_folders(spec)
                return stack.enter_context(session.start(cell, "fast", spec, options, processes, sources))

            def run(reused: Mapping[str, str]) -> Execution:
                nonlocal log
                ready = started()
                options.status(f"{name}: running {source}")
                log = ready.folder / "capture.log"
                return ready.perform(Work(source, spec, {}, options.jobs, traced=reuses, reused=reused), log)

            def again(settings: Mapping[str, Any], only: Sequence[str]) -> Execution:
                assert spec.own
                idle = msgspec.structs.replace(spec.own, execute=False)
                changed = msgspec.structs.replace(spec, own=idle, settings={**spec.settings, **settings})
                work = Work(source, changed, {}, options.jobs, only)
                return started().perform(work, options.folder(cell) / "settings.log")

            if reuses:
                key = session.installed(cell, spec, options, processes).key
                executed = _reusing(Earlier(options.folder(cell), cell, key, spec), run, name, options.say)
            else:
                executed = run({})
            session.require_pipelines(executed, source)
            if executed.runs and not (executed.snapshot.entities or executed.coverage.gaps):
                raise RunError("the emitter loaded but stored nothing")
            yield executed, again
    except RunError as error:
        raise RunError(f"{name}: {error}\nlog: {log}") from None


def _reusing(
    earlier: Earlier, run: Callable[[Mapping[str, str]], Execution], name: str, say: Callable[[str], None]
) -> Execution:
    if whole := earlier.whole:
        say(f"{name}: reused, as nothing that it read has changed")
        return whole
    executed = run(earlier.reusable())
    if executed.reused:
        executed = earlier.joined(executed) or run({})
    if executed.reused:
        say(f"{name}: {count(len(executed.reused), 'pipeline')} reused from files that have not changed")
    earlier.replace_with(executed)
    return executed


def capture(side: Side, spec: Spec, options: Options) -> Execution:
    name = side.cell.name if side.interpreter is None else "own"
    side = settled(side, options)
    with Processes() as processes, capturing(side, spec, options, processes, name) as (executed, _):
        return executed


def require_settings(names: Iterable[str], executions: Sequence[Execution], plugin: str) -> None:
    """Refuse a setting from the command line that no plugin has read.

    It is probably a typo, and would change nothing.
    """
    valid = sorted({name for executed in executions for name in executed.settings})
    for name in user_config.passed_on(dict.fromkeys(names)):
        if name.lower() not in valid:
            raise unknown_setting(name, valid, plugin)


def summary(executed: Execution, seen: Coverage, stale: Sequence[str], out: Path) -> str:
    lines = []
    for run in executed.runs:
        others = [f"{task} {state}" for task, state in sorted(run.tasks.items()) if state != "success"]
        lines.append(f"{run.pipeline}: {run.ends}{' (' + ', '.join(others) + ')' if others else ''}")
    lines += [*gap_lines(seen.gaps, with_options=True), *coverage.leak_lines(executed.leaks)]
    lines += [f"refused a connection to {address}" for address in executed.refused]
    lines += render([*loss_findings(executed.snapshot.losses), *stale_acceptances(stale)]).splitlines()
    written = f"Wrote {count(len(executed.snapshot.entities), 'entity')} to {out}"
    lines.append(written if executed.runs else f"No pipeline ran, so {out} is not written")
    return "\n".join([coverage.to_text(seen), "", *map(printable, lines)])
