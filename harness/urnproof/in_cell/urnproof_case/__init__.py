"""Helpers for cases, so that one file works on every version of an orchestrator and with every emitter."""

from urnproof_driver import journal


def count(name: str) -> None:
    """Add one to a measure of the result, from any process of the case."""
    journal.note(count=name)
