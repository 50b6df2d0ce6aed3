"""What counts as a secret, and that none is left in a message, a log or a snapshot."""

import json

import pytest

from helpers import command, dataset, job, lineage, mcp, stored, write
from urnproof.suite import user_config
from urnproof.suite.goldens import Golden
from urnproof.suite.secrets import LEAKED, STAND_IN

SECRET = 'S3cr3t/"välue"'
URL = "https://build:FAKE-TOKEN@git.example.invalid/helpers.git"


def load(variables, tmp_path, *more, env=None, allowed=()):
    (tmp_path / "v.json").write_text(json.dumps(variables))
    return user_config.load(None, None, tmp_path / "v.json", env or {}, allowed, *more)


def test_the_cell_gets_a_stand_in_for_each_secret_and_all_else_as_it_is(tmp_path):
    given = {
        "lake_secret": SECRET,
        "config": {"table": "orders", "db": {"Password": "pw"}},
        "source": "postgres://me:hunter2@db/shop?sslpassword=abc&sslmode=require",
        "signing": "k3y",
        "max_tokens": "1000",
        "use_proxy": "false",
        "token_table": "shop.tokens",
    }
    env = {"AIRFLOW__CORE__SENSITIVE_VAR_CONN_NAMES": "x, signing", "MY_API_KEY": "abc", "REGION": "eu"}
    found = load(given, tmp_path, ["token_table"], env=env)
    assert found.variables == given | {
        "lake_secret": STAND_IN,
        "config": f'{{"table":"orders","db":{{"Password":"{STAND_IN}"}}}}',
        "source": f"postgres://me:{STAND_IN}@db/shop?sslpassword={STAND_IN}&sslmode=require",
        "signing": STAND_IN,
    }
    assert found.env == {"MY_API_KEY": STAND_IN, "REGION": "eu"}


@pytest.mark.parametrize("allowed", [[], ["api.example"]])
def test_a_secret_is_masked_however_it_is_spelled(tmp_path, allowed):
    found = load({"api_key": SECRET}, tmp_path, allowed=allowed)
    assert found.variables["api_key"] == (SECRET if allowed else STAND_IN)
    spelled = [
        SECRET,
        SECRET.upper(),
        json.dumps(SECRET)[1:-1],
        "S3cr3t%2F%22v%C3%A4lue%22",
        STAND_IN.upper(),
    ]
    assert found.secrets.mask(" ".join(spelled)) == " ".join(["<secret>"] * 5)
    sent = stored(
        mcp(
            job("t"),
            "dataJobInfo",
            {"name": "t", "type": {"string": "x"}, "description": f"a {SECRET} {URL}"},
        )
    )
    masked = found.secrets.mask_snapshot(sent).entities[job("t")]["dataJobInfo"]["description"]
    assert masked == f"a {LEAKED} {URL.replace('FAKE-TOKEN', LEAKED)}"


@pytest.mark.parametrize("allowed", [[], ["db.example"]])
def test_the_password_postgres_spoils_no_urn(tmp_path, allowed):
    snapshot = stored(lineage(job("t"), [dataset("shop.orders", "postgres")]))
    secrets = load({"db_password": "postgres", "ui_password": "airflow"}, tmp_path, allowed=allowed).secrets
    assert secrets.mask_snapshot(snapshot) == snapshot


def test_what_init_writes_of_the_environment_holds_no_secret():
    env = {
        "API_TOKEN": "abcdef",
        "AIRFLOW_CONN_SHOP": "postgres://me:abcdef@db/shop?private_key=abcdef",
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": "postgresql://me:abcdef@db/airflow",
        "REGION": "eu",
    }
    written = user_config.without_secrets(None, env, ())
    assert ("abcdef" in str(written), written["REGION"]) == (False, "eu")
    original, again = (user_config.load(None, None, None, given, []) for given in (env, written))
    assert (again.env, again.connections) == (original.env, original.connections)


def test_a_golden_that_holds_a_secret_is_masked_as_it_is_read(tmp_path):
    info = {"name": "t", "type": {"string": "x"}, "description": f"{SECRET} <removed>"}
    golden = Golden(write(tmp_path / "0a.json", [mcp(job("t"), "dataJobInfo", info)]), {}, [])
    read = golden.snapshot(load({"api_key": SECRET}, tmp_path).secrets)
    assert read.entities[job("t")]["dataJobInfo"]["description"] == f"{LEAKED} {LEAKED}"


@pytest.mark.parametrize(
    "arguments",
    [
        ["capture", ".", "--cell", "dagster1.13-official", "--out", "s.json", "--requirements", "r.txt"],
        ["capture", ".", "--cell", "dagster1.13-official", "--out", "s.json", "--requirements", URL],
        ["init", "defs.py", "--cell", "dagster1.13-official", "--with", f"helpers @ {URL}"],
        ["run", "--emitter", URL],
        ["diff", "a.json", "b.json"],
        ["diff", "a.json", "b.json", "--json"],
    ],
)
def test_no_message_quotes_the_password_of_a_url(tmp_path, arguments):
    (tmp_path / "r.txt").write_text(f"git+{URL}")
    (tmp_path / "defs.py").touch()
    for name, text in (("a.json", URL), ("b.json", "other")):
        write(tmp_path / name, [mcp(dataset("a"), "datasetProperties", {"description": text})])
    finished = command(*arguments, cwd=tmp_path)
    assert (finished.returncode in (1, 2), "FAKE-TOKEN" in finished.stdout) == (True, False), finished.stdout
    assert not (tmp_path / "matrix.yaml").exists()
