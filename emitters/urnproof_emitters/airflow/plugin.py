"""Airflow's entry point. A bad setting raises here, so Airflow shows the plugin as broken and tasks go on."""

import logging
from functools import partial

from airflow.plugins_manager import AirflowPlugin

from urnproof_emitters import outbox
from urnproof_emitters.airflow import settings, versions
from urnproof_emitters.airflow.listener import Listener

_option = partial(versions.option, "datahub")
_settings = settings.read(_option)

if _settings.log_level:
    logging.getLogger("urnproof_emitters").setLevel(_settings.log_level)
if _settings.debug_emitter:
    outbox.writes_log.setLevel(logging.INFO)
for _warning in (
    settings.without_effect(versions.keys("datahub"), _option) if _settings.urnproof_enabled else ()
):
    logging.getLogger(__name__).warning("DataHub: %s", _warning)


class UrnproofPlugin(AirflowPlugin):  # type: ignore[misc]
    name = "urnproof"
    listeners = [Listener(_settings)] if _settings.urnproof_enabled else []
