"""Notes each file and folder that a user's own pipelines read, and anything that could read without our
noticing.
"""

import contextlib
import functools
import os
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from urnproof_driver import journal

# It holds the scratch folders, and turns the tracing on in the Python processes that a task starts.
_VARIABLE = "URNPROOF_TRACED"
# Taken when Python starts, before any folder of the user's is on the path.
_INSTALLED = tuple(f"{folder}/" for folder in (*filter(None, sys.path), Path(sys.executable).parent))
_SYSTEM = (
    *(
        "/proc/",
        "/sys/",
        "/dev/",
        "/bin/",
        "/lib/",
        "/usr/bin/",
        "/usr/lib/",
        "/usr/share/",
        "/usr/local/bin/",
    ),
    *("/etc/ssl/", "/etc/pki/", "/etc/localtime/", "/etc/timezone/", "/etc/mime.types/", "/etc/os-release/"),
)
# Libraries run these to learn about the machine.
_PROBES = {"ps", "uname", "ldconfig", "lsb_release", "getconf", "lscpu"}
# These have compiled parts, but open their files through Python.
_OPEN_IN_PYTHON = re.compile(
    r"_.*|aiohttp|airflow|charset_normalizer|cryptography|dagster.*|google|grpc|jinja2|markupsafe|msgpack|msgspec"
    r"|numpy|orjson|pandas|pendulum|psutil|psycopg2?|pydantic.*|regex|ruamel|simplejson|snowflake|sqlalchemy"
    r"|sqlglot|tomli|ujson|wrapt|yaml"
)
_IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)


def is_users(path: str) -> bool:
    """Whether a file of code is the user's own, and not of Python, a package or the driver."""
    return path.startswith("/") and not path.startswith(_INSTALLED)


def start(*scratch: str) -> None:
    os.environ[_VARIABLE] = os.pathsep.join(scratch)
    resume()


def resume() -> None:
    """Trace this process too, if the one that started it is traced."""
    if not os.environ.get(_VARIABLE):
        return
    ignored = (*_INSTALLED, *_SYSTEM, *(f"{folder}/" for folder in os.environ[_VARIABLE].split(os.pathsep)))
    seen: set[tuple[str, bool]] = set()

    def look(given: Any, mark: str = "") -> None:
        if not isinstance(given, str | bytes | os.PathLike):
            return
        path = os.path.abspath(os.fsdecode(given))  # noqa: PTH100
        # Bytecode stands for its source, which Python then only looks up.
        path = re.sub(r"/__pycache__/([^/.]+)\.[^/]+\.pyc$", r"/\1.py", path)
        if not f"{path}/".startswith(ignored):
            name, is_shared = path.rstrip("/") + mark, _is_read_for_other_code(path)
            if (name, is_shared) not in seen:
                seen.add((name, is_shared))
                journal.note(read=name or "/", shared=is_shared)

    def audit(event: str, arguments: Any) -> None:
        if event == "open":
            if not arguments[2] & os.O_WRONLY:
                look(arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            look(arguments[0], "/")
        elif event == "sqlite3.connect":
            look(re.sub(r"^file:(?://)?|\?.*", "", str(arguments[0])))
        elif event in ("subprocess.Popen", "os.exec", "os.posix_spawn", "os.spawn", "os.system"):
            _note_program("sh" if event == "os.system" else os.fsdecode(arguments[event == "os.spawn"]))

    sys.addaudithook(audit)
    # Asking whether a file exists raises no audit event.
    for name in ("stat", "access"):
        _look_first(name, look)


def _is_read_for_other_code(path: str) -> bool:
    """Whether an import, or another file of the user's, is what reads this one."""
    codes = [frame.f_code for frame, _ in traceback.walk_stack(sys._getframe())]
    users = {code.co_filename for code in codes if is_users(code.co_filename)}
    callers = {code.co_name for code in codes}
    # Every import lists each folder of the path. What it finds there is read, and counts then.
    if path in users or "find_spec" in callers:
        return False
    return bool(users) or "_find_and_load" in callers


def _note_program(program: str) -> None:
    if Path(program).name not in _PROBES and program != sys.executable:
        journal.note(untraced=f"they start the program {Path(program).name}")


def _look_first(name: str, look: Callable[[Any], None]) -> None:
    original = getattr(os, name)

    @functools.wraps(original)
    def traced(path: Any, *arguments: Any, **options: Any) -> Any:
        look(path)
        return original(path, *arguments, **options)

    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if original in able:
            able.add(traced)
    setattr(os, name, traced)


def note_compiled_readers() -> None:
    """Note the compiled packages that are loaded, such as DuckDB or lxml.

    They open files without telling Python.
    """
    imported = set()
    for path in {note["read"] for note in journal.read() if note.get("read", "").endswith(".py")}:
        with contextlib.suppress(OSError):
            for source, listed in _IMPORT.findall(Path(path).read_bytes()):
                imported.update(re.findall(r"(?:^|,)\s*(\w+)", (source or listed).decode()))
    sites = [Path(folder) for folder in _INSTALLED if folder.endswith("-packages/")]
    for name in sorted(imported - sys.stdlib_module_names):
        patterns = (
            () if _OPEN_IN_PYTHON.fullmatch(name) else (f"{name}/**/*.so", f"{name}.*so", f"_{name}.*so")
        )
        if any(any(site.glob(pattern)) for site in sites for pattern in patterns):
            journal.note(untraced=f"they import {name}, whose compiled code may open files unseen")
