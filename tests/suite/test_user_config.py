"""The readers of a user's configuration, connections, variables and requirements."""

import json

import pytest

from helpers import ROOT
from urnproof.environments import user_packages
from urnproof.errors import InputError
from urnproof.suite import connections, user_config
from urnproof.suite.secrets import STAND_IN
from urnproof.suite.suite import Suite

SHOP = {
    "conn_type": "postgres",
    "host": "db.example",
    "port": 5432,
    "schema": "shop",
    "login": "me",
    "password": "p@ss",
}
EXTRA = {"options": "-c search_path=mart -c x=y", "hostaddr": "192.0.2.1", "sslpassword": "s"}
READ = SHOP | {"password": STAND_IN, "extra": EXTRA | {"sslpassword": STAND_IN}}
DISARMED = {
    "conn_type": "postgres",
    "schema": "shop",
    "login": "me",
    "extra": {"options": "-c search_path=mart"},
    **connections.NOWHERE,
}
URI = "postgresql://me:p%40ss@DB.example:5432/shop?options=-c+search_path%3Dmart+-c+x%3Dy&hostaddr=192.0.2.1&sslpassword=s"
ASTRO = {"conn_id": "shop", "conn_type": "postgres", "conn_extra": EXTRA, "conn_uri": None} | {
    f"conn_{key}": value for key, value in SHOP.items() if key != "conn_type"
}


def saved(folder, name, text, windows=True):
    (folder / name).write_bytes(
        ("\ufeff" + f"\n{text}\n\n".replace("\n", "\r\n") if windows else text).encode()
    )
    return folder / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "c.json",
            json.dumps({"shop": SHOP | {"extra": json.dumps(EXTRA), "description": None}}, indent="\t"),
        ),
        ("C.JSON", json.dumps({"shop": URI})),
        ("c.yaml", f"shop: {json.dumps(SHOP | {'extra_dejson': EXTRA, 'port': '5432'})}"),
        ("c.yml", f"shop:\n  uri: {URI}"),
        ("c.yaml", f"shop: [{URI}]"),
        ("astro.yaml", f"airflow:\n  connections:\n  - conn_id: shop\n    conn_uri: {URI}\n  - conn_id:"),
        (
            "airflow_settings.yaml",
            json.dumps({"airflow": {"pools": None, "connections": [ASTRO]}}),
        ),
        ("c.env", f"# ours\nshop={URI}"),
        (".env", f"export AIRFLOW_CONN_SHOP='{json.dumps(SHOP | {'extra': EXTRA})}'"),
    ],
)
def test_every_form_of_a_connection_cannot_be_dialled_unless_its_host_is_allowed(tmp_path, name, text):
    path = saved(tmp_path, name, text)
    for allowed, read, for_hooks in [
        ([], READ, {"shop": DISARMED}),
        (["db.example:1"], DISARMED, {"shop": DISARMED}),
        (["db.example"], SHOP | {"extra": EXTRA}, {}),
    ]:
        found = user_config.load(None, path, None, {}, allowed)
        assert (found.connections, found.for_hooks) == ({"shop": read}, for_hooks)


def test_a_hook_that_dials_through_python_keeps_all_but_the_credentials():
    drop = {"conn_type": "sftp", "host": "files.example", "port": 22, "login": "me", "password": "hunter22"}
    extra = {"bucket": "lake", "key_file": "/keys/id", "private_key": "k3y-text"}
    found = user_config.load(None, None, None, {"AIRFLOW_CONN_DROP": json.dumps(drop | {"extra": extra})}, [])
    del drop["password"]
    assert found.for_hooks == {"drop": drop | {"extra": {"bucket": "lake"}}}
    assert found.secrets.mask("hunter22 k3y-text lake") == "<secret> <secret> lake"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "v.yaml",
            "day: 2024-01-31\nat: 2024-01-31 10:00:00",
            {"day": "2024-01-31", "at": "2024-01-31 10:00:00"},
        ),
        ("v.yaml", "n: 5\nflag: true\none: [a]\nunset:", {"n": "5", "flag": "True", "one": "a"}),
        (
            "v.yaml",
            "airflow:\n  variables:\n  - {variable_name: day, variable_value: 1}\n  - variable_name:",
            {"day": "1"},
        ),
        ("v.json", '{"airflow": {"team": "x"}, "list": ["a"]}', {"airflow": '{"team":"x"}', "list": '["a"]'}),
        (".env", "AIRFLOW_VAR_DAY=monday\nAIRFLOW_CONN_SHOP=a://b\nplain=1", {"day": "monday", "plain": "1"}),
    ],
)
def test_variables_read_as_airflows_local_backend_and_astro_read_them(tmp_path, name, text, expected):
    assert user_config.load(None, None, saved(tmp_path, name, text), {}, []).variables == expected


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("c.json", "[]", "must map each name"),
        ("c.json", "{", "c.json: "),
        ("c.json", '{"shop": "hunter2"}', "the connection 'shop' is neither"),
        ("c.yaml", "shop: {extra: hunter2}", "the connection 'shop' has an extra that is not a JSON"),
        ("c.yaml", "shop:\n  uri:\u00a0mysql://etl:hunter2@db", "the connection 'shop' is neither"),
        ("c.yaml", "shop: {port: hunter2}", "the connection 'shop' has a port that is not a number"),
        ("c.env", "", "c.env: the file is empty"),
        ("a.cfg", "", "a.cfg: the file is empty"),
        ("c.env", "hunter2", "not NAME=VALUE"),
        ("c.yaml", "shop: {hots: hunter2}", "unknown key 'hots'. The nearest valid name is 'host'"),
        ("c.yaml", "shop: {uri: 'a://b', password: hunter2}", "has both `uri` and `password`"),
        ("c.yaml", "airflow: {connections: [{conn_password: hunter2}]}", "it has no conn_id"),
        ("c.yaml", "airflow: {connections: hunter2}", "must be a list of entries"),
        ("a.cfg", "password = hunter2", "a.cfg: line 2 is neither"),
        ("a.cfg", "[core]\nhunter2", "a.cfg: line 3 is neither"),
    ],
)
def test_a_bad_file_is_named_and_not_quoted(tmp_path, name, text, said):
    path = saved(tmp_path, name, text)
    with pytest.raises(InputError, match=said) as raised:
        user_config.load(*([path, None] if name.endswith("cfg") else [None, path]), None, {}, [])
    assert "hunter2" not in str(raised.value)


