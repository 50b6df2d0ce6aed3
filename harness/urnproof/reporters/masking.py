"""Keeping secrets out of a recipe, a report and a log."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import quote, quote_plus, unquote

MASK = "********"

_WORDS = r"passw(?:or)?d|passphrase|pwd|secret|token|credential|authorization|cookie|signature"
_WORDS += r"|(?:api|access|private|account|license)[_.-]?key|jaas"
_SECRET_KEY = re.compile(
    rf"{_WORDS}|headers?$|(?:^|[_.-])(?:auth|key|sig|pass|dsn)$|user[_.]info", re.IGNORECASE
)
# Each has the text to keep and the secret. Their repeats are bounded, so they take linear time.
_IN_URL = [
    re.compile(r"""(://[^\s/:@"]{0,256}:)([^\s/"]{1,1024})(?=@)"""),
    # A token in the place of the user, as in a git URL.
    re.compile(r"""(https?://)([^\s/:@"]{16,1024})(?=@)"""),
]
_IN_QUERY = re.compile(rf"""([?&;](?:[\w.-]{{0,64}}(?:{_WORDS})s?|sig)=)([^\s"'\\&;,)<]+)""", re.IGNORECASE)
_IN_TEXT = [
    *_IN_URL,
    re.compile(r"(\b(?:Bearer|Basic) +)(?=[\w.~+/=-]{0,64}[\d_.=+/-])([\w.~+/=-]{8,})"),
    re.compile(
        rf"""((?:{_WORDS}|\bsig)s?\\?["']?(?:=|: ?))"""
        r"""((?:Bearer |Basic )?(?:"[^"\n]{1,4096}"|'[^'\n]{1,4096}'|[^\s"'&;,]+))""",
        re.IGNORECASE,
    ),
]
# A shorter value is masked under its key, but not wherever its letters turn up.
_SHORTEST = 4


def spellings(secret: str) -> set[str]:
    """The secret as it looks in a URL, in JSON, in JSON within JSON, and in Python's messages."""
    in_json = json.dumps(secret)[1:-1]
    quoted = (unquote(secret), quote(secret, safe=""), quote_plus(secret))
    return {secret, secret.strip(), *quoted, in_json, json.dumps(in_json)[1:-1], repr(secret)[1:-1]}


def replace_url_secrets(text: str, replace: Callable[[str], str] = lambda secret: MASK) -> str:
    """Replace each password or token in a URL, whether it stands before the host or in the query."""
    for pattern in (*_IN_URL, _IN_QUERY) if "://" in text else ():
        text = pattern.sub(lambda found: found[1] + replace(found[2]), text)
    return text


class Masker:
    def __init__(self, configs: Iterable[object] = (), expanded: Iterable[str] = ()) -> None:
        """Learn the secrets in `configs`.

        `expanded` are the values of environment variables, which all count as secrets.
        """
        found = set(expanded)
        for config in configs:
            _learn(config, found, secret=False)
        forms = {form for secret in found for form in spellings(secret)}
        self._known = sorted((form for form in forms if len(form) >= _SHORTEST), key=len, reverse=True)

    def text(self, text: str) -> str:
        for secret in self._known:
            text = text.replace(secret, MASK)
        for pattern in _IN_TEXT:
            text = pattern.sub(rf"\1{MASK}", text)
        return text

    def value(self, value: Any, *, secret: bool = False) -> Any:
        """A masked copy that is plain JSON."""
        if isinstance(value, Mapping):
            return {
                self.text(str(key)): self.value(held, secret=secret or is_secret_key(key))
                for key, held in value.items()
            }
        if isinstance(value, list | tuple | set | frozenset):
            return [self.value(item, secret=secret) for item in value]
        if value is None or isinstance(value, bool):
            return value
        if secret:
            return MASK
        return value if isinstance(value, int | float) else self.text(str(value))


def is_secret_key(key: object) -> bool:
    return bool(_SECRET_KEY.search(str(key)))


def _learn(value: Any, found: set[str], *, secret: bool) -> None:
    if isinstance(value, Mapping):
        for key, held in value.items():
            _learn(held, found, secret=secret or is_secret_key(key))
    elif isinstance(value, list | tuple | set):
        for item in value:
            _learn(item, found, secret=secret)
    elif value is not None and not isinstance(value, bool):
        text = str(value.get_secret_value() if hasattr(value, "get_secret_value") else value)
        found.update(match[2].strip("\"'") for pattern in _IN_TEXT for match in pattern.finditer(text))
        if secret:
            found.update([text, re.sub(r"^(?:Bearer|Basic) +", "", text)])
