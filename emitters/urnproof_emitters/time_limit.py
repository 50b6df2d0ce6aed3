"""A time limit on a call that may never return."""

import contextvars
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_NAME = "urnproof-call"
_MAX_STUCK = 4


def within(seconds: float, call: Callable[[], T]) -> T:
    """Raises TimeoutError, and leaves the call running, when the time is up."""
    if sum(thread.name == _NAME for thread in threading.enumerate()) >= _MAX_STUCK:
        raise TimeoutError(f"{_MAX_STUCK} earlier calls have not returned")
    results: list[T] = []
    errors: list[BaseException] = []

    def work() -> None:
        try:
            results.append(call())
        except BaseException as error:  # noqa: BLE001
            errors.append(error)

    thread = threading.Thread(target=contextvars.copy_context().run, args=[work], name=_NAME, daemon=True)
    thread.start()
    thread.join(seconds)
    if results:
        return results[0]
    if not errors:
        raise TimeoutError(f"it takes more than {seconds:g} s")
    # Airflow's own timeouts, and SystemExit, are no Exceptions and would end the task.
    raise errors[0] if isinstance(errors[0], Exception) else RuntimeError(repr(errors[0]))
