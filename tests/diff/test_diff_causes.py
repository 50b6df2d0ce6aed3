"""One cause is one finding, and it is named."""

import json
import os

import pytest

from helpers import (
    column,
    column_edge,
    command,
    compare,
    dataset,
    event,
    job,
    lineage,
    mcp,
    schema,
    status,
    summaries,
    tags,
    write,
)
from urnproof.diff.findings import render

A, B = dataset("db.s.a"), dataset("db.s.b")


def catalog(table):
    """One dataset in 45 places, and its name in a few more."""
    name = table.split(",")[1]
    columns = [column_edge(column(table, name), column(B, name)) for name in "xyz"]
    return [
        status(table),
        mcp(table, "datasetProperties", {"qualifiedName": name}),
        lineage(job("columns"), fineGrainedLineages=columns),
        *(lineage(job(f"task{number}"), [table], [B]) for number in range(40)),
    ]


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        (A, dataset("DB.S.A"), "case"),
        (A, dataset("db.s.a", env="DEV"), "env PROD -> DEV"),
        (dataset("p/x", "gs"), dataset("p/x", "gcs"), "platform gs -> gcs"),
        (A, dataset("emea.db.s.a"), "instance 'emea' added"),
        (
            dataset("AwsDataCatalog.dw.t", "athena"),
            dataset("dw.t", "athena"),
            "catalog prefix 'AwsDataCatalog' dropped",
        ),
        (dataset("raw/a.csv", "s3"), dataset("lake/raw/a.csv", "s3"), "bucket 'lake' added"),
        (dataset("a%2Cb c"), dataset("a%2Cb%20c"), "escaping"),
        (dataset("lake/a.csv", "s3"), dataset("lake/a_csv", "s3"), "'.' -> '_' in the name"),
        (dataset("p/x", "gs"), dataset("bkt/p/x", "gcs"), "platform gs -> gcs, bucket 'bkt' added"),
        (A, dataset("other"), "name"),
    ],
)
def test_a_rename_is_one_finding_that_names_the_part(old, new, part):
    [finding] = compare(catalog(old), catalog(new)).findings
    assert finding.summary == f"1 dataset changed URN: {part}"
    assert finding.edges == 43
    assert [(place.expected, place.actual) for place in finding.places] == [(old, new)]


def test_a_garbled_urn_is_called_escaping():
    found = summaries([status(dataset("café"))], [status(dataset("caf\\u00e9"))])
    assert found[0] == "renamed: 1 dataset changed URN: escaping"
    assert "garbles" in found[1]


def test_a_known_instance_is_not_taken_for_a_catalog():
    instance = {
        "platform": "urn:li:dataPlatform:mysql",
        "instance": "urn:li:dataPlatformInstance:(urn:li:dataPlatform:mysql,eu)",
    }
    other = mcp(dataset("eu.db.u", "mysql"), "dataPlatformInstance", instance)
    found = summaries([other, status(dataset("db.t", "mysql"))], [other, status(dataset("eu.db.t", "mysql"))])
    assert found == ["renamed: 1 dataset changed URN: instance 'eu' added"]


def test_the_same_change_to_500_datasets_is_one_finding():
    def tables(env):
        return [lineage(job("load"), [dataset(f"t{number}", env=env) for number in range(500)])]

    [finding] = compare(tables("PROD"), tables("DEV")).findings
    assert (finding.summary, finding.edges, len(finding.places)) == (
        "500 datasets changed URN: env PROD -> DEV",
        500,
        500,
    )


def test_jobs_follow_their_flow_and_runs_their_job():
    def pipeline(cluster):
        flow = f"urn:li:dataFlow:(airflow,etl,{cluster})"
        records = [status(flow)]
        for name in ("a", "b"):
            run = f"urn:li:dataProcessInstance:{name}{cluster}"
            parents = {"parentTemplate": job(name, flow), "upstreamInstances": []}
            records += [
                status(job(name, flow)),
                mcp(run, "dataProcessInstanceRelationships", parents),
                event(1, urn=run),
            ]
        return records

    assert summaries(pipeline("prod"), pipeline("DEV")) == [
        "renamed: 1 dataFlow changed URN: env prod -> DEV",
        "renamed: 2 dataProcessInstances changed URN: run id",
    ]


def test_a_name_changed_in_only_some_places_shows_both_urns():
    upper = dataset("DB.S.A")
    [finding] = compare([status(A), lineage(job("t"), [A])], [status(A), lineage(job("t"), [upper])]).findings
    [place] = finding.places
    assert finding.summary == "1 input edge changed: case"
    assert (place.urn, place.aspect, place.field, place.expected, place.actual) == (
        job("t"),
        "dataJobInputOutput",
        "inputDatasets",
        A,
        upper,
    )


def test_a_rename_does_not_hide_other_changes_and_identity_comes_first():
    def records(table, outputs, columns):
        return [schema(table, *columns), status(B), lineage(job("t"), [table], outputs)]

    assert summaries(records(A, [B], "xyz"), records(dataset("DB.S.A"), [], "xwyz")) == [
        "renamed: 1 dataset changed URN: case",
        "edge: 1 output edge missing",
        "field: schemaMetadata.fields[] differs on 1 entity",
    ]


def test_a_missing_entity_takes_its_edges_and_aspects_with_it():
    [finding] = compare([status(A), tags(A), lineage(job("t"), [A])], [lineage(job("t"))]).findings
    assert (finding.summary, finding.edges) == ("1 dataset missing", 1)


def test_a_run_that_never_ends_is_named():
    text = render(compare([event(1), event(2, "SUCCESS")], [event(1)]).findings)
    assert text.splitlines()[0] == "edge: 1 run outcome changed"
    assert '"STARTED, SUCCESS"' in text


def test_control_characters_in_names_do_not_reach_the_terminal():
    text = render(compare([status(A)], [status(A), status(dataset("x\x1b[2Jy"))]).findings)
    assert "\x1b" not in text
    assert "x\\x1b[2Jy" in text


def test_the_output_is_the_same_on_every_run_and_is_also_json(tmp_path):
    golden = write(
        tmp_path / "golden.json", [*catalog(A), *(tags(dataset(f"t{n}"), "x", "y") for n in range(9))]
    )
    actual = write(
        tmp_path / "actual.json",
        [*catalog(dataset("DB.S.A")), *(tags(dataset(f"T{n}"), "z") for n in range(7))],
    )
    runs = [
        command("diff", golden, actual, "--json", env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "123"
    ]
    assert {(run.returncode, run.stdout) for run in runs} == {(1, runs[0].stdout)}
    report = json.loads(runs[0].stdout)
    assert (report["equal"], report["findings"][0]["summary"]) == (False, "8 datasets changed URN: case")
    assert command("diff", golden, golden).returncode == 0
