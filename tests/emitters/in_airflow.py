"""Runs in a cell of our listener. It reads operators and connections as JSON, and prints what they give."""

import importlib
import inspect
import json
import sys

from airflow.exceptions import AirflowOptionalProviderFeatureException
from airflow.models import Connection

from urnproof_emitters.airflow import destination
from urnproof_emitters.airflow.settings import Settings
from urnproof_emitters.airflow.sources import statements, transfers


def operator(path, arguments):
    """The provider's own class, which must take these arguments, or a namesake if it is not installed."""
    module, _, name = f"airflow.providers.{path}".rpartition(".")
    try:
        real = getattr(importlib.import_module(module), name)
    except (ImportError, AirflowOptionalProviderFeatureException):
        pass
    else:
        taken = {key for base in real.__mro__ for key in inspect.signature(base.__init__).parameters}
        assert arguments.keys() <= taken, (name, arguments.keys() - taken)
    task = type(name, (), {"__module__": module})()
    vars(task).update(arguments)
    return task


def server(found):
    return found and " ".join([found.platform, found.host or "-", *map(str, found.defaults)])


def transferred(path, arguments):
    named = transfers.read(operator(path, arguments), lambda conn_id: Connection(uri=f"{conn_id}://far/db"))
    scripts = [f"{script.server.platform}: {script.sql}" for script in named.scripts]
    return " | ".join([" ".join([*named.reads, ">", *named.writes]), *scripts])


def connected(fields, task):
    given = task.pop("hook_params", {})
    return server(statements.server_of(Connection(**fields), given, type("Task", (), task)))


def reached(fields):
    try:
        found = destination.client_settings(Settings(), Connection("gms", **fields))
    except ValueError as error:
        return {"error": str(error)}
    return {name: value for name, value in found.items() if value}


asked = json.load(sys.stdin)
print(json.dumps({name: [globals()[name](*call) for call in calls] for name, calls in asked.items()}))
