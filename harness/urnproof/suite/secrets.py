"""Keeps a user's secrets out of the cell where possible, and out of everything that is written or printed.

A cell gets a stand-in for each secret, so nothing that it makes can hold the secret or depend on it. It gets
the real value only where the user allows a host to be dialled, and that value is then masked on the way out.
"""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Any

import msgspec

from urnproof.checks.coverage import NO_HOST
from urnproof.metadata.snapshot import Loss, Snapshot
from urnproof.reporters.masking import is_secret_key, replace_url_secrets, spellings

# In a snapshot or a request, in the place of a secret that the emitter sent.
LEAKED = "<leaked secret>"
# In a `case.yaml`, a log or a message, in the place of a secret.
HIDDEN = "<secret>"
# One word in lower case, so that it survives being split, quoted and made part of a name.
STAND_IN = "urnproof0secret0"
_NUMERIC_STAND_IN = "730591826"
# A reference case plants this in passwords, extras and variables.
_PLANTED = r"planted-secret(?:-\w+)?"

# What Airflow's masker hides in any of its releases, as a part of a name and as a whole one.
_SENSITIVE = re.compile(
    r"access_key|api_?key|auth_header|authorization|bearer|connection_string|dsn|fernet_key|keyfile_dict"
    r"|passphrase|passwd|password|private_key|prox(?:y|ies)|secret|service_account|service_key|token"
    r"|webhook_url|(?:^|__)(?:app_key|certificate|credential|keytab|kube_config|oauth|routing_key"
    r"|thumbprint|write_key)$"
)
# Extras that would let a client find credentials on the disk.
_CREDENTIAL_FILE = re.compile(r"(?:_file|key_path|config_path|sslkey|sslcert|passfile)$")
# Like Airflow, we do not take a switch or a small number, such as `max_tokens`, for a secret.
_NO_SECRET = re.compile(r"\s*(?:true|false|yes|no|none|null|\d{0,4})\s*", re.IGNORECASE)
# A value that was kept from the cell and still turns up, such as the password `postgres`, is then chance.
_PLAIN_WORD = re.compile(r".{0,4}|[a-z]{1,10}|[A-Z]{1,10}", re.DOTALL)
_SHORTEST = 4
# The platform `postgres` or `airflow` in a URN is no password.
_NOT_A_PLATFORM = r"(?<!dataPlatform:)(?<!dataFlow:\()"

Mask = Callable[[str], str]


def stand_in(secret: str) -> str:
    return _NUMERIC_STAND_IN if secret.isdigit() else STAND_IN


def _in_its_form(secret: str, replaced: str) -> str:
    """What replaces a secret URL is a URL too, as a client such as Sentry's checks that at import."""
    scheme = re.match(r"https?://", secret)
    return f"{scheme[0]}{replaced}@{NO_HOST}/1" if scheme and replaced != secret else replaced


