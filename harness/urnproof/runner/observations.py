"""What an execution shows beside its snapshot: violated invariants, and measurements."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from urnproof.checks import invariants
from urnproof.checks.invariants import Violation
from urnproof.diff.snapshots import diff
from urnproof.gms.server import PRODUCE
from urnproof.producers.interface import Api, Sent
from urnproof.runner.execution import Execution
from urnproof.suite.cases import Outage, Spec


def unlike_control(spec: Spec, executed: Execution) -> Iterator[Violation]:
    """The ways in which the emitter changed how the pipelines ended.

    They are compared with `case.yaml`. The control is checked against that too, so this is the same as
    comparing with the control.
    """
    for expected, ended in zip(spec.all_runs, [] if spec.own else executed.runs, strict=True):
        for name in sorted(expected.tasks.keys() | ended.tasks.keys()):
            wanted, state = expected.tasks.get(name, "absent"), ended.tasks.get(name, "absent")
            if wanted != state:
                yield Violation("harm", f"{ended.pipeline}.{name} ends as {state}, not {wanted}")
            elif (tries := ended.tries.get(name, 1)) != expected.tries.get(name, 1):
                yield Violation(
                    "harm", f"{ended.pipeline}.{name} has {tries} tries, not {expected.tries.get(name, 1)}"
                )
        if expected.ends != ended.ends and expected.tasks == ended.tasks:
            yield Violation("harm", f"{ended.pipeline} ends as {ended.ends}, not {expected.ends}")
    counted = Counter(note.count for note in executed.journal)
    for name, number in spec.counts.items():
        if counted[name] != number:
            yield Violation(
                "harm", f"there are {'more' if counted[name] > number else 'fewer'} {name} than {number}"
            )


def violations(spec: Spec, api: Api, executed: Execution) -> list[Violation]:
    found = [
        *unlike_control(spec, executed),
        *(Violation("secret", f"a secret is sent in {aspect}") for aspect in executed.leaks),
        *executed.wrong_clocks,
        *invariants.nothing_lost(executed.snapshot.losses),
    ]
    if spec.outage:
        # What is stored depends on when the GMS was reachable, so only the case's assertions speak of it.
        found += _outage(spec.outage, executed)
    else:
        found += [*_erasures(spec, executed), *invariants.flows_exist(executed.snapshot)]
        found += invariants.runs_end(executed.snapshot)
    found += [Violation("report", note.violation) for note in executed.journal if note.violation]
    accepted = (aspect for sent in executed.requests if sent.status == 200 for aspect in sent.aspects())
    found += spec.producer.violations(
        Sent(accepted, executed.snapshot, [run.ends for run in executed.runs]), api
    )
    if spec.writes and any(
        sent.write and sent.is_async != (spec.writes == "async") for sent in executed.requests
    ):
        found.append(Violation("mode", f"not every write is {spec.writes}"))
    if spec.gms == "kafka" and any(sent.write and sent.method != PRODUCE for sent in executed.requests):
        found.append(Violation("mode", "not every write goes through Kafka"))
    if spec.silent and executed.wrote:
        found.append(Violation("silence", "it writes, and the case expects silence"))
    return list(dict.fromkeys(found))


def _erasures(spec: Spec, executed: Execution) -> Iterator[Violation]:
    states = [*executed.states, executed.snapshot]
    for ended, before, after in zip([] if spec.own else executed.runs, states, states[1:], strict=False):
        if ended.ends != "success":
            yield from invariants.nothing_erased(
                before, after, invariants.KEPT_BY_FAILURE, f"a {ended.ends} run"
            )
    for before, after in pairwise(states):
        yield from invariants.runs_keep_their_job(before, after)
    unreported = invariants.KEPT_FOR_OTHERS
    for setting, kinds in invariants.CAPTURES.items():
        if str(spec.settings.get(setting)).lower() == "false":
            yield from invariants.nothing_erased(states[0], states[-1], kinds, f"a run with {setting} off")
            unreported -= kinds
    yield from invariants.seeds_survive(states[0], states[-1], unreported)


def _outage(outage: Outage, executed: Execution) -> Iterator[Violation]:
    measured = measures(executed)
    longest = max((note.seconds for note in executed.journal if note.held), default=0)
    if outage.held_at_most is not None and longest > outage.held_at_most:
        yield Violation("outage", f"one call holds the orchestrator for more than {outage.held_at_most:g} s")
    if outage.threads_at_most is not None and measured.get("threads", 0) > outage.threads_at_most:
        yield Violation("outage", f"a process has more than {outage.threads_at_most} threads")
    if executed.healthy and diff(executed.healthy, executed.snapshot).findings:
        yield Violation("outage", "what is stored is not what a run with no fault stores")
    if outage.finished_runs not in (None, measured["finished runs"]):
        yield Violation(
            "outage", f"{measured['finished runs']:g} of {outage.finished_runs} finished runs are stored"
        )


def measures(executed: Execution) -> dict[str, float]:
    measured: dict[str, float] = {
        "requests": len(executed.requests),
        "entities": len(executed.snapshot.entities),
        "finished runs": invariants.finished_runs(executed.snapshot),
        **Counter(note.count for note in executed.journal if note.count),
    }
    for note in executed.journal:
        if note.held:
            name = f"{note.held} held, seconds"
            measured[name] = round(measured.get(name, 0) + note.seconds, 3)
            measured["threads"] = max(measured.get("threads", 0), note.threads)
    return measured
