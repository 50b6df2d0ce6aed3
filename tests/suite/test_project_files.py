"""A project's requirements, rules and layout are read as people write them."""

from pathlib import Path

import pytest

from cells import lay_out
from helpers import ROOT
from urnproof.checks import stated_lineage
from urnproof.commands import discovery
from urnproof.errors import InputError
from urnproof.producers import PRODUCERS
from urnproof.suite import requirement_files, rules
from urnproof.suite.suite import Suite

UV_LOCK = """
[[package]]
name = "shop"
source = { virtual = "." }
dependencies = [{ name = "pandas", extra = ["excel"] }]
[[package]]
name = "pandas"
version = "2.2.0"
source = { registry = "https://index.example" }
"""


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("pyproject.toml", '\ufeff[project]\r\ndependencies = ["pandas>=2"]', [("pandas>=2", False)]),
        (
            "pyproject.toml",
            '[tool.poetry.dependencies]\npython = "^3.11"\na = "^1.2"\nb = "3.0"',
            [("a==1.*,>=1.2", False), ("b==3.0", False)],
        ),
        ("uv.lock", UV_LOCK, [("pandas[excel]==2.2.0", False), ("pandas==2.2.0", True)]),
        ("setup.py", "raise SystemExit\nsetup(install_requires=['dagster'])", [("dagster", False)]),
    ],
)
def test_requirements_come_from_any_of_the_usual_files(tmp_path, name, text, expected):
    (tmp_path / name).write_text(text)
    assert requirement_files.read(tmp_path / name, print) == expected


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("pyproject.toml", "[project", "line 1|end of document"),
        ("pyproject.toml", "[tool.ruff]", "lists no dependencies"),
        ("pyproject.toml", "[project]\ndependencies = [1]", "not a requirement"),
        ("uv.lock", "version = 1", "cannot be read"),
        ("setup.py", "setup(install_requires=read())", "plain list"),
    ],
)
def test_a_file_without_readable_requirements_is_named(tmp_path, name, text, said):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}: .*({said})"):
        requirement_files.read(tmp_path / name, print)


@pytest.mark.parametrize(
    ("files", "cell", "pins"),
    [
        (
            {"requirements.txt": "apache-airflow==2.10.3"},
            "airflow2.10-ol2.0-official",
            ["apache-airflow==2.10.3"],
        ),
        (
            {"requirements/requirements.txt": '-c "https://example.com/constraints-2.9.2/c.txt"'},
            "airflow2.9-ol1.7-official",
            ["apache-airflow==2.9.2"],
        ),
        ({"Dockerfile": "FROM astrocrpublic.azurecr.io/runtime:3.0-7"}, "airflow3.0-ol2.6-official", []),
        ({"main.tf": 'image_version = "composer-3-airflow-2.10.5"'}, "airflow2.10-ol2.0-official", []),
        ({"Dockerfile": "FROM apache/airflow:2.5.1"}, "airflow2.9-ol1.7-official", []),
        (
            {
                "requirements.txt": "apache-airflow==2.11.2\ndatahub-airflow-plugin-lite\n"
                "apache-airflow-providers-openlineage==2.20.2"
            },
            "airflow2.11-ol2.20-lite",
            [],
        ),
    ],
)
def test_the_earlier_side_follows_what_the_project_pins(tmp_path, files, cell, pins):
    lay_out(tmp_path, **files, **{"dags/a.py": ""})
    producer, found = discovery.project(tmp_path, None, PRODUCERS["airflow"])
    assert discovery.earlier(Suite(ROOT), producer, found.requirements, found.release)[:2] == (cell, pins)


def test_a_deployments_files_and_imported_providers_are_found(tmp_path):
    names = ["requirements.txt", "requirements-composer.txt", "requirements-dev.txt", "airflow_settings.yaml"]
    source = "from airflow.providers.cncf.kubernetes import x\nimport airflow.providers.google.cloud"
    lay_out(tmp_path, **{f"airflow/{name}": "x" for name in names}, **{"airflow/dags/a.py": source})
    _, found = discovery.project(tmp_path, None, None)
    assert [path.name for path in (found.path, *found.requirements, found.files["connections"])] == [
        "dags",
        *names[:2],
        names[3],
    ]
    assert found.packages == ["apache-airflow-providers-cncf-kubernetes", "apache-airflow-providers-google"]


def test_a_folder_with_no_project_or_several_is_refused(tmp_path):
    with pytest.raises(InputError, match="Give the PATH"):
        discovery.project(tmp_path, None, None)
    lay_out(tmp_path, **{"one/dags/a.py": "", "two/dags/a.py": ""})
    with pytest.raises(InputError, match="several DAG folders"):
        discovery.project(tmp_path, None, None)


def test_a_rule_makes_a_name_for_each_value_and_none_without_one():
    pattern = "bigquery,{--project|acme}.{--dataset}.{--table}"
    names = rules.filled(pattern, {"--dataset": ["raw"], "--table": ["a$20240101", "b"]})
    assert list(map(stated_lineage.dataset, names)) == ["bigquery,acme.raw.a", "bigquery,acme.raw.b"]
    assert list(rules.filled(pattern, {"--dataset": ["raw"], "--table": []})) == []


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("{operator: Pod}", "neither `reads` nor `writes`"),
        ("{reads: ['hive,{dag.__class__}']}", "is no --option"),
        ("{reads: ['hive,{table']}", "brace"),
        ("{reads: [orders]}", "neither platform,name nor a URI"),
        ("{read: ['hive,a']}", "read"),
    ],
)
def test_a_mistake_in_a_rule_is_named(tmp_path, rule, said):
    (path := Path(tmp_path, "rules.yaml")).write_text(f"format: 1\nrules: [{rule}]")
    with pytest.raises(InputError, match=f"rules.yaml.*{said}"):
        rules.load(path)
