"""A transport for OpenLineage's client, named in its setting as `urnproof_case.openlineage.Counting`."""

from typing import Any

from openlineage.client.transport import Config, Transport

from urnproof_case import count


class Counting(Transport):  # type: ignore[misc]
    """Counts the events of tasks and their queries.

    A DAG's events are not counted, as the scheduler sends them at any time.
    """

    kind = "counting"
    config_class = Config

    def __init__(self, config: Any) -> None:
        pass

    def emit(self, event: Any) -> None:
        if "." in event.job.name:
            count("OpenLineage events")
