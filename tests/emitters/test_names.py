"""URNs and names, against DataHub's own code where it has some."""

import pytest
from datahub.api.entities.dataprocess.dataprocess_instance import DataProcessInstance
from datahub.emitter import mce_builder
from datahub.ingestion.source.aws.s3_util import make_s3_urn, make_s3_urn_for_lineage
from datahub.ingestion.source.azure.abs_utils import strip_abs_prefix
from datahub.metadata import schema_classes
from hypothesis import given
from hypothesis import strategies as st

from urnproof.metadata import validation
from urnproof_emitters import naming, path_specs, urns

names = st.text("aZ9._-/ ,()%\u241fé集😀", min_size=1, max_size=12).filter(lambda text: text.strip() == text)


@given(names, names, names, st.none() | names, st.sampled_from(["prod", "DEV"]))
def test_urns_are_those_of_datahubs_client(first, second, third, instance, cluster):
    table = urns.dataset("hive", first, cluster, instance)
    assert table == mce_builder.make_dataset_urn_with_platform_instance("hive", first, instance, cluster)
    assert urns.field(table, second) == mce_builder.make_schema_field_urn(table, second)
    flow = urns.flow("airflow", first, cluster, instance)
    assert flow == mce_builder.make_data_flow_urn("airflow", first, cluster, instance)
    assert urns.job(flow, second) == mce_builder.make_data_job_urn_with_flow(flow, second)
    assert urns.tag(third) == mce_builder.make_tag_urn(third)
    assert urns.owner(third) == mce_builder.make_user_urn(third)
    assert urns.owner(third, group=True) == mce_builder.make_group_urn(third)
    run = DataProcessInstance(id=third, orchestrator="airflow", cluster=cluster)
    assert urns.run("airflow", third, cluster) == str(run.urn)


def test_the_envs_are_datahubs():
    assert {name for name in vars(schema_classes.FabricTypeClass) if name.isupper()} == urns.ENVS


@given(st.text("a/é😀 ", min_size=1, max_size=3), st.integers(30, 200), st.sampled_from(["PROD", "EU"]))
def test_a_urn_has_a_problem_exactly_if_a_gms_would_drop_it(piece, times, env):
    urn = urns.dataset("s3", f"a{piece * times}a", env)
    assert bool(urns.problem(urn)) == bool(validation.entity_urn_problem(urn))


