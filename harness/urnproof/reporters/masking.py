"""Keeping secrets out of a recipe, a report and a log."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote, quote_plus, unquote

MASK = "********"

_WORDS = r"passw(?:or)?d|passphrase|pwd|secret|token|credential|authorization|cookie|signature"
_WORDS += r"|(?:api|access|private|account|license)[_.-]?key|jaas"
_SECRET_KEY = re.compile(
    rf"{_WORDS}|headers?$|(?:^|[_.-])(?:auth|key|sig|pass|dsn)$|user[_.]info", re.IGNORECASE
)
# Each has the text to keep and the secret. Their repeats are bounded, so they take linear time.
_IN_TEXT = [
    re.compile(r"(://[^\s/:@]{0,256}:)([^\s/]{1,1024})(?=@)"),
    # A token in the place of the user, as in a git URL.
    re.compile(r"(https?://)([^\s/:@]{16,1024})(?=@)"),
    re.compile(r"(\b(?:Bearer|Basic) +)(?=[\w.~+/=-]{0,64}[\d_.=+/-])([\w.~+/=-]{8,})"),
    re.compile(
        rf"""((?:{_WORDS}|\bsig)s?\\?["']?(?:=|: ?))"""
        r"""((?:Bearer |Basic )?(?:"[^"\n]{1,4096}"|'[^'\n]{1,4096}'|[^\s"'&;,]+))""",
        re.IGNORECASE,
    ),
]
# A shorter value is masked under its key, but not wherever its letters turn up.
_SHORTEST = 4


class Masker:
    def __init__(self, configs: Iterable[object] = (), expanded: Iterable[str] = ()) -> None:
        """It learns the secrets in `configs`. `expanded` are the values of variables, which all count."""
        found = set(expanded)
        for config in configs:
            _learn(config, found, secret=False)
        forms = {
            form
            for each in found
            for form in (
                each,
                each.strip(),
                unquote(each),
                quote(each, safe=""),
                quote_plus(each),
                json.dumps(each)[1:-1],
                repr(each)[1:-1],
            )
        }
        self._known = sorted((each for each in forms if len(each) >= _SHORTEST), key=len, reverse=True)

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
                self.text(str(key)): self.value(each, secret=secret or _is_secret(key))
                for key, each in value.items()
            }
        if isinstance(value, list | tuple | set | frozenset):
            return [self.value(each, secret=secret) for each in value]
        if value is None or isinstance(value, bool):
            return value
        if secret:
            return MASK
        return value if isinstance(value, int | float) else self.text(str(value))


def _is_secret(key: object) -> bool:
    return bool(_SECRET_KEY.search(str(key)))


def _learn(value: Any, found: set[str], *, secret: bool) -> None:
    if isinstance(value, Mapping):
        for key, each in value.items():
            _learn(each, found, secret=secret or _is_secret(key))
    elif isinstance(value, list | tuple | set):
        for each in value:
            _learn(each, found, secret=secret)
    elif value is not None and not isinstance(value, bool):
        text = str(value.get_secret_value() if hasattr(value, "get_secret_value") else value)
        found.update(match[2].strip("\"'") for pattern in _IN_TEXT for match in pattern.finditer(text))
        if secret:
            found.update([text, re.sub(r"^(?:Bearer|Basic) +", "", text)])
