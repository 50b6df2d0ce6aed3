"""Queues runs for Dagster's own daemon, which also ticks the sensor.

The daemon is booted once. Each case is a code server of its own at the one address in its workspace.
"""

import json
import os
import shutil
import time
from pathlib import Path
from typing import Any

from dagster import DagsterInstance
from dagster._core.errors import DagsterUserCodeUnreachableError
from dagster._core.run_coordinator import SubmitRunContext
from dagster._core.scheduler.instigation import InstigatorStatus

from urnproof_driver import Failure, Message, daemons, fixed_paths, journal, network
from urnproof_driver.dagster.runs import Location, origins, run_all, tasks
from urnproof_driver.ports import free_port

_LOCATION = "definitions"
# Only how often the daemon looks is changed: by default every 5 s for sensors and 60 s for code.
_DAEMON = """
from dagster._daemon import cli, controller, sensor
sensor.MIN_INTERVAL_LOOP_TIME, controller.RELOAD_WORKSPACE_INTERVAL = 0.2, 2
cli.main()
"""
_state: dict[str, Any] = {}


def warm(setup: Message) -> None:
    home = Path(setup["home"])
    daemons.make_folders(home)
    os.environ["DAGSTER_HOME"] = str(home / "work" / "dagster")
    shutil.copytree(setup["template"], os.environ["DAGSTER_HOME"])
    _state["port"] = free_port()
    server = {"host": "127.0.0.1", "port": _state["port"], "location_name": _LOCATION}
    (home / "workspace.yaml").write_text(json.dumps({"load_from": [{"grpc_server": server}]}))
    _state["daemon"] = daemons.Process(
        "daemon", ["-c", _DAEMON, "run", "-w", str(home / "workspace.yaml")], home
    )


def run(setup: Message, job: Message) -> Message:
    home = Path(setup["home"])
    network.allow(job["ports"])
    location = Location(daemons.lay_out(Path(job["source"]), home, keep="dagster"), job["location"])
    daemon = Daemon(location, home, in_outage=not job["emitter"]["patient"])
    try:
        ended = run_all(job, location, daemon)
    finally:
        daemon.stop_code_server()
        daemons.hand_over_logs(home)
    defined = tasks(location, daemon.instance, (run["pipeline"] for run in ended))
    return {"runs": ended, "tasks": defined, "paths": fixed_paths(home / "work", home / "source")}


class Daemon:
    def __init__(self, location: Location, home: Path, *, in_outage: bool) -> None:
        self.instance = DagsterInstance.get()
        self.origin = origins.GrpcServerCodeLocationOrigin(
            "127.0.0.1", _state["port"], location_name=_LOCATION
        )
        self._location, self._home, self._in_outage = location, home, in_outage
        # The ids of runs are the same in every case.
        for earlier in self.instance.get_runs():
            self.instance.delete_run(earlier.run_id)
        self._start_code_server()

    def _start_code_server(self) -> None:
        target = (*self._location.target, "-d", str(self._location.root))
        address = ("--host", "127.0.0.1", "--port", str(_state["port"]))
        self._server = daemons.Process(
            "code server", ["-m", "dagster", "api", "grpc", *target, *address], self._home
        )

    def stop_code_server(self) -> None:
        self._server.popen.kill()
        self._server.popen.wait()

    def _wait_for(self, condition: Any) -> Any:
        def checked() -> Any:
            _state["daemon"].check()
            self._server.check()
            return condition()

        return journal.wait_for(checked)

    def _sensor(self) -> Any:
        states = self.instance.all_instigator_state()
        return next(
            (state for state in states if state.instigator_name == os.environ["URNPROOF_SENSOR_NAME"]), None
        )

    def _ticks(self, since: float) -> list[Any]:
        sensor = self._sensor()
        return list(self.instance.get_ticks(sensor.instigator_origin_id, sensor.selector_id, after=since))[
            ::-1
        ]

    def _switch(self, status: Any) -> None:
        self.instance.update_instigator_state(self._sensor().with_status(status))

    def prime(self, *, cold: bool) -> None:
        self._wait_for(self._sensor)
        self.catch_up()
        if cold:
            self.stop_code_server()
            self._start_code_server()
            # A tick would warm it, so it is only pinged.
            self._wait_for(self._answers)

    def _answers(self) -> bool:
        try:
            self.origin.create_client().ping("")
        except DagsterUserCodeUnreachableError:
            return False
        return True

    def launch(self, job: Any, dagster_run: Any) -> None:
        self.instance.run_coordinator.submit_run(SubmitRunContext(dagster_run, None))
        self._wait_for(lambda: self.instance.get_run_by_id(dagster_run.run_id).is_finished)

    def catch_up(self) -> None:
        since = time.time()
        self._switch(InstigatorStatus.RUNNING)

        def still() -> bool:
            ticks = [tick for tick in self._ticks(since) if tick.status.value != "STARTED"]
            for tick in ticks:
                if tick.error and not self._in_outage and "Unreachable" not in str(tick.error.cls_name):
                    raise Failure(
                        f"the sensor's tick failed: {tick.error.to_string().strip().splitlines()[-1]}"
                    )
            usable = [tick for tick in ticks if self._in_outage or not tick.error]
            if len(usable) < 2 or usable[-1].cursor != usable[-2].cursor:
                return False
            for tick in usable:
                journal.note(held="sensor", seconds=(tick.end_timestamp or tick.timestamp) - tick.timestamp)
            return True

        self._wait_for(still)

        def stopped() -> bool:
            # A tick that is under way writes the sensor's state again when it ends.
            if self._sensor().status != InstigatorStatus.STOPPED:
                self._switch(InstigatorStatus.STOPPED)
                return False
            return all(tick.status.value != "STARTED" for tick in self._ticks(since))

        self._wait_for(stopped)
