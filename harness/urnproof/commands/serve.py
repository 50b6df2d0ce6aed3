"""`urnproof serve`: run the mock GMS until a signal stops it."""

import contextlib
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import click
import msgspec

from urnproof.diff.findings import count, printable, render
from urnproof.diff.snapshots import loss_findings
from urnproof.errors import Exit, InputError, nearest
from urnproof.files import write_atomically
from urnproof.gms.deployment import NEWEST, Deployment
from urnproof.gms.faults import Fault
from urnproof.gms.server import MockGms, Request
from urnproof.metadata.schema import registry

_STOPS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


def _fault(text: str) -> Fault:
    try:
        return msgspec.convert(
            dict(pair.partition("=")[::2] for pair in text.split(",")), Fault, strict=False
        )
    except msgspec.ValidationError as error:
        raise InputError(
            f"--fault {text}: {error}. The keys are {', '.join(Fault.__struct_fields__)}."
        ) from None


def deployment(version: str | None, quickstart: bool, forbidden: Sequence[str]) -> Deployment:
    for name in set(forbidden) - registry().entities.keys():
        raise InputError(f"--forbid: there is no entity type '{name}'. {nearest(name, registry().entities)}")
    given = {
        "version": (version or NEWEST).removeprefix("v"),
        "quickstart": quickstart,
        "forbidden": forbidden,
    }
    try:
        return msgspec.convert(given, Deployment)
    except msgspec.ValidationError:
        raise InputError(f"--server-version: '{version}' is not a release such as 1.2.0") from None


def _appended(path: Path) -> IO[bytes]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("ab", buffering=0)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None


def serve(
    host: str,
    port: int,
    seed: Path | None,
    dump: Path | None,
    log: Path | None,
    token: str | None,
    faults: Sequence[str],
    deployed: Deployment,
) -> Exit:
    injected = [_fault(text) for text in faults]
    if dump:
        # Better to learn now that it cannot be written than when the state is about to be lost.
        probe = dump.with_name(f".{dump.name}.probe")
        _appended(probe).close()
        probe.unlink()
    # Blocked before the server's thread starts, the signals can only arrive in sigwait.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    with _appended(log) if log else contextlib.nullcontext() as output:

        def note(request: Request) -> None:
            if output:
                output.write(msgspec.json.encode(request) + b"\n")

        gms = MockGms(host=host, port=port, token=token, log=note, deployment=deployed)
        if seed:
            gms.seed(seed)
        with gms:
            for fault in injected:
                gms.inject(fault)
            click.echo(gms.url)
            # A shell starts a background job with SIGINT ignored, which would discard the signal.
            signal.signal(signal.SIGINT, signal.default_int_handler)
            signal.sigwait(_STOPS)
    snapshot = gms.snapshot()
    if dump:
        write_atomically(dump, snapshot.to_json())
    lines = [printable(f"not implemented: {route}") for route in dict.fromkeys(gms.unknown_routes)]
    lines += filter(None, [render(loss_findings(snapshot.losses))])
    lines.append(
        f"Stored {count(len(snapshot.entities), 'entity')}" + (f", written to {dump}" if dump else "")
    )
    click.echo("\n".join(lines))
    return Exit.OK
