"""Airflow's entry point. A bad setting raises here, so Airflow shows the plugin as broken and tasks go on."""

from functools import partial

from airflow.plugins_manager import AirflowPlugin

from urnproof_emitters.airflow import settings, versions
from urnproof_emitters.airflow.listener import Listener

_settings = settings.read(partial(versions.option, "datahub"))


class UrnproofPlugin(AirflowPlugin):  # type: ignore[misc]
    name = "urnproof"
    listeners = [Listener(_settings)] if _settings.urnproof_enabled else []
