"""Which datasets are paired, and which never are."""

import random

import pytest

from catalogs import in_instance, ingested, naming, splits_of, urn
from helpers import job, lineage, mcp, patch, status
from urnproof.catalog import twins

ORDERS = "postgres,shop.public.orders"
IN_EU = "postgres,eu.shop.public.orders"
UPPER = "postgres,SHOP.PUBLIC.ORDERS"


@pytest.mark.parametrize(
    ("named", "right", "cause"),
    [
        (UPPER, ORDERS, "case"),
        ("postgres,public.orders", ORDERS, "catalog prefix 'shop' dropped"),
        ("postgres,eu.shop.public.orders", ORDERS, "instance 'eu' added"),
        ("athena,AwsDataCatalog.Dw.t", "athena,dw.t", "catalog prefix 'AwsDataCatalog' added, case"),
        ("postgresql,shop.public.orders", ORDERS, "platform postgres -> postgresql"),
        ("s3,raw/a.csv", "s3,lake/raw/a.csv", "bucket 'lake' dropped"),
        ("s3,/raw/a.csv", "s3,lake/raw/a.csv", "bucket 'lake' dropped"),
        ("s3,a.csv", "s3,lake/a.csv", "bucket 'lake' dropped"),
        ("s3,lake/lake/a.csv", "s3,lake/a.csv", "bucket 'lake' added"),
        ("s3,lake/raw/", "s3,lake/raw", "trailing slash added"),
        ("s3,raw/a_csv", "s3,lake/raw/a.csv", "bucket 'lake' dropped, '.' -> '_' in the name"),
        ("abfss,raw@acct.dfs.core.windows.net/A", "abs,raw/a", "platform abs -> abfss, case, account added"),
        ("s3,lake/a%20b", "s3,lake/a b", "escaping"),
    ],
)
def test_a_split_is_mapped_by_its_cause(named, right, cause):
    found = splits_of(ingested(right), naming(named))[urn(named)]
    assert (found.target, found.cause) == (urn(right), cause)


@pytest.mark.parametrize(
    ("named", "others"),
    [
        (f"{UPPER},DEV", [ingested(ORDERS)]),
        ("mysql,shop.public.orders", [ingested(ORDERS)]),
        (ORDERS, [ingested("dbt,shop.public.orders")]),
        (
            UPPER,
            [ingested(ORDERS), mcp(urn(UPPER), "siblings", {"siblings": [urn(ORDERS)], "primary": False})],
        ),
        (UPPER, [ingested(ORDERS), status(urn(ORDERS), removed=True)]),
        (UPPER, [ingested(ORDERS, "no-run-id-provided")]),
        ("postgres,crm.public.orders", [ingested(ORDERS)]),
        ("postgres,shop.public.my_orders", [ingested(ORDERS)]),
        ("postgres,shop.public_orders", [ingested(ORDERS)]),
        ("postgres,orders", [ingested(ORDERS)]),
        ("postgres,eu.shop.public.orders", [ingested(ORDERS), ingested("postgres,eu.crm.public.t")]),
        ("s3,backup/lake/a.csv", [ingested("s3,lake/a.csv"), ingested("s3,backup/b.csv")]),
        ("s3,other/raw/a.csv", [ingested("s3,lake/raw/a.csv")]),
        ("s3,lake/a.json", [ingested("s3,lake/a.csv")]),
        ("kafka,dlq.orders.v1", [ingested("kafka,orders.v1")]),
        ("kafka,orders", [ingested("kafka,eu.orders"), in_instance(IN_EU, "eu")]),
        ("hive,staging.orders", [ingested("hive,orders")]),
    ],
)
def test_a_look_alike_has_no_candidate(named, others):
    assert splits_of(*others, naming(named))[urn(named)].candidates == []


@pytest.mark.parametrize(
    ("named", "others", "doubt"),
    [
        ([UPPER], [ingested(ORDERS), ingested("postgres,shop.public.Orders")], "several ingested"),
        (["s3,raw/a"], [ingested("s3,lake/raw/a"), ingested("s3,sea/raw/a")], "several ingested"),
        (["s3,raw/a", "s3,sea/raw/a"], [ingested("s3,lake/raw/a")], "not ingested"),
        (["s3,raw/a"], [ingested("s3,lake/raw/a"), ingested("s3,raw/b")], "could be whole"),
        (
            [ORDERS],
            [ingested(IN_EU), in_instance(IN_EU, "eu"), ingested("postgres,shop.public.t")],
            "could be whole",
        ),
        (
            [UPPER],
            [ingested(ORDERS), ingested(UPPER, "no-run-id-provided"), mcp(urn(UPPER), "subTypes", {})],
            "as if",
        ),
        (["mysql,orders"], [ingested("mysql,shop.orders")], "any database"),
        (["mysql,eu.shop.t", "mysql,us.shop.t"], [ingested("mysql,shop.t")], "several prefixes"),
    ],
)
def test_with_another_reading_nothing_is_mapped(named, others, doubt):
    found = splits_of(*others, naming(*named))[urn(named[0])]
    assert (found.target, doubt in found.doubt) == (None, True)


