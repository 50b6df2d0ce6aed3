"""Taking secrets out of all text that the listener and the sensor send. The text around them stays.

Every repeat in these patterns is bounded or cannot be entered twice, so they take linear time.
"""

import json
import re
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

MASK = "***"

_MAX_DEPTH = 50
# What a name ends with if its value is a secret, as `db_password`, `AWS_SECRET_KEY` and `X-Amz-Signature` do.
_ENDING = (
    r"(?:pass(?:w(?:or)?d|phrase|code)|pwd|secret|token|credentials?|authorization|signature|cookie|keyfile"
    r"|(?:api|access|account|app|client|encryption|fernet|license|master|private|secret|service|signing"
    r"|sse[_.-]?c?|symmetric|write)[_.-]?key|key_id|key_source|(?<![a-z0-9])(?:pass|auth|sig))"
    r"(?:[_.-]?(?:string|value|hash|data|dict|json|base64|pem)|(?<=key)[_.-]?id|\d)?"
)
_SENSITIVE_KEY = rf"{_ENDING}(?:$|[^a-z])"
_SECRET_KEY = rf"(?:{_ENDING}|(?:password|secret)s)$"
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")

# A literal in any quoting: doubled or escaped inside another, plain with a prefix as in N'x', or in dollars.
_LITERAL = (
    r"""(?:[enrb]|u&)?(?:'''[^']{1,4096}'''|''[^'\s,;)][^']{0,4096}''|\\"[^"]{1,4096}\\"|\\'[^']{1,4096}\\'"""
    r"""|'(?:[^'\\]|\\.|''){1,8192}'|'[^']{1,4096}'|"(?:[^"\\]|\\.|""){1,8192}")"""
    r"""|\$(?P<tag>\w{0,32})\$.{1,8192}?\$(?P=tag)\$"""
)
_QUOTED = re.compile(r"""((?:[enrb]|u&)?(?:'{1,3}|\\?["'])|\$\w*\$)""", re.IGNORECASE)
_NAME_END = r"""(?:\\?["'`]{1,2}|\])?"""
# A parameter or a template in the place of the value, or the same column of another table.
_NO_VALUE = (
    r"(?![?%:@$*<(\[]\w*(?:[\s,;)]|$)|%\(|\{\{|\$\{"
    rf"|\w{{1,64}}\.\w{{0,64}}{_ENDING}\b|(?:null|none|true|false)\b)"
)
_BARE = r"""[^\s"'&;,)\\]{1,4096}"""
_ARGUMENT = r"(?:'[^']{0,512}'|[^,()']|\([^()]{0,512}\)){1,512}"


# Compiling all the patterns would take longer than the rest of loading the plugin, and most are never needed.
_compiled = cache(partial(re.compile, flags=re.IGNORECASE | re.DOTALL))


def _rule(hint: str, before: str, secret: str) -> tuple[re.Pattern[str], str]:
    """The `hint` is searched for first, in lower case, which is much quicker than running the rule."""
    return re.compile(hint), rf"(?P<before>{before})(?P<secret>{secret})"