class Secrets:
    """The secrets that have been seen. With `in_urls`, a password in any URL counts too."""

    def __init__(
        self, more_names: Iterable[str] = (), not_secret: Collection[str] = (), *, in_urls: bool = False
    ) -> None:
        self._more_names = [name.strip().lower() for name in more_names if name.strip()]
        self._not_secret = {name.lower() for name in not_secret}
        self._in_urls = in_urls
        self._spellings = {STAND_IN}

    def withhold(self, secret: str) -> str:
        """Remember a secret that the cell does not get, and give its stand-in."""
        if secret != HIDDEN and not _PLAIN_WORD.fullmatch(secret):
            self.reveal(secret)
        self._spellings.add(stand_in(secret))
        return stand_in(secret)

    def reveal(self, secret: str) -> str:
        """Remember a secret that the cell gets as it is."""
        if secret == HIDDEN:
            return STAND_IN
        self._spellings.update(form.lower() for form in spellings(secret) if len(form) >= _SHORTEST)
        return secret

    def screen(
        self, name: str, value: Any, replace: Mask, *, extra: bool = False, whole: bool = False
    ) -> Any:
        """A copy of the value with `replace` applied to each secret in it, at any depth and in JSON text too.

        `extra` says that it comes from a connection's extras, where more names count as secret. `whole` says
        that it stands under a secret name, so all of it is secret.
        """
        name = name.strip().lower()
        if name in self._not_secret or name.removeprefix("airflow_var_") in self._not_secret:
            return value
        whole = whole or self._is_sensitive(name, extra=extra)
        if isinstance(value, dict):
            return {
                key: self.screen(str(key), held, replace, extra=extra, whole=whole)
                for key, held in value.items()
            }
        if isinstance(value, list):
            return [self.screen("", held, replace, extra=extra, whole=whole) for held in value]
        # A table of names may map `token_transfers` to itself.
        if not isinstance(value, str) or _NO_SECRET.fullmatch(value) or (value == name and "_" in name):
            return value
        if (parsed := _json_container(value)) is not None:
            screened = self.screen("", parsed, replace, extra=extra, whole=whole)
            return value if screened == parsed else msgspec.json.encode(screened).decode()
        return _in_its_form(value, replace(value)) if whole else replace_url_secrets(value, replace)

    def _is_sensitive(self, name: str, *, extra: bool) -> bool:
        return bool(
            _SENSITIVE.search(name)
            or any(more in name for more in self._more_names)
            or (extra and (is_secret_key(name) or _CREDENTIAL_FILE.search(name)))
        )

    def masker(self, whole: str, mark: str, *more: str) -> Mask:
        """A function that replaces each secret, and each of `more`, with `mark`.

        It is valid for any text that `whole` contains.
        """
        lowered = whole.lower()
        forms = (*self._spellings, *more)
        present = sorted((form for form in forms if form in lowered or _in_json(form) in lowered), key=len)[
            ::-1
        ]
        choices = [*map(re.escape, present), *[_PLANTED] * ("planted-secret" in lowered)]
        pattern = choices and re.compile(f"{_NOT_A_PLATFORM}(?:{'|'.join(choices)})", re.IGNORECASE)

        def mask(text: str) -> str:
            if self._in_urls:
                # Airflow has put stars for what it knows to be secret.
                text = replace_url_secrets(text, lambda found: found if set(found) == {"*"} else mark)
            return pattern.sub(mark, text) if pattern else text

        return mask

    def mask(self, text: str) -> str:
        """The text with every secret masked, for a log or a message."""
        return replace_url_secrets(self.masker(text, HIDDEN)(text), lambda _: HIDDEN)

    def mask_snapshot(self, snapshot: Snapshot, *more: str) -> Snapshot:
        mask = self.masker(msgspec.json.encode([snapshot.entities, snapshot.losses]).decode(), LEAKED, *more)
        return Snapshot(
            {mask(urn): masked(aspects, mask) for urn, aspects in snapshot.entities.items()},
            frozenset(
                Loss(loss.kind, mask(loss.reason), mask(loss.urn), loss.aspect, mask(loss.content))
                for loss in snapshot.losses
            ),
            snapshot.kinds and {(mask(urn), name): kind for (urn, name), kind in snapshot.kinds.items()},
        )


def masked(value: Any, mask: Mask, *, keys: bool = False) -> Any:
    """A masked copy of plain JSON. Its keys are names from a schema, so they are masked only in custom
    properties.
    """
    if isinstance(value, dict):
        return {
            mask(key) if keys else key: masked(held, mask, keys=key == "customProperties")
            for key, held in value.items()
        }
    if isinstance(value, list):
        return [masked(held, mask) for held in value]
    return mask(value) if isinstance(value, str) else value


def _in_json(text: str) -> str:
    return msgspec.json.encode(text).decode()[1:-1]


def _json_container(text: str) -> Any:
    try:
        return msgspec.json.decode(text) if text.lstrip().startswith(("{", "[")) else None
    except (msgspec.DecodeError, RecursionError):
        return None
