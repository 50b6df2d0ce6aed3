"""Telling the providers of `reporting:` that a run has started and how it has ended."""

import dataclasses
import datetime
import importlib.metadata
import os
import re
import secrets
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from urnproof.checks.verdict import Verdict
from urnproof.errors import Exit, InputError, RunError, UrnproofError, nearest
from urnproof.render import progress, terminal
from urnproof.reporters import ConfigError, Context, Provider, Status
from urnproof.reporters.masking import Masker
from urnproof.results.model import Result, Results
from urnproof.runner.options import Options
from urnproof.suite.matrix import Reporter, ReportingSettings

GROUP = "urnproof.reporting_providers"

_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")
_MAX_LISTED = 500


class Reporting:
    """Reports one run of the harness.

    `place` is the file with the settings, and `recipe` is what the run was asked to do.
    """

    def __init__(
        self, settings: ReportingSettings, place: Path, recipe: Mapping[str, Any], say: Callable[[str], None]
    ) -> None:
        self._settings, self._place, self._say = settings, place, say
        self._expanded: list[str] = []
        self._log: list[str] = []
        self._providers: list[tuple[Reporter, Provider, Context]] = []
        raw = msgspec.to_builtins(settings)
        self._masker = Masker([raw, self._expand(raw, strict=False), recipe], self._expanded)
        started = datetime.datetime.now(datetime.timezone.utc)
        run_id = f"urnproof-{started:%Y_%m_%d-%H_%M_%S}-{secrets.token_hex(3)}"
        version = importlib.metadata.version("urnproof")
        self._context = Context(run_id, "urnproof", version, self._masker.value({**recipe, **raw}))

    def _expand(self, value: Any, *, strict: bool = True) -> Any:
        def variable(found: re.Match[str]) -> str:
            # CI systems give an empty value for a secret that a job may not have.
            if text := os.environ.get(found[1]):
                self._expanded.append(text)
            elif found[2] is None and strict:
                raise LookupError(f"the variable {found[1]} is not set")
            return text or found[2] or ""

        if isinstance(value, dict):
            return {key: self._expand(held, strict=strict) for key, held in value.items()}
        if isinstance(value, list):
            return [self._expand(item, strict=strict) for item in value]
        return _VARIABLE.sub(variable, value) if isinstance(value, str) else value

    def logged(self, options: Options) -> Options:
        """The same options, but all progress is also kept for the log that the providers get."""

        def keeping(show: Callable[[str], None]) -> Callable[[str], None]:
            def keep_and_show(line: str) -> None:
                self._log.append(line)
                show(line)

            return keep_and_show

        def finished(result: Result, done: int, total: int) -> None:
            self._log.append(progress.case_line(result, done, total))
            options.finished(result, done, total)

        return dataclasses.replace(
            options, say=keeping(options.say), status=keeping(options.status), finished=finished
        )

    def create(self, report_to: str | None) -> None:
        """Create the providers.

        `report_to` adds one: `datahub` or a file's path. A top-level `datahub_api` also adds `datahub`.
        """
        settings, wanted = self._settings, list(self._settings.reporting)
        if (report_to == "datahub" or settings.datahub_api) and all(
            reporter.type != "datahub" for reporter in wanted
        ):
            wanted.append(Reporter("datahub"))
        if report_to and report_to != "datahub":
            wanted.append(Reporter("file", {"filename": report_to}, required=True))
        # DataHub's package reads this when it is imported.
        os.environ["DATAHUB_TELEMETRY_ENABLED"] = "false"
        known = (
            {point.name: point for point in importlib.metadata.entry_points(group=GROUP)} if wanted else {}
        )
        for index, reporter in enumerate(wanted):
            where = f"{self._place}: reporting[{index}]"
            if reporter.type not in known:
                raise InputError(
                    f"{where}.type: unknown provider '{reporter.type}'. {nearest(reporter.type, known)}"
                )
            try:
                own_api = reporter.type != "datahub" or reporter.config.keys() & {"datahub_api", "sink"}
                context = dataclasses.replace(
                    self._context,
                    required=reporter.required,
                    pipeline_name=self._expand(settings.pipeline_name),
                    platform_instance=self._expand(settings.platform_instance),
                    datahub_api=self._expand(settings.datahub_api, strict=not own_api),
                )
                provider = known[reporter.type].load().create(self._expand(reporter.config), context)
                self._providers.append((reporter, provider, context))
            except ConfigError as error:
                raise InputError(self._masker.text(f"{where}.config: {error}")) from None
            except Exception as error:  # noqa: BLE001
                self._failed(reporter, error)

    def _failed(self, reporter: Reporter, error: Exception) -> None:
        cause = self._masker.text(f"{type(error).__name__}: {error}")[:1000]
        if reporter.required:
            raise RunError(f"the required reporter '{reporter.type}' failed: {cause}") from None
        self._say(f"warning: the reporter '{reporter.type}' failed: {cause}")

    def around(self, work: Callable[[], Results]) -> Exit:
        """Do the work, and report it however it ends.

        If the work and a reporter both fail, the work's exit code wins.
        """
        status, results, cause = Status.UNKNOWN, None, None
        try:
            for reporter, provider, context in self._providers:
                try:
                    provider.on_start(context)
                except Exception as error:  # noqa: BLE001
                    self._failed(reporter, error)
            results = work()
            status = Status.FAILURE if results.exit_code else Status.SUCCESS
        except KeyboardInterrupt:
            status = Status.CANCELLED
            raise
        except Exception as error:
            status, cause = Status.FAILURE if isinstance(error, UrnproofError) else Status.UNKNOWN, str(error)
            raise
        finally:
            delivered = self._complete(status, results, cause)
        return results.exit_code or (Exit.OK if delivered else Exit.COULD_NOT_RUN)

    def _complete(self, status: Status, results: Results | None, cause: str | None) -> bool:
        if not self._providers:
            return True
        report = self._masker.value(
            {**(_report(results) if results else {}), **({"error": cause} if cause else {})}
        )
        log = self._masker.text(
            "\n".join([*self._log, terminal.summary(results, verbose=True) if results else cause or ""])
        )
        delivered = True
        for reporter, provider, context in self._providers:
            context.log, context.counts = (
                log,
                _counts(results) if results else {"numErrors": int(bool(cause))},
            )
            try:
                provider.on_completion(status, report, context)
            except Exception as error:  # noqa: BLE001
                try:
                    self._failed(reporter, error)
                except RunError as required:
                    self._say(f"error: {required}")
                    delivered = False
        return delivered


