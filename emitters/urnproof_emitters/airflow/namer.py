"""Turns the datasets that the lineage sources name into URNs, following the naming settings."""

import logging
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

from urnproof_emitters import naming, platforms, urns
from urnproof_emitters.airflow import official_names, versions
from urnproof_emitters.airflow.settings import Override, Settings
from urnproof_emitters.airflow.sources import statements
from urnproof_emitters.airflow.sources.statements import Script
from urnproof_emitters.naming import Dataset, Recipe

log = logging.getLogger(__name__)


class Found(NamedTuple):
    """A dataset that a source has named.

    `dataset` identifies it, and `spelled` is the name to send, or None to leave it out.
    """

    dataset: Dataset
    spelled: Dataset | None
    override: Override

    @property
    def unknown(self) -> str:
        return self.spelled.unknown if self.spelled else ""


class Namer:
    """The settings for the connection of a `script`, the task's SQL, apply to all tables of its platform."""

    def __init__(self, settings: Settings, lookup: Callable[[str], Any]) -> None:
        self._settings, self._lookup = settings, lookup
        self.official = settings.dataset_naming == "official"

    def from_uri(self, uri: str) -> Found:
        found = self._named(partial(naming.from_uri, uri), None)
        return found._replace(spelled=official_names.from_uri(uri)) if self.official else found

    def from_openlineage(self, namespace: str, name: str, script: Script | None) -> Found:
        settings = self._settings
        found = self._named(partial(naming.from_openlineage, namespace, name), script)
        is_file = found.dataset.is_local_file or (self.official and found.dataset.platform == "file")
        if is_file and not settings.captures_local_files:
            return found._replace(spelled=None)
        is_raw = not settings.normalize_object_storage_urns
        if self.official or (is_raw and found.dataset.platform in platforms.BUCKETS | platforms.FILES):
            return found._replace(
                spelled=official_names.from_openlineage(namespace, name, normalized=not is_raw)
            )
        return found

    def from_sql(self, script: Script, written: tuple[str, ...]) -> Found:
        server = script.server
        if len(written) > 3:
            # The connection's settings and defaults are not those of a linked server.
            server, written = statements.Server(server.platform, (), written[0].lower()), written[1:]
        override = self._override(server.platform, server.host, script if server is script.server else None)
        platform = override.platform if override.platform in platforms.TABLES else server.platform
        defaults = override.defaults(server.defaults)
        dataset = naming.table(platform, written, server.host, defaults)
        if self.official and (qualified := naming.qualified(server.platform, written, defaults)):
            return Found(dataset, official_names.from_sql(server.platform, written, qualified), override)
        return Found(dataset, dataset, override)

    def _named(self, name_by: Callable[[Recipe], Dataset], script: Script | None) -> Found:
        dataset = name_by(Recipe())
        override = self._override(dataset.platform, dataset.host, script)
        if override != Override():
            rules = platforms.TABLES.get(dataset.platform)
            unknown = (None,) * (rules.depth - 1 if rules else 0)
            dataset = name_by(Recipe(override.platform, override.defaults(unknown)))
        return Found(dataset, dataset, override)

    def urn(self, found: Found) -> str | None:
        if found.spelled is None or self.is_left_out(found.dataset):
            return None
        if found.unknown:
            self.warn_of(found)
            return None
        platform, name = found.spelled[:2]
        override, instance = found.override, found.override.platform_instance
        name = self._settings.path_specs.name(platform, name)
        if override.lower_case:
            name, instance = name.lower(), instance and instance.lower()
        elif override.lower_case is False and platform == "snowflake":
            name = name.upper()
        if platform == "s3" and self._settings.s3_extension == "underscore":
            name = naming.with_underscore(name)
        return urns.dataset(override.platform or platform, name, override.env or self._settings.env, instance)

    def warn_of(self, found: Found) -> None:
        platform, name = found.dataset.platform, versions.masked(found.dataset.name)
        log.warning("DataHub: %s,%s is left out of the lineage: %s", platform, name, found.unknown)

    def is_left_out(self, dataset: Dataset) -> bool:
        """Whether ingestion skips it: Postgres's own tables, and the datasets of BigQuery's query results."""
        prefix = self._settings.hidden_prefix if dataset.platform == "bigquery" else ""
        return dataset.is_system_table or (bool(prefix) and dataset.schema.startswith(prefix))

    def _override(self, platform: str, host: str, script: Script | None) -> Override:
        overrides = self._settings.connection_naming
        if script and script.server.platform == platform and script.conn_id in overrides:
            return overrides[script.conn_id or ""]
        for its_platform, its_host, override in self._servers if overrides else ():
            if its_platform == platform and _same_host(its_host, host):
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
                servers.append((platforms.of_scheme(scheme), host.strip("/").lower(), override))
            elif (server := statements.server_of(self._lookup(key), {})) and server.host:
                servers.append((server.platform, server.host, override))
        return servers


def _same_host(wanted: str, host: str) -> bool:
    """Whether `host` fits `wanted`. An empty host fits any, and so does a missing port."""
    bare = wanted.partition(":")[0] == host.partition(":")[0]
    return not wanted or wanted == host or (bare and not (":" in wanted and ":" in host))