@pytest.mark.parametrize(
    ("expected", "uris", "facets"),
    [
        (
            "s3,lake/raw/a b.csv",
            ["s3://lake/raw/a b.csv", "s3a://lake/raw/a%20b.csv"],
            [("s3://lake", "/raw/a b.csv"), ("s3://lake", "s3://lake/raw/a b.csv")],
        ),
        ("s3,lake", ["s3://lake/", "s3://key:secret@lake"], [("s3://lake", "/")]),
        ("gcs,bkt/p/x", ["gs://bkt/p/x/", "gcs://bkt/p/x"], [("gs://bkt", "p/x")]),
        (
            "abs,cont/p/x",
            ["abfss://cont@acct.dfs.core.windows.net/p/x", "https://acct.blob.core.windows.net/cont/p/x"],
            [("wasbs://cont@acct", "p/x")],
        ),
        (
            "file,data/in.csv",
            ["file:///data/in.csv", "file://localhost/data/in.csv"],
            [("file", "/data/in.csv"), ("file://localhost", "/data/in.csv")],
        ),
        (
            "file,h/in/a.csv",
            ["sftp://me:pw@H:22/in/a.csv", "ftp://h/in/a.csv", "file://h/in/a.csv"],
            [("file://h:22", "/in/a.csv"), ("file://h:21", "in/a.csv")],
        ),
        ("file,h:2222/a", ["sftp://h:2222/a"], [("file://h:2222", "/a")]),
        (
            "abs,cont/p",
            ["az://cont/p", "adl://cont/p", "azure://acct.blob.core.windows.net/cont/p"],
            [("abfs://cont", "p")],
        ),
        (
            "snowflake,db.sch.a.b",
            ["snowflake://acct/DB/SCH/%22a.b%22"],
            [("snowflake://acct", '"db".SCH."a.b"')],
        ),
        ("mssql,Shop.dbo.A B", [], [("mssql://h", "[Shop]..[A B]")]),
        ("mysql,shop.a", [], [("mysql://h", "`shop`.`a`"), ("mysql://h", "shop.None.a")]),
        (
            "bigquery,acme.ds.t",
            ["bigquery/acme.ds.t", "bigquery/acme/ds/t"],
            [("bigquery", "`acme.ds.t`"), ("bigquery", "`acme`.`ds`.t")],
        ),
        ("bigquery,a.com:p.ds.t", ["bigquery/a.com%3Ap.ds.t"], [("bigquery", "a.com:p.ds.t")]),
        ("airflow,bigquery/exports", ["bigquery/exports"], []),
        (
            "glue,db.t",
            ["arn:aws:glue:eu-west-1:123/db.t", "arn:aws:glue:eu-west-1:123/db/t"],
            [("arn:aws:glue:eu-west-1:123", "None.db.T")],
        ),
        ("duckdb,db.s.t", ["duckdb:///data/x.duckdb/db/s/t"], [("duckdb:///data/x.duckdb", "db.s.t")]),
        ("spark,s.t", ["spark://h:443/s/t"], [("spark://h:443", "s.t")]),
        ("databricks,c.s.t", ["databricks://h/C/S/T"], [("unitycatalog://h", "c.s.T")]),
        ("oracle,hr.MixedCase", ["oracle://h/ORCL/HR/MixedCase"], [("oracle://h", 'ORCL.HR."MixedCase"')]),
        ("starrocks,default_catalog.raw.t", ["starrocks://h/raw/t"], [("starrocks://h", "raw.t")]),
        ("starrocks,hive_cat.raw.t", ["starrocks://h/hive_cat/raw/t"], []),
        ("pubsub,proj.orders", ["pubsub://proj/orders"], [("pubsub", "topic:proj:orders")]),
        ("dremio,dremio.space.a.b.t", ["dremio://h:9047/Space/A/B/T"], [("dremio://h:9047", "Space.A.B.T")]),
        (
            "mongodb,db.a.B",
            ["mongodb://h:27017/db/a.B", "mongodb+srv://h/db/a.B"],
            [("mongodb://h", "db.a.B")],
        ),
        ("cassandra,ks.t", ["cassandra://h:9042/ks/t"], [("cassandra://h:9042", "ks.t")]),
        ("vertica,db.sch.T", ["vertica://h:5433/db/sch/T"], [("vertica://h:5433", "db.sch.T")]),
        ("db2,DB.SCH.T", ["db2://h/DB/SCH/T"], [("db2://h", "DB.SCH.T")]),
        (
            "azurecosmos,h/dbs/d/colls/t",
            ["azurecosmos://h/dbs/d/colls/t"],
            [("azurecosmos://h/dbs/d", "colls/t")],
        ),
        (
            "snowflake,db.sch.tbl",
            ["snowflake://acct/DB/SCH/TBL", "snowflake://DB.SCH.TBL"],
            [("snowflake://acct", "DB.SCH.TBL")],
        ),
        (
            "postgres,shop.public.Mixed",
            ["postgres://me:pw@db:5432/shop/public/Mixed", "postgresql://db/shop.public.Mixed"],
            [("postgres://db:5432", "shop.public.Mixed")],
        ),
        (
            "redshift,dev.public.t",
            ["redshift://c.us-east-1:5439/dev/public/T"],
            [("redshift://c.us-east-1:5439", "dev.None.t")],
        ),
        ("mysql,shop.Orders", ["mysql://db:3306/shop/Orders"], [("mysql://db:3306", "shop.Orders")]),
        ("mssql,Shop.dbo.T", ["mssql://db/Shop/dbo/T"], [("sqlserver://db:1433", "Shop.dbo.T")]),
        (
            "athena,lake.events",
            ["awsathena://athena.eu.amazonaws.com/AwsDataCatalog/Lake/Events"],
            [("awsathena://a", "AwsDataCatalog.Lake.Events"), ("awsathena://a", "lake.events")],
        ),
        (
            "glue,dw.events",
            ["glue://dw.events"],
            [("arn:aws:glue:us-east-1:123456789012", "table/dw/events")],
        ),
        (
            "bigquery,acme.ds.Events",
            ["bigquery://acme/ds/Events"],
            [
                ("bigquery", "acme.ds.Events_20240131"),
                ("bigquery", "acme.ds.Events$2024"),
                ("bigquery", "acme.ds.Events_2024*"),
            ],
        ),
        (
            "bigquery,acme.ds.t_20241399",
            ["bigquery://acme/ds/t_20241399"],
            [("bigquery", "acme.ds.t_20241399")],
        ),
        ("kafka,clicks.v1", ["kafka://broker:9092/clicks.v1"], [("kafka://broker:9092", "clicks.v1")]),
        ("airflow,daily_report", ["daily_report"], []),
    ],
)
def test_a_dataset_has_one_name_whoever_names_it(expected, uris, facets):
    found = [*map(naming.from_uri, uris), *(naming.from_openlineage(*facet) for facet in facets)]
    assert [f"{named.platform},{named.name}{named.unknown}" for named in found] == [expected] * len(found)


