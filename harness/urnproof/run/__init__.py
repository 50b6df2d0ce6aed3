"""Environments, processes and the runner."""
