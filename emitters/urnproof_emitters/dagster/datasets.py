"""The types that a user's converter and extractor return.

DataHub's own `DatasetUrn` and plain strings work too.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from urnproof_emitters import urns


@dataclass(frozen=True, init=False)
class DatasetUrn:
    """`platform` is the platform's URN, and `name` is escaped, as in DataHub's class."""

    platform: str
    name: str
    env: str

    def __init__(self, platform: str, name: str, env: str = urns.DEFAULT_ENV) -> None:
        platform, name, env = urns.dataset_parts(checked(urns.dataset(platform, name, env)))
        vars(self).update(platform=urns.platform(platform), name=name, env=env)

    @classmethod
    def from_string(cls, urn: str) -> "DatasetUrn":
        return cls(*urns.dataset_parts(urn))

    create_from_string = from_string

    def urn(self) -> str:
        return urns.dataset(self.platform, self.name, self.env)

    __str__ = urn


class DatasetLineage(NamedTuple):
    inputs: Collection[Any]
    outputs: Collection[Any]


def checked(dataset: object) -> str:
    """The URN of a dataset that a GMS would store, or a ValueError."""
    urn = str(dataset).strip()
    urns.dataset_parts(urn)
    if problem := urns.problem(urn):
        raise ValueError(f"{urn}: {problem}")
    return urn
