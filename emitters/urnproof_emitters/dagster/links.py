"""Links to the pages of Dagster's UI."""

import os
from collections.abc import Sequence
from urllib.parse import quote

from urnproof_emitters import masking
from urnproof_emitters.dagster.internals import Op, Origin

# Dagster makes such jobs for materializations, and has no page for them.
_HIDDEN_JOBS = ("__ASSET_JOB", "__anonymous_asset_job", "__ephemeral_asset_job")


def deployment() -> str:
    return os.environ.get("DAGSTER_CLOUD_DEPLOYMENT_NAME", "prod")


def is_in_cloud() -> bool:
    # Dagster Cloud sets it in every deployment, to 0 or 1.
    return "DAGSTER_CLOUD_IS_BRANCH_DEPLOYMENT" in os.environ


class Links:
    """Each link is None without a `dagster_url`."""

    def __init__(self, dagster_url: str | None) -> None:
        self._base = masking.text(dagster_url or "").rstrip("/")
        if is_in_cloud() and self._base and not self._base.endswith(f"/{deployment()}"):
            self._base += f"/{deployment()}"

    def _page(self, *steps: str) -> str | None:
        return "/".join([self._base, *(quote(step, safe="@") for step in steps)]) if self._base else None

    def run(self, run_id: str) -> str | None:
        return self._page("runs", run_id)

    def asset(self, key: Sequence[str]) -> str | None:
        return self._page("assets", *key)

    def job(self, origin: Origin, name: str, op: Op | None = None) -> str | None:
        """The page of a job or of one of its ops. For a hidden job it is that of its assets."""
        if name.startswith(_HIDDEN_JOBS):
            return self.asset(next(iter(op.assets)) if op and len(op.assets) == 1 else ())
        is_named = origin.repository not in (None, "__repository__")
        place = ("locations", f"{origin.repository}@" * is_named + origin.location) if origin.location else ()
        return self._page(*place, "jobs", name, *(op.name.split(".") if op else ()))
