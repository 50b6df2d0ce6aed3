"""Our ways to Kafka and to a file beside DataHub's emitters for them.

Each side is a fresh process, which imports its code, sends made-up MCPs and waits until they are taken.
Building the MCPs is not timed. Each figure is the best of three runs.
"""

import json
import sys
import tempfile
from pathlib import Path

from catalogs import catalog
from measure import BIN, measure
from urnproof.services.kafka import KafkaGms

OURS = """
from urnproof_emitters import sinks
from urnproof_emitters.delivery import Delivery
from urnproof_emitters.proposals import Proposal
from urnproof_emitters.sinks import kafka_settings
sink = sinks.opened(target if isinstance(target, str) else kafka_settings.read(target))
with untimed():
    sent = [Proposal(r["entityUrn"], r["aspectName"], json.dumps(r["aspect"]["json"])) for r in records]
assert Delivery(sinks.SinkTransport(sink, None), 60, 0).send(sent) == []
"""
THEIRS = """
from datahub.emitter.mcp import MetadataChangeProposalWrapper
if isinstance(target, str):
    from datahub.emitter.synchronized_file_emitter import SynchronizedFileEmitter
    emitter = SynchronizedFileEmitter(target)
else:
    from datahub.emitter.kafka_emitter import DatahubKafkaEmitter, KafkaEmitterConfig
    emitter = DatahubKafkaEmitter(KafkaEmitterConfig.model_validate(target))
with untimed():
    sent = list(map(MetadataChangeProposalWrapper.from_obj, records))
for mcp in sent:
    emitter.emit(mcp)
emitter.flush()
"""
TIMED = """
import contextlib, json, sys, time
target, records = json.load(open(sys.argv[1]))
started = time.perf_counter()

@contextlib.contextmanager
def untimed():
    global started
    paused = time.perf_counter()
    yield
    started += time.perf_counter() - paused
{}
print(time.perf_counter() - started)
"""


def seconds(script: str, sink: str, size: int) -> float:
    with tempfile.TemporaryDirectory() as scratch, KafkaGms() as gms:
        given, written = Path(scratch, "given.json"), Path(scratch, "mcps.json")
        given.write_text(json.dumps([gms.kafka if sink == "Kafka" else str(written), list(catalog(size))]))
        cost = measure([BIN / "python", "-c", TIMED.format(script), given])
        if cost.exit_code:
            sys.exit(cost.output)
        gms.snapshot()
        gms.check()
        assert len(gms.requests if sink == "Kafka" else json.loads(written.read_text())) == size
    return float(cost.output.split()[-1])


def main() -> None:
    print("| Way | MCPs | urnproof | DataHub | Ratio |\n| --- | --- | --- | --- | --- |")
    for sink, size in (("Kafka", 20), ("Kafka", 10_000), ("File", 20), ("File", 200)):
        ours, theirs = (min(seconds(script, sink, size) for _ in range(3)) for script in (OURS, THEIRS))
        print(f"| {sink} | {size:,} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
