"""Dagster, whose emitters are sensors in a code location."""

import re
from pathlib import Path

from urnproof.errors import InputError
from urnproof.files import read_text
from urnproof.producers import project
from urnproof.producers.interface import Api, Producer
from urnproof.producers.project import Project

_SETTINGS = ("pyproject.toml", "workspace.yaml", "dagster_cloud.yaml")
_KEYS = "module_name|root_module|package_name|python_module|python_file|relative_path"
_MODULE = re.compile(rf"""^[ -]*({_KEYS}) *[=:] *["']?([\w./]+)""", re.MULTILINE)


class DagsterApi(Api, frozen=True, kw_only=True):
    """Where the emitter's sensor factory and classes are, each as `module:attribute`."""

    sensor: str
    config: str
    lineage: str
    dataset_urn: str
    snowflake_io_manager: str | None = None

    @property
    def package(self) -> str:
        return re.split("[.:]", self.sensor)[0]


class Dagster(Producer):
    name = "dagster"
    title = "Dagster"
    api = DagsterApi
    distribution = "dagster"
    telemetry_off = {"DAGSTER_DISABLE_TELEMETRY": "true"}
    preventions = {".": "have the sensor's asset_keys_to_dataset_urn_converter return the ingested URN"}
    reserved_variables = ("DAGSTER_HOME",)
    read_after_fork = ("DAGSTER_CLOUD_",)
    is_slow_in_real_mode = True
    # When the daemon queued and launched the run, and tags that hold the address of its code server.
    real_mode_properties = frozenset(["enqueued_time", "launch_time", "tags"])
    runs_user_pipelines = True

    def is_released_together(self, distribution: str) -> bool:
        return distribution.startswith("dagster-")

    def definitions(self, given: Path) -> Path:
        if not given.is_dir():
            return given
        settings = "\n".join(read_text(path) for name in _SETTINGS if (path := given / name).is_file())
        named = _MODULE.search(settings)
        module = named[2].removesuffix(".py").replace(".", "/") if named else "definitions"
        module += "/definitions" if named and named[1] == "root_module" else ""
        patterns = [f"{root}{module}{end}" for root in ("", "src/") for end in (".py", "/__init__.py")]
        for pattern in (*patterns, "__init__.py", "[!.]*/definitions.py", "src/*/definitions.py"):
            if len(found := sorted(given.glob(pattern))) == 1:
                return found[0]
        raise InputError(
            f"{given}: the folder has no definitions.py, or several; name the file that holds the definitions"
        )

    def discover(self, root: Path) -> Project | None:
        if (root / "dg.toml").is_file() and len(parts := sorted(root.glob("*/pyproject.toml"))) > 1:
            names = ", ".join(str(part.parent) for part in parts)
            raise InputError(
                f"{root.resolve()}: it is a workspace. Give one of its projects as PATH: {names}"
            )
        listed = project.requirements([root])
        if not (
            any(self.is_used_by(path.read_bytes()) for path in listed) or (root / "definitions.py").exists()
        ):
            return None
        files = {"env": path} if (path := project.first([root], [".env"])) else {}
        return Project(self.definitions(root), files, project.import_folders([root]), listed)

    def import_root(self, definitions: Path) -> Path:
        root = super().import_root(definitions)
        while (root.parent / "__init__.py").exists():
            root = root.parent
        return root


PRODUCER = Dagster()
