"""Airflow's configuration, as environment variables. All that could vary between runs is fixed here."""

import json
from pathlib import Path

from urnproof_driver import Message, file_sink
from urnproof_driver.ports import free_port

DATABASE = "airflow.db"
BASE_URL = "http://airflow.example"
GMS_CONNECTION = "datahub_rest_default"

# The listener's own limit, and those of Airflow's that a listener may keep within.
_PATIENCE = (
    "DATAHUB_AIRFLOW_PLUGIN_RUN_IN_THREAD_TIMEOUT",
    "AIRFLOW__CORE__TASK_SUCCESS_OVERTIME",
    "AIRFLOW__SCHEDULER__JOB_HEARTBEAT_SEC",
)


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
        "AIRFLOW__CORE__PLUGINS_FOLDER": str(Path(__file__).parent / "plugins"),
        "AIRFLOW__DATABASE__LOAD_DEFAULT_CONNECTIONS": "False",
        "AIRFLOW__LOGGING__COLORED_CONSOLE_LOG": "False",
        "AIRFLOW__USAGE_DATA_COLLECTION__ENABLED": "False",
        "AIRFLOW__WEBSERVER__BASE_URL": BASE_URL,
        # The provider of Google's operators alone can take longer than the default to import.
        "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "0",
    }


def database(folder: Path) -> dict[str, str]:
    # Listeners read the database from threads of their own, which a server would allow and SQLite would not.
    url = f"sqlite:///{folder / DATABASE}?check_same_thread=false&timeout=60"
    return {"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": url}


def for_real(home: Path) -> dict[str, str]:
    return {
        "AIRFLOW__CORE__DAGS_FOLDER": str(home / "source"),
        "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"http://127.0.0.1:{free_port()}/execution/",
        "AIRFLOW__CORE__EXECUTOR": "LocalExecutor",
        # One task at a time, which is also all that SQLite can serve.
        "AIRFLOW__CORE__PARALLELISM": "1",
        "_AIRFLOW__SKIP_DATABASE_EXECUTOR_COMPATIBILITY_CHECK": "1",
        "AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": "0.1",
        # SQLite has no row locks, so a worker that schedules would race the scheduler and count a try twice.
        "AIRFLOW__SCHEDULER__SCHEDULE_AFTER_TASK_EXECUTION": "False",
        # The driver stores each case's DAGs itself.
        "AIRFLOW__SCHEDULER__STANDALONE_DAG_PROCESSOR": "True",
        # Cases may share a DAG id, and by default the scheduler would keep the last one's DAG for 10 s.
        "AIRFLOW__CORE__MIN_SERIALIZED_DAG_FETCH_INTERVAL": "0",
        # On a busy machine the API's first answer is late. The worker would ask again, and be refused.
        "AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT": "120",
        # The default stalls Airflow 3 for up to 5 s between tasks.
        "AIRFLOW__WORKERS__MIN_HEARTBEAT_INTERVAL": "1",
    }


def gms_connection(emitter: Message) -> Message:
    if emitter["where"] == "file":
        return {"conn_type": "datahub-file", "host": file_sink.NAME}
    if emitter["where"] == "kafka":
        return {"conn_type": "datahub-kafka", "extra": json.dumps(emitter["kafka"])}
    return {"conn_type": "datahub-rest", "host": emitter["url"], "password": emitter["token"]}


def for_emitter(emitter: Message) -> dict[str, str]:
    settings, variables = emitter["settings"], {}
    if emitter["where"] == "settings":
        settings = {"gms_url": emitter["url"], "token": emitter["token"], **settings}
    elif emitter["where"] != "stored":
        names = settings.get("conn_id", GMS_CONNECTION).replace(",", " ").split()
        ours = GMS_CONNECTION if GMS_CONNECTION in names else names[0]
        for name, fields in ({ours: gms_connection(emitter)} | emitter["connections"]).items():
            variables[f"AIRFLOW_CONN_{name.upper()}"] = json.dumps(fields)
    if emitter["patient"]:
        # A listener that gives up waiting for its thread would cut a capture short at a random point.
        # With the limit beyond any deadline, that is reported as a hang.
        variables |= dict.fromkeys(_PATIENCE, "3600")
    return variables | {f"AIRFLOW__DATAHUB__{key.upper()}": str(value) for key, value in settings.items()}
