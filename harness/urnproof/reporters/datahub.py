"""The provider `datahub`. It works in a thread, so that a GMS which is down costs the run only `wait_sec`."""

import contextlib
import json
import threading
import time
from collections.abc import Callable, Mapping
from concurrent import futures
from typing import Any

from urnproof.reporters.provider import ConfigError, Context, Provider, Status, check_keys

_NUMBER = (int, float)
_API: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(
        ["server", "token", "ca_certificate_path", "client_certificate_path", "client_key_path"], str
    ),
    "timeout_sec": _NUMBER,
    "retry_max_times": int,
    "retry_status_codes": list,
    "extra_headers": dict,
    "disable_ssl_verification": bool,
}
KEYS: dict[str, type | tuple[type, ...]] = {
    "datahub_api": dict,
    "sink": dict,
    "report_recipe": bool,
    "wait_sec": _NUMBER,
}
# With the end of the process, that is under five seconds.
_WAIT = 4


def _now() -> int:
    return time.time_ns() // 1_000_000


def _in_background(work: Callable[[], None]) -> "futures.Future[None]":
    """Run work in a daemon thread.

    An executor's threads would keep the process alive for as long as a request hangs.
    """
    future: futures.Future[None] = futures.Future()

    def run() -> None:
        try:
            work()
            future.set_result(None)
        except Exception as error:  # noqa: BLE001
            future.set_exception(error)

    threading.Thread(target=run, name="urnproof-report", daemon=True).start()
    return future


class DatahubProvider(Provider):
    """Reports a run to DataHub, through a pipeline's own `emitter` if one is given.

    Without `execution` only the run summary is sent.
    """

    def __init__(
        self, config: Mapping[str, Any], ctx: Context, emitter: Any = None, *, execution: bool = True
    ) -> None:
        check_keys(config, KEYS)
        self._api, self._sink = config.get("datahub_api") or ctx.datahub_api, config.get("sink")
        if self._sink:
            check_keys(self._sink, {"type": str, "config": dict}, ["type"])
            if self._sink["type"] == "datahub-rest":
                self._api, self._sink = self._sink.get("config") or {}, None
        if self._api is not None and not self._sink:
            try:
                check_keys(self._api, _API, ["server"])
            except ConfigError as error:
                raise ConfigError(f"datahub_api: {error}") from None
        self._emitter, self._execution = emitter, execution
        self._recipe = "" if config.get("report_recipe") is False else json.dumps(ctx.recipe)
        self._wait, self._started = config.get("wait_sec") or _WAIT, _now()
        self._opening: futures.Future[None] | None = None

    @classmethod
    def create(cls, config: Mapping[str, Any], ctx: Context) -> "DatahubProvider":
        return cls(config, ctx)

    def on_start(self, ctx: Context) -> None:
        # A sink is opened once, at the end: one that writes a file would otherwise start it again.
        if not self._sink:
            self._opening = _in_background(lambda: self._send(ctx, opening=True))
            if ctx.required:
                self._await(self._opening)

    def on_completion(self, status: Status, report: Mapping[str, Any], ctx: Context) -> None:
        ended = _now()

        def finish() -> None:
            from urnproof.reporters import aspects

            # The request must be stored before its result, so an opening that failed is made again.
            opened = self._opening is not None and self._opening.exception() is None
            result = [aspects.result(ctx, status, report, self._started, ended)] if self._execution else []
            summary = aspects.summary(ctx, status, report, self._recipe, ended)
            self._send(ctx, result, summary, opening=not opened)

        self._await(_in_background(finish))

    def _await(self, future: "futures.Future[None]") -> None:
        if not futures.wait([future], self._wait).done:
            raise TimeoutError(f"DataHub has not answered within {self._wait:g} s (wait_sec)")
        future.result()

    def _send(self, ctx: Context, *batches: list[Any], opening: bool) -> None:
        from urnproof.reporters import aspects, destinations

        first = aspects.opening(ctx, self._recipe, self._started) if opening and self._execution else []
        destination: contextlib.AbstractContextManager[destinations.Send]
        if self._sink:
            destination = destinations.sink(self._sink["type"], self._sink.get("config") or {}, ctx.run_id)
        elif self._emitter and not self._api:
            destination = contextlib.nullcontext(destinations.checked(self._emitter))
        else:
            destination = destinations.gms(self._api or destinations.default_api(), _API)
        with destination as send:
            for batch in filter(None, [first, *batches]):
                send(batch)
