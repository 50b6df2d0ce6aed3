"""Turns the datasets that the lineage sources name into URNs, following the naming settings."""

import logging
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from urnproof_emitters import naming, urns
from urnproof_emitters.airflow import official_names, versions
from urnproof_emitters.airflow.settings import Override, Settings
from urnproof_emitters.airflow.sources import statements
from urnproof_emitters.naming import Dataset

log = logging.getLogger(__name__)


class Found(NamedTuple):
    """A dataset that a source has named.

    `dataset` identifies it, and `spelled` is the name to send, or None to leave it out.
    """

    dataset: Dataset
    spelled: Dataset | None


class Namer:
    def __init__(self, settings: Settings, lookup: Callable[[str], Any]) -> None:
        self._settings, self._lookup = settings, lookup
        self.official = settings.dataset_naming == "official"

    def from_uri(self, uri: str) -> Found:
        dataset = naming.from_uri(uri)
        return Found(dataset, official_names.from_uri(uri) if self.official else dataset)

    def from_openlineage(self, namespace: str, name: str) -> Found:
        dataset = naming.from_openlineage(namespace, name)
        return Found(dataset, official_names.from_openlineage(namespace, name) if self.official else dataset)

    def from_sql(self, server: statements.Server, written: tuple[str, ...], qualified: list[str]) -> Found:
        dataset = naming.table(server.platform, qualified, server.host)
        return Found(
            dataset,
            official_names.from_sql(server.platform, written, qualified) if self.official else dataset,
        )

    def urn(self, found: Found, script: statements.Script | None = None) -> str | None:
        """The dataset's URN. The settings for the connection of `script`, the task's SQL, apply to tables of
        its platform.
        """
        if found.spelled is None or _is_scratch(found.dataset):
            return None
        platform, name, _, unknown = found.spelled
        if unknown:
            log.warning(
                "DataHub: %s,%s is left out of the lineage: %s", platform, versions.masked(name), unknown
            )
            return None
        override = self._override(found.dataset, script)
        if override.lower_case:
            name = name.lower()
        elif override.lower_case is False and platform == "snowflake":
            name = name.upper()
        if platform == "s3" and self._settings.s3_extension == "underscore":
            name = naming.with_underscore(name)
        env = override.env or self._settings.env
        return urns.dataset(override.platform or platform, name, env, override.platform_instance)

    def _override(self, dataset: Dataset, script: statements.Script | None) -> Override:
        overrides = self._settings.connection_naming
        if script and script.server.platform == dataset.platform and script.conn_id in overrides:
            return overrides[script.conn_id or ""]
        for platform, host, override in self._servers if overrides else ():
            if platform == dataset.platform and _same_host(host, dataset.host):
                return override
        return Override()

    @cached_property
    def _servers(self) -> list[tuple[str, str, Override]]:
        """The naming overrides by server, so that an Asset or a facet is named as SQL on that server would
        be.
        """
        servers = []
        for key, override in self._settings.connection_naming.items():
            scheme, is_namespace, host = key.partition("://")
            if is_namespace:
                servers.append((naming.platform_of(scheme), host.strip("/").lower(), override))
            elif (server := statements.server_of(self._lookup(key), {})) and server.host:
                servers.append((server.platform, server.host, override))
        return servers


def _same_host(wanted: str, host: str) -> bool:
    """Whether `host` fits `wanted`. An empty host fits any, and so does a missing port."""
    bare = wanted.partition(":")[0] == host.partition(":")[0]
    return not wanted or wanted == host or (bare and not (":" in wanted and ":" in host))


def _is_scratch(dataset: Dataset) -> bool:
    """Whether this is one of the hidden datasets in which BigQuery keeps query results.

    Ingestion skips them.
    """
    return dataset.platform == "bigquery" and dataset.name.rpartition(".")[0].rpartition(".")[2].startswith(
        "_"
    )
