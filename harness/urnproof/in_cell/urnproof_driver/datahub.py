"""Runs a recipe with DataHub's own command, in a fork."""

import importlib.metadata
import json
import os
import sys
from pathlib import Path

from urnproof_driver import Failure, Message, journal, network

_GROUP = "datahub.ingestion.reporting_provider.plugins"


def command(*arguments: str) -> int:
    from datahub.upgrade import upgrade

    # No setting turns off this look at the internet.
    vars(upgrade)["retrieve_version_stats"] = lambda *_, **__: None
    from datahub.entrypoints import main

    sys.argv = ["datahub", *arguments]
    try:
        main()  # type: ignore[no-untyped-call]
    except SystemExit as ended:
        return int(ended.code or 0)
    return 0


def prepare(template: Path) -> None:
    """Do nothing: `datahub ingest` has no database."""


def warm(setup: Message) -> None:
    command("--version")
    name = setup["api"].get("provider", "datahub")
    points = importlib.metadata.distribution(setup["distribution"]).entry_points.select(
        group=_GROUP, name=name
    )
    try:
        [point] = points
        point.load()
    except Exception as error:  # noqa: BLE001
        raise Failure(f"the emitter did not load: the provider {name}: {error}") from None


def run(setup: Message, job: Message) -> Message:
    import yaml

    network.allow(job["ports"])
    os.environ.update(job["env"], GMS_URL=job["emitter"]["url"], GMS_TOKEN=job["emitter"]["token"])
    journal.announce(job, "begin")
    ended = []
    for request in job["runs"]:
        recipe = yaml.safe_load(Path(job["source"], request["pipeline"]).read_text(encoding="utf-8-sig"))
        arguments = list(request["config"].get("arguments", ()))
        report = Path(arguments[arguments.index("--report-to") + 1]) if "--report-to" in arguments else None
        if provider := setup["api"].get("provider"):
            # It takes the place of DataHub's own reporter, which a file report turns off.
            recipe["reporting"] = [
                {"type": provider, "required": True, "config": {"report_execution": not report}}
            ]
            arguments += [] if report else ["--no-default-report"]
        Path("recipe.json").write_text(json.dumps(recipe))
        code = command("ingest", "--config", "recipe.json", "--no-progress", *arguments)
        if report and "sink" not in json.loads(report.read_text() if report.exists() else "{}"):
            journal.note(violation=f"{report} holds no report")
        ended.append({"pipeline": request["pipeline"], "ends": "failed" if code else "success", "tasks": {}})
        journal.announce(job, "ran")
    return {"runs": ended}
