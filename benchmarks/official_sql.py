"""Runs DataHub's SQL parser on the samples that it reads from its input. It runs in an official cell."""

import json
import sys
from typing import Any

from datahub.sql_parsing.schema_resolver import SchemaResolver
from datahub.sql_parsing.split_statements import split_statements
from datahub.sql_parsing.sqlglot_lineage import sqlglot_lineage

from sql_corpora import Sample, table_of


def answer(sample: Sample) -> dict[str, Any]:
    resolver = SchemaResolver(platform=sample.platform)
    for table, names in sample.schemas.items():
        urn = f"urn:li:dataset:(urn:li:dataPlatform:{sample.platform},{table},PROD)"
        resolver.add_raw_schema_info(urn, dict.fromkeys(names, "unknown"))
    database, schema = sample.defaults
    texts = [sample.sql] if sample.reads or sample.writes else list(split_statements(sample.sql))
    results = [sqlglot_lineage(text, resolver, default_db=database, default_schema=schema) for text in texts]
    return {
        "reads": [table_of(urn) for result in results for urn in result.in_tables],
        "writes": [table_of(urn) for result in results for urn in result.out_tables],
        "edges": [
            [table_of(source.table), source.column, table_of(entry.downstream.table), entry.downstream.column]
            for result in results
            for entry in result.column_lineage or ()
            if entry.downstream.table
            for source in entry.upstreams
        ],
    }


if __name__ == "__main__":
    json.dump([answer(Sample(*fields)) for fields in json.load(sys.stdin)], sys.stdout)
