"""Operators and sensors for DataHub, under the names of its own plugin."""

from urnproof_emitters.airflow.operators.circuit_breakers import (
    DataHubAssertionOperator,
    DataHubAssertionSensor,
    DataHubOperationCircuitBreakerOperator,
    DataHubOperationCircuitBreakerSensor,
)
from urnproof_emitters.airflow.operators.emitter import DatahubEmitterOperator

__all__ = [
    "DataHubAssertionOperator",
    "DataHubAssertionSensor",
    "DataHubOperationCircuitBreakerOperator",
    "DataHubOperationCircuitBreakerSensor",
    "DatahubEmitterOperator",
]
