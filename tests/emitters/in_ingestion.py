"""Runs beside DataHub's ingestion, and prints the names that its sources give the things on its input.

A source's database driver is not installed, and plays no part in a name. It is replaced so that the source
can be imported.
"""

import importlib
import json
import sys
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType, SimpleNamespace
from unittest.mock import MagicMock

SOURCES = "datahub.ingestion.source"


class Driver(ModuleType):
    __path__, __version__ = (), "1000"

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return Anything(name, (), {})


class Anything(type):
    def __getattr__(cls, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return MagicMock()

    def __call__(cls, *_, **__):
        return MagicMock()


absent = set()
loader = SimpleNamespace(create_module=lambda spec: Driver(spec.name), exec_module=lambda module: None)


def find_spec(name, *_):
    return ModuleSpec(name, loader, is_package=True) if name.startswith(tuple(absent)) else None


def load(path):
    while True:
        try:
            importlib.import_module(f"{SOURCES}.{path.partition(':')[0]}")
            return resolve_name(f"{SOURCES}.{path}")
        except ModuleNotFoundError as error:
            if error.name in absent:
                raise
            absent.add(error.name)


def sql_table(source, config, database, schema, table):
    instance = object.__new__(load(f"sql.{source}"))
    instance.config = load(f"sql.{config}").model_construct(database=database)
    instance.get_db_name = lambda inspector: database
    instance.current_database = instance._current_catalog = None
    return instance.get_identifier(schema=schema, entity=table, inspector=None)


def snowflake(*parts):
    config = load("snowflake.snowflake_config:SnowflakeIdentifierConfig")()
    builder = load("snowflake.snowflake_utils:SnowflakeIdentifierBuilder")(config, MagicMock())
    return builder.get_dataset_identifier(*reversed(parts))


def oracle(*parts):
    from sqlalchemy.dialects.oracle.base import OracleDialect

    schema, table = map(OracleDialect().normalize_name, parts)
    return sql_table("oracle:OracleSource", "oracle:OracleConfig", None, schema, table)


def bigquery(*parts):
    identifier = load("bigquery_v2.bigquery_audit:BigqueryTableIdentifier")
    # As the source sets it, unless its recipe asks for the old names.
    identifier._BQ_SHARDED_TABLE_SUFFIX = ""
    return identifier(*parts).get_table_name()


def path_spec(include, path):
    spec = load("data_lake_common.path_spec:PathSpec")(include=include)
    return spec.extract_table_name_and_path(path)[1].removeprefix("s3://")


sys.meta_path.append(SimpleNamespace(find_spec=find_spec))
print(json.dumps([globals()[function](*arguments) for function, *arguments in json.load(sys.stdin)]))