_NAMED = "pass|pwd|secret|token|credential|auth|sig|cookie|key"
_RULES = [
    # A variable with its type, as in `DECLARE @password NVARCHAR(50) = N'x'`.
    _rule("declare", rf"{_ENDING}\s+\w{{1,16}}(?:\(\w{{1,8}}\))?\s*(?::?=|DEFAULT\s)\s*", _LITERAL),
    _rule("private key", r"-----BEGIN [A-Z ]{0,32}PRIVATE KEY-----", r"(?:[^-]|-(?!----)){1,16384}"),
    _rule(
        "://",
        r"""://[^\s/:"]{0,256}:(?!\d{1,5}[/?])""",
        r"""[^\s"]{1,256}?(?=@[^\s@/"']{0,256}(?:[\s/"']|$))""",
    ),
    # A token in the place of the user, as in a git URL.
    _rule("://", r"https?://", r"""[^\s/:@"]{16,1024}(?=@)"""),
    _rule("://hooks", r"://hooks\.slack\.com/\w{1,32}/", r"[\w/]{1,256}"),
    _rule(
        "oracle:|sqlplus|connect ", r"(?:oracle:\w{1,8}:|sqlplus |connect )\w{1,128}/", r"[^\s@]{1,256}(?=@)"
    ),
    _rule("bearer|basic", r"\b(?:Bearer|Basic) +(?=[\w.~+/=-]{0,64}[\d=])", r"[\w.~+/=-]{8,4096}"),
    _rule(
        "identified",
        r"\bIDENTIFIED\s+(?:WITH\s+\S{1,64}\s+)?(?:BY|AS)\s+(?:PASSWORD\s+|VALUES\s+)?",
        rf"{_LITERAL}|(?!RANDOM\b)[\w$#]{{1,128}}",
    ),
    _rule("identified", r"\*\*\*\S{0,2}\s+REPLACE\s+", rf"{_LITERAL}|[\w$#]{{1,128}}"),
    _rule("set password|password for", r"\bPASSWORD\s+FOR\s+[^\s=]{1,256}\s*=\s*", _LITERAL),
    _rule(
        "pragma|attach",
        r"\b(?:PRAGMA\s+(?:\w{1,64}\.)?(?:hex|re|text){0,2}key\s*[=(]|AS\s+\w{1,64}\s+KEY)\s*",
        _LITERAL,
    ),
    _rule(
        "crypt",
        rf"(?:pgp_sym_(?:en|de)crypt(?:_bytea)?|aes_(?:en|de)crypt|\b(?:en|de)crypt)\s*\({_ARGUMENT},\s*",
        _LITERAL,
    ),
    _rule(
        "openrowset",
        r"OPENROWSET\s*\(\s*'[^']{1,64}'\s*,\s*'[^']{1,256}'\s*;\s*'[^']{0,256}'\s*;\s*",
        _LITERAL,
    ),
    # As Hadoop names the key of one Azure account or container.
    _rule(
        r"fs\.azure",
        r"fs\.azure\.(?:account\.key|sas|account\.oauth2\.client\.secret)"
        rf"\.[\w.-]{{1,256}}{_NAME_END}\s*[=,\s]\s*",
        rf"{_LITERAL}|{_BARE}",
    ),
    _rule(
        _NAMED,
        rf"{_ENDING}(?:{_NAME_END}\s*(?:=>?|:=?)\s*|(?:\\?[\"']{{1,2}})?\s+(?:TO\s+)?|\s*\(\s*)",
        _LITERAL,
    ),
    _rule(_NAMED, rf"{_ENDING}={_NO_VALUE}", rf"\{{[^}}]{{1,256}}\}}|(?!\(\s*\w+\s*=){_BARE}"),
    _rule("pass|pwd", rf"(?:--password +|(?:password|pwd) = (?=0x|\S{{1,256}};\w)){_NO_VALUE}", _BARE),
    _rule(
        _NAMED,
        rf"{_ENDING}(?:\\?[\"']: ?(?=\d)|: +(?=\S{{1,1024}}[ \t\r]*(?:\n|$))){_NO_VALUE}",
        r"""[^\s"',}]{1,1024}""",
    ),
]


def _replaced(found: re.Match[str]) -> str:
    opening = _QUOTED.match(found["secret"])
    quotes = opening[1] if opening else ""
    return (
        f"{found['before']}{quotes}{MASK}{quotes if quotes.startswith('$') else quotes.lstrip('enrbu&ENRBU')}"
    )


def text(given: str) -> str:
    """The text without passwords in URIs and connection strings, credentials in SQL, and values of secret
    names.
    """
    lowered = given.lower()
    for hint, pattern in _RULES:
        if hint.search(lowered):
            given = _compiled(pattern).sub(_replaced, given)
    return given


def value(given: Any, key: object = "", depth: int = 0) -> Any:
    """A copy in which values under sensitive keys are masked, at any depth and in JSON text too.

    Other objects stay as they are, so any text that is made from the result must still go through `text`.
    """
    name = _CAMEL_HUMP.sub("_", str(key))
    if given is None or isinstance(given, bool):
        return given
    # `token_count` may hold a number, but `token_eu` hardly holds harmless text.
    if (
        depth > _MAX_DEPTH
        or (name and _compiled(_SECRET_KEY).search(name))
        or (name and isinstance(given, str) and _compiled(_SENSITIVE_KEY).search(name))
    ):
        return MASK
    if isinstance(given, Mapping):
        # As Kubernetes and ECS list environment variables.
        named = given.get("name", given.get("key", ""))
        return {at: value(held, named if at == "value" else at, depth + 1) for at, held in given.items()}
    if type(given) in (list, tuple):
        return type(given)(value(held, key, depth + 1) for held in given)
    if isinstance(given, str) and given.lstrip().startswith(("{", "[")):
        try:
            parsed = json.loads(given)
        except (ValueError, RecursionError):
            return given
        masked = value(parsed, key, depth + 1)
        return given if masked == parsed else json.dumps(masked)
    return given
