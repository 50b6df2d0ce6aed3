"""Which URN became which, and which dataset of a catalog is nearest to one that it lacks."""

import json

import pytest

from helpers import FLOW, dataset, job, lineage, mcp, patch, status, stored
from urnproof.commands.compare import read_catalog
from urnproof.diff import migration
from urnproof.diff.catalog import Catalog
from urnproof.diff.graph import Edge, Graph, Level
from urnproof.errors import InputError

AZURE = "raw@acct.dfs.core.windows.net"


def changes(before, after):
    snapshots = stored(*before), stored(*after)
    whole = [Graph.of(snapshot.entities, Level.GRAPH) for snapshot in snapshots]
    found = migration.migration(
        *(migration.lasting(graph, lambda _: False) for graph in whole), snapshots, ()
    )
    return found.entities + migration.respelled(*whole, ())


RENAMES = [
    ("abfss,sales/a.csv", f"abs,{AZURE}/sales/a.csv", f"platform abfss -> abs, bucket '{AZURE}' added"),
    ("s3,/raw/dir/", "s3,lake/raw/dir", "bucket 'lake' added, trailing slash dropped"),
    (f"adls,{AZURE}/sales/b.csv", "abs,raw/sales/b.csv", "platform adls -> abs, account dropped"),
    ("s3,lake/raw/c_csv", "s3,lake/raw/c.csv", "'_' -> '.' in the name"),
    ("hive,shop.public.items", "hive,shop.public.items_v2", "name"),
    ("hive,shop.public.users", "hive,shop.people.users", "name"),
    ("file,data/in/x.csv", "file,/mnt/nfs/share/data/in/x.csv", "bucket '/mnt/nfs/share' added"),
]


def test_renames_within_one_job_are_paired_whatever_their_cause():
    def urn(text):
        return dataset(*text.split(",")[::-1])

    sides = [[lineage(job("copy"), [urn(rename[side]) for rename in RENAMES])] for side in (0, 1)]
    assert sorted(changes(*sides)) == sorted((cause, urn(old), urn(new)) for old, new, cause in RENAMES)


def test_tables_that_share_only_their_schema_are_not_paired():
    sides = [
        [lineage(job("t"), [dataset(f"shop.public.{name}") for name in names])] for names in ("ab", "xy")
    ]
    assert [bool(change.old and change.new) for change in changes(*sides)] == [False] * 4


def test_one_platform_instance_that_becomes_another_is_a_rename():
    sides = [
        [
            status(f"urn:li:dataFlow:(airflow,{name}.etl,prod)"),
            status(f"urn:li:dataFlow:(airflow,{name}.b,prod)"),
        ]
        for name in ("eu", "us")
    ]
    assert [change.cause for change in changes(*sides)] == ["instance 'eu' -> 'us'"] * 2


def test_an_owner_with_another_urn_moves_and_a_new_tag_does_not():
    def owned(kind):
        return mcp(FLOW, "ownership", {"owners": [{"owner": f"urn:li:{kind}:data", "type": "DEVELOPER"}]})

    tagged = mcp(FLOW, "globalTags", {"tags": [{"tag": "urn:li:tag:new"}]})
    [change] = changes([owned("corpuser")], [owned("corpGroup"), tagged])
    assert change.cause == "entity type corpuser -> corpGroup"


def test_a_dataset_that_only_a_run_names_and_a_soft_deletion_are_seen():
    def run(name):
        return [
            status(FLOW),
            mcp("urn:li:dataProcessInstance:a", "dataProcessInstanceOutput", {"outputs": [dataset(name)]}),
        ]

    assert changes(run("a"), run("b"))
    assert changes([status(job("t"))], [status(job("t"), removed=True)]) == [
        ("no longer written", job("t"), "")
    ]


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    path, gone = tmp_path_factory.mktemp("catalog") / "catalog.json", dataset("shop.gone.orders", "postgres")
    names = [f"{prefix}{number:04}.public.orders" for prefix in ("db", "zz") for number in range(2500)]
    records = [status(dataset(name, "postgres")) for name in (*names, "shop.public.orders")]
    records += [status(gone), patch(gone, "status", ("add", "/removed", True))]
    path.write_text("\n".join(map(json.dumps, records)))
    inventory = read_catalog(str(path), print).inventory
    return Catalog(inventory.datasets - inventory.removed())


@pytest.mark.parametrize(
    "name",
    [
        "SHOP.public.orders",
        "eu.shop.public.orders",
        "shop.pub.orders",
        "shop.public.order",
        "shop.gone.orders",
    ],
)
def test_the_nearest_dataset_is_found_among_thousands_of_namesakes(catalog, name):
    [(_, nearest)] = catalog.dangling([Edge(job("t"), "output", dataset(name, "postgres"))])
    assert nearest == dataset("shop.public.orders", "postgres")


def test_nothing_is_near_to_a_stranger_and_a_catalog_of_invalid_urns_is_refused(catalog, tmp_path):
    assert catalog.dangling([Edge(job("t"), "input", dataset("x.y.z", "postgres"))])[0][1] == ""
    (tmp_path / "bad.json").write_text(json.dumps([status(dataset("a", env="LIVE"))]))
    with pytest.raises(InputError, match="holds no dataset"):
        read_catalog(str(tmp_path / "bad.json"), print)