def test_two_datasets_that_were_both_ingested_are_never_paired():
    assert splits_of(ingested(ORDERS), ingested(UPPER), status(urn(UPPER), removed=True), naming(UPPER)) == {}


@pytest.mark.parametrize("right", ["kafka,eu.orders", "s3,eu.lake/a.csv"])
def test_a_known_instance_explains_a_prefix_on_any_platform(right):
    named = right.replace("eu.", "")
    found = splits_of(ingested(right), in_instance(right, "eu"), naming(named))[urn(named)]
    assert (found.target, found.cause) == (urn(right), "instance 'eu' dropped")


def test_only_the_lineage_that_a_file_leaves_counts():
    chart = "urn:li:chart:(looker,c)"
    found = splits_of(
        naming("hive,replaced"),
        naming("hive,kept"),
        patch(
            job("load"),
            "dataJobInputOutput",
            ("add", f"/outputDatasetEdges/{urn('hive,patched')}", {"destinationUrn": urn("hive,patched")}),
        ),
        lineage(job("gone"), [urn("hive,of_a_removed_job")]),
        status(job("gone"), removed=True),
        mcp(
            urn("hive,holder"),
            "upstreamLineage",
            {"upstreams": [{"dataset": urn("hive,up"), "type": "COPY"}]},
        ),
        mcp(chart, "chartInfo", {"inputs": [{"string": urn("hive,charted")}]}),
    )
    assert found.keys() == {urn(f"hive,{name}") for name in ("kept", "patched", "holder", "up", "charted")}


SPLITTERS = {
    "snowflake": [str.upper, lambda name: name.partition(".")[2], lambda name: f"acct.{name}"],
    "s3": [
        lambda name: name.partition("/")[2],
        lambda name: name.replace(".csv", "_csv"),
        lambda name: f"{name}/",
    ],
}
LOOK_ALIKES = [
    lambda platform, name: f"{platform},{name.upper()},DEV",
    lambda platform, name: f"{platform},x{name}",
    lambda platform, name: f"{platform},{name}_old",
    lambda platform, name: f"dbt,{name}",
    lambda platform, name: f"{platform},{name[:3]}{(int(name[3]) + 1) % 4}{name[4:]}",
]


@pytest.mark.parametrize("seed", range(10))
def test_of_planted_splits_nearly_all_are_mapped_and_none_wrongly(seed):
    chance, records, planted, named = random.Random(seed), [], {}, []
    tables = {
        (platform, pattern.format(chance.randrange(4), chance.randrange(20), chance.randrange(400)))
        for platform, pattern in (("snowflake", "dwh{}.s{}.t{}"), ("s3", "bkt{}/d{}/f{}.csv"))
        for _ in range(200)
    }
    names = {f"{platform},{name}" for platform, name in tables}
    for platform, name in sorted(tables):
        records.append(ingested(f"{platform},{name}"))
        if chance.random() < 0.5:
            wrong = f"{platform},{chance.choice(SPLITTERS[platform])(name)}"
            planted[urn(wrong)] = urn(f"{platform},{name}")
            named.append(wrong)
        elif (other := chance.choice(LOOK_ALIKES)(platform, name)) not in names:
            named.append(other)
    mapped = {old: split.target for old, split in splits_of(*records, naming(*named)).items() if split.target}
    assert mapped.items() <= planted.items()
    assert len(mapped) >= 0.95 * len(planted) > 100


def test_flows_and_jobs_that_exist_twice():
    def flow(key):
        return f"urn:li:dataFlow:({key})"

    same = [
        "airflow,etl,prod",
        "airflow,etl,PROD",
        "airflow,eu.etl,prod",
        "airflow,one,prod",
        "airflow,one,default",
    ]
    flows = list(
        map(
            flow, [*same, "airflow,apart,dev", "airflow,apart,prod", "airflow,eu.x,prod", "airflow,us.x,prod"]
        )
    )
    jobs = [
        job("load", flows[0]),
        job("load", flows[2]),
        job("one.a", flows[4]),
        job("a", flows[3]),
        job("b", flows[3]),
    ]
    found = [{one, other} for _, one, other in twins.find([*flows, *jobs])]
    expected = [flows[:2], flows[1:3], flows[3:5], jobs[:2], jobs[2:4]]
    assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
