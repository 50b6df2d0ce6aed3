"""The files that a dbt run leaves, made from the project's manifest. Cosmos reads its lineage from them."""

import inspect
import json
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from urnproof_driver import Message, journal
from urnproof_driver.airflow.offline import state

_RUN_RESULTS = "https://schemas.getdbt.com/dbt/run-results/v6.json"
_COMMANDS = ("build", "run", "seed", "snapshot", "test")


@cache
def _manifest(path: Path) -> Message:
    return dict(json.loads(path.read_bytes()))


def _dbt(task: Any, context: Any) -> None:
    project, command = Path(task.project_dir), task.base_cmd[0]
    given = str(getattr(task, "manifest_filepath", None) or project / "target" / "manifest.json")
    path = Path(given.removeprefix("file://"))
    node = task.extra_context.get("dbt_node_config", {}).get("unique_id")
    if command not in _COMMANDS:
        state.gives_none(task)
    elif not node:
        state.doubt(task, "only dbt knows which models it selects")
    elif not path.is_file():
        state.doubt(task, "its dbt project has no target/manifest.json, which `dbt parse` writes")
    else:
        _run(task, context, _part(_manifest(path), node, command), node)


def _part(manifest: Message, node: str, command: str) -> Message:
    """The manifest with only what this command runs, under `selected`, and the parents of that."""
    tests = [name for name in manifest["child_map"].get(node, ()) if name.startswith("test.")]
    is_run = command != "test" or node.startswith("test.")
    selected = [node] * is_run + tests * (command in ("build", "test"))
    parents = {name: manifest["parent_map"][name] for name in (node, *selected)}
    needed = [name for run, above in parents.items() for name in (run, *above)]
    kept = {
        kind: {name: manifest[kind][name] for name in needed if name in manifest[kind]}
        for kind in ("nodes", "sources")
    }
    return {"metadata": manifest["metadata"], "parent_map": parents, "selected": selected, **kept}


def _run(task: Any, context: Any, manifest: Message, node: str) -> None:
    command = task.base_cmd[0]
    results = [
        {"unique_id": name, "status": "pass" if name.startswith("test.") else "success", "timing": []}
        for name in manifest["selected"]
    ]
    metadata = manifest["metadata"] | {"dbt_schema_version": _RUN_RESULTS}
    with tempfile.TemporaryDirectory() as scratch, task.profile_config.ensure_profile() as (profile, secrets):
        folder = Path(scratch)
        shutil.copy(Path(task.project_dir, "dbt_project.yml"), folder)
        arguments = {"which": command, "profiles_dir": str(profile.parent)}
        (folder / "manifest.json").write_text(json.dumps(manifest))
        (folder / "run_results.json").write_text(
            json.dumps({"metadata": metadata, "args": arguments, "results": results})
        )
        # Cosmos puts these into the environment for good, and the tasks of a worker share that.
        before = dict(os.environ)
        task.calculate_openlineage_events_completes(
            (task.env or {}) | secrets | {"DBT_TARGET_PATH": scratch}, folder
        )
        os.environ.clear()
        os.environ.update(before)
    if task.emit_datasets:
        inlets, outlets = task.get_datasets("inputs"), task.get_datasets("outputs")
        takes_context = "context" in inspect.signature(task.register_dataset).parameters
        task.register_dataset(inlets, outlets, *[context] * takes_context)
        journal.note_of(task, assets=[asset.uri for asset in outlets])
    table = manifest["nodes"].get(node, {})
    if node.startswith("seed.") and not task.openlineage_events_completes:
        # OpenLineage's reader of dbt's files passes over seeds.
        state.gives_none(task)
        name = ".".join(filter(None, (table["database"], table["schema"], table["alias"])))
        written = [f"{metadata['adapter_type']},{name}"] * (command != "test")
        journal.note_of(task, writes=written)
    elif command != "test" and not table.get("compiled_code"):
        state.doubt_schema(task, "its manifest has no compiled SQL, which `dbt compile` adds")


OPERATORS = {"DbtLocalBaseOperator": _dbt}
