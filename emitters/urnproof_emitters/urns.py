"""URNs, byte for byte as DataHub's client builds them."""

import hashlib
import json
import re
from urllib.parse import quote, quote_plus

# A GMS drops, without saying so, a dataset in any other env.
ENVS = frozenset(
    "CERT CORP DEV EI NON_PROD PRD PRE PROD QA RVW SANDBOX SBX SIT STG TEST TST UAT".split()  # noqa: SIM905
)
DEFAULT_ENV = "PROD"
MAX_LENGTH = 512

_RESERVED = {ord(character): quote(character) for character in ",()\u241f"}
_DATASET = re.compile(r"urn:li:dataset:\(urn:li:dataPlatform:([^,()]+),([^,]+),([A-Z_]+)\)")
_JOB = re.compile(r"urn:li:dataJob:\(urn:li:dataFlow:\([^,()]+,[^,()]+,[^,()]+\),[^,()]+\)")


def _simple(kind: str, name: str) -> str:
    return f"urn:li:{kind}:{name.translate(_RESERVED)}"


def _tuple(kind: str, parent: str, *names: str) -> str:
    return f"urn:li:{kind}:({','.join([parent, *(name.translate(_RESERVED) for name in names)])})"


def kind(urn: str) -> str:
    return urn.split(":", 3)[2]


def platform(name: str) -> str:
    return name if name.startswith("urn:li:dataPlatform:") else _simple("dataPlatform", name)


def instance(platform_name: str, name: str) -> str:
    return _tuple("dataPlatformInstance", platform(platform_name), name)


def dataset(platform_name: str, name: str, env: str, instance: str | None = None) -> str:
    return _tuple("dataset", platform(platform_name), f"{instance}.{name}" if instance else name, env.upper())


def dataset_parts(urn: str) -> tuple[str, str, str]:
    """Platform, name and env, as the URN spells them."""
    if not (found := _DATASET.fullmatch(urn)):
        raise ValueError(f"{urn!r} is not a dataset URN")
    return found[1], found[2], found[3]


def field(dataset_urn: str, name: str) -> str:
    return _tuple("schemaField", dataset_urn, name)


def flow(orchestrator: str, name: str, cluster: str, instance: str | None) -> str:
    return _tuple("dataFlow", orchestrator, f"{instance}.{name}" if instance else name, cluster)


def job(flow_urn: str, name: str) -> str:
    return _tuple("dataJob", flow_urn, name)


def flow_parts(urn: str) -> tuple[str, str]:
    """The name and the cluster of a flow, or of a job's flow, as the URN spells them."""
    name, cluster = urn.partition("urn:li:dataFlow:(")[2].partition(")")[0].split(",")[-2:]
    return name, cluster


def run(orchestrator: str, name: str, cluster: str, instance: str | None = None) -> str:
    """A run's URN. Without an `instance` it is the one that DataHub's client builds."""
    fields = {"cluster": cluster, "id": name, "orchestrator": orchestrator}
    key = json.dumps(fields | ({"instance": instance} if instance else {}), separators=(",", ":"))
    return _simple("dataProcessInstance", hashlib.md5(key.encode(), usedforsecurity=False).hexdigest())


def tag(name: str) -> str:
    return name if name.startswith("urn:li:tag:") else _simple("tag", name)


def owner(name: str, *, group: bool = False) -> str:
    if name.startswith(("urn:li:corpuser:", "urn:li:corpGroup:")):
        return name
    return _simple("corpGroup" if group else "corpuser", name)


def problem(urn: str) -> str | None:
    """Why a GMS would not take this as a dataset or a job in lineage."""
    if not _JOB.fullmatch(urn):
        if not (found := _DATASET.fullmatch(urn)):
            return "it is not the URN of a dataset or a job"
        if found[3] not in ENVS:
            return f"{found[3]} is not one of DataHub's envs"
    return _length_problem(urn)


def problem_as_entity(urn: str) -> str | None:
    """Why a GMS would answer 200 to a write under this URN, and drop it."""
    key = urn.split(":", 3)[3]
    if key.startswith("("):
        found = _DATASET.fullmatch(urn)
        name = found[2] if found else ""
    elif "," in key:
        return "a server with strict URNs drops a name with a comma; write it as %2C"
    else:
        name = key
    if ("(" in name or ")" in name) and "%28" not in name and "%29" not in name:
        return "a server with strict URNs drops a name with brackets; write them as %28 and %29"
    return None if kind(urn) == "schemaField" else _length_problem(urn)


def _length_problem(urn: str) -> str | None:
    # One character takes at most twelve once it is encoded. Java leaves `*` alone, and encodes `~`.
    if len(urn) * 12 > MAX_LENGTH < len(quote_plus(urn, "*", errors="replace")) + 2 * urn.count("~"):
        return f"it is longer than {MAX_LENGTH} characters once it is URL-encoded"
    return None
