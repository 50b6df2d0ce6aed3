"""The provider `file`: the report as JSON."""

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from urnproof.reporters.provider import ConfigError, Context, Provider, Status, check_keys


@dataclass
class FileProvider(Provider):
    path: Path

    @classmethod
    def create(cls, config: Mapping[str, Any], ctx: Context) -> "FileProvider":
        check_keys(config, {"filename": str, "format": str}, ["filename"])
        if (config.get("format") or "json").lower() != "json":
            raise ConfigError(f"the format '{config['format']}' is not supported; only json is")
        return cls(Path(config["filename"]).expanduser())

    def on_start(self, ctx: Context) -> None:
        """Overwrite the last report now, so that a run which is killed does not leave an earlier status
        behind.
        """
        self.on_completion(Status.UNKNOWN, {}, ctx)

    def on_completion(self, status: Status, report: Mapping[str, Any], ctx: Context) -> None:
        content = {
            "status": status.value,
            "run_id": ctx.run_id,
            "pipeline_name": ctx.pipeline_name,
            "report": report,
        }
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            draft.write_text(json.dumps(content, indent=2) + "\n")
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)
