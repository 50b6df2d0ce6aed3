"""Self-contained HTML pages. Their data is JSON, and their scripts put it on the page only as text."""

import base64
import difflib
import hashlib
import re
from pathlib import Path
from typing import Any

import msgspec

_FOLDER = Path(__file__).parent
_MAX_MARKED, _MAX_VALUE = 2_000, 5_000

# Text, and whether it is what changed.
Marked = list[tuple[str, bool]]


def _shown(value: Any) -> str:
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return text if len(text) <= _MAX_VALUE else f"{text[:_MAX_VALUE]}..."


def marked(old: Any, new: Any) -> tuple[Marked | None, Marked | None]:
    """Both values, split so that the words in which they differ can be highlighted. None means absent."""
    if old is None or new is None or len(_shown(old)) + len(_shown(new)) > _MAX_MARKED:
        return (
            None if old is None else [(_shown(old), False)],
            None if new is None else [(_shown(new), False)],
        )
    before, after = (re.findall(r"[^\W_]+|.", _shown(text), re.DOTALL) for text in (old, new))
    steps = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return (
        [("".join(before[start:end]), tag != "equal") for tag, start, end, _, _ in steps if end > start],
        [("".join(after[start:end]), tag != "equal") for tag, _, _, start, end in steps if end > start],
    )


def render(script: str, data: object) -> bytes:
    style = (_FOLDER / "style.css").read_text(encoding="utf-8")
    code = "".join((_FOLDER / name).read_text(encoding="utf-8") for name in ("common.js", script))
    allowed = [
        base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode() for inline in (style, code)
    ]
    # With no `<` in it, no name can end the element.
    content = msgspec.json.encode(data).decode().replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'sha256-{allowed[0]}'; script-src 'sha256-{allowed[1]}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>urnproof</title>
<style>{style}</style>
</head>
<body>
<noscript>This page needs JavaScript, and no network.</noscript>
<main></main>
<script type="application/json" id="data">{content}</script>
<script>{code}</script>
</body>
</html>
""".encode()
