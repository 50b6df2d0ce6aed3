"""The official plugin, broken on purpose in the way that the setting `[datahub] fault` names."""

import contextlib
import json
import os
import signal
import socket
import threading

import requests
from airflow.configuration import conf
from airflow.plugins_manager import AirflowPlugin
from datahub.emitter.rest_emitter import DataHubRestEmitter

FAULT = conf.get("datahub", "fault", fallback="")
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
        case "wrong-case":
            text = text.replace("shop.public.orders", "SHOP.PUBLIC.ORDERS")
    return send(emitter, url, text, *arguments, **options)


DataHubRestEmitter._emit_generic = faulty_send


class Faulty(AirflowPlugin):
    name = "faulty"
