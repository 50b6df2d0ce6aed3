"""Finds the parts of an Airflow project: a plain one, or one for Astro, MWAA or Composer."""

import re
from pathlib import Path

from urnproof.errors import InputError
from urnproof.producers import project
from urnproof.producers.project import Project

_SETTINGS_FOLDERS = ("", "config/", "resources/", "include/", "dags/", "data/")
_FILES = {
    "airflow_cfg": ["airflow.cfg", "config/airflow.cfg", "airflow*.cfg"],
    **{
        kind: [
            *(
                f"{folder}*{kind}*.{suffix}"
                for folder in _SETTINGS_FOLDERS
                for suffix in ("json", "yaml", "yml")
            ),
            "airflow_settings.yaml",
        ]
        for kind in ("connections", "variables")
    },
    "env": [".env"],
}
_RELEASE_FILES = (
    "Dockerfile*",
    "*/Dockerfile",
    "*compose*.y*ml",
    "requirements*.txt",
    "*/requirements.txt",
    "*.tf",
    "*.yaml",
)
# An image's tag, the URL of Airflow's constraints, a Composer image, MWAA's setting.
_RELEASE = re.compile(
    rb"(?:apache/airflow:(?:slim-)?|constraints-|composer-[\w.]+-airflow-|(?i:airflow_version)\W{1,5})([23]\.\d+\.\d+)"
)
_ASTRO = re.compile(rb"astro\S*runtime\S*:(\d+)\.(\d+)")
# Astro Runtime's major release -> Airflow's. From Airflow 3 on, its tag starts with Airflow's release.
_ASTRO_RELEASES = {runtime: f"2.{runtime - 2}" for runtime in range(5, 14)}

_PROVIDER = rb"airflow\.providers\.((?:(?:apache|atlassian|cncf|common|dbt|microsoft)\.)?\w+)"
_IMPORT = re.compile(rb"^[ \t]*(?:from|import)[ \t]+(?:" + _PROVIDER + rb"|(cosmos)\b)", re.MULTILINE)


def discover(root: Path) -> Project | None:
    if not (dags := _dag_folder(root)):
        return None
    folders = list(dict.fromkeys([dags.parent, root] if dags != root else [root.parent]))
    files = {name: project.first(folders, patterns) for name, patterns in _FILES.items()}
    files["plugins"] = next(filter(Path.is_dir, (folder / "plugins" for folder in folders)), None)
    found = {name: path for name, path in files.items() if path}
    return Project(
        dags,
        found,
        project.import_folders(folders),
        project.requirements(folders),
        _imported([dags, *filter(None, [files["plugins"]])]),
        _release(folders),
    )


def _dag_folder(root: Path) -> Path | None:
    if root.resolve().name == "dags":
        return root
    for pattern in ("dags", "[!.]*/dags", "[!.]*/*/dags"):
        found = [path for path in sorted(root.glob(pattern)) if path.is_dir() and "tests" not in path.parts]
        if len(found) > 1:
            raise InputError(f"{root}: it has several DAG folders. Name one: {', '.join(map(str, found))}")
        if found:
            return found[0]
    return None


def _imported(folders: list[Path]) -> list[str]:
    """The providers that the code imports. A managed Airflow has many, which no requirements file names."""
    found = set()
    for path in (path for folder in folders for path in folder.rglob("*.py") if path.is_file()):
        for provider, _ in _IMPORT.findall(path.read_bytes()):
            name = re.sub("[._]", "-", provider.decode())
            found.add(f"apache-airflow-providers-{name}" if name else "astronomer-cosmos")
    return sorted(found)


def _release(folders: list[Path]) -> str | None:
    for path in (
        path for pattern in _RELEASE_FILES for folder in folders for path in sorted(folder.glob(pattern))
    ):
        text = path.read_bytes() if path.is_file() else b""
        if found := _RELEASE.search(text):
            return found[1].decode()
        if found := _ASTRO.search(text):
            return f"3.{int(found[2])}" if found[1] == b"3" else _ASTRO_RELEASES.get(int(found[1]))
    return None
