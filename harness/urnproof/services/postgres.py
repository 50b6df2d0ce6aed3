"""A real PostgreSQL server from the machine's own binaries, with one database, `shop`."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from urnproof.environments.installer import Installer
from urnproof.errors import RunError, Unavailable
from urnproof.files import read_text
from urnproof.processes import free_port, tail
from urnproof.services.interface import Service

# It is ready in about 2 s on an idle machine.
_DEADLINE = 120
# Debian keeps the server's programs off the PATH.
_DEBIAN = Path("/usr/lib/postgresql")


def binaries() -> Path:
    newest_first = sorted(_DEBIAN.glob("*/bin"), key=lambda path: float(path.parent.name), reverse=True)
    path = os.environ.get("URNPROOF_POSTGRES") or os.pathsep.join(
        [*os.get_exec_path(), *map(str, newest_first)]
    )
    if not (initdb := shutil.which("initdb", path=path)):
        raise Unavailable(
            "PostgreSQL is not installed. Get version 15 or later (apt-get install postgresql), "
            "or set URNPROOF_POSTGRES to the folder that has initdb."
        )
    return Path(initdb).resolve().parent


class Postgres(Service):
    name = "postgres"

    @contextmanager
    def running(self) -> Iterator[None]:
        with serve(self.fixture / "schema.sql", self.tools.installer()) as self.port:
            yield


@contextmanager
def serve(schema: Path, installer: Installer) -> Iterator[int]:
    programs, processes, log = binaries(), installer.processes, installer.log
    env = {"PATH": os.defpath, "LANG": "C", "PGUSER": "urnproof", "PGHOST": "127.0.0.1"}
    with tempfile.TemporaryDirectory(prefix="urnproof-", ignore_cleanup_errors=True) as data:
        account: dict[str, Any] = {"cwd": data}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(data, nobody.pw_uid, nobody.pw_gid)
            account |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        # Only the superuser could read the machine's files, and no client is let in as that.
        initdb = [
            f"{programs}/initdb",
            "--no-sync",
            "--auth=reject",
            "--username=root",
            "--encoding=UTF8",
            data,
        ]
        processes.call("create a PostgreSQL cluster", initdb, env, log, _DEADLINE, **account)
        Path(data, "pg_hba.conf").write_text("host shop urnproof 127.0.0.1/32 trust\n")
        with tempfile.TemporaryFile() as script:
            script.write(b"CREATE ROLE urnproof LOGIN\nCREATE DATABASE shop OWNER urnproof\n")
            script.seek(0)
            single = [f"{programs}/postgres", "--single", "-F", "-D", data, "postgres"]
            processes.call("create the database", single, env, log, _DEADLINE, stdin=script, **account)
        env["PGPORT"] = str(free_port())
        command = [f"{programs}/postgres", "-F", "-D", data, "-h", "127.0.0.1", "-k", ""]
        command += ["-c", "dynamic_shared_memory_type=mmap", "-c", "log_connections=on"]
        server = processes.start(command, env, stdout=log, stderr=log, **account)
        try:
            end = time.monotonic() + _DEADLINE
            while subprocess.run([f"{programs}/pg_isready", "--quiet", "--dbname=shop"], env=env).returncode:
                if server.poll() is not None or time.monotonic() > end:
                    raise RunError(f"cannot start PostgreSQL: {tail(Path(log.name))}")
                time.sleep(0.05)
            psql = [
                f"{programs}/psql",
                "--no-psqlrc",
                "--quiet",
                "--dbname=shop",
                "--command",
                read_text(schema),
            ]
            processes.call(f"load {schema}", psql, env, log, _DEADLINE)
            yield int(env["PGPORT"])
        finally:
            # Killed outright, it would leave its shared memory behind.
            server.send_signal(signal.SIGQUIT)
            with suppress(subprocess.TimeoutExpired):
                server.wait(10)
