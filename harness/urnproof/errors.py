"""The errors that stop a command, and the exit codes."""

import difflib
from collections.abc import Iterable
from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    DIFFERS = 1
    BAD_INPUT = 2
    COULD_NOT_RUN = 3


class UrnproofError(Exception):
    exit_code: Exit


class InputError(UrnproofError):
    """A mistake in the user's arguments or files. The message names the file and the cause."""

    exit_code = Exit.BAD_INPUT


class InputErrorInCell(InputError):
    """A mistake of the user's that shows only once a cell runs. It stops the command, not just one case."""


class RunError(UrnproofError):
    """Something could not run, or ran and proved nothing."""

    exit_code = Exit.COULD_NOT_RUN


class Unavailable(RunError):
    """A service that this machine does not have. The message says how to get it."""


def nearest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid name closest to a wrong one."""
    by_folded = {candidate.casefold(): candidate for candidate in valid}
    closest = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0)
    return f"The nearest valid name is '{by_folded[closest[0]]}'." if closest else "None is defined."