def _report(run: Results) -> dict[str, Any]:
    failures = [
        {
            "cell": result.cell,
            "case": result.case,
            "verdict": result.verdict.value,
            "advisory": result.advisory,
            "why": result.reason or "; ".join(finding.summary for finding in result.findings),
        }
        for result in run.results
        if not result.passed
    ]
    (_, heading), *rows = terminal.rows(run.results)
    return {
        "summary": terminal.headline(run),
        "seconds": run.seconds,
        "verdicts": dict(Counter(result.verdict.value for result in run.results)),
        "cells": {cell: dict(zip(heading, columns, strict=True)) for cell, columns in rows},
        "problems": run.problems,
        "failures": failures[:_MAX_LISTED],
    }


def _counts(run: Results) -> dict[str, int]:
    """The counts for DataHub's run summary, in which each result is one work unit."""
    bad = [result for result in run.results if result.verdict in (Verdict.DIFFERS, Verdict.ERROR)]
    warnings = sum(result.advisory for result in bad)
    return {
        "numWorkUnitsCreated": len(run.results),
        "numWorkUnitsCommitted": sum(result.passed for result in run.results),
        "numEntities": int(sum(result.measures.get("entities", 0) for result in run.results)),
        "numEntitiesSkipped": sum(result.verdict is Verdict.SKIPPED for result in run.results),
        "numWarnings": warnings,
        "numErrors": len(bad) - warnings + len(run.problems),
    }
