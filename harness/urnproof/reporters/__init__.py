"""Reporting a run to DataHub, a file or a provider of your own.

This package imports only the standard library and acryl-datahub, so an ingestion environment can install the
wheel without its dependencies.
"""

from urnproof.reporters.provider import ConfigError, Context, Provider, Status

__all__ = ["ConfigError", "Context", "Provider", "Status"]
