"""Imports the user's `plugins/` folder as Airflow would. Airflow's own setting names the probe's folder."""

import importlib.util
import inspect
import sys
import traceback
from pathlib import Path
from typing import Any

from urnproof_driver import doubts

loaded: list[type] = []


def load(folder: Path) -> dict[str, str]:
    """Add its plugins to `loaded`. Returns why each file that fails does so."""
    from airflow.plugins_manager import AirflowPlugin
    from airflow.utils.file import find_path_from_directory

    sys.path.append(str(folder))
    failed = {}
    for path in sorted(map(Path, find_path_from_directory(folder, ".airflowignore"))):
        if path.suffix != ".py":
            continue
        spec = importlib.util.spec_from_file_location(path.stem, path)
        assert spec
        assert spec.loader
        # As in Airflow, the module's name is the file's alone. It must not replace one that is in use.
        module = importlib.util.module_from_spec(spec)
        sys.modules.setdefault(spec.name, module)
        try:
            spec.loader.exec_module(module)
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            failed[f"{folder.name}/{path.relative_to(folder)}"] = f"it does not import: {doubts.cause(error)}"
            continue
        classes: list[Any] = [
            held for held in vars(module).values() if inspect.isclass(held) and held not in loaded
        ]
        loaded.extend(held for held in classes if issubclass(held, AirflowPlugin) and held.name)
    return failed
