"""Secrets go, and the text around them stays. The cases `*/secret-text` hold both emitters to that."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import sender

from helpers import dataset
from urnproof_emitters import masking, proposals

# `§` is where the secret stands.
WITH_SECRETS = [
    "Reads postgresql://etl:§@db.example/shop every night",
    "redis://:§@cache.example:6379/0",
    "mongodb+srv://etl:§@cluster.example/?retryWrites=true",
    "https://§@git.example/team/repo.git",
    "https://acct.blob.core.windows.net/raw/a.csv?sv=2022&sig=§&se=2030",
    "https://lake.s3.amazonaws.com/a?X-Amz-Signature=§",
    "jdbc:postgresql://db.example/shop?user=etl&password=§&ssl=true",
    "jdbc:oracle:thin:etl/§@db.example:1521/shop",
    "Server=db.example;Uid=etl;Pwd=§;Encrypt=yes",
    "DefaultEndpointsProtocol=https;AccountName=acct;AccountKey=§;EndpointSuffix=core.windows.net",
    "curl -H 'Authorization: Bearer §' https://api.example",
    "mysql --user etl --password § shop",
    "PGPASSWORD=§ psql shop",
    '{"user": "etl", "password": "§"}',
    "user: etl\npassword: §\nhost: db.example",
    # Postgres and Redshift
    "CREATE USER MAPPING FOR etl SERVER shop OPTIONS (user 'etl', password '§')",
    "ALTER ROLE etl WITH ENCRYPTED PASSWORD '§' VALID UNTIL 'infinity'",
    "ALTER ROLE etl PASSWORD $x$§$x$",
    "SELECT dblink_connect('host=db.example user=etl password=§ dbname=shop')",
    "CREATE SUBSCRIPTION s CONNECTION 'host=db password=''§''' PUBLICATION p",
    "SELECT pgp_sym_encrypt(name, '§') FROM customers",
    "COPY t FROM 's3://lake/a' CREDENTIALS '§' CSV",
    "COPY t FROM 's3://lake/a' ACCESS_KEY_ID '§' SECRET_ACCESS_KEY '§' SESSION_TOKEN '§'",
    # MySQL, Oracle and SQLite
    "CREATE USER 'etl'@'%' IDENTIFIED BY '§'",
    "ALTER USER etl IDENTIFIED WITH caching_sha2_password BY '§' REPLACE '§'",
    "SET PASSWORD FOR 'etl'@'%' = '§'",
    "CHANGE REPLICATION SOURCE TO SOURCE_USER='etl', SOURCE_PASSWORD='§'",
    "CREATE DATABASE LINK shop CONNECT TO etl IDENTIFIED BY § USING 'shop'",
    "PRAGMA key = '§'",
    "ATTACH DATABASE 'other.db' AS other KEY '§'",
    # Snowflake and BigQuery
    "COPY INTO t FROM 's3://lake/a' CREDENTIALS = (AWS_KEY_ID = '§' AWS_SECRET_KEY = '§')",
    "CREATE STAGE s URL='azure://acct/raw' CREDENTIALS=(AZURE_SAS_TOKEN='§') ENCRYPTION=(MASTER_KEY='§')",
    "CREATE SECRET s TYPE = GENERIC_STRING SECRET_STRING = '§'",
    'DECLARE api_key STRING DEFAULT "§"',
    # SQL Server
    "CREATE LOGIN etl WITH PASSWORD = N'§', CHECK_POLICY = OFF",
    "CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'etl', SECRET = '§'",
    "EXEC sp_addlinkedsrvlogin @rmtsrvname = 'shop', @rmtuser = 'etl', @rmtpassword = '§'",
    "SELECT * FROM OPENROWSET('SQLNCLI', 'db.example'; 'etl'; '§', 'SELECT 1')",
    "DECLARE @password NVARCHAR(50) = N'§'",
    # DuckDB, Trino, Athena, Hive and Databricks
    "CREATE SECRET (TYPE s3, KEY_ID '§', SECRET '§', REGION 'eu-west-1')",
    "SET s3_secret_access_key = '§'",
    "CREATE CATALOG shop USING postgresql WITH (\"connection-password\" = '§')",
    "CREATE EXTERNAL TABLE t (id int) TBLPROPERTIES ('hive.sql.dbcp.password' = '§')",
    "SET fs.s3a.secret.key=§;",
    "SET fs.azure.account.key.acct.dfs.core.windows.net = §;",
    'CREATE TABLE t USING jdbc OPTIONS (url "jdbc:mysql://db.example", password "§")',
    "-----BEGIN PRIVATE KEY-----§-----END PRIVATE KEY-----",
]
HARMLESS = [
    "SELECT password, token FROM users WHERE token IS NOT NULL",
    "UPDATE users u SET password=n.password FROM new_users n",
    "SELECT * FROM users WHERE password = %(password)s OR token=:token OR secret=?",
    "SELECT * FROM orders WHERE primary_key = 'a' AND author = 'b' AND bypass = 'c'",
    "See https://wiki.example:8443/team/etl and write to etl@example.com",
    "abfss://raw@acct.dfs.core.windows.net/sales",
    "Basic checks run first. The token is renewed each night, and the password never.",
    "psql password={{ conn.shop.password }}",
]
SECRET = "s3cr3tValue0123456789"


@pytest.mark.parametrize("text", WITH_SECRETS)
def test_a_secret_is_in_no_request_and_the_text_around_it_is(text, mock_gms):
    urn, shown = dataset("a"), proposals.description(text.replace("§", SECRET))
    sender(mock_gms.url).send([proposals.upsert(urn, "datasetProperties", description=shown)])
    assert SECRET not in mock_gms.requests[0].body
    assert mock_gms.aspect(urn, "datasetProperties")["description"] == text.replace("§", "***")


@pytest.mark.parametrize("text", HARMLESS)
def test_text_with_no_secret_stays_as_it_is(text):
    assert masking.text(text) == text


@given(st.text(st.characters(min_codepoint=32, max_codepoint=0x2FF, exclude_characters="\\"), max_size=30))
def test_a_password_in_sql_may_hold_anything(password):
    literal = f"x{password}".replace("'", "''")
    assert masking.text(f"ALTER ROLE etl PASSWORD '{literal}' LOGIN") == "ALTER ROLE etl PASSWORD '***' LOGIN"


@pytest.mark.parametrize("password", ["p@ss", "p/ss", "p:ss", "p%40ss", "p#s?s", "12345"])
def test_a_password_in_a_uri_need_not_be_escaped(password):
    assert masking.text(f"mysql://etl:{password}@db.example/shop") == "mysql://etl:***@db.example/shop"


def test_values_under_sensitive_keys_go_at_any_depth():
    def nested(secret):
        return {
            "db_password": secret,
            "token_count": 7,
            "hosts": [{"name": "db.example", "apiKey": secret}],
            "env": [{"name": "AWS_SECRET_ACCESS_KEY", "value": secret}, {"name": "REGION", "value": "eu"}],
            "as_text": json.dumps({"client": {"client_secret": secret, "id": "etl"}}),
        }

    assert masking.value(nested(SECRET)) == nested("***")


def test_a_secret_that_the_cut_would_halve_goes_whole():
    text = (
        "x" * (proposals.MAX_DESCRIPTION_BYTES - 40) + f" mysql://etl:{SECRET * 3}@db.example" + " y" * 50_000
    )
    assert SECRET[:6] not in proposals.description(text)
