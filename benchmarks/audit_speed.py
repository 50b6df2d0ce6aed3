"""The time and memory of `urnproof audit` as a whole process, and its requests to a GMS.

    python benchmarks/audit_speed.py [DATASETS]...

Each dataset has four aspects, as the file sink writes them. Every fourth has an upstream, every tenth is read
by a job, and every tenth of those jobs spells it wrongly.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

from urnproof.gms.server import MockGms

# A child's peak memory counts that of this process, so the size that the mock holds comes last.
SIZES, LIVE_SIZE = [1_000_000, 100_000], 100_000
INGESTION = {
    "lastObserved": 1_700_000_000_000,
    "runId": "snowflake-2026_01_01",
    "lastRunId": "no-run-id-provided",
}
STAMP = {"time": 0, "actor": "urn:li:corpuser:unknown"}


def record(urn: str, aspect: str, value: object) -> bytes:
    proposal = {
        "entityType": urn.split(":")[2],
        "entityUrn": urn,
        "changeType": "UPSERT",
        "aspectName": aspect,
    }
    return msgspec.json.format(
        msgspec.json.encode(proposal | {"aspect": {"json": value}, "systemMetadata": INGESTION}), indent=4
    )


def table(number: int, *, is_wrong: bool = False) -> str:
    name = f"warehouse{number % 7}.schema{number % 211}.table_{number}"
    return f"urn:li:dataset:(urn:li:dataPlatform:snowflake,{name.upper() if is_wrong else name},PROD)"


def records(size: int) -> Iterator[bytes]:
    for number in range(size):
        urn = table(number)
        yield record(urn, "status", {"removed": False})
        yield record(urn, "globalTags", {"tags": [{"tag": f"urn:li:tag:team{number % 50}"}]})
        yield record(
            urn, "datasetProperties", {"name": f"table_{number}", "description": "One row for each order."}
        )
        yield record(urn, "subTypes", {"typeNames": ["Table"]})
        if not number % 4:
            yield record(
                urn,
                "upstreamLineage",
                {"upstreams": [{"dataset": table(number // 2), "type": "VIEW", "auditStamp": STAMP}]},
            )
        if not number % 10:
            job = f"urn:li:dataJob:(urn:li:dataFlow:(airflow,dag{number // 200},prod),task{number})"
            yield record(
                job,
                "dataJobInputOutput",
                {"inputDatasets": [table(number, is_wrong=not number % 100)], "outputDatasets": []},
            )


def audit(source: str, folder: str, size: int) -> str:
    started = time.perf_counter()
    command = [str(Path(sys.executable).with_name("urnproof")), "audit", source, "--out", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        last = process.stdout.read().splitlines()[-1]
        used = os.wait4(process.pid, 0)[2]
    seconds, busy = time.perf_counter() - started, used.ru_utime + used.ru_stime
    assert last == f"{size // 100:,} splits: {size // 100:,} mapped, 0 ambiguous", last
    return f"{seconds:.1f} s | {busy:.1f} s | {busy / size * 1e6:.0f} µs | {used.ru_maxrss // 1024:,} MB"


def main() -> None:
    print("| Datasets | Source | Time | Processor | Each | Memory |\n" + "| --- " * 6 + "|")
    for size in list(map(int, sys.argv[1:])) or SIZES:
        with tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, "catalog.json")).open("wb") as file:
                file.writelines((b",\n" if at else b"[\n") + text for at, text in enumerate(records(size)))
                file.write(b"\n]\n")
                # Or else the system would still be writing it out while it is read.
                file.flush()
                os.fsync(file.fileno())
            timed = audit(str(path), folder, size)
            print(f"| {size:,} | A file of {path.stat().st_size >> 20:,} MB | {timed} |", flush=True)
            if size == LIVE_SIZE:
                with MockGms() as gms:
                    gms.seed(path)
                    timed = audit(gms.url, folder, size).rpartition(" | ")[0]
                    print(f"| {size:,} | The mock, in {len(gms.requests)} requests | {timed} | |", flush=True)


if __name__ == "__main__":
    main()
