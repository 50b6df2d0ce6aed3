"""Self-contained HTML pages. Their data is JSON, and their scripts put it on the page only as text.

Every page has `style.css`, `base.js` and `address.js`. The folder `dagre` holds that library, unchanged.
"""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from urnproof.reporters.masking import replace_url_secrets

_FOLDER = Path(__file__).parent
_MAX_VALUE = 5_000


def shown(value: Any) -> str | None:
    """A value as text, cut if it is very long. None stays, and means that it is absent."""
    text = value if isinstance(value, str) or value is None else msgspec.json.encode(value).decode()
    return text if text is None or len(text) <= _MAX_VALUE else f"{text[:_MAX_VALUE]}..."


def _source(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _allowed(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"


def render(scripts: Sequence[str], data: object) -> bytes:
    style, code = _source("style.css"), "\n".join(map(_source, ("base.js", "address.js", *scripts)))
    # With no `<` in it, no name can end the element.
    content = replace_url_secrets(msgspec.json.encode(data).decode()).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(code)}">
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
