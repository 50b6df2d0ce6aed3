# The one list of stacks, emitters and tiers. The CLI, tox and CI all read it. See docs/matrix.md.
format: 1

tiers:
  quick:
    cells: [airflow2.11-ol2.11-*, airflow3.4-ol2.20-*, dagster1.13-official, dagster1.13-urnproof, datahub1.7-*, "!*-none", "!*-warehouses-*", "!*-teradata-*", "!*-kafka-*"]
    cases: [airflow/*, openlineage/*, official-names/*, sqlite/*, amazon/athena*, dagster/*, datahub/*]
  nightly:
    cells: ["*"]
  # Goldens are recorded in fast mode. This proves that a real scheduler or daemon stores the same.
  real:
    mode: real
    cells:
      - airflow2.9-ol1.7-official
      - airflow2.11-ol2.11-official
      - airflow3.0-ol2.6-official
      - airflow3.4-ol2.20-official
      - dagster1.7-official
      - dagster1.13-official
      - airflow2.9-ol1.7-urnproof
      - airflow3.4-ol2.20-urnproof
      - dagster1.7-urnproof
      - dagster1.13-newest-urnproof
    cases:
      - "!outage/*"
      # They change what only fast mode lets a case change: Airflow's own address, and its database.
      - "!listener/no-base-url"
      - "!listener/lost-worker"
      # Official's clean-up reads the database, which a real worker of Airflow 3 refuses. See docs/suite-reach.md.
      - "!listener/cleanup*"

emitters:
  official:
    airflow:
      entities: datahub_airflow_plugin.entities
      ignores_column_facets: true
      preload:
        - datahub.api.entities.dataprocess.dataprocess_instance
        - datahub.ingestion.graph.client
        - datahub.sql_parsing.sqlglot_lineage
        - sqlglot.dialects.athena
        - sqlglot.dialects.postgres
        - sqlglot.dialects.sqlite
      lacks:
        - athena_include_result_location
        - dataset_naming
        - enable_openlineage_facets
        - gms_url
        - openlineage_timeout_sec
        - retries
        - s3_extension
        - ssl_verify
        - supplement_with_sql_parser
        - timeout_sec
        # Its Kafka connection takes no address of a GMS to read from.
        - kafka/columns-with-gms
        # Its client may wait for the broker before it asks the registry, so nothing would show that it tried.
        - outage/airflow-broker-refusing
      remedies: [{normalize_object_storage_urns: false}, {capture_ol_file_datasets: true}, {capture_bigquery_temp_datasets: true}]
    dagster:
      sensor: datahub_dagster_plugin.sensors.datahub_sensors:make_datahub_sensor
      config: datahub_dagster_plugin.client.dagster_generator:DatahubDagsterSourceConfig
      lineage: datahub_dagster_plugin.client.dagster_generator:DatasetLineage
      dataset_urn: datahub.metadata.urns:DatasetUrn
      snowflake_io_manager: datahub_dagster_plugin.modules.snowflake_pandas.datahub_snowflake_pandas_io_manager:DataHubSnowflakePandasIOManager
    datahub: {}
  lite:
    airflow:
      entities: datahub_airflow_plugin_lite.entities
      ignores_column_facets: true
      # Lite gives up on facets after 5 s, which a busy machine could reach. A case's deadline comes first.
      raised_limits: {openlineage_timeout_sec: 3600}
      lacks:
        - bigquery_temp_table_dataset_prefix
        - capture_bigquery_temp_datasets
        - capture_ol_file_datasets
        - datahub-file
        - dataset_naming
        - dataset_pattern
        - enable_extractors
        - enable_multi_statement_sql_parsing
        - extract_athena_operator
        - extract_bigquery_insert_job_operator
        - normalize_object_storage_urns
        - patch_sql_parser
        - render_templates
        - s3_extension
        # With these forms of connection it reaches no GMS.
        - files/several-connections
        - listener/connection-extras
        - listener/host-and-port
  urnproof:
    source: emitters
    airflow:
      entities: urnproof_emitters.airflow.entities
      raised_limits: {openlineage_timeout_sec: 3600, timeout_sec: 3600}
      preload: [sqlglot.lineage, sqlglot.dialects.postgres]
      remedies: [{dataset_naming: official}, {s3_extension: underscore}, {athena_include_result_location: true}]
    dagster:
      sensor: urnproof_emitters.dagster:make_datahub_sensor
      config: urnproof_emitters.dagster:DatahubDagsterSourceConfig
      lineage: urnproof_emitters.dagster:DatasetLineage
      dataset_urn: urnproof_emitters.dagster:DatasetUrn
      snowflake_io_manager: urnproof_emitters.dagster.snowflake:DataHubSnowflakePandasIOManager
    datahub: {provider: urnproof}

tools:
  python: "3.11"
  packages: ["acryl-datahub[glue,postgres,s3-slim]==1.7.0.17", "moto[glue,s3]", flask, flask-cors]

stacks:
  airflow2.9-ol1.7:
    <<: &airflow {orchestrator: airflow, python: "3.11"}
    as_of: 2024-05-07
    # These go through a plugin's every setting and class, which the newest stack of each major release covers.
    cases: &core-cases ["!files/*", "!listener/*", "!operators/*", "!sensor/*"]
    note: Below provider 1.8.0 the official plugin falls back to its legacy extractors.
    packages:
      - apache-airflow==2.9.1
      - apache-airflow-providers-openlineage==1.7.0
      # As in Airflow's constraints. 1.13.0 passes the provider an argument that it does not take yet.
      - apache-airflow-providers-common-sql==1.12.0
      - &amazon apache-airflow-providers-amazon
      - &postgres apache-airflow-providers-postgres
      - &sqlite apache-airflow-providers-sqlite
    emitters:
      # It imports there only with this extra.
      official: acryl-datahub-airflow-plugin[airflow2]==1.6.0
      lite: &lite datahub-airflow-plugin-lite==0.1.3
      # Without its extra, to prove that it needs nothing.
      urnproof: urnproof-emitters
      none:

  airflow2.10-ol2.0:
    <<: *airflow
    as_of: 2025-02-11
    upgrades: [airflow2.9-ol1.7]
    cases: *core-cases
    packages: [apache-airflow==2.10.5, apache-airflow-providers-openlineage==2.0.0, *amazon, *postgres, *sqlite]
    emitters: &emitters2
      # The last release for Airflow 2.
      official: acryl-datahub-airflow-plugin==1.6.0
      lite: *lite
      urnproof: &urnproof urnproof-emitters[columns]
      none:

  # These three differ in the provider, so the first and the last run only the cases that it can affect.
  airflow2.11-ol1.8:
    <<: *airflow
    as_of: 2026-03-16
    note: Airflow 2.10 and later refuse to start with provider 1.7.0, so 1.8.0 is the oldest that runs here.
    cases: &lineage-cases [airflow/inlets-outlets, openlineage/*, sqlite/*, postgres/*, amazon/*, official-names/*]
    packages: [apache-airflow==2.11.2, apache-airflow-providers-openlineage==1.8.0, *amazon, *postgres, *sqlite]
    emitters: *emitters2

  airflow2.11-ol2.11:
    <<: *airflow
    as_of: 2026-03-16
    upgrades: [airflow2.10-ol2.0, airflow2.11-ol1.8]
    packages: [apache-airflow==2.11.2, apache-airflow-providers-openlineage==2.11.0, *amazon, *postgres, *sqlite]
    emitters: *emitters2

  airflow2.11-ol2.20:
    <<: *airflow
    upgrades: [airflow2.11-ol2.11]
    cases: *lineage-cases
    packages: [apache-airflow==2.11.2, apache-airflow-providers-openlineage==2.20.2, *amazon, *postgres, *sqlite]
    emitters: *emitters2

  # Google's provider alone adds a hundred packages, so the warehouses have stacks of their own.
  airflow2.11-ol2.11-warehouses:
    <<: *airflow
    as_of: 2026-03-16
    cases: &warehouse-cases [google/*, mysql/*, snowflake/*, official-names/*, files/*]
    packages:
      - apache-airflow==2.11.2
      - apache-airflow-providers-openlineage==2.11.0
      - &google apache-airflow-providers-google
      - &mysql apache-airflow-providers-mysql
      - &snowflake apache-airflow-providers-snowflake
    # The first needs a compiler and the second is huge. The cases use neither.
    without: &unused [mysqlclient, ray]
    emitters: *emitters2

  airflow3.0-ol2.6:
    <<: *airflow
    as_of: 2025-08-30
    upgrades: [airflow2.11-ol2.11]
    cases: *core-cases
    packages: [apache-airflow==3.0.6, apache-airflow-providers-openlineage==2.6.1, *amazon, *postgres, *sqlite]
    emitters: &emitters3
      official: acryl-datahub-airflow-plugin==1.7.0.17
      lite: *lite
      urnproof: *urnproof
      none:

  airflow3.1-ol2.11-dh1.6:
    <<: *airflow
    as_of: 2026-03-12
    upgrades: [airflow2.11-ol2.11]
    cases: *core-cases
    packages: &packages31 [apache-airflow==3.1.8, apache-airflow-providers-openlineage==2.11.0, *amazon, *postgres, *sqlite]
    # The next stack is the same but for the official plugin, and has the other emitters and the control.
    emitters:
      official: acryl-datahub-airflow-plugin==1.6.0

  airflow3.1-ol2.11:
    <<: *airflow
    as_of: 2026-03-12
    upgrades: [airflow3.0-ol2.6, airflow3.1-ol2.11-dh1.6]
    cases: *core-cases
    packages: *packages31
    emitters: *emitters3

  airflow3.2-ol2.17:
    <<: *airflow
    upgrades: [airflow3.1-ol2.11]
    cases: *core-cases
    packages: [apache-airflow==3.2.2, apache-airflow-providers-openlineage==2.17.0, *amazon, *postgres, *sqlite]
    emitters: *emitters3

  airflow3.3-ol2.20:
    <<: *airflow
    upgrades: [airflow3.2-ol2.17]
    cases: *core-cases
    packages: [apache-airflow==3.3.2, apache-airflow-providers-openlineage==2.20.1, *amazon, *postgres, *sqlite]
    emitters: *emitters3

  airflow3.4-ol2.20:
    <<: *airflow
    as_of: 2027-01-01
    upgrades: [airflow3.3-ol2.20]
    packages: [apache-airflow==3.4.1, apache-airflow-providers-openlineage==2.20.2, *amazon, *postgres, *sqlite]
    emitters: *emitters3

  airflow3.4-ol2.20-warehouses:
    <<: *airflow
    as_of: 2027-01-01
    upgrades: [airflow2.11-ol2.11-warehouses]
    cases: *warehouse-cases
    packages:
      - apache-airflow==3.4.1
      - apache-airflow-providers-openlineage==2.20.2
      - *google
      - *mysql
      - *snowflake
      # Snowflake's dialect does not import under 2.1, and the hook then gives no lineage at all.
      - sqlalchemy<2.1
    without: *unused
    emitters: *emitters3

  # Teradata's driver is large, so it too has a stack of its own.
  airflow3.4-ol2.20-teradata:
    <<: *airflow
    as_of: 2027-01-01
    cases: [teradata/*]
    packages:
      - apache-airflow==3.4.1
      - apache-airflow-providers-openlineage==2.20.2
      - apache-airflow-providers-teradata
    emitters: {official: acryl-datahub-airflow-plugin==1.7.0.17, urnproof: *urnproof, none: }

  # As the stacks that they are named for, with each emitter's client for Kafka.
  airflow2.11-ol2.11-kafka:
    <<: *airflow
    as_of: 2026-03-16
    cases: &kafka-cases [kafka/*, outage/*-broker-*]
    packages: [apache-airflow==2.11.2, apache-airflow-providers-openlineage==2.11.0, *sqlite]
    emitters:
      official: acryl-datahub-airflow-plugin[datahub-kafka]==1.6.0
      urnproof: &urnproof-kafka urnproof-emitters[columns,kafka]
      none:

  airflow3.4-ol2.20-kafka:
    <<: *airflow
    as_of: 2027-01-01
    cases: *kafka-cases
    packages: [apache-airflow==3.4.1, apache-airflow-providers-openlineage==2.20.2, *sqlite]
    emitters:
      official: acryl-datahub-airflow-plugin[datahub-kafka]==1.7.0.17
      urnproof: *urnproof-kafka
      none:

  dagster1.7:
    <<: &dagster {orchestrator: dagster, python: "3.11"}
    # It imports six and does not ask for it.
    packages: [dagster==1.7.16, six]
    cases: *core-cases
    emitters: &old-sensor
      # The plugin needs Dagster 1.10 from its release 1.0.0 on.
      official: acryl-datahub-dagster-plugin==0.15.0.5
      urnproof: *urnproof
      none:

  dagster1.9: {<<: *dagster, upgrades: [dagster1.7], cases: *core-cases, packages: [dagster==1.9.13], emitters: *old-sensor}

  dagster1.10:
    <<: *dagster
    upgrades: [dagster1.9]
    cases: *core-cases
    # Later releases of 1.10 conflict with the plugin on click.
    packages: [dagster==1.10.14]
    emitters: &sensor
      official: acryl-datahub-dagster-plugin==1.7.0.17
      urnproof: *urnproof
      none:

  dagster1.11: {<<: *dagster, upgrades: [dagster1.10], cases: *core-cases, packages: [dagster==1.11.16], emitters: *sensor}
  dagster1.12: {<<: *dagster, upgrades: [dagster1.11], cases: *core-cases, packages: [dagster==1.12.22], emitters: *sensor}
  dagster1.13: {<<: *dagster, upgrades: [dagster1.12], packages: [dagster==1.13.27], emitters: *sensor}

  dagster1.13-snowflake:
    <<: *dagster
    cases: [snowflake/*]
    # fakesnow 0.12 conflicts with the plugin on sqlglot.
    packages: [dagster==1.13.27, dagster-snowflake-pandas, fakesnow==0.11.11]
    emitters: *sensor

  dagster1.13-dbt:
    <<: *dagster
    cases: [dbt/*]
    # From 1.12 on, installing dbt downloads a parser from outside the package index.
    packages: [dagster==1.13.27, dagster-dbt==0.29.27, dbt-core<1.12, dbt-duckdb]
    emitters: *sensor

  dagster1.13-kafka:
    <<: *dagster
    note: The official sensor cannot write to Kafka.
    borrows: dagster1.13
    cases: *kafka-cases
    packages: [dagster==1.13.27]
    emitters: {urnproof: *urnproof-kafka, none: }

  dagster1.13-newest:
    <<: *dagster
    note: The official plugin needs dagit, which stops at 1.13.27, so this stack borrows the goldens of dagster1.13.
    borrows: dagster1.13
    packages: [dagster==1.13.35]
    emitters: {urnproof: *urnproof, none: }

  # `datahub ingest` and its own reporter, or ours in its place.
  datahub1.3:
    <<: &datahub {orchestrator: datahub, python: "3.11"}
    packages: ["acryl-datahub[datahub-rest]==1.3.1.10"]
    emitters: {official: acryl-datahub==1.3.1.10, urnproof: urnproof}

  datahub1.6:
    <<: *datahub
    packages: ["acryl-datahub[datahub-rest]==1.6.0.17"]
    emitters: {official: acryl-datahub==1.6.0.17, urnproof: urnproof}

  datahub1.7:
    <<: *datahub
    packages: ["acryl-datahub[datahub-rest]==1.7.0.17"]
    emitters: {official: acryl-datahub==1.7.0.17, urnproof: urnproof}

  # Resolved afresh on every run. They warn, and never gate.
  airflow-latest:
    <<: *airflow
    latest: true
    borrows: airflow3.4-ol2.20
    packages: [apache-airflow, apache-airflow-providers-openlineage, *amazon, *postgres, *sqlite]
    emitters: {official: acryl-datahub-airflow-plugin, urnproof: *urnproof}

  dagster-latest:
    <<: *dagster
    latest: true
    borrows: dagster1.13
    packages: [dagster]
    emitters: {official: acryl-datahub-dagster-plugin, urnproof: *urnproof}
