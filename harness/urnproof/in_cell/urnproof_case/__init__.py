"""What a case imports, so that one file serves every version of an orchestrator and names no emitter."""

from urnproof_driver import journal


def count(name: str) -> None:
    """Add one to a measure of the result, from any process of the case."""
    journal.note(count=name)
