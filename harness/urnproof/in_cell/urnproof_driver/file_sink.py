"""For an emitter that writes to a file: sends the file on to the mock GMS, as `datahub ingest` would."""

import json
import urllib.request
from pathlib import Path

from urnproof_driver import Message

NAME = "datahub-mcps.json"


def forward(folder: Path, emitter: Message) -> None:
    """Send the MCPs that the emitter has written in this folder, and remove their file."""
    if not (path := folder / NAME).exists():
        return
    proposals = json.loads(path.read_text())
    for mcp in proposals:
        if "json" in mcp["aspect"]:
            mcp["aspect"] = {"value": json.dumps(mcp["aspect"]["json"]), "contentType": "application/json"}
    path.unlink()
    for proposal in proposals:
        request = urllib.request.Request(
            f"{emitter['url']}/aspects?action=ingestProposal",
            json.dumps({"proposal": proposal}).encode(),
            {"Authorization": f"Bearer {emitter['token']}"},
        )
        urllib.request.urlopen(request).close()