def test_only_what_bears_on_names_is_taken_from_the_configuration(tmp_path):
    config = """
[DataHub]
Cluster = DEV
token = secret
connection_naming = {"shop": {"env": "QA"}}
[core]
executor = CeleryExecutor
default_timezone = Europe/Oslo
[database]
sql_alchemy_conn = postgresql://db
[ours]
share = 100%%
password_cmd = cat /secret
"""
    env = {
        "AIRFLOW__SECRETS__BACKEND": "a",
        "AIRFLOW__DATAHUB__PLATFORM_INSTANCE": "eu",
        "AIRFLOW_CONN_SHOP": URI,
        "A": "b",
    }
    found = user_config.load(saved(tmp_path, "a.cfg", config), None, None, env, [])
    assert found.env == {
        "A": "b",
        "AIRFLOW__CORE__DEFAULT_TIMEZONE": "Europe/Oslo",
        "AIRFLOW__OURS__SHARE": "100%",
    }
    assert list(json.loads(found.settings.pop("connection_naming"))) == ["shop"]
    assert (found.settings, found.ignored) == (
        {"cluster": "DEV", "platform_instance": "eu"},
        ["AIRFLOW__SECRETS__BACKEND"],
    )


def test_variables_are_text_as_airflow_stores_them(tmp_path):
    path = saved(tmp_path, "v.json", '{"a": "x", "b": {"c": 1}, "d": {"value": "y", "description": "z"}}')
    assert user_config.load(None, None, path, {}, []).variables == {"a": "x", "b": '{"c":1}', "d": "y"}


def test_the_cells_pins_win_over_their_requirements_and_with_wins_over_both(tmp_path):
    saved(
        tmp_path,
        "base.txt",
        "Apache_Airflow[google]==2.7.0 \\\n  --hash=sha256:00\nacryl-datahub-airflow-plugin==0.14",
    )
    saved(tmp_path, "limits.txt", "apache-airflow-providers-openlineage==1.0\npandas==2.1")
    listed = saved(
        tmp_path,
        "r.txt",
        '-r base.txt\n-c limits.txt\n--constraint "https://example.com/c.txt"\npandas  # ours',
    )
    cell = Suite(ROOT).cell("airflow2.11-ol2.11-lite")
    own = user_packages.customised(cell, ["apache-airflow==2.11.0", "python==3.12"], [listed], None)
    assert own.spec.packages == [
        "apache-airflow==2.11.0",
        *cell.spec.packages[1:],
        "Apache_Airflow[google]",
        "pandas",
    ]
    assert (own.constraints, own.spec.python, own.requirement) == ("pandas==2.1", "3.12", cell.requirement)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("-e .", "-e is not supported"),
        ("./lib", "is not a requirement"),
        ("-r r.txt", "include each other"),
        ("-r http://127.0.0.1:1/base.txt", "reads no URL"),
    ],
)
def test_what_a_requirements_file_cannot_hold_is_named(tmp_path, text, said):
    with pytest.raises(InputError, match=f"r.txt: .*{said}"):
        user_packages.customised(
            Suite(ROOT).cell("dagster1.13-official"), [], [saved(tmp_path, "r.txt", text)], None
        )


def test_no_setting_of_a_user_sends_a_cell_elsewhere():
    places = dict.fromkeys(["datahub_client_config", "gms_url", "conn_id", "kafka", "file"], "theirs")
    assert user_config.passed_on(places | {"env": "DEV"}) == {"env": "DEV"}
