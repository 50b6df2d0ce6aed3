"""Lineage that a user's rules or a dbt manifest state, and which of it the plugin does not send."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from urnproof.checks.coverage import TaskKey
from urnproof.diff.causes import decoded
from urnproof.metadata import urns

_PLATFORMS = {"gs": "gcs", "s3a": "s3", "s3n": "s3", "postgresql": "postgres"}


class Stated(NamedTuple):
    """`dataset` is `platform,name`."""

    pipeline: str
    task: str
    verb: Literal["reads", "writes"]
    dataset: str


def dataset(text: str) -> str | None:
    """`platform,name` for a URI or for such a pair. None if the text is neither."""
    if not (found := re.fullmatch(r"([\w-]+)(?:,|://)/*(.*[^/])/*", text, re.DOTALL)):
        return None
    platform, name = _PLATFORMS.get(found[1].lower(), found[1]), found[2]
    if platform == "bigquery":
        # From `project:dataset.table$partition`.
        name = name.partition("$")[0].replace(":", ".")
    return f"{platform},{name}"


def missing(stated: Iterable[Stated], sent: Mapping[TaskKey, set[str]]) -> list[Stated]:
    """Those for which the task has no edge. A platform instance or another letter case is no difference."""

    def is_sent(edge: Stated) -> bool:
        platform, _, name = edge.dataset.lower().partition(",")
        for urn in sent.get((edge.pipeline, edge.task), ()):
            its_platform, its_name = (decoded(part).lower() for part in urns.parse(urn).parts[:2])
            if its_platform.endswith(f":{platform}") and f".{its_name}".endswith(f".{name}"):
                return True
        return False

    return sorted({edge for edge in stated if not is_sent(edge)})
