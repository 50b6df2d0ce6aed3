"""Hands the plugins of the user's own folder to Airflow, which registers each one that it finds here."""

from urnproof_driver.airflow import user_plugins

globals().update({f"plugin{number}": plugin for number, plugin in enumerate(user_plugins.loaded)})
