"""Airflow's configuration, as environment variables. All that could vary between runs is fixed here."""

import json
from pathlib import Path

from urnproof_driver import Message

DATABASE = "airflow.db"
BASE_URL = "http://airflow.example"


def hostname() -> str:
    return "urnproof"


def shared(home: Path) -> dict[str, str]:
    return {
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__API__BASE_URL": BASE_URL,
        "AIRFLOW__API_AUTH__JWT_SECRET": "urnproof-" * 8,
        "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "False",
        "AIRFLOW__CORE__FERNET_KEY": "",
        "AIRFLOW__CORE__HOSTNAME_CALLABLE": f"{__name__}.hostname",
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__DATABASE__LOAD_DEFAULT_CONNECTIONS": "False",
        "AIRFLOW__LOGGING__COLORED_CONSOLE_LOG": "False",
        "AIRFLOW__USAGE_DATA_COLLECTION__ENABLED": "False",
        "AIRFLOW__WEBSERVER__BASE_URL": BASE_URL,
        # A listener that gives up waiting for its thread would cut a capture short at a random point.
        # With the limit beyond any deadline, that is reported as a hang.
        "DATAHUB_AIRFLOW_PLUGIN_RUN_IN_THREAD_TIMEOUT": "3600",
    }


def database(folder: Path) -> dict[str, str]:
    # Listeners read the database from threads of their own, which a server would allow and SQLite would not.
    return {"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{folder / DATABASE}?check_same_thread=false"}


def for_job(job: Message) -> dict[str, str]:
    source = Path(job["source"])
    gms = {"conn_type": "datahub-rest", "host": job["gms"], "password": job["token"]}
    connections = job["connections"] | {"datahub_rest_default": gms}
    return {
        "AIRFLOW__CORE__DAGS_FOLDER": str(source if source.is_dir() else source.parent),
        **{f"AIRFLOW_CONN_{name.upper()}": json.dumps(fields) for name, fields in connections.items()},
        **{f"AIRFLOW__DATAHUB__{key.upper()}": str(value) for key, value in job["settings"].items()},
    }
