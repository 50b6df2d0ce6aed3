"""Runs in a cell of our listener. It reads operators and connections as JSON, and prints what they give."""

import importlib
import inspect
import json
import sys

from airflow.exceptions import AirflowOptionalProviderFeatureException
from airflow.models import Connection

from urnproof_emitters.airflow import destination, operator_lineage, settings
from urnproof_emitters.airflow.namer import Namer
from urnproof_emitters.airflow.settings import Settings
from urnproof_emitters.airflow.sources import facets, statements, transfers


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


def touched(kind, fields, options):
    """What a task of a provider's class `kind` reads and writes, and whether that is all."""
    chosen = settings.read(options.get)

    def lookup(conn_id):
        return Connection(uri=f"{conn_id}://far/db")

    told = fields.pop("told", None)
    task = type(kind, (), {"__module__": "airflow.providers.any"})()
    vars(task).update(fields)
    if transfers.copies_files(task):
        return " ".join([*(named := transfers.read(task, lookup)).reads, ">", *named.writes])
    told = told and facets.Facets(
        *([facets.Named(*name.split()) for name in side] for side in told), [], None
    )
    script = statements.script_of(task, lookup) if statements.may_have_sql(chosen, task) else None
    seen = operator_lineage.combine(chosen, Namer(chosen, lookup), task, told, script)
    inputs, outputs = ([urn.partition("Platform:")[2][:-6] for urn in sorted(side)] for side in seen[:2])
    return " ".join([*inputs, ">", *outputs, *["?"] * bool(seen.doubt)])


def reached(fields):
    try:
        found = destination.client_settings(Settings(), Connection("gms", **fields))
    except ValueError as error:
        return {"error": str(error)}
    return {name: value for name, value in found.items() if value}


asked = json.load(sys.stdin)
print(json.dumps({name: [globals()[name](*call) for call in calls] for name, calls in asked.items()}))
