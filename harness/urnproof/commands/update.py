"""`urnproof update`: locked stacks for the releases that the matrix does not have yet."""

import datetime
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import yaml
from packaging.requirements import Requirement
from packaging.version import Version

from urnproof.environments import locking
from urnproof.environments.installer import Installer
from urnproof.errors import RunError
from urnproof.files import read_text, write_atomically
from urnproof.processes import Processes
from urnproof.suite import locks, matrix
from urnproof.suite.matrix import OFFICIAL, Matrix, Stack, distribution


class Proposal(NamedTuple):
    name: str
    stack: Stack
    news: list[str]
    locks: dict[str, str]

    @property
    def text(self) -> str:
        fields = {key: value for key, value in msgspec.to_builtins(self.stack).items() if value is not None}
        return yaml.safe_dump({self.name: fields}, sort_keys=False, default_flow_style=None, width=106)


def _pin(requirement: str | None) -> Version | None:
    pins = (
        [clause.version for clause in Requirement(requirement).specifier if clause.operator == "=="]
        if requirement
        else []
    )
    return Version(pins[0]) if pins and "*" not in pins[0] else None


def _pins(stack: Stack) -> dict[str, Version]:
    named = [*stack.packages, *filter(None, [stack.emitters.get(OFFICIAL)])]
    return {distribution(requirement): pin for requirement in named if (pin := _pin(requirement))}


def _repinned(requirement: str, newest: dict[str, Version]) -> str:
    if not (pin := _pin(requirement)):
        return requirement
    return requirement.replace(f"=={pin}", f"=={newest[distribution(requirement)]}")


def propose(known: Matrix) -> Iterator[Proposal]:
    """Propose, for each orchestrator, a copy of its last stack that runs all cases, with every pin at its
    newest release.
    """
    whole = {name: stack for name, stack in known.stacks.items() if not (stack.cases or stack.latest)}
    bases = {stack.orchestrator: name for name, stack in whole.items() if not stack.borrows}
    for base in bases.values():
        stack, pinned = known.stacks[base], _pins(known.stacks[base])
        with Processes() as processes, tempfile.NamedTemporaryFile() as log:
            lock = Installer(processes, log).resolve(list(pinned), stack, options=["--no-deps"])
        newest = {
            name: max(Version(found), pinned[name]) for name, found in locks.pins(lock, stack.python).items()
        }
        others = [_pins(other) for other in whole.values() if other.orchestrator == stack.orchestrator]
        news = [
            f"{name} {found}"
            for name, found in newest.items()
            if all(pins.get(name) != found for pins in others)
        ]
        if news:
            yield _proposal(known, base, newest, news)


def _proposal(known: Matrix, base: str, newest: dict[str, Version], news: list[str]) -> Proposal:
    stack = known.stacks[base]
    emitters = dict(stack.emitters)
    emitters[OFFICIAL] = _repinned(emitters[OFFICIAL] or "", newest)
    packages = [_repinned(package, newest) for package in stack.packages]
    changes = {"packages": packages, "as_of": stack.as_of and datetime.date.today(), "note": None}
    wanted = msgspec.structs.replace(stack, emitters=emitters, upgrades=[base], **changes)
    name = _name(known, wanted)
    try:
        return Proposal(name, wanted, news, _locks(known, name, wanted))
    except RunError as error:
        if len(emitters) == 1:
            raise
        del emitters[OFFICIAL]
        note = (
            f"The official plugin does not install beside these releases, so this stack borrows from {base}."
        )
        wanted = msgspec.structs.replace(
            stack, emitters=emitters, borrows=base, upgrades=[], **changes | {"note": note}
        )
        try:
            return Proposal(name, wanted, news, _locks(known, name, wanted))
        except RunError:
            raise error from None


def _name(known: Matrix, stack: Stack) -> str:
    """A free name for a new stack: with minor versions if possible, else with full ones, else with the
    plugin's too.
    """
    first, *rest = [(distribution(package), pin) for package in stack.packages if (pin := _pin(package))] or [
        ("", Version("0"))
    ]
    parts = [
        (str(stack.orchestrator), first[1]),
        *((prefix, pin) for name, pin in rest if (prefix := stack.producer.stack_name_parts.get(name))),
    ]
    short, long = "".join(f"{a}{b.major}.{b.minor}" for a, b in parts), "".join(f"{a}{b}" for a, b in parts)
    names = (short, long, f"{long}-dh{_pin(stack.emitters[OFFICIAL])}")
    return next((name for name in names if name not in known.stacks), f"{long}-{datetime.date.today()}")


def _locks(known: Matrix, name: str, stack: Stack) -> dict[str, str]:
    trial = matrix.parse(_extended(known.path, Proposal(name, stack, [], {})), known.path)
    cells = [cell for cell in trial.cells.values() if cell.stack == name]
    return {cell.lock.name: text for cell, text in locking.resolve(trial, cells, upgrade=True)}


def _extended(path: Path, proposal: Proposal) -> str:
    """The text of `matrix.yaml`, comments included, with the proposed stack added after the last."""
    text = read_text(path).rstrip("\n") + "\n"
    root = yaml.compose(text, yaml.SafeLoader)
    sections = root.value if root else []
    at = [key.value for key, _ in sections].index("stacks")
    lines, indent = text.splitlines(keepends=True), " " * sections[at][1].value[0][0].start_mark.column
    end = sections[at + 1][0].start_mark.line if sections[at + 1 :] else len(lines)
    while lines[end - 1].startswith(("#", "\n")):
        end -= 1
    return "".join([*lines[:end], "\n", textwrap.indent(proposal.text, indent), *lines[end:]])


def write(proposal: Proposal, known: Matrix, out: Path | None) -> None:
    """Write a proposed stack and its locks under `out`, or else into the suite."""
    folder = out or known.path.parent
    for name, text in proposal.locks.items():
        write_atomically(folder / "fixtures" / "locks" / name, text.encode())
    if out:
        write_atomically(out / f"{proposal.name}.yaml", proposal.text.encode())
    else:
        write_atomically(known.path, _extended(known.path, proposal).encode())
