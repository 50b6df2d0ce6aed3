"""Where the provider `datahub` sends: a GMS, through DataHub's own emitter, or another of DataHub's sinks."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from datahub.emitter.rest_emitter import DataHubRestEmitter

Send = Callable[[list[Any]], object]


def default_api() -> dict[str, Any]:
    """What DataHub's own command would use: DATAHUB_GMS_URL, or the file that `datahub init` wrote."""
    from datahub.cli import config_utils

    try:
        found = config_utils.load_client_config()
    except (config_utils.MissingConfigError, SystemExit):
        raise LookupError("no server is configured. Give datahub_api, or set DATAHUB_GMS_URL") from None
    return {key: value for key, value in vars(found).items() if value is not None}


@contextlib.contextmanager
def gms(api: Mapping[str, Any], known: Mapping[str, object]) -> Iterator[Send]:
    options: dict[str, Any] = {"retry_max_times": 1} | {
        key: api[key] for key in known if api.get(key) is not None
    }
    with contextlib.closing(DataHubRestEmitter(options.pop("server"), **options)) as emitter:
        yield checked(emitter)


def checked(emitter: Any) -> Send:
    if emitter.get_server_config().get("statefulIngestionCapable") is not True:
        raise RuntimeError(
            "the server's /config does not say statefulIngestionCapable; it needs 0.8.20 or later"
        )
    # In a batch, because a single write garbles a URN that is not ASCII.
    send: Send = emitter.emit_mcps
    return send


@contextlib.contextmanager
def sink(kind: str, config: Mapping[str, Any], run_id: str) -> Iterator[Send]:
    from datahub.ingestion.api.common import PipelineContext, RecordEnvelope
    from datahub.ingestion.api.sink import NoopWriteCallback
    from datahub.ingestion.sink.sink_registry import sink_registry

    with sink_registry.get(kind).create(dict(config), PipelineContext(run_id)) as made:
        yield lambda sent: [
            made.write_record_async(RecordEnvelope(proposal, {}), NoopWriteCallback()) for proposal in sent
        ]
    if failures := made.get_report().failures:
        raise RuntimeError(f"the sink {kind} fails: {failures[0]}")
