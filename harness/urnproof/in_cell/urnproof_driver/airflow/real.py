"""Runs DAGs under Airflow's own scheduler and LocalExecutor, with the API server on Airflow 3."""

import os
import socket
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from airflow import settings
from airflow.api.common.delete_dag import delete_dag
from airflow.models import DagModel
from airflow.utils.session import create_session

from urnproof_driver import Message, daemons, journal, network
from urnproof_driver.airflow import config, runs, task_lineage
from urnproof_driver.airflow.runs import version

# The tables that link an alias to its Assets and their events, in Airflow 3 and in Airflow 2.
_BEHIND_ALIASES = (
    "asset_alias_asset",
    "asset_alias_asset_event",
    "dataset_alias_dataset",
    "dataset_alias_dataset_event",
)
_booted: list[daemons.Process] = []


def _api_port() -> int:
    return urlsplit(os.environ["AIRFLOW__CORE__EXECUTION_API_SERVER_URL"]).port or 0


def _airflow(home: Path, command: str, *arguments: str) -> daemons.Process:
    return daemons.Process(command, ["-m", "airflow", command, *arguments], home)


def warm(setup: Message) -> None:
    home, emitter = Path(setup["home"]), setup["emitter"]
    daemons.make_folders(home)
    network.allow([_api_port(), urlsplit(emitter["url"]).port or 0])
    if emitter["where"] == "stored":
        runs.store({config.GMS_CONNECTION: config.gms_connection(emitter)}, {})
    settings.engine.dispose()
    _booted.append(_airflow(home, "scheduler", "--skip-serve-logs"))
    if version.HAS_API_SERVER:
        address = ("--host", "127.0.0.1", "--port", str(_api_port()))
        _booted.append(_airflow(home, "api-server", "--apps", "execution", "--workers", "1", *address))
        journal.wait_for(_api_answers)


def _api_answers() -> bool:
    for process in _booted:
        process.check()
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", _api_port())) == 0


def _forget_earlier_cases() -> None:
    """Delete the DAGs of earlier cases and what they put behind aliases, as this case may use those names."""
    with create_session() as session:
        names = [name for (name,) in session.query(DagModel.dag_id)]
    for name in names:
        delete_dag(name)
    with create_session() as session:
        for table in DagModel.metadata.tables.values():
            if table.name in _BEHIND_ALIASES:
                session.execute(table.delete())


def run(setup: Message, job: Message) -> Message:
    home = Path(setup["home"])
    network.allow([_api_port(), *job["ports"]])
    source = daemons.lay_out(Path(job["source"]), home)
    triggerer: list[daemons.Process] = []

    def schedule(dag: Any, dag_run: Any, session: Any) -> None:
        def ended() -> bool:
            for process in (*_booted, *triggerer):
                process.check()
            session.expire_all()
            if not triggerer and dag_run.get_task_instances(state=["deferred"], session=session):
                triggerer.append(_airflow(home, "triggerer", "--skip-serve-logs"))
            state = dag_run.state
            session.commit()
            return state in ("success", "failed")

        journal.wait_for(ended)
        # A run can be finished in the database before its last task has told the listeners.
        workers = {note["worker"] for note in journal.read() if "worker" in note}
        journal.wait_for(lambda: not any(map(daemons.is_running, workers)))

    try:
        runs.load_plugins(setup, job)
        bag = runs.parse(job, source)
        _forget_earlier_cases()
        ended = runs.run_all(job, bag, "queued", schedule, home / "work")
    finally:
        daemons.hand_over_logs(home)
    tasks = task_lineage.tasks(bag, (run["pipeline"] for run in ended))
    return {"runs": ended, "tasks": tasks, "paths": runs.paths(home / "work", home / "source")}
