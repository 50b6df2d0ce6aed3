"""The emitter's sensor and lineage classes, under names that are the same for every emitter."""

import json
import os
import pkgutil
import signal
import threading
from typing import Any

from dagster import DefaultSensorStatus, Definitions, SensorDefinition, in_process_executor

DAGSTER_URL = "http://dagster.example"


def load(role: str) -> Any:
    """The object that `matrix.yaml` names for this role. None if the emitter has none, as in the control."""
    name = json.loads(os.environ["URNPROOF_API"]).get(role)
    return name and pkgutil.resolve_name(name)


def datahub_sensor(*, sensor_options: Any = None, **settings: Any) -> Any:
    """The emitter's sensor, with the settings of `case.yaml` and with these, such as functions, which YAML
    cannot hold.
    """
    name, running = os.environ["URNPROOF_SENSOR_NAME"], DefaultSensorStatus.RUNNING
    common = {"name": name, "default_status": running, "minimum_interval_seconds": 1}
    if not load("sensor"):
        return SensorDefinition(evaluation_fn=lambda: None, **common)
    common |= sensor_options or {}
    config = {"dagster_url": DAGSTER_URL, **json.loads(os.environ["URNPROOF_SENSOR"]), **settings}
    return load("sensor")(config=load("config")(**config), **common)


def snowflake_io_manager(**options: Any) -> Any:
    """The emitter's Snowflake IO manager for pandas, or else Dagster's own without the `datahub_` options."""
    if manager := load("snowflake_io_manager"):
        return manager(**options)
    plain = pkgutil.resolve_name("dagster_snowflake_pandas:SnowflakePandasIOManager")
    return plain(**{name: value for name, value in options.items() if not name.startswith("datahub_")})


def definitions(sensor: Any = None, **members: Any) -> Any:
    """A code location with the sensor, whose steps run one at a time."""
    return Definitions(sensors=[sensor or datahub_sensor()], executor=in_process_executor, **members)


def dataset_urn(platform: str, name: str, env: str = "PROD") -> Any:
    return load("dataset_urn")(platform=platform, name=name, env=env)


def dataset_lineage(inputs: set[Any], outputs: set[Any]) -> Any:
    return load("lineage")(inputs=inputs, outputs=outputs)


def cancel_run(context: Any) -> None:
    """Do from inside a step what Terminate in the UI does: mark the run, then interrupt its process."""
    context.instance.report_run_canceling(context.instance.get_run_by_id(context.run_id))
    signal.raise_signal(signal.SIGINT)
    threading.Event().wait()
