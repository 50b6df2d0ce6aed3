"""Import once, then fork for each case. Jobs arrive on stdin and replies leave on stdout, a JSON line each.

When stdin closes, for whatever reason the harness has gone, every case is killed with its process group.
"""

import contextlib
import faulthandler
import gc
import json
import os
import select
import signal
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from urnproof_driver import Failure, Message, doubts, journal, network, reach, reads


def serve(driver: ModuleType, setup: Message) -> None:
    jobs, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def reply(**message: object) -> None:
        os.write(replies, json.dumps(message).encode() + b"\n")

    # Importing makes objects that all stay alive, so looking for garbage among them is wasted.
    gc.set_threshold(100_000, 50, 100)
    try:
        driver.warm(setup)
    except Failure as failure:
        reply(error=str(failure))
        _kill(os.getpid())
    # The collector would otherwise touch, and so copy, every page of the parent in each fork.
    gc.freeze()
    exits, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(wakeup)
    running: dict[int, str] = {}
    pending = b""
    try:
        reply(ready=True)
        while True:
            readable = select.select([jobs, exits], [], [])[0]
            if exits in readable:
                os.read(exits, 4096)
                for pid in list(running):
                    ended, status = os.waitpid(pid, os.WNOHANG)
                    if ended:
                        _kill(pid)
                        reply(id=running.pop(pid), exit=os.waitstatus_to_exitcode(status))
            if jobs in readable:
                if not (chunk := os.read(jobs, 1 << 16)):
                    return
                *lines, pending = (pending + chunk).split(b"\n")
                for job in map(json.loads, lines):
                    if "kill" in job:
                        _kill(job["kill"])
                        continue
                    sys.stdout.flush()
                    if (pid := os.fork()) == 0:
                        _child(driver, setup, job, (jobs, replies, exits, wakeup))
                    running[pid] = job["id"]
                    reply(id=job["id"], pid=pid)
    finally:
        for pid in running:
            _kill(pid)
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        if setup["mode"] == "real":
            # What it booted is in its own group.
            _kill(os.getpid())


def _kill(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def _run(driver: ModuleType, setup: Message, job: Message) -> Message:
    own = job["own"]
    if setup["distribution"] and setup["mode"] == "fast":
        doubts.watch_plugin(setup["distribution"])
    if own:
        sys.path += own["python_path"]
        if not job["hosts"]:
            network.confine_libpq()
        if own["traced"]:
            reads.start(str(Path(job["work"]).parent), setup["template"])
    outcome: Message = driver.run(setup, job)
    if own and own["traced"]:
        reads.note_compiled_readers()
    return outcome


def _child(driver: ModuleType, setup: Message, job: Message, inherited: tuple[int, ...]) -> NoReturn:
    code = 1
    try:
        os.setsid()
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for descriptor in inherited:
            os.close(descriptor)
        log = os.open(job["log"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
        os.dup2(log, 1)
        os.dup2(log, 2)
        # The harness kills a case just after its deadline. By then the log shows where each thread stood.
        faulthandler.dump_traceback_later(job["deadline"], file=log)
        os.chdir(job["work"])
        if setup["mode"] == "fast":
            # Cases run side by side. In real mode they share the journal of the booted processes in turn.
            os.environ["URNPROOF_JOURNAL"] = f"{job['work']}/journal"
            network.allow(job["ports"])
            network.allow_hosts(job["hosts"])
            if all(port for _, port in job["hosts"]):
                network.confine([*job["ports"], *(port for _, port in job["hosts"])])
        journal.path().write_bytes(b"")
        try:
            outcome = _run(driver, setup, job)
        except Failure as failure:
            outcome = {"error": str(failure)}
        except Exception as error:  # noqa: BLE001
            traceback.print_exc()
            outcome = {"error": f"the run raised {type(error).__name__}: {error}"}
        reach.note()
        Path(job["outcome"]).write_text(json.dumps({**outcome, "journal": journal.read()}))
        code = 0
    except BaseException:  # noqa: BLE001
        traceback.print_exc()
    finally:
        with contextlib.suppress(Exception):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(code)
