"""The official plugin, broken on purpose in the way that the setting `[datahub] fault` names."""

import contextlib
import json
import os
import signal
import socket
import threading

import requests
from airflow.configuration import conf
from airflow.models import BaseOperator, Variable
from airflow.plugins_manager import AirflowPlugin
from datahub.emitter.rest_emitter import DataHubRestEmitter

FAULT = conf.get("datahub", "fault", fallback="")
RENAMES = {
    "wrong-case": [("shop.public.orders", "SHOP.PUBLIC.ORDERS")],
    "wrong-env": [(",PROD)", ",QA)")],
    "invalid-env": [(",PROD)", ",LIVE)")],
    "wrong-platform": [("dataPlatform:bigquery", "dataPlatform:gbq")],
    "no-bucket": [("lake/staging", "staging")],
    "wrong-cluster": [("inlets_outlets,prod)", "inlets_outlets,PROD)")],
    "wrong-owner": [("corpuser:airflow", "corpGroup:airflow")],
}
send = DataHubRestEmitter._emit_generic

if FAULT == "import-error":
    raise ImportError("this plugin is meant not to load")


def faulty_send(emitter, url, payload, *arguments, **options):
    text = payload if isinstance(payload, str) else json.dumps(payload)
    match FAULT:
        case "silence":
            return requests.Response()
        case "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        case "early-exit":
            os._exit(0)
        case "hang":
            threading.Event().wait()
        case "unknown-route":
            requests.get(f"{emitter._gms_server}/entities?action=search")
        case "other-server":
            with contextlib.suppress(OSError):
                socket.create_connection(("127.0.0.1", conf.getint("datahub", "other_port")))
        case "fail-task":
            BaseOperator.post_execute = fail
    if "proposal" not in (request := json.loads(text)):
        return send(emitter, url, text, *arguments, **options)
    proposal = request["proposal"]
    reply = requests.Response()
    for value in spoiled(
        proposal["aspectName"], json.loads(proposal["aspect"]["value"]), proposal["entityUrn"]
    ):
        proposal["aspect"]["value"] = json.dumps(value)
        text = json.dumps(request)
        for old, new in RENAMES.get(FAULT, ()):
            text = text.replace(old, new)
        reply = send(emitter, url, text, *arguments, **options)
    return reply


def fail(*arguments, **options):
    raise RuntimeError("the plugin breaks the task")


def spoiled(aspect, value, urn):
    """The values to send in the place of one."""
    match FAULT, aspect:
        case "dropped-edge", "dataJobInputOutput":
            return [value | {"inputDatajobs": []}]
        case "swapped-edges", "dataJobInputOutput":
            return [
                value | {"inputDatasets": value["outputDatasets"], "outputDatasets": value["inputDatasets"]}
            ]
        case "late-wipe", "dataJobInputOutput":
            return [value, {"inputDatasets": [], "outputDatasets": []}]
        case "unfinished-run", "dataProcessInstanceRunEvent" if "result" in value:
            return []
        case "wrong-outcome", "dataProcessInstanceRunEvent" if "result" in value:
            return [value | {"result": {"type": "FAILURE", "nativeResultType": "airflow"}}]
        case "leak", "dataJobInfo":
            return [value | {"description": Variable.get("api_secret")}]
        case "token-leak", "dataJobInfo":
            return [
                value
                | {"description": json.loads(os.environ["AIRFLOW_CONN_DATAHUB_REST_DEFAULT"])["password"]}
            ]
        case "soft-delete", "status":
            return [{"removed": True}]
        case "unknown-field", "status":
            return [value | {"colour": "red"}]
        case "no-flow", _ if urn.startswith("urn:li:dataFlow:"):
            return []
    return [value]


DataHubRestEmitter._emit_generic = faulty_send


class Faulty(AirflowPlugin):
    name = "faulty"
