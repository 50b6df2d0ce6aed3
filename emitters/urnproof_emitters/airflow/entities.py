"""What a DAG can put in a task's `inlets` and `outlets`."""

from dataclasses import dataclass

from urnproof_emitters import urns


@dataclass(frozen=True)
class Dataset:
    """A dataset under exactly this name. Its fields may hold Jinja templates."""

    platform: str
    name: str
    env: str = urns.DEFAULT_ENV
    platform_instance: str | None = None

    @property
    def urn(self) -> str:
        return urns.dataset(self.platform, self.name, self.env, self.platform_instance)


@dataclass(frozen=True)
class Urn:
    """A dataset or, as an inlet, a job."""

    urn: str

    def __post_init__(self) -> None:
        if not self.urn.startswith(("urn:li:dataset:", "urn:li:dataJob:")):
            raise ValueError(f"{self.urn!r} is not the URN of a dataset or a job")