@pytest.mark.parametrize(
    "uri", ["s3://lake/a.csv", "s3://lake/v1.2/part/", "s3://lake/a.tar.gz", "s3://my.lake/.hidden"]
)
def test_both_names_of_an_s3_object_are_datahubs(uri):
    name = naming.from_uri(uri).name
    assert urns.dataset("s3", name, "PROD") == make_s3_urn_for_lineage(uri, "PROD")
    assert urns.dataset("s3", naming.with_underscore(name), "PROD") == make_s3_urn(uri, "PROD")


def test_an_azure_object_is_named_as_datahubs_source_names_it():
    uri = "https://acct.blob.core.windows.net/cont/p/x.csv"
    assert naming.from_uri(uri).name == strip_abs_prefix(uri)


@pytest.mark.parametrize(
    ("platform", "parts", "defaults", "expected"),
    [
        ("postgres", ["t"], ["shop", "public"], ["shop", "public", "t"]),
        ("postgres", ["s", "t"], ["shop", None], ["shop", "s", "t"]),
        ("snowflake", ["DB", "", "T"], [None, "S"], ["DB", "S", "T"]),
        ("snowflake", ["S", "T"], [None, "S"], None),
        ("athena", ["catalog", "db", "t"], [None], ["db", "t"]),
        ("mysql", ["t"], [None], None),
    ],
)
def test_a_missing_default_is_never_guessed(platform, parts, defaults, expected):
    assert naming.qualified(platform, parts, defaults) == expected


@pytest.mark.parametrize(
    ("named", "why"),
    [
        (naming.from_uri("abfss://acct.dfs.core.windows.net/p/x"), "no container"),
        (naming.from_openlineage("wasbs://Acct.blob.core.windows.net", "p/x"), "no container"),
        (naming.from_openlineage("trino://db:8080", "None.None"), "no name"),
        (naming.from_openlineage("postgres://db:5432", "shop.public."), "no name"),
        (naming.from_openlineage("sqlserver://synapse", "dbo.t"), "database or schema"),
        (naming.from_uri("snowflake://acct/orders"), "database or schema"),
        (naming.from_openlineage("trino://db", "hive..orders"), "database or schema"),
        (naming.from_openlineage("pubsub", "subscription:p:s"), "topics"),
        (naming.from_openlineage("spanner://p:i", "d.s.t"), "region"),
        (naming.from_uri("fabric-warehouse://h/d/s/t"), "ids of its workspace"),
    ],
)
def test_a_name_that_cannot_be_known_says_why(named, why):
    assert why in named.unknown


def test_slashes_divide_a_bigquery_name():
    assert naming.from_openlineage("bigquery", "acme/raw/orders") == naming.Dataset(
        "bigquery", "acme.raw.orders"
    )


def test_a_recipe_gives_its_platforms_rules_and_its_defaults():
    assert naming.from_uri("mysql://h/raw/t", naming.Recipe("starrocks")).name == "default_catalog.raw.t"
    assert naming.from_openlineage("mssql://h", "s.T", naming.Recipe(None, ("Shop", None))).name == "Shop.s.T"


def test_the_most_particular_path_spec_wins_and_other_paths_stay():
    broad = {
        "include": "s3://lake/{table}",
        "exclude": ["**/tmp/**", "s3://lake/logs/*"],
        "table_name": "{table}",
    }
    specs = path_specs.read([broad, "s3a://lake/raw/{table}/*", "/data/{table}"])
    paths = ["lake/raw/a/dt=1", "lake/b/dt=1", "lake/b/tmp/x", "lake/logs/x", "lakes/b/x", "lake"]
    assert [specs.name("s3", path) for path in paths] == ["lake/raw/a", "lake/b", *paths[2:]]
    assert (specs.name("gcs", "lake/b/x"), specs.name("file", "data/b/x")) == ("lake/b/x", "data/b")
    assert specs.urn(urns.dataset("s3", "lake/b/x", "DEV")) == urns.dataset("s3", "lake/b", "DEV")


