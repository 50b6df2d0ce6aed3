"""An ingestion source for recipes: `urnproof_case.datahub.Tables`."""

import logging
from collections.abc import Iterator
from typing import Any

from datahub.emitter.mce_builder import make_dataset_urn_with_platform_instance
from datahub.emitter.mcp import MetadataChangeProposalWrapper
from datahub.ingestion.api.source import Source, SourceReport
from datahub.metadata.schema_classes import DatasetPropertiesClass, StatusClass


class Tables(Source):
    """A source that writes `tables`.

    It can be told to fail at its `start` or its `end`, and to log the config keys in `logs`.
    """

    def __init__(self, config: dict[str, Any], ctx: Any) -> None:
        super().__init__(ctx)
        self._config, self._report = config, SourceReport()

    @classmethod
    def create(cls, config_dict: dict[str, Any], ctx: Any) -> "Tables":
        if config_dict.get("fails") == "start":
            raise RuntimeError("this source is meant to fail")
        return cls(config_dict, ctx)

    def get_workunits(self) -> Iterator[Any]:
        for key in self._config.get("logs", ()):
            logging.getLogger("datahub.case").info("Connecting with %s", self._config[key])
            self._report.warning("Connecting", str(self._config[key]))
        for name in self._config["tables"]:
            urn = make_dataset_urn_with_platform_instance("hive", name, self._config.get("platform_instance"))
            for aspect in (DatasetPropertiesClass(name=name), StatusClass(removed=False)):
                unit = MetadataChangeProposalWrapper(entityUrn=urn, aspect=aspect).as_workunit()
                self._report.report_workunit(unit)
                yield unit
        if self._config.get("fails") == "end":
            self._report.failure("this source is meant to fail")

    def get_report(self) -> SourceReport:
        return self._report
