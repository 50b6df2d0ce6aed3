"""Reads the columns of datasets from DataHub."""

import re
from collections.abc import Collection, Mapping, Sequence

from urnproof_emitters import naming, urns
from urnproof_emitters.delivery import Delivery

_ASPECT = "schemaMetadata"
# A path of version 2 has steps for types: `[version=2.0].[type=struct].address`.
_TYPE_STEP = re.compile(r"\[[^\]]*=[^\]]*\]\.")


def read(delivery: Delivery, datasets: Collection[str]) -> dict[str, list[str]]:
    """The top-level columns of those that have a schema, in order. Raises Unavailable."""
    found = {}
    for urn, aspects in (delivery.read(sorted(datasets), [_ASPECT], once=True) or {}).items():
        paths = [
            _TYPE_STEP.sub("", field["fieldPath"]) for field in aspects.get(_ASPECT, {}).get("fields", ())
        ]
        names = dict.fromkeys(filter(None, paths))
        found[urn] = [name for name in names if "." not in name or name.partition(".")[0] not in names]
    return found


def spelled(dataset: str, column: str, stored: Mapping[str, Sequence[str]]) -> str:
    """A column's name as the dataset's `stored` schema has it, or else as its platform's ingestion would."""
    fitting = (name for name in stored.get(dataset, ()) if name.lower() == column.lower())
    return next(fitting, None) or naming.column(urns.dataset_parts(dataset)[0], column)
