"""The sensor's cursor: which finished runs have been delivered.

Successes, failures and cancellations each have a position.
"""

import json
import time
from dataclasses import asdict, dataclass, field
from typing import Any

from dagster import RunStatusChangeRecordsFilter

from urnproof_emitters.dagster.history import ENDINGS

FORMAT = 1
# A database may show an event after one with a higher id, so a position stays this far behind, in seconds.
_SETTLED = 60
_PAGE = 100


@dataclass
class Cursor:
    """Every event up to `after` is delivered, and so are the later ones in `done`.

    `partly` describes a run that is half sent: its event's id, the number of writes sent, and a digest of all
    its writes. `failures` counts, for each event, the ticks in which its run could not be read.
    """

    after: dict[str, int]
    done: list[int] = field(default_factory=list)
    partly: list[Any] | None = None
    failures: dict[str, int] = field(default_factory=dict)
    format: int = FORMAT

    @classmethod
    def from_now(cls, instance: Any) -> "Cursor":
        latest = {kind.name: instance.fetch_run_status_changes(kind, limit=1).records for kind in ENDINGS}
        return cls({name: found[0].storage_id if found else 0 for name, found in latest.items()})

    @classmethod
    def load(cls, text: str) -> "Cursor | None":
        """Read a stored cursor. None if it is empty or in a format that we do not know."""
        try:
            stored = json.loads(text)
            if stored.get("__class__") == "RunStatusSensorCursor" and not stored.get("update_timestamp"):
                # DataHub's sensor had this name before, and we go on where it stopped.
                return cls({kind.name: max(int(stored["record_id"]), 0) for kind in ENDINGS})
            found = cls(**stored)
            return found if all(isinstance(found.after[kind.name], int) for kind in ENDINGS) else None
        except (ValueError, TypeError, KeyError, AttributeError):
            return None

    def dump(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

    def pending(self, instance: Any) -> list[Any]:
        """The next events that ended a run, oldest first.

        This also advances each position past what is delivered.
        """
        found, horizon = [], float("inf")
        for kind in ENDINGS:
            wanted = RunStatusChangeRecordsFilter(kind, after_storage_id=self.after[kind.name] or None)
            limit = len(self.done) + len(self.failures) + _PAGE
            records = _fetch(instance, wanted, limit)
            done, settled = set(self.done), time.time() - _SETTLED
            for record in records:
                if record.storage_id not in done or record.timestamp > settled:
                    break
                self.after[kind.name] = record.storage_id
                self.done.remove(record.storage_id)
            found += [record for record in records if record.storage_id not in done]
            if len(records) >= limit:
                # Later endings of this kind are unseen, and none of another kind may overtake them.
                horizon = min(horizon, records[-1].storage_id)
        # The events of a run that was deleted never come up again.
        self.done = [done_id for done_id in self.done if done_id > min(self.after.values())][-10_000:]
        return sorted(
            (record for record in found if record.storage_id <= horizon), key=lambda record: record.storage_id
        )

    def finish(self, record: Any) -> None:
        self.done.append(record.storage_id)
        self.failures.pop(str(record.storage_id), None)
        self.partly = None


def _fetch(instance: Any, wanted: Any, limit: int) -> list[Any]:
    """Fetch events in pages, since Dagster Cloud returns at most a thousand at once."""
    records: list[Any] = []
    position = None
    while len(records) < limit:
        page = instance.fetch_run_status_changes(wanted, min(limit, 1000), position, ascending=True)
        records, position = [*records, *page.records], page.cursor
        if not page.has_more:
            break
    return records
