"""A case: a folder of DAGs or jobs, and a `case.yaml` that says how to run them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from urnproof.errors import InputError
from urnproof.suite import documents
from urnproof.suite.documents import Document, mistake
from urnproof.suite.matrix import Orchestrator, Setting

TaskState = Literal["success", "failed", "skipped", "upstream_failed", "canceled", "not_run"]
Service = Literal["athena"]
Text = Annotated[str, msgspec.Meta(min_length=1)]


class Run(Document, frozen=True, kw_only=True):
    """One run of a DAG or job, with the state in which it and every one of its tasks must end."""

    pipeline: str
    config: dict[str, Any] = {}
    ends: Literal["success", "failed", "canceled"] = "success"
    tasks: dict[str, TaskState]


class Spec(Document, frozen=True, kw_only=True):
    guards: Text
    orchestrator: Orchestrator
    requires: list[str] = []
    settings: dict[str, Setting] = {}
    env: dict[str, str] = {}
    connections: dict[str, dict[str, Any]] = {}
    services: list[Service] = []
    seed: str | None = None
    silent: bool = False
    # The slowest case takes about 5 s on an idle machine, so only a hang comes near this.
    deadline: Annotated[float, msgspec.Meta(gt=0, le=3000)] = 120
    runs: Annotated[list[Run], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Case:
    name: str
    folder: Path
    spec: Spec

    def applies(self, orchestrator: str, pins: Mapping[str, str]) -> bool:
        return orchestrator == self.spec.orchestrator and all(
            (version := pins.get(canonicalize_name(bound.name))) and bound.specifier.contains(version, True)
            for bound in map(Requirement, self.spec.requires)
        )

    @property
    def has_golden(self) -> bool:
        return not self.spec.silent


def load_all(providers: Path) -> dict[str, Case]:
    cases = {}
    for folder in sorted(path for path in providers.glob("[!._]*/[!._]*") if path.is_dir()):
        path = folder / "case.yaml"
        if not path.exists():
            raise InputError(f"{path}: it is missing, and every folder at this depth must be a case")
        spec = documents.load(path, Spec)
        for index, bound in enumerate(spec.requires):
            try:
                Requirement(bound)
            except InvalidRequirement:
                raise mistake(path, f"requires[{index}]", f"'{bound}' is no requirement") from None
        if spec.seed:
            documents.check_name(spec.seed, [each.name for each in folder.iterdir()], "file", path, "seed")
        name = f"{folder.parent.name}/{folder.name}"
        cases[name] = Case(name, folder, spec)
    return cases