@pytest.mark.parametrize(
    ("schemes", "place", "expected"),
    [
        ("s3 s3a s3n", "b/k", ("s3", "b/k")),
        ("gs gcs", "b/k", ("gcs", "b/k")),
        ("abfs abfss adl az wasb wasbs", "c@account/k", ("abs", "c/k")),
        ("ftp ftps sftp", "me@far:22/k", ("file", "far/k")),
        ("hdfs", "far:8020/k", ("hdfs", "k")),
        ("dbfs", "/k", ("dbfs", "k")),
        ("mongo mongodb mongodb+srv", "far/d/a.b", ("mongodb", "d.a.b")),
        ("unitycatalog", "far/C/S/T", ("databricks", "c.s.t")),
    ],
)
def test_the_schemes_of_a_platform_give_one_name(schemes, place, expected):
    assert {naming.from_uri(f"{scheme}://{place}")[:2] for scheme in schemes.split()} == {expected}


@pytest.mark.parametrize(
    ("platforms", "expected"),
    [
        ("crate db2 duckdb bigquery", "C.S.T"),
        ("cassandra mariadb milvus oceanbase spark sqlite", "S.T"),
        ("databricks presto redshift snowflake trino", "c.s.t"),
        ("athena glue hana hive oracle", "s.t"),
    ],
)
def test_a_table_has_the_parts_and_the_letter_case_of_its_platform(platforms, expected):
    assert {naming.table(platform, ["C", "S", "T"]).name for platform in platforms.split()} == {expected}


@pytest.mark.parametrize("platform", ["cockroachdb", "postgres", "redshift", "timescaledb", "vertica"])
def test_an_empty_schema_is_the_default_one(platform):
    assert naming.from_openlineage(f"{platform}://far", "d..t").name == "d.public.t"


@pytest.mark.parametrize("platform", ["azurecosmos", "azurekusto", "box", "filenet", "mssharepoint"])
def test_a_thing_that_no_source_names_keeps_its_server(platform):
    assert naming.from_openlineage(f"{platform}://me@far/", "/a/").name == "far/a"


# The URI that each of Airflow's providers makes for an Asset, the facet that it makes of that, and our name.
PROVIDERS_ASSETS = [
    ("redshift://h:5439/d/s/t", "redshift://h:5439 d.s.t", "redshift,d.s.t"),
    ("hdfs://h:8020/a/b", "hdfs://h:8020 a/b", "hdfs,a/b"),
    ("hive://h:10000/d/t", "hive://h:10000 d.t", "hive,d.t"),
    ("kafka://h:9092/t", "kafka://h:9092 t", "kafka,t"),
    ("databricks://h/c/s/t", "databricks://h c.s.t", "databricks,c.s.t"),
    ("ftp://h:21/a/b", "file://h:21 /a/b", "file,h/a/b"),
    ("sftp://h:22/a/b", "file://h:22 /a/b", "file,h/a/b"),
    ("bigquery://p/d/t", "bigquery p.d.t", "bigquery,p.d.t"),
    ("mssql://h:1433/d/s/t", "mssql://h:1433 d.s.t", "mssql,d.s.t"),
    ("mongodb://h:27017/d/c", "mongodb://h:27017 d.c", "mongodb,d.c"),
    ("mysql://h:3306/d/t", "mysql://h:3306 d.t", "mysql,d.t"),
    ("oracle://h:1521/service/S/T", "oracle://h:1521 service.S.T", "oracle,s.t"),
    ("postgres://h:5432/d/s/t", "postgres://h:5432 d.s.t", "postgres,d.s.t"),
    ("presto://h:8080/c/s/t", "presto://h:8080 c.s.t", "presto,c.s.t"),
    ("snowflake://account/D/S/T", "snowflake://account D.S.T", "snowflake,d.s.t"),
    ("teradata://h:1025/d/t", "teradata://h:1025 d.t", "teradata,d.t"),
    ("trino://h:8080/c/s/t", "trino://h:8080 c.s.t", "trino,c.s.t"),
    ("vertica://h:5433/d/s/t", "vertica://h:5433 d.s.t", "vertica,d.s.t"),
]


@pytest.mark.parametrize(("uri", "facet", "expected"), PROVIDERS_ASSETS)
def test_a_providers_asset_and_its_facet_have_one_name(uri, facet, expected):
    named = naming.from_uri(uri), naming.from_openlineage(*facet.split())
    assert {(f"{found.platform},{found.name}", found.unknown) for found in named} == {(expected, "")}
