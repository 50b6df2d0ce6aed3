import re

import pytest

from helpers import ROOT
from urnproof_emitters.airflow import settings
from urnproof_emitters.airflow.settings import Override, Settings


def read(**given):
    return settings.read(given.get)


def test_the_docs_list_every_key_with_its_default():
    rows = re.findall(
        r"^\| `(\w+)` \| (?:`([^`]*)`|[^|`]*) \|", (ROOT / "docs/airflow.md").read_text(), re.MULTILINE
    )
    listed = {key: default for key, default in rows if key in Settings._fields}
    assert set(Settings._fields) - set(listed) == {"threaded", "patience"}
    assert read(**listed) == Settings()


def test_values_are_read_as_people_type_them():
    found = read(capture_tags_info=" FALSE ", platform_instance="", emit_mode="sync_wait", dataset_env="dev")
    assert found == Settings(capture_tags_info=False, emit_mode="SYNC_WAIT", dataset_env="DEV")
    naming = read(
        connection_naming='{"a": {"env": "qa", "lower_case": "yes", "platform": null}}'
    ).connection_naming
    assert naming == {"a": Override(env="QA", lower_case=True)}


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("ssl_verify", "flase", "neither true nor false"),
        ("retries", "99", "between 0 and 10"),
        ("timeout_sec", "nan", "between 0 and"),
        ("timeout_sec", "0", "more than 0"),
        ("dataset_naming", "lite", "ingestion, official"),
        ("dataset_env", "eu-west", "none of"),
        ("dag_filter_str", "{'deny': []}", "double quotes"),
        ("dag_filter_str", '{"denied": []}', "'denied'"),
        ("dag_filter_str", '{"deny": "scratch"}', "must be lists"),
        ("dag_filter_str", '{"deny": ["("]}', "unterminated"),
        ("connection_naming", '{"a": {"instance": "x"}}', "'instance'"),
        ("path_specs", '"s3://lake/{table}"', "a list is needed"),
        ("path_specs", '[{"includes": "s3://lake/{table}"}]', "`include`"),
        ("path_specs", '["lake/{table}"]', "no path in a file store"),
    ],
)
def test_a_bad_value_names_its_key_and_the_cause(key, text, cause):
    with pytest.raises(ValueError, match=rf"\[datahub\] {key}: .*{cause}"):
        read(**{key: text})


def test_patterns_match_from_the_start_in_any_case_and_deny_wins():
    patterns = read(dag_filter_str='{"allow": ["prod"], "deny": [".*_tmp"]}').dag_filter_str
    assert [patterns.allows(name) for name in ("PROD_a", "a_prod", "prod_tmp")] == [True, False, False]
    assert not read(dag_filter_str='{"allow": []}').dag_filter_str.allows("a")


def test_enabled_turns_it_off_unless_it_is_meant_for_the_other_plugin():
    assert not read(enabled="false").urnproof_enabled
    assert read(enabled="false", urnproof_enabled="true").urnproof_enabled


def test_a_cluster_that_is_no_env_gives_a_valid_one():
    assert [read(cluster=name).env for name in ("dev", "eu-west")] == ["DEV", "PROD"]
    assert read(cluster="eu-west", dataset_env="STG").env == "STG"


def test_the_token_is_not_shown():
    assert "s3cret" not in repr(read(token="s3cret"))


def test_a_setting_that_changes_nothing_is_named_with_the_reason():
    heeded = {
        "cluster": "a",
        "token_cmd": "b",
        "enabled": "True",
        "patch_sql_parser": "true",
        "emit_mode": "ASYNC",
    }
    idle = {
        "clutser": "a",
        "disable_openlineage_plugin": "true",
        "patience": "1",
        "render_templates": " False",
    }
    said = list(settings.without_effect(heeded | idle, (heeded | idle).get))
    assert [line.split()[1] for line in said] == list(idle)
    assert all("has no effect here: " in line for line in said)


def test_each_word_for_a_flag_and_each_choice_is_taken():
    assert all(map(settings.flag, ["true", "t", "yes", "y", "on", "1"]))
    assert not any(map(settings.flag, ["false", "f", "no", "n", "off", "0"]))
    choices = {
        "log_level": ["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"],
        "datajob_url_link": ["grid", "taskinstance", "tasks"],
        "s3_extension": ["keep", "underscore"],
        "retries": [0, 10],
        "openlineage_timeout_sec": [0.5, 86_400],
        "capture_ol_file_datasets": [False],
    }
    for key, values in choices.items():
        assert [getattr(read(**{key: str(value).lower()}), key) for value in values] == values


def test_datahubs_variables_set_the_thread_and_its_patience(monkeypatch):
    monkeypatch.setenv("DATAHUB_AIRFLOW_PLUGIN_RUN_IN_THREAD", "off")
    monkeypatch.setenv("DATAHUB_AIRFLOW_PLUGIN_RUN_IN_THREAD_TIMEOUT", "0")
    assert read() == Settings(threaded=False, patience=0)


def test_a_pattern_can_heed_letter_case():
    assert not read(dataset_pattern='{"allow": ["a"], "ignoreCase": false}').dataset_pattern.allows("A")


@pytest.mark.parametrize(
    ("override", "own", "expected"),
    [
        (Override(), ("d",), ("d",)),
        (Override(schema="s"), ("d",), ("s",)),
        (Override(database="c", schema="s"), ("d",), ("c", "s")),
        (Override(database="c"), ("d", "public"), ("c", "public")),
    ],
)
def test_a_connections_naming_replaces_the_servers_defaults(override, own, expected):
    assert override.defaults(own) == expected
