"""All that the harness knows about each tool that produces metadata: Airflow, Dagster and `datahub ingest`.

To add one, write a module here that sets `PRODUCER`, and a driver with the producer's name in
`in_cell/urnproof_driver`. `matrix.yaml` and `case.yaml` can then name it as their `orchestrator`.
"""

import importlib
import pkgutil

from urnproof.producers.interface import Producer

_MODULES = [importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
PRODUCERS: dict[str, Producer] = {
    module.PRODUCER.name: module.PRODUCER for module in _MODULES if hasattr(module, "PRODUCER")
}
# Those whose pipelines `compare`, `capture` and `init` can run.
FOR_USERS = [producer for producer in PRODUCERS.values() if producer.runs_user_pipelines]
USER_TITLES = " or ".join(producer.title for producer in FOR_USERS)
