"""What a provider implements, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any


class Status(str, Enum):
    SUCCESS = "SUCCESS"
    FAILURE = "FAILURE"
    CANCELLED = "CANCELLED"
    UNKNOWN = "UNKNOWN"


class ConfigError(ValueError):
    """A mistake in a provider's config. It stops the run whether or not the provider is required."""


@dataclass
class Context:
    """What a provider knows about the run. `recipe` and `log` are masked.

    `log` and `counts`, which has the names of DataHub's run summary, are filled in at the end.
    """

    run_id: str
    source_type: str
    version: str
    recipe: Mapping[str, Any]
    pipeline_name: str | None = None
    platform_instance: str | None = None
    datahub_api: Mapping[str, Any] | None = field(default=None, repr=False)
    required: bool = False
    log: str = ""
    counts: Mapping[str, int] = field(default_factory=dict)


class Provider(ABC):
    @classmethod
    @abstractmethod
    def create(cls, config: Mapping[str, Any], ctx: Context) -> "Provider":
        """Make the provider, or raise ConfigError for a bad config.

        Send and write nothing yet: a dry run calls this too.
        """

    @abstractmethod
    def on_start(self, ctx: Context) -> None: ...

    @abstractmethod
    def on_completion(self, status: Status, report: Mapping[str, Any], ctx: Context) -> None:
        """Report the end of the run. `report` is masked, and plain JSON."""


def check_keys(
    config: object, kinds: Mapping[str, type | tuple[type, ...]], needed: Collection[str] = ()
) -> None:
    if not isinstance(config, Mapping):
        raise ConfigError("a mapping is needed")
    for key, value in config.items():
        if key not in kinds:
            raise ConfigError(f"unknown key '{key}'; there are {', '.join(kinds)}")
        if value is not None and not isinstance(value, kinds[key]):
            raise ConfigError(f"{key} cannot be a {type(value).__name__}")
    for key in needed:
        if not config.get(key):
            raise ConfigError(f"{key} is missing")
